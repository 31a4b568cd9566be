//! Asks a live cluster whether the faults in a log still stand, where its catalog cannot tell.

use std::collections::BTreeSet;

use super::{Cluster, holders::Depth};
use crate::{
    catalog::{Backed, Catalog, Kind},
    explain::{LoggedError, Probes},
    references::field_managers,
};

impl Cluster {
    pub async fn probe(&self, errors: &[LoggedError], catalog: &Catalog) -> Probes {
        let mut probes = Probes::default();
        let mut backed = Vec::from_iter(catalog.dead_api_services().map(Backed::ApiService));
        for error in errors {
            match error {
                LoggedError::Conversion(api) => {
                    for kind in catalog.kinds(&api.group, &api.kind) {
                        backed.extend(Backed::of_crd(kind));
                        self.probe_webhook(kind, &mut probes).await;
                    }
                }
                LoggedError::DroppedVersion(api) => {
                    for kind in catalog
                        .kinds_in(&api.group)
                        .iter()
                        .filter(|it| !it.defines(&api.version))
                    {
                        self.probe_managed_fields(kind, &mut probes).await;
                    }
                }
                _ => {}
            }
        }
        let missing = self.without_service(backed, None, &mut Vec::new()).await;
        probes.missing_services = missing.iter().map(|it| it.service().clone()).collect();
        probes
    }

    /// Without an object there is nothing to convert, and so nothing to learn.
    async fn probe_webhook(&self, kind: &Kind, probes: &mut Probes) {
        if probes.fails_to_convert.contains_key(&kind.resource()) {
            return;
        }
        let mut fails = None;
        for version in kind.served_names() {
            match self.has_object(kind, version, "").await {
                Err(error) if error.is_about_conversion() => fails = Some(true),
                Ok(true) => fails = fails.or(Some(false)),
                _ => {}
            }
        }
        probes
            .fails_to_convert
            .extend(fails.map(|fails| (kind.resource(), fails)));
    }

    async fn probe_managed_fields(&self, kind: &Kind, probes: &mut Probes) {
        let mut dropped = BTreeSet::new();
        let listing = self.visit_kind(kind, "", Depth::Metadata, |object| {
            let versions = field_managers(object).map(|it| it.api.version);
            dropped.extend(versions.filter(|it| !kind.defines(it)).map(String::from));
        });
        if listing.await.is_ok() {
            probes.dropped_versions.insert(kind.resource(), dropped);
        }
    }
}
