//! Words for a conversion webhook or an APIService whose Service does not answer.

use crate::{
    catalog::{ApiService, ServiceName},
    finding::ServiceState,
    report::text::{clean, shell_word},
};

/// `what` is the thing that the Service backs.
pub(super) fn cause(what: &str, service: &ServiceName, state: ServiceState) -> String {
    let state = match state {
        ServiceState::Missing => "does not exist",
        ServiceState::BeingDeleted => "goes with this delete",
        ServiceState::NotAnswering => "does not answer",
    };
    format!(
        "The Service of {what}, {}/{}, {state}.",
        clean(&service.namespace),
        clean(&service.name)
    )
}

pub(super) fn mend(api_service: &ApiService, state: ServiceState) -> String {
    let ServiceName { namespace, name } = &api_service.service;
    let delete = format!(
        "`kubectl delete apiservice {}`",
        shell_word(&api_service.name())
    );
    match state {
        ServiceState::Missing => format!(
            "Install the server that brings that Service. If it is gone for good, run {delete}."
        ),
        ServiceState::BeingDeleted => format!("If its server goes for good, also run {delete}."),
        ServiceState::NotAnswering => format!(
            "Bring back the pods behind Service {}/{}. If that server is gone for good, run {delete}.",
            clean(namespace),
            clean(name)
        ),
    }
}
