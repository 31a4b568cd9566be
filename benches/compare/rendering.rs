//! `check --render` beside the renderer alone, and `check` on one long line.

use std::{process::Command, time::Instant};

use serde_json::{Value, json};

use crate::{
    load::{interleaved, time_command},
    support::{objects::*, *},
};

const OVERLAYS: usize = 100;

pub fn many_overlays() {
    let checkout = Checkout::with(&["kustomize"]);
    let mut objects: Vec<Value> = (0..20)
        .map(|n| deployment(&format!("web-{n}"), ""))
        .collect();
    objects.push(deployment("old", "batch/v1beta1/CronJob"));
    checkout.write("base/all.yaml", stream(&objects));
    checkout.write("base/kustomization.yaml", "resources: [all.yaml]");
    let folders: Vec<String> = (0..OVERLAYS).map(|n| format!("overlays/{n}")).collect();
    for (n, folder) in folders.iter().enumerate() {
        let patch = json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web-0"}, "spec": {"replicas": n}});
        let overlay = json!({"resources": ["../../base"], "namespace": format!("team-{n}"), "patches": [{"patch": patch.to_string()}]});
        checkout.write(&format!("{folder}/kustomization.yaml"), overlay);
    }

    let cores = std::thread::available_parallelism().unwrap().get();
    let build = |folder: &String| {
        let mut kustomize = checkout.command(Command::new(checkout.beside("bin/kustomize")));
        assert!(
            kustomize
                .args(["build", folder])
                .output()
                .unwrap()
                .status
                .success()
        );
    };
    let alone = || {
        let start = Instant::now();
        std::thread::scope(|scope| {
            for share in folders.chunks(OVERLAYS.div_ceil(cores)) {
                scope.spawn(|| share.iter().for_each(build));
            }
        });
        start.elapsed().as_secs_f64()
    };
    let check = || {
        time_command(
            checkout
                .command(gvkguard())
                .args(["check", "--render", ".", "--kube-version", "1.34"]),
            1,
        )
        .0
    };
    let [ours, theirs] = interleaved(5, |index| if index == 0 { check() } else { alone() });
    println!(
        "{OVERLAYS} overlays: check --render {ours:.2} s; kustomize alone, {cores} at a time, {theirs:.2} s ({:.2} times)",
        ours / theirs
    );
}

pub fn many_applications() {
    let checkouts = [300, 3000].map(|count| {
        let checkout = Checkout::with(&[]);
        for n in 0..count {
            let source = json!({"repoURL": "https://example.org/shop/fleet", "path": format!("apps/{n}")});
            checkout.write(
                &format!("argo/{n}.yaml"),
                json!({"apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": format!("app-{n}")}, "spec": {"source": source}}),
            );
            if n % 10 == 0 {
                checkout.write(&format!("apps/{n}/crd.yaml"), crd(&format!("{n}.{SHOP}"), "Cart", &["v1"]));
            }
            checkout.write(&format!("apps/{n}/web.yaml"), deployment("web", ""));
        }
        checkout
    });
    let [few, many] = interleaved(5, |index| {
        let mut check = checkouts[index].command(gvkguard());
        time_command(
            check.args(["check", "--render", ".", "--kube-version", "1.34"]),
            0,
        )
        .0
    });
    println!(
        "300 → 3,000 Applications, a tenth with a CRD: {few:.2} → {many:.2} s ({:.1} times)",
        many / few
    );
}

pub fn one_line() {
    let checkout = Checkout::with(&[]);
    let files = [1000, 10_000].map(|count| {
        let items: Value = (0..count)
            .map(|n| deployment(&format!("é-{n}"), "batch/v1beta1/CronJob"))
            .collect();
        checkout.write(
            &format!("{count}.json"),
            json!({"apiVersion": "v1", "kind": "List", "items": items}),
        );
        checkout.path(&format!("{count}.json"))
    });
    let [few, many] = interleaved(5, |index| {
        time_command(
            gvkguard()
                .args(["check", "-o", "json", "--kube-version", "1.34"])
                .arg(&files[index]),
            1,
        )
        .0
    });
    println!(
        "1,000 → 10,000 findings on one line of JSON: {few:.3} → {many:.3} s ({:.1} times)",
        many / few
    );
}
