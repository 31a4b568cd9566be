//! `gvkguard helm`, with Helm 3 and Helm 4.

use serde_json::json;

use crate::support::{
    Plane, assert_has,
    objects::{SHOP, crd, with},
    project,
    upgrades::{CARTS, cart_at, carts, carts_with},
};

fn drops_a_version(major: &str, is_template: bool) {
    let (plane, _guard) = Plane::shipped();
    let chart = |number: &str, crd, objects: &[_]| match is_template {
        true => plane.chart(number, &[], &[&[crd], objects].concat()),
        false => plane.chart(number, &[crd], objects),
    };
    let old = chart("1.0.0", carts(&["v1alpha1"]), &[cart_at("v1alpha1", "own")]);
    plane
        .gvkguard_helm(major, &format!("install web {old}"), "")
        .ok();
    plane.install(&[cart_at("v1alpha1", "other")]);

    let new = chart("2.0.0", carts(&["v1"]), &[cart_at("v1", "own")]);
    let upgrade = format!("upgrade web {new}");
    assert_has(
        &plane.helm(major, &upgrade).exits(1).stderr,
        &["no matches for kind"],
    );
    let plan = plane
        .gvkguard_helm(major, &format!("{upgrade} --dry-run"), "")
        .exits(0)
        .stderr;
    assert_has(&plan, &["Rewrites 2 objects as v1", "Nothing was changed."]);
    assert_eq!(plane.versions_of(CARTS), "v1alpha1, stored v1alpha1");

    let printed = plane
        .gvkguard_helm(major, &format!("{upgrade} -o json"), "")
        .exits(0)
        .json();
    assert_eq!(printed["version"], 2);
    assert_eq!(plane.versions_of(CARTS), "v1, stored v1");
    plane.assert_intact(&cart_at("v1", "own"));
    plane.assert_intact(&cart_at("v1", "other"));
    plane.store_whole(&with(cart_at("v1", "other"), "spec|size", "applied"));

    // Helm alone can go on from here, to a CRD and an object that differ again.
    let own = with(cart_at("v1", "own"), "spec|size", "third");
    let third = chart(
        "3.0.0",
        carts_with(&["v1"], &["size", "colour"]),
        std::slice::from_ref(&own),
    );
    plane.helm(major, &format!("upgrade web {third}")).ok();
    plane.assert_intact(&own);
}

#[test]
fn helm_3_gets_past_a_version_that_crds_drops() {
    drops_a_version("3", false);
}

#[test]
fn helm_4_gets_past_a_version_that_crds_drops() {
    drops_a_version("4", false);
}

#[test]
fn helm_3_gets_past_a_version_that_a_template_drops() {
    drops_a_version("3", true);
}

#[test]
fn helm_4_gets_past_a_version_that_a_template_drops() {
    drops_a_version("4", true);
}

#[test]
fn the_crds_follow_the_values_that_helm_will_use() {
    for major in ["3", "4"] {
        let plane = Plane::start();
        let wrapper = |number: &str, versions: &[&str]| {
            let folder = format!("wrapper-{number}");
            let dependency = "{name: app, alias: shop, version: 1.0.0, condition: shop.enabled}";
            plane.write(
                &format!("{folder}/Chart.yaml"),
                format!(
                    "apiVersion: v2\nname: wrapper\nversion: {number}\ndependencies: [{dependency}]"
                ),
            );
            plane.write(&format!("{folder}/values.yaml"), "shop: {enabled: false}");
            plane.write(
                &format!("{folder}/charts/app/Chart.yaml"),
                "apiVersion: v2\nname: app\nversion: 1.0.0",
            );
            plane.write(&format!("{folder}/charts/app/crds/a.yaml"), carts(versions));
            plane.file(&folder)
        };
        let charts = [
            wrapper("1.0.0", &["v1"]),
            wrapper("2.0.0", &["v1*", "v2"]),
            wrapper("3.0.0", &["v1*", "v2", "v3"]),
        ];
        let _repository = plane.publish(major, &charts.join(" "));
        let upgrade = |flags: &str, input: &str| {
            plane
                .gvkguard_helm(
                    major,
                    &format!("upgrade -i web charts/wrapper -n shop --create-namespace {flags}"),
                    input,
                )
                .ok();
            plane
                .kubectl(&format!(
                    "get crd {CARTS} -o jsonpath={{.spec.versions[*].name}}"
                ))
                .stdout
        };

        assert_eq!(upgrade("--version 1.0.0", ""), "");
        assert_eq!(
            upgrade("--version 1.0.0 -f -", "shop: {enabled: true}"),
            "v1"
        );
        assert_has(
            &plane.helm(major, "get values web -n shop").ok(),
            &["enabled: true"],
        );
        assert_eq!(upgrade("--version 2.0.0 --skip-crds", ""), "v1");
        assert_eq!(upgrade("--version 2.0.0", ""), "v1 v2");
        assert_eq!(upgrade("--reuse-values --set a=b", ""), "v1 v2 v3");
        plane.kubectl(&format!("delete crd {CARTS}")).ok();
        assert_eq!(upgrade("--set a=b", ""), "");
    }
}

