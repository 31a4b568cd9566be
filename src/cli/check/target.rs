//! One cluster that the input is checked against, as it is and as it would be with the input.

use crate::{
    api::Api,
    catalog::{CRD, Catalog, CrdChange},
    clock::today,
    helm::Operation,
    judge::{Circumstances, Config, Judge, NamespaceModes, View},
    sources::bundle::{Bundle, InputCrd, Rendering},
};

/// The Helm command that will apply the input.
#[derive(Clone, Copy)]
pub struct HelmCommand<'a> {
    pub operation: Operation,
    pub major_version: u8,
    pub release: Option<&'a str>,
}

/// A cluster, a snapshot, or a release of Kubernetes.
pub struct Target<'a> {
    /// None for a plain Kubernetes release.
    pub name: Option<String>,
    /// Of the objects that name none.
    pub namespace: String,
    pub before: View,
    /// Once all of the input is applied.
    pub after: View,
    /// The changes to the cluster's CRDs, but for those that are part of a release.
    pub changes: Vec<(&'a InputCrd<'a>, CrdChange)>,
    /// The CRDs whose conversion Service is neither in the input nor known to be in the cluster.
    pub without_service: Vec<&'a InputCrd<'a>>,
    /// With the cluster as it is when Helm writes its record.
    pub helm: Option<(Rendering<'a>, View)>,
    today: jiff::civil::Date,
}

/// Whether a CRD of the input would reach the cluster.
fn is_applied(crd: &InputCrd<'_>, helm: Option<HelmCommand<'_>>, before: &Catalog) -> bool {
    let is_passed_over = match helm {
        Some(helm) if crd.chart_file.is_some() => {
            let exists = before.resource(&crd.kind.resource()).is_some();
            helm.operation != Operation::Install || exists && helm.major_version < 4
        }
        _ => false,
    };
    !is_passed_over && before.serves(Api::new(&crd.api_version, CRD.kind))
}

impl<'a> Target<'a> {
    /// `view` is the cluster as it is.
    pub fn new(
        view: View,
        namespace: &str,
        bundle: &'a Bundle<'a>,
        helm: Option<HelmCommand<'_>>,
        config: &Config,
    ) -> Self {
        let before = view.catalog;
        let mut labels = view.namespace_modes.into_labels();
        labels.extend(bundle.namespace_modes.clone());

        let mut applied: Vec<&InputCrd<'_>> = bundle
            .crds
            .iter()
            .filter(|crd| is_applied(crd, helm, &before))
            .collect();
        let kinds = applied.iter().map(|crd| crd.kind.clone());
        let after = View {
            catalog: Catalog::new(before.inventory_with(kinds, &bundle.extensions)),
            namespace_modes: NamespaceModes::Known(labels),
        };

        let mut without_service = applied.clone();
        without_service.retain(|crd| {
            crd.kind
                .conversion_service()
                .is_some_and(|service| !bundle.has_service(service, namespace))
        });

        let helm = helm.map(|command| {
            applied.retain(|crd| crd.chart_file.is_some());
            let at_the_record = View {
                catalog: before.with_crds(applied.iter().map(|crd| crd.kind.clone())),
                namespace_modes: after.namespace_modes.clone(),
            };
            let mut rendering =
                bundle.as_release(command.operation, command.release, &config.rules);
            rendering.release.refuses_unknown_fields = command.major_version >= 4;
            if command.release.is_some() {
                rendering.release.namespace = namespace.into();
            }
            rendering.release.fill_in_defaults(&after.catalog);
            (rendering, at_the_record)
        });

        let mut changes = Vec::new();
        for crd in applied {
            if let Some(mut change) = CrdChange::by_applying(&crd.kind, &before) {
                change.ignored.clone_from(&crd.ignored);
                changes.push((crd, change));
            }
        }
        Self {
            name: None,
            namespace: namespace.into(),
            before: View {
                catalog: before,
                ..View::default()
            },
            after,
            changes,
            without_service,
            helm,
            today: today(),
        }
    }

    /// The judge of an administrator's write to a namespace.
    pub fn judge<'j>(&self, config: &'j Config, view: &'j View, namespace: &'j str) -> Judge<'j> {
        let circumstances = Circumstances {
            namespace,
            today: self.today,
            ..Circumstances::default()
        };
        Judge {
            config,
            view,
            circumstances,
        }
    }
}
