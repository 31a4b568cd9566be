//! What the roles of a release tell of its controllers.

use std::collections::BTreeSet;

use super::release::{Operation, Release, ReleaseObject, images_of};
use crate::{
    catalog::{Catalog, Kind, Manager},
    digest::short_hash,
    rbac::{Accounts, Rights},
    references::Holder,
};

impl Release {
    /// What the roles of its manifest allow.
    pub fn rights(&self) -> &Rights {
        self.rights.get_or_init(|| self.roles.rights())
    }

    /// The rights that a workload will have. `namespace` is the one that Helm deploys to.
    pub fn rights_of(&self, workload: Holder<'_>, namespace: &str) -> Option<&Rights> {
        let own = self
            .accounts
            .get_or_init(|| Accounts::of(&self.roles, namespace));
        own.of_workload(workload.root, namespace).or_else(|| {
            self.live_accounts
                .as_ref()?
                .of_workload(workload.root, namespace)
        })
    }

    /// Whether a subchart may have a copy of this kind's CRD, which the record does not show.
    pub fn may_hide_crd_of(&self, kind: &Kind) -> bool {
        let is_kept_by_others = kind.crd.as_ref().is_none_or(|crd| match &crd.manager {
            Some(Manager::Controller(name)) => name != "helm-controller",
            manager => manager.is_some(),
        });
        self.may_hide_crds && !is_kept_by_others && !self.has_crd(&kind.group, &kind.plural)
    }

    /// The workloads of an upgrade whose CRDs may be in a subchart, each with those CRDs.
    pub fn subchart_controllers<'a>(
        &'a self,
        catalog: &'a Catalog,
    ) -> Vec<(&'a ReleaseObject, Vec<&'a Kind>)> {
        let mut controllers = Vec::new();
        if !self.may_hide_crds || self.operation != Operation::Upgrade {
            return controllers;
        }
        for workload in self.workloads() {
            let Some(rights) = self.rights_of(workload.holder(), &self.namespace) else {
                continue;
            };
            let mut kinds = rights.watched(catalog);
            // A parent chart has its own program, which often watches the kinds of other projects.
            kinds.retain(|kind| {
                self.may_hide_crd_of(kind)
                    && (workload.is_from_subchart || rights.reconcile(&kind.group, &kind.plural))
            });
            if !kinds.is_empty() {
                controllers.push((workload, kinds));
            }
        }
        controllers
    }

    /// The kinds that only this release's accounts watch now, and that its new roles leave out.
    pub fn kinds_left_unwatched<'a>(&self, namespace: &str, catalog: &'a Catalog) -> Vec<&'a Kind> {
        let Some(live) = self
            .live_accounts
            .as_ref()
            .filter(|_| !self.rights().is_empty())
        else {
            return Vec::new();
        };
        let workloads = self.workloads();
        let old = Vec::from_iter(
            workloads.filter_map(|it| live.of_workload(it.holder().root, namespace)),
        );
        let mut kinds = Vec::from_iter(old.iter().flat_map(|rights| rights.watched(catalog)));
        kinds.sort_by_key(|kind| kind.resource());
        kinds.dedup_by_key(|kind| kind.resource());
        kinds.retain(|kind| {
            !self.rights().mention(kind) && live.watchers(kind).all(|rights| old.contains(&rights))
        });
        kinds
    }

    /// The value of [`super::COMPARED_LABEL`]. It names the images, because Helm carries labels into later upgrades.
    pub fn images_id(&self) -> String {
        let images = self.workloads().flat_map(|it| images_of(it.holder().root));
        short_hash(Vec::from_iter(BTreeSet::from_iter(images)).join(" "), 6)
    }
}
