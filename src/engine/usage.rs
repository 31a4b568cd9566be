//! Whether a reference depends on a given API, served or not.

use super::resolve::ignores_version;
use crate::{
    api::{ANY_GROUP, Api},
    catalog::Catalog,
    references::Reference,
};

/// None if the reference has nothing to do with `wanted`, else whether it needs the version that it names.
pub fn minds_version(
    reference: &Reference<'_>,
    wanted: Api<&str>,
    catalog: &Catalog,
) -> Option<bool> {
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
    let minds = !api.version.is_empty()
        && !reference
            .rule()
            .is_some_and(|rule| ignores_version(rule.resolve));
    wanted.covers(api).then_some(minds)
}
