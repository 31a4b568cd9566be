//! Tells the CRD guard which changes a running Helm command is about to make.
//!
//! A CRD's delete does not say what program sends it, and gvkguard may not read Helm's records. So
//! the replica that sees a record leaves an Event, which the one that sees the CRD reads.

use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::{Event, ObjectReference};
use kube::Api;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use crate::{
    catalog::{CRD, CrdChange, HelmOwner},
    cluster::Cluster,
    report::text,
    webhook::events::{self, some},
};

const ANNOTATION: &str = "gvkguard.io/announcement";
/// Hooks run between an upgrade's record and its CRDs.
const LIFETIME: SignedDuration = SignedDuration::from_mins(30);

/// What one Helm command will do to the CRDs of its release.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Announcement {
    changes: Vec<String>,
    /// An uninstall has the namespace and the revision of its record here.
    pub uninstalls: Option<(String, u32)>,
}

fn event_name(owner: &HelmOwner) -> String {
    events::name_for("gvkguard-helm", (&owner.namespace, &owner.release))
}

/// The changes must all be to CRDs of one release. Where this fails, the release's own objects
/// count as anybody's, which can only cause a denial.
pub(super) async fn write(
    cluster: &Cluster,
    changes: &[&CrdChange],
    uninstalls: Option<(String, u32)>,
    deadline: Instant,
) {
    let Some((first, owner)) = changes
        .first()
        .and_then(|it| Some((&it.before, it.before.helm_owner()?)))
    else {
        return;
    };
    let about = ObjectReference {
        api_version: some(&CRD.api_version()),
        kind: some(CRD.kind),
        name: some(&first.resource()),
        ..ObjectReference::default()
    };
    let message = format!(
        "Helm release {}/{} is about to change or delete {}.",
        owner.namespace,
        owner.release,
        text::count(changes.len(), "CRD")
    );
    let announcement = Announcement {
        changes: changes.iter().map(|change| change.id()).collect(),
        uninstalls,
    };
    let mut event = events::event(
        event_name(owner),
        about,
        "Normal",
        "HelmChangesCrds",
        &message,
    );
    let json = serde_json::json!(announcement).to_string();
    event.metadata.annotations = Some([(ANNOTATION.into(), json)].into());
    let written = timeout_at(deadline, events::write(cluster, &event)).await;
    if let Err(error) = written
        .map_err(anyhow::Error::from)
        .and_then(|result| Ok(result?))
    {
        tracing::warn!(%error, "a Helm command's changes to CRDs left no Event");
    }
}

/// Returns None unless the CRD's release has lately announced this very change.
pub(super) async fn read(
    cluster: &Cluster,
    change: &CrdChange,
    deadline: Instant,
) -> Option<Announcement> {
    let name = event_name(change.before.helm_owner()?);
    let events = Api::<Event>::namespaced(cluster.client.clone(), "default");
    let event = timeout_at(deadline, events.get(&name)).await.ok()?.ok()?;
    let announcement: Announcement =
        serde_json::from_str(event.metadata.annotations?.get(ANNOTATION)?).ok()?;
    let is_current = Timestamp::now().duration_since(event.last_timestamp?.0) < LIFETIME;
    (is_current && announcement.changes.contains(&change.id())).then_some(announcement)
}
