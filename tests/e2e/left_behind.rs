//! What an upgrade leaves behind: stranded releases, objects without a controller, and APIs without a Service.

use serde_json::{Value, json};

use crate::support::{objects::*, operators::*, *};

#[test]
fn a_version_stays_served_while_another_release_has_written_at_it() {
    for major in ["3", "4"] {
        let (plane, _guard) = Plane::shipped();
        let chart =
            |version, versions: &[&str]| plane.chart(version, &[], &[crd(SHOP, "Cart", versions)]);
        plane
            .helm(
                major,
                &format!("install op {}", chart("1.0.0", &["v1beta1", "v1"])),
            )
            .ok();
        let own = cart("a", json!({"size": 1}));
        let old = with(own.clone(), "apiVersion", "shop.example.org/v1beta1");
        wait_for("the kind", || plane.dry_run(&old).code == 201);
        plane
            .helm(
                major,
                &format!("install web {}", plane.chart("3.0.0", &[], &[old])),
            )
            .ok();

        let upgrade = format!("upgrade op {}", chart("2.0.0", &["-v1beta1", "v1"]));
        assert_has(
            &plane.helm(major, &upgrade).denied(),
            &[
                "Another Helm release",
                "a chart that writes shop.example.org/v1",
            ],
        );
        let by_hand = plane.apply(&crd(SHOP, "Cart", &["-v1beta1", "v1"]));
        assert_has(
            &by_hand.said(),
            &["would strand a Helm release", "default/web"],
        );
        plane
            .paste(major, &format!("gvkguard helm {upgrade}"))
            .exits(1);

        let moved = format!(
            "upgrade web {}",
            plane.chart("4.0.0", &[], std::slice::from_ref(&own))
        );
        plane.helm(major, &moved).ok();
        plane.paste(major, &format!("gvkguard helm {upgrade}")).ok();
        plane.helm(major, &moved).ok();
        plane.assert_intact(&own);
    }
}

#[test]
fn objects_are_reported_once_no_role_covers_their_group() {
    const OLD: &str = "shop.example.com";
    let (plane, _guard) = Plane::shipped();
    let crds = [OLD, SHOP]
        .map(|group| ["Cart", "Till"].map(|kind| crd(group, kind, &["v1"])))
        .concat();
    let chart = |group, tag| {
        plane.chart(
            "1.0.0",
            &crds,
            &operator_of(group, tag, &["carts", "tills"]),
        )
    };
    plane
        .helm("3", &format!("install op {}", chart(OLD, "1")))
        .ok();
    plane.install(&[with(
        cart("a", json!({})),
        "apiVersion",
        format!("{OLD}/v1"),
    )]);
    let audit = || plane.gvkguard("audit -o json", "").exits(0);
    assert_eq!(audit().findings(&["/reason"]), [""; 0]);

    let warnings = plane
        .helm("3", &format!("upgrade op {}", chart(SHOP, "2")))
        .exits(0)
        .stderr;
    assert_has(
        &warnings,
        &[
            "carts.shop.example.com",
            "no controller will read them",
            "in the group shop.example.org",
        ],
    );
    assert!(!warnings.contains("tills"), "{warnings}");
    assert_eq!(
        audit().findings(&["/reason", "/holder/name"]),
        ["no-controller carts.shop.example.com"]
    );
    assert_has(
        &plane
            .paste(
                "3",
                &command_in(&audit().findings(&["/fix"])[0], "kubectl get"),
            )
            .ok(),
        &["default"],
    );
}

#[test]
fn objects_with_a_status_are_reported_once_their_operator_is_gone() {
    let plane = Plane::start();
    plane.install(
        &[
            vec![typed_crd("Cart"), cart("a", json!({}))],
            operator("1", &["carts", "carts/status"]),
        ]
        .concat(),
    );
    plane
        .kubectl(
            r#"patch cart a --subresource status --type merge -p '{"status": {"phase": "Ready"}}'"#,
        )
        .ok();
    let reasons = || plane.gvkguard("audit -o json", "").findings(&["/reason"]);
    assert_eq!(reasons(), [""; 0]);
    plane.install(&operator_of("*", "1", &["*"]));
    assert_eq!(reasons(), [""; 0]);
    plane
        .kubectl("delete deployment,clusterrolebinding op")
        .ok();
    assert_eq!(reasons(), ["no-controller"]);
}

