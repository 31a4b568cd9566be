//! Large clusters, on a real API server.

use std::{process::Command, time::Instant};

use serde_json::{Value, json};

use crate::{
    denials,
    load::{cpu_seconds, interleaved, time_command},
    support::{objects::*, *},
};

fn numbered_crd(n: usize) -> Value {
    crd(
        &format!("g{}.example.org", n / 10),
        &format!("Kind{n}"),
        &["v1"],
    )
}

/// Each field takes 0.5 KB. Its `spec` may hold anything.
fn large_crd(n: usize, fields: usize) -> Value {
    let field = json!({"type": "string", "description": "What this field is for. ".repeat(19)});
    let mut properties: Value = (0..fields)
        .map(|n| (format!("field{n}"), field.clone()))
        .collect();
    properties["spec"] = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let schema = json!({"type": "object", "properties": properties});
    with(
        numbered_crd(n),
        "spec|versions|0|schema|openAPIV3Schema",
        schema,
    )
}

/// An object of the numbered kind that refers to a Part.
fn holder(n: usize, kind: usize, version: &str) -> Value {
    let mut object = cart_to(
        &format!("holder-{n}"),
        &format!("parts.example.org/{version}"),
        "Part",
    );
    object["apiVersion"] = format!("g{}.example.org/v1", kind / 10).into();
    with(object, "kind", format!("Kind{kind}"))
}

fn parts(versions: &[&str]) -> Value {
    crd("parts.example.org", "Part", versions)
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
    let crds: Vec<Value> = (0..1000).map(|n| large_crd(n, 200)).collect();
    create_all(&plane, &crds);
    wait_for("the CRDs to be established", || {
        plane
            .request("GET", "/apis/g99.example.org/v1", "")
            .body
            .contains("Kind999")
    });

    let start = Instant::now();
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    let ready = start.elapsed();
    println!(
        "1,000 CRDs of {} KB: ready in {ready:.1?}; peak {:.1} MiB",
        crds[0].to_string().len() / 1000,
        guard.process.memory_mib("VmHWM"),
    );
    plane.register(&guard, "--set webhook.wildcard=false");
    denials::cost(&plane);
    denials::latency(&plane);
    denials::label_delay(&plane, &guard);
    denials::idle_cost(&plane);

    // Its one real fault stops it at the record, where every schema is asked for.
    let instance = |n: usize| json!({"apiVersion": format!("g{}.example.org/v1", n / 10), "kind": format!("Kind{n}"), "metadata": {"name": "a"}});
    let mut objects: Vec<Value> = (0..1000).map(instance).collect();
    objects.push(deployment("op", "extensions/v1beta1/Ingress"));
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
    create_all(
        &plane,
        &(1..500)
            .map(numbered_crd)
            .chain([parts(&["v1beta1*", "v1"])])
            .collect::<Vec<_>>(),
    );
    let holder = |n: usize, version: &str| holder(n, n % 499 + 1, version);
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

/// The API server has just started, and so has yet to set up the storage of each kind.
pub fn cold_crd_guard() {
    let plane = Plane::start();
    let mut crds: Vec<Value> = (0..300).map(|n| large_crd(n, 60 + n % 140)).collect();
    crds.push(parts(&["v1beta1*", "v1"]));
    create_all(&plane, &crds);
    let mut holders: Vec<Value> = (1..5000).map(|n| holder(n, n % 300, "v1beta1")).collect();
    // Its kind is the last to be listed.
    holders.push(holder(0, 99, "v1"));
    create_all(&plane, &holders);
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    plane.register(&guard, "");

    for _ in 0..3 {
        plane.command("restart");
        let (start, answer) = (Instant::now(), plane.apply(&parts(&["v1beta1"])));
        println!(
            "300 CRDs of 30 to 100 KB, 5,000 holders, just after a restart: {} in {:.1?}, with the warnings {:?}",
            answer.verdict(),
            start.elapsed(),
            answer.warnings,
        );
        plane.install(&[parts(&["v1beta1*", "v1"])]);
    }

    let pid = plane.api_server_pid();
    let (start, cpu) = (Instant::now(), cpu_seconds(pid));
    let auditor = Guard::start(
        &plane,
        &plane.file("kubeconfig"),
        &["--audit-interval", "8760h"],
    );
    let (listing, cpu_at_start) = (Instant::now(), cpu_seconds(pid));
    wait_for("the audit", || {
        auditor.process.log().contains("\"audited\"")
    });
    println!(
        "a replica starts in {:.1?}, with {:.1} s of the API server's CPU; its background audit takes {:.1?}, at {:.0}% of a core; peak {:.1} MiB",
        listing - start,
        cpu_at_start - cpu,
        listing.elapsed(),
        (cpu_seconds(pid) - cpu_at_start) / listing.elapsed().as_secs_f64() * 100.0,
        auditor.process.memory_mib("VmHWM"),
    );
}
