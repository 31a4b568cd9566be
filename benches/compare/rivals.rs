//! The two webhooks that gvkguard is compared with.

use std::{net::TcpListener, path::Path, process::Command, sync::OnceLock};

use serde_json::{Map, Value, json};

use crate::support::{Daemon, Plane, project, tool, wait_for};

/// Allows everything. The API server wants its uid back, which stands at a fixed place near the start.
pub fn be_the_floor(folder: &Path) {
    static RECORD_TO: OnceLock<Option<String>> = OnceLock::new();
    let answer = |review: &[u8]| {
        if let Some(file) = RECORD_TO.get_or_init(|| std::env::var("RECORD_TO").ok()) {
            std::fs::write(file, review).unwrap();
        }
        let uid = &review
            [br#"{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{"uid":""#.len()..][..36];
        [
            br#"{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":""#,
            uid,
            br#"","allowed":true}}"#,
        ]
        .concat()
    };
    gvkguard::internals::serve_floor(folder, answer).unwrap();
}

/// With its address. `record_to` gets the last review that it was sent.
pub fn floor(plane: &Plane, record_to: Option<&str>) -> (Daemon, String) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .arg("as-floor")
        .arg(plane.folder.path())
        .envs(record_to.map(|file| ("RECORD_TO", file)));
    let process = Daemon::start(&mut command, plane.folder.path());
    wait_for("the floor", || process.log().ends_with('\n'));
    let address = process.log().trim().into();
    (process, address)
}

/// Decision logs are off unless configured.
pub fn opa(plane: &Plane) -> (Daemon, String) {
    let mut served = Map::new();
    for kind in plane.gvkguard("snapshot", "").json()["kinds"]
        .as_array()
        .unwrap()
    {
        for version in kind["versions"].as_array().unwrap() {
            let parts = [&kind["group"], &version["name"], &kind["kind"]]
                .map(|part| part.as_str().unwrap());
            served.insert(
                parts.join("/").trim_start_matches('/').into(),
                Value::Bool(true),
            );
        }
    }
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string();
    let mut command = Command::new(tool("opa", ""));
    command.args([
        "run",
        "--server",
        "--skip-version-check",
        "--log-level=error",
        "--addr",
        &address,
    ]);
    command.args([
        "--tls-cert-file",
        &plane.file("tls.crt"),
        "--tls-private-key-file",
        &plane.file("tls.key"),
    ]);
    command
        .arg(project("benches/compare/policy.rego"))
        .arg(plane.write("data.json", json!({"served": served})));
    let process = Daemon::start(&mut command, plane.folder.path());
    wait_for("OPA", || {
        plane
            .agent
            .get(format!("https://{address}/health"))
            .call()
            .is_ok()
    });
    (process, address)
}
