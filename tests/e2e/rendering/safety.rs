//! Rendering runs nothing of the repository, and reads nothing outside it.

use super::*;

#[test]
fn rendering_runs_nothing_of_the_repository_reads_nothing_outside_and_ends() {
    let checkout = Checkout::with(&["kustomize", "helm 3"]);
    checkout.write("fine/a.yaml", autoscaler("apps/v1"));
    checkout.write("plugin/kustomization.yaml", "generators: [generator.yaml]");
    checkout.write("plugin/generator.yaml", "apiVersion: example.org/v1\nkind: Mine\nmetadata:\n  name: a\n  annotations:\n    config.kubernetes.io/function: 'exec: {path: ./run}'");
    checkout.write(
        "plugin/run",
        format!("#!/bin/sh\necho > {}", checkout.beside("ran").display()),
    );
    run(
        Command::new("chmod")
            .arg("+x")
            .arg(checkout.path("plugin/run")),
        "",
    )
    .ok();
    checkout.write("../private.yaml", "top-secret: [");
    checkout.write("nosy/kustomization.yaml", "resources: [../../private.yaml]");
    checkout.write(
        "git/kustomization.yaml",
        format!(
            "resources: ['file://{}?ref=main']",
            checkout.path("").display()
        ),
    );
    write_chart(
        &checkout,
        "slow",
        "1.0.0",
        &[(
            "templates/a.yaml",
            "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}",
        )],
    );

    let output = checkout
        .check(&format!("{OFFLINE} --network --render-timeout 5"))
        .exits(2)
        .stdout;
    assert_has(
        &output,
        &[
            "plugin: it takes a plugin",
            "which is outside the repository",
            "only HTTP is pulled",
            "helm did not finish in 5 s",
            "Checked 1 object",
        ],
    );
    assert!(!checkout.beside("ran").exists() && !output.contains("top-secret"));
}

#[test]
fn a_link_out_of_the_checkout_is_not_read() {
    let checkout = Checkout::with(&["helm 3"]);
    checkout.write("../private/a.yaml", autoscaler("top-secret/v1"));
    checkout.write("../private/key", "top-secret");
    let reader = r#"{{ required (.Files.Get "key") .Values.a }}"#;
    for (link, target) in [
        ("app/key", "private/key"),
        ("app/templates/b.yaml", "private/a.yaml"),
        ("app/templates/more", "private"),
    ] {
        write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", reader)]);
        checkout.write("umbrella/Chart.yaml", "apiVersion: v2\nname: all\nversion: 1.0.0\ndependencies: [{name: app, version: 1.0.0, repository: 'file://../app'}]");
        symlink(checkout.beside(target), checkout.path(link)).unwrap();
        let output = checkout.check(OFFLINE).exits(2).stdout;
        assert_eq!(output.matches("which is outside the repository").count(), 2);
        assert!(!output.contains("top-secret"), "{output}");
        fs::remove_file(checkout.path(link)).unwrap();
    }
}

#[test]
fn a_signal_ends_helm_and_leaves_no_values_behind() {
    let checkout = Checkout::with(&["helm 3"]);
    let endless = "{{ range until 99999 }}{{ range until 99999 }}{{ end }}{{ end }}";
    write_chart(&checkout, "app", "1.0.0", &[("templates/a.yaml", endless)]);
    let source = json!({"path": "app", "helm": {"values": "password: hunter2"}});
    checkout.write("apps/app.yaml", application("app", source));
    let scratch = checkout.beside("tmp");
    fs::create_dir(&scratch).unwrap();
    // Helm's arguments name its file of values.
    let helm_runs = || {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        processes
            .filter_map(|process| fs::read_to_string(process.path().join("cmdline")).ok())
            .any(|arguments| arguments.contains(scratch.to_str().unwrap()))
    };
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut command = checkout.command(gvkguard());
        command
            .env("TMPDIR", &scratch)
            .arg("check")
            .args(OFFLINE.split(' '));
        let mut check = Daemon::start(&mut command, &checkout.beside(""));
        wait_for("Helm to start", helm_runs);
        let folder = fs::read_dir(&scratch).unwrap().next().unwrap().unwrap();
        assert_eq!(
            folder.metadata().unwrap().permissions().mode() & 0o777,
            0o700
        );

        let kill = format!("kill -{signal} {}", check.child.id());
        run(Command::new("/bin/sh").args(["-c", &kill]), "").ok();
        assert_eq!(check.child.wait().unwrap().code(), Some(status));
        assert!(!helm_runs());
        assert_eq!(fs::read_dir(&scratch).unwrap().count(), 0);
    }
}
