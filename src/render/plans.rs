//! Hands each pointer to the code that knows how Flux or Argo CD would render it.

use super::{
    argo, flux,
    index::{Lookup, Pointer, PointerKind},
    job::{Failure, Plan, Work, passed_over},
};

impl Pointer {
    pub fn plans(&self, lookup: &Lookup<'_>) -> Vec<Result<Plan, Failure>> {
        match self.kind {
            PointerKind::Kustomization => vec![flux::kustomization(self, lookup)],
            PointerKind::HelmRelease => vec![flux::helm_release(self, lookup)],
            PointerKind::Application => argo::application(&self.object, lookup.repository),
            PointerKind::ApplicationSet => vec![Ok(Plan::of(Work::ApplicationSet {
                object: self.object.clone(),
                namespace: self.namespace.clone(),
                clusters: argo::clusters_for(&self.object, lookup),
            }))],
            PointerKind::ResourceSet => vec![passed_over("Flux Operator's templates are not run")],
            PointerKind::K3sChart => vec![passed_over("the charts of k3s are not rendered")],
        }
    }
}
