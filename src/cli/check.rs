//! `gvkguard check`.

use std::{
    io::{self, IsTerminal, Write},
    path::PathBuf,
    time::Duration,
};

use anyhow::ensure;

use super::{
    options::{GlobalOptions, parse_minor},
    output::{OutputOptions, progress, to_stdout},
};
use crate::{
    check::{self, Editing, Edits, Folders, Options},
    helm::Operation,
    render::Settings,
    report::{output::Report, text},
    sources::files,
};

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
  gvkguard check --render . --base origin/main               what a pull request brings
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
    /// Build kustomizations, render charts, and follow Flux, Argo CD and helmfile to theirs
    #[arg(long)]
    render: bool,
    /// Render this Git revision too, and report only what is new; without a cluster, it stands for one
    #[arg(long, value_name = "REF", requires = "render")]
    base: Option<String>,
    /// Let --render pull charts and remote bases, and keep them in the cache
    #[arg(long, requires = "render")]
    network: bool,
    /// Where pulled charts are kept [default: $XDG_CACHE_HOME/gvkguard, or ~/.cache/gvkguard]
    #[arg(long, value_name = "FOLDER", requires = "render")]
    cache_dir: Option<PathBuf>,
    /// How long one run of kustomize, Helm, helmfile or Git may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60, requires = "render", value_parser = clap::value_parser!(u32).range(1..))]
    render_timeout: u32,
    /// Exit with 1 for warnings too, and with 2 if --render passes anything over
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: OutputOptions,
}

impl Check {
    pub async fn run(mut self, options: &GlobalOptions) -> anyhow::Result<u8> {
        if self.paths.is_empty() {
            ensure!(
                !io::stdin().is_terminal(),
                "name a file or a folder, or pipe manifests in; see --help"
            );
            self.paths.push("-".into());
        }
        let reads_pipe = self.paths.iter().any(|path| files::is_standard_input(path));
        ensure!(
            !reads_pipe || !self.render,
            "--render takes files and folders, not standard input"
        );
        ensure!(
            !reads_pipe || !self.fix || self.diff,
            "--fix cannot write to standard input; use --diff"
        );
        ensure!(
            self.helm_version.is_none() || self.helm.is_some() || self.render,
            "--helm-version takes --helm or --render"
        );

        let found = || check::find_config(self.paths.first()?);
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
        let options = Options {
            paths: &self.paths,
            config: &config,
            connection,
            folders,
            snapshots: &self.snapshot,
            kube_version: self.kube_version,
            crds: &self.crds,
            helm: self.helm.map(|command| match command {
                HelmValue::Install => Operation::Install,
                HelmValue::Upgrade => Operation::Upgrade,
            }),
            helm_version: self.helm_version.unwrap_or(3),
            release: self.release.as_deref(),
            namespace: self.namespace.as_deref(),
            skips_non_manifests: self.skip_non_manifests,
            lists_skipped: self.list_skipped,
            editing: match (self.diff, self.fix) {
                (true, _) => Editing::InMemory,
                (_, true) => Editing::OnDisk,
                _ if self.output.shows_edits() => Editing::Suggested,
                _ => Editing::Off,
            },
            render: self.render.then(|| Settings {
                may_use_network: self.network,
                cache: self.cache_dir.clone(),
                time_limit: Duration::from_secs(self.render_timeout.into()),
            }),
            base: self.base.as_deref(),
            progress_bar: || progress("documents"),
        };
        let (mut report, edits) = check::run(&options).await?;
        report.strict = self.strict;
        self.print(report, &edits)
    }

    fn print(&self, mut report: Report, edits: &Edits) -> anyhow::Result<u8> {
        if !self.diff {
            report.notes.extend(self.fix.then(|| edits.summary()));
            return self.output.print(&report);
        }
        to_stdout(|out| edits.write_diff(out, io::stdout().is_terminal()))?;
        let mut err = io::stderr();
        for gap in &report.gaps {
            let _ = writeln!(err, "error: {}", gap.message());
        }
        let fixed = text::count(edits.count(), "value");
        let left = text::count(report.entries.len(), "finding");
        let _ = writeln!(
            err,
            "--fix would change {fixed}, and leave {left} in what could be checked."
        );
        Ok(report.exit_status().max((edits.count() > 0).into()))
    }
}
