//! One cluster that the input is checked against, as it is and as it would be with the input.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    api::{Api, Glob},
    catalog::{Backed, CRD, Catalog, CrdChange, history},
    clock::today,
    helm::{CrdPolicy, Deployer, Operation},
    judge::{Config, Judge, NamespaceModes, RequestContext, View},
    rbac::Accounts,
    report::{ClusterFlags, Entry, Gap, Location, text},
    sources::bundle::{Bundle, InputCrd, Rendering},
};

#[derive(Clone, Copy)]
pub struct HelmCommand<'a> {
    pub operation: Operation,
    pub major_version: u8,
    pub release: Option<&'a str>,
    pub by_flux: Option<(Deployer, CrdPolicy)>,
}

impl HelmCommand<'_> {
    fn crd_policy(self) -> CrdPolicy {
        match (self.by_flux, self.operation) {
            (Some((_, policy)), _) => policy,
            (None, Operation::Install) if self.major_version < 4 => CrdPolicy::Create,
            (None, Operation::Install) => CrdPolicy::CreateReplace,
            (None, Operation::Upgrade | Operation::Rollback) => CrdPolicy::Skip,
        }
    }
}

/// The APIs that something which was not rendered may bring.
#[derive(Clone, Default)]
pub struct Awaited {
    pub groups: Vec<Glob>,
    /// The names of what was not rendered and may bring any custom group of which nothing is served.
    pub unrendered: Vec<String>,
    /// Group versions that a chart would not have written for the real cluster.
    pub api_versions: BTreeSet<String>,
}

