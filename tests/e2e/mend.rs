//! `mend`, and what Helm does with a release afterwards.

use std::io::{Read, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn cart_at(name: &str, version: &str, size: u32) -> Value {
    with(
        cart(name, json!({"size": size})),
        "apiVersion",
        format!("{SHOP}/{version}"),
    )
}

/// Applies the CRD of Carts, and waits until Helm sees whether it serves v1beta1.
fn serve_carts(plane: &Plane, versions: &[&str]) {
    plane.install(&[crd(SHOP, "Cart", versions)]);
    wait_for("discovery", || {
        let groups = plane.request("GET", "/apis", "").body;
        groups.contains("shop.example.org/v1beta1") == versions.contains(&"v1beta1")
    });
    let _ = std::fs::remove_dir_all(plane.file("cache"));
}

fn mend(plane: &Plane, arguments: &str) -> Run {
    plane.gvkguard(&format!("mend {arguments}"), "")
}

/// No API server that tests can run still serves an Ingress at v1beta1, so its record is made here.
fn replace_stored_manifest(plane: &Plane, release: &str, object: &Value) {
    let mut secret = plane.stored(&plain(
        "Secret",
        &format!("sh.helm.release.v1.{release}.v1"),
    ));
    let packed = BASE64_STANDARD.decode(secret["data"]["release"].as_str().unwrap());
    let gzip = BASE64_STANDARD.decode(packed.unwrap()).unwrap();
    let mut text = String::new();
    GzDecoder::new(&gzip[..]).read_to_string(&mut text).unwrap();
    let record = with(
        serde_json::from_str(&text).unwrap(),
        "manifest",
        format!("---\n{object}\n"),
    );
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(record.to_string().as_bytes()).unwrap();
    let packed = BASE64_STANDARD.encode(encoder.finish().unwrap());
    secret["data"]["release"] = BASE64_STANDARD.encode(packed).into();
    let answer = plane.request("PUT", &path(&secret), &secret.to_string());
    assert_eq!(answer.code, 200);
}

fn a_rollback_changes_no_object(plane: &Plane, major: &str) {
    let name = format!("ingress-{major}");
    let backend = json!({"service": {"name": "web", "port": {"number": 80}}});
    let ingress = json!({"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": name}, "spec": {"defaultBackend": backend}});
    let chart = plane.chart("1.0.0", &[], std::slice::from_ref(&ingress));
    plane.helm(major, &format!("install {name} {chart}")).ok();
    let mut old = with(ingress.clone(), "apiVersion", "extensions/v1beta1");
    old["spec"] = json!({"backend": {"serviceName": "web", "servicePort": 80}});
    replace_stored_manifest(plane, &name, &old);
    let class = json!({"spec": {"ingressClassName": "by-hand"}});
    plane
        .kubectl(&format!("patch ingress {name} -p '{class}'"))
        .ok();
    let before = plane.stored(&ingress)["spec"].clone();

    mend(plane, &format!("{name} --write")).ok();
    assert_eq!(plane.revisions(&name), ["superseded", "deployed"]);
    let history = plane.helm(major, &format!("history {name} -o json")).json();
    assert_eq!(history[0]["status"], "superseded");

    let failing = [ingress.clone(), plain("ConfigMap", "Not A Name")];
    let failing = plane.chart("2.0.0", &[], &failing);
    let failure = plane.helm(major, &format!("upgrade {name} {failing} --atomic"));
    assert_has(&failure.exits(1).stderr, &["has been rolled back"]);
    assert_eq!(plane.stored(&ingress)["spec"], before);
    plane.helm(major, &format!("upgrade {name} {chart}")).ok();
    assert_eq!(plane.stored(&ingress)["spec"], before);
}

fn what_failed_leaves_no_orphan(plane: &Plane) {
    serve_carts(plane, &["v1beta1", "v1"]);
    let extra = |name: &str| plain("ConfigMap", &format!("{name}-extra"));
    for name in ["upgraded", "removed"] {
        let good = plane.chart("1.0.0", &[], &[cart_at(name, "v1beta1", 1)]);
        plane.helm("3", &format!("install {name} {good}")).ok();
        let invalid = plain("Service", "Not A Name");
        let bad = [extra(name), invalid, cart_at(name, "v1beta1", 1)];
        let bad = plane.chart("2.0.0", &[], &bad);
        plane.helm("3", &format!("upgrade {name} {bad}")).exits(1);
        assert_eq!(plane.stored(&extra(name))["kind"], "ConfigMap");
    }
    let chart = plane.chart("1.0.0", &[], &[cart_at("stuck", "v1beta1", 1)]);
    plane.helm("3", &format!("install stuck {chart}")).ok();
    serve_carts(plane, &["-v1beta1", "v1"]);

    for name in ["stuck", "removed"] {
        plane.helm("3", &format!("uninstall {name}")).exits(1);
        let said = mend(plane, &format!("{name} --write")).ok();
        plane.paste("3", said.split('`').nth(1).unwrap()).ok();
        assert!(plane.revisions(name).is_empty());
        assert_eq!(plane.stored(&cart_at(name, "v1", 1))["code"], 404);
    }
    assert_has(
        &mend(plane, "upgraded --write").ok(),
        &["ConfigMap upgraded-extra: v1 is added", "Now upgrade"],
    );
    let chart = plane.chart("3.0.0", &[], &[cart_at("upgraded", "v1", 1)]);
    plane.helm("3", &format!("upgrade upgraded {chart}")).ok();
    for name in ["upgraded", "removed"] {
        assert_eq!(plane.stored(&extra(name))["code"], 404);
    }
}

