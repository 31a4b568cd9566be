//! Deletes of CRDs that have objects, with the shipped chart under its own account.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const CARTS: &str = "carts.shop.example.org";
const FLUX: &str = "system:serviceaccount:flux-system:kustomize-controller";

fn anns_cart() -> Value {
    cart("a", json!({"owner": "ann"}))
}

#[test]
fn nobody_deletes_a_crd_with_its_objects_by_accident() {
    let (plane, guard) = Plane::shipped();
    every_writer_is_denied_and_leaves_a_trace(&plane, &guard);
    a_made_up_review_learns_no_names(&plane, &guard);
    a_confirmation_holds_for_one_change(&plane);
    what_is_no_data_goes_without_a_word(&plane);
    only_the_platform_deletes_a_crd_of_its_own(&plane);
    many_deletes_at_once_all_get_a_true_answer(&plane);

    plane.install(&[cart_crd(), anns_cart()]);
    let exemption =
        r#"--set-json 'config.exemptions=[{"users": ["janitor"]}]' --set config.edition=1"#;
    let (guard, _) = plane.deploy("3", "guard", exemption);
    assert_eq!(
        guard
            .process
            .log()
            .matches("`edition` has no effect")
            .count(),
        1
    );
    assert_eq!(
        plane.request("DELETE", &path(&cart_crd()), "").verdict(),
        "deny"
    );
    assert_eq!(
        plane
            .request_as("janitor", "DELETE", &path(&cart_crd()), "")
            .verdict(),
        "warn"
    );
    plane.await_gone(&cart_crd());
}

fn every_writer_is_denied_and_leaves_a_trace(plane: &Plane, guard: &Guard) {
    let ignored = with(cart_crd(), "metadata|annotations|gvkguard.io/ignore", "*");
    let uid = plane.stored(&plain("Namespace", "default"))["metadata"]["uid"].take();
    let owner = json!([{"apiVersion": "v1", "kind": "Namespace", "name": "default", "uid": uid}]);
    plane.install(&[
        with(ignored, "metadata|ownerReferences", owner),
        anns_cart(),
    ]);
    let by_flux = plane.request_as(FLUX, "DELETE", &path(&cart_crd()), "");
    assert_eq!(by_flux.verdict(), "deny");
    let is_logged =
        |line: &str| line.contains("denied") && line.contains(FLUX) && line.contains("crd-deleted");
    assert!(guard.process.log().lines().any(is_logged));
    wait_for("the Event", || {
        let described = plane.kubectl(&format!("describe crd {CARTS}")).ok();
        described.contains("WriteDenied") && described.contains(FLUX)
    });

    assert_eq!(
        plane
            .request("DELETE", &collection(&cart_crd()), "")
            .verdict(),
        "deny"
    );
    let denial = plane.kubectl(&format!("delete crd {CARTS}")).denied();
    assert_has(&denial, &["also deletes 1 Cart object: default/a"]);
    assert_has(
        &plane.paste("3", &command_in(&denial, "kubectl get")).ok(),
        &["default"],
    );
    plane.assert_intact(&anns_cart());
}

fn a_made_up_review_learns_no_names(plane: &Plane, guard: &Guard) {
    let ask = |old: Value| {
        let review = with(review_of(&old), "request|operation", "DELETE");
        let review = with(
            with(review, "request|object", Value::Null),
            "request|oldObject",
            old,
        );
        guard.post(review.to_string()).body
    };
    let live = plane.stored(&cart_crd());
    assert_has(&ask(live.clone()), &["default/a"]);
    for uid in ["", "guessed"] {
        let answer = ask(with(live.clone(), "metadata|uid", uid));
        assert!(
            answer.contains("no such CRD") && !answer.contains("Cart"),
            "{answer}"
        );
    }
}

fn a_confirmation_holds_for_one_change(plane: &Plane) {
    let delete = format!("delete crd {CARTS}");
    let confirmation = confirmation_in(&plane.kubectl(&delete).denied());
    plane.paste("3", &confirmation).ok();
    assert_eq!(plane.apply(&cart_crd_with(&["other"])).verdict(), "deny");

    // The CRD has changed since.
    plane.install(&[with(cart_crd(), "spec|names|shortNames", json!(["ct"]))]);
    let later = confirmation_in(&plane.kubectl(&delete).denied());
    plane.assert_intact(&anns_cart());
    plane.paste("3", &later).ok();
    assert_has(&plane.kubectl(&delete).exits(0).stderr, &["is confirmed"]);
    plane.await_gone(&cart_crd());

    // It is another CRD of the same name, as it would be in another cluster.
    plane.install(&[cart_crd(), anns_cart()]);
    plane.paste("3", &confirmation).ok();
    plane.kubectl(&delete).denied();
    plane.assert_intact(&anns_cart());
}

