//! Finds the references that depend on a given API, served or not.

use crate::{
    api::{ANY_GROUP, Api},
    catalog::Catalog,
    finding::{Fault, Finding, Held, Impact, VersionUse},
    knowledge::RuleSet,
    references::{self, Holder, Reference},
};

pub fn uses_of<'a>(
    wanted: Api<&'a str>,
    holder: Holder<'a>,
    rules: &'a RuleSet,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Finding<'a>> {
    references::find(holder, rules).filter_map(move |reference| {
        let version_use = version_use(&reference, wanted, catalog)?;
        let evidence = super::references::evidence(&reference);
        let fault = Fault::InUse(Held { holder, reference }, version_use);
        Some(Finding {
            evidence,
            ..Finding::new(fault, Impact::Advisory, catalog)
        })
    })
}

/// Returns None if the reference has nothing to do with `wanted`.
fn version_use(
    reference: &Reference<'_>,
    wanted: Api<&str>,
    catalog: &Catalog,
) -> Option<VersionUse> {
    let mut api = reference.api;
    let in_wanted_group = catalog
        .kinds_called(api.kind)
        .iter()
        .find(|kind| kind.group == wanted.group);
    if let Some(choices) = &reference.choices {
        if choices.groups.contains(wanted.group) && in_wanted_group.is_some() {
            api.group = wanted.group;
        }
        if choices.versions.contains(wanted.version) {
            api.version = wanted.version;
        }
    }
    match in_wanted_group {
        // A plural, or a kind in another case.
        Some(kind) => api.kind = &kind.name,
        None if api.group == ANY_GROUP || reference.malformed.is_some() => return None,
        // All of a group version is needed, and so is each of its kinds.
        None if api.kind.is_empty() => api.kind = wanted.kind,
        None => {}
    }
    let version_use = if api.version.is_empty() || reference.ignores_version() {
        VersionUse::Any
    } else {
        VersionUse::Exact
    };
    wanted.covers(api).then_some(version_use)
}