fn helm_4_can_apply_again(plane: &Plane) {
    serve_carts(plane, &["v1beta1", "v1"]);
    for name in ["stranded", "moved"] {
        let chart = plane.chart("1.0.0", &[], &[cart_at(name, "v1beta1", 1)]);
        plane.helm("4", &format!("install {name} {chart}")).ok();
    }
    // This manifest is right, and only the managedFields of another writer name the old version.
    let chart = plane.chart("2.0.0", &[], &[cart_at("moved", "v1", 1)]);
    plane.helm("4", &format!("upgrade moved {chart}")).ok();
    plane
        .kubectl("label carts.v1beta1.shop.example.org moved team=shop")
        .ok();
    serve_carts(plane, &["v1"]);
    let upgrade = |name: &str| {
        let chart = plane.chart("3.0.0", &[], &[cart_at(name, "v1", 2)]);
        plane.helm("4", &format!("upgrade {name} {chart}"))
    };
    wait_for("the API server to forget v1beta1", || {
        let cart = cart_at("moved", "v1", 1);
        let dry_run = format!("{}?fieldManager=probe&dryRun=All", path(&cart));
        let answer = plane.request("PATCH", &dry_run, &cart.to_string());
        answer.body.contains("invalid group/version")
    });

    for name in ["stranded", "moved"] {
        let advice = || {
            let audit = plane.gvkguard("audit -o json", "");
            let mut findings = audit
                .findings(&["/reason", "/holder/name", "/fix"])
                .into_iter();
            findings.find(|it| it.starts_with(&format!("old-writer {name} ")))
        };
        let command = format!("{} --write", advice().unwrap().split('`').nth(1).unwrap());
        assert_has(
            &plane.paste("4", &command).ok(),
            &["its managedFields name a version"],
        );
        assert_eq!(advice(), None);
        assert_has(&mend(plane, name).ok(), &["needs no mending"]);
        upgrade(name).ok();
        assert_eq!(plane.stored(&cart_at(name, "v1", 2))["spec"]["size"], 2);
    }
}

fn what_cannot_be_read_or_written_is_a_refusal(plane: &Plane) {
    let chart = plane.chart("1.0.0", &[], &[cart_at("hidden", "v1", 1)]);
    plane.helm("3", &format!("install hidden {chart}")).ok();
    for command in [
        "create serviceaccount dev",
        "create role dev --verb list,create --resource secrets",
        "create rolebinding dev --role dev --serviceaccount default:dev",
    ] {
        plane.kubectl(command).ok();
    }
    let arguments = format!(
        "hidden --write --kubeconfig {}",
        plane.kubeconfig_of("default", "dev")
    );
    let is_refused = |cause: &str| {
        wait_for(cause, || {
            let run = mend(plane, &arguments).exits(2);
            run.stderr.contains(cause)
        });
        assert_eq!(plane.revisions("hidden"), ["deployed"]);
    };
    is_refused("cannot read Cart hidden");
    serve_carts(plane, &["-v1"]);
    is_refused("without the right to list customresourcedefinitions");

    serve_carts(plane, &["-v1*", "v2"]);
    for command in [
        "create role reader --verb get,patch --resource carts.shop.example.org",
        "create rolebinding reader --role reader --serviceaccount default:dev",
    ] {
        plane.kubectl(command).ok();
    }
    is_refused("cannot supersede revision 1");
}

#[test]
fn a_mended_release_can_be_upgraded_rolled_back_and_uninstalled() {
    let plane = Plane::start();
    a_rollback_changes_no_object(&plane, "3");
    a_rollback_changes_no_object(&plane, "4");
    what_failed_leaves_no_orphan(&plane);
    helm_4_can_apply_again(&plane);
    what_cannot_be_read_or_written_is_a_refusal(&plane);
}
