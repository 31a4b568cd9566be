//! Decides whether an unresolved reference breaks its controller, may work, or is not reported.

use crate::{
    api::{Api, version},
    catalog::{
        Catalog, history,
        suggest::{Slip, suggest},
    },
    finding::{Impact, Unresolved},
    knowledge::{
        Role, RuleSet,
        rule::{Case, Severity},
    },
    references::{Origin, Reference},
};

/// Returns None if nothing should be reported.
pub(super) fn of(
    reference: &Reference<'_>,
    why: &Unresolved,
    rules: &RuleSet,
    catalog: &Catalog,
) -> Option<Impact> {
    let is_guessed = matches!(reference.origin, Origin::Shape) || reference.role == Role::Selector;
    if is_guessed && reference.malformed.is_none() && rules.is_look_alike(reference.api) {
        return None;
    }
    let by_origin = match reference.origin {
        Origin::Rule(rule) => {
            let for_reason = rule.severity.get(&why.reason()).copied();
            for_reason.or(rule.warn_only.then_some(Severity::Warn))
        }
        Origin::Shape if is_file_format(reference, why, catalog) => Some(Severity::Silent),
        Origin::Shape => doubt_about_shape(reference, catalog),
        // A project deprecates its own versions while it still uses them, and no user can help that.
        Origin::Image(_) if matches!(why, Unresolved::Deprecated(kind) if kind.crd.is_some()) => {
            Some(Severity::Silent)
        }
        Origin::Image(need) => need.doubt.map(|_| Severity::Warn),
        _ => None,
    };
    match by_origin.unwrap_or_else(|| by_role(reference, why, catalog)) {
        Severity::Deny if matches!(reference.origin, Origin::Itself) => Some(Impact::Refused),
        Severity::Deny => Some(Impact::Breaks),
        Severity::Warn => Some(Impact::Advisory),
        Severity::Silent => None,
    }
}

fn by_role(reference: &Reference<'_>, why: &Unresolved, catalog: &Catalog) -> Severity {
    match reference.role {
        _ if still_works(reference, why, catalog) => Severity::Warn,
        _ if may_arrive_later(reference, why, catalog) => Severity::Warn,
        Role::Target | Role::Owner | Role::Requirement => Severity::Deny,
        // A group that is missing altogether may be about to be installed.
        Role::Created if !matches!(why, Unresolved::GroupNotServed) => Severity::Deny,
        _ => Severity::Warn,
    }
}

/// Whether the controller may well cope.
fn still_works(reference: &Reference<'_>, why: &Unresolved, catalog: &Catalog) -> bool {
    let (api, rule) = (reference.api, reference.rule());
    let is_own_type = matches!(reference.origin, Origin::Itself);
    match why {
        _ if !why.is_failure() => true,
        Unresolved::NotAccepted => true,
        Unresolved::WrongCase(_) if is_own_type => false,
        Unresolved::WrongCase(kind) => match rule.map_or(Case::Any, |rule| rule.case) {
            Case::Any => true,
            Case::Mapper => api.kind == kind.name.to_ascii_lowercase(),
            Case::Strict => false,
        },
        Unresolved::CoreAlias => {
            let aliases = rule.and_then(|rule| rule.core_aliases.as_ref());
            !is_own_type
                && aliases.is_none_or(|aliases| aliases.iter().any(|alias| alias == api.group))
        }
        Unresolved::Removed(_) | Unresolved::VersionNotServed(_) => {
            let mut namesakes = catalog.kinds_called(api.kind).iter();
            reference.ignores_version()
                && namesakes.any(|kind| kind.group == api.group && kind.serving("").is_some())
        }
        _ => false,
    }
}

/// Whether the missing CRD may be on its way, from something that is applied with the holder.
fn may_arrive_later(reference: &Reference<'_>, why: &Unresolved, catalog: &Catalog) -> bool {
    let api = reference.api;
    let Some(late) = reference
        .rule()
        .and_then(|rule| rule.may_arrive_later.as_ref())
    else {
        return false;
    };
    if !history::is_custom_group(api.group) {
        return false;
    }
    let is_late_kind = late.kinds.iter().any(|pattern| pattern.matches(api.kind));
    match why {
        Unresolved::KindNotServed | Unresolved::VersionNotServed(_) if is_late_kind => true,
        Unresolved::KindNotServed => {
            let is_slip = suggest(api, catalog).is_some_and(|meant| meant.kind.group == api.group);
            !is_slip
                && !late
                    .except_in_groups
                    .iter()
                    .any(|pattern| pattern.matches(api.group))
        }
        _ => false,
    }
}

/// Controllers decode their settings from objects of types that no CRD defines. Such an object has
/// no name, and is either called a config or has settings beside its type.
fn is_file_format(reference: &Reference<'_>, why: &Unresolved, catalog: &Catalog) -> bool {
    let api = reference.api;
    let is_config = ["Config", "Configuration"]
        .iter()
        .any(|end| api.kind.ends_with(end));
    let has_settings = reference.role == Role::Embedded && reference.node.children().count() > 2;
    matches!(why, Unresolved::GroupNotServed)
        && history::is_custom_group(api.group)
        && !reference.names_an_object()
        && (is_config || has_settings)
        && suggest(api, catalog).is_none_or(|meant| meant.slip == Slip::OtherGroup)
}

/// Lowers the severity of a shape spelled unlike any Kubernetes API, since other systems have kinds too.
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
