//! What gvkguard's own account may do, and what comes of a right that it lacks.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

const ROLE: &str = "clusterrole gvkguard-custom-resources";
const WEBHOOKS: &str = "validatingwebhookconfiguration gvkguard";

fn may(plane: &Plane, namespace: &str, what: &str) -> bool {
    let ask = format!("auth can-i {what} -A --as system:serviceaccount:{namespace}:gvkguard");
    plane.kubectl(&ask).status == 0
}

#[test]
fn its_role_follows_the_crds_and_it_can_get_at_no_secret() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    let guard = Guard::start(&plane, &kubeconfig, &[]);
    let may = |what| may(&plane, "gvkguard-system", what);
    plane.install(&[cart_crd()]);
    wait_for("the right to list", || may("list carts"));
    assert!(
        !may("get carts") && !may("watch carts") && !may("list secrets") && !may("list configmaps")
    );

    // Argo CD applies on the client's side, and Flux on the server's.
    for side in ["", "--server-side --force-conflicts"] {
        plane
            .kubectl(&format!("apply {side} -f manifests/install.yaml"))
            .ok();
        assert!(may("list carts"));
    }
    plane.kubectl("delete crd carts.shop.example.org").ok();
    wait_for("the right to go", || {
        plane.kubectl(&format!("get {ROLE} -o json")).json()["rules"].is_null()
    });
    drop(guard);

    let patch = |object: &str, path: &str, value: Value| {
        let patch = json!([{"op": "add", "path": path, "value": value}]);
        plane.kubectl(&format!(
            "--kubeconfig {kubeconfig} patch {object} --dry-run=server --type=json -p '{patch}'"
        ))
    };
    let grant = |group: &str, verb: &str| json!([{"apiGroups": ["a.example", group], "resources": ["*"], "verbs": [verb]}]);
    let send = |group: &str| json!([{"apiGroups": [group], "apiVersions": ["*"], "resources": ["*"], "operations": ["CREATE"]}]);
    let another = json!({"name": "more.gvkguard.io", "admissionReviewVersions": ["v1"], "sideEffects": "None",
                         "clientConfig": {"url": "https://127.0.0.1:1"}, "rules": send("")});
    wait_for("the policies to be in force", || {
        patch(ROLE, "/rules", grant("", "list")).status != 0
            && patch(WEBHOOKS, "/webhooks/3/rules", send("")).status != 0
    });
    patch(ROLE, "/rules", grant("b.example", "list")).ok();
    patch(WEBHOOKS, "/webhooks/3/rules", send("b.example")).ok();
    patch(WEBHOOKS, "/webhooks/1/clientConfig/caBundle", json!("eA==")).ok();
    for (object, path, value) in [
        (ROLE, "/rules", grant("", "list")),
        (ROLE, "/rules", grant("*", "list")),
        (ROLE, "/rules", grant("rbac.authorization.k8s.io", "list")),
        (ROLE, "/rules", grant("b.example", "delete")),
        (
            ROLE,
            "/rules",
            json!([{"nonResourceURLs": ["*"], "verbs": ["list"]}]),
        ),
        (
            ROLE,
            "/aggregationRule",
            json!({"clusterRoleSelectors": [{}]}),
        ),
        (
            ROLE,
            "/metadata/labels/rbac.authorization.k8s.io~1aggregate-to-view",
            json!("true"),
        ),
        (WEBHOOKS, "/webhooks/3/rules", send("")),
        (WEBHOOKS, "/webhooks/3/rules", send("*")),
        (WEBHOOKS, "/webhooks/0/rules", send("")),
        (WEBHOOKS, "/webhooks/1/objectSelector", json!({})),
        (WEBHOOKS, "/webhooks/1/namespaceSelector", json!({})),
        (
            WEBHOOKS,
            "/webhooks/1/clientConfig",
            json!({"url": "https://127.0.0.1:1"}),
        ),
        (WEBHOOKS, "/webhooks/2/failurePolicy", json!("Fail")),
        (WEBHOOKS, "/webhooks/-", another),
    ] {
        let refusal = patch(object, path, value).exits(1).stderr;
        assert_has(&refusal, &["ValidatingAdmissionPolicy", "gvkguard may"]);
    }
    for object in [
        "clusterrole gvkguard",
        "clusterrolebinding gvkguard",
        "validatingadmissionpolicy gvkguard-role",
    ] {
        assert_has(
            &patch(object, "/metadata/labels", json!({})).exits(1).stderr,
            &["Forbidden"],
        );
    }
}

#[test]
fn on_an_old_server_the_role_is_fixed_and_a_loss_that_cannot_be_ruled_out_is_denied() {
    let plane = Plane::start_with("1.25", &[]);
    let parts = |versions| crd("parts.example.org", "Part", versions);
    plane.install(&[parts(&["v1beta1*", "v1"])]);
    let (_guard, _) = plane.deploy("3", "guard", "");
    assert!(!may(
        &plane,
        "guard",
        "patch clusterroles/gvkguard-custom-resources"
    ));

    let stored = cart("a", json!({"owner": "ann"}));
    plane.install(&[cart_crd_with(&["owner"]), stored.clone()]);
    let delete = || plane.kubectl("delete crd carts.shop.example.org").denied();
    for denial in [delete(), plane.apply(&cart_crd_with(&["other"])).said()] {
        assert_has(
            &denial,
            &[
                "could lose data",
                "listing them is forbidden",
                "rbac.extraHolders",
                "gvkguard.io/confirm=",
            ],
        );
    }
    plane.assert_intact(&stored);

    // References that cannot be read are named, and deny nothing.
    plane.install(&[deployment("seen", "parts.example.org/v1/Part")]);
    assert_has(
        &plane.apply(&parts(&["v1beta1"])).said(),
        &[
            "would break at least 1 reference",
            "no right to list",
            "carts.shop.example.org",
        ],
    );

    let extra = r#"--set-json 'rbac.extraHolders=[{"apiGroups": ["shop.example.org"], "resources": ["*"]}]'"#;
    let (_guard, _) = plane.deploy("3", "guard", &format!("--set rbac.read=knownKinds {extra}"));
    wait_for("the wider role", || may(&plane, "guard", "list carts"));
    assert!(!may(&plane, "guard", "list parts") && !may(&plane, "guard", "list secrets"));
    assert_has(&delete(), &["also deletes 1 Cart object"]);
    let (_guard, _) = plane.deploy("3", "guard", "--set rbac.read=everything");
    wait_for("the widest role", || may(&plane, "guard", "list secrets"));

    let proxy = proxy::Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    proxy.set(proxy::Fault::Hang);
    assert_has(&delete(), &["could not be read: no answer in time"]);
    plane.assert_intact(&stored);
}
