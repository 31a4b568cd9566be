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
    let denial = plane.kubectl("delete crd parts.parts.example.org").denied();
    plane.paste("3", &confirmation_in(&denial)).ok();
    let delete = "delete crd parts.parts.example.org --dry-run=server";
    assert_has(&plane.kubectl(delete).exits(0).stderr, &["is confirmed"]);
    plane
        .kubectl("annotate crd parts.parts.example.org gvkguard.io/confirm- gvkguard.io/ignore=*")
        .ok();
    assert_eq!(plane.kubectl(delete).exits(0).stderr, "");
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

    install();
    let bundle = [
        crds[1].clone(),
        users[1].clone(),
        crds[0].clone(),
        users[0].clone(),
    ];
    assert_eq!(
        plane
            .kubectl_with("delete -f -", stream(&bundle))
            .exits(0)
            .stderr,
        ""
    );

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
        &["the same change may fix it"],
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
        &["nobody could act"],
    );
    plane.kubectl("delete cart a").ok();

    let part = with(
        cart("p", json!({})),
        "apiVersion",
        "parts.example.org/v1beta1",
    );
    plane.install(&[
        cart_to("b", "parts.example.org/v1beta1", "Part"),
        with(part, "kind", "Part"),
    ]);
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
