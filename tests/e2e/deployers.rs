//! Programs other than the helm command that write releases, and replaces that begin with a delete.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use crate::support::{objects::*, *};

const FLUX: &str = "system:serviceaccount:flux-system:helm-controller";

/// A pending record in the namespace `records`, of a release in `default`.
fn record(status: &str, info: Value, crds: &[Value], manifest: &[Value]) -> Value {
    let files = json!([{"name": "crds/all.yaml", "data": BASE64_STANDARD.encode(stream(crds))}]);
    let chart =
        json!({"metadata": {"name": "app", "version": "2.0.0+0123456789ab"}, "files": files});
    let release = json!({"name": "web", "namespace": "default", "info": info, "chart": chart, "manifest": stream(manifest)});
    let packed = BASE64_STANDARD.encode(BASE64_STANDARD.encode(release.to_string()));
    json!({
        "apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1", "data": {"release": packed},
        "metadata": {"name": "sh.helm.release.v1.web.v2", "namespace": "records", "labels": {"owner": "helm", "status": status}},
    })
}

fn write(plane: &Plane, user: &str, manager: &str, object: &Value) -> Answer {
    let apply = format!("{}?fieldManager={manager}&force=true", path(object));
    plane.request_as(user, "PATCH", &apply, &object.to_string())
}

#[test]
fn a_release_is_judged_as_its_deployer_will_apply_it() {
    let (plane, _guard) = Plane::shipped();
    plane.install(&[plain("Namespace", "records"), crd(SHOP, "Till", &["v1"])]);
    let ask = |user: &str, record: &Value| {
        plane.request_as(
            user,
            "POST",
            &format!("{}?dryRun=All", collection(record)),
            &record.to_string(),
        )
    };
    let described = json!({"description": "Preparing upgrade"});
    let newer = [crd(SHOP, "Till", &["v1", "v2"])];
    let operator = [deployment("op", "shop.example.org/v2/Till")];
    let upgrade = record("pending-upgrade", described.clone(), &newer, &operator);

    let labelled = with(
        operator[0].clone(),
        "metadata|labels|helm.toolkit.fluxcd.io/name",
        "web",
    );
    let of_tenant = record("pending-upgrade", described.clone(), &newer, &[labelled]);
    for denial in [
        ask(FLUX, &upgrade).said(),
        ask("system:serviceaccount:shop:tenant", &of_tenant).said(),
    ] {
        assert_has(
            &denial,
            &["denied", "spec.upgrade.crds: CreateReplace", "exemption"],
        );
        assert!(
            !denial.contains("helm pull") && !denial.contains("--labels"),
            "{denial}"
        );
    }

    // The mode and the old faults are those of the release's namespace, not of its record's.
    plane
        .kubectl("label namespace default gvkguard.io/mode=warn")
        .ok();
    wait_for("the label to count", || {
        ask(FLUX, &upgrade).verdict() == "warn"
    });
    plane.install(&operator);
    plane
        .kubectl("label namespace default gvkguard.io/mode-")
        .ok();
    wait_for("the label to go", || {
        ask(FLUX, &upgrade).said().contains("it was so before")
    });

    // nelm and werf apply crds/ after the record.
    let (carts, needy) = (
        [cart_crd()],
        [deployment("new", "shop.example.org/v1/Cart")],
    );
    assert_eq!(
        ask("ann", &record("pending-install", described, &carts, &needy)).verdict(),
        "deny"
    );
    assert_eq!(
        ask("ann", &record("pending-install", json!({}), &carts, &needy)).verdict(),
        "silent"
    );

    for manager in ["fleetagent", "zarf", "pulumi-resource-kubernetes"] {
        let of_release = |requires| {
            let annotation = "metadata|annotations|meta.helm.sh/release";
            let named = with(
                deployment(manager, requires),
                &format!("{annotation}-name"),
                "web",
            );
            with(named, &format!("{annotation}-namespace"), "default")
        };
        assert_eq!(
            write(&plane, "ann", manager, &of_release("a.example/v1")).verdict(),
            "warn"
        );
        assert_eq!(
            write(&plane, "ann", "dashboard", &of_release("b.example/v1")).verdict(),
            "deny"
        );
        assert_eq!(
            write(&plane, "ann", manager, &of_release("b.example/v1")).verdict(),
            "warn"
        );
    }

    let replaced = plane
        .kubectl_with("replace --force -f -", &operator[0])
        .exits(0);
    assert_has(&replaced.stderr, &["an operation is under way"]);
    assert_eq!(plane.stored(&operator[0])["kind"], "Deployment");
}
