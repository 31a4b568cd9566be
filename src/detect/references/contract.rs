//! References whose version is not written, but read from a label on the CRD.

use std::sync::Arc;

use crate::{
    api::version,
    catalog::{Catalog, CustomKinds, Kind},
    finding::Unresolved,
    knowledge::{Rule, rule::Resolve},
};

/// Why the controller cannot pick a served version of `kind`, if its rule has a contract.
pub(super) fn check(rule: &Rule, kind: &Arc<Kind>, catalog: &Catalog) -> Option<Unresolved> {
    let mut contracts = rule.contract.iter();
    let contract = contracts.find(|contract| {
        contract
            .if_served
            .as_ref()
            .is_none_or(|api| catalog.serves(api.borrowed()))
    })?;
    if kind.crd.is_none() && catalog.inventory().custom_kinds == CustomKinds::FromDiscovery {
        return Some(Unresolved::Unknown);
    }
    let Some((label, versions)) = first_label(kind, &contract.labels) else {
        return Some(Unresolved::NoContract(
            kind.clone(),
            contract.labels.clone(),
        ));
    };
    // The controller takes the highest and tries no other.
    let picked = version::highest(versions.split('_'))?;
    let fails = rule.resolve == Resolve::Contract && kind.serving(picked).is_none();
    fails.then(|| Unresolved::ContractNotServed(kind.clone(), label.clone(), picked.into()))
}

/// The first of `labels` that the CRD has, with its value.
fn first_label<'a>(kind: &'a Kind, labels: &[String]) -> Option<(&'a String, &'a String)> {
    let on_crd = &kind.crd.as_ref()?.version_labels;
    labels.iter().find_map(|label| on_crd.get_key_value(label))
}
