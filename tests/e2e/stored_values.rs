//! Updates of CRDs that would cost the values of stored objects, with the shipped chart under its own account.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const SPEC: &str = "spec|versions|0|schema|openAPIV3Schema|properties|spec";

fn whole() -> Value {
    cart_crd_with(&["owner", "discount", "unused"])
}

fn narrower() -> Value {
    cart_crd_with(&["owner"])
}

fn discounted() -> Value {
    cart("a", json!({"owner": "ann", "discount": "half"}))
}

fn with_discount(schema: Value) -> Value {
    with(whole(), &format!("{SPEC}|properties|discount"), schema)
}

/// An update of the whole object, as client-go sends it.
fn replace(plane: &Plane, user: &str, query: &str, crd: &Value) -> Answer {
    let body = with(plane.stored(crd), "spec", crd["spec"].clone());
    plane.request_as(
        user,
        "PUT",
        &format!("{}?{query}", path(crd)),
        &body.to_string(),
    )
}

#[test]
fn no_writer_loses_a_stored_value() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[with(
        whole(),
        "metadata|annotations|gvkguard.io/ignore",
        "*",
    )]);
    plane.store_whole(&discounted());
    let argo = "system:serviceaccount:argocd:argocd-application-controller";
    for (user, query) in [
        ("ann", "fieldManager=kubectl-replace"),
        (
            "system:serviceaccount:ci:terraform",
            "fieldManager=Terraform",
        ),
        ("system:serviceaccount:ci:helm", "fieldManager=helm"),
        ("system:serviceaccount:shop:operator", ""),
        (argo, ""),
        (argo, "dryRun=All"),
    ] {
        let answer = replace(&plane, user, query, &narrower());
        assert_eq!(answer.verdict(), "deny", "{user} {query}");
        assert_has(
            &answer.said(),
            &["would lose 1 value", "Cart default/a, spec.discount"],
        );
    }
    plane.assert_intact(&discounted());
    plane
        .kubectl("annotate crd carts.shop.example.org gvkguard.io/ignore-")
        .ok();

    the_webhook_check_and_audit_agree(&plane);
    what_nobody_chose_is_no_loss(&plane);
    an_operator_of_the_network_or_of_storage_is_not_held_up(&plane);

    plane.install(&[whole()]);
    plane.store_whole(&discounted());
    plane
        .paste("3", &confirmation_in(&plane.apply(&narrower()).said()))
        .ok();
    assert_eq!(plane.apply(&cart_crd_with(&["unused"])).verdict(), "deny");
    plane.gvkguard("check", narrower()).ok();
    assert_eq!(plane.apply(&narrower()).verdict(), "warn");
    // This is the loss that the denials are for.
    wait_for("the value to be lost", || {
        plane.stored(&discounted())["spec"] == json!({"owner": "ann"})
    });
    plane.install(&[whole()]);
    plane.store_whole(&discounted());
    assert_eq!(plane.apply(&narrower()).verdict(), "deny");
    plane.assert_intact(&discounted());
}

fn the_webhook_check_and_audit_agree(plane: &Plane) {
    let text = |limit: &str, value: Value| with(json!({"type": "string"}), limit, value);
    let requiring = |name: &str| with(whole(), &format!("{SPEC}|required"), json!([name]));
    let with_default = with(
        requiring("unused"),
        &format!("{SPEC}|properties|unused|default"),
        "x",
    );
    for (crd, verdict, words) in [
        (narrower(), "deny", "lacks this field"),
        (
            with_discount(json!({"type": "integer"})),
            "deny",
            "wants an integer",
        ),
        (
            with_discount(json!({"type": "object"})),
            "deny",
            "wants an object",
        ),
        (
            with_discount(json!({"x-kubernetes-int-or-string": true})),
            "silent",
            "",
        ),
        (
            with_discount(text("enum", json!(["none"]))),
            "warn",
            "enum lacks this value",
        ),
        (
            with_discount(text("enum", json!(["none", "half"]))),
            "silent",
            "",
        ),
        (with_discount(text("maxLength", json!(3))), "warn", "bounds"),
        (requiring("unused"), "warn", "requires the field unused"),
        (requiring("owner"), "silent", ""),
        (with_default, "silent", ""),
        (cart_crd_with(&["owner", "discount"]), "silent", ""),
    ] {
        let answer = replace(plane, "ann", "dryRun=All", &crd);
        assert_eq!(answer.verdict(), verdict, "{crd}");
        let expected: &[&str] = match verdict {
            "deny" => &["error field-in-use a"],
            "warn" => &["warning field-in-use a"],
            _ => &[],
        };
        if verdict != "silent" {
            assert_has(&answer.said(), &["Cart default/a", words]);
        }
        for command in ["check", "audit --after -"] {
            let report = plane
                .gvkguard(&format!("{command} -o json"), &crd)
                .exits(i32::from(verdict == "deny"));
            assert_eq!(
                report.findings(&["/severity", "/reason", "/holder/name"]),
                expected,
                "{command} {crd}"
            );
        }
    }

    let newer = cart_crd_with(&["owner", "discount", "unused", "a", "b", "c", "d", "e"]);
    assert_eq!(plane.apply(&newer).verdict(), "silent");
    let answer = plane.apply(&whole());
    assert_eq!(answer.verdict(), "warn");
    assert_has(&answer.said(), &["older CRD: it takes away 5 fields"]);
}

