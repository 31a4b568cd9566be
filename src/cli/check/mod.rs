//! `gvkguard check`.

mod clusters;
mod examine;
mod questions;
mod target;

use std::{io::IsTerminal, path::PathBuf};

use super::{options::parse_minor, output::OutputOptions};
use crate::{
    cluster::Connection,
    helm::Operation,
    judge::Config,
    report::Gap,
    sources::{
        bundle::Bundle,
        files::{self, STANDARD_INPUT},
    },
};
pub use examine::examine;
pub use target::{HelmCommand, Target};

#[derive(Clone, Copy, clap::ValueEnum)]
enum HelmValue {
    Install,
    Upgrade,
}

/// Check manifests before they are applied
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard check manifests/                                  against the current cluster
  gvkguard check app.yaml --kube-version 1.34 --crds crds/   without a cluster
  gvkguard check app.yaml --snapshot prod.json --snapshot staging.json
  helm template web ./chart --include-crds | gvkguard check - --helm upgrade")]
pub struct Check {
    /// Files, folders (with all below them), or - for standard input, which is the default
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check against this file from `gvkguard snapshot`, or each in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    snapshot: Vec<PathBuf>,
    /// Check offline, against what this release serves by default; with --snapshot, as if each cluster ran it
    #[arg(long, value_name = "1.N", value_parser = parse_minor)]
    kube_version: Option<u32>,
    /// CRDs to count as installed; offline, there are then no others; may be repeated
    #[arg(long, value_name = "PATH")]
    crds: Vec<PathBuf>,
    /// Treat the CRDs from a chart's crds/ folder as this Helm command would
    #[arg(long, value_enum, value_name = "COMMAND")]
    helm: Option<HelmValue>,
    /// The release's name, for exemptions and to find the CRDs that an upgrade would delete
    #[arg(long, value_name = "NAME", requires = "helm")]
    release: Option<String>,
    /// Helm 4's install upgrades a CRD that exists, and Helm 3's does not
    #[arg(long, value_name = "3|4", default_value_t = 3, value_parser = clap::value_parser!(u8).range(3..=4))]
    helm_version: u8,
    /// The namespace of objects that name none, for exemptions and modes [default: the context's]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Skip files that are no manifests even if they are named, as is done in folders
    #[arg(long)]
    skip_non_manifests: bool,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl Check {
    fn helm_command(&self) -> Option<HelmCommand<'_>> {
        let operation = match self.helm? {
            HelmValue::Install => Operation::Install,
            HelmValue::Upgrade => Operation::Upgrade,
        };
        Some(HelmCommand {
            operation,
            major_version: self.helm_version,
            release: self.release.as_deref(),
        })
    }

    /// Returns the exit status.
    pub async fn run(mut self, config: &Config, connection: &Connection) -> anyhow::Result<u8> {
        if self.paths.is_empty() {
            anyhow::ensure!(
                !std::io::stdin().is_terminal(),
                "name a file or a folder, or pipe manifests in; see --help"
            );
            self.paths.push("-".into());
        }
        let (mut sources, gaps) = files::read_all(&self.paths);
        for source in &mut sources {
            source.is_found |= self.skip_non_manifests;
        }
        let bundle = Bundle::survey(&sources);
        let (targets, notes) = self.targets(&bundle, config, connection).await?;

        let mut report = examine(&bundle, &targets, config);
        report.gaps.extend(gaps);
        report.gaps.sort();
        report.notes.splice(..0, notes);
        if report.objects == 0 {
            report
                .notes
                .push("The input has no Kubernetes objects.".into());
            // An empty pipe usually means that the command before it failed.
            if report.gaps.is_empty() && sources.iter().any(|source| source.name == STANDARD_INPUT)
            {
                report.gaps.push(Gap::unreadable_file(
                    STANDARD_INPUT.into(),
                    &"it has no objects",
                ));
            }
        }
        report.strict = self.strict;
        self.output.print(&report)
    }
}
