//! An operator that no table knows runs ahead of its CRDs, with Helm or without.

use serde_json::{Value, json};

use crate::support::{objects::*, operators::*, *};

const RECONCILES: [&str; 4] = ["carts", "carts/status", "tills", "tills/status"];

fn gvkguard_helm(plane: &Plane, arguments: &str) -> Run {
    plane.paste("3", &format!("gvkguard helm {arguments}"))
}

#[test]
fn a_release_is_denied_for_what_its_controller_would_meet_and_warned_once_for_the_rest() {
    let (plane, _guard) = Plane::shipped();
    let no_status = with(typed_crd("Till"), "spec|versions|0|subresources", json!({}));
    let old = [typed_crd("Cart"), no_status];
    let chart = |tag: &str, resources: &[&str], crds: &[Value]| {
        plane.chart("1.0.0", crds, &operator(tag, resources))
    };
    assert_eq!(
        plane
            .helm(
                "3",
                &format!("install op {}", chart("1", &RECONCILES, &old))
            )
            .exits(0)
            .stderr,
        ""
    );
    let snapshot = plane.write("before.json", plane.gvkguard("snapshot", "").ok());

    let cart = |path, value| with_schema(typed_crd("Cart"), path, value);
    let new_phase = cart("status|properties|phase|enum", json!(["Ready", "Paused"]));
    let new_version = crd(SHOP, "Cart", &["v1*", "v2"]);
    let watches = ["carts", "tills", "shelfs"];
    let mirrored = with_schema(
        cart("status|properties|note", json!({"type": "string"})),
        "spec|properties|note",
        json!({"type": "string"}),
    );
    let cases: [(&[&str], Value, &str, &str); 11] = [
        (
            &RECONCILES,
            new_phase.clone(),
            "deny",
            "\"Paused\" in Cart status.phase",
        ),
        (
            &RECONCILES,
            cart("status|properties|since", json!({"type": "string"})),
            "deny",
            "Cart status.since",
        ),
        (
            &RECONCILES,
            typed_crd("Till"),
            "deny",
            "the status subresource of Till",
        ),
        (
            &["carts", "shelfs", "shelfs/finalizers"],
            typed_crd("Shelf"),
            "deny",
            "The chart has CRD shelfs",
        ),
        (&watches, new_version, "deny", "The chart's copy has v2"),
        (
            &watches,
            new_phase.clone(),
            "warn",
            "\"Paused\" in Cart status.phase",
        ),
        (&watches, typed_crd("Shelf"), "warn", "the kind Shelf"),
        (&RECONCILES, mirrored, "warn", "Cart spec.note"),
        (
            &RECONCILES,
            cart("spec|properties|mode|enum", json!(["slow", "fast"])),
            "warn",
            "\"fast\" in Cart spec.mode",
        ),
        (&RECONCILES, typed_crd("Shelf"), "silent", ""),
        (&["tills"], new_phase.clone(), "silent", ""),
    ];
    for (number, (resources, new, verdict, words)) in cases.into_iter().enumerate() {
        let chart = chart(&format!("2.{number}"), resources, &[new]);
        let rendered = plane
            .helm("3", &format!("template op {chart} --include-crds"))
            .ok();
        let checked = plane.gvkguard(
            &format!("check - --helm upgrade --release op --snapshot {snapshot} -o json"),
            rendered,
        );
        let severities = checked.findings(&["/severity"]);
        let run = plane.helm("3", &format!("upgrade op {chart}"));
        assert_has(&run.stderr.replace("\\\"", "\""), &[words]);
        match verdict {
            "deny" => assert!(
                run.denied().contains("`gvkguard helm upgrade`")
                    && severities.contains(&"error".into())
            ),
            "warn" => {
                assert_eq!(
                    run.exits(0).stderr.matches("CRDs lack").count(),
                    1,
                    "{words}"
                );
                assert_eq!(severities, ["warning"]);
                assert_eq!(
                    plane
                        .helm("3", &format!("upgrade op {chart}"))
                        .exits(0)
                        .stderr,
                    ""
                );
                let audited = plane.gvkguard("audit -o json", "");
                assert_eq!(
                    audited.findings(&["/severity", "/helmRelease/name"]),
                    ["warning op"]
                );
            }
            _ => assert_eq!(
                (run.exits(0).stderr, severities),
                (String::new(), Vec::new())
            ),
        }
    }

    let upgrade = format!("upgrade op {}", chart("3", &RECONCILES, &[new_phase]));
    let label = command_in(&plane.helm("3", &upgrade).denied(), "--labels");
    plane.helm("3", &format!("{upgrade} {label}")).ok();
    assert_has(
        &plane.gvkguard("audit", "").exits(1).stdout,
        &["Helm release default/op runs ahead of its CRDs"],
    );
    gvkguard_helm(&plane, &upgrade).ok();
    assert_eq!(
        plane.gvkguard("audit -o json", "").findings(&["/reason"]),
        [""; 0]
    );

    // Helm carries the label along, and the chart's version never changes.
    let later = with_schema(
        cart("status|properties|phase|enum", json!(["Ready", "Paused"])),
        "status|properties|since",
        json!({"type": "string"}),
    );
    plane
        .helm(
            "3",
            &format!("upgrade op {}", chart("4", &RECONCILES, &[later])),
        )
        .denied();
}

#[test]
fn a_value_that_only_the_charts_crd_takes_is_denied_before_helm_fails_halfway() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[typed_crd("Cart")]);
    let wider = with_schema(
        typed_crd("Cart"),
        "spec|properties|mode|enum",
        json!(["slow", "fast"]),
    );
    let fast = cart("a", json!({"mode": "fast"}));
    let install = format!(
        "install web {}",
        plane.chart("1.0.0", &[wider], std::slice::from_ref(&fast))
    );
    assert_has(
        &plane.helm("3", &install).denied(),
        &["Cart a, spec.mode", "Only the chart's copy"],
    );
    gvkguard_helm(&plane, &install).ok();
    plane.assert_intact(&fast);
}

