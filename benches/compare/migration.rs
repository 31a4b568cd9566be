//! `crds migrate` beside kubectl, and its memory with many objects.

use std::{process::Command, time::Instant};

use serde_json::json;

use crate::{
    clusters::create_all,
    load::time_command,
    support::{
        Plane, gvkguard,
        objects::with,
        upgrades::{CARTS, cart_at, carts},
        wait_for,
    },
};

/// A cluster whose objects were all written and stored at a version that is no longer the storage version.
fn behind(objects: usize) -> Plane {
    let plane = Plane::start();
    plane.install(&[carts(&["v1beta1*", "v1"])]);
    let cart = |n| {
        with(
            cart_at("v1beta1", &format!("c{n}")),
            "spec",
            json!({"size": "x".repeat(200)}),
        )
    };
    create_all(&plane, &Vec::from_iter((0..objects).map(cart)));
    plane.install(&[carts(&["v1beta1", "v1"])]);
    // Neither program is to be timed while it waits for other API servers.
    let moved = Instant::now();
    wait_for("the storage version to be old", || {
        moved.elapsed().as_secs() > 5
    });
    plane
}

fn migrate(plane: &Plane) -> (f64, f64) {
    let figures = time_command(
        plane
            .client(gvkguard())
            .args(["crds", "migrate", CARTS, "--write"]),
        0,
    );
    assert_eq!(plane.versions_of(CARTS), "v1beta1 v1, stored v1");
    figures
}

pub fn beside_kubectl() {
    let (ours, _) = migrate(&behind(10_000));
    let plane = behind(10_000);
    let line = format!(
        "{0} get {CARTS} -A -o json | {0} replace -f -",
        plane.kubectl_path().display()
    );
    let (theirs, _) = time_command(plane.client(Command::new("sh")).args(["-c", &line]), 0);
    println!(
        "10,000 objects: crds migrate {ours:.1} s; kubectl get | kubectl replace {theirs:.1} s ({:.1} times)",
        theirs / ours
    );
}

pub fn memory() {
    let (seconds, mib) = migrate(&behind(100_000));
    println!("100,000 objects: crds migrate {seconds:.0} s, peak {mib:.0} MiB");
}
