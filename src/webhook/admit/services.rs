//! Warns when a Service or a namespace is deleted that a conversion webhook or an APIService needs.

use super::admission::Admission;
use crate::{
    catalog::{Backed, Catalog},
    cluster::mirror::Scope,
    document::json,
    finding::{ApisToRefresh, ServiceState},
    judge::{Freshness, OldObject, Question},
    references::Holder,
    report::admission::Outcome,
    webhook::review::Request,
};

pub(super) fn backed_by_deleted<'a>(
    request: &Request<'_>,
    catalog: &'a Catalog,
) -> Vec<Backed<'a>> {
    let OldObject::Json(text) = request.old_object() else {
        return Vec::new();
    };
    let Ok(document) = json::parse(text) else {
        return Vec::new();
    };
    let deleted = Holder {
        api: request.api(),
        root: document.root(),
    };
    let (service, release) = (deleted.service_name(), deleted.helm_release());
    let backed = catalog.backed().filter(|backed| match &service {
        // What belongs to the same release goes with it, or was judged at the release's record.
        Some(service) => {
            let is_kept = matches!(backed, Backed::Conversion(kind, _) if kind.helm_owner().is_some_and(|it| it.is_kept));
            backed.service() == service && (release.is_empty() || release != backed.helm_release() || is_kept)
        }
        None => backed.service().namespace == deleted.metadata("name") && !deleted.is_being_deleted(),
    });
    backed.collect()
}

impl Admission<'_> {
    /// The same command may have deleted the CRD or the APIService a moment ago, so those are read afresh.
    pub(super) async fn warn_of_service_delete(&self, request: &Request<'_>) -> Outcome {
        let mut to_refresh = ApisToRefresh::default();
        for backed in backed_by_deleted(
            request,
            &self.live.view.load_full().unwrap_or_default().catalog,
        ) {
            to_refresh.add(match backed {
                Backed::Conversion(kind, _) => kind.at(""),
                Backed::ApiService(api_service) => api_service.api(),
            });
        }
        let scope = Scope::of_write(to_refresh, &request.namespace);
        self.confirm(Some(scope), self.deadline.until_percent(60))
            .await;

        let view = self.live.view.load_full().unwrap_or_default();
        let judge = self.judge(request, &view, Freshness::Trusted);
        let backed = backed_by_deleted(request, &view.catalog).into_iter();
        backed
            .flat_map(|backed| judge.ask(Question::Service(backed, ServiceState::BeingDeleted)))
            .collect()
    }
}
