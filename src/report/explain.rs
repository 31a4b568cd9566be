//! Says what is wrong with a reference. [`super::remedy`] says what to do.

use super::{
    remedy,
    text::{self, clean, list, sentences},
};
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, history},
    engine::{
        Fault, Finding,
        suggest::{Slip, Suggestion, suggest},
    },
    references::{Origin, Reference, Role},
};

/// The cause and the fix.
pub(super) fn explain(finding: &Finding<'_>, catalog: &Catalog) -> (String, String) {
    let Finding {
        reference, fault, ..
    } = finding;
    // What an image needs is a fact, not a spelling.
    let is_spelled = !matches!(reference.origin, Origin::Image { .. });
    let suggestion = match fault {
        Fault::Removed(_) => suggest(reference.api, catalog),
        Fault::GroupNotServed | Fault::KindNotServed if is_spelled => {
            suggest(reference.api, catalog)
        }
        _ => None,
    };
    let cause = sentences([
        &cause(reference, fault, suggestion.as_ref(), catalog),
        &consequence(reference, fault),
    ]);
    let advice = reference.rule().filter(|_| {
        !matches!(
            fault,
            Fault::Unknown | Fault::Unconfirmed | Fault::Deprecated(_)
        )
    });
    let advice = advice
        .map(|rule| text::escape(&rule.advice))
        .unwrap_or_default();
    (
        cause,
        sentences([
            &remedy::fix(reference, fault, suggestion.as_ref(), catalog),
            &advice,
        ]),
    )
}

pub(super) fn subject(kind: &Kind) -> String {
    if kind.crd.is_some() {
        format!("CRD {}", clean(&kind.resource()))
    } else {
        "This cluster".into()
    }
}

fn cause(
    reference: &Reference<'_>,
    fault: &Fault,
    suggestion: Option<&Suggestion<'_>>,
    catalog: &Catalog,
) -> String {
    let api = reference.api;
    match fault {
        Fault::Removed(minor) => format!("Kubernetes removed it in 1.{minor}."),
        Fault::GroupNotServed | Fault::KindNotServed => absence(reference, suggestion, catalog),
        Fault::VersionNotServed(Some(kind)) => sentences([
            &other_versions(api.version, kind, catalog),
            &built_in_state(api, catalog),
        ]),
        Fault::VersionNotServed(None) => {
            format!(
                "That group is served only at {}.",
                list(catalog.served_versions(api.group))
            )
        }
        Fault::WrongCase(kind) => {
            format!(
                "The kind is spelled {}; case matters to many controllers.",
                clean(&kind.name)
            )
        }
        Fault::CoreAlias => format!(
            "The core group's name is the empty string, not \"{}\".",
            clean(api.group)
        ),
        Fault::WrongPlural(kind, guess) => {
            format!(
                "The controller will ask for \"{}\", but the resource is called \"{}\".",
                clean(guess),
                clean(&kind.plural)
            )
        }
        Fault::NotEstablished(kind) => {
            let refusal = text::escape(&text::cut(kind.refusal().unwrap_or_default(), 200));
            format!(
                "{} exists, but the API server refuses to serve it ({refusal}).",
                subject(kind)
            )
        }
        Fault::NoScale => "It cannot be scaled: it has no scale subresource.".into(),
        Fault::NoContract(kind, labels) => {
            let has = list(
                kind.crd
                    .iter()
                    .flat_map(|crd| crd.version_labels.keys())
                    .map(String::as_str),
            );
            let has = if has.is_empty() {
                has
            } else {
                format!(" (it has only {has})")
            };
            let labels = labels
                .iter()
                .map(|label| clean(label))
                .collect::<Vec<_>>()
                .join(" or ");
            let lacks = if kind.crd.is_some() {
                format!("{} lacks", subject(kind))
            } else {
                "It has no CRD with".into()
            };
            format!(
                "{lacks} the contract label {labels}{has}, so the controller cannot use this provider."
            )
        }
        Fault::ContractNotServed(kind, label, version) => format!(
            "{} serves only {}, but its contract label {} makes the controller use {}.",
            subject(kind),
            list(kind.served_names()),
            clean(label),
            clean(version)
        ),
        Fault::Deprecated(kind) => {
            match history::matching(kind.at(api.version)).find_map(|builtin| builtin.removed) {
                Some(minor) => format!("It is deprecated, and Kubernetes 1.{minor} removes it."),
                None => format!("{} marks this version as deprecated.", subject(kind)),
            }
        }
        Fault::Unknown if catalog.is_unanswered(api) => {
            "Not checked: the APIService that may serve it does not answer.".into()
        }
        Fault::Unknown => "Not checked: the cluster's CRDs are not known.".into(),
        Fault::Unconfirmed => {
            "It seems not to be served, but that is unknown: the API server could not be asked."
                .into()
        }
        Fault::Malformed => match (reference.malformed, reference.subresource) {
            (Some(item), _) => format!("\"{}\" does not name an API.", clean(item)),
            (None, group) => format!(
                "\"{}\" is read as a subresource here, not as a group.",
                clean(group)
            ),
        },
        Fault::NotAccepted => {
            "It is served, but the controller does not take that kind here.".into()
        }
    }
}

