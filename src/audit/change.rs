//! A change that an audit looks ahead to: some files, or another release of Kubernetes.

use std::collections::{BTreeSet, HashMap};

use super::stored::StoredObjects;
use crate::{
    api::{Api, Reason},
    catalog::{Backed, CRD, Catalog, CrdChange, Transition, history},
    cluster::holders::Listing,
    document::{Document, stream},
    finding::ServiceState,
    judge::{Judge, Judgement, Novelty, Question},
    knowledge::RuleSet,
    references::Holder,
    report::{Entry, ReleaseKey, UsageName, output::Report, text},
    sources::bundle::Bundle,
};

pub struct Change<'a> {
    bundle: &'a Bundle<'a>,
    /// What the cluster will serve.
    pub(super) catalog: Catalog,
    /// The holders in the files, by name.
    holders: HashMap<String, Vec<(Api, Document)>>,
    /// Objects that name no namespace get this one.
    namespace: &'a str,
}

impl<'a> Change<'a> {
    /// Returns None if nothing changes. `minor` is the `N` of Kubernetes 1.N.
    pub fn new(
        bundle: &'a Bundle<'a>,
        minor: Option<u32>,
        now: &Catalog,
        namespace: &'a str,
        rules: &RuleSet,
    ) -> Option<Self> {
        let inventory = match minor {
            Some(minor) => history::moved_to(now.inventory(), minor),
            None if bundle.crds.is_empty() => return None,
            None => now.inventory().clone(),
        };
        let mut holders: HashMap<String, Vec<_>> = HashMap::new();
        for document in bundle.parts.iter().filter_map(|part| part.parse()) {
            let objects = stream::objects(&document).into_iter().map(Holder::from);
            for object in objects.filter(|object| rules.is_holder(object.api)) {
                let namesakes = holders.entry(object.metadata("name").into()).or_default();
                namesakes.extend(object.root.to_document().map(|it| (object.api.owned(), it)));
            }
        }
        Some(Self {
            bundle,
            catalog: Catalog::new(inventory.with_crds(bundle.kinds())),
            holders,
            namespace,
        })
    }

    /// The object in the files that will be written over a stored one.
    pub(super) fn replacement_of(&self, stored: Holder<'_>) -> Option<Holder<'_>> {
        let namesakes = self.holders.get(stored.metadata("name"))?.iter();
        let mut namesakes = namesakes.map(|(api, document)| Holder {
            api: api.borrowed(),
            root: document.root(),
        });
        let instance = ["metadata", "labels", "app.kubernetes.io/instance"];
        namesakes.find(|new| {
            let is_in_place = match (new.metadata("namespace"), stored.metadata("namespace")) {
                (_, "") => true,
                // Many charts leave the namespace to Helm.
                ("", namespace) => {
                    namespace == self.namespace
                        || new.root.at(&instance).is_some()
                            && new.root.text_at(&instance) == stored.root.text_at(&instance)
                }
                (own, namespace) => own == namespace,
            };
            new.api.is_same_kind(stored.api) && is_in_place
        })
    }

    pub(super) fn has_crds_in(&self, group: &str) -> bool {
        self.bundle.crds.iter().any(|crd| crd.kind.group == group)
    }

    /// Adds what is wrong with the new CRDs themselves, and what they do to their stored objects.
    pub(super) async fn judge_crds(
        &self,
        listing: Listing<'_>,
        judge: Judge<'_>,
        report: &mut Report,
    ) {
        let Listing {
            cluster, catalog, ..
        } = listing;
        let missing = cluster
            .without_service(self.newly_backed(catalog), None, &mut report.notes)
            .await;
        let crds = self.bundle.crds.iter();
        let changes = crds
            .filter_map(|crd| CrdChange::by_applying(&crd.kind, catalog))
            .collect();
        let mut add = |judgement: &Judgement<'_>| {
            report.entries.push(Entry {
                novelty: Some(Novelty::New),
                ..Entry::of(judgement)
            })
        };

        // The audit has found the old writers already, so the transition is to take no version away.
        let mut transition = Transition::new(catalog, None, changes);
        let stored = StoredObjects {
            namespace: listing.namespace,
            ..StoredObjects::of(cluster)
        };
        stored.judge(judge, &mut transition, None, &mut add).await;
        let of_services = missing
            .into_iter()
            .map(|it| Question::Service(it, ServiceState::Missing));
        for question in transition
            .changes
            .iter()
            .map(Question::CrdChange)
            .chain(of_services)
        {
            judge.ask(question).for_each(|judgement| add(&judgement));
        }
    }

    /// What needs a Service that the files do not bring, and that the audit has not looked for.
    fn newly_backed(&self, now: &Catalog) -> Vec<Backed<'_>> {
        let crds = Vec::from_iter(&self.bundle.crds);
        let mut backed = Vec::new();
        for (new, _) in self.bundle.without_own_service(&crds, self.namespace) {
            if now
                .backed()
                .all(|standing| standing.service() != new.service())
            {
                backed.push(new);
            }
        }
        backed
    }
}

pub(super) fn sum_of_change(report: &Report) -> String {
    let mut references = 0;
    let mut values = 0;
    let mut releases: BTreeSet<&ReleaseKey> = BTreeSet::new();
    let mut unappliable = BTreeSet::new();
    for entry in &report.entries {
        match &entry.source {
            _ if !entry.denies() || entry.novelty != Some(Novelty::New) => {}
            Some(UsageName::Record { release, .. }) => {
                releases.insert(release);
            }
            _ if entry.holder.kind == CRD.kind => {}
            Some(UsageName::Writer { .. }) => {
                unappliable.insert(&entry.holder);
            }
            _ if entry.reason == Reason::FieldInUse => values += 1,
            _ => references += 1,
        }
    }
    let count = |number, noun| text::count_so_far(number, noun, report.gaps.is_empty());
    let mut note = format!(
        "This change would newly break {}.",
        count(references, "reference")
    );
    if values > 0 {
        note += &format!(
            " It would lose {} of stored objects.",
            count(values, "value")
        );
    }
    if !unappliable.is_empty() {
        note += &format!(
            " It would break server-side apply for {}.",
            count(unappliable.len(), "object")
        );
    }
    if !releases.is_empty() {
        note += &format!(
            " It would strand {}.",
            count(releases.len(), "Helm release")
        );
    }
    note
}