fn what_is_no_data_goes_without_a_word(plane: &Plane) {
    let held = with(
        anns_cart(),
        "metadata|finalizers",
        json!(["example.org/hold"]),
    );
    plane.install(&[
        held,
        owned(cart("report", json!({})), "apps/v1", "ReplicaSet"),
    ]);
    plane.kubectl("delete cart a --wait=false").ok();
    let child = owned(cart("child", json!({})), "shop.example.org/v1", "Cart");
    plane.install(&[child]);
    let delete = format!("delete crd {CARTS} --wait=false");
    assert_has(
        &plane.kubectl(&delete).denied(),
        &["1 Cart object: default/child"],
    );
    plane.kubectl("delete cart child").ok();
    assert_eq!(plane.kubectl(&delete).exits(0).stderr, "");
    plane
        .kubectl(r#"patch cart a --type=merge -p '{"metadata": {"finalizers": null}}'"#)
        .ok();
    plane.await_gone(&cart_crd());

    // Its group is so new that gvkguard may not have the right to list it yet.
    let brief = crd("brief.example.org", "Thing", &["v1"]);
    plane.apply(&brief);
    assert_eq!(
        plane.request("DELETE", &path(&brief), "").verdict(),
        "silent"
    );
}

fn only_the_platform_deletes_a_crd_of_its_own(plane: &Plane) {
    let marked = with(
        cart_crd(),
        "metadata|labels|addonmanager.kubernetes.io/mode",
        "Reconcile",
    );
    plane.install(&[marked, anns_cart()]);
    for (user, verdict) in [
        ("ann", "deny"),
        (FLUX, "deny"),
        ("system:addon-manager", "warn"),
    ] {
        plane.assert_intact(&anns_cart());
        assert_eq!(
            plane
                .request_as(user, "DELETE", &path(&cart_crd()), "")
                .verdict(),
            verdict,
            "{user}"
        );
    }
    plane.await_gone(&cart_crd());
}

fn many_deletes_at_once_all_get_a_true_answer(plane: &Plane) {
    let crds = Vec::from_iter((0..100).map(|n| crd(&format!("g{n}.example.org"), "Cart", &["v1"])));
    let object_of = |n| with(anns_cart(), "apiVersion", format!("g{n}.example.org/v1"));
    plane.install(&crds);
    plane.install(&Vec::from_iter((0..100).step_by(2).map(object_of)));
    std::thread::scope(|scope| {
        for (n, crd) in crds.iter().enumerate() {
            scope.spawn(move || {
                let answer = plane.request("DELETE", &path(crd), "");
                if n % 2 == 0 {
                    assert_has(&answer.said(), &["also deletes 1 Cart object"]);
                    plane.assert_intact(&object_of(n));
                } else {
                    assert_eq!(answer.verdict(), "silent", "{}", answer.said());
                }
            });
        }
    });
    wait_for("an Event for each denial", || {
        let events = plane
            .kubectl("get events --field-selector reason=WriteDenied")
            .ok();
        events.matches("/carts.g").count() == 50
    });
}

fn helm_deletes_no_objects(major: &str) {
    let (plane, guard) = Plane::shipped();
    an_upgrade_and_a_rollback_stop_at_the_record(&plane, major);
    an_unchecked_record_is_stopped_at_the_delete(&plane, major);
    a_stopped_uninstall_has_two_ways_out(&plane, major);
    a_release_takes_only_its_own_objects_along(&plane, major);
    assert_has(&guard.process.log(), &["let a loss of data through"]);
}

#[test]
fn helm_3_deletes_no_objects() {
    helm_deletes_no_objects("3");
}

#[test]
fn helm_4_deletes_no_objects() {
    helm_deletes_no_objects("4");
}

fn settings() -> Value {
    plain("ConfigMap", "settings")
}

fn an_upgrade_and_a_rollback_stop_at_the_record(plane: &Plane, major: &str) {
    let helm = |command: &str| plane.helm(major, &format!("{command} -n kube-system"));
    let tills = crd(SHOP, "Till", &["v1"]);
    let bare = plane.chart("1.0.0", &[], &[settings()]);
    let templated = plane.chart("2.0.0", &[], &[cart_crd(), tills.clone(), settings()]);
    let moved = plane.chart("3.0.0", &[cart_crd()], &[settings(), crd_check_hook()]);
    helm(&format!("install web {bare}")).ok();
    helm(&format!("upgrade web {templated}")).ok();
    plane.store_whole(&anns_cart());

    let rendered = helm(&format!("template web {moved} --include-crds")).ok();
    let report =
        |flags: &str| plane.gvkguard(&format!("check --helm upgrade -o json {flags}"), &rendered);
    assert_eq!(
        report("--release web -n kube-system")
            .exits(1)
            .findings(&["/reason"]),
        ["crd-deleted"]
    );
    report("--release other -n kube-system").ok();
    assert_has(
        &report("--release web").ok(),
        &["add --release web --namespace kube-system"],
    );

    let upgrade = format!("upgrade web {moved} --no-hooks");
    let as_k3s =
        "--kube-as-user system:serviceaccount:kube-system:helm-web --kube-as-group system:masters";
    for command in [
        "rollback web 1".into(),
        upgrade.clone(),
        format!("{upgrade} {as_k3s}"),
        // This value stands for no finding but the loss.
        format!("{upgrade} --labels gvkguard.io/allow=e3b0c44298fc"),
    ] {
        let denial = helm(&command).denied();
        assert_has(
            &denial,
            &[CARTS, "Helm would delete it, and with it 1 Cart object."],
        );
        assert!(
            !denial.contains("tills") && !denial.contains("--labels"),
            "{denial}"
        );
        assert_eq!(plane.revisions("web"), ["superseded", "deployed"]);
        plane.assert_intact(&anns_cart());
    }

    let denial = helm(&upgrade).denied();
    plane.paste(major, commands_in(&denial)).ok();
    helm(&upgrade).ok();
    plane.await_gone(&tills);
    plane.assert_intact(&anns_cart());

    helm(&format!("upgrade web {templated}")).ok();
    plane
        .kubectl(&format!("annotate crd {CARTS} helm.sh/resource-policy-"))
        .ok();
    plane
        .paste(major, &confirmation_in(&helm(&upgrade).denied()))
        .ok();
    helm(&upgrade).ok();
    plane.await_gone(&cart_crd());
    helm("uninstall web --no-hooks").ok();
}

/// No record of gvkguard's own namespace is sent to it.
fn an_unchecked_record_is_stopped_at_the_delete(plane: &Plane, major: &str) {
    let helm = |command: &str| plane.helm(major, &format!("{command} -n guard"));
    helm(&format!(
        "install web {}",
        plane.chart("1.0.0", &[], &[cart_crd(), settings()])
    ))
    .ok();
    plane.store_whole(&anns_cart());
    let said = helm(&format!(
        "upgrade web {}",
        plane.chart("2.0.0", &[], &[settings()])
    ))
    .stderr;
    assert_has(
        &said,
        &["denied: Deleting CRD carts.shop.example.org also deletes 1 Cart object"],
    );
    plane.assert_intact(&anns_cart());
    plane.paste(major, &confirmation_in(&said)).ok();
    plane.kubectl(&format!("delete crd {CARTS}")).ok();
    helm("uninstall web").ok();
}

fn a_stopped_uninstall_has_two_ways_out(plane: &Plane, major: &str) {
    let chart = plane.chart("1.0.0", &[], &[cart_crd(), settings()]);
    plane.helm(major, &format!("install web {chart}")).ok();
    plane.store_whole(&anns_cart());

    let said = plane.helm(major, "uninstall web").exits(1).stderr;
    assert_has(
        &said,
        &["denied: Deleting CRD carts.shop.example.org also deletes 1 Cart object: default/a"],
    );
    plane.assert_intact(&anns_cart());
    plane.await_gone(&settings());
    plane.paste(major, &command_in(&said, "helm rollback")).ok();
    assert_eq!(plane.stored(&settings())["kind"], "ConfigMap");
    plane
        .helm(major, &format!("upgrade --install web {chart}"))
        .ok();
    plane.assert_intact(&anns_cart());

    let said = plane.helm(major, "uninstall web").exits(1).stderr;
    plane.assert_intact(&anns_cart());
    plane.paste(major, &confirmation_in(&said)).ok();
    plane.helm(major, "uninstall web").ok();
    plane.await_gone(&cart_crd());
    assert_eq!(plane.revisions("web"), [""; 0]);
}

fn a_release_takes_only_its_own_objects_along(plane: &Plane, major: &str) {
    let own = cart("own", json!({"owner": "chart"}));
    let operator = deployment("operator", "shop.example.org/v1/Cart");
    let install = || {
        let first = plane.chart("1.0.0", &[], &[cart_crd(), operator.clone()]);
        plane
            .helm(major, &format!("upgrade --install web {first}"))
            .ok();
        plane
            .kubectl(&format!("wait --for condition=Established crd {CARTS}"))
            .ok();
        let second = plane.chart("2.0.0", &[], &[cart_crd(), operator.clone(), own.clone()]);
        wait_for("Helm to find the kind", || {
            plane.helm(major, &format!("upgrade web {second}")).status == 0
        });
    };

    install();
    plane.kubectl(&format!("delete crd {CARTS}")).denied();
    let moved = plane.chart("3.0.0", &[cart_crd()], std::slice::from_ref(&own));
    plane.helm(major, &format!("upgrade web {moved}")).denied();
    plane.assert_intact(&own);
    let bare = plane.chart("4.0.0", &[], &[settings()]);
    assert_eq!(
        plane
            .helm(major, &format!("upgrade web {bare}"))
            .exits(0)
            .stderr,
        ""
    );
    plane.await_gone(&cart_crd());

    install();
    assert_eq!(plane.helm(major, "uninstall web").exits(0).stderr, "");
    plane.await_gone(&cart_crd());
}