fn absence(
    reference: &Reference<'_>,
    suggestion: Option<&Suggestion<'_>>,
    catalog: &Catalog,
) -> String {
    let api = reference.api;
    let built_in = built_in_state(api, catalog);
    match suggestion.map(|suggestion| suggestion.slip) {
        _ if api.group.contains('/') => "The group has a version inside it.".into(),
        Some(Slip::Plural) => "That is the plural; the kind's own name is needed.".into(),
        _ if api.group.is_empty()
            && catalog.serves_group(api.version)
            && !api.version.is_empty() =>
        {
            "The apiVersion has a group and no version.".into()
        }
        _ if !built_in.is_empty() => built_in,
        _ if reference.choices.is_some() => {
            "None of the listed groups and versions has this kind.".into()
        }
        Some(Slip::MissingGroup) => {
            "No group is given, which means the core group, and that has no such kind.".into()
        }
        _ if api.group == ANY_GROUP => "No group on this cluster has such a kind.".into(),
        _ if api.group.is_empty() => "The core group has no such kind.".into(),
        _ if !catalog.serves_group(api.group) => "This cluster has no such API group.".into(),
        _ => {
            let served = catalog
                .kinds_in(api.group)
                .iter()
                .filter(|kind| kind.serving("").is_some());
            format!(
                "That group has no such kind here, only {}.",
                list(served.map(|kind| kind.name.as_str()))
            )
        }
    }
}

/// Why a built-in API that is not removed is missing all the same.
fn built_in_state(api: Api<&str>, catalog: &Catalog) -> String {
    let minor = catalog.inventory().minor;
    if history::matching(api).any(|builtin| builtin.exists_in(minor)) {
        return format!("Kubernetes 1.{minor} has that API, but it is switched off.");
    }
    let introduced = history::matching(api)
        .map(|builtin| builtin.introduced)
        .filter(|first| *first > minor)
        .min();
    introduced
        .map(|first| format!("It came with Kubernetes 1.{first}, and this is 1.{minor}."))
        .unwrap_or_default()
}

pub(super) fn other_versions(version: &str, kind: &Kind, catalog: &Catalog) -> String {
    let served = match list(kind.served_names()) {
        names if names.is_empty() => "no version".into(),
        names => format!("only {names}"),
    };
    let sibling = catalog
        .kinds_in(&kind.group)
        .iter()
        .find(|other| kind.crd.is_some() && other.serving(version).is_some());
    let aside = match sibling {
        _ if kind.versions.iter().any(|defined| defined.name == version) => {
            format!(" ({} has served: false)", clean(version))
        }
        Some(other) if !version.is_empty() => {
            format!(
                " ({} in that group already has {})",
                clean(&other.name),
                clean(version)
            )
        }
        _ => String::new(),
    };
    format!("{} serves {served}{aside}.", subject(kind))
}

fn consequence(reference: &Reference<'_>, fault: &Fault) -> String {
    match (reference.origin, reference.role, fault) {
        (
            Origin::Image {
                image,
                judged_as: None,
            },
            ..,
        ) => format!("The image {} needs it.", clean(image)),
        (
            Origin::Image {
                judged_as: Some(release),
                ..
            },
            ..,
        ) => {
            format!("Release {} of this image needs it.", clean(release))
        }
        (_, _, Fault::Unknown | Fault::Unconfirmed | Fault::Deprecated(_) | Fault::Malformed) => {
            String::new()
        }
        (_, Role::Selector, _) => "So this selects nothing.".into(),
        _ => String::new(),
    }
}
