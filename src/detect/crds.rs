//! Finds the faults of CRDs themselves: as they stand, and in a change to one.

use crate::{
    catalog::{Catalog, CrdChange, Kind, MANY_FIELDS},
    document::Node,
    finding::{CrdFault, Evidence, Fault, Finding, Impact},
    references::Holder,
};

/// A version of a kind whose conversion webhook failed.
pub struct FailedConversion {
    pub version: String,
    /// The error is in the API server's words.
    pub error: String,
}

/// Why the API server would refuse the change.
pub fn refusals<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut faults = Vec::new();
    for version in change.dropped_stored_versions() {
        faults.push((version, CrdFault::DropsStoredVersion));
    }
    for field in changed_fixed_fields(change) {
        faults.push(("", CrdFault::ChangesFixedField(field)));
    }

    let mut findings = Vec::new();
    for (version, fault) in faults {
        let fault = Fault::Crd(&change.before, version, fault);
        findings.push(Finding::new(fault, Impact::Refused, catalog));
    }
    findings
}

/// See `ValidateCustomResourceDefinitionSpecUpdate` in kubernetes/apiextensions-apiserver.
fn changed_fixed_fields(change: &CrdChange) -> Vec<&'static str> {
    let mut fields = Vec::new();
    // The server lets a CRD that it never established change at will.
    if let Some(after) = &change.after
        && change.before.refusal().is_none()
    {
        if after.namespaced != change.before.namespaced {
            fields.push("spec.scope");
        }
        if after.name != change.before.name {
            fields.push("spec.names.kind");
        }
    }
    fields
}

/// The versions that an update takes away, for where nobody looks at who uses them.
pub fn lost_versions<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for version in change.lost_versions() {
        // The loss of the newest version is a downgrade, and is told as one.
        if change.after.is_some()
            && change.lost_newest_version() != Some(version)
            && change
                .dropped_stored_versions()
                .all(|refused| refused != version)
        {
            let fault = Fault::Crd(&change.before, version, CrdFault::DropsServedVersion);
            findings.push(Finding::new(fault, Impact::Advisory, catalog));
        }
    }
    findings
}

/// The clearest sign, if there is one, that an update puts an older CRD over a newer one.
pub fn downgrade<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Option<Finding<'a>> {
    let (before, after) = (&change.before, change.after.as_ref()?);
    let dropped = change.dropped_fields.len();
    let (version, fault) = if let Some(lead) = before.release_lead_over(after) {
        ("", CrdFault::LowersRelease(lead))
    } else if let Some(newest) = change.lost_newest_version() {
        (newest, CrdFault::DropsNewestVersion)
    } else if dropped >= MANY_FIELDS
        && dropped > after.fields_lacking_in(before).len()
        && after.release_lead_over(before).is_none()
        && !change.brings_newer_version()
    {
        ("", CrdFault::DropsManyFields(change))
    } else {
        return None;
    };
    let finding = Finding::new(Fault::Crd(before, version, fault), Impact::Breaks, catalog);
    Some(finding.with_evidence(Evidence::Doubtful))
}

/// Whether Argo CD applies an object of any size with that sync option. See
/// `SyncOptionServerSideApply` in gitops-engine/pkg/sync/sync_context.go of argoproj/argo-cd.
pub fn lifts_size_limit(sync_option: &str) -> bool {
    matches!(sync_option, "ServerSideApply=true" | "Replace=true")
}

/// Checks the size of a CRD that kubectl or Argo CD may apply on the client.
pub fn too_large_to_apply<'a>(
    kind: &'a Kind,
    crd: Holder<'_>,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    /// This is `TotalAnnotationSizeLimitB` in pkg/api/validation of kubernetes/apimachinery.
    const MAX_ANNOTATION_BYTES: usize = 256 << 10;

    let options = crd.annotation_text("argocd.argoproj.io/sync-options");
    let mut options = options.split(',').map(str::trim);
    if options.any(lifts_size_limit) || !crd.root.is_shallow() {
        return None;
    }
    let json = crd.root.to_plain().to_string();
    // Go writes each of these as six bytes.
    let escapes = 5 * json.matches(['<', '>', '&']).count();
    let own: usize = crd
        .root
        .children_at(&["metadata", "annotations"])
        .map(Node::weight)
        .sum();
    let bytes = json.len() + escapes + own;
    let fault = Fault::Crd(kind, "", CrdFault::TooLargeToApply(bytes));
    (bytes > MAX_ANNOTATION_BYTES).then(|| Finding::new(fault, Impact::Advisory, catalog))
}

pub fn standing<'a>(
    kind: &'a Kind,
    failures: &'a [FailedConversion],
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for version in kind.stored_versions() {
        if version != kind.storage_version() {
            let fault = Fault::Crd(kind, version, CrdFault::StaleStoredVersion);
            findings.push(Finding::new(fault, Impact::Advisory, catalog));
        }
    }
    for failure in failures {
        let fault = Fault::Crd(
            kind,
            &failure.version,
            CrdFault::ConversionFailing(&failure.error),
        );
        findings.push(Finding::new(fault, Impact::Breaks, catalog));
    }
    findings
}
