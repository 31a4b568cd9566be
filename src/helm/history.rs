//! Tells from the labels of Helm's records which revision the next upgrade starts from.

use std::collections::BTreeMap;

use super::Store;
use crate::references::Holder;

/// One record, without its content.
#[derive(Clone, Debug, PartialEq)]
pub struct Revision {
    pub store: Store,
    pub namespace: String,
    pub release: String,
    pub number: u64,
    pub status: String,
    /// This names the Secret or the ConfigMap.
    pub object_name: String,
    /// An upgrade starts from an earlier revision, but a rollback and an uninstall read this revision.
    pub is_passed_by_upgrades: bool,
}

impl Revision {
    /// Returns None if the object is not a Helm record. Only metadata is needed.
    fn of(object: Holder<'_>) -> Option<Self> {
        let store = match (object.api.group, object.api.kind) {
            ("", "Secret") => Store::Secret,
            ("", "ConfigMap") => Store::ConfigMap,
            _ => return None,
        };
        let labels = object.root.at(&["metadata", "labels"])?;
        if labels.text_at(&["owner"]) != "helm" {
            return None;
        }
        Some(Self {
            store,
            namespace: object.metadata("namespace").into(),
            release: labels.get("name")?.as_str()?.into(),
            number: labels.text_at(&["version"]).parse().ok()?,
            status: labels.text_at(&["status"]).into(),
            object_name: object.metadata("name").into(),
            is_passed_by_upgrades: false,
        })
    }
}

/// The revisions of one release.
#[derive(Clone)]
pub struct History {
    last: Revision,
    earlier: Vec<Revision>,
}

impl History {
    /// The revision that an uninstall and a rollback read.
    pub fn last(&self) -> &Revision {
        &self.last
    }

    fn newest_first(&self) -> impl Iterator<Item = &Revision> {
        std::iter::once(&self.last).chain(self.earlier.iter().rev())
    }

    /// The revisions with the status `deployed`, newest first. Helm leaves at most one.
    pub fn deployed(&self) -> impl Iterator<Item = &Revision> {
        self.newest_first().filter(|it| it.status == "deployed")
    }

    /// The revisions that came after `revision`, newest first.
    pub fn after(&self, revision: &Revision) -> impl Iterator<Item = &Revision> {
        self.newest_first()
            .take_while(|it| it.number > revision.number)
    }

    /// Returns the revision whose manifest an upgrade must read, or None once the release is uninstalled. See
    /// `prepareUpgrade` in pkg/action/upgrade.go of helm/helm.
    pub fn current(&self) -> Option<&Revision> {
        (self.last.status != "uninstalled").then(|| self.deployed().next().unwrap_or(&self.last))
    }

    /// Returns the revisions that Helm still reads: the current and the last.
    pub fn in_use(&self) -> Vec<Revision> {
        let mut revisions = Vec::from_iter(self.current().cloned());
        if revisions
            .iter()
            .any(|current| current.number != self.last.number)
        {
            revisions.push(Revision {
                is_passed_by_upgrades: true,
                ..self.last.clone()
            });
        }
        revisions
    }
}

/// The releases among the objects that it was shown.
#[derive(Default)]
pub struct Histories(BTreeMap<(String, String, Store), History>);

impl Histories {
    /// Takes note of the object, if it is a record.
    pub fn see(&mut self, object: Holder<'_>) {
        let Some(mut revision) = Revision::of(object) else {
            return;
        };
        let key = (
            revision.namespace.clone(),
            revision.release.clone(),
            revision.store,
        );
        let Some(history) = self.0.get_mut(&key) else {
            let history = History {
                last: revision,
                earlier: Vec::new(),
            };
            self.0.insert(key, history);
            return;
        };
        if revision.number > history.last.number {
            std::mem::swap(&mut revision, &mut history.last);
        }
        let earlier = &mut history.earlier;
        let place = earlier.partition_point(|it| it.number < revision.number);
        earlier.insert(place, revision);
    }

    pub fn iter(&self) -> impl Iterator<Item = &History> {
        self.0.values()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{api::Api, testing::document};

    fn current(statuses: &[&str]) -> Option<u64> {
        let mut histories = Histories::default();
        for (index, status) in statuses.iter().enumerate().rev() {
            let record = document(&format!(
                "metadata: {{labels: {{owner: helm, name: web, version: '{}', status: {status}}}}}",
                index + 9
            ));
            histories.see(Holder {
                api: Api::new("v1", "Secret"),
                root: record.root(),
            });
        }
        Some(histories.iter().next()?.current()?.number)
    }

    #[test]
    fn an_upgrade_starts_from_the_last_deployed_revision_or_else_the_last() {
        assert_eq!(current(&["superseded", "deployed", "failed"]), Some(10));
        assert_eq!(current(&["deployed", "deployed"]), Some(10));
        assert_eq!(current(&["failed", "failed"]), Some(10));
        assert_eq!(current(&["deployed", "uninstalled"]), None);
    }
}
