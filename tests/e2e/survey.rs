//! `gvkguard survey`.

use serde_json::{Value, json};

use crate::support::{objects::*, *};

fn map_of(keys: &[&str]) -> Value {
    let properties: Value = keys
        .iter()
        .map(|key| (*key, json!({"type": "string"})))
        .collect();
    json!({"type": "object", "properties": properties})
}

fn with_spec(crd: Value, properties: Value) -> Value {
    let spec = json!({"type": "object", "properties": properties});
    with(
        crd,
        "spec|versions|0|schema|openAPIV3Schema",
        json!({"type": "object", "properties": {"spec": spec}}),
    )
}

#[test]
fn each_likely_reference_is_listed_and_its_printed_rule_works() {
    let plane = Plane::start();
    let text = json!({"type": "string"});
    let carts = json!({
        "ref": map_of(&["apiVersion", "kind", "name"]),
        "selectors": {"type": "array", "items": map_of(&["group", "kind"])},
        "owner": map_of(&["kind", "name"]),
        "watched": {"type": "object", "additionalProperties": map_of(&["group", "resource"])},
        "disk": map_of(&["kind", "size"]),
        "targetKind": text, "targetAPIVersion": text,
    });
    let scaled = json!({"scaleTargetRef": map_of(&["apiVersion", "kind", "name"])});
    let crds = [
        with_spec(cart_crd(), carts),
        with_spec(crd("keda.sh", "ScaledObject", &["v1alpha1"]), scaled),
    ];
    plane.install(&crds);

    let listed = plane.gvkguard("survey", "").ok();
    assert_eq!(plane.gvkguard("survey -", stream(&crds)).ok(), listed);
    assert_has(
        &listed,
        &[
            "spec.scaleTargetRef: rule keda-built-in-target, keda-target",
            "spec.ref: only a shape, which denies",
            "spec.selectors[]: only a shape, which warns",
            "spec.owner: nothing",
            "spec.watched.*: nothing",
            "spec.targetKind: nothing",
            "6 likely references in 2 CRDs: 1 with a rule, 2 with only a shape, 3 with nothing.",
        ],
    );

    let config = plane.write("rules.yaml", plane.gvkguard("survey -o config", "").ok());
    assert_has(
        &plane
            .gvkguard(&format!("survey --config {config} --group 'shop.*'"), "")
            .ok(),
        &["in 1 CRD: 5 with a rule"],
    );
    let paths = |kind: &str, resource: &str| {
        let spec = json!({"owner": {"kind": kind}, "watched": {"a": {"group": "apps", "resource": resource}}, "targetKind": kind, "targetAPIVersion": "apps/v1"});
        plane
            .gvkguard(&format!("check --config {config} -o json"), cart("a", spec))
            .exits(0)
            .findings(&["/path"])
    };
    assert!(paths("Deployment", "deployments/scale").is_empty());
    assert_eq!(
        paths("Deploymnt", "deploymnts"),
        ["spec.owner", "spec", "spec.watched.a"]
    );
    assert_has(
        &plane.gvkguard("survey --group none", "").exits(2).stderr,
        &["no CRD was found"],
    );
}
