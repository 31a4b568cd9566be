//! `gvkguard audit`.

use std::path::PathBuf;

use super::{
    input,
    output::{OutputOptions, progress},
    parse_minor,
};
use crate::{
    catalog::{Catalog, history},
    cluster::{
        ConnectOptions,
        audit::{audit, group_by_api},
        holders::Listing,
        mirror::Mirror,
    },
    config::Config,
    report::{Entry, crd, text},
    webhook::today,
};

/// List every broken reference in a cluster, now or after a change
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard audit
  gvkguard audit --after new-crds.yaml
  gvkguard audit --kube-version 1.35 -o json")]
pub struct Audit {
    /// Only the objects of this namespace
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Judge as if the CRDs in this file or folder were applied, and mark what is new
    #[arg(long, value_name = "PATH")]
    after: Vec<PathBuf>,
    /// Judge as if the cluster ran this release, and mark what is new
    #[arg(long, value_name = "1.N", value_parser = parse_minor)]
    kube_version: Option<u32>,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl Audit {
    pub async fn run(self, config: &Config, connect: &ConnectOptions) -> anyhow::Result<u8> {
        let new_crds = input::read_crds(&self.after)?;
        anyhow::ensure!(
            self.after.is_empty() || !new_crds.is_empty(),
            "--after found no CRD in the given files"
        );
        let cluster = connect.require().await?;
        let catalog = Mirror::read_once(&cluster, false).await?.0.catalog;
        let after = (!new_crds.is_empty() || self.kube_version.is_some()).then(|| {
            let now = catalog.inventory();
            Catalog::new(
                self.kube_version
                    .map_or_else(|| now.clone(), |minor| history::moved_to(now, minor))
                    .with_crds(new_crds.clone()),
            )
        });

        let bar = progress("kinds");
        let listing = Listing::new(&cluster, &catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), &bar)
            .await?;
        let mut report = audit(listing, config, after.as_ref(), today()).await;
        drop(bar);

        let losses = new_crds
            .iter()
            .filter_map(|new| Some(crd::losses(catalog.resource(&new.resource())?, new)))
            .flatten();
        report.entries.extend(losses.map(|entry| Entry {
            is_new: Some(true),
            ..entry
        }));
        if after.is_some() {
            let new = report
                .entries
                .iter()
                .filter(|entry| entry.denies() && entry.is_new == Some(true))
                .count();
            report.notes.push(format!(
                "This change would newly break {}.",
                text::count(new, "reference")
            ));
        }
        group_by_api(&mut report.entries);
        report.strict = self.strict;
        self.output.print(&report)
    }
}
