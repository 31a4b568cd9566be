//! Says what to do about a reference that does not resolve.

use super::text::{self, clean, list, sentences};
use crate::{
    api::{ANY_GROUP, Api, GRAMMAR, version},
    catalog::{Catalog, Kind, Manager, history},
    engine::{
        Fault,
        suggest::{Slip, Suggestion},
    },
    references::{Origin, Reference, Role},
};

pub(super) fn fix(
    reference: &Reference<'_>,
    fault: &Fault,
    suggestion: Option<&Suggestion<'_>>,
    catalog: &Catalog,
) -> String {
    let api = reference.api;
    // A program asks for what it was built for, whatever the annotation says.
    let is_requirement = reference.role == Role::Requirement;
    let write = |kind: &Kind| {
        kind.best_version()
            .map(|version| rewrite(reference, kind.at(version)))
    };
    match fault {
        Fault::Removed(_) | Fault::Deprecated(_) if is_requirement => "Run a newer release of this workload.".into(),
        Fault::Removed(_) => match suggestion {
            Some(suggestion) if suggestion.slip != Slip::OtherGroup => {
                format!("Write {}.", rewrite(reference, suggestion.api()))
            }
            _ => "Remove the reference: this cluster serves no successor of that name.".into(),
        },
        Fault::GroupNotServed | Fault::KindNotServed => match suggestion.map(|s| (s.slip, rewrite(reference, s.api())))
        {
            Some((Slip::Plural, text)) => format!("Write {text}."),
            _ if history::matching(api).next().is_some() => upgrade_kubernetes(),
            Some((Slip::OtherGroup, text)) => {
                format!(
                    "{} Or, if you meant the {} of another group, write {text}.",
                    install(reference, catalog),
                    clean(api.kind)
                )
            }
            Some((Slip::TypoInKind | Slip::TypoInGroup, text)) => format!("Did you mean {text}?"),
            Some((_, text)) => format!("Write {text}."),
            None => install(reference, catalog),
        },
        Fault::VersionNotServed(Some(kind)) => other_version(reference, kind, write(kind).filter(|_| !is_requirement)),
        Fault::VersionNotServed(None) if history::is_builtin_group(api.group) => upgrade_kubernetes(),
        Fault::VersionNotServed(None) => {
            format!("Install a release of that group's CRDs that serves {}.", clean(api.version))
        }
        Fault::WrongCase(kind) => format!("Write {}.", rewrite(reference, Api { kind: &kind.name, ..api })),
        Fault::CoreAlias => format!("Write {}.", rewrite(reference, Api { group: "", ..api })),
        Fault::WrongPlural(..) => "Refer to it in another way, such as by URL or through a Service.".into(),
        Fault::NotEstablished(kind) if kind.refusal().is_some_and(|refusal| refusal.contains("CABundle")) => {
            "Its conversion webhook's caBundle is a placeholder or broken. Remove that caBundle from the CRD, \
             or have cert-manager inject a real one."
                .into()
        }
        Fault::NotEstablished(kind) => {
            format!("Mend that CRD; `kubectl describe crd {}` shows more.", clean(&kind.resource()))
        }
        Fault::NoScale => "Name something that can, such as a Deployment or a StatefulSet.".into(),
        Fault::NoContract(..) | Fault::ContractNotServed(..) => {
            "Upgrade the provider that this CRD came with, to a release made for this cluster's contract.".into()
        }
        Fault::Deprecated(kind) => match write(kind).filter(|_| kind.served().any(|version| !version.deprecated)) {
            Some(text) => format!("Write {text}."),
            None => "Plan to move to its successor.".into(),
        },
        Fault::Unknown if catalog.is_unanswered(api) => "`kubectl get apiservices` shows which.".into(),
        Fault::Unknown | Fault::Unconfirmed => "`kubectl api-resources` lists what is served.".into(),
        Fault::Malformed => match reference.rule().and_then(|rule| rule.text.as_ref()) {
            Some(text) => format!("Write one of: {}.", text.forms.join(", ")),
            None => format!("Write {GRAMMAR}, with commas or spaces between items."),
        },
        Fault::NotAccepted => {
            let accepted: Vec<String> =
                reference.rule().iter().flat_map(|rule| &rule.accepts).map(|a| a.borrowed().item()).collect();
            format!("Name one of: {}.", list(accepted.iter().map(String::as_str)))
        }
    }
}

