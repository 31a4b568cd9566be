//! Reads what Events, Flux, Argo CD and namespaces that are stuck say of missing APIs.

use super::complaint::{Complaint, Source};
use crate::{
    api::Api,
    catalog::{Catalog, Kind},
    cluster::{
        Cluster,
        holders::{Depth, Unread},
    },
    document::{Node, Value},
    explain::Scanner,
    references::Holder,
    report::{HolderName, output::Report, text},
};

fn has_conditions_to_read(kind: &Kind) -> bool {
    match (kind.group.as_str(), kind.name.as_str()) {
        ("", "Namespace") | ("argoproj.io", "Application" | "ApplicationSet") => true,
        (group, _) => group.ends_with(".toolkit.fluxcd.io"),
    }
}

/// Its conditions are about that cluster, so they cannot be confirmed against this one.
fn deploys_elsewhere(object: Node<'_>) -> bool {
    let is_here = |destination: Node<'_>| {
        destination.text_at(&["name"]) == "in-cluster"
            || destination
                .text_at(&["server"])
                .starts_with("https://kubernetes.default.svc")
    };
    object.at(&["spec", "kubeConfig"]).is_some()
        || object
            .at(&["spec", "destination"])
            .is_some_and(|it| !is_here(it))
}

fn messages(object: Node<'_>) -> Vec<&str> {
    let mut parts = Vec::from_iter(object.children_at(&["status", "conditions"]));
    // Argo CD keeps the result of its last sync, also after the Application has come into sync in another way.
    if let Some(operation) = object.at(&["status", "operationState"])
        && object.text_at(&["status", "sync", "status"]) != "Synced"
    {
        parts.push(operation);
        parts.extend(operation.children_at(&["syncResult", "resources"]));
    }
    parts
        .into_iter()
        .map(|it| it.text_at(&["message"]))
        .collect()
}

pub(super) struct Reader<'a> {
    pub cluster: &'a Cluster,
    pub scanner: &'a Scanner,
    /// An empty namespace means all.
    pub namespace: &'a str,
}

impl Reader<'_> {
    fn complaints(
        &self,
        messages: &[&str],
        holder: &HolderName,
        source: fn() -> Source,
    ) -> Vec<Complaint> {
        let mut scanner = self.scanner.clone();
        scanner.feed(messages.join("\n").as_bytes());
        let sightings = scanner.finish().sightings.into_iter();
        sightings
            .map(|sighting| Complaint {
                holder: holder.clone(),
                sighting,
                source: source(),
            })
            .collect()
    }

    pub async fn conditions(&self, catalog: &Catalog, report: &mut Report) -> Vec<Complaint> {
        let mut complaints = Vec::new();
        let mut elsewhere = 0;
        for kind in catalog
            .inventory()
            .kinds
            .iter()
            .filter(|it| has_conditions_to_read(it))
        {
            let namespace = if kind.namespaced { self.namespace } else { "" };
            let visit = |object: Holder<'_>| {
                let is_in_scope =
                    kind.namespaced || ["", object.metadata("name")].contains(&self.namespace);
                if deploys_elsewhere(object.root) {
                    elsewhere += 1;
                } else if is_in_scope {
                    complaints.extend(self.complaints(
                        &messages(object.root),
                        &HolderName::of(object),
                        || Source::Condition,
                    ));
                }
            };
            match self
                .cluster
                .visit_kind(kind, namespace, Depth::Object, visit)
                .await
            {
                // Somebody who asks about one namespace often may not list them.
                Err(error) if kind.namespaced || self.namespace.is_empty() => {
                    report.gaps.push(Unread { kind, error }.gap())
                }
                _ => {}
            }
        }
        if elsewhere > 0 {
            report.notes.push(format!(
                "Passed over {} of Flux or Argo CD for other clusters.",
                text::count(elsewhere, "object")
            ));
        }
        complaints
    }

    pub async fn events(&self, catalog: &Catalog, report: &mut Report) -> Vec<Complaint> {
        let mut complaints: Vec<Complaint> = Vec::new();
        let visit = |event: Node<'_>| {
            let about = |key| event.text_at(&["involvedObject", key]);
            let api = Api::new(about("apiVersion"), about("kind"));
            // The conditions of these kinds say the same, and tell which cluster they are about.
            if catalog
                .kinds(api.group, api.kind)
                .iter()
                .any(|kind| has_conditions_to_read(kind))
            {
                return;
            }
            let holder = HolderName::new(api, about("namespace"), about("name"));
            for mut complaint in
                self.complaints(&[event.text_at(&["message"])], &holder, || Source::Event)
            {
                if let Some(Value::Integer(count)) = event
                    .at(&["series", "count"])
                    .or(event.get("count"))
                    .map(Node::value)
                {
                    complaint.sighting.count = count.try_into().unwrap_or(1);
                }
                if !complaints.iter().any(|known| known.repeats(&complaint)) {
                    complaints.push(complaint);
                }
            }
        };
        if let Err(error) = self
            .cluster
            .visit_warning_events(self.namespace, visit)
            .await
            && let Some(kind) = catalog.kinds("", "Event").first()
        {
            report.gaps.push(Unread { kind, error }.gap());
        }
        complaints
    }
}
