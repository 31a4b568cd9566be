use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::support::{proxy::Server, *};

#[test]
fn the_demo_runs_keeps_its_cluster_and_leaves_nothing_behind() {
    let mut demo = Command::new(project("scripts/demo"));
    let mut demo = demo
        .arg("--keep")
        .env("GVKGUARD_BINARY", env!("CARGO_BIN_EXE_gvkguard"))
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(demo.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut said = String::new();
    let exports = lines.find(|line| {
        said += line;
        line.starts_with("export ")
    });
    let tried = exports.as_ref().map(|exports| {
        run(
            Command::new("sh").args(["-c", &format!("{exports}; {}", lines.next().unwrap())]),
            "",
        )
    });
    run(
        Command::new("kill").args(["-TERM", &demo.id().to_string()]),
        "",
    );
    demo.wait().unwrap();

    assert_has(
        &said,
        &[
            "extensions/v1beta1 Ingress",
            "The release has not been changed.",
            "It would strand 1 Helm release.",
            "Wrote revision 2.",
            "gvkguard_reviews_total",
        ],
    );
    assert_has(&tried.unwrap().denied(), &["scaleTargetRef"]);
    let folder = exports
        .unwrap()
        .split(['=', ' '])
        .nth(2)
        .unwrap()
        .replace("/kubeconfig", "");
    assert!(!fs::exists(&folder).unwrap());
    assert!(
        !run(Command::new("ps").args(["-eww", "-o", "args"]), "")
            .ok()
            .contains(&folder)
    );
}

#[test]
fn without_conda_a_tool_is_downloaded_and_its_checksum_is_checked() {
    let folder = TempDir::new().unwrap();
    let server = Server::of_folder(folder.path());
    // A PATH with the system's basics, and without conda or any of the tools.
    let setup = r#"
        mkdir bin etcd-v3.5.21
        for program in bash sh uname tr sed dirname grep mkdir ln readlink mktemp rm curl awk openssl cut tar gzip install sleep; do
            ln -s "$(command -v $program)" bin/
        done
        platform=$(uname -s | tr A-Z a-z)/$(uname -m | sed -e s/x86_64/amd64/ -e s/aarch64/arm64/)
        plain=dl.k8s.io/release/v1.34.3/bin/$platform packed=github.com/etcd-io/etcd/releases/download/v3.5.21
        archive=etcd-v3.5.21-$(echo $platform | tr / -).tar.gz
        mkdir -p $plain $packed
        printf '#!/bin/sh\necho v1.34.3 etcd Version: 3.5.21\n' | tee $plain/kubectl $plain/kube-apiserver > etcd-v3.5.21/etcd
        openssl dgst -sha256 -r $plain/kubectl | cut -d' ' -f1 > $plain/kubectl.sha256
        echo 0000 > $plain/kube-apiserver.sha256
        tar -czf $packed/$archive etcd-v3.5.21
        cd $packed && { echo '0000  another.tar.gz'; openssl dgst -sha256 -r $archive; } > SHA256SUMS"#;
    run(
        Command::new("sh")
            .args(["-ec", setup])
            .current_dir(folder.path()),
        "",
    )
    .ok();
    let fetch = |program| {
        let mut command = Command::new(project("scripts/tool"));
        command
            .env_clear()
            .env("PATH", folder.path().join("bin"))
            .env("GVKGUARD_TOOLS", folder.path().join("tools"));
        run(
            command
                .env("GVKGUARD_DOWNLOAD_MIRROR", &server.url)
                .arg(program),
            "",
        )
    };
    for program in ["kubectl", "etcd"] {
        assert_has(
            &run(&mut Command::new(fetch(program).ok().trim()), "").ok(),
            &["v1.34.3"],
        );
    }
    assert_has(&fetch("kube-apiserver").exits(1).stderr, &["checksum"]);
    assert_has(
        &fetch("helm").exits(1).stderr,
        &["could not get helm", "install micromamba"],
    );
}

/// A project with three releases. The second changes nothing, and the third brings the kind Gadget.
const WIDGET_PROJECT: &str = r#"
    crd() {
        printf 'kind: CustomResourceDefinition\nspec:\n  group: example.org\n  names: {kind: %s}\n' $1 > crds/$1.yaml
        echo '  versions: [{name: v1, served: true, storage: true}]' >> crds/$1.yaml
    }
    release() {
        git add . && git -c user.name=Test -c user.email=test@example.org commit -q --allow-empty -m $1 && git tag $1
    }
    export GIT_CONFIG_GLOBAL=/dev/null
    git init -q . && mkdir crds
    printf 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: widgets}\n' > install.yaml
    echo 'spec: {template: {spec: {containers: [{name: manager, image: controller}]}}}' >> install.yaml
    crd Widget && release v1.0.0
    release v1.1.0
    crd Gadget && release v1.2.0"#;

