//! `audit`, `who-uses`, and the audit that `serve` runs.

use serde_json::{Value, json};

use crate::support::{
    objects::*,
    proxy::{Fault, Proxy},
    *,
};

const VOUCHERS: &str = "vouchers.example.org";

#[test]
fn audit_finds_what_stands_broken_and_what_a_change_would_break() {
    let plane = Plane::start();
    plane.install(&[cart_crd(), crd(VOUCHERS, "Voucher", &["v1beta1*", "v1"])]);
    plane.install(&[
        cart_to("fine", "vouchers.example.org/v1", "Voucher"),
        deployment("needy", "vouchers.example.org/v1/Voucher"),
    ]);
    assert_has(&plane.gvkguard("audit", "").ok(), &["0 errors, 0 warnings"]);

    let secret = with(
        owned(plain("Secret", "orphan"), "gone.example.org/v1", "Thing"),
        "stringData|a",
        "hunter2",
    );
    plane.install(&[
        plain("Namespace", "other"),
        with(doomed_deployment("doomed"), "metadata|namespace", "other"),
        secret,
    ]);
    let keys = ["/severity", "/reason", "/holder/name", "/new"];
    let proxy = Proxy::start(&plane);
    let found = plane
        .gvkguard(
            &format!("audit -o json --kubeconfig {}", proxy.kubeconfig),
            "",
        )
        .exits(1)
        .findings(&keys);
    assert_eq!(
        found,
        [
            "error group-not-served doomed null",
            "error group-not-served orphan null"
        ]
    );
    assert_eq!(
        (
            proxy.count(&["/secrets"]),
            proxy.count(&["/secrets", "PartialObjectMetadataList"])
        ),
        (1, 1)
    );
    assert_eq!(
        (
            proxy.count(&["/v1beta1/vouchers"]),
            proxy.count(&["/v1/vouchers"])
        ),
        (1, 0)
    );
    assert_eq!(
        plane.gvkguard("audit", "").stdout.matches("error[").count(),
        1,
        "both are grouped under one API"
    );
    assert_eq!(
        plane
            .gvkguard("audit -o json -n other", "")
            .findings(&["/holder/name"]),
        ["doomed"]
    );

    assert_has(
        &plane.gvkguard("audit -n otter", "").exits(2).stderr,
        &["no namespace"],
    );

    let after = plane.write("after.yaml", crd(VOUCHERS, "Voucher", &["v1beta1"]));
    let found = plane
        .gvkguard(&format!("audit -o json -n default --after {after}"), "")
        .findings(&keys);
    let new = [
        "error version-not-served needy true",
        "error version-not-served fine true",
        "warning crd-downgrade vouchers.vouchers.example.org true",
    ];
    assert_eq!(
        found,
        [&["error group-not-served orphan false"], &new[..]].concat()
    );
}

#[test]
fn audit_foresees_a_kubernetes_upgrade() {
    let plane = Plane::start_with("1.25", &[]);
    plane.install(&[deployment(
        "needy",
        "autoscaling/v2beta2/HorizontalPodAutoscaler",
    )]);
    let keys = ["/severity", "/reason", "/new"];
    assert_eq!(
        plane.gvkguard("audit -o json", "").exits(0).findings(&keys),
        ["warning deprecated null"]
    );
    plane.gvkguard("audit --strict", "").exits(1);
    assert_eq!(
        plane
            .gvkguard("audit -o json --kube-version 1.26", "")
            .exits(1)
            .findings(&keys),
        ["error removed true"]
    );
}

#[test]
fn audit_finds_dead_conversion_webhooks_and_stale_stored_versions() {
    let plane = Plane::start();
    plane.install(&[crd(SHOP, "Cart", &["v1"]), crd(SHOP, "Till", &["v1"])]);
    plane.install(&[cart("a", json!({}))]);
    let dead = json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1/"}}});
    plane.install(&[
        with(crd(SHOP, "Cart", &["v1*", "v2"]), "spec|conversion", dead),
        crd(SHOP, "Till", &["v1", "v2"]),
    ]);
    let expected = [
        "error conversion-failing Cart v2",
        "warning crd-outdated Till v1",
    ];
    let audit = || plane.gvkguard("audit -o json", "");
    wait_for("the server to use the webhook", || {
        audit().findings(&[
            "/severity",
            "/reason",
            "/reference/kind",
            "/reference/version",
        ]) == expected
    });
}

#[test]
fn a_partial_audit_never_looks_clean() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    plane.install(&[
        cart_crd(),
        service("missing"),
        dead_api_service("metrics.example.org"),
    ]);
    for (format, sign) in [
        ("text", "INCOMPLETE"),
        ("json", "\"complete\": false"),
        ("sarif", "\"executionSuccessful\": false"),
        ("github", "::error"),
        ("junit", "<error"),
    ] {
        let said = plane
            .gvkguard(&format!("audit -o {format} --kubeconfig {kubeconfig}"), "")
            .exits(2)
            .stdout;
        assert_has(
            &said,
            &[
                sign,
                "Grant the verb list on carts",
                "metrics.example.org/v1",
            ],
        );
    }
    let said = plane
        .gvkguard(
            &format!("who-uses carts.shop.example.org --kubeconfig {kubeconfig}"),
            "",
        )
        .exits(2)
        .stdout;
    assert!(
        said.contains("INCOMPLETE") && !said.contains("carts.shop.example.org: 0"),
        "{said}"
    );
}

