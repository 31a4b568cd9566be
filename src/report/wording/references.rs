//! Says what is wrong with a reference.

use crate::{
    api::{ANY_GROUP, Api},
    catalog::{
        Catalog, Kind, history,
        suggest::{Slip, Suggestion},
    },
    finding::{Unresolved, remedy::suggestion},
    knowledge::Role,
    references::{Doubt, ImageNeed, Origin, Reference},
    report::text::{self, clean, list, sentences},
};

fn subject(kind: &Kind) -> String {
    if kind.crd.is_some() {
        format!("CRD {}", clean(&kind.resource()))
    } else {
        "This cluster".into()
    }
}

/// Why the reference does not resolve.
pub(super) fn cause(reference: &Reference<'_>, why: &Unresolved, catalog: &Catalog) -> String {
    let api = reference.api;
    match why {
        Unresolved::Removed(minor) => format!("Kubernetes removed it in 1.{minor}."),
        Unresolved::GroupNotServed | Unresolved::KindNotServed => {
            absence(reference, suggestion(reference, why, catalog), catalog)
        }
        Unresolved::VersionNotServed(Some(kind)) => sentences([
            &other_versions(api.version, kind, catalog),
            &built_in_state(api, catalog),
        ]),
        Unresolved::VersionNotServed(None) => {
            format!(
                "That group is served only at {}.",
                list(catalog.served_versions(api.group))
            )
        }
        Unresolved::WrongCase(kind) => {
            format!(
                "The kind is spelled {}; case matters to many controllers.",
                clean(&kind.name)
            )
        }
        Unresolved::CoreAlias => format!(
            "The core group's name is the empty string, not \"{}\".",
            clean(api.group)
        ),
        Unresolved::WrongPlural(kind, guess) => {
            format!(
                "The controller will ask for \"{}\", but the resource is called \"{}\".",
                clean(guess),
                clean(&kind.plural)
            )
        }
        Unresolved::NotEstablished(kind) => {
            let refusal = text::escape(&text::cut(kind.refusal().unwrap_or_default(), 200));
            format!(
                "{} exists, but the API server refuses to serve it ({refusal}).",
                subject(kind)
            )
        }
        Unresolved::NoScale => "It cannot be scaled: it has no scale subresource.".into(),
        Unresolved::NoContract(kind, labels) => no_contract(kind, labels),
        Unresolved::ContractNotServed(kind, label, version) => format!(
            "{} serves only {}, but its contract label {} makes the controller use {}.",
            subject(kind),
            list(kind.served_names()),
            clean(label),
            clean(version)
        ),
        Unresolved::Deprecated(kind) => {
            match history::matching(kind.at(api.version)).find_map(|builtin| builtin.removed) {
                Some(minor) => format!("It is deprecated, and Kubernetes 1.{minor} removes it."),
                None => format!("{} marks this version as deprecated.", subject(kind)),
            }
        }
        Unresolved::Unanswered => {
            "Not checked: the APIService that may serve it does not answer.".into()
        }
        Unresolved::Unknown => "Not checked: the cluster's CRDs are not known.".into(),
        Unresolved::Unconfirmed => {
            "It seems not to be served, but that is unknown: the API server could not be asked."
                .into()
        }
        Unresolved::Malformed => match (reference.malformed, reference.subresource) {
            (Some(item), _) => format!("\"{}\" does not name an API.", clean(item)),
            (None, group) => format!(
                "\"{}\" is read as a subresource here, not as a group.",
                clean(group)
            ),
        },
        Unresolved::NotAccepted => {
            "It is served, but the controller does not take that kind here.".into()
        }
    }
}

fn absence(
    reference: &Reference<'_>,
    suggestion: Option<Suggestion<'_>>,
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
        // The other kinds would only help with a slip, and a program makes none.
        _ if matches!(reference.origin, Origin::Image(_) | Origin::Log) => {
            "That group has no such kind here.".into()
        }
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

/// What a kind is served at, given that `version` is not.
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
        _ if kind.defines(version) => {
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

fn no_contract(kind: &Kind, labels: &[String]) -> String {
    let wanted: Vec<String> = labels.iter().map(|label| clean(label)).collect();
    let (lacks, present) = match &kind.crd {
        Some(crd) => (
            format!("{} lacks", subject(kind)),
            list(crd.version_labels.keys().map(String::as_str)),
        ),
        None => ("It has no CRD with".into(), String::new()),
    };
    let aside = if present.is_empty() {
        present
    } else {
        format!(" (it has only {present})")
    };
    format!(
        "{lacks} the contract label {}{aside}, so the controller cannot use this provider.",
        wanted.join(" or ")
    )
}

/// Who needs the API, or what its absence does.
pub(super) fn consequence(reference: &Reference<'_>, why: &Unresolved) -> String {
    let selects_nothing = reference.role == Role::Selector
        && why.is_failure()
        && !matches!(why, Unresolved::Malformed);
    match reference.origin {
        Origin::Image(need) => who_needs(need),
        _ if selects_nothing => "So this selects nothing.".into(),
        _ => String::new(),
    }
}

fn who_needs(need: ImageNeed<'_>) -> String {
    let who = match need.judged_as {
        Some(release) => format!("Release {} of this image", clean(release)),
        None => format!("The image {}", clean(need.image)),
    };
    match need.doubt {
        None => format!("{who} needs it."),
        Some(Doubt::ScaledToZero) => format!("{who} needs it, once it is scaled up."),
        Some(Doubt::Setting) => {
            format!("{who} may need it, by a setting that the pod does not show.")
        }
        Some(Doubt::Unconfirmed) => format!("{who} may need it."),
    }
}
