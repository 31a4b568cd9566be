//! The Helm guard: would this release run on the CRDs that the cluster has?

mod record;
mod release;

use std::{collections::HashSet, sync::Arc};

use crate::{
    api::{Api, Reason, version},
    catalog::{Catalog, Kind, Manager},
    document::json,
    engine::{
        Engine, Finding,
        policy::{Circumstances, Denial, Guard, Leniency, Policy, Verdict},
    },
    references::{Holder, images::release_numbers},
};
pub use record::{MAX_BYTES, Record, read};
pub use release::{CrdFile, Operation, Release, Workload, images_of};

pub const ALLOW_LABEL: &str = "gvkguard.io/allow";
const SECRET: Api<&str> = Api {
    group: "",
    version: "v1",
    kind: "Secret",
};

/// Why applying a chart's CRD file could do harm.
pub enum Hazard<'a> {
    Provider(&'a Kind, &'a str),
    ClusterIsNewer(&'a Kind),
    LosesStoredVersion(&'a Kind, &'a str),
}

impl CrdFile {
    /// Looks at every CRD in the file, since kubectl applies them all.
    pub fn hazard<'a>(&self, catalog: &'a Catalog) -> Option<Hazard<'a>> {
        self.crds.iter().find_map(|in_chart| {
            let in_cluster = catalog.resource(&in_chart.resource())?;
            let crd = in_cluster.crd.as_ref()?;
            let bundle = |kind: &Kind| {
                release_numbers(
                    kind.crd
                        .as_ref()?
                        .bundle_version
                        .as_ref()?
                        .split('-')
                        .next()?,
                    0,
                )
            };
            let is_newer = in_cluster
                .served_names()
                .any(|name| version::is_newer_than_all(name, in_chart.served_names()))
                || bundle(in_cluster)
                    .zip(bundle(in_chart))
                    .is_some_and(|(cluster, chart)| cluster > chart);
            let lost = crd
                .stored_versions
                .iter()
                .find(|stored| in_chart.versions.iter().all(|v| v.name != **stored));
            match &crd.manager {
                Some(Manager::Provider(mark)) => Some(Hazard::Provider(in_cluster, mark)),
                _ if is_newer => Some(Hazard::ClusterIsNewer(in_cluster)),
                _ => lost.map(|version| Hazard::LosesStoredVersion(in_cluster, version)),
            }
        })
    }
}

/// A version that the chart's `crds/` has and the cluster lacks.
pub struct MissingVersion<'a> {
    pub file: &'a CrdFile,
    pub in_chart: &'a Kind,
    pub in_cluster: Option<&'a Arc<Kind>>,
    pub version: &'a str,
    pub verdict: Verdict,
}

