//! Answers what needs an upgrade in a cluster, as far as that can be told without Helm's records.

use crate::{
    api::{Api, Reason},
    catalog::{CRD, Catalog, history},
    detect::version_usage::Inspected,
    judge::{Judge, Novelty, Question, UsageFilter},
    knowledge::Role,
    references::Holder,
    report::{HolderName, output::Report},
};

/// One object that needs an upgrade, because of one API.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Upgrade {
    pub cause: &'static str,
    pub api: Api,
    pub object: HolderName,
}

/// Goes along with a listing.
pub struct Upgrades<'a> {
    judge: Judge<'a>,
    /// What the cluster would serve with the next release of Kubernetes.
    next: Catalog,
    found: Vec<Upgrade>,
}

impl<'a> Upgrades<'a> {
    pub fn new(judge: Judge<'a>) -> Self {
        let inventory = judge.view.catalog.inventory();
        Self {
            judge,
            next: Catalog::new(history::moved_to(inventory, inventory.minor + 1)),
            found: Vec::new(),
        }
    }

    pub fn see(&mut self, holder: Holder<'_>) {
        let next = Some(&self.next);
        let writers = Question::VersionUsages(Inspected::Stored(holder), UsageFilter::Going(next));
        for question in [Question::Standing(holder, next), writers] {
            for judgement in self.judge.ask(question) {
                let api = judgement.finding.api();
                if judgement.novelty == Some(Novelty::New)
                    && self.judge.view.catalog.serves(api)
                    && !self.next.serves(api)
                {
                    self.found.push(Upgrade {
                        cause: "removed_in_next_kubernetes",
                        api: api.owned(),
                        object: HolderName::of(holder),
                    });
                }
            }
        }
    }

    /// Adds what the audit of the same listing has found.
    pub fn finish(mut self, report: &Report) -> Vec<Upgrade> {
        for entry in &report.entries {
            let cause = match entry.reason {
                Reason::AheadOfCrds => "ahead_of_crds",
                Reason::NoController => "no_controller",
                Reason::CrdOutdated if entry.holder.kind == CRD.kind => "old_stored_version",
                _ if entry.role == Role::Requirement
                    && entry.denies()
                    && history::is_custom_group(&entry.api.group) =>
                {
                    "ahead_of_crds"
                }
                _ => continue,
            };
            self.found.push(Upgrade {
                cause,
                api: entry.api.clone(),
                object: entry.holder.clone(),
            });
        }
        for api_service in self.judge.view.catalog.dead_api_services() {
            self.found.push(Upgrade {
                cause: "api_service_down",
                api: api_service.api().owned(),
                object: HolderName::of_api_service(api_service),
            });
        }
        self.found.sort();
        self.found.dedup();
        self.found
    }
}
