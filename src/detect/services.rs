//! Finds what it means that a Service is missing behind a conversion webhook or an APIService.

use crate::{
    catalog::{Backed, Catalog},
    finding::{CrdFault, Evidence, Fault, Finding, Impact, ServiceState},
};

/// `is_write` is true while Helm or kubectl is at work, and the Service may be the next thing to come.
pub fn unavailable<'a>(
    backed: Backed<'a>,
    state: ServiceState,
    is_write: bool,
    catalog: &'a Catalog,
) -> Option<Finding<'a>> {
    let (fault, is_installed, is_needed) = match backed {
        Backed::Conversion(kind, service) => (
            Fault::Crd(kind, "", CrdFault::ConversionService(service, state)),
            catalog.resource(&kind.resource()).is_some(),
            // With one version there is nothing to convert.
            kind.versions.len() > 1 && kind.crd.as_ref().is_some_and(|crd| !crd.terminating),
        ),
        Backed::ApiService(api_service) => {
            let installed = &catalog.inventory().api_services;
            let is_installed = installed.contains_key(&api_service.api().api_version());
            (Fault::ApiService(api_service, state), is_installed, true)
        }
    };
    let impact = match state {
        ServiceState::BeingDeleted if !is_needed => return None,
        ServiceState::Missing | ServiceState::NotAnswering if is_needed => Impact::Breaks,
        _ => Impact::Advisory,
    };
    // A new CRD or APIService is often applied a step before its server.
    let evidence = if is_installed && !is_write {
        Evidence::Confirmed
    } else {
        Evidence::Doubtful
    };
    Some(Finding::new(fault, impact, catalog).with_evidence(evidence))
}
