//! `gvkguard audit`.

use std::path::PathBuf;

use indicatif::ProgressBar;

use super::{
    findings::FindingOptions,
    options::{GlobalOptions, parse_minor},
};
use crate::{
    audit::{Change, audit},
    catalog::Detail,
    clock::today,
    cluster::{Cluster, mirror::Mirror},
    judge::{Config, Judge},
    report::output::Report,
    sources::{bundle::Bundle, files},
};

/// List the broken references, outdated CRDs, stranded Helm releases and old writers in a cluster, now or after a change
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard audit
  gvkguard audit --after new-crds.yaml
  gvkguard audit --kube-version 1.35 -o json
  gvkguard audit --kube-version 1.35 --all-contexts -o markdown")]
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
    #[command(flatten)]
    findings: FindingOptions,
}

impl Audit {
    pub async fn run(self, config: &Config, options: &GlobalOptions) -> anyhow::Result<u8> {
        let sources = files::read_without_gaps(&self.after)?;
        let bundle = Bundle::survey(&sources);
        bundle.ensure_no_crd_is_lost()?;
        anyhow::ensure!(
            self.after.is_empty() || !bundle.crds.is_empty(),
            "--after found no CRD in the given files"
        );
        let job = async |cluster: &Cluster, bar: &ProgressBar| {
            self.audit_cluster(cluster, &bundle, config, bar).await
        };
        self.findings.report(options, job).await
    }

    async fn audit_cluster(
        &self,
        cluster: &Cluster,
        bundle: &Bundle<'_>,
        config: &Config,
        bar: &ProgressBar,
    ) -> anyhow::Result<Report> {
        let detail = if bundle.crds.is_empty() {
            Detail::Versions
        } else {
            Detail::Schemas
        };
        let (view, _) = Mirror::read_once(cluster, detail).await?;
        let accounts = cluster.accounts().await.ok();
        let namespace = self.namespace.as_deref();
        let default = namespace.unwrap_or(cluster.client.default_namespace());
        let change = Change::new(
            bundle,
            self.kube_version,
            &view.catalog,
            default,
            &config.rules,
        );
        let judge = Judge::of_audit(config, &view, today());
        audit(
            cluster,
            judge,
            accounts.as_deref(),
            namespace,
            change.as_ref(),
            bar,
        )
        .await
    }
}
