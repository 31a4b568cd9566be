//! Large clusters, on a real API server.

use std::{process::Command, time::Instant};

use serde_json::{Value, json};

use crate::{
    load::{interleaved, time_command},
    support::{objects::*, *},
};

fn numbered_crd(n: usize) -> Value {
    crd(
        &format!("g{}.example.org", n / 10),
        &format!("Kind{n}"),
        &["v1"],
    )
}

pub fn create_all(plane: &Plane, objects: &[Value]) {
    let create = |object: &Value| {
        wait_for("a create", || {
            matches!(
                plane
                    .request("POST", &collection(object), &object.to_string())
                    .code,
                201 | 409
            )
        })
    };
    // The server holds each create of a new kind for two seconds, so many must wait side by side.
    std::thread::scope(|scope| {
        objects
            .chunks(objects.len().div_ceil(25))
            .for_each(|share| drop(scope.spawn(move || share.iter().for_each(create))))
    });
}

pub fn many_large_crds() {
    let plane = Plane::start();
    let property = |n| {
        (
            format!("field{n}"),
            json!({"type": "string", "description": "What this field is for. ".repeat(19)}),
        )
    };
    let schema = json!({"type": "object", "properties": (0..200).map(property).collect::<Value>()});
    let crds: Vec<Value> = (0..1000)
        .map(|n| {
            with(
                numbered_crd(n),
                "spec|versions|0|schema|openAPIV3Schema",
                schema.clone(),
            )
        })
        .collect();
    create_all(&plane, &crds);
    wait_for("the CRDs to be established", || {
        plane
            .request("GET", "/apis/g99.example.org/v1", "")
            .body
            .contains("Kind999")
    });

    let start = Instant::now();
    let guard = Guard::start(
        &plane,
        &plane.file("kubeconfig"),
        &["--audit-interval", "8760h"],
    );
    let ready = start.elapsed();
    wait_for("the first audit", || {
        guard.process.log().contains("\"audited\"")
    });
    // A read that takes too long gives a warning, by design.
    let mut denials = 0;
    let [denial] = interleaved(9, |_| {
        let start = Instant::now();
        denials += usize::from(guard.verdict(&doomed_deployment("a")) == "deny");
        start.elapsed().as_secs_f64() * 1000.0
    });
    let (size, peak) = (
        crds[0].to_string().len() / 1000,
        guard.process.memory_mib("VmHWM"),
    );
    println!(
        "1,000 CRDs of {size} KB: ready in {ready:.1?}; peak {peak:.1} MiB, start-up and an audit included"
    );
    println!("the read before a denial takes {denial:.0} ms, and was in time for {denials} of 9");

    // Its one real fault stops it at the record, where every schema is asked for.
    let instance = |n: usize| json!({"apiVersion": format!("g{}.example.org/v1", n / 10), "kind": format!("Kind{n}"), "metadata": {"name": "a"}});
    let mut objects: Vec<Value> = (0..1000).map(instance).collect();
    objects.push(deployment("op", "extensions/v1beta1/Ingress"));
    plane.register(&guard, "");
    let install = format!(
        "install all {} --disable-openapi-validation",
        plane.chart("1.0.0", &[], &objects)
    );
    let said = plane.helm("3", &install).denied();
    println!(
        "after a Helm release with an object of each kind: peak {:.1} MiB, and {} schemas were read in time",
        guard.process.memory_mib("VmHWM"),
        if said.contains("could not be read in time") {
            "not all"
        } else {
            "all"
        },
    );
}

pub fn many_holders() {
    let plane = Plane::start();
    let parts = |versions| crd("parts.example.org", "Part", versions);
    create_all(
        &plane,
        &(1..500)
            .map(numbered_crd)
            .chain([parts(&["v1beta1*", "v1"])])
            .collect::<Vec<_>>(),
    );
    let holder = |n: usize, version: &str| {
        let (kind, object) = (
            n % 499 + 1,
            cart_to(
                &format!("holder-{n}"),
                &format!("parts.example.org/{version}"),
                "Part",
            ),
        );
        with(
            with(
                object,
                "apiVersion",
                format!("g{}.example.org/v1", kind / 10),
            ),
            "kind",
            format!("Kind{kind}"),
        )
    };
    let audit = || time_command(plane.client(gvkguard()).arg("audit"), 0);
    let [(few, low), (many, high)] = [0..1000, 1000..10_000].map(|numbers| {
        create_all(
            &plane,
            &numbers.map(|n| holder(n, "v1beta1")).collect::<Vec<_>>(),
        );
        (interleaved::<1>(3, |_| audit().0)[0], audit().1)
    });
    println!(
        "audit, 500 CRDs, 1,000 → 10,000 holders: {few:.2} → {many:.2} s ({:.1} times), {low:.0} → {high:.0} MiB ({:.1} times)",
        many / few,
        high / low
    );

    let kinds = plane.kubectl("api-resources --verbs list -o name").ok();
    let kinds = kinds
        .lines()
        .filter(|kind| !["componentstatuses", "events.events.k8s.io"].contains(kind))
        .collect::<Vec<_>>()
        .join(",");
    let kubectl = || {
        time_command(
            plane
                .client(Command::new(plane.kubectl_path()))
                .args(["get", &kinds, "-A"]),
            0,
        )
        .0
    };
    let [ours, theirs] = interleaved(1, |index| if index == 0 { audit().0 } else { kubectl() });
    println!("audit {ours:.2} s; kubectl get of the same kinds {theirs:.2} s");

    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    plane.register(&guard, "");
    let [seconds] = interleaved(5, |_| {
        let fresh = holder(10_000 + fastrand::usize(..1_000_000), "v1");
        plane.install(std::slice::from_ref(&fresh));
        let (start, answer) = (Instant::now(), plane.apply(&parts(&["v1beta1"])));
        let seconds = start.elapsed().as_secs_f64();
        assert!(
            answer.verdict() == "deny" && !answer.said().contains("not checked"),
            "{}",
            answer.said()
        );
        assert_has(
            &answer.said(),
            &["1 reference", fresh["metadata"]["name"].as_str().unwrap()],
        );
        plane.request("DELETE", &path(&fresh), "");
        seconds
    });
    println!(
        "the CRD guard names a holder made just before, in {seconds:.2} s of its 10; peak {:.1} MiB",
        guard.process.memory_mib("VmHWM")
    );
}