#[test]
fn a_workload_is_warned_of_a_kind_that_its_aggregated_role_reconciles() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[typed_crd("Cart")]);
    let [role, binding, workload] = operator("1", &RECONCILES).try_into().unwrap();
    let part = with(
        role.clone(),
        "metadata",
        json!({"name": "part", "labels": {"part-of": "op"}}),
    );
    let whole = with(
        with(role, "rules", json!([])),
        "aggregationRule",
        json!({"clusterRoleSelectors": [{"matchLabels": {"part-of": "op"}}]}),
    );
    let all = [part.clone(), whole, binding, workload.clone()];
    let found = ["warning ahead-of-crds tills"];
    let findings = |run: Run| {
        run.exits(0)
            .findings(&["/severity", "/reason", "/reference/kind"])
    };
    assert_eq!(
        findings(plane.gvkguard("check - -o json", stream(&all))),
        found
    );

    plane.install(&all[..3]);
    wait_for("the roles to be known", || {
        plane.dry_run(&workload).verdict() == "warn"
    });
    assert_eq!(plane.dry_run(&deployment("other", "")).verdict(), "silent");
    let warning = plane.apply(&workload).said();
    assert_eq!(
        findings(plane.gvkguard("check - -o json", &workload)),
        found
    );
    assert_eq!(findings(plane.gvkguard("audit -o json", "")), found);
    assert_eq!(
        plane
            .apply(&with(workload.clone(), "spec|replicas", 2))
            .verdict(),
        "silent"
    );

    let newer = operator("2", &[]).remove(2);
    assert_eq!(plane.apply(&newer).verdict(), "warn");
    let ignore = command_in(&warning, "gvkguard.io/ignore=");
    let ignoring = with(
        workload.clone(),
        "metadata|annotations|gvkguard.io/ignore",
        ignore.split_once('=').unwrap().1,
    );
    assert_eq!(plane.apply(&ignoring).verdict(), "silent");
    plane.install(&[newer]);

    let creates_crds = json!({"apiGroups": ["apiextensions.k8s.io"], "resources": ["customresourcedefinitions"], "verbs": ["create"]});
    let rules = json!([part["rules"][0], creates_crds]);
    let self_installing = stream(&[
        with(part, "rules", rules),
        all[1].clone(),
        all[2].clone(),
        workload.clone(),
    ]);
    assert_eq!(
        findings(plane.gvkguard("check - -o json", self_installing)),
        [""; 0]
    );

    let file = plane.write("tills.json", typed_crd("Till"));
    plane
        .paste(
            "3",
            &command_in(&warning, "gvkguard crds apply").replace("FILE", &file),
        )
        .ok();
    assert_eq!(plane.apply(&workload).verdict(), "silent");
}

#[test]
fn a_workload_is_warned_when_its_version_label_passes_that_of_its_crds() {
    let (plane, _guard) = Plane::shipped();
    let labelled = |object: Value, instance: &str, version: &str| {
        let labels = json!({"app.kubernetes.io/name": "shop", "app.kubernetes.io/instance": instance, "app.kubernetes.io/version": version});
        with(object, "metadata|labels", labels)
    };
    plane.install(&[
        labelled(typed_crd("Till"), "a", "v1.0.0"),
        labelled(typed_crd("Cart"), "a", "v1.2.0"),
    ]);
    for (instance, version, verdict) in [
        ("a", "v1.3.0", "warn"),
        ("a", "v1.2.0", "silent"),
        ("a", "1.1", "silent"),
        ("b", "v1.3.0", "silent"),
        ("a", "main", "silent"),
    ] {
        let workload = labelled(deployment("op", ""), instance, version);
        wait_for(version, || plane.dry_run(&workload).verdict() == verdict);
        let findings = plane
            .gvkguard("check - -o json", &workload)
            .findings(&["/reason"]);
        assert_eq!(
            findings.len(),
            usize::from(verdict == "warn"),
            "{instance} {version}"
        );
    }
    let newer = labelled(deployment("op", ""), "a", "v1.3.0");
    assert_has(
        &plane.apply(&newer).said(),
        &["labelled 1.3.0, and CRD carts.shop.example.org still 1.2.0"],
    );
    assert_eq!(
        plane.gvkguard("audit -o json", "").findings(&["/reason"]),
        ["ahead-of-crds"]
    );
    plane.install(&[labelled(typed_crd("Cart"), "a", "v1.3.0")]);
    assert_eq!(
        plane.gvkguard("audit -o json", "").findings(&["/reason"]),
        [""; 0]
    );
}

#[test]
fn a_crd_is_reported_as_too_large_where_kubectl_fails_on_it() {
    let plane = Plane::start();
    for (bytes, is_too_large) in [(250_000, false), (270_000, true)] {
        let large = with_schema(
            typed_crd("Cart"),
            "spec|description",
            json!("x".repeat(bytes)),
        );
        let file = plane.write("crd.json", large);
        let checked = plane.gvkguard(&format!("check {file} -o json"), "");
        assert_eq!(
            checked.findings(&["/reason"]) == ["crd-too-large"],
            is_too_large
        );
        let applied = plane.kubectl(&format!("apply -f {file}"));
        assert_eq!(applied.stderr.contains("Too long"), is_too_large);
        for fix in checked.findings(&["/fix"]) {
            plane
                .paste(
                    "3",
                    &command_in(&fix, "gvkguard crds apply").replace("FILE", &file),
                )
                .ok();
        }
    }
}
