//! Hands each pointer to the code that knows how Flux or Argo CD would render it.

use super::{
    argo, flux,
    index::{Lookup, Pointer, PointerKind},
    job::{Failure, Plan, passed_over},
};

impl Pointer {
    pub fn plans(&self, lookup: &Lookup<'_>) -> Vec<Result<Plan, Failure>> {
        match self.kind {
            PointerKind::Kustomization => vec![flux::kustomization(self, lookup)],
            PointerKind::HelmRelease => vec![flux::helm_release(self, lookup)],
            PointerKind::Application => argo::application(&self.object, lookup.repository),
            PointerKind::ApplicationSet => vec![passed_over("its generators are not run")],
        }
    }
}
