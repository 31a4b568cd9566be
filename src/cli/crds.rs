//! `gvkguard crds apply` and `gvkguard crds migrate`.

use std::{io, path::PathBuf, sync::Arc};

use anyhow::{Context, ensure};

use super::{
    options::GlobalOptions,
    output::{is_coloured, progress, to_stdout},
};
use crate::{
    catalog::{Catalog, CustomKinds, Kind},
    clock::today,
    report::output::crd_plan::Occasion,
    sources::{bundle::Bundle, files},
    upgrade::{Executor, Planner, Request, Wanted, input},
};

const AFTER_HELP: &str = "\
Examples:
  gvkguard crds apply standard-install.yaml              show the plan
  kustomize build crds | gvkguard crds apply - --write   carry it out
  gvkguard crds migrate --all --write                    store every object in its storage version

Exit status: 0 the plan is shown or carried out; 1 it is refused; 2 it could not be made or carried out.";

/// Upgrade CRDs, and migrate their objects, without losing data
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Crds {
    #[command(subcommand)]
    job: Job,
    /// Carry the plan out. Without this, it is only shown
    #[arg(long, global = true)]
    write: bool,
    /// The folder for the backup [default: ~/.local/state/gvkguard/backups]
    #[arg(long, global = true, value_name = "DIR")]
    backup_dir: Option<PathBuf>,
    /// How to print the plan
    #[arg(
        short,
        long,
        global = true,
        value_enum,
        default_value_t,
        value_name = "FORMAT"
    )]
    output: Format,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Bring the cluster's CRDs up to those in files, and migrate their objects where a version goes
    Apply {
        /// Files, folders, or - for standard input. Objects that are no CRDs are passed over
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Also write a CRD that a Helm release or a controller owns
        #[arg(long)]
        take_ownership: bool,
    },
    /// Rewrite objects in their storage version, repair their managedFields, and trim storedVersions
    Migrate {
        /// The names of CRDs, such as certificates.cert-manager.io
        #[arg(required_unless_present = "all", value_name = "NAME")]
        names: Vec<String>,
        /// Every CRD that the platform does not manage
        #[arg(long, conflicts_with = "names")]
        all: bool,
        /// Also move the managedFields of this served version, if it is newer or a webhook converts it
        #[arg(long, value_name = "VERSION", conflicts_with = "all")]
        from: Vec<String>,
    },
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Crds {
    /// Returns the exit status.
    pub async fn run(self, options: &GlobalOptions) -> anyhow::Result<u8> {
        let (config, connection) = (options.config()?, options.connection()?);
        let wanted = match &self.job {
            Job::Apply { paths, .. } => read_crds(paths)?,
            Job::Migrate { .. } => Vec::new(),
        };
        let cluster = connection.require().await?;
        let bar = progress("");
        let planner = Planner::new(&cluster, &config, &bar).await?;
        let plan = match &self.job {
            Job::Apply { take_ownership, .. } => {
                let request = Request {
                    release: None,
                    take_ownership: *take_ownership,
                    today: today(),
                };
                planner.upgrade(&wanted, request).await?
            }
            Job::Migrate { names, from, .. } => {
                planner
                    .migration(&kinds_named(names, &planner.view.catalog)?, from)
                    .await?
            }
        };

        let mut report = plan.report(&connection.flags_for(&cluster));
        if self.output == Format::Text {
            let occasion = if self.write {
                Occasion::Write
            } else {
                Occasion::Preview
            };
            bar.suspend(|| {
                to_stdout(|out| report.write_text(occasion, is_coloured(&io::stdout()), out))
            })?;
        }
        if self.write && !plan.is_refused() {
            let mut executor = Executor::new(&cluster, &plan.crds, &bar);
            report.backup = executor.start(self.backup_dir.as_deref()).await?;
            report.is_written = plan.has_steps();
        }
        bar.finish_and_clear();
        if self.output == Format::Json {
            to_stdout(|out| report.write_json(out))?;
        }
        Ok(plan.is_refused().into())
    }
}

fn read_crds(paths: &[PathBuf]) -> anyhow::Result<Vec<Wanted>> {
    let sources = files::read_without_gaps(paths)?;
    let bundle = Bundle::survey(&sources);
    bundle.ensure_no_crd_is_lost()?;
    let definitions = input::definitions(&bundle.parts)?;
    ensure!(!definitions.is_empty(), "found no CRD in the given files");
    let want = |definition| Wanted {
        definition,
        is_template: false,
        is_needed_by_helm: false,
    };
    Ok(definitions.into_values().map(want).collect())
}

/// With no names, all that the platform does not manage.
fn kinds_named<'a>(names: &[String], catalog: &'a Catalog) -> anyhow::Result<Vec<&'a Arc<Kind>>> {
    let inventory = catalog.inventory();
    ensure!(
        inventory.custom_kinds == CustomKinds::FromCrds,
        "you lack the right to list customresourcedefinitions"
    );
    let mut kinds = Vec::new();
    for name in names {
        let kind = catalog.resource(name).filter(|kind| kind.crd.is_some());
        kinds.push(kind.with_context(|| {
            format!("the cluster has no CRD {name:?}; its name is PLURAL.GROUP")
        })?);
    }
    if names.is_empty() {
        kinds.extend(
            inventory
                .kinds
                .iter()
                .filter(|kind| kind.crd.is_some() && kind.platform_mark().is_none()),
        );
    }
    kinds.sort_by_key(|kind| kind.resource());
    kinds.dedup_by_key(|kind| kind.resource());
    Ok(kinds)
}
