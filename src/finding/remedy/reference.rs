//! Picks the remedy for a reference that does not resolve.

use super::{Remedy, Rewrite};
use crate::{
    api::{ANY_GROUP, Api, version},
    catalog::{
        Catalog, Kind, history,
        suggest::{Slip, Suggestion, suggest},
    },
    finding::{ServiceState, Unresolved},
    knowledge::Role,
    references::{Origin, Reference},
};

/// The served API that a reference was probably meant to name.
pub fn suggestion<'c>(
    reference: &Reference<'_>,
    why: &Unresolved,
    catalog: &'c Catalog,
) -> Option<Suggestion<'c>> {
    match why {
        Unresolved::Removed(_) => suggest(reference.api, catalog),
        Unresolved::GroupNotServed | Unresolved::KindNotServed if is_spelled(reference) => {
            suggest(reference.api, catalog)
        }
        _ => None,
    }
}

/// What a program needs is a fact, so it cannot be misspelled.
fn is_spelled(reference: &Reference<'_>) -> bool {
    !matches!(reference.origin, Origin::Image(_) | Origin::Log)
}

/// A program asks for what it was built for, whatever the annotation says.
fn is_requirement(reference: &Reference<'_>) -> bool {
    reference.role == Role::Requirement
}

pub(super) fn remedy<'a>(
    reference: &Reference<'a>,
    why: &'a Unresolved,
    catalog: &'a Catalog,
) -> Remedy<'a> {
    let api = reference.api;
    let suggestion = suggestion(reference, why, catalog);
    match why {
        Unresolved::Removed(_) | Unresolved::Deprecated(_) if is_requirement(reference) => {
            Remedy::RunNewerWorkload
        }
        Unresolved::Removed(_) => match suggestion {
            Some(suggestion) if suggestion.slip != Slip::OtherGroup => {
                Remedy::Write(Rewrite::of(reference, suggestion.api()))
            }
            _ => Remedy::RemoveReference,
        },
        Unresolved::GroupNotServed | Unresolved::KindNotServed => {
            for_absent_kind(reference, suggestion, catalog)
        }
        Unresolved::VersionNotServed(Some(kind)) => for_absent_version(reference, kind),
        Unresolved::VersionNotServed(None) if history::is_builtin_group(api.group) => {
            Remedy::UpgradeKubernetes
        }
        Unresolved::VersionNotServed(None) => Remedy::InstallVersion(api.version),
        Unresolved::WrongCase(kind) => Remedy::Write(Rewrite::of(
            reference,
            Api {
                kind: &kind.name,
                ..api
            },
        )),
        Unresolved::CoreAlias => Remedy::Write(Rewrite::of(reference, Api { group: "", ..api })),
        Unresolved::WrongPlural(..) => Remedy::ReferAnotherWay,
        Unresolved::NotEstablished(kind) => match kind.refusal() {
            Some(refusal) if refusal.contains("CABundle") => Remedy::MendCaBundle,
            _ => Remedy::MendCrd(kind),
        },
        Unresolved::NoScale => Remedy::NameScalableKind,
        Unresolved::NoContract(..) | Unresolved::ContractNotServed(..) => Remedy::UpgradeProvider,
        Unresolved::Deprecated(kind) => for_deprecated_version(reference, kind),
        Unresolved::Unanswered => match catalog.dead_api_service_of(api) {
            Some(dead) => Remedy::MendApiService(dead, ServiceState::NotAnswering),
            None => Remedy::InspectApiServices,
        },
        Unresolved::Unknown | Unresolved::Unconfirmed => Remedy::InspectApiResources,
        Unresolved::Malformed => match reference.rule().and_then(|rule| rule.text.as_ref()) {
            Some(text) => Remedy::UseOneOfForms(&text.forms),
            None => Remedy::UseGrammar,
        },
        Unresolved::NotAccepted => {
            Remedy::NameOneOf(reference.rule().map_or(&[], |rule| &rule.accepts))
        }
    }
}

fn for_absent_kind<'a>(
    reference: &Reference<'a>,
    suggestion: Option<Suggestion<'_>>,
    catalog: &Catalog,
) -> Remedy<'a> {
    let is_built_in = history::matching(reference.api).next().is_some();
    let guess =
        suggestion.map(|suggestion| (suggestion.slip, Rewrite::of(reference, suggestion.api())));
    match guess {
        Some((Slip::Plural, rewrite)) => Remedy::Write(rewrite),
        _ if is_built_in => Remedy::UpgradeKubernetes,
        Some((Slip::OtherGroup, rewrite)) => Remedy::OrOtherGroup(
            Box::new(install(reference, catalog)),
            reference.api.kind,
            rewrite,
        ),
        Some((Slip::TypoInKind | Slip::TypoInGroup, rewrite)) => Remedy::MaybeWrite(rewrite),
        Some((_, rewrite)) => Remedy::Write(rewrite),
        None => install(reference, catalog),
    }
}

fn install<'a>(reference: &Reference<'a>, catalog: &Catalog) -> Remedy<'a> {
    match reference.api.group {
        group if group.contains('/') => {
            Remedy::SplitGroup(reference.api.with_version_outside_group().group)
        }
        "" | ANY_GROUP => Remedy::CheckSpellingAndGroup,
        group if !history::is_custom_group(group) => Remedy::CheckSpelling,
        group if catalog.serves_group(group) => Remedy::InstallKind(group),
        group if is_spelled(reference) => Remedy::InstallGroupOrCheckSpelling(group),
        group => Remedy::InstallGroup(group),
    }
}

fn for_absent_version<'a>(reference: &Reference<'a>, kind: &'a Kind) -> Remedy<'a> {
    let wanted = reference.api.version;
    let mut instead = kind.best_version_for(wanted);
    if kind.crd.is_some() {
        instead = instead.or_else(|| kind.best_version());
    }
    let rewrite = instead
        .filter(|_| !is_requirement(reference))
        .map(|version| Rewrite::of(reference, kind.at(version)));
    if kind.crd.is_none() {
        return rewrite.map_or(Remedy::UpgradeKubernetes, Remedy::Write);
    }

    let is_ahead = version::is_newer_than_all(wanted, kind.served_names());
    match rewrite {
        Some(rewrite) if is_ahead => {
            Remedy::WriteOrElse(rewrite, Box::new(Remedy::UpgradeCrd(kind, wanted)))
        }
        Some(rewrite) => Remedy::Write(rewrite),
        None if kind.serving("").is_none() => Remedy::ServeSomeVersion(kind),
        None if is_ahead => Remedy::UpgradeCrd(kind, wanted),
        None => Remedy::NewerWorkloadOrOlderCrd(kind, wanted),
    }
}

fn for_deprecated_version<'a>(reference: &Reference<'a>, kind: &Kind) -> Remedy<'a> {
    let successor = kind
        .best_version_for(reference.api.version)
        .and_then(|name| kind.serving(name));
    match successor {
        Some(version) if !version.deprecated => {
            Remedy::Write(Rewrite::of(reference, kind.at(&version.name)))
        }
        _ => Remedy::PlanForSuccessor,
    }
}
