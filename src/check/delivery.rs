//! A rendered unit together with the cluster that it goes to, and what its applier does with CRDs there.

use std::collections::HashSet;

use super::{
    options::Options,
    target::{HelmCommand, is_applied},
};
use crate::{
    catalog::{Catalog, Kind},
    helm::{CrdPolicy, Deployer, Operation},
    render::{Applier, FluxRelease, Rendered, Unit},
    sources::bundle::{Bundle, InputCrd},
};

const HELM_RELEASES: &str = "helmreleases.helm.toolkit.fluxcd.io";

/// One revision of a repository, with the documents of each unit.
pub(super) struct Surveyed<'a> {
    pub rendered: &'a Rendered,
    pub bundles: Vec<Bundle<'a>>,
}

/// The releases of helm-controller that treat a chart's `crds/` differently.
#[derive(Clone, Copy, PartialEq)]
enum HelmController {
    /// Before 0.37, an upgrade skips them by default: see internal/runner/runner.go in 0.36.2.
    Early,
    /// The default is `Create`, although the API's comment says `Skip`: see `DefaultCRDPolicy` in
    /// internal/action/crds.go.
    ClientSide,
    /// From 1.5, `Create` overwrites them in a release that uses server-side apply: see `applyCRDs`.
    ServerSide,
}

impl HelmController {
    /// Its own CRD tells the release. Without that, the middle one is assumed.
    fn of(crd: Option<&Kind>) -> Self {
        let has_field = |kind: &Kind| {
            let fields = kind.fields("v2");
            fields.is_some_and(|it| it.has_path("spec.upgrade.serverSideApply", false))
        };
        match crd {
            Some(kind) if has_field(kind) => Self::ServerSide,
            Some(kind) if !kind.defines("v2") && !kind.defines("v2beta2") => Self::Early,
            _ => Self::ClientSide,
        }
    }
}

/// A unit, with what it does to one cluster.
pub(super) struct Delivery<'a> {
    pub unit: &'a Unit,
    pub bundle: &'a Bundle<'a>,
    /// The cluster before anything is applied.
    pub cluster: Catalog,
    pub helm: Option<HelmCommand<'a>>,
    /// Its `crds/` counts as applied, although that depends on how Flux once installed it.
    pub may_keep_old_crds: bool,
}

impl<'a> Surveyed<'a> {
    pub fn of(rendered: &'a Rendered) -> Self {
        let units = rendered.units.iter();
        Self {
            rendered,
            bundles: units.map(|unit| Bundle::survey(&unit.sources)).collect(),
        }
    }

    /// `cluster_of` gives a unit's cluster, and whether the unit is known to be installed there.
    pub fn deliveries(
        &'a self,
        cluster_of: impl Fn(&Unit) -> (Catalog, bool),
        options: &'a Options<'a>,
    ) -> Vec<Delivery<'a>> {
        let units = &self.rendered.units;
        let mut crds = self.bundles.iter().flat_map(|bundle| &bundle.crds);
        let flux = crds.find(|crd| crd.kind.resource() == HELM_RELEASES);
        let mut of_flux = HashSet::new();
        for unit in units {
            if let Applier::Flux(release) = &unit.applier {
                of_flux.insert((&release.name, &unit.namespace));
            }
        }

        let mut deliveries = Vec::new();
        for (unit, bundle) in units.iter().zip(&self.bundles) {
            let (cluster, is_installed) = cluster_of(unit);
            let operation = |release| match is_installed || has_crds(bundle, release, &cluster) {
                true => Operation::Upgrade,
                false => Operation::Install,
            };
            let named = |release: &'a str, operation| HelmCommand {
                release: Some(release),
                ..options.helm_command(operation)
            };
            let mut may_keep_old_crds = false;
            let helm = match &unit.applier {
                Applier::Server | Applier::ArgoCdOnTheClient => None,
                // It is no error that plain Helm would fail, where Argo CD may well be what applies the chart.
                Applier::Helm(_) if self.rendered.may_name_charts && options.helm.is_none() => None,
                Applier::Helm(name) if is_installed => {
                    Some(named(name, options.helm.unwrap_or(Operation::Upgrade)))
                }
                Applier::Helm(name) => {
                    Some(options.helm_command(options.helm.unwrap_or_else(|| operation(name))))
                }
                // helmfile only sets up a new cluster, in which Flux then takes the release over.
                Applier::Helmfile(name) if of_flux.contains(&(name, &unit.namespace)) => None,
                Applier::Helmfile(name) => Some(named(name, operation(name))),
                Applier::Flux(release) => {
                    let crd = cluster
                        .resource(HELM_RELEASES)
                        .or(flux.map(|crd| &crd.kind));
                    let controller = HelmController::of(crd.map(AsRef::as_ref));
                    let command;
                    (command, may_keep_old_crds) =
                        by_flux(release, operation(&release.name), controller);
                    Some(command)
                }
            };
            deliveries.push(Delivery {
                unit,
                bundle,
                cluster,
                helm,
                may_keep_old_crds,
            });
        }
        deliveries
    }
}

impl<'a> Delivery<'a> {
    pub fn applied_crds(&self) -> impl Iterator<Item = &'a InputCrd<'a>> {
        let crds = self.bundle.crds.iter();
        crds.filter(|crd| is_applied(crd, self.helm, &self.cluster))
    }
}

/// Also returns whether it is only assumed that the upgrade overwrites CRDs.
fn by_flux(
    release: &FluxRelease,
    operation: Operation,
    controller: HelmController,
) -> (HelmCommand<'_>, bool) {
    let is_upgrade = operation != Operation::Install;
    let action = if is_upgrade {
        release.upgrade
    } else {
        release.install
    };
    // An upgrade applies as the release was applied before, which an older controller may have done.
    let is_by_default = controller == HelmController::ServerSide;
    let is_server_side = action
        .is_server_side
        .or(release.install.is_server_side)
        .unwrap_or(is_by_default);
    let is_assumed = is_upgrade && action.is_server_side.is_none();
    let (deployer, policy) = match action.crds {
        None | Some(CrdPolicy::Create) if is_server_side => {
            (Deployer::FluxByPolicy, CrdPolicy::CreateReplace)
        }
        Some(policy) => (Deployer::FluxByPolicy, policy),
        None if is_upgrade && controller == HelmController::Early => {
            (Deployer::FluxByDefault, CrdPolicy::Skip)
        }
        None => (Deployer::FluxByDefault, CrdPolicy::Create),
    };
    let command = HelmCommand {
        operation,
        major_version: if is_server_side && !is_assumed { 4 } else { 3 },
        release: Some(&release.name),
        by_flux: Some((deployer, policy)),
    };
    (
        command,
        is_assumed && policy == CrdPolicy::CreateReplace && action.crds != Some(policy),
    )
}

/// Without a base, only its CRDs tell whether a release is installed.
fn has_crds(bundle: &Bundle<'_>, release: &str, cluster: &Catalog) -> bool {
    let mut crds = bundle.crds.iter();
    let mut kinds = cluster.inventory().kinds.iter();
    crds.any(|crd| cluster.resource(&crd.kind.resource()).is_some())
        || kinds.any(|kind| kind.helm_release() == release)
}
