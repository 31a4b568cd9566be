//! The clusters that Argo CD knows, and the label selectors that pick among them. See
//! applicationset/generators/cluster.go and applicationset/utils/selector.go in argoproj/argo-cd.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{
    judge::ArgoCluster,
    render::{
        index::Lookup,
        values::{datum, items, scalar, text},
    },
};

/// Argo CD takes each Secret with this label and value for a cluster.
pub const CLUSTER_LABEL: (&str, &str) = ("argocd.argoproj.io/secret-type", "cluster");
/// The cluster that Argo CD runs in needs no Secret.
pub(super) const OWN_NAME: &str = "in-cluster";
pub(super) const OWN_SERVER: &str = "https://kubernetes.default.svc";

/// Returns None unless the Secret registers a cluster. Its credentials are not kept.
pub fn cluster_in(secret: &Value) -> Option<ArgoCluster> {
    let metadata = &secret["metadata"];
    let pairs = |key: &str| {
        let written = metadata[key].as_object().into_iter().flatten();
        written
            // kubectl keeps a copy of the whole Secret there.
            .filter(|(key, _)| *key != "kubectl.kubernetes.io/last-applied-configuration")
            .map(|(key, value)| (key.clone(), scalar(value, "")))
            .collect()
    };
    (metadata["labels"][CLUSTER_LABEL.0] == CLUSTER_LABEL.1).then(|| ArgoCluster {
        name: datum(secret, "name").unwrap_or_else(|| text(metadata, "/name").into()),
        server: datum(secret, "server"),
        project: datum(secret, "project"),
        labels: pairs("labels"),
        annotations: pairs("annotations"),
    })
}

/// Lists the clusters, if the ApplicationSet may ask for them. Of those with one name, the first counts.
pub(in crate::render) fn clusters_for(set: &Value, lookup: &Lookup<'_>) -> Vec<ArgoCluster> {
    if !set["spec"]["generators"]
        .to_string()
        .contains("\"clusters\":")
    {
        return Vec::new();
    }
    let registered = lookup.registered_clusters().iter().cloned();
    let in_repository = lookup.all("Secret").into_iter().filter_map(cluster_in);
    let mut by_name = BTreeMap::new();
    for mut cluster in registered.chain(in_repository) {
        let (key, value) = CLUSTER_LABEL;
        cluster.labels.insert(key.into(), value.into());
        by_name.entry(cluster.name.clone()).or_insert(cluster);
    }
    by_name.into_values().collect()
}

pub(super) fn selects(selector: &Value, labels: &BTreeMap<String, String>) -> bool {
    let mut wanted = selector["matchLabels"].as_object().into_iter().flatten();
    let holds = |expression: &Value| {
        let own = labels.get(text(expression, "/key"));
        let mut values = items(expression, "/values").iter();
        let is_in = values.any(|value| own == Some(&scalar(value, "")));
        match text(expression, "/operator") {
            "In" => is_in,
            "NotIn" => !is_in,
            "Exists" => own.is_some(),
            "DoesNotExist" => own.is_none(),
            _ => false,
        }
    };
    wanted.all(|(key, value)| labels.get(key) == Some(&scalar(value, "")))
        && items(selector, "/matchExpressions").iter().all(holds)
}