#[test]
fn nothing_is_written_where_helm_would_fail_or_data_would_go() {
    let plane = Plane::start();
    let noted = with(cart_at("v1", "a"), "spec|note", "keep me");
    let basket = crd(SHOP, "Basket", &["v1"]);
    let old = plane.chart("1.0.0", &[], &[carts_with(&["v1"], &["size", "note"])]);
    let lossy = plane.chart(
        "2.0.0",
        std::slice::from_ref(&basket),
        &[carts_with(&["v1"], &["size", "colour"])],
    );
    let without = plane.chart("3.0.0", &[basket], &[]);
    let fails = |arguments: &str, part: &str| {
        assert_has(
            &plane.gvkguard_helm("3", arguments, "").exits(1).stderr,
            &[part],
        );
        plane.kubectl("get crd baskets.shop.example.org").exits(1);
    };

    fails(&format!("upgrade web {lossy}"), "has no deployed releases");
    plane
        .gvkguard_helm("3", &format!("install web {old}"), "")
        .ok();
    plane.store_whole(&noted);
    fails(&format!("install web {lossy}"), "still in use");
    fails(&format!("upgrade web {lossy} --set a"), "has no value");
    fails(&format!("upgrade web {lossy}"), "Cart default/a, spec.note");
    fails(&format!("upgrade web {without}"), "Helm would delete it");
    plane.assert_intact(&noted);
    assert_eq!(plane.revisions("web"), ["deployed"]);
}

#[test]
fn helm_4_installs_a_chart_with_an_older_crd_and_leaves_the_newer_one() {
    let plane = Plane::start();
    let crates = |fields| {
        with(
            with(
                carts_with(&["v1"], fields),
                "spec|names",
                json!({"kind": "Crate", "plural": "crates"}),
            ),
            "metadata|name",
            "crates.shop.example.org",
        )
    };
    let noted = with(
        with(cart_at("v1", "a"), "kind", "Crate"),
        "spec|note",
        "keep me",
    );
    plane.install(&[
        carts(&["v1beta1", "v1"]),
        crates(&["size", "note"]),
        noted.clone(),
    ]);
    let chart = plane.chart(
        "1.0.0",
        &[
            carts(&["v1beta1"]),
            crates(&["size"]),
            crd(SHOP, "Basket", &["v1"]),
        ],
        &[],
    );
    let said = plane
        .gvkguard_helm("4", &format!("install web {chart}"), "")
        .exits(0)
        .stderr;
    assert_has(&said, &["the cluster's CRD is newer"]);
    assert_eq!(plane.versions_of(CARTS), "v1beta1 v1, stored v1");
    plane.assert_intact(&noted);
    plane.kubectl("get baskets").ok();
}

#[test]
fn the_plugin_and_the_stand_in_act_on_the_cluster_that_helm_is_given() {
    let (current, named) = (Plane::start(), Plane::start());
    let plugin = project("manifests/helm-plugin");
    let flags = format!("--kubeconfig {}", named.file("kubeconfig"));
    for (major, kind) in [("3", "Cart"), ("4", "Basket")] {
        let [old, new] = [&["v1"][..], &["v1*", "v2"]].map(|versions| crd(SHOP, kind, versions));
        let (name, release) = (
            old["metadata"]["name"].as_str().unwrap().to_owned(),
            kind.to_lowercase(),
        );
        let [old, new] = [
            current.chart("1.0.0", &[old], &[]),
            current.chart("2.0.0", &[new], &[]),
        ];
        let lines = format!(
            "{0}/gvkguard-helm version --short && {0}/gvkguard-helm {flags} upgrade --install {release} {old} && \
             helm plugin install {0} && helm gvkguard upgrade {release} {new} {flags} && helm plugin uninstall gvkguard",
            plugin.display()
        );
        assert!(
            current
                .paste(major, &lines)
                .ok()
                .starts_with(&format!("v{major}."))
        );
        assert_eq!(named.versions_of(&name), "v1 v2, stored v1");
    }

    let server = format!(
        "--kube-apiserver {} --kube-token {} --kube-insecure-skip-tls-verify",
        named.url, named.token
    );
    let chart = current.chart("1.0.0", &[crd(SHOP, "Shelf", &["v1"])], &[]);
    let said = current
        .gvkguard_helm("3", &format!("install shelf {chart} {server}"), "")
        .exits(0)
        .stderr;
    assert_has(&said, &["1 to create"]);
    assert_eq!(named.revisions("shelf"), ["deployed"]);
    assert_eq!(
        current.kubectl("get crds -o json").json()["items"],
        json!([])
    );
}
