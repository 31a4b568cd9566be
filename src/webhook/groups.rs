//! Keeps the webhook for custom resources listing the API groups that the cluster has.
//!
//! The chart gives that webhook no `rules`, as it gives none a `caBundle`. Helm, Argo CD and Flux
//! leave a field alone that they do not set, so nobody undoes our patch.

use std::{collections::BTreeSet, time::Duration};

use hyper::StatusCode;
use k8s_openapi::api::admissionregistration::v1::{
    RuleWithOperations, ValidatingWebhook, ValidatingWebhookConfiguration,
};
use kube::api::{Api, Patch, PatchParams};
use serde_json::json;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::events::WRITE_TIMEOUT;
use crate::{
    api::split_api_version,
    catalog::{Catalog, history},
    cluster::{Cluster, Collection, has_code, has_lost_a_race, live::Live, mirror::Scope},
    finding::Premises,
};

/// The webhook whose rules we keep.
const KEPT_WEBHOOK: &str = "custom-resources.gvkguard.io";
const POLL: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(5);
/// Without the right to read the configuration, which the chart leaves out where it is not needed.
const RETRY_WHEN_FORBIDDEN: Duration = Duration::from_secs(60);
/// So that a batch of CRDs shares patches, and whoever undoes them cannot make us spin.
const PAUSE: Duration = Duration::from_millis(200);

struct Keeper<'a> {
    live: &'a Live,
    api: Api<ValidatingWebhookConfiguration>,
    name: &'a str,
}

/// `name` is that of the ValidatingWebhookConfiguration. Never returns.
pub(super) async fn keep(live: &Live, cluster: &Cluster, name: String) {
    let keeper = Keeper {
        live,
        api: Api::all(cluster.client.clone()),
        name: &name,
    };
    keeper.wait_for_the_right().await;
    let configurations = Collection::built_in::<ValidatingWebhookConfiguration>("");
    let changed = Notify::new();
    futures::join!(
        keeper.keep(&changed),
        keeper.notify_of_new_groups(&changed),
        cluster.notify_of_changes(configurations, &name, &changed),
    );
}

impl Keeper<'_> {
    async fn wait_for_the_right(&self) {
        let mut has_said = false;
        while let Ok(Err(error)) = timeout(WRITE_TIMEOUT, self.api.get_opt(self.name)).await
            && has_code(&error, StatusCode::FORBIDDEN)
        {
            if !std::mem::replace(&mut has_said, true) {
                tracing::info!(%error, "the webhook's list of groups is not kept");
            }
            sleep(RETRY_WHEN_FORBIDDEN).await;
        }
    }

    /// None until the cluster has been read.
    fn groups(&self) -> Option<BTreeSet<String>> {
        let view = self.live.view.load();
        Some(custom_groups(&view.as_ref()?.catalog))
    }

    async fn notify_of_new_groups(&self, changed: &Notify) {
        let mut known = None;
        loop {
            self.live.view_changed.notified().await;
            let groups = self.groups();
            if groups != known {
                known = groups;
                changed.notify_one();
            }
        }
    }

    async fn keep(&self, changed: &Notify) {
        loop {
            let result = timeout(WRITE_TIMEOUT, self.reconcile()).await;
            let wait = match result.map_err(anyhow::Error::from).flatten() {
                Ok(()) => POLL,
                Err(error) if has_lost_a_race(&error) => PAUSE,
                Err(error) => {
                    let error = format!("{error:#}");
                    tracing::error!(error, "cannot keep the webhook's list of groups");
                    RETRY
                }
            };
            sleep(PAUSE).await;
            let _ = timeout(wait, changed.notified()).await;
        }
    }

    async fn reconcile(&self) -> anyhow::Result<()> {
        // It may be applied after us, or have been deleted to switch us off.
        let Some(configuration) = self.api.get_opt(self.name).await? else {
            return Ok(());
        };
        let webhooks = configuration.webhooks.unwrap_or_default();
        let Some(kept) = webhooks.iter().find(|webhook| webhook.name == KEPT_WEBHOOK) else {
            return Ok(());
        };
        let old = kept.rules.as_deref().unwrap_or_default();
        let wanted = || Some(rules_for(self.groups()?, &webhooks));
        if wanted().is_none_or(|rules| rules == old) {
            return Ok(());
        }

        // A replica that is behind must not take away what another has just added.
        let is_current = self.live.confirm(Scope::wide(Premises::default())).await;
        anyhow::ensure!(is_current, "what the cluster serves cannot be read");
        let Some(rules) = wanted().filter(|rules| rules != old) else {
            return Ok(());
        };
        let patch = json!({
            "metadata": {"resourceVersion": configuration.metadata.resource_version},
            "webhooks": [{"name": KEPT_WEBHOOK, "rules": rules}],
        });
        let parameters = PatchParams {
            field_manager: Some("gvkguard".into()),
            ..PatchParams::default()
        };
        self.api
            .patch(self.name, &parameters, &Patch::Strategic(patch))
            .await?;
        tracing::info!(webhooks = self.name, "patched the list of groups");
        Ok(())
    }
}

/// Those of CRDs and of aggregated APIs, whether they answer or not.
fn custom_groups(catalog: &Catalog) -> BTreeSet<String> {
    let inventory = catalog.inventory();
    let of_kinds = inventory.kinds.iter().map(|kind| kind.group.as_str());
    let unanswered = inventory
        .unanswered
        .iter()
        .map(|name| split_api_version(name).0);
    let groups: BTreeSet<&str> = of_kinds.chain(unanswered).collect();
    groups
        .into_iter()
        .filter(|group| history::is_custom_group(group))
        .map(String::from)
        .collect()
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
