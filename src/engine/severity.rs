//! Whether a fault is worth a denial, a warning or nothing, before anyone's circumstances count.

use super::{Engine, Fault, policy::Verdict, resolve::ignores_version};
use crate::{
    api::{Api, version},
    catalog::{Catalog, history},
    references::{
        Origin, Reference, Role,
        rule::{Case, Severity},
    },
};

pub(super) fn verdict(
    reference: &Reference<'_>,
    fault: &Fault,
    engine: Engine<'_>,
) -> Option<Verdict> {
    let is_guessed = matches!(reference.origin, Origin::Shape) || reference.role == Role::Selector;
    if is_guessed && reference.malformed.is_none() && engine.rules.is_look_alike(reference.api) {
        return None;
    }
    let by_role = match reference.role {
        _ if still_works(reference, fault, engine.catalog) => Severity::Warn,
        Role::Target | Role::Owner | Role::Requirement => Severity::Deny,
        // A group that is missing altogether may be about to be installed.
        Role::Created if !matches!(fault, Fault::GroupNotServed) => Severity::Deny,
        _ => Severity::Warn,
    };
    let severity = match reference.origin {
        Origin::Rule(rule) => match rule.severity.get(&fault.reason()) {
            Some(severity) => *severity,
            None if rule.warn_only => Severity::Warn,
            None => by_role,
        },
        Origin::Image {
            judged_as: Some(_), ..
        } => Severity::Warn,
        Origin::Shape => doubt_about_shape(reference, engine.catalog).unwrap_or(by_role),
        _ => by_role,
    };
    match severity {
        Severity::Deny => Some(Verdict::Deny),
        Severity::Warn => Some(Verdict::Warn),
        Severity::Silent => None,
    }
}

/// Whether the controller may well cope.
fn still_works(reference: &Reference<'_>, fault: &Fault, catalog: &Catalog) -> bool {
    let (api, rule) = (reference.api, reference.rule());
    let is_own_type = matches!(reference.origin, Origin::Itself);
    match fault {
        Fault::Unknown | Fault::Unconfirmed | Fault::Deprecated(_) | Fault::NotAccepted => true,
        Fault::WrongCase(_) if is_own_type => false,
        Fault::WrongCase(kind) => match rule.map_or(Case::Any, |rule| rule.case) {
            Case::Any => true,
            Case::Mapper => api.kind == kind.name.to_ascii_lowercase(),
            Case::Strict => false,
        },
        Fault::CoreAlias => {
            let aliases = rule.and_then(|rule| rule.core_aliases.as_ref());
            !is_own_type
                && aliases.is_none_or(|aliases| aliases.iter().any(|alias| alias == api.group))
        }
        Fault::Removed(_) | Fault::VersionNotServed(_) => {
            let mut namesakes = catalog.kinds_called(api.kind).iter();
            rule.is_some_and(|rule| ignores_version(rule.resolve))
                && namesakes.any(|kind| kind.group == api.group && kind.serving("").is_some())
        }
        _ => false,
    }
}

/// Other systems have groups, versions and kinds too. This lowers a shape that is spelled unlike any Kubernetes API.
fn doubt_about_shape(reference: &Reference<'_>, catalog: &Catalog) -> Option<Severity> {
    let Api {
        group,
        version,
        kind,
    } = reference.api.with_version_outside_group();
    let is_capital = kind.starts_with(|c: char| c.is_ascii_uppercase());
    let is_known_kind = !catalog.kinds_called(kind).is_empty();
    let is_known_group =
        !group.is_empty() && (history::is_builtin_group(group) || catalog.serves_group(group));
    if is_known_group || is_known_kind && (is_capital || group.is_empty() && version == "v1") {
        return None;
    }
    let is_possible_group =
        group.contains('.') || matches!((group, version), ("" | "core", "v1" | ""));
    let is_possible_kind =
        is_capital || reference.names_resource() && (is_known_kind || !group.is_empty());
    match (is_possible_group, is_possible_kind) {
        _ if !version.is_empty() && !version::is_version(version) => Some(Severity::Silent),
        (true, true) => None,
        (false, false) => Some(Severity::Silent),
        _ => Some(Severity::Warn),
    }
}
