//! `check --render`, with the real kustomize, kubectl, Helm, helmfile and Git, and a chart repository on loopback.

mod action;
mod application_sets;
mod argo;
mod flux;
mod helmfile;
mod pull_requests;
mod roots;
mod safety;

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
};

use serde_json::{Value, json};

use crate::support::{objects::*, proxy::Server, *};

const OFFLINE: &str = "--render . --kube-version 1.34";
const PLACE: [&str; 3] = ["/reason", "/file", "/line"];
const AUTOSCALER: &str = "apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: web
spec:
  scaleTargetRef:
    apiVersion: TARGET
    kind: Deployment
";

fn autoscaler(target: &str) -> String {
    AUTOSCALER.replace("TARGET", target)
}

fn cart_at(version: &str) -> Value {
    with(
        cart("a", json!({})),
        "apiVersion",
        format!("{SHOP}/{version}"),
    )
}

fn write_chart(checkout: &Checkout, folder: &str, version: &str, files: &[(&str, &str)]) {
    checkout.write(
        &format!("{folder}/Chart.yaml"),
        format!("apiVersion: v2\nname: app\nversion: {version}\n"),
    );
    for (name, text) in files {
        checkout.write(&format!("{folder}/{name}"), text);
    }
}

/// Serves the chart `app`: 1.0.0 has Carts at v1 in its crds/, and 2.0.0 at v2 too.
fn publish_operator(checkout: &Checkout) -> Server {
    for (version, served) in [("1.0.0", &["v1"][..]), ("2.0.0", &["v1*", "v2"])] {
        let files = [
            ("crds/carts.yaml", &*crd(SHOP, "Cart", served).to_string()),
            (
                "templates/operator.yaml",
                &stream(&operators::operator(version, &["carts"])),
            ),
        ];
        write_chart(checkout, "../source/app", version, &files);
        checkout.helm("package ../source/app -d ../repository").ok();
    }
    checkout.helm("repo index ../repository").ok();
    Server::of_folder(&checkout.beside("repository"))
}

fn flux_kustomization(name: &str, path: &str) -> Value {
    json!({
        "apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": {"name": name, "namespace": "flux-system"},
        "spec": {"path": path, "sourceRef": {"kind": "GitRepository", "name": "flux-system"}},
    })
}

fn helm_release(chart: &str, version: &str, source: (&str, &str)) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "op", "namespace": "shop"},
        "spec": {"chart": {"spec": {"chart": chart, "version": version, "sourceRef": {"kind": source.0, "name": source.1}}}},
    })
}

fn application(name: &str, source: Value) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
        "spec": {"source": with(source, "repoURL", "https://example.org/shop/fleet"), "destination": {"namespace": "shop"}},
    })
}

/// Flags for a cluster that has Flux, Argo CD and these CRDs.
fn cluster_with(checkout: &Checkout, crds: &[Value]) -> String {
    let tools = [
        crd("kustomize.toolkit.fluxcd.io", "Kustomization", &["v1"]),
        crd("helm.toolkit.fluxcd.io", "HelmRelease", &["v2"]),
        crd("source.toolkit.fluxcd.io", "HelmRepository", &["v1"]),
        crd("argoproj.io", "Application", &["v1alpha1"]),
    ];
    checkout.write("../crds.yaml", stream(&tools) + &stream(crds));
    format!("{OFFLINE} --crds ../crds.yaml -o json")
}

fn summary(run: &Run, keys: &[&str]) -> Value {
    keys.iter()
        .map(|key| run.json()["summary"][key].clone())
        .collect()
}

/// Writes a chart with an autoscaler that is named as the release, and scales the value `api`.
fn write_scaler_chart(checkout: &Checkout, folder: &str) {
    let template =
        autoscaler("{{ .Values.api }}").replace("name: web", "name: {{ .Release.Name }}");
    let files = [
        ("templates/a.yaml", &*template),
        ("values.yaml", "api: apps/v1"),
    ];
    write_chart(checkout, folder, "1.0.0", &files);
}

/// Returns the name of each object with a fault, and the version that it refers to.
fn faults(checkout: &Checkout) -> Vec<String> {
    let run = checkout.check(&format!("{OFFLINE} -o json"));
    assert!(run.status < 2, "{run:?}");
    let mut faults = run.findings(&["/holder/name", "/reference/version"]);
    faults.sort();
    faults
}
