//! Changes to CRDs that would cost stored objects, or their values.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn a_crd_does_not_leave_a_release_with_its_objects(major: &str) {
    let (plane, _guard) = Plane::guarded(&[]);
    let tills = crd(SHOP, "Till", &["v1"]);
    let settings = plain("ConfigMap", "settings");
    let templated = plane.chart("1.0.0", &[], &[cart_crd(), tills.clone(), settings.clone()]);
    plane.helm(major, &format!("install web {templated}")).ok();
    let stored = cart("a", json!({"owner": "ann"}));
    plane.store_whole(&stored);

    let moved = plane.chart("2.0.0", &[cart_crd()], &[settings]);
    let rendered = plane
        .helm(major, &format!("template web {moved} --include-crds"))
        .ok();
    let report =
        |flags: &str| plane.gvkguard(&format!("check --helm upgrade -o json {flags}"), &rendered);
    assert_eq!(
        report("--release web").exits(1).findings(&["/reason"]),
        ["crd-deleted"]
    );
    report("--release other").ok();
    assert_has(
        &report("--release web -n kube-public").ok(),
        &["add --release web --namespace default"],
    );
    report("--release web --edition 1").ok();

    let denial = plane.helm(major, &format!("upgrade web {moved}")).denied();
    assert_has(
        &denial,
        &[
            "carts.shop.example.org",
            "Helm would delete it",
            "kubectl annotate",
        ],
    );
    assert!(!denial.contains("tills"), "{denial}");
    assert_eq!(plane.revisions("web"), ["deployed"]);
    plane.paste(major, commands_in(&denial)).ok();
    plane.helm(major, &format!("upgrade web {moved}")).ok();
    wait_for("the empty kind to go", || {
        plane.stored(&tills)["code"] == 404
    });
    assert_eq!(plane.stored(&stored)["spec"], stored["spec"]);

    let own = plane.chart("1.0.0", &[], std::slice::from_ref(&tills));
    plane.helm(major, &format!("install tills {own}")).ok();
    plane.store_whole(&with(stored, "kind", "Till"));
    assert_has(
        &plane.helm(major, "uninstall tills").exits(0).stderr,
        &["also deletes 1 Till object"],
    );
}

#[test]
fn helm_3_does_not_delete_a_crd_that_has_objects() {
    a_crd_does_not_leave_a_release_with_its_objects("3");
}

#[test]
fn helm_4_does_not_delete_a_crd_that_has_objects() {
    a_crd_does_not_leave_a_release_with_its_objects("4");
}

#[test]
fn helm_does_not_delete_an_empty_crd_that_the_release_needs() {
    let (plane, _guard) = Plane::guarded(&[]);
    let sealed = crd("bitnami.com", "SealedSecret", &["v1alpha1"]);
    let image = "docker.io/bitnami/sealed-secrets-controller:0.27.0";
    let operator = with(
        deployment("op", ""),
        "spec|template|spec|containers|0|image",
        image,
    );
    let whole = plane.chart("1.0.0", &[], &[sealed.clone(), operator.clone()]);
    plane.helm("3", &format!("install web {whole}")).ok();
    let upgrade = format!("upgrade web {}", plane.chart("2.0.0", &[], &[operator]));
    let denial = plane.helm("3", &upgrade).denied();
    assert_has(&denial, &["the release's program needs it"]);
    plane.paste("3", commands_in(&denial)).ok();
    plane.helm("3", &upgrade).ok();
    assert_eq!(plane.stored(&sealed)["spec"]["group"], "bitnami.com");
}

