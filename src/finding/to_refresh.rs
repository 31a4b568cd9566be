//! The APIs that a denial takes to be as the catalog has them, and that must be read afresh first.

use std::collections::BTreeSet;

use super::Finding;
use crate::api::{ANY_GROUP, Api, Reason};

const MAX_APIS: usize = 256;
/// No group, version and kind that the API server accepts are this long.
const MAX_BYTES: usize = 400;

/// A bounded set of APIs. An empty kind stands for all kinds of its group.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ApisToRefresh {
    apis: BTreeSet<Api>,
    /// There were too many to keep, so any API may be among them.
    has_overflowed: bool,
}

impl ApisToRefresh {
    pub fn add(&mut self, api: Api<&str>) {
        if api.group.len() + api.version.len() + api.kind.len() > MAX_BYTES {
            return;
        }
        let api = api.owned();
        if self.apis.len() < MAX_APIS {
            self.apis.insert(api);
        } else if !self.apis.contains(&api) {
            self.has_overflowed = true;
        }
    }

    pub fn add_group(&mut self, group: &str) {
        self.add(Api {
            group,
            version: "",
            kind: "",
        });
    }

    /// Adds the APIs whose CRDs could fix the finding.
    pub fn add_finding(&mut self, finding: &Finding<'_>) {
        if self.has_overflowed || !finding.a_crd_could_fix() {
            return;
        }
        let mut api = finding.api();
        let reference = finding.reference();
        if reference.is_some_and(|reference| reference.choices.is_some()) {
            (api.group, api.version) = (ANY_GROUP, "");
        }
        self.add(api);

        // Which contract holds depends on what else is served.
        if finding.reason() == Reason::ContractMismatch
            && let Some(rule) = reference.and_then(|reference| reference.rule())
        {
            for api in rule
                .contract
                .iter()
                .flat_map(|contract| &contract.if_served)
            {
                self.add(api.borrowed());
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.has_overflowed |= other.has_overflowed;
        for api in other.apis() {
            self.add(api);
        }
    }

    pub fn apis(&self) -> impl Iterator<Item = Api<&str>> {
        self.apis.iter().map(Api::borrowed)
    }

    /// Whether there were more than [`Self::apis`] gives.
    pub fn has_overflowed(&self) -> bool {
        self.has_overflowed
    }

    /// Whether no change to the cluster's APIs could matter.
    pub fn is_empty(&self) -> bool {
        self.apis.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_api_too_many_overflows_and_a_merge_keeps_that() {
        let mut to_refresh = ApisToRefresh::default();
        for n in (0..MAX_APIS).chain([0]) {
            to_refresh.add_group(&format!("g{n}.example"));
        }
        assert!(!to_refresh.has_overflowed());
        to_refresh.add_group("more.example");

        let mut merged = ApisToRefresh::default();
        merged.merge(&to_refresh);
        assert!(merged.has_overflowed() && merged.apis().count() == MAX_APIS);
    }
}
