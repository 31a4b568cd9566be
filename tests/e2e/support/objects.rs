//! Small objects to write.

use serde_json::{Value, json};

pub const SHOP: &str = "shop.example.org";

pub fn plural(kind: &str) -> String {
    let lower = kind.to_lowercase();
    match lower.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if lower.ends_with('s') => lower + "es",
        _ => lower + "s",
    }
}

pub fn collection(object: &Value) -> String {
    let (api_version, kind) = (
        object["apiVersion"].as_str().unwrap(),
        object["kind"].as_str().unwrap(),
    );
    let root = if api_version.contains('/') {
        "apis"
    } else {
        "api"
    };
    let scope = match kind {
        "CustomResourceDefinition"
        | "APIService"
        | "Namespace"
        | "ClusterRole"
        | "ClusterRoleBinding" => String::new(),
        _ => format!(
            "/namespaces/{}",
            object["metadata"]["namespace"]
                .as_str()
                .unwrap_or("default")
        ),
    };
    format!("/{root}/{api_version}{scope}/{}", plural(kind))
}

pub fn path(object: &Value) -> String {
    format!(
        "{}/{}",
        collection(object),
        object["metadata"]["name"].as_str().unwrap()
    )
}

/// Sets the value at a path such as `metadata|annotations|a.b/c`.
pub fn with(mut object: Value, path: &str, value: impl Into<Value>) -> Value {
    *path.split('|').fold(&mut object, |node, key| {
        if node.is_array() {
            &mut node[key.parse::<usize>().unwrap()]
        } else {
            &mut node[key]
        }
    }) = value.into();
    object
}

/// Schemaless. `-v1` is not served, and `v1*` is stored; without a star the last is.
pub fn crd(group: &str, kind: &str, versions: &[&str]) -> Value {
    let stored = versions
        .iter()
        .find(|name| name.ends_with('*'))
        .or(versions.last())
        .unwrap();
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let version = |name: &&str| json!({"name": name.trim_matches(['-', '*']), "served": !name.starts_with('-'), "storage": name == stored, "schema": schema});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.{group}", plural(kind)), "annotations": {"api-approved.kubernetes.io": "unapproved, a stand-in"}},
        "spec": {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural(kind)}, "versions": versions.iter().map(version).collect::<Value>()},
    })
}

pub fn with_scale(crd: Value) -> Value {
    let scale = json!({"scale": {"specReplicasPath": ".spec.replicas", "statusReplicasPath": ".status.replicas"}});
    (0..crd["spec"]["versions"].as_array().unwrap().len()).fold(crd, |crd, n| {
        with(
            crd,
            &format!("spec|versions|{n}|subresources"),
            scale.clone(),
        )
    })
}

pub fn cart_crd() -> Value {
    crd(SHOP, "Cart", &["v1"])
}

/// Its one version has these text fields under `spec`, and no others.
pub fn cart_crd_with(fields: &[&str]) -> Value {
    let properties: Value = fields
        .iter()
        .map(|field| (*field, json!({"type": "string"})))
        .collect();
    let schema = json!({"type": "object", "properties": {"spec": {"type": "object", "properties": properties}}});
    with(cart_crd(), "spec|versions|0|schema|openAPIV3Schema", schema)
}

pub fn cart(name: &str, spec: Value) -> Value {
    json!({"apiVersion": "shop.example.org/v1", "kind": "Cart", "metadata": {"name": name}, "spec": spec})
}

pub fn reference(api_version: &str, kind: &str) -> Value {
    json!({"apiVersion": api_version, "kind": kind, "name": "x"})
}

pub fn cart_to(name: &str, api_version: &str, kind: &str) -> Value {
    cart(name, json!({"ref": reference(api_version, kind)}))
}

pub fn deployment(name: &str, requires: &str) -> Value {
    json!({
        "apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "annotations": {"gvkguard.io/requires": requires}},
        "spec": {"selector": {"matchLabels": {"app": name}}, "template": {
            "metadata": {"labels": {"app": name}}, "spec": {"containers": [{"name": "main", "image": "example.org/app:1"}]},
        }},
    })
}

pub fn doomed_deployment(name: &str) -> Value {
    deployment(name, "gone.example.org/v1/Thing")
}

pub fn owned(object: Value, api_version: &str, kind: &str) -> Value {
    with(
        object,
        "metadata|ownerReferences",
        json!([with(reference(api_version, kind), "uid", "1")]),
    )
}

pub fn plain(kind: &str, name: &str) -> Value {
    json!({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}})
}

/// Its Service does not exist.
pub fn dead_api_service(group: &str) -> Value {
    json!({"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": format!("v1.{group}")}, "spec": {
        "group": group, "version": "v1", "groupPriorityMinimum": 100, "versionPriority": 1, "insecureSkipTLSVerify": true,
        "service": {"namespace": "default", "name": "missing"},
    }})
}

pub fn service(name: &str) -> Value {
    with(
        plain("Service", name),
        "spec",
        json!({"ports": [{"port": 443}]}),
    )
}

pub fn stream(objects: &[Value]) -> String {
    objects
        .iter()
        .map(|object| format!("---\n{object}\n"))
        .collect()
}

/// A hook whose name suggests that it writes CRDs.
pub fn crd_check_hook() -> Value {
    let pod = json!({"restartPolicy": "Never", "containers": [{"name": "main", "image": "example.org/app:1"}]});
    json!({
        "apiVersion": "batch/v1", "kind": "Job", "spec": {"template": {"spec": pod}},
        "metadata": {"name": "crd-check", "annotations": {"helm.sh/hook": "pre-upgrade"}},
    })
}
