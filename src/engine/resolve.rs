//! Looks a reference up in the catalog, the way its controller would.

use std::sync::Arc;

use super::contract;
use crate::{
    api::{ANY_GROUP, Api, Reason},
    catalog::{Catalog, Kind, Version, history},
    references::{Choices, Reference, rule::Resolve},
};

#[derive(Clone, Debug)]
pub enum Fault {
    /// By Kubernetes 1.N.
    Removed(u32),
    GroupNotServed,
    KindNotServed,
    /// The kind is served at other versions; without one, the group is.
    VersionNotServed(Option<Arc<Kind>>),
    WrongCase(Arc<Kind>),
    /// `core` or `v1` for the core group.
    CoreAlias,
    /// The controller will ask for this plural, which is not the kind's.
    WrongPlural(Arc<Kind>, String),
    NotEstablished(Arc<Kind>),
    NoScale,
    /// None of these labels is on the CRD.
    NoContract(Arc<Kind>, Vec<String>),
    /// This label picks this version, which is not served.
    ContractNotServed(Arc<Kind>, String, String),
    Deprecated(Arc<Kind>),
    Unknown,
    /// Absent from the catalog, but the API server could not be asked again.
    Unconfirmed,
    Malformed,
    /// Served, but not among the kinds that the controller takes.
    NotAccepted,
}

impl Fault {
    pub fn reason(&self) -> Reason {
        match self {
            Self::Removed(_) => Reason::Removed,
            Self::GroupNotServed | Self::CoreAlias => Reason::GroupNotServed,
            Self::KindNotServed | Self::WrongCase(_) | Self::WrongPlural(..) => {
                Reason::KindNotServed
            }
            Self::VersionNotServed(_) => Reason::VersionNotServed,
            Self::NotEstablished(_) => Reason::NotEstablished,
            Self::NoScale => Reason::NoScaleSubresource,
            Self::NoContract(..) | Self::ContractNotServed(..) => Reason::ContractMismatch,
            Self::Deprecated(_) => Reason::Deprecated,
            Self::Unknown | Self::Unconfirmed => Reason::Unknown,
            Self::Malformed | Self::NotAccepted => Reason::Malformed,
        }
    }
}

pub(super) fn resolve(reference: &Reference<'_>, catalog: &Catalog) -> Option<Fault> {
    let mut api = reference.api;
    // In `Deployment.apps`, what was taken for a subresource was meant as the group.
    if reference.malformed.is_some()
        || !reference.subresource.is_empty() && catalog.serves_group(reference.subresource)
    {
        return Some(Fault::Malformed);
    }
    if let Some(choices) = &reference.choices
        && is_among(choices, api.kind, catalog)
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
        None | Some(Fault::Deprecated(_)) if is_alias => Some(Fault::CoreAlias),
        fault => fault,
    }
}

fn is_among(choices: &Choices<'_>, kind: &str, catalog: &Catalog) -> bool {
    let Choices { groups, versions } = choices;
    catalog.kinds_called(kind).iter().any(|candidate| {
        candidate.name == kind
            && (groups.is_empty() || groups.contains(candidate.group.as_str()))
            && candidate
                .served_names()
                .any(|version| versions.is_empty() || versions.contains(version))
    })
}

/// The kind that fits best: served at the version, else served at all; spelled alike, else in another case.
fn find_kind<'c>(api: Api<&str>, by_resource: bool, catalog: &'c Catalog) -> Option<&'c Arc<Kind>> {
    let fit = |kind: &&Arc<Kind>| {
        (
            kind.name == api.kind,
            kind.serving(api.version).is_some(),
            kind.serving("").is_some(),
        )
    };
    let spelled_alike = catalog.kinds(api.group, api.kind).iter().max_by_key(fit);
    spelled_alike.or_else(|| {
        let in_group = catalog
            .kinds_called(api.kind)
            .iter()
            .filter(|kind| api.group == ANY_GROUP || kind.group == api.group);
        in_group
            .filter(|kind| by_resource || kind.name.eq_ignore_ascii_case(api.kind))
            .max_by_key(fit)
    })
}

fn resolve_in_kind(
    reference: &Reference<'_>,
    api: Api<&str>,
    kind: &Arc<Kind>,
    catalog: &Catalog,
) -> Option<Fault> {
    if kind.refusal().is_some() {
        return Some(Fault::NotEstablished(kind.clone()));
    }
    let rule = reference.rule();
    let resolve = rule.map_or(Resolve::Exact, |rule| rule.resolve);
    let written = kind.serving(api.version);
    if kind.serving("").is_none() || written.is_none() && !ignores_version(resolve) {
        return Some(why_absent(api, Some(kind), catalog));
    }
    let is_miscased = kind.name != api.kind && !reference.names_resource();
    if let Some(rule) = rule {
        let scales = |version: &Version| {
            version.scale && (ignores_version(resolve) || Some(version) == written)
        };
        if rule.scale && !kind.served().any(scales) {
            return Some(Fault::NoScale);
        }
        if let Some(fault) = contract::check(rule, kind, catalog) {
            return Some(fault);
        }
        if let Some(plural) =
            guessed_plural(resolve, api.kind).filter(|plural| *plural != kind.plural)
        {
            return Some(Fault::WrongPlural(kind.clone(), plural));
        }
        if !is_miscased
            && !rule.accepts.is_empty()
            && !rule
                .accepts
                .iter()
                .any(|ok| ok.borrowed().covers(kind.at("")))
        {
            return Some(Fault::NotAccepted);
        }
    }
    match written {
        _ if is_miscased => Some(Fault::WrongCase(kind.clone())),
        None => Some(why_absent(api, Some(kind), catalog)),
        Some(version) => {
            (version.deprecated && !api.version.is_empty()).then(|| Fault::Deprecated(kind.clone()))
        }
    }
}

pub(super) fn ignores_version(resolve: Resolve) -> bool {
    matches!(resolve, Resolve::AnyVersion | Resolve::Contract)
}

fn why_absent(api: Api<&str>, kind: Option<&Arc<Kind>>, catalog: &Catalog) -> Fault {
    if catalog.may_hide(api) {
        Fault::Unknown
    } else if let Some(minor) = history::removed_by(api, catalog.inventory().minor) {
        Fault::Removed(minor)
    } else if kind.is_some() {
        Fault::VersionNotServed(kind.cloned())
    } else if !catalog.serves_group(api.group) && api.group != ANY_GROUP {
        let refused = catalog
            .kinds_in(api.group)
            .iter()
            .find(|kind| api.kind.is_empty() && kind.refusal().is_some());
        refused
            .cloned()
            .map_or(Fault::GroupNotServed, Fault::NotEstablished)
    } else if api.kind.is_empty() {
        Fault::VersionNotServed(None)
    } else {
        Fault::KindNotServed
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
