//! Keeps two lists of API groups in step with the CRDs: what the webhook is sent, and what gvkguard
//! may list.
//!
//! The chart leaves both lists out, as it does each `caBundle`. Helm, Argo CD and Flux leave a field
//! alone that they do not set, so nobody undoes our patches.

mod role;
mod webhook;

use std::{
    collections::BTreeSet,
    fmt::Debug,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use hyper::StatusCode;
use k8s_openapi::api::{
    admissionregistration::v1::ValidatingWebhookConfiguration, rbac::v1::ClusterRole,
};
use kube::{
    Resource,
    api::{Api, Patch, PatchParams},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::{admit::Reviewer, events::WRITE_TIMEOUT};
use crate::{
    api::split_api_version,
    catalog::{Catalog, history},
    cluster::{Cluster, Collection, has_code, has_lost_a_race, live::Live, mirror::Scope},
    finding::ApisToRefresh,
};

const POLL: Duration = Duration::from_secs(600);
const RETRY: Duration = Duration::from_secs(5);
/// The chart leaves out the right to read the object where it is not needed.
const RETRY_WHEN_FORBIDDEN: Duration = Duration::from_secs(60);
/// The pause lets a batch of CRDs share patches, and whoever undoes them cannot make us spin.
const PAUSE: Duration = Duration::from_millis(200);

/// The API groups that are not built in.
#[derive(Default, PartialEq)]
struct Groups {
    of_crds: BTreeSet<String>,
    /// This includes the groups of aggregated APIs, whether they answer or not.
    all: BTreeSet<String>,
}

impl Groups {
    fn of(catalog: &Catalog) -> Self {
        let inventory = catalog.inventory();
        let of_kinds = inventory
            .kinds
            .iter()
            .map(|kind| (kind.group.as_str(), kind.crd.is_some()));
        let unanswered = inventory
            .unanswered
            .iter()
            .map(|name| (split_api_version(name).0, false));
        let distinct: BTreeSet<(&str, bool)> = of_kinds.chain(unanswered).collect();
        let mut groups = Self::default();
        for (group, is_of_crd) in distinct {
            if history::is_custom_group(group) {
                groups.all.insert(group.into());
                groups.of_crds.extend(is_of_crd.then(|| group.into()));
            }
        }
        groups
    }

    fn current(live: &Live) -> Option<Self> {
        Some(Self::of(&live.view.load().as_ref()?.catalog))
    }
}

/// `webhook_name` is that of the ValidatingWebhookConfiguration. Never returns.
pub(super) async fn keep(reviewer: &Reviewer, cluster: &Cluster, webhook_name: String) {
    let live = &reviewer.live;
    let webhook =
        Keeper::<ValidatingWebhookConfiguration>::new(live, cluster, &webhook_name, webhook::patch);
    let role = Keeper::<ClusterRole>::new(live, cluster, role::NAME, role::patch);
    let notify_of_new_groups = async {
        let mut known = None;
        loop {
            live.view_changed.notified().await;
            let groups = Groups::current(live);
            if groups != known {
                known = groups;
                webhook.changed.notify_one();
                role.changed.notify_one();
            }
        }
    };
    let keeps_webhook = AtomicBool::new(false);
    futures::join!(
        webhook.run(&keeps_webhook),
        role.run(&reviewer.keeps_role),
        notify_of_new_groups
    );
}

struct Keeper<'a, K> {
    live: &'a Live,
    cluster: &'a Cluster,
    api: Api<K>,
    name: &'a str,
    /// Makes the strategic merge patch that brings the object up to date, if it needs one.
    patch: fn(&K, Groups) -> Option<Value>,
    changed: Notify,
}

impl<'a, K: Resource<DynamicType = ()> + Clone + Debug + DeserializeOwned> Keeper<'a, K> {
    fn new(
        live: &'a Live,
        cluster: &'a Cluster,
        name: &'a str,
        patch: fn(&K, Groups) -> Option<Value>,
    ) -> Self {
        Self {
            live,
            cluster,
            api: Api::all(cluster.client.clone()),
            name,
            patch,
            changed: Notify::new(),
        }
    }

    /// `exists` tells others whether there is such an object to keep.
    async fn run(&self, exists: &AtomicBool) {
        self.wait_for_the_right().await;
        let collection = Collection::built_in::<K>("");
        futures::join!(
            self.keep(exists),
            self.cluster
                .notify_of_changes(collection, self.name, &self.changed),
        );
    }

    async fn wait_for_the_right(&self) {
        let mut has_said = false;
        while let Ok(Err(error)) = timeout(WRITE_TIMEOUT, self.api.get_opt(self.name)).await
            && has_code(&error, StatusCode::FORBIDDEN)
        {
            if !std::mem::replace(&mut has_said, true) {
                tracing::info!(object = self.name, %error, "the list of groups is not kept");
            }
            // A new group is when the list is needed, and an upgrade of the chart may have brought the right.
            let _ = timeout(RETRY_WHEN_FORBIDDEN, self.changed.notified()).await;
        }
    }

    async fn keep(&self, exists: &AtomicBool) {
        loop {
            let result = timeout(WRITE_TIMEOUT, self.reconcile(exists)).await;
            let wait = match result.map_err(anyhow::Error::from).flatten() {
                Ok(()) => POLL,
                Err(error) if has_lost_a_race(&error) => PAUSE,
                Err(error) => {
                    let error = format!("{error:#}");
                    tracing::error!(object = self.name, error, "cannot keep the list of groups");
                    RETRY
                }
            };
            sleep(PAUSE).await;
            let _ = timeout(wait, self.changed.notified()).await;
        }
    }

    async fn reconcile(&self, exists: &AtomicBool) -> anyhow::Result<()> {
        // It may be applied after us, or have been deleted to switch us off.
        let object = self.api.get_opt(self.name).await?;
        exists.store(object.is_some(), Ordering::Relaxed);
        let Some(object) = object else { return Ok(()) };
        let wanted = || (self.patch)(&object, Groups::current(self.live)?);
        if wanted().is_none() {
            return Ok(());
        }

        // A replica that is behind must not take away what another has just added.
        let is_current = self
            .live
            .confirm(Scope::wide(ApisToRefresh::default()))
            .await;
        anyhow::ensure!(is_current, "what the cluster serves cannot be read");
        let Some(mut patch) = wanted() else {
            return Ok(());
        };
        patch["metadata"] = json!({"resourceVersion": object.meta().resource_version});
        let parameters = PatchParams {
            field_manager: Some("gvkguard".into()),
            ..PatchParams::default()
        };
        self.api
            .patch(self.name, &parameters, &Patch::Strategic(patch))
            .await?;
        tracing::info!(object = self.name, "patched the list of groups");
        Ok(())
    }
}