#[test]
fn an_audit_judges_the_copy_of_a_workload_that_the_input_brings() {
    let plane = Plane::start();
    let old = deployment("op", "shop.example.org/v1beta1/Cart");
    plane.install(&[crd(SHOP, "Cart", &["v1beta1", "v1"]), old]);
    let new_crd = crd(SHOP, "Cart", &["-v1beta1", "v1"]);
    let errors = |more: Value| {
        plane
            .gvkguard("audit --after - -o json", stream(&[new_crd.clone(), more]))
            .json()["summary"]["errors"]
            .clone()
    };
    let new = deployment("op", "shop.example.org/v1/Cart");
    assert_eq!(errors(new.clone()), 0);
    assert_eq!(errors(with(new, "metadata|namespace", "other")), 1);
    assert_eq!(errors(deployment("op", "shop.example.org/v2/Cart")), 1);
}

#[test]
fn an_api_service_without_its_service_is_named_with_the_cure() {
    let (plane, _guard) = Plane::shipped();
    let api_service = dead_api_service("metrics.example.org");
    let findings = |run: &Run| run.findings(&["/severity", "/reason"]);
    assert_eq!(
        findings(&plane.gvkguard("check - -o json", &api_service)),
        ["warning api-service-down"]
    );
    let whole = [api_service.clone(), service("missing")];
    assert_eq!(
        findings(&plane.gvkguard("check - -o json", stream(&whole))),
        [""; 0]
    );

    for command in [
        format!("install web {}", plane.chart("1.0.0", &[], &whole)),
        "uninstall web".into(),
    ] {
        assert!(
            !plane
                .helm("3", &command)
                .exits(0)
                .stderr
                .contains("gvkguard:"),
            "{command}"
        );
    }
    plane
        .helm(
            "3",
            &format!("install web {}", plane.chart("1.0.0", &[], &whole)),
        )
        .ok();
    let upgrade = format!("upgrade web {}", plane.chart("2.0.0", &[], &[api_service]));
    assert_has(
        &plane.helm("3", &upgrade).exits(0).stderr,
        &["The Service of its APIService, default/missing, does not exist"],
    );

    let audited = plane.gvkguard("audit -o json", "").exits(1);
    assert_eq!(findings(&audited), ["error api-service-down"]);
    plane
        .paste(
            "3",
            &command_in(&audited.findings(&["/fix"])[0], "kubectl delete"),
        )
        .ok();
    wait_for("discovery to recover", || {
        plane.gvkguard("audit -o json", "").status == 0
    });
}

#[test]
fn deleting_the_service_or_the_namespace_behind_an_api_warns() {
    let (plane, _guard) = Plane::shipped();
    let client = json!({"service": {"namespace": "shop", "name": "convert"}});
    let conversion = json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}});
    let converted = with(
        crd(SHOP, "Cart", &["v1beta1", "v1"]),
        "spec|conversion",
        conversion,
    );
    let install = format!("install web {}", plane.chart("1.0.0", &[], &[converted]));
    assert_has(
        &plane.helm("3", &install).exits(0).stderr,
        &["conversion webhook, shop/convert, does not exist"],
    );

    let in_shop = |name| with(service(name), "metadata|namespace", "shop");
    plane.install(&[
        plain("Namespace", "shop"),
        in_shop("convert"),
        in_shop("other"),
        service("missing"),
        dead_api_service("metrics.example.org"),
    ]);
    let delete = |what: &str| {
        plane
            .kubectl(&format!("delete {what} --dry-run=server"))
            .exits(0)
            .stderr
    };
    assert!(!delete("service other -n shop").contains("gvkguard:"));
    for what in ["service convert -n shop", "namespace shop"] {
        assert_has(
            &delete(what),
            &[
                "carts.shop.example.org",
                "shop/convert, goes with this delete",
            ],
        );
    }
    wait_for("the APIService to be known", || {
        delete("service missing").contains("kubectl delete apiservice v1.metrics.example.org")
    });
}