pub enum HelmFinding<'a> {
    Requirement(&'a Workload, &'a Finding<'a>),
    MissingVersion(MissingVersion<'a>),
}

impl Release {
    /// The file in `crds/` that would serve this API.
    pub fn supplier(&self, api: Api<&str>) -> Option<&CrdFile> {
        let serves = |kind: &Arc<Kind>| {
            kind.served_names()
                .any(|version| api.covers(kind.at(version)))
        };
        self.crd_files
            .iter()
            .find(|file| file.crds.iter().any(serves))
    }

    /// Why nothing about this release can deny.
    pub fn leniency(&self) -> Option<&'static str> {
        if self.operation == Operation::Rollback {
            Some("this is a rollback")
        } else if self.workloads.is_empty() {
            Some("the release has no workload")
        } else if self.already_runs {
            Some("its workloads already run these images")
        } else if self.hook_may_write_crds() {
            Some("a hook may upgrade the CRDs")
        } else {
            self.is_allowed_by_label
                .then_some("the release has the label gvkguard.io/allow")
        }
    }

    pub fn decide(
        &self,
        api: Api<&str>,
        reason: Reason,
        policy: &Policy,
        circumstances: &Circumstances<'_>,
    ) -> Verdict {
        let denial = Denial {
            guard: Guard::Helm,
            holder: SECRET,
            helm_release: &self.name,
            api,
            reason,
        };
        self.leniency().map_or_else(
            || policy.decide(&denial, circumstances),
            |why| Verdict::Lenient(Leniency::Because(why)),
        )
    }

    pub fn missing_versions<'a>(
        &'a self,
        engine: Engine<'a>,
        circumstances: &'a Circumstances<'a>,
    ) -> impl Iterator<Item = MissingVersion<'a>> {
        let crds = self
            .crd_files
            .iter()
            .flat_map(|file| file.crds.iter().map(move |crd| (file, crd.as_ref())));
        // The same CRD may be in the manifest too, where Helm does upgrade it.
        let crds = crds.filter(|(_, crd)| !self.manifest_crds.contains_key(&crd.resource()));
        crds.filter_map(move |(file, in_chart)| {
            let in_cluster = engine.catalog.resource(&in_chart.resource());
            let storage = in_chart.crd.as_ref()?.storage_version.as_str();
            let is_missing = |name: &&str| {
                !engine.catalog.serves(in_chart.at(name))
                    && !engine.catalog.may_hide(in_chart.at(name))
            };
            let version = in_chart
                .served_names()
                .filter(is_missing)
                .max_by_key(|name| *name == storage)?;
            let verdict = if in_cluster.is_some() && version == storage && self.grants(in_chart) {
                self.decide(
                    in_chart.at(version),
                    Reason::CrdOutdated,
                    engine.policy,
                    circumstances,
                )
            } else {
                Verdict::Warn
            };
            Some(MissingVersion {
                file,
                in_chart,
                in_cluster,
                version,
                verdict,
            })
        })
    }

    /// `engine` must count the manifest's CRDs as installed: see [`Self::catalog_after`].
    pub fn judge(
        &self,
        engine: Engine<'_>,
        circumstances: &Circumstances<'_>,
        sink: &mut dyn FnMut(HelmFinding<'_>),
    ) {
        let mut reported = HashSet::new();
        // The workloads' findings as they stand. What the administrator has set comes after, under this guard's mode.
        let strict = Policy {
            allow_overrides: engine.policy.allow_overrides,
            ..Policy::default()
        };
        for workload in &self.workloads {
            let Ok(document) = json::parse(&workload.outline) else {
                continue;
            };
            let holder = Holder {
                api: workload.api(),
                root: document.root(),
            };
            Engine {
                policy: &strict,
                ..engine
            }
            .judge(
                holder,
                || None,
                &Circumstances::default(),
                &mut |mut finding| {
                    let api = finding.reference.api;
                    if finding.verdict == Verdict::Deny {
                        let (helm_release, reason) = (&self.name, finding.reason());
                        let of_workload = Denial {
                            guard: Guard::Helm,
                            holder: holder.api,
                            helm_release,
                            api,
                            reason,
                        };
                        let exempt = engine.policy.decide(&of_workload, circumstances);
                        finding.verdict = self
                            .decide(api, reason, engine.policy, circumstances)
                            .max(exempt);
                        reported.extend(self.supplier(api).map(|_| api.owned()));
                    }
                    sink(HelmFinding::Requirement(workload, &finding));
                },
            );
        }
        let is_new = |missing: &MissingVersion<'_>| {
            !reported.contains(&missing.in_chart.at(missing.version).owned())
        };
        self.missing_versions(engine, circumstances)
            .filter(is_new)
            .map(HelmFinding::MissingVersion)
            .for_each(sink);
    }

    /// The catalog once the manifest's own CRDs are in, if it has any.
    pub fn catalog_after(&self, catalog: &Catalog) -> Option<Catalog> {
        let with_manifest = || {
            Catalog::new(
                catalog
                    .inventory()
                    .clone()
                    .with_crds(self.manifest_crds.values().cloned()),
            )
        };
        (!self.manifest_crds.is_empty()).then(with_manifest)
    }
}
