use serde_json::{Value, json};

use crate::support::{objects::*, *};

const PARTS: &str = "parts.example.org";

fn parts(versions: &[&str]) -> Value {
    crd(PARTS, "Part", versions)
}

#[test]
fn a_version_that_is_still_needed_cannot_be_taken_away() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.install(&[parts(&["v1beta1*", "v1"])]);
    // Both the holder and its kind are only a moment old.
    plane.install(&[cart_crd()]);
    plane.install(&[
        cart_to("holder", "parts.example.org/v1", "Part"),
        deployment("needy", "parts.example.org/v1/Part"),
    ]);
    for narrower in [parts(&["v1beta1"]), parts(&["v1beta1*", "-v1"])] {
        let answer = plane.apply(&narrower);
        assert_eq!(answer.verdict(), "deny");
        assert_has(
            &answer.said(),
            &[
                "stops serving v1",
                "Cart default/holder, spec.ref",
                "Deployment default/needy",
            ],
        );
    }
    let denial = plane.kubectl("delete crd parts.parts.example.org").denied();
    assert_has(&denial, &["would break 1 reference", "Cart default/holder"]);

    plane.kubectl("delete cart/holder deployment/needy").ok();
    assert_eq!(plane.apply(&parts(&["v1beta1"])).verdict(), "warn");
    plane.install(&[cart_to("holder", "parts.example.org/v1beta1", "Part")]);
    plane
        .kubectl("annotate crd parts.parts.example.org gvkguard.io/ignore=*")
        .ok();
    plane.kubectl("delete crd parts.parts.example.org").ok();
    assert_has(
        &plane
            .kubectl("delete crd carts.shop.example.org")
            .exits(0)
            .stderr,
        &["also deletes 1 Cart object"],
    );
}

#[test]
fn upgrades_and_uninstalls_go_through() {
    let (plane, _guard) = Plane::guarded(&[]);
    let labelled = |object| with(object, "metadata|labels|app", "shop");
    let crds = [cart_crd(), crd(SHOP, "Till", &["v1alpha1"])].map(labelled);
    let users = [
        deployment("operator", "shop.example.org/v1alpha1/Till"),
        cart_to("own", "shop.example.org/v1alpha1", "Till"),
    ]
    .map(labelled);
    let install = || {
        [&crds, &users]
            .into_iter()
            .for_each(|objects| plane.install(objects))
    };
    let reversed: Vec<Value> = crds.iter().rev().chain(&users[..1]).cloned().collect();

    install();
    assert_has(
        &plane
            .kubectl_with("delete -f -", stream(&reversed))
            .exits(0)
            .stderr,
        &["looks like an uninstall"],
    );
    install();
    plane.kubectl("delete crds,deployments -l app=shop").ok();

    install();
    let together = [
        crd(SHOP, "Till", &["-v1alpha1", "v2"]),
        deployment("operator", "shop.example.org/v2/Till"),
    ];
    assert_has(
        &plane
            .kubectl_with(
                "apply --server-side --force-conflicts -f -",
                stream(&together),
            )
            .exits(0)
            .stderr,
        &["brings a newer version"],
    );

    // Helm deletes this CRD while a holder of another group, in the same release, still stands.
    plane.write(
        "chart/Chart.yaml",
        "apiVersion: v2\nname: a\nversion: 1.0.0",
    );
    plane.write(
        "chart/templates/all.yaml",
        stream(&[
            parts(&["v1"]),
            deployment("a", "parts.example.org/v1"),
            cart_to("a", "parts.example.org/v1", "Part"),
        ]),
    );
    for major in ["3", "4"] {
        plane
            .helm(major, &format!("install a {}", plane.file("chart")))
            .ok();
        plane.helm(major, "uninstall a --wait").ok();
        assert_eq!(plane.request("GET", &path(&parts(&["v1"])), "").code, 404);
    }
}

#[test]
fn the_garbage_collector_and_owned_holders_are_not_held_up() {
    let (plane, _guard) = Plane::guarded(&[]);
    plane.install(&[cart_crd(), parts(&["v1beta1*", "v1"])]);
    let holder = cart_to("a", "parts.example.org/v1", "Part");
    plane.install(&[with(
        owned(holder, "apps/v1", "Deployment"),
        "metadata|ownerReferences|0|controller",
        true,
    )]);
    assert_has(
        &plane.apply(&parts(&["v1beta1"])).warnings.concat(),
        &["a controller owns the holder"],
    );
    plane.kubectl("delete cart a").ok();

    plane.install(&[cart_to("b", "parts.example.org/v1beta1", "Part")]);
    let owner = plane.apply(&plain("Namespace", "owner")).json()["metadata"]["uid"].clone();
    plane.install(&[with(
        parts(&["v1beta1"]),
        "metadata|ownerReferences",
        json!([{"apiVersion": "v1", "kind": "Namespace", "name": "owner", "uid": owner}]),
    )]);
    plane.command("controllers garbagecollector,namespace");
    plane.kubectl("delete namespace owner --wait=false").ok();
    wait_for("the CRD to be collected", || {
        plane.request("GET", &path(&parts(&["v1"])), "").code == 404
    });
}

#[test]
fn what_cannot_be_read_is_named_and_does_not_deny() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    plane.install(&[cart_crd(), parts(&["v1beta1*", "v1"])]);
    plane.install(&[cart_to("hidden", "parts.example.org/v1", "Part")]);
    let guard = Guard::start(&plane, &kubeconfig, &[]);
    plane.register(&guard, "");
    assert_has(
        &plane.apply(&parts(&["v1beta1"])).warnings.concat(),
        &["no right to list", "carts.shop.example.org"],
    );

    let proxy = proxy::Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    proxy.set(proxy::Fault::Hang);
    assert_has(
        &plane
            .request("DELETE", &path(&parts(&["v1"])), "")
            .warnings
            .concat(),
        &["could not be read in time", "deployments.apps"],
    );
}
