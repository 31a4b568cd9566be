//! Plans and writes the mending of one Helm release. Each step can be run twice.

use anyhow::{Context, ensure};
use jiff::Timestamp;
use serde_json::Value;

use crate::{
    catalog::{Catalog, Kind, history},
    cluster::{Cluster, Collection, managed_fields::Repair},
    document::Document,
    helm::{
        History, Manifests, Revision, Successor,
        mending::{Address, LiveObjects, Mend, Mender, Recorded, Treatment},
        superseded,
    },
    report::mending::Mending,
};

/// The cluster whose releases are mended.
pub struct Target<'a> {
    pub cluster: &'a Cluster,
    pub now: &'a Catalog,
    /// What it will serve after a planned upgrade, or else the same.
    pub then: &'a Catalog,
}

/// All that one release needs.
pub struct Plan<'a> {
    pub mending: Mending<'a>,
    /// The Secret or the ConfigMap of the new revision, if one is needed.
    record: Option<Value>,
}

impl<'a> Target<'a> {
    /// Reads the release and its objects. `current` is the revision that an upgrade starts from.
    pub async fn plan(
        &self,
        history: &'a History,
        current: &'a Revision,
    ) -> anyhow::Result<Plan<'a>> {
        let record = self.record(current).await?;
        let mut manifests = Manifests::of(record.root(), current.store)?;
        let namespace = match manifests.namespace.as_str() {
            "" => current.namespace.clone(),
            namespace => namespace.into(),
        };
        let mender = Mender {
            now: self.now,
            then: self.then,
            namespace: &namespace,
        };

        let mut live = LiveObjects::new();
        let objects = mender.objects(&manifests.applied)?;
        for object in &objects {
            if !object.is_served || history::is_custom_group(&object.api.group) {
                self.read_into(&mut live, object).await?;
            }
        }
        let mut mends = mender.mend(&mut manifests.applied, Some(&live))?;
        for (_, hook) in &mut manifests.hooks {
            mends.extend(mender.mend(hook, None)?);
        }
        if mends.is_empty() && history.last() != current {
            mends = self.faults_of(history.last(), &mender).await?;
        }

        // The new revision hides the failed ones from Helm, so it takes over what they created.
        let mut known: Vec<Address> = objects.into_iter().filter_map(|it| it.address).collect();
        let needs_revision = !mends.is_empty();
        for failed in history.after(current).filter(|_| needs_revision) {
            let manifest = Manifests::of(self.record(failed).await?.root(), failed.store)?.applied;
            for object in mender.objects(&manifest)? {
                let is_new = |own: &Address| !known.iter().any(|it| it.is_same_object(own));
                let Some(address) = object.address.clone().filter(is_new) else {
                    continue;
                };
                let found = self.read(&address).await?;
                if let Some(found) = found.filter(|it| goes_with(it, &current.release, &namespace))
                {
                    manifests.applied += &object.to_document(&found)?;
                    mends.push(object.mend(Treatment::Adopt(failed.number)));
                    live.insert(address.clone(), found);
                }
                known.push(address);
            }
        }

        let successor = Successor {
            of: current,
            number: history.last().number.saturating_add(1),
            manifests: &manifests,
            time: Timestamp::now(),
        };
        Ok(Plan {
            record: needs_revision
                .then(|| successor.record(record.root()))
                .transpose()?,
            mending: Mending {
                current,
                last: history.last(),
                mends,
                stale_managers: self.with_stale_managers(live)?,
                superseded: history
                    .deployed()
                    .filter(|revision| needs_revision || *revision != current)
                    .collect(),
            },
        })
    }

    /// Carries the plan out, after a dry run of all of it, so that a missing right changes nothing.
    pub async fn write(&self, plan: &Plan<'_>) -> anyhow::Result<()> {
        self.send(plan, true).await?;
        self.send(plan, false).await
    }

    async fn send(&self, plan: &Plan<'_>, dry_run: bool) -> anyhow::Result<()> {
        for address in &plan.mending.stale_managers {
            let (kind, objects) = self.locate(address)?;
            let repair = Repair::of_undefined(kind, &address.api.version);
            let object = self.read(address).await?.unwrap_or_default();
            self.cluster
                .repair_managed_fields(&objects, &object, &repair, dry_run)
                .await
                .with_context(|| format!("cannot patch {} {}", kind.name, address.name))?;
        }
        if let Some(record) = &plan.record {
            let is_added = self
                .cluster
                .add_record(plan.mending.current, record, dry_run)
                .await
                .context("cannot add a revision")?;
            ensure!(is_added, "Helm has just written a revision; try again");
        }
        for revision in &plan.mending.superseded {
            let record = superseded(self.record(revision).await?.root(), revision.store)?;
            self.cluster
                .replace_record(revision, &record, dry_run)
                .await
                .with_context(|| format!("cannot supersede revision {}", revision.number))?;
        }
        Ok(())
    }

    async fn record(&self, revision: &Revision) -> anyhow::Result<Document> {
        let record = self.cluster.record(revision).await?;
        record.context("its record has just been deleted")
    }

    /// The objects of a failed revision that an uninstall or a rollback cannot read.
    async fn faults_of(&self, failed: &Revision, mender: &Mender<'_>) -> anyhow::Result<Vec<Mend>> {
        let mut mends = Vec::new();
        for manifest in Manifests::of(self.record(failed).await?.root(), failed.store)?.each() {
            let objects = mender.objects(manifest)?;
            let unserved = objects.iter().filter(|object| !object.is_served);
            mends.extend(unserved.map(|object| object.mend(Treatment::LeaveBehind(failed.number))));
        }
        Ok(mends)
    }

    fn locate(&self, address: &Address) -> anyhow::Result<(&Kind, Collection)> {
        let api = &address.api;
        let kind = self.now.kinds(&api.group, &api.kind).first();
        let kind = kind.with_context(|| format!("{} is not served", api.borrowed()))?;
        Ok((kind, Collection::of(kind, &api.version, &address.namespace)))
    }

    async fn read(&self, address: &Address) -> anyhow::Result<Option<Value>> {
        let (kind, objects) = self.locate(address)?;
        let object = self.cluster.get_whole(&objects, &address.name).await;
        object.with_context(|| format!("cannot read {} {}", kind.name, address.name))
    }

    async fn read_into(&self, live: &mut LiveObjects, object: &Recorded) -> anyhow::Result<()> {
        if let Some(address) = &object.address
            && let Some(found) = self.read(address).await?
        {
            live.insert(address.clone(), found);
        }
        Ok(())
    }

    /// The API server drops the stale entries of a built-in kind by itself.
    fn with_stale_managers(&self, live: LiveObjects) -> anyhow::Result<Vec<Address>> {
        let mut stale = Vec::new();
        for (address, object) in live {
            if history::is_custom_group(&address.api.group)
                && Repair::of_undefined(self.locate(&address)?.0, &address.api.version)
                    .entries(&object)
                    .is_some()
            {
                stale.push(address);
            }
        }
        Ok(stale)
    }
}

/// Whether Helm has marked the live object as that release's, and may delete it.
fn goes_with(object: &Value, release: &str, namespace: &str) -> bool {
    let annotations = &object["metadata"]["annotations"];
    annotations["meta.helm.sh/release-name"] == release
        && annotations["meta.helm.sh/release-namespace"] == namespace
        && annotations["helm.sh/resource-policy"] != "keep"
}
