//! Compares the CRDs in the record of a deployed release with the cluster's.

use std::{collections::HashMap, sync::Arc};

use crate::{
    catalog::{Catalog, Detail, Kind},
    cluster::{Cluster, crd_reads::crds},
    document::Document,
    helm::{self, Operation, Record, Revision},
    judge::{Judge, Question},
    report::Entry,
};

/// It keeps the schemas that it has read, since many releases use the same kinds.
pub(super) struct CrdComparison<'a> {
    judge: Judge<'a>,
    catalog: &'a Catalog,
    schemas: HashMap<String, Arc<Kind>>,
}

impl<'a> CrdComparison<'a> {
    pub fn new(judge: Judge<'a>, catalog: &'a Catalog) -> Self {
        Self {
            judge,
            catalog,
            schemas: HashMap::new(),
        }
    }

    pub async fn entries(
        &mut self,
        record: &Document,
        revision: &Revision,
        cluster: &Cluster,
    ) -> anyhow::Result<Vec<Entry>> {
        let record = Record::new(record.root(), revision.store, Operation::Upgrade);
        let release = helm::read(&record, &self.judge.config.rules)?;
        let mut kinds = Vec::new();
        for name in release.schemas_needed(self.catalog) {
            kinds.extend(self.with_schema(name, cluster).await?);
        }
        let catalog = self.catalog.with_crds(kinds);
        let judge = self.judge.in_namespace(&revision.namespace);
        let judgements = judge.ask(Question::Deployed(&release, &catalog));
        Ok(judgements
            .map(|it| Entry::of(&it).in_revision(revision))
            .collect())
    }

    /// Returns None if the catalog has that schema already, or the CRD has gone.
    async fn with_schema(
        &mut self,
        name: String,
        cluster: &Cluster,
    ) -> anyhow::Result<Option<Arc<Kind>>> {
        let known = self.catalog.resource(&name);
        if known.is_some_and(|kind| kind.versions.iter().any(|it| it.fields.is_some())) {
            return Ok(None);
        }
        if !self.schemas.contains_key(&name) {
            let crd = cluster.get_object(&crds(), &name).await?;
            let kind = crd.and_then(|crd| Kind::from_crd(crd.root(), Detail::Schemas));
            self.schemas
                .extend(kind.map(|kind| (name.clone(), Arc::new(kind))));
        }
        Ok(self.schemas.get(&name).cloned())
    }
}
