//! `gvkguard check`.

mod baselines;
mod examine;
mod fix;
mod folders;
mod plain;
mod questions;
mod rendered;
mod run;
mod stored;
mod target;

use std::{
    collections::HashSet,
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
};

use anyhow::ensure;

use super::{
    options::{GlobalOptions, parse_minor},
    output::{OutputOptions, to_stdout},
};
use crate::{
    helm::Operation,
    report::{Gap, output::Report, text},
    sources::files::{self, Input},
};
use baselines::Baselines;
pub use examine::examine;
use fix::Edits;
use folders::Folders;
use rendered::RenderOptions;
use run::Run;
pub use target::{Awaited, HelmCommand, Target};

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
  gvkguard check --render . --snapshot clusters/             kustomize, Helm, Flux and Argo CD
  gvkguard check manifests/ --fix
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
    #[arg(
        long,
        value_name = "NAME",
        requires = "helm",
        conflicts_with = "render"
    )]
    release: Option<String>,
    /// Helm 4's install upgrades a CRD that exists, and Helm 3's does not [default: 3]
    #[arg(long, value_name = "3|4", value_parser = clap::value_parser!(u8).range(3..=4))]
    helm_version: Option<u8>,
    /// The namespace of objects that name none, for exemptions and modes [default: the context's]
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Skip files that are no manifests even if they are named, as is done in folders
    #[arg(long)]
    skip_non_manifests: bool,
    /// Name each file, chart, release and object that was not checked
    #[arg(long)]
    list_skipped: bool,
    /// Make the edits that have one safe answer, and report what is left
    #[arg(long, conflicts_with_all = ["render", "helm"])]
    fix: bool,
    /// Print those edits in place of the report, and write nothing
    #[arg(long, conflicts_with_all = ["render", "helm", "output"])]
    diff: bool,
    #[command(flatten)]
    rendering: RenderOptions,
    /// Exit with 1 for warnings too, and with 2 if --render passes anything over
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl Check {
    fn helm_version(&self) -> u8 {
        self.helm_version.unwrap_or(3)
    }

    fn helm_command(&self) -> Option<HelmCommand<'_>> {
        let operation = match self.helm? {
            HelmValue::Install => Operation::Install,
            HelmValue::Upgrade => Operation::Upgrade,
        };
        Some(HelmCommand {
            operation,
            major_version: self.helm_version(),
            release: self.release.as_deref(),
            by_flux: None,
        })
    }

    /// Returns the exit status.
    pub async fn run(mut self, options: &GlobalOptions) -> anyhow::Result<u8> {
        if self.paths.is_empty() {
            ensure!(
                !std::io::stdin().is_terminal(),
                "name a file or a folder, or pipe manifests in; see --help"
            );
            self.paths.push("-".into());
        }
        let reads_pipe = self.paths.iter().any(|path| files::is_standard_input(path));
        ensure!(
            !reads_pipe || !self.rendering.render,
            "--render takes files and folders, not standard input"
        );
        ensure!(
            !reads_pipe || !self.fix || self.diff,
            "--fix cannot write to standard input; use --diff"
        );
        ensure!(
            self.helm_version.is_none() || self.helm.is_some() || self.rendering.render,
            "--helm-version takes --helm or --render"
        );

        let found = || folders::find_config(self.paths.first()?);
        let file = options.config_file().map(PathBuf::from).or_else(found);
        let connection = options.connection()?;
        let config = options.config_in(file.as_deref())?;
        // Flags overrule the file.
        let folders = match file {
            Some(file) if self.snapshot.is_empty() && connection.context.is_none() => {
                Folders::new(&config, &file)?
            }
            _ => Folders::default(),
        };
        let mut run = Run {
            check: &self,
            config: &config,
            connection,
            folders: &folders,
            baselines: Baselines::new(&self)?,
            edits: Edits::default(),
        };

        let mut input = files::read_all(&self.paths);
        for source in &mut input.sources {
            source.is_found |= self.skip_non_manifests;
        }
        let mut report = if self.rendering.render {
            run.render(&mut input).await?
        } else {
            run.read_as_is(std::mem::take(&mut input.sources)).await?
        };
        report.notes.splice(..0, run.baselines.notes);
        self.finish(&mut report, input);
        self.print(report, &run.edits)
    }

    fn finish(&self, report: &mut Report, input: Input) {
        report.gaps.extend(input.gaps);
        if report.objects == 0 {
            report
                .notes
                .push("The input has no Kubernetes objects.".into());
        }
        // A hook passes whatever files have changed.
        if !self.skip_non_manifests {
            let unseen = self
                .paths
                .iter()
                .filter_map(|path| self.nothing_seen_in(path, report));
            report.gaps.extend(Vec::from_iter(unseen));
        }
        report.gaps.sort();
        report.gaps.dedup();
        report.entries.sort_by(|a, b| a.location.cmp(&b.location));
        report.strict = self.strict;

        let coverage = report.coverage.get_or_insert_default();
        coverage.skipped.extend(input.skipped);
        coverage.is_listed = self.list_skipped;
        report.notes.extend(coverage.lines());
        let mut seen = HashSet::new();
        report.notes.retain(|note| seen.insert(note.clone()));
    }

    /// Finding nothing there would look like good news.
    fn nothing_seen_in(&self, path: &Path, report: &Report) -> Option<Gap> {
        let name = path.display().to_string();
        if !self.rendering.render
            && path.join("Chart.yaml").is_file()
            && path.join("templates").is_dir()
        {
            return Some(Gap {
                fix: "Pass --render.".into(),
                ..Gap::unreadable_file(name, &"it is a chart, whose templates are no manifests yet")
            });
        }
        (report.objects == 0 && report.gaps.is_empty())
            .then(|| Gap::unreadable_file(name, &"it has no objects"))
    }

    fn print(&self, mut report: Report, edits: &Edits) -> anyhow::Result<u8> {
        if !self.diff {
            report.notes.extend(self.fix.then(|| edits.summary()));
            return self.output.print(&report);
        }
        to_stdout(|out| edits.write_diff(out))?;
        let mut err = std::io::stderr();
        for gap in &report.gaps {
            let _ = writeln!(err, "error: {}", gap.message());
        }
        let (fixed, left) = (
            text::count(edits.count(), "value"),
            text::count(report.entries.len(), "finding"),
        );
        let _ = writeln!(
            err,
            "--fix would change {fixed}, and leave {left} in what could be checked."
        );
        Ok(report.exit_status().max((edits.count() > 0).into()))
    }
}
