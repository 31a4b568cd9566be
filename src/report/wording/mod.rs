//! The sentences for each fault, remedy and allowance. All of them are safe to print.

mod charts;
mod crds;
mod references;
mod remedy;
mod services;
mod version_usage;
mod workloads;

use super::text::{self, clean, sentences};
use crate::{
    finding::{Evidence, Fault, Finding, Sign, VersionUse, remedy::Remedy},
    judge::Allowance,
};
pub use remedy::APPLY_ON_THE_SERVER;

/// What is wrong.
pub fn cause(finding: &Finding<'_>) -> String {
    match &finding.fault {
        Fault::Unresolved(held, why) => references::cause(&held.reference, why, finding.catalog),
        Fault::StillReferenced(..) => "It still needs this API.".into(),
        Fault::InUse(_, VersionUse::Exact) => "It needs this very version.".into(),
        Fault::InUse(_, VersionUse::Any) => "Any served version will do.".into(),
        Fault::Crd(kind, _, fault) => crds::cause(kind, *fault, finding.in_release.is_some()),
        Fault::UnknownField(_, unknown) => {
            format!("Its CRD has no field {}.", clean(unknown.node.key()))
        }
        Fault::FieldInUse(.., misfit) => crds::misfit(*misfit),
        Fault::RefusedValue(..) => "Only the chart's copy of its CRD takes this value.".into(),
        Fault::OutdatedCrds(crds) => charts::outdated(crds),
        Fault::AheadOfCrds(_, value, _, sign) => workloads::cause(*value, *sign),
        Fault::ApiService(it, state) => services::cause("its APIService", &it.service, *state),
        Fault::MissingVersion(missing) => charts::cause(missing, finding.catalog),
        Fault::UsesVersion(usage) => version_usage::cause(usage, finding.catalog),
    }
}

/// Why it matters. Empty where that goes without saying.
pub fn consequence(finding: &Finding<'_>) -> String {
    match &finding.fault {
        Fault::Unresolved(held, why) => references::consequence(&held.reference, why),
        Fault::UsesVersion(usage) => version_usage::consequence(usage),
        Fault::MissingVersion(_) if finding.evidence == Evidence::Inferred => {
            "The release's role uses it, so its program may crash without it.".into()
        }
        Fault::OutdatedCrds(crds) if crds.is_for_controller => {
            "The release's controller writes that status, and the API server would drop or refuse it.".into()
        }
        Fault::RefusedValue(..) => "Helm would fail halfway on it.".into(),
        Fault::AheadOfCrds(.., Sign::Role) => "Its program may crash without it.".into(),
        Fault::ApiService(..) => "Discovery then fails for some clients, and no namespace can be deleted.".into(),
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
pub fn allowance(allowance: Allowance) -> &'static str {
    match allowance {
        Allowance::Exempt => "an exemption applies",
        Allowance::WarnMode => "warn mode",
        Allowance::AllowLabel => "the release has the label gvkguard.io/allow",
        Allowance::Confirmed => "this change is confirmed",
        Allowance::Managed => "its owner or the platform manages the CRD",
        Allowance::SoBefore => "it was so before",
        Allowance::NobodyCouldAct => "nobody could act on a denial",
        Allowance::UnderWay => "an operation is under way",
        Allowance::MayBeFixed => "the same change may fix it",
        Allowance::Unconfirmed => "it could not be confirmed",
    }
}
