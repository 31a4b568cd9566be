//! Kubernetes' own controllers must resolve references as our rules say that they do.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn error_names(plane: &Plane, objects: &[Value]) -> Vec<String> {
    let findings = plane
        .gvkguard("check -o json", stream(objects))
        .findings(&["/severity", "/holder/name"]);
    findings
        .iter()
        .filter_map(|finding| finding.strip_prefix("error "))
        .map(String::from)
        .collect()
}

#[test]
fn the_hpa_controller_fails_on_just_the_targets_that_are_denied() {
    let plane = Plane::start();
    let fleet = with(
        with(cart("x", json!({"replicas": 1})), "kind", "Fleet"),
        "status|replicas",
        1,
    );
    plane.install(&[cart_crd(), with_scale(crd(SHOP, "Fleet", &["v1"]))]);
    plane.install(&[deployment("x", ""), cart("x", json!({})), fleet]);
    plane.command("controllers horizontalpodautoscaling");
    let targets = [
        ("apps/v1", "Deployment"),
        ("apps/v1beta1", "Deployment"),
        ("apps/v1", "deployment"),
        ("shop.example.org/v9", "Fleet"),
        ("extensions/v1beta1", "Deployment"),
        ("apps/v1", "DEPLOYMENT"),
        ("apps/v1", "deployments"),
        ("shop.example.org/v1", "Cart"),
    ];
    let autoscaler = |(n, (api_version, kind)): (usize, &(&str, &str))| {
        json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "metadata": {"name": format!("h{n}")},
               "spec": {"maxReplicas": 2, "scaleTargetRef": reference(api_version, kind)}})
    };
    let autoscalers: Vec<Value> = targets.iter().enumerate().map(autoscaler).collect();
    plane.install(&autoscalers);
    let able = |object: &Value| {
        plane.request("GET", &path(object), "").json()["status"]["conditions"][0]["status"].clone()
    };
    wait_for("the controller", || {
        autoscalers.iter().all(|object| !able(object).is_null())
    });
    let failing: Vec<&str> = autoscalers
        .iter()
        .filter(|object| able(object) == "False")
        .map(|o| o["metadata"]["name"].as_str().unwrap())
        .collect();
    assert_eq!(failing, ["h4", "h5", "h6", "h7"]);
    assert_eq!(error_names(&plane, &autoscalers), failing);
}

#[test]
fn the_garbage_collector_is_stuck_on_just_the_owners_that_are_denied() {
    let plane = Plane::start();
    let owners = [
        ("apps/v1", "Deployment"),
        ("apps/v1", "deployment"),
        ("apps/v1beta2", "Deployment"),
        ("apps/v1", "DEPLOYMENT"),
        ("core/v1", "Pod"),
    ];
    let orphan = |(n, (api_version, kind)): (usize, &(&str, &str))| {
        with(
            owned(plain("ConfigMap", &format!("o{n}")), api_version, kind),
            "metadata|ownerReferences|0|uid",
            format!("u{n}"),
        )
    };
    let orphans: Vec<Value> = owners.iter().enumerate().map(orphan).collect();
    plane.install(&orphans);
    plane.command("controllers garbagecollector");
    let remaining = || {
        plane
            .kubectl("get configmaps -o jsonpath={.items[*].metadata.name}")
            .ok()
    };
    // Each stuck one has been tried, as the log shows, by the time the others are gone.
    wait_for("the collector", || {
        let log =
            std::fs::read_to_string(plane.file("kube-controller-manager.log")).unwrap_or_default();
        remaining() == "o2 o3 o4"
            && owners[2..].iter().all(|(api_version, kind)| {
                log.contains(&format!(
                    "unable to get REST mapping for {api_version}/{kind}"
                ))
            })
    });
    assert_eq!(error_names(&plane, &orphans).join(" "), remaining());
}
