//! Projects of helmfile.

use super::*;

#[test]
fn each_release_is_judged_in_each_environment() {
    let checkout = Checkout::with(&["helm 3"]);
    write_scaler_chart(&checkout, "chart");
    checkout.write("bases/environments.yaml", "environments:\n  prod: {values: [{api: extensions/v1beta1, extra: {enabled: true}}]}\n  dev: {values: [{api: apps/v1, extra: {enabled: false}}]}");
    checkout.write("values.yaml.gotmpl", "api: {{ .Values.api }}");
    checkout.write("unrelated.yaml", "environments:\n  qa: 1");
    checkout.write("api.txt", "apps/v1alpha1");
    let text = "\u{feff}bases: [bases/environments.yaml]
---
helmfiles: [more/helmfile.yaml]
releases:
- name: web-{{ .Environment.Name }}
  chart: ./chart
  values: [values.yaml.gotmpl]
- {name: extra, chart: ./chart, condition: extra.enabled, set: [{name: api, value: {{ readFile \"api.txt\" }} }]}
- {name: gone, chart: ./chart, installed: false, values: [{api: apps/v9}]}
";
    checkout.write("helmfile.yaml.gotmpl", text.replace('\n', "\r\n"));
    checkout.write(
        "more/helmfile.yaml",
        "releases:\n- name: more\n  chart: ../chart\n  values: [{api: apps/v1beta2}]",
    );
    assert_has(
        &checkout.check(OFFLINE).ok(),
        &["Passed over helmfile.yaml.gotmpl: it takes helmfile"],
    );
    checkout.write("a.yaml", autoscaler("apps/v1"));
    assert_has(
        &checkout.check(". --kube-version 1.34").ok(),
        &["2 unrendered releases"],
    );

    for helm in ["helm 3", "helm 4"] {
        checkout.use_programs(&[helm, "helmfile"]);
        let run = checkout.check(&format!("{OFFLINE} -o json")).exits(1);
        assert_eq!(
            run.findings(&["/holder/name", "/reference/version", "/file", "/line"]),
            [
                "web-prod v1beta1 helmfile.yaml.gotmpl 1",
                "extra v1alpha1 helmfile.yaml.gotmpl 8",
                "more v1beta2 more/helmfile.yaml 2"
            ]
        );
        assert_eq!(summary(&run, &["complete"]), json!([true]), "{run:?}");
    }
    checkout.write("more/helmfile.yaml", "releases: [{nmae: a}]");
    assert_has(
        &checkout.check(OFFLINE).exits(2).stdout,
        &[
            "environment prod in helmfile.yaml.gotmpl was not checked",
            "nmae",
        ],
    );
}

#[test]
fn a_pulled_chart_whose_crds_stay_behind_is_named_and_the_advice_works() {
    let (plane, checkout) = (Plane::start(), Checkout::with(&["helm 3", "helmfile"]));
    let repository = publish_operator(&checkout);
    plane.install(&[cart_crd()]);
    write_scaler_chart(&checkout, "chart");
    let url = &repository.url;
    checkout.write("helmfile.d/a.yaml", format!("repositories: [{{name: shop, url: '{url}'}}]\nreleases:\n- {{name: web, chart: ../chart}}\n- {{name: op, chart: shop/app, version: 2.0.0, values: [{{a: b}}]}}"));
    let flags = format!(
        "--render . --network -o json --kubeconfig {}",
        plane.file("kubeconfig")
    );
    let run = checkout.check(&flags);
    assert_eq!(run.findings(&PLACE), ["crd-outdated helmfile.d/a.yaml 4"]);
    assert_has(
        &run.findings(&["/fix"])[0],
        &["release op", "`gvkguard crds apply FILE --write`"],
    );

    let crds = checkout.helm("show crds ../repository/app-2.0.0.tgz").ok();
    let file = plane.write("crds.yaml", crds);
    plane
        .gvkguard(&format!("crds apply {file} --write"), "")
        .ok();
    checkout.check(&format!("{flags} --strict")).ok();
}

#[test]
fn helmfile_runs_no_command_and_sees_nothing_outside_the_repository() {
    let checkout = Checkout::with(&["helm 3", "helmfile"]);
    write_scaler_chart(&checkout, "chart");
    checkout.write("a.yaml", autoscaler("apps/v1"));
    checkout.write("../private", "top-secret");
    checkout.write(".git/token", "top-secret");
    symlink("../private", checkout.path("link")).unwrap();
    let private = checkout.beside("private").display().to_string();
    let mark = checkout.beside("ran").display().to_string();
    let check = |text: &str| {
        checkout.write("helmfile.yaml.gotmpl", text);
        let mut command = checkout.command(gvkguard());
        let run = run(
            command
                .env("TOKEN", "top-secret")
                .arg("check")
                .args(OFFLINE.split(' ')),
            "",
        );
        assert!(
            !checkout.beside("ran").exists() && !run.stdout.contains("top-secret"),
            "{run:?}"
        );
        run
    };
    let release = |api: &str| {
        format!("releases: [{{name: a, chart: ./chart, values: [{{api: 'extensions/{api}'}}]}}]\n")
    };
    let hook = |event: &str| {
        format!("hooks: [{{events: [{event}], command: /bin/sh, args: [-c, 'echo > {mark}']}}]")
    };
    check(&(release("v1beta1") + &hook("prepare"))).exits(1);
    let run = check(&release(r#"v1beta1{{ env "TOKEN" }}"#)).exits(1);
    assert_has(&run.stdout, &["were left empty"]);
    for text in [
        release("v1beta1") + &hook(r#"{{ print "pre" "pare" }}"#),
        release(&format!(
            r#"{{{{ exec "/bin/sh" (list "-c" "echo > {mark}") }}}}"#
        )),
        release(&format!(r#"{{{{ readFile "{private}" }}}}"#)),
        release(&format!(
            r#"{{{{ fetchSecretValue "ref+file://{private}" }}}}"#
        )),
        release(r#"{{ requiredEnv "TOKEN" }}"#),
    ] {
        assert_has(
            &check(&text).ok(),
            &["Passed over environment default in helmfile.yaml.gotmpl"],
        );
    }
    for file in ["link", ".git/token"] {
        let run = check(&release(&format!(r#"{{{{ readFile "{file}" }}}}"#)));
        assert_has(&run.exits(2).stdout, &["no such file"]);
    }
}
