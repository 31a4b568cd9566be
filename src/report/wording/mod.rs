//! The sentences for each fault, remedy and leniency. All of them are safe to print.

mod charts;
mod crds;
mod references;
mod remedy;
mod traces;

use super::text::{self, clean, sentences};
use crate::{
    finding::{Evidence, Fault, Finding, Impact, VersionUse, remedy::Remedy},
    judge::{Excuse, Leniency},
};

/// What is wrong.
pub fn cause(finding: &Finding<'_>) -> String {
    match &finding.fault {
        Fault::Unresolved(held, why) => references::cause(&held.reference, why, finding.catalog),
        Fault::StillReferenced(..) => "It still needs this API.".into(),
        Fault::InUse(_, VersionUse::Exact) => "It needs this very version.".into(),
        Fault::InUse(_, VersionUse::Any) => "Any served version will do.".into(),
        Fault::Crd(kind, _, fault) => crds::cause(kind, *fault),
        Fault::UnknownField(_, unknown) => {
            format!("Its CRD has no field {}.", clean(unknown.node.key()))
        }
        Fault::FieldInUse(_, node) => format!(
            "The new CRD has no field {}, so this value would be lost.",
            clean(node.key())
        ),
        Fault::NewFields(new) => charts::new_fields(new),
        Fault::MissingVersion(missing) => charts::cause(missing, finding.catalog),
        Fault::Lingers(lingering) => traces::cause(lingering, finding.catalog),
    }
}

/// Why it matters. Empty where that goes without saying.
pub fn consequence(finding: &Finding<'_>) -> String {
    match &finding.fault {
        Fault::Unresolved(held, why) => references::consequence(&held.reference, why),
        Fault::Lingers(lingering) => traces::consequence(lingering),
        Fault::MissingVersion(_) if finding.impact == Impact::Advisory => {
            "The release may work without it.".into()
        }
        Fault::MissingVersion(_) if finding.evidence == Evidence::Inferred => {
            "The release's role uses it, so its program may crash without it.".into()
        }
        Fault::UnknownField(..) => match finding.in_release {
            Some(within) if within.release.refuses_unknown_fields => {
                "Helm would fail halfway on it.".into()
            }
            Some(_) => "Helm would silently drop it.".into(),
            None => "kubectl fails on it.".into(),
        },
        _ => String::new(),
    }
}

/// What to do, with the advice of the reference's rule.
pub fn fix(finding: &Finding<'_>, remedy: &Remedy<'_>) -> String {
    let advice = match &finding.fault {
        Fault::Unresolved(held, why) if why.is_failure() => {
            held.reference.rule().map(|rule| text::escape(&rule.advice))
        }
        _ => None,
    };
    sentences([&remedy::words(remedy), &advice.unwrap_or_default()])
}

/// Words that follow "allowed:".
pub fn leniency(leniency: Leniency) -> &'static str {
    match leniency {
        Leniency::Exempt => "an exemption applies",
        Leniency::WarnMode => "warn mode",
        Leniency::Edition => "the check is newer than the edition",
        Leniency::Unconfirmed => "not confirmed",
        Leniency::Cautious => "strictness is cautious",
        Leniency::OldFault => "it was so before",
        Leniency::ControllersWrite => "a controller wrote it",
        Leniency::Because(why) => excuse(why),
    }
}

fn excuse(excuse: Excuse) -> &'static str {
    match excuse {
        Excuse::NobodyToRunCommands => "only inferred, and a controller runs Helm",
        Excuse::NoSafeRemedy => "only inferred, with no simple remedy",
        Excuse::Rollback => "this is a rollback",
        Excuse::NoWorkload => "the release has no workload",
        Excuse::AlreadyRuns => "its workloads already run these images",
        Excuse::HookMayWriteCrds => "a hook may upgrade the CRDs",
        Excuse::AllowLabel => "the release has the label gvkguard.io/allow",
        Excuse::IsHook => "a hook may run once the API is there",
        Excuse::MayBeOldFault => "it may have been so before",
        Excuse::HelmIsApplying => "Helm has begun the release",
        Excuse::HelmJob => "a Helm Job of k3s or RKE2 wrote it",
        Excuse::BringsNewerVersion => "the update brings a newer version",
        Excuse::OperatorKeepsCrd => "an operator writes its own CRD",
        Excuse::CrdHasOwner => "the CRD has an owner",
        Excuse::HolderHasController => "a controller owns the holder",
        Excuse::SameRelease => "the holder is in the CRD's own Helm release",
        Excuse::Uninstall => "this looks like an uninstall",
        Excuse::GoesWithOwner => "the holder goes with its owner",
    }
}