#[test]
fn a_field_that_stored_objects_use_cannot_be_taken_away() {
    let (plane, _guard) = Plane::guarded(&[]);
    let all = cart_crd_with(&["owner", "discount", "unused"]);
    let narrower = cart_crd_with(&["owner"]);
    let discounted = cart("a", json!({"owner": "ann", "discount": "half"}));
    for major in ["3", "4"] {
        let chart = plane.chart("1.0.0", &[], std::slice::from_ref(&all));
        plane.helm(major, &format!("install web {chart}")).ok();
        plane.store_whole(&discounted);
        let chart = plane.chart("2.0.0", &[], std::slice::from_ref(&narrower));
        assert_has(
            &plane.helm(major, &format!("upgrade web {chart}")).denied(),
            &["Cart default/a, spec.discount"],
        );
        assert_eq!(plane.revisions("web"), ["deployed"]);
        assert_eq!(plane.stored(&discounted)["spec"], discounted["spec"]);

        // A release may rename a field in its CRD and in its own object at once.
        plane.kubectl("delete cart a").ok();
        for (version, field) in [("3.0.0", "discount"), ("4.0.0", "unused")] {
            let crd = if field == "discount" {
                all.clone()
            } else {
                cart_crd_with(&["unused"])
            };
            let own = cart("own", json!({field: "half"}));
            plane
                .helm(
                    major,
                    &format!(
                        "upgrade web {}",
                        plane.chart(version, &[], &[crd, own.clone()])
                    ),
                )
                .ok();
            assert_eq!(plane.stored(&own)["spec"], own["spec"]);
        }
        plane.helm(major, "uninstall web --wait").ok();
    }

    plane.install(&[all]);
    plane.store_whole(&discounted);
    let answer = plane.apply(&narrower);
    assert_eq!(answer.verdict(), "deny");
    assert_has(
        &answer.said(),
        &["would lose 1 value", "Cart default/a, spec.discount"],
    );
    let file = plane.write("narrower.json", &narrower);
    let audit = plane
        .gvkguard(&format!("audit --after {file} -o json"), "")
        .exits(1);
    assert_eq!(
        audit.findings(&["/reason", "/path"]),
        ["field-in-use spec.discount"]
    );
    assert_eq!(
        plane
            .apply(&cart_crd_with(&["owner", "discount"]))
            .verdict(),
        "silent"
    );
    assert_eq!(plane.stored(&discounted)["spec"], discounted["spec"]);

    let first_edition = Guard::start(&plane, &plane.file("kubeconfig"), &["--edition", "1"]);
    plane.register(&first_edition, "");
    assert_eq!(plane.apply(&narrower).verdict(), "warn");
    // This is the loss that the denial is for.
    wait_for("the value to be lost", || {
        plane.stored(&discounted)["spec"] == json!({"owner": "ann"})
    });
}

#[test]
fn a_downgrade_warns_and_is_denied_only_if_strict() {
    let (plane, _guard) = Plane::guarded(&[]);
    let released = |release: &str| {
        with(
            cart_crd(),
            "metadata|labels|app.kubernetes.io/version",
            release,
        )
    };
    let tills = |versions| crd(SHOP, "Till", versions);
    plane.install(&[released("1.9.0"), tills(&["v1*", "v2"])]);
    assert_eq!(plane.apply(&released("1.10.0")).verdict(), "silent");
    assert_has(
        &plane.apply(&released("1.9.0")).warnings.concat(),
        &["1.10.0", "1.9.0"],
    );
    plane.gvkguard("check", tills(&["v1"])).ok();
    plane
        .gvkguard("check --strictness strict", tills(&["v1"]))
        .exits(1);
    assert_has(
        &plane.apply(&tills(&["v1"])).warnings.concat(),
        &["v2", "newest"],
    );

    let strict = Guard::start(
        &plane,
        &plane.file("kubeconfig"),
        &["--strictness", "strict"],
    );
    plane.register(&strict, "");
    assert_eq!(plane.apply(&released("1.8.0")).verdict(), "deny");
    plane
        .gvkguard("check --strictness strict", released("1.8.0"))
        .exits(1);
    let meant = with(
        released("1.8.0"),
        "metadata|annotations|gvkguard.io/ignore",
        "*",
    );
    plane.gvkguard("check --strictness strict", &meant).ok();
    assert_eq!(plane.apply(&meant).verdict(), "silent");
}

