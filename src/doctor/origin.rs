//! Tells why a workload's CRD is missing, by the record of the Helm release that the workload belongs to.

use std::collections::BTreeMap;

use crate::{
    api::{Api, Reason},
    catalog::Catalog,
    cluster::{Cluster, Collection},
    explain::may_be_same,
    helm::{self, Operation, Record, Release, Revision, Store},
    knowledge::RuleSet,
    references::Holder,
    report::{
        Entry, HolderName,
        text::{clean, shell_word},
    },
};

pub(super) struct Origins<'a> {
    pub cluster: &'a Cluster,
    pub catalog: &'a Catalog,
    pub rules: &'a RuleSet,
}

impl Origins<'_> {
    /// Adds the reason to each entry about a missing API, and the command if a chart has the CRD.
    pub async fn explain(
        &self,
        entries: impl Iterator<Item = &mut Entry>,
        notes: &mut Vec<String>,
    ) {
        let mut by_holder: BTreeMap<HolderName, Vec<&mut Entry>> = BTreeMap::new();
        for entry in entries {
            let is_missing = matches!(
                entry.reason,
                Reason::GroupNotServed | Reason::KindNotServed | Reason::VersionNotServed
            );
            if is_missing && entry.denies() {
                by_holder
                    .entry(entry.holder.clone())
                    .or_default()
                    .push(entry);
            }
        }
        for (holder, entries) in by_holder {
            let release = self.release_of(&holder).await.unwrap_or_else(|error| {
                notes.push(format!(
                    "The Helm release of {holder} could not be read: {}",
                    clean(&error.to_string())
                ));
                None
            });
            for entry in entries {
                add_origin(entry, release.as_ref());
            }
        }
    }

    async fn release_of(&self, holder: &HolderName) -> anyhow::Result<Option<(Release, Revision)>> {
        let api = Api::new(&holder.api_version, &holder.kind);
        let Some(kind) = self.catalog.kinds(api.group, api.kind).first() else {
            return Ok(None);
        };
        let collection = Collection::of(kind, api.version, &holder.namespace);
        let Some(object) = self.cluster.list_one(&collection, &holder.name).await? else {
            return Ok(None);
        };
        let object = Holder {
            api,
            root: object.root(),
        };
        if object.helm_release().is_empty() {
            return Ok(None);
        }
        // Flux keeps the record in the namespace of the HelmRelease.
        let namespace =
            match object
                .root
                .text_at(&["metadata", "labels", "helm.toolkit.fluxcd.io/namespace"])
            {
                "" => object.helm_release_namespace(),
                of_flux => of_flux,
            };
        for store in [Store::Secret, Store::ConfigMap] {
            let histories = self.cluster.histories(store, namespace).await?;
            let mut revisions = histories.iter().filter_map(|history| history.current());
            if let Some(revision) = revisions.find(|it| it.release == object.helm_release())
                && let Some(record) = self.cluster.record(revision).await?
            {
                let release = helm::read(
                    &Record::new(record.root(), store, Operation::Upgrade),
                    self.rules,
                )?;
                return Ok(Some((release, revision.clone())));
            }
        }
        Ok(None)
    }
}

fn add_origin(entry: &mut Entry, release: Option<&(Release, Revision)>) {
    let api = entry.api.borrowed();
    entry.consequence = match entry.reason {
        Reason::GroupNotServed => "Its CRDs were never installed, or were all deleted.",
        Reason::KindNotServed => "Its CRD was left out of an upgrade, or was deleted.",
        _ => "",
    }
    .into();
    let Some((release, revision)) = release else {
        if entry.reason != Reason::VersionNotServed && entry.fix.starts_with("Install the CRD") {
            entry.fix = "Get the CRDs of the release that runs, and run `gvkguard crds apply FILE --write`.".into();
        }
        return;
    };
    let mut crds = release.all_crds();
    let crd = crds.find(|crd| crd.served_names().any(|it| may_be_same(api, crd.at(it))));
    let name = format!(
        "{}/{}",
        clean(&revision.namespace),
        clean(&revision.release)
    );
    entry.consequence = match crd {
        Some(crd) if release.has_in_manifest(&crd.resource()) => {
            format!("Helm release {name} installed its CRD, which was deleted or replaced since.")
        }
        Some(_) if revision.number == 1 => format!(
            "The chart of Helm release {name} has its CRD, which was skipped at the install or deleted since."
        ),
        Some(_) => {
            format!("The chart of Helm release {name} has its CRD, and Helm left it behind.")
        }
        None if release.may_hide_crds => format!(
            "A subchart of Helm release {name} may have its CRD, which Helm never upgrades."
        ),
        None => return,
    };
    entry.fix = if release.deployer.is_flux() {
        "Set `spec.upgrade.crds: CreateReplace` in the HelmRelease.".into()
    } else {
        format!(
            "Run `gvkguard helm upgrade {} CHART -n {} --version {} --reuse-values`, with the chart {} as CHART.",
            shell_word(&revision.release),
            shell_word(&revision.namespace),
            shell_word(&release.chart_version),
            clean(&release.chart)
        )
    };
}
