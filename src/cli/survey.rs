//! `gvkguard survey`.

use std::path::PathBuf;

use anyhow::ensure;

use super::output::to_stdout;
use crate::{
    api::Glob,
    catalog::{Catalog, CustomKinds, Detail},
    cluster::{Connection, mirror::Mirror},
    judge::Config,
    references::survey::candidates,
    report,
    sources::files,
};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FormatValue {
    #[default]
    Text,
    Config,
}

/// List the fields of CRDs that look like references, and whether a rule covers each
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard survey                                   the CRDs of the current cluster
  gvkguard survey config/crd/ -o config > new.yaml  rules to start from")]
pub struct Survey {
    /// Files or folders with CRDs [default: those of the cluster]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The CRDs in this file of `gvkguard snapshot`
    #[arg(long, value_name = "FILE", conflicts_with = "paths")]
    snapshot: Option<PathBuf>,
    /// Only the groups that fit this pattern, such as '*.example.org'; may be repeated
    #[arg(long, value_name = "PATTERN")]
    group: Vec<String>,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: FormatValue,
}

impl Survey {
    pub async fn run(self, config: &Config, connection: &Connection) -> anyhow::Result<()> {
        let catalog = self.catalog(connection).await?;
        let groups: Vec<Glob> = self.group.into_iter().map(Glob::from).collect();
        let mut survey = report::survey::Survey { kinds: Vec::new() };
        for kind in catalog
            .inventory()
            .kinds
            .iter()
            .filter(|kind| kind.crd.is_some())
        {
            if groups.is_empty() || groups.iter().any(|group| group.matches(&kind.group)) {
                survey.kinds.push((kind, candidates(kind, &config.rules)));
            }
        }
        ensure!(!survey.kinds.is_empty(), "no CRD was found");
        to_stdout(|out| match self.output {
            FormatValue::Text => survey.write(out),
            FormatValue::Config => survey.write_config(out),
        })
    }

    async fn catalog(&self, connection: &Connection) -> anyhow::Result<Catalog> {
        if let Some(file) = &self.snapshot {
            return Ok(files::read_snapshot(file)?.into_view().catalog);
        }
        if !self.paths.is_empty() {
            return Ok(Catalog::default().with_crds(files::read_crds(&self.paths)?));
        }
        let (view, _) = Mirror::read_once(&connection.require().await?, Detail::Schemas).await?;
        let has_crds = view.catalog.inventory().custom_kinds == CustomKinds::FromCrds;
        ensure!(has_crds, "listing customresourcedefinitions is forbidden");
        Ok(view.catalog)
    }
}
