//! The role with which gvkguard lists the objects of CRDs. An admission policy in the chart holds it
//! to just such a rule.

use k8s_openapi::api::rbac::v1::{ClusterRole, PolicyRule};
use serde_json::{Value, json};

use super::Groups;

pub(super) const NAME: &str = "gvkguard-custom-resources";

/// Returns None if the role is up to date. Aggregated APIs are left out, since one may hand out Secrets.
pub(super) fn patch(role: &ClusterRole, groups: Groups) -> Option<Value> {
    let rules = Vec::from_iter((!groups.of_crds.is_empty()).then(|| PolicyRule {
        api_groups: Some(groups.of_crds.into_iter().collect()),
        resources: Some(vec!["*".into()]),
        verbs: vec!["list".into()],
        ..PolicyRule::default()
    }));
    (role.rules.as_deref().unwrap_or_default() != rules).then(|| json!({"rules": rules}))
}
