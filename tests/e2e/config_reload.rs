//! `serve` follows its config file.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use tempfile::TempDir;

use crate::support::{objects::*, *};

/// As the kubelet updates a mounted ConfigMap: a new folder, and then a swap of the link to it.
fn mount(folder: &Path, config: &str) {
    let data = folder.join(format!("..{}", fastrand::u64(..)));
    fs::create_dir(&data).unwrap();
    fs::write(data.join("config.yaml"), config).unwrap();
    symlink(data, folder.join("..next")).unwrap();
    fs::rename(folder.join("..next"), folder.join("..data")).unwrap();
}

#[test]
fn a_changed_config_takes_effect_and_a_broken_one_is_reported_while_the_old_one_stays() {
    let folder = TempDir::new().unwrap();
    let (folder, file) = (folder.path(), folder.path().join("config.yaml"));
    run(Command::new(project("certs/generate")).arg(folder), "").ok();
    mount(folder, "version: 1\nmode: warn");
    symlink("..data/config.yaml", &file).unwrap();
    let mut command = Guard::command(Some(folder));
    command.args(["--snapshot", "tests/data/formats/snapshot-v1.json"]);
    let guard = Guard::spawn(command.arg("--config").arg(&file), folder).ready();
    let doomed = deployment("a", "batch/v1beta1/CronJob");
    let is_broken = || guard.metric("gvkguard_config_broken", &[]) == 1.0;
    assert_eq!(guard.verdict(&doomed), "warn");

    mount(folder, "version: 1\nmode: enforce");
    wait_for("the new mode", || guard.verdict(&doomed) == "deny");
    let in_kube_system = with(review_of(&doomed), "request|namespace", "kube-system");
    let answer = guard.post(in_kube_system.to_string()).json();
    assert_eq!(answer["response"]["allowed"], true, "the flags were lost");

    mount(folder, "version: 1\nmode: warn\nexemption: []");
    wait_for("the report", is_broken);
    assert_has(
        &guard.process.log(),
        &["the old config stays in use", "unknown field `exemption`"],
    );
    assert_eq!(guard.verdict(&doomed), "deny");

    mount(folder, "version: 1\nmode: warn");
    wait_for("the mended file", || !is_broken());
    assert_eq!(guard.verdict(&doomed), "warn");

    fs::remove_file(&file).unwrap();
    wait_for("the report", is_broken);
    assert_eq!(guard.verdict(&doomed), "warn");
    assert_eq!(
        guard
            .process
            .log()
            .matches("a new config is in use")
            .count(),
        2
    );
}
