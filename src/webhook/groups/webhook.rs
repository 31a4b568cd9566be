//! The rules of the webhook for custom resources.

use std::collections::BTreeSet;

use k8s_openapi::api::admissionregistration::v1::{
    RuleWithOperations, ValidatingWebhook, ValidatingWebhookConfiguration,
};
use serde_json::{Value, json};

use super::Groups;

const KEPT_WEBHOOK: &str = "custom-resources.gvkguard.io";

/// Returns None if the configuration is up to date, or lacks the webhook for custom resources.
pub(super) fn patch(
    configuration: &ValidatingWebhookConfiguration,
    groups: Groups,
) -> Option<Value> {
    let webhooks = configuration.webhooks.as_deref()?;
    let kept = webhooks
        .iter()
        .find(|webhook| webhook.name == KEPT_WEBHOOK)?;
    let rules = rules_for(groups.all, webhooks);
    (kept.rules.as_deref().unwrap_or_default() != rules)
        .then(|| json!({"webhooks": [{"name": KEPT_WEBHOOK, "rules": rules}]}))
}

/// Leaves out the groups that another of the webhooks gets whole, so that no write is judged twice.
fn rules_for(
    mut groups: BTreeSet<String>,
    webhooks: &[ValidatingWebhook],
) -> Vec<RuleWithOperations> {
    let others = webhooks
        .iter()
        .filter(|webhook| webhook.name != KEPT_WEBHOOK);
    for rule in others.flat_map(|webhook| webhook.rules.iter().flatten()) {
        if rule
            .resources
            .iter()
            .flatten()
            .any(|resource| resource == "*")
        {
            for covered in rule.api_groups.iter().flatten() {
                groups.retain(|group| covered != "*" && group != covered);
            }
        }
    }
    if groups.is_empty() {
        return Vec::new();
    }
    vec![RuleWithOperations {
        api_groups: Some(groups.into_iter().collect()),
        api_versions: Some(vec!["*".into()]),
        resources: Some(vec!["*".into()]),
        operations: Some(vec!["CREATE".into(), "UPDATE".into()]),
        // The API server's default, so that what we read back is equal.
        scope: Some("*".into()),
    }]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_that_another_webhook_gets_whole_is_left_out() {
        let listed = |group: &str, resource: &str| {
            let rules = json!([{"apiGroups": [group], "resources": [resource]}]);
            let other = serde_json::from_value(json!({"name": "objects", "rules": rules})).unwrap();
            let rules = rules_for(
                ["a.example", "b.example"].map(String::from).into(),
                &[other],
            );
            rules
                .first()
                .map(|rule| rule.api_groups.clone().unwrap().join(" "))
        };
        assert_eq!(listed("a.example", "*").unwrap(), "b.example");
        assert_eq!(
            listed("a.example", "things").unwrap(),
            "a.example b.example"
        );
        assert_eq!(listed("*", "*"), None);
    }
}
