//! Writes Events, for the background audit and for denials.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    time::Duration,
};

use hyper::StatusCode;
use jiff::Timestamp;
use k8s_openapi::{
    api::core::v1::{Event, EventSource, ObjectReference},
    apimachinery::pkg::apis::meta::v1::{ObjectMeta, Time},
};
use kube::api::{Api, Patch, PatchParams, PostParams};

use crate::{
    cluster::{Cluster, has_code},
    report::text,
};

pub(super) const WRITE_TIMEOUT: Duration = Duration::from_secs(15);

pub(super) fn event(
    name: String,
    about: ObjectReference,
    type_: &str,
    reason: &str,
    message: &str,
) -> Event {
    let now = Some(Time(Timestamp::now()));
    Event {
        metadata: ObjectMeta {
            name: Some(name),
            ..ObjectMeta::default()
        },
        involved_object: about,
        type_: Some(type_.into()),
        reason: Some(reason.into()),
        message: Some(text::cut(message, 1000)),
        source: Some(EventSource {
            component: Some("gvkguard".into()),
            host: None,
        }),
        first_timestamp: now.clone(),
        last_timestamp: now,
        count: Some(1),
        ..Event::default()
    }
}

/// The name is the same on every replica, so that they renew one Event.
pub(super) fn name_for(prefix: &str, identity: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    format!("{prefix}.{:016x}", hasher.finish())
}

pub(super) fn some(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

pub(super) fn already_exists<T>(result: &kube::Result<T>) -> bool {
    matches!(result, Err(error) if has_code(error, StatusCode::CONFLICT))
}

/// Creates the Event beside its object, or renews the one of that name.
pub(super) async fn write(cluster: &Cluster, event: &Event) -> kube::Result<Event> {
    let namespace = event.involved_object.namespace.as_deref();
    let events = Api::<Event>::namespaced(cluster.client.clone(), namespace.unwrap_or("default"));
    let created = events.create(&PostParams::default(), event).await;
    if !already_exists(&created) {
        return created;
    }
    let name = event.metadata.name.as_deref().unwrap_or_default();
    let renewal = serde_json::json!({"metadata": {"annotations": event.metadata.annotations}, "message": event.message, "lastTimestamp": event.last_timestamp});
    events
        .patch(name, &PatchParams::default(), &Patch::Merge(renewal))
        .await
}