fn what_nobody_chose_is_no_loss(plane: &Plane) {
    let status = json!({"type": "object", "properties": {"total": {"type": "integer"}}});
    let rich = with(
        whole(),
        &SPEC.replace("properties|spec", "properties|status"),
        status,
    );
    plane.install(&[with(
        rich,
        &format!("{SPEC}|properties|unused|default"),
        "x",
    )]);
    let plain = with(
        cart("a", json!({"owner": "ann", "discount": "", "unused": "x"})),
        "status",
        json!({"total": 3}),
    );
    wait_for("the status to be stored", || {
        plane.apply(&plain).json()["status"]["total"] == 3
    });
    assert_eq!(
        replace(plane, "ann", "dryRun=All", &narrower()).verdict(),
        "silent"
    );
    plane.store_whole(&with(plain, "spec|unused", "chosen"));
    assert_eq!(
        replace(plane, "ann", "dryRun=All", &narrower()).verdict(),
        "deny"
    );
    plane.kubectl("delete cart a").ok();
}

fn an_operator_of_the_network_or_of_storage_is_not_held_up(plane: &Plane) {
    let of_release =
        |crd, release: &str| with(crd, "metadata|labels|app.kubernetes.io/version", release);
    plane.install(&[of_release(whole(), "v1.6.0")]);
    let as_longhorn = format!("{}?fieldManager=longhorn-manager", path(&discounted()));
    plane
        .request("PATCH", &as_longhorn, &discounted().to_string())
        .verdict();
    let dry_run = format!("{}?fieldManager=test&force=true&dryRun=All", path(&whole()));
    for (release, verdict) in [("v1.7.0", "silent"), ("v1.5.0", "deny")] {
        let crd = of_release(narrower(), release);
        assert_eq!(
            plane.request("PATCH", &dry_run, &crd.to_string()).verdict(),
            verdict
        );
    }

    for user in [
        "kube-system:cilium-operator",
        "tigera-operator:tigera-operator",
    ] {
        let user = format!("system:serviceaccount:{user}");
        assert_eq!(
            replace(plane, &user, "dryRun=All", &narrower()).verdict(),
            "warn"
        );
        assert_eq!(
            plane
                .request_as(&user, "DELETE", &path(&whole()), "")
                .verdict(),
            "deny"
        );
    }
    plane.assert_intact(&discounted());
}

fn helm_loses_no_stored_value(major: &str) {
    let (plane, _guard) = Plane::shipped();
    let helm = |command: &str| plane.helm(major, command);
    let upgrade = |version, templates: &[Value]| {
        helm(&format!(
            "upgrade --install web {} --no-hooks",
            plane.chart(version, &[], templates)
        ))
    };
    upgrade("1.0.0", &[narrower()]).ok();
    upgrade("2.0.0", &[whole()]).ok();
    let secret = with(discounted(), "metadata|name", "hidden-name");
    plane.store_whole(&secret);
    for attempt in [
        helm("rollback web 1"),
        upgrade("3.0.0", &[narrower(), crd_check_hook()]),
    ] {
        let denial = attempt.denied();
        assert_has(&denial, &["Stored Cart objects, spec.discount"]);
        assert!(!denial.contains("hidden-name"), "{denial}");
        let rendered = helm(&format!("template web {}", plane.file("charts/3.0.0/app"))).ok();
        let arguments = command_in(&denial, "gvkguard audit").replace("gvkguard ", "");
        assert_has(
            &plane.gvkguard(&arguments, &rendered).exits(1).stdout,
            &["hidden-name"],
        );
        let check = plane.gvkguard("check --helm upgrade --release web -o json", &rendered);
        assert_eq!(check.exits(1).findings(&["/reason"]), ["field-in-use"]);
    }
    assert_eq!(plane.revisions("web"), ["superseded", "deployed"]);

    // Helm 3 skips a CRD that exists, and Helm 4 applies it before there is a record.
    let second = format!(
        "install second {}",
        plane.chart("4.0.0", &[narrower()], &[])
    );
    match major {
        "3" => helm(&second).ok(),
        _ => helm(&second).denied(),
    };
    plane.assert_intact(&secret);
    plane.kubectl("delete cart hidden-name").ok();

    // A release may rename a field in its CRD and in its own object at once.
    let own = |field: &str| cart("own", json!({field: "half"}));
    let renamed = cart_crd_with(&["owner", "unused"]);
    upgrade("5.0.0", &[whole(), own("discount")]).ok();
    upgrade("6.0.0", &[renamed.clone(), own("discount")]).denied();
    assert_eq!(plane.apply(&renamed).verdict(), "deny");
    plane.assert_intact(&own("discount"));
    assert_eq!(
        upgrade("7.0.0", &[renamed, own("unused")]).exits(0).stderr,
        ""
    );
    plane.assert_intact(&own("unused"));

    // But not one that somebody else has set in that object.
    plane
        .kubectl(r#"patch cart own --type=merge -p '{"spec": {"owner": "ann"}}'"#)
        .ok();
    upgrade("8.0.0", &[cart_crd_with(&["unused"]), own("unused")]).denied();
    plane.assert_intact(&with(own("unused"), "spec|owner", "ann"));
    helm("uninstall web --wait").ok();

    // No record of gvkguard's own namespace is sent to it.
    let unchecked = |version, crd| {
        helm(&format!(
            "upgrade --install web {} -n guard",
            plane.chart(version, &[], &[crd])
        ))
    };
    unchecked("9.0.0", whole()).ok();
    plane.store_whole(&discounted());
    unchecked("10.0.0", narrower()).denied();
    plane.assert_intact(&discounted());
}

#[test]
fn helm_3_loses_no_stored_value() {
    helm_loses_no_stored_value("3");
}

#[test]
fn helm_4_loses_no_stored_value() {
    helm_loses_no_stored_value("4");
}