#[test]
fn lists_are_paged_and_survive_throttling_and_an_expired_token() {
    let plane = Plane::start_with(
        "",
        &["--etcd-compaction-interval=1s", "--watch-cache=false"],
    );
    plane.install(&[cart_crd()]);
    plane.install(
        &(0..510)
            .map(|n| cart_to(&format!("c{n}"), "batch/v1beta1", "CronJob"))
            .collect::<Vec<_>>(),
    );
    let proxy = Proxy::start(&plane);
    for (fault, sign) in [
        (Fault::ThrottleSome, "429 GET"),
        (Fault::ExpiredPages, "410 GET"),
    ] {
        proxy.set(fault);
        let names = plane
            .gvkguard(
                &format!("audit -o json --kubeconfig {}", proxy.kubeconfig),
                "",
            )
            .exits(1)
            .findings(&["/holder/name"]);
        assert_eq!(
            (
                names.len(),
                std::collections::HashSet::<&String>::from_iter(&names).len()
            ),
            (510, 510)
        );
        assert!(proxy.count(&[sign]) > 0);
    }
}

#[test]
fn who_uses_lists_holders_whether_they_mind_the_version_and_the_number_of_objects() {
    let plane = Plane::start();
    plane.install(&[
        cart_crd(),
        with_scale(crd(VOUCHERS, "Voucher", &["v1beta1", "v1"])),
    ]);
    let autoscaler = json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": "scaler"},
                            "spec": {"maxReplicas": 2, "scaleTargetRef": reference("vouchers.example.org/v1beta1", "Voucher")}});
    plane.install(&[
        with(
            with(cart("v", json!({})), "kind", "Voucher"),
            "apiVersion",
            "vouchers.example.org/v1",
        ),
        cart_to("exact", "vouchers.example.org/v1beta1", "Voucher"),
        cart_to("newer", "vouchers.example.org/v1", "Voucher"),
        cart(
            "plural",
            json!({"watch": {"group": VOUCHERS, "version": "v1beta1", "resource": "vouchers"}}),
        ),
        cart_to("other", "apps/v1", "Deployment"),
        deployment("needy", "vouchers.example.org/v1beta1"),
        owned(
            plain("ConfigMap", "owned"),
            "vouchers.example.org/v1beta1",
            "Voucher",
        ),
        autoscaler,
    ]);
    let users = |api: &str| {
        plane
            .gvkguard(&format!("who-uses {api} -o json"), "")
            .exits(0)
    };
    let of_version = users("vouchers.example.org/v1beta1/Voucher");
    assert_eq!(
        of_version.findings(&["/holder/name", "/mindsVersion"]),
        [
            "needy true",
            "scaler false",
            "exact true",
            "plural true",
            "owned true"
        ]
    );
    assert_eq!(
        of_version.json()["summary"]["instances"],
        json!({"vouchers.vouchers.example.org": 1})
    );
    assert_eq!(
        users("vouchers.vouchers.example.org")
            .findings(&["/holder/name"])
            .len(),
        6
    );
    assert_has(
        &plane
            .gvkguard("who-uses vouchers.example.org/Voucher", "")
            .ok(),
        &[
            "MINDS THE VERSION",
            "requires",
            "spec.scaleTargetRef",
            ": 1 object",
        ],
    );
    assert_has(
        &plane.gvkguard("who-uses nonsense", "").exits(2).stderr,
        &["group/version/Kind"],
    );
}

#[test]
fn one_replica_at_a_time_audits_and_tells_of_faults_in_a_gauge_and_in_events() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    plane.install(&[doomed_deployment("doomed"), deployment("fine", "")]);
    let mut guards =
        Vec::from([(); 2].map(|()| Guard::start(&plane, &kubeconfig, &["--audit-interval", "3s"])));
    let audits = |guards: &[Guard]| {
        guards
            .iter()
            .map(|guard| guard.process.log().matches("\"audited\"").count())
            .sum::<usize>()
    };
    let events = |flags: &str| {
        plane.kubectl(&format!("get events -o json {flags}")).json()["items"]
            .as_array()
            .unwrap()
            .clone()
    };
    wait_for("three audits", || audits(&guards) >= 3);
    assert!(
        audits(&guards) <= events("-n gvkguard-system").len(),
        "a round was audited twice"
    );
    let has_gauge = |guard: &Guard| {
        guard.metric("gvkguard_audit_faults", &["gone.example.org/v1/Thing"]) == 1.0
    };
    wait_for("one gauge", || {
        guards.iter().filter(|guard| has_gauge(guard)).count() == 1
    });
    // A starting API server may leave a warning of its own, on the Service `kubernetes`.
    let warnings: Vec<Value> = events("--field-selector type=Warning,source=gvkguard");
    assert_eq!(
        warnings
            .iter()
            .map(|event| &event["involvedObject"]["name"])
            .collect::<Vec<_>>(),
        ["doomed"]
    );
    assert_has(
        &plane.kubectl("describe deployment doomed").ok(),
        &["APINotServed", "gone.example.org"],
    );

    guards.remove(usize::from(!has_gauge(&guards[0])));
    wait_for("the other replica to take over", || has_gauge(&guards[0]));
    plane.install(&[crd("gone.example.org", "Thing", &["v1"])]);
    wait_for("the gauge to fall", || !has_gauge(&guards[0]));
}
