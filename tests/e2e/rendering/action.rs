//! The steps of the GitHub Action, run by Bash as a runner would.

use super::*;

/// Runs the last step or the first, with the defaults of all inputs that `variables` lacks.
fn run_step(checkout: &Checkout, is_last: bool, variables: &[(&str, &str)]) -> Run {
    let action = yaml_documents(&fs::read_to_string(project("action.yml")).unwrap()).remove(0);
    let steps = action["runs"]["steps"].as_array().unwrap();
    let step = &steps[if is_last { steps.len() - 1 } else { 0 }];
    let mut shell = checkout.command(Command::new("/bin/bash"));
    for (name, expression) in step["env"].as_object().unwrap() {
        let expression = expression
            .as_str()
            .unwrap()
            .trim_matches(['$', '{', '}', ' ']);
        let default = &action["inputs"][expression.trim_start_matches("inputs.")]["default"];
        shell.env(
            name,
            default
                .as_str()
                .filter(|it| !it.starts_with("${{"))
                .unwrap_or_default(),
        );
    }
    let path = format!(
        "{}:{}",
        checkout.beside("bin").display(),
        std::env::var("PATH").unwrap()
    );
    shell
        .envs(variables.iter().copied())
        .env("PATH", path)
        .env("KUBECONFIG", "/nonexistent")
        .env("GITHUB_ACTION_PATH", project(""))
        .env("GITHUB_OUTPUT", checkout.beside("outputs"))
        .env("RUNNER_TEMP", checkout.beside(""));
    run(
        shell.args(["-eo", "pipefail", "-c", step["run"].as_str().unwrap()]),
        "",
    )
}

#[test]
fn the_inputs_are_passed_on_as_text_and_the_base_is_fetched() {
    let checkout = Checkout::with(&["kustomize"]);
    checkout.write("a $(b)/kustomization.yaml", "resources: [web.yaml]");
    checkout.write("a $(b)/web.yaml", autoscaler("extensions/v1beta1"));
    fs::create_dir_all(checkout.beside("gvkguard/bin")).unwrap();
    symlink(
        env!("CARGO_BIN_EXE_gvkguard"),
        checkout.beside("gvkguard/bin/gvkguard"),
    )
    .unwrap();
    let inputs = [("INPUT_PATH", "a $(b)\n"), ("INPUT_KUBE_VERSION", "1.34")];
    let output = run_step(&checkout, true, &inputs).exits(1).stdout;
    assert_has(
        &output,
        &["::error file=a $(b)/web.yaml,line=7,", "1 rendering"],
    );

    // A runner's clone has only the newest commit.
    checkout.commit();
    let base = checkout.git("rev-parse HEAD");
    checkout.commit();
    let origin = checkout.beside("origin");
    fs::rename(checkout.path(""), &origin).unwrap();
    fs::create_dir(checkout.path("")).unwrap();
    checkout.git(&format!(
        "clone --quiet --depth=1 file://{} .",
        origin.display()
    ));
    let output = run_step(&checkout, true, &[("INPUT_BASE", base.trim())]).ok();
    assert_has(&output, &["1 finding that the base has too"]);
    let output = run_step(&checkout, true, &[("INPUT_BASE", "--nowhere")])
        .exits(1)
        .stdout;
    assert_has(&output, &["::warning::The base could not be fetched"]);
}

#[test]
fn a_release_of_the_same_source_is_taken_if_its_checksum_is_right() {
    let checkout = Checkout::with(&[]);
    let version = env!("CARGO_PKG_VERSION");
    let folder = format!("releases/download/v{version}");
    checkout.write(&format!("{folder}/gvkguard"), "the released binary");
    let publish = format!(
        r#"arch=$(uname -m | sed -e s/x86_64/amd64/ -e s/aarch64/arm64/)
        tar -czf gvkguard-{version}-linux-$arch.tar.gz gvkguard
        "$0" --digest >source-digest && sha256sum -- * >SHA256SUMS"#
    );
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", &publish])
        .arg(project("scripts/released-binary"));
    run(shell.current_dir(checkout.path(&folder)), "").ok();
    let server = Server::of_folder(&checkout.path(""));
    let install = || {
        run_step(
            &checkout,
            false,
            &[("RELEASES", &format!("{}/releases", server.url))],
        )
    };
    let binary = checkout.beside("gvkguard/bin/gvkguard");

    install().ok();
    assert_eq!(fs::read_to_string(&binary).unwrap(), "the released binary");
    assert!(!checkout.beside("outputs").exists());
    fs::remove_file(&binary).unwrap();

    checkout.write(&format!("{folder}/SHA256SUMS"), "");
    assert_has(&install().exits(1).stderr, &["does not have the checksum"]);
    let digest = checkout.read(&format!("{folder}/source-digest"));
    checkout.write(&format!("{folder}/source-digest"), "another");
    install().ok();
    assert_eq!(
        fs::read_to_string(checkout.beside("outputs")).unwrap(),
        format!("digest={digest}")
    );
    assert!(!binary.exists());
}
