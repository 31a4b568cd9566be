//! `check` says what the cluster would, and the settings mean the same to every command.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

#[test]
fn check_foretells_what_helm_install_gets() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    let needy_cart = with(
        cart("a", json!({})),
        "metadata|annotations|gvkguard.io/requires",
        "gone.example.org/v1/Thing",
    );
    let (workload, broken_cart) = (
        doomed_deployment("a"),
        cart_to("a", "batch/v1beta1", "CronJob"),
    );
    for (settings, object, is_denied) in [
        ("", &needy_cart, true),
        ("guards: {helm: warn}", &workload, true),
        ("guards: {helm: 'off'}", &workload, true),
        ("guards: {references: warn}", &workload, true),
        ("guards: {references: warn}", &broken_cart, false),
        ("mode: warn", &workload, false),
        ("exemptions: [{helmReleases: [web]}]", &workload, false),
        ("exemptions: [{helmReleases: [web]}]", &broken_cart, false),
        ("exemptions: [{helmReleases: [other]}]", &broken_cart, true),
    ] {
        let config = plane.write("config.yaml", format!("version: 1\n{settings}"));
        let guard = Guard::start(&plane, &plane.file("kubeconfig"), &["--config", &config]);
        plane.register_url(&guard.url, "");
        wait_for("the API server to call this gvkguard", || {
            plane.dry_run(&deployment("probe", ""));
            guard.metric("gvkguard_reviews_total", &[]) > 0.0
        });

        let chart = plane.chart("1.0.0", &[], std::slice::from_ref(object));
        let rendered = plane.helm("3", &format!("template web {chart}")).ok();
        let check = plane.gvkguard(
            &format!("check --helm install --release web --config {config}"),
            rendered,
        );
        let install = plane.helm("3", &format!("install web {chart}"));
        assert_eq!(
            (
                check.status == 1,
                install.stderr.contains("denied the request")
            ),
            (is_denied, is_denied),
            "{settings} {object}\n{check:?}\n{install:?}"
        );
        plane.helm("3", "uninstall web --ignore-not-found").ok();
    }
}

#[test]
fn without_the_right_to_list_crds_no_apply_command_is_given() {
    let plane = Plane::start();
    plane.kubectl("create serviceaccount nobody").ok();
    let nobody = plane.kubeconfig_of("default", "nobody");
    let chart = plane.chart(
        "1.0.0",
        &[crd(SHOP, "Till", &["v1beta1"])],
        &[deployment("a", "shop.example.org/v1beta1/Till")],
    );
    let rendered = plane
        .helm("3", &format!("template web {chart} --include-crds"))
        .ok();
    for (versions, why) in [
        (&["v1alpha1"][..], "could not be read"),
        (&["v1alpha1*", "v1"], "is newer"),
    ] {
        plane.install(&[crd(SHOP, "Till", versions)]);
        wait_for(why, || {
            let said = plane
                .gvkguard(
                    &format!("check --helm upgrade --kubeconfig {nobody}"),
                    &rendered,
                )
                .stdout;
            assert!(!said.contains("kubectl apply"), "{said}");
            said.contains("Do not apply") && said.contains(why)
        });
    }
}

#[test]
fn an_exemption_covers_a_failing_conversion() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    plane.install(&[cart("a", json!({}))]);
    let dead = json!({"strategy": "Webhook", "webhook": {"conversionReviewVersions": ["v1"], "clientConfig": {"url": "https://127.0.0.1:1/"}}});
    plane.install(&[with(
        crd(SHOP, "Cart", &["v1*", "v2"]),
        "spec|conversion",
        dead,
    )]);
    wait_for("the conversion to fail", || {
        plane.gvkguard("audit", "").status == 1
    });
    for (exemption, severity) in [
        ("reasons: [conversion-failing]", "warning"),
        ("apis: [shop.example.org/v2]", "warning"),
        ("reasons: [removed]", "error"),
    ] {
        let audit = plane.gvkguard(
            "audit -o json --config -",
            format!("version: 1\nexemptions: [{{{exemption}}}]"),
        );
        assert_eq!(
            audit.findings(&["/severity", "/reason"]),
            [format!("{severity} conversion-failing")]
        );
    }
}

#[test]
fn a_namespace_that_enforces_is_guarded_while_the_crd_guard_is_off() {
    let plane = Plane::start();
    let parts = |versions| crd("parts.example.org", "Part", versions);
    plane.install(&[cart_crd(), parts(&["v1beta1*", "v1"])]);
    plane.install(&[cart_to("holder", "parts.example.org/v1", "Part")]);
    plane
        .kubectl("label namespace default gvkguard.io/mode=enforce")
        .ok();
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &["--mode", "off"]);
    plane.register(&guard, "");
    assert_eq!(plane.apply(&parts(&["v1beta1"])).verdict(), "deny");
}

#[test]
fn audit_and_check_agree_on_any_objects_under_any_settings() {
    let plane = Plane::start();
    plane.install(&[cart_crd(), crd(SHOP, "Voucher", &["-v1alpha1", "v1"])]);
    let mut rng = fastrand::Rng::with_seed(5);
    let objects: Vec<Value> = (0..120)
        .map(|n| {
            cart(
                &format!("c{n}"),
                json!({"ref": crate::cases::any_reference(&mut rng)}),
            )
        })
        .collect();
    plane.install(&objects);

    let mut results = Vec::new();
    for settings in [
        "",
        "strictness: cautious",
        "exemptions: [{reasons: [group-not-served]}]",
        "exemptions: [{namespaces: [default]}]",
    ] {
        let config = plane.write("config.yaml", format!("version: 1\n{settings}"));
        let [of_audit, of_check] = ["audit", "check -"].map(|command| {
            let mut findings = plane
                .gvkguard(
                    &format!("{command} -o json --config {config}"),
                    stream(&objects),
                )
                .findings(&["/holder/name", "/severity", "/evidence", "/message", "/fix"]);
            findings.sort();
            findings
        });
        assert_eq!(of_audit, of_check, "{settings}");
        results.push(of_audit);
    }
    assert!(results[0].len() > 20 && results[1..].iter().all(|softened| *softened != results[0]));
}
