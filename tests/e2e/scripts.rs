use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use tempfile::TempDir;

use crate::support::{proxy::Server, *};

#[test]
fn the_demo_replays_the_incidents_keeps_its_cluster_and_leaves_nothing_behind() {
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
            "edge created (server dry run)",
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
