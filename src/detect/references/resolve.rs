//! Looks a reference up in the catalog, the way its controller would.

use std::sync::Arc;

use super::contract;
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, history},
    finding::Unresolved,
    knowledge::{Rule, rule::Resolve},
    references::{Choices, Reference},
};

/// Why the reference does not resolve, or None if it does.
pub fn resolve(reference: &Reference<'_>, catalog: &Catalog) -> Option<Unresolved> {
    let mut api = reference.api;
    // In `Deployment.apps`, what was taken for a subresource was meant as the group.
    if reference.malformed.is_some()
        || !reference.subresource.is_empty() && catalog.serves_group(reference.subresource)
    {
        return Some(Unresolved::Malformed);
    }
    if let Some(choices) = &reference.choices
        && is_among(choices, reference, catalog)
    {
        return None;
    }
    if api.kind.is_empty() {
        return (!catalog.serves(api)).then(|| why_absent(api, None, catalog));
    }
    let is_alias = matches!(api.group, "core" | "v1")
        && catalog
            .kinds_called(api.kind)
            .iter()
            .any(|k| k.group.is_empty());
    if is_alias {
        api.group = "";
    }
    let Some(kind) = find_kind(api, reference.names_resource(), catalog) else {
        return Some(why_absent(api, None, catalog));
    };
    match resolve_in_kind(reference, api, kind, catalog) {
        None | Some(Unresolved::Deprecated(_)) if is_alias => Some(Unresolved::CoreAlias),
        fault => fault,
    }
}

fn is_among(choices: &Choices<'_>, reference: &Reference<'_>, catalog: &Catalog) -> bool {
    let (Choices { groups, versions }, kind) = (choices, reference.api.kind);
    catalog.kinds_called(kind).iter().any(|candidate| {
        (candidate.name == kind || reference.names_resource())
            && (groups.is_empty() || groups.contains(candidate.group.as_str()))
            && candidate
                .served_names()
                .any(|version| versions.is_empty() || versions.contains(version))
    })
}

/// Ranks a kind by exact spelling, then by being served at the version, then by being served at all.
fn fit(kind: &Kind, api: Api<&str>) -> (bool, bool, bool) {
    (
        kind.name == api.kind,
        kind.serving(api.version).is_some(),
        kind.serving("").is_some(),
    )
}

/// The kind that fits best, in another case or by its plural if need be.
fn find_kind<'c>(api: Api<&str>, by_resource: bool, catalog: &'c Catalog) -> Option<&'c Arc<Kind>> {
    match catalog.kinds(api.group, api.kind) {
        [] => {}
        [only] => return Some(only),
        several => return several.iter().max_by_key(|kind| fit(kind, api)),
    }
    catalog
        .kinds_called(api.kind)
        .iter()
        .filter(|kind| api.group == ANY_GROUP || kind.group == api.group)
        .filter(|kind| by_resource || kind.name.eq_ignore_ascii_case(api.kind))
        .max_by_key(|kind| fit(kind, api))
}

fn resolve_in_kind(
    reference: &Reference<'_>,
    api: Api<&str>,
    kind: &Arc<Kind>,
    catalog: &Catalog,
) -> Option<Unresolved> {
    if kind.refusal().is_some() {
        return Some(Unresolved::NotEstablished(kind.clone()));
    }
    let written = kind.serving(api.version);
    if kind.serving("").is_none() || written.is_none() && !reference.ignores_version() {
        return Some(why_absent(api, Some(kind), catalog));
    }

    let is_miscased = kind.name != api.kind && !reference.names_resource();
    if let Some(rule) = reference.rule() {
        if let Some(why) = unmet_demand(rule, api, kind, catalog) {
            return Some(why);
        }
        if !is_miscased && !is_accepted(rule, kind) {
            return Some(Unresolved::NotAccepted);
        }
    }
    match written {
        _ if is_miscased => Some(Unresolved::WrongCase(kind.clone())),
        None => Some(why_absent(api, Some(kind), catalog)),
        Some(version) if version.deprecated && !api.version.is_empty() => {
            Some(Unresolved::Deprecated(kind.clone()))
        }
        Some(_) => None,
    }
}

/// What the controller asks of a kind, beyond that it is served.
fn unmet_demand(
    rule: &Rule,
    api: Api<&str>,
    kind: &Arc<Kind>,
    catalog: &Catalog,
) -> Option<Unresolved> {
    let scales = if rule.resolve.ignores_version() {
        kind.served().any(|version| version.scale)
    } else {
        kind.serving(api.version)
            .is_some_and(|version| version.scale)
    };
    if rule.scale && !scales {
        return Some(Unresolved::NoScale);
    }
    if let Some(why) = contract::check(rule, kind, catalog) {
        return Some(why);
    }
    let plural = guessed_plural(rule.resolve, api.kind)?;
    (plural != kind.plural).then(|| Unresolved::WrongPlural(kind.clone(), plural))
}

fn is_accepted(rule: &Rule, kind: &Kind) -> bool {
    rule.accepts.is_empty()
        || rule
            .accepts
            .iter()
            .any(|accepted| accepted.borrowed().covers(kind.at("")))
}

fn why_absent(api: Api<&str>, kind: Option<&Arc<Kind>>, catalog: &Catalog) -> Unresolved {
    if catalog.is_unanswered(api) {
        Unresolved::Unanswered
    } else if catalog.may_hide(api) {
        Unresolved::Unknown
    } else if let Some(minor) = history::removed_by(api, catalog.inventory().minor) {
        Unresolved::Removed(minor)
    } else if kind.is_some() {
        Unresolved::VersionNotServed(kind.cloned())
    } else if !catalog.serves_group(api.group) && api.group != ANY_GROUP {
        let refused = catalog
            .kinds_in(api.group)
            .iter()
            .find(|kind| api.kind.is_empty() && kind.refusal().is_some());
        refused
            .cloned()
            .map_or(Unresolved::GroupNotServed, Unresolved::NotEstablished)
    } else if api.kind.is_empty() {
        Unresolved::VersionNotServed(None)
    } else {
        Unresolved::KindNotServed
    }
}

fn guessed_plural(resolve: Resolve, kind: &str) -> Option<String> {
    let lower = matches!(resolve, Resolve::Guess | Resolve::GuessSimple)
        .then(|| kind.to_ascii_lowercase())?;
    Some(match lower.strip_suffix('y') {
        Some(stem) if resolve == Resolve::Guess => format!("{stem}ies"),
        _ if resolve == Resolve::Guess && lower.ends_with("endpoints") => lower,
        _ if lower.ends_with('s') => lower + "es",
        _ => lower + "s",
    })
}
