use std::{fs, process::Command};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::Value;

use crate::{
    faults::under_writes,
    support::{objects::*, *},
};

const SECRET: &str = "/api/v1/namespaces/gvkguard-system/secrets/gvkguard-ca";
const WEBHOOKS: &str =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/gvkguard";

fn decoded(value: &Value) -> String {
    String::from_utf8(
        BASE64_STANDARD
            .decode(value.as_str().unwrap_or_default())
            .unwrap(),
    )
    .unwrap()
}

fn authority(plane: &Plane) -> String {
    decoded(&plane.request("GET", SECRET, "").json()["data"]["ca.crt"])
}

fn bundles(plane: &Plane) -> Vec<String> {
    let configuration = plane.request("GET", WEBHOOKS, "").json();
    configuration["webhooks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|webhook| decoded(&webhook["clientConfig"]["caBundle"]))
        .collect()
}

fn replicas(plane: &Plane, kubeconfig: &str, count: usize, flags: &[&str]) -> Vec<Guard> {
    let start = |_| {
        Daemon::start(
            Guard::command(None)
                .args(["--kubeconfig", kubeconfig, "--audit-interval", "0"])
                .args(flags),
            plane.folder.path(),
        )
    };
    let started: Vec<Daemon> = (0..count).map(start).collect();
    started
        .into_iter()
        .map(|process| Guard::of(process, plane.folder.path()).ready())
        .collect()
}

/// Makes a new handshake.
fn is_trusted(guard: &Guard, ca_pem: &str) -> bool {
    guard.post_with(&agent(ca_pem.as_bytes()), b"{}").is_ok()
}

#[test]
fn ten_replicas_agree_on_one_ca_and_repair_what_is_taken_from_them() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    let before = plane.request("GET", WEBHOOKS, "").json()["webhooks"].clone();
    let guards = replicas(&plane, &kubeconfig, 10, &[]);
    let first = authority(&plane);
    assert_eq!(bundles(&plane), [first.as_str(); 6]);
    assert!(guards.iter().all(|guard| is_trusted(guard, &first)));
    assert_eq!(
        guards
            .iter()
            .filter(|guard| guard.process.log().contains("made a new CA"))
            .count(),
        1
    );
    let mut after = plane.request("GET", WEBHOOKS, "").json()["webhooks"].clone();
    (0..6).for_each(|n| {
        drop(
            after[n]["clientConfig"]
                .as_object_mut()
                .unwrap()
                .remove("caBundle"),
        )
    });
    assert_eq!(after, before, "more than the caBundle was patched");

    plane
        .kubectl_with("replace -f -", plane.render_webhooks(&guards[0].url, ""))
        .ok();
    wait_for("the caBundle to be repaired", || {
        bundles(&plane) == [first.as_str(); 6]
    });
    plane.await_calls(&guards[0]);

    let write = |n: usize| {
        assert!(
            is_trusted(&guards[n % 10], &bundles(&plane)[0]),
            "a handshake failed"
        );
        assert_eq!(
            plane
                .dry_run(&deployment("a", "batch/v1beta1/CronJob"))
                .verdict(),
            "deny"
        );
    };
    under_writes(write, || {
        plane.request("DELETE", SECRET, "");
        wait_for("a new Secret", || {
            ![first.as_str(), ""].contains(&authority(&plane).as_str())
        });
        let second = authority(&plane);
        wait_for("all to move to the new CA", || {
            guards.iter().all(|guard| is_trusted(guard, &second))
        });
    });
}

#[test]
fn the_ca_rotates_with_no_failed_handshake() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    let guards = replicas(&plane, &kubeconfig, 2, &["--ca-lifetime", "45s"]);
    plane
        .kubectl_with("apply -f -", plane.render_webhooks(&guards[0].url, ""))
        .ok();
    plane.await_calls(&guards[0]);
    let first = authority(&plane);
    let write = |n: usize| {
        assert!(
            is_trusted(&guards[n % 2], &bundles(&plane)[0]),
            "a handshake failed"
        );
        assert_eq!(
            plane
                .dry_run(&deployment("a", "batch/v1beta1/CronJob"))
                .verdict(),
            "deny",
            "the API server failed open"
        );
    };
    under_writes(write, || {
        wait_for("a rotation", || authority(&plane) != first);
        let (second, newcomer) = (
            authority(&plane),
            replicas(&plane, &kubeconfig, 1, &[]).remove(0),
        );
        assert!(is_trusted(&newcomer, &bundles(&plane)[0]));
        wait_for("all to move to the new CA", || {
            guards.iter().all(|guard| is_trusted(guard, &second))
        });
        assert_has(&bundles(&plane)[0], &[&first, &second]);
    });
}

/// No key may be committed, so the Secret is built here as format version 1 describes it.
#[test]
fn a_secret_of_version_1_is_used_as_it_is_and_one_of_another_version_is_left_alone() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    let (key, mut parameters) = (
        rcgen::KeyPair::generate().unwrap(),
        rcgen::CertificateParams::default(),
    );
    parameters.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    let certificate = parameters.self_signed(&key).unwrap().pem();
    let secret = |version| {
        let data = serde_json::json!({"version": version, "ca.crt": certificate, "ca.key": key.serialize_pem()});
        plane
            .apply(&with(
                with(
                    plain("Secret", "gvkguard-ca"),
                    "metadata|namespace",
                    "gvkguard-system",
                ),
                "stringData",
                data,
            ))
            .json()
    };
    let from_the_future = secret("2");
    let guard = Guard::spawn(
        Guard::command(None).args(["--kubeconfig", &kubeconfig]),
        plane.folder.path(),
    );
    wait_for("the refusal", || {
        guard.process.log().contains("not in format version 1")
    });
    assert_eq!(
        (
            guard.get("/readyz").body.trim(),
            plane.request("GET", SECRET, "").json()
        ),
        ("no certificate yet", from_the_future)
    );

    let stored = secret("1");
    assert!(is_trusted(&guard.ready(), &certificate));
    assert_eq!(plane.request("GET", SECRET, "").json(), stored);
}

#[test]
fn changed_files_are_taken_up_and_a_broken_pair_is_not() {
    let (folder, guard) = offline_guard();
    let next = folder.path().join("next");
    run(Command::new(project("certs/generate")).arg(&next), "").ok();
    let [old_ca, new_ca] =
        [folder.path(), &next].map(|folder| fs::read_to_string(folder.join("ca.crt")).unwrap());

    fs::rename(next.join("tls.crt"), folder.path().join("tls.crt")).unwrap();
    wait_for("the mismatch to be logged", || {
        guard.process.log().contains("does not fit")
    });
    assert!(is_trusted(&guard, &old_ca) && !is_trusted(&guard, &new_ca));
    fs::rename(next.join("tls.key"), folder.path().join("tls.key")).unwrap();
    wait_for("the new pair", || is_trusted(&guard, &new_ca));

    let at_start = run(
        Guard::command(Some(&next)).args(["--snapshot", "tests/data/formats/snapshot-v1.json"]),
        "",
    );
    assert_has(&at_start.exits(2).stderr, &["cannot read", "tls.crt"]);
}