const WIDGET_UPSTREAM: &str = "operator: Widgets
upstream:
  repository: example/widgets
  crds: [crds/*.yaml]
  manifests: [install.yaml]
  placeholders: [controller]
";

const WIDGET_IMAGES: &str = "images:
  - name: widgets
    repositories: [example/widgets]
    readUpTo: 1.0.0
    needs:
      - releases: 1.0.0
        source: v1.0.0 crds/Widget.yaml
        apis: [example.org/v1/Widget]
";

#[test]
fn an_operator_is_drafted_extended_verified_and_measured() {
    let folder = TempDir::new().unwrap();
    let mut setup = Command::new("sh");
    setup.args(["-ec", WIDGET_PROJECT]);
    run(setup.current_dir(folder.path()), "").ok();
    let file = folder.path().join("widgets.yaml");
    let table = |arguments: &[&str], entry: &str| {
        fs::write(&file, entry).unwrap();
        let mut command = Command::new(project("scripts/operator-table"));
        command.args(arguments).arg(&file);
        run(command.arg("--clone").arg(folder.path()), "")
    };
    let measure = ["measure", "--gvkguard", env!("CARGO_BIN_EXE_gvkguard")];

    assert_has(
        &table(&["draft"], WIDGET_UPSTREAM).ok(),
        &[
            "3 releases are new to this entry, and 2 of them need reading",
            "releases: 1.0.0 to 1.2.0",
            "- example.org/v1/Gadget",
        ],
    );

    assert_has(
        &table(&["extend"], &format!("{WIDGET_UPSTREAM}{WIDGET_IMAGES}")).ok(),
        &["Read v1.2.0", "+ CRD: example.org/Gadget", "reaches 1.1.0"],
    );
    let extended = fs::read_to_string(&file).unwrap();
    assert_has(&extended, &["readUpTo: 1.1.0", "releases: 1.0.0 to 1.1.0"]);

    let entry = extended.replace("1.1.0", "1.2.0");
    assert_has(
        &table(&["verify"], &entry).ok(),
        &[
            "note: example.org/Gadget is neither needed nor optional",
            "widgets.yaml: fine",
        ],
    );
    assert_has(
        &table(&measure, &entry).ok(),
        &[
            "needs hold for widgets/manager",
            "Needs denied: 1 of 1.",
            "Own installs denied: 0 of 1.",
        ],
    );

    let too_early = entry.replace("v1/Widget", "v1/Gadget");
    assert_has(
        &table(&["verify"], &too_early).exits(1).stdout,
        &["needs example.org/v1/Gadget, which its own CRDs do not serve: 1.0.0 to 1.1.0"],
    );
    assert_has(
        &table(&measure, &too_early).exits(1).stdout,
        &[
            "v1.0.0: WRONG: its own install is denied",
            "widgets/manager needs example.org/v1/Gadget",
            "Own installs denied: 1 of 1.",
        ],
    );
}

/// A repository with one CRD and two examples, of which one names a removed API, and a list that names it.
const EXAMPLES_PROJECT: &str = r#"
    export GIT_CONFIG_GLOBAL=/dev/null
    mkdir -p data/projects widgets/templates widgets/examples && cd widgets && git init -q .
    echo '
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties: {storeKind: {type: string, enum: [Secret]}}' > templates/crd.yaml
    widget() {
        printf 'apiVersion: example.org/v1\nkind: Widget\nmetadata: {name: %s}\nspec: {%s}\n' $1 "$2" > examples/$1.yaml
    }
    widget new 'target: {apiVersion: apps/v1, kind: Deployment, name: a}, storeKind: Secret, noteKind: Pod'
    widget old 'target: {apiVersion: extensions/v1beta1, kind: Deployment, name: a}'
    git add . && git -c user.name=Test -c user.email=test@example.org commit -q -m Widgets
    printf '[[project]]\nrepository = "example/widgets"\ncommit = "%s"\n' $(git rev-parse HEAD) > ../data/projects/a.toml
    printf 'crds = ["templates/"]\nexamples = ["examples/"]\n' >> ../data/projects/a.toml"#;

const HARMLESS_NOTE: &str = r#"[[harmless]]
holders = ["example.org/Widget"]
below = ["spec.noteKind"]
why = "never read"
source = "example/widgets main.go"
"#;

#[test]
fn the_ecosystem_report_shows_what_changed_and_counts_planted_faults() {
    let folder = TempDir::new().unwrap();
    let mut setup = Command::new("sh");
    setup.args(["-ec", EXAMPLES_PROJECT]);
    run(setup.current_dir(folder.path()), "").ok();
    let source = format!("file://{}/{{name}}", folder.path().display());
    let report = |arguments: &[&str]| {
        let mut command = Command::new(project("scripts/ecosystem-report"));
        command
            .args(["--data", "data", "--cache", "cache", "--source", &source])
            .args(["--gvkguard", env!("CARGO_BIN_EXE_gvkguard")])
            .args(arguments);
        run(command.current_dir(folder.path()), "")
    };
    let denial = "examples/old.yaml: spec.target: error[removed] extensions/v1beta1/Deployment";

    assert_has(
        &report(&["--accept"]).exits(1).stdout,
        &[
            &format!("+ {denial}"),
            "References: 1 denied (0 right, 0 wrong, 1 unlabelled)",
        ],
    );
    let accepted = folder.path().join("data/accepted.tsv");
    let rows = fs::read_to_string(&accepted).unwrap();
    fs::write(&accepted, rows.replace("unlabelled", "right: removed")).unwrap();
    assert_has(&report(&[]).ok(), &["0 new, 0 gone", "1 denied (1 right"]);

    let config = "version: 1\nlookAlikes: [extensions/Deployment]\n";
    fs::write(folder.path().join("config.yaml"), config).unwrap();
    assert_has(
        &report(&["--config", "config.yaml"]).exits(1).stdout,
        &[&format!("- {denial}"), "0 new, 1 gone"],
    );

    assert_has(
        &report(&["plant"]).exits(1).stdout,
        &[
            "missed: example.org/Widget spec.noteKind: kind of Pod",
            "3 of 4 reported (75.0%): 3 denied",
            "Faults that the API server stops: 1.",
        ],
    );
    fs::write(folder.path().join("data/harmless.toml"), HARMLESS_NOTE).unwrap();
    assert_has(&report(&["plant"]).ok(), &["3 of 3 reported"]);
}
