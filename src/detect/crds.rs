//! Finds the faults of CRDs themselves: as they stand, and in a change to one.

use crate::{
    catalog::{Catalog, CrdChange, Kind},
    finding::{CrdFault, Fault, Finding, Impact, SECOND_EDITION},
};

/// A version of a kind whose conversion webhook failed.
pub struct FailedConversion {
    pub version: String,
    /// In the API server's words.
    pub error: String,
}

/// Why the API server would refuse the change.
pub fn refusals<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut faults = Vec::new();
    for version in change.dropped_stored_versions() {
        faults.push((version, CrdFault::DropsStoredVersion(change)));
    }
    for field in changed_fixed_fields(change) {
        faults.push(("", CrdFault::ChangesFixedField(field)));
    }

    let mut findings = Vec::new();
    for (version, fault) in faults {
        let fault = Fault::Crd(&change.before, version, fault);
        findings.push(Finding {
            edition: SECOND_EDITION,
            ..Finding::new(fault, Impact::Refused, catalog)
        });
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

/// The versions that the change takes away, for where nobody looks at who uses them.
pub fn losses<'a>(change: &'a CrdChange, catalog: &'a Catalog) -> Vec<Finding<'a>> {
    let mut findings = Vec::new();
    for version in change.lost_versions() {
        if change
            .dropped_stored_versions()
            .all(|refused| refused != version)
        {
            let fault = Fault::Crd(&change.before, version, CrdFault::DropsServedVersion);
            findings.push(Finding::new(fault, Impact::Advisory, catalog));
        }
    }
    findings
}

/// What is wrong with a CRD in a cluster.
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
