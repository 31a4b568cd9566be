//! References whose version is not written, but read from a label on the CRD.

use std::sync::Arc;

use super::Fault;
use crate::{
    api::version,
    catalog::{Catalog, CustomKinds, Kind},
    references::{Rule, rule::Resolve},
};

pub(super) fn check(rule: &Rule, kind: &Arc<Kind>, catalog: &Catalog) -> Option<Fault> {
    let mut contracts = rule.contract.iter();
    let contract = contracts.find(|contract| {
        contract
            .if_served
            .as_ref()
            .is_none_or(|api| catalog.serves(api.borrowed()))
    })?;
    if kind.crd.is_none() && catalog.inventory().custom_kinds == CustomKinds::FromDiscovery {
        return Some(Fault::Unknown);
    }
    let read = |label| Some((label, kind.crd.as_ref()?.version_labels.get(label)?));
    let Some((label, versions)) = contract.labels.iter().find_map(read) else {
        return Some(Fault::NoContract(kind.clone(), contract.labels.clone()));
    };
    // The controller takes the highest and tries no other.
    let picked = version::highest(versions.split('_'))?;
    let fails = rule.resolve == Resolve::Contract && kind.serving(picked).is_none();
    fails.then(|| Fault::ContractNotServed(kind.clone(), label.clone(), picked.into()))
}