fn upgrade_kubernetes() -> String {
    "Use a Kubernetes release that has it, and switch it on if it is alpha or beta.".into()
}

fn install(reference: &Reference<'_>, catalog: &Catalog) -> String {
    let api = reference.api;
    let or_check = if matches!(reference.origin, Origin::Image { .. }) {
        ""
    } else {
        ", or check the spelling"
    };
    let group = clean(api.with_version_outside_group().group);
    match api.group {
        _ if api.group.contains('/') => {
            format!("Write only {group} as the group, and install its CRDs if they are missing.")
        }
        "" | ANY_GROUP => {
            "Check the spelling and the group; `kubectl api-resources` lists what is served.".into()
        }
        name if !history::is_custom_group(name) => {
            "Check the spelling; `kubectl api-resources` lists what is served.".into()
        }
        name if catalog.serves_group(name) => {
            format!("Install the CRD for it, which may need a newer release of {group}.")
        }
        _ => format!("Install the CRDs of {group} first{or_check}."),
    }
}

fn other_version(reference: &Reference<'_>, kind: &Kind, rewritten: Option<String>) -> String {
    let wanted = clean(reference.api.version);
    let is_ahead = version::is_newer_than_all(reference.api.version, kind.served_names());
    let Some(crd) = &kind.crd else {
        return rewritten.map_or_else(upgrade_kubernetes, |text| format!("Write {text}."));
    };
    let upgrade = match &crd.manager {
        Some(Manager::Provider(_)) => {
            format!("Your platform manages that CRD: ask it for {wanted}, and do not overwrite it.")
        }
        manager => {
            let how = match manager {
                Some(Manager::HelmRelease(name)) => {
                    format!("It belongs to the Helm release {}.", clean(name))
                }
                Some(Manager::Controller(name)) => format!("It is kept by {}.", clean(name)),
                _ => "`helm upgrade` does not upgrade a chart's crds/ folder.".into(),
            };
            format!(
                "Upgrade that CRD to a release that has {wanted}. {how} {}",
                do_not_delete(kind)
            )
        }
    };
    match (rewritten, is_ahead) {
        (Some(text), true) => format!("Write {text}. Or else: {upgrade}"),
        (Some(text), false) => format!("Write {text}."),
        (None, _) if kind.serving("").is_none() => {
            format!(
                "Set served: true on a version of that CRD. {}",
                do_not_delete(kind)
            )
        }
        (None, true) => upgrade,
        (None, false) => sentences([
            &format!(
                "Run a newer release of this workload, or install a release of that CRD that serves {wanted} too."
            ),
            &do_not_delete(kind),
        ]),
    }
}

pub(super) fn do_not_delete(kind: &Kind) -> String {
    format!(
        "Do not delete the CRD: that deletes every {}.",
        clean(&kind.name)
    )
}

/// The fields to change so that the reference names `target`, under the keys that it uses.
fn rewrite(reference: &Reference<'_>, target: Api<&str>) -> String {
    let (written, keys) = (reference.api, reference.keys);
    if matches!(reference.origin, Origin::Annotation) {
        return clean(
            &Api {
                version: if written.version.is_empty() {
                    ""
                } else {
                    target.version
                },
                ..target
            }
            .item(),
        );
    }
    // A rule may allow both spellings, and the reference has one of them.
    let has_api_version = !keys.api_version.is_empty()
        && (keys.group.is_empty() || reference.node.get(keys.group).is_none());
    let mut changes = Vec::new();
    let mut change = |key: &str, old: &str, new: &str| {
        if !key.is_empty() && old != new {
            changes.push(format!(
                "`{}: {}`",
                clean(key),
                if new.is_empty() {
                    "\"\"".into()
                } else {
                    clean(new)
                }
            ));
        }
    };
    if has_api_version {
        change(
            keys.api_version,
            &written.api_version(),
            &target.api_version(),
        );
    } else {
        change(keys.group, written.group, target.group);
        change(keys.version, written.version, target.version);
    }
    if !reference.names_resource() {
        change(keys.kind, written.kind, target.kind);
    }
    if changes.is_empty() {
        text::api(target)
    } else {
        changes.join(" and ")
    }
}
