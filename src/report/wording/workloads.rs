//! Words for a workload that is newer than its CRDs.

use crate::{
    api::{Api, release::Numbers},
    document::Node,
    finding::Sign,
    references::IGNORE,
    report::text::clean,
};

pub(super) fn release([major, minor, patch]: Numbers) -> String {
    format!("{major}.{minor}.{patch}")
}

pub(super) fn cause(value: Node<'_>, sign: Sign<'_>) -> String {
    match sign {
        Sign::Role => {
            "The workload's account reconciles this kind, and the cluster has no CRD for it.".into()
        }
        Sign::Label(kind, lead) => format!(
            "The workload is labelled {}, and CRD {} still {}.",
            release(lead.later),
            clean(&kind.resource()),
            release(lead.earlier)
        ),
        Sign::NewMinor => format!(
            "{} is a new minor release, and its CRDs were not written since the last one.",
            clean(value.as_str().unwrap_or_default())
        ),
    }
}

pub(super) fn apply_crds(optional: Option<Api<&str>>) -> String {
    let apply = "Apply the CRDs of this release with `gvkguard crds apply FILE --write`.";
    match optional.and_then(Api::narrowest_pattern) {
        Some(item) => format!(
            "{apply} If the kind is optional, annotate the workload: {IGNORE}={}",
            clean(&item)
        ),
        None => apply.into(),
    }
}