#[test]
fn a_conversion_webhook_without_its_service_is_found_before_any_object_exists() {
    let plane = Plane::start();
    let client = json!({"service": {"namespace": "default", "name": "convert"}});
    let conversion = json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": client}});
    let tills = with(
        crd(SHOP, "Till", &["v1", "v2"]),
        "spec|conversion",
        conversion,
    );
    let service = with(
        plain("Service", "convert"),
        "spec",
        json!({"ports": [{"port": 443}]}),
    );
    let reasons = |command: &str, input: &[Value]| {
        plane
            .gvkguard(&format!("{command} -o json"), stream(input))
            .findings(&["/reason"])
    };

    let alone = [tills.clone()];
    assert_eq!(reasons("check", &alone), ["conversion-service-missing"]);
    let both = [tills, service.clone()];
    assert_eq!(reasons("check", &both), [""; 0]);
    assert_eq!(
        reasons("audit --after -", &alone),
        ["conversion-service-missing"]
    );
    assert_eq!(reasons("audit --after -", &both), [""; 0]);
    plane.install(&alone);
    assert_eq!(reasons("audit", &[]), ["conversion-service-missing"]);
    plane.install(&[service]);
    assert_eq!(reasons("audit", &[]), [""; 0]);
    assert_eq!(reasons("check", &alone), [""; 0]);
}

#[test]
fn the_chart_gives_the_rights_that_a_message_asks_for_and_secrets_only_if_told() {
    let plane = Plane::start();
    plane.install(&[cart_crd_with(&["owner"])]);
    plane.install(&[cart("a", json!({"owner": "ann"}))]);
    let install = |values: &str| {
        plane.helm("3", &format!("upgrade --install gvkguard manifests/chart -n gvkguard-system --create-namespace {values}")).ok();
        plane
            .kubectl("delete validatingwebhookconfiguration gvkguard")
            .ok();
    };
    let may_list = |kind: &str| {
        plane
            .kubectl(&format!(
                "auth can-i list {kind} -A --as system:serviceaccount:gvkguard-system:gvkguard"
            ))
            .status
            == 0
    };
    let on_delete = || {
        plane
            .kubectl("delete crd carts.shop.example.org --dry-run=server")
            .exits(0)
            .stderr
    };

    install("--set rbac.read=knownKinds");
    let guard = Guard::start(
        &plane,
        &plane.kubeconfig_of("gvkguard-system", "gvkguard"),
        &[],
    );
    plane.register(&guard, "");
    let said = on_delete();
    assert_has(
        &said,
        &["Cart objects were not checked", "rbac.read=installedCrds"],
    );
    assert_eq!(said.lines().count(), 1, "{said}");
    let narrower = plane.write("narrower.json", cart_crd_with(&["other"]));
    let unread = plane.kubectl(&format!(
        "apply --server-side --force-conflicts --dry-run=server -f {narrower}"
    ));
    assert_has(&unread.exits(0).stderr, &["objects may use", "spec.owner"]);

    plane
        .kubectl("delete validatingwebhookconfiguration gvkguard")
        .ok();
    install("--reset-values");
    wait_for("the wider role", || may_list("carts"));
    assert!(!may_list("secrets") && !may_list("configmaps"));
    plane.register(&guard, "");
    assert_has(&on_delete(), &["also deletes 1 Cart object"]);

    plane
        .kubectl("delete validatingwebhookconfiguration gvkguard")
        .ok();
    install("--set rbac.read=everything");
    wait_for("the widest role", || may_list("secrets"));
}

#[test]
fn a_count_that_may_be_short_says_at_least() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    plane.install(&[
        cart_crd(),
        crd("parts.example.org", "Part", &["v1beta1*", "v1"]),
    ]);
    plane.install(&[
        deployment("seen", "parts.example.org/v1/Part"),
        cart_to("hidden", "parts.example.org/v1", "Part"),
    ]);
    let guard = Guard::start(&plane, &kubeconfig, &[]);
    plane.register(&guard, "");
    let answer = plane.apply(&crd("parts.example.org", "Part", &["v1beta1"]));
    assert_has(&answer.said(), &["would break at least 1 reference"]);
}
