//! A small operator that no table knows, and its CRDs.

use serde_json::{Value, json};

use super::objects::*;

const RBAC: &str = "rbac.authorization.k8s.io";

/// Its role watches these resources of the group, and may write them.
pub fn operator_of(group: &str, tag: &str, resources: &[&str]) -> Vec<Value> {
    let rbac = |kind: &str| json!({"apiVersion": format!("{RBAC}/v1"), "kind": kind, "metadata": {"name": "op"}});
    let rules = json!([{"apiGroups": [group], "resources": resources, "verbs": ["list", "watch", "update"]}]);
    let binding = with(
        rbac("ClusterRoleBinding"),
        "roleRef",
        json!({"apiGroup": RBAC, "kind": "ClusterRole", "name": "op"}),
    );
    let pod = json!({"serviceAccountName": "op", "containers": [{"name": "main", "image": format!("example.org/op:{tag}")}]});
    vec![
        with(rbac("ClusterRole"), "rules", rules),
        with(
            binding,
            "subjects",
            json!([{"kind": "ServiceAccount", "name": "op", "namespace": "default"}]),
        ),
        with(deployment("op", ""), "spec|template|spec", pod),
    ]
}

pub fn operator(tag: &str, resources: &[&str]) -> Vec<Value> {
    operator_of(SHOP, tag, resources)
}

/// A CRD with a status subresource, and an enum in both `spec` and `status`.
pub fn typed_crd(kind: &str) -> Value {
    let choice = |key: &str, value: &str| json!({"type": "object", "properties": {key: {"type": "string", "enum": [value]}}});
    let schema = json!({"type": "object", "properties": {"spec": choice("mode", "slow"), "status": choice("phase", "Ready")}});
    let crd = with(
        crd(SHOP, kind, &["v1"]),
        "spec|versions|0|schema|openAPIV3Schema",
        schema,
    );
    with(crd, "spec|versions|0|subresources", json!({"status": {}}))
}

/// Sets a path such as `status|properties|phase|enum` in the schema of the first version.
pub fn with_schema(crd: Value, path: &str, value: Value) -> Value {
    with(
        crd,
        &format!("spec|versions|0|schema|openAPIV3Schema|properties|{path}"),
        value,
    )
}