/// A target is a cluster, a snapshot, or a release of Kubernetes.
pub struct Target<'a> {
    pub config: &'a Config,
    /// This is None for a plain Kubernetes release.
    pub name: Option<String>,
    /// Objects that name no namespace get this one.
    pub namespace: String,
    pub before: View,
    pub after: View,
    /// The changes to the cluster's CRDs, but for those that are part of a release.
    pub changes: Vec<(&'a InputCrd<'a>, CrdChange)>,
    /// What the changes do to single stored objects, each with the name of its CRD.
    pub stored: Vec<(String, Entry)>,
    /// The conversion webhooks and APIServices whose Service is neither in the input nor known to be in the cluster.
    pub without_service: Vec<(Backed<'a>, Location)>,
    /// The service accounts by the input's roles, and then by the cluster's.
    pub accounts: Vec<Arc<Accounts>>,
    /// The view is the cluster as it is when Helm writes its record.
    pub helm: Option<(Rendering<'a>, View)>,
    pub awaited: Awaited,
    /// No cluster is configured and none was named, so the newest Kubernetes stands in.
    pub is_guess: bool,
    /// A printed command needs these to reach the cluster. A plain Kubernetes release has none.
    pub flags: Option<ClusterFlags>,
    /// kubectl and Argo CD apply on the client by default.
    pub is_applied_on_the_client: bool,
    /// The other clusters that may get the same files. None if nothing may be edited.
    pub editable: Option<&'a [Catalog]>,
    today: jiff::civil::Date,
}

/// Whether a CRD of the input would reach the cluster.
pub fn is_applied(crd: &InputCrd<'_>, helm: Option<HelmCommand<'_>>, before: &Catalog) -> bool {
    let is_passed_over = match helm {
        Some(helm) if crd.chart_file.is_some() => match helm.crd_policy() {
            CrdPolicy::Skip => true,
            CrdPolicy::Create => before.resource(&crd.kind.resource()).is_some(),
            CrdPolicy::CreateReplace => false,
        },
        _ => false,
    };
    !is_passed_over && before.serves(Api::new(&crd.api_version, CRD.kind))
}

impl<'a> Target<'a> {
    pub fn new(
        view: View,
        namespace: &str,
        bundle: &'a Bundle<'a>,
        helm: Option<HelmCommand<'_>>,
        config: &'a Config,
    ) -> Self {
        let mut labels = view.namespace_modes.into_labels();
        labels.extend(bundle.namespace_modes.clone());
        let before = View {
            catalog: view.catalog,
            namespace_modes: NamespaceModes::Known(labels),
        };

        let mut applied: Vec<&InputCrd<'_>> = bundle
            .crds
            .iter()
            .filter(|crd| is_applied(crd, helm, &before.catalog))
            .collect();
        let kinds = applied.iter().map(|crd| crd.kind.clone());
        let after = View {
            catalog: match applied.is_empty() && bundle.extensions.is_empty() {
                true => before.catalog.clone(),
                false => Catalog::new(before.catalog.inventory_with(kinds, &bundle.extensions)),
            },
            namespace_modes: before.namespace_modes.clone(),
        };

        let without_service = bundle.without_own_service(&applied, namespace);

        let helm = helm.map(|command| {
            applied.retain(|crd| crd.chart_file.is_some());
            let at_the_record = before.with_crds(applied.iter().map(|crd| crd.kind.clone()));
            let mut rendering =
                bundle.as_release(command.operation, command.release, &config.rules);
            rendering.release.refuses_unknown_fields = command.major_version >= 4;
            rendering.release.deployer = command
                .by_flux
                .map(|(deployer, _)| deployer)
                .unwrap_or_default();
            if command.release.is_some() {
                rendering.release.namespace = namespace.into();
            }
            rendering.release.fill_in_defaults(&after.catalog);
            (rendering, at_the_record)
        });

        let mut changes = Vec::new();
        for crd in applied {
            if let Some(mut change) = CrdChange::by_applying(&crd.kind, &before.catalog) {
                change.ignored.clone_from(&crd.ignored);
                changes.push((crd, change));
            }
        }
        Self {
            config,
            name: None,
            namespace: namespace.into(),
            before,
            after,
            changes,
            stored: Vec::new(),
            without_service,
            accounts: vec![Arc::new(Accounts::of(&bundle.roles, namespace))],
            is_applied_on_the_client: helm.is_none(),
            helm,
            awaited: Awaited::default(),
            is_guess: false,
            flags: None,
            editable: Some(&[]),
            today: today(),
        }
    }

    /// Returns a gap if an upgrade may delete CRDs, and their release cannot be told without `--release`. `name` is the
    /// release's name, if it can be guessed.
    pub fn unseen_deletions(&self, name: Option<&str>) -> Option<Gap> {
        let release = &self.helm.as_ref()?.0.release;
        let kinds = self.before.catalog.inventory().kinds.iter();
        let owners: BTreeSet<String> = kinds
            .filter(|kind| !release.has_in_manifest(&kind.resource()))
            .filter_map(|kind| kind.helm_owner())
            .filter(|owner| !owner.is_kept && name.is_none_or(|name| owner.release == name))
            .map(|owner| format!("{}/{}", owner.namespace, owner.release))
            .collect();
        let cause = format!(
            "the release is not named, and the input lacks CRDs of {}",
            text::few(&Vec::from_iter(owners.iter().cloned()))
        );
        (release.operation == Operation::Upgrade && !owners.is_empty()).then(|| Gap {
            fix:
                "Check the output of helm template with --helm upgrade, --release and --namespace."
                    .into(),
            ..Gap::failed("Whether the upgrade deletes a CRD".into(), &cause)
        })
    }

    /// Whether the API is not served, but may be once all is applied that was not rendered.
    pub fn awaits(&self, api: Api<&str>) -> bool {
        let awaited = &self.awaited;
        let catalog = &self.after.catalog;
        let is_new_group = history::is_custom_group(api.group)
            && !api.group.contains('/')
            && !catalog.serves_group(api.group);
        let is_meant = !awaited.unrendered.is_empty() && is_new_group
            || awaited.groups.iter().any(|group| group.matches(api.group))
            || !awaited.api_versions.is_empty()
                && awaited.api_versions.contains(&api.api_version());
        is_meant && !catalog.serves(api)
    }

    /// Returns a gap if it cannot be told whether the API is served, unless the user has chosen that with
    /// `--kube-version` or `provides`.
    pub fn gap_for(&self, api: Api<&str>) -> Option<Gap> {
        let Awaited {
            groups, unrendered, ..
        } = &self.awaited;
        let catalog = &self.after.catalog;
        if !history::is_custom_group(api.group)
            || catalog.is_unanswered(api)
            || groups.iter().any(|group| group.matches(api.group))
        {
            return None;
        }
        let (cause, fix) = match catalog.may_hide(api) {
            true if self.is_guess => (
                "no kubeconfig was found, and no target is named".into(),
                "Pass --kubeconfig, --snapshot or --crds, or --kube-version to check only built-in APIs.",
            ),
            false if self.awaits(api) => (
                format!(
                    "nothing serves it, so it is misspelt or comes with what was not rendered: {}",
                    text::few(unrendered)
                ),
                "Pass --network to pull charts, or say under check.provides in .gvkguard.yaml which groups each brings.",
            ),
            _ => return None,
        };
        Some(Gap {
            fix: fix.into(),
            ..Gap::failed(
                format!("The API group {}", text::bounded(api.group)),
                &cause,
            )
        })
    }

    pub fn cannot_tell(&self, api: Api<&str>) -> bool {
        let catalog = &self.after.catalog;
        !catalog.serves(api) && (catalog.may_hide(api) || self.awaits(api))
    }

    /// Whether a reference may be edited to name this API. Its kind may be a plural.
    pub fn allows_edit_to(&self, api: Api<&str>) -> bool {
        // None if the cluster does not have the kind at all.
        let serves = |catalog: &Catalog| {
            let mut namesakes = catalog.kinds_called(api.kind).iter();
            let kind = namesakes.find(|kind| kind.group == api.group)?;
            Some(kind.serving(api.version).is_some())
        };
        let suits = |other| serves(other).unwrap_or(history::is_custom_group(api.group));
        serves(&self.after.catalog) == Some(true)
            && self.editable.is_some_and(|others| others.iter().all(suits))
    }

    /// Returns the judge of an administrator's write to a namespace.
    pub fn judge<'j>(&'j self, view: &'j View, namespace: &'j str) -> Judge<'j> {
        let context = RequestContext {
            namespace,
            today: self.today,
            ..RequestContext::default()
        };
        Judge {
            config: self.config,
            view,
            context,
        }
    }
}
