//! `gvkguard helm`.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use super::{
    options::GlobalOptions,
    output::{is_coloured, progress},
};
use crate::{
    clock::today,
    helm::{COMPARED_LABEL, Operation},
    report::output::crd_plan::Occasion,
    upgrade::{
        Executor, Planner, Request,
        helm::{self, Arguments, Helm, HelmFailed},
    },
};

const AFTER_HELP: &str = "\
Examples:
  gvkguard helm upgrade traefik traefik/traefik -n traefik --version 33.2.1
  gvkguard helm upgrade --install web ./chart -f values.yaml --dry-run

Any other Helm command runs unchanged. HELM_BIN names the Helm to run.

Exit status: that of Helm; 1 if the plan is refused; 2 if it could not be made or carried out.";

/// Upgrade a chart's CRDs safely, and then run `helm upgrade` or `helm install`
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct HelmCommand {
    /// The folder for the backup [default: ~/.local/state/gvkguard/backups]
    #[arg(long, value_name = "DIR")]
    backup_dir: Option<PathBuf>,
    /// What you would type after `helm`
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

impl HelmCommand {
    /// Returns the exit status.
    pub async fn run(self, options: &GlobalOptions) -> anyhow::Result<u8> {
        let own = options.connection()?;
        let mut typed = Vec::from_iter(
            own.kubeconfig
                .map(|file| format!("--kubeconfig={}", file.display())),
        );
        typed.extend(own.context.map(|name| format!("--kube-context={name}")));
        typed.extend(self.arguments.iter().cloned());
        let mut helm = Helm::new(Arguments::parse(typed));
        if !helm.arguments.deploys() {
            return helm.run().await;
        }
        self.deploy(&mut helm, options).await.or_else(|error| {
            let failure: HelmFailed = error.downcast()?;
            let _ = write!(io::stderr(), "{failure}");
            Ok(failure.status)
        })
    }

    /// Standard output is Helm's alone.
    async fn deploy(&self, helm: &mut Helm, options: &GlobalOptions) -> anyhow::Result<u8> {
        let config = options.config()?;
        let Some(operation) = helm.operation().await? else {
            return helm.run().await;
        };
        let connection = helm.arguments.connection();
        let cluster = connection.require().await?;
        let bar = progress("");
        let planner = Planner::new(&cluster, &config, &bar).await?;
        helm.copy_piped_values()?;
        let rendered = helm::render(
            helm,
            operation,
            &cluster,
            &planner.view.catalog,
            &config.rules,
        )
        .await?;

        let request = Request {
            release: Some(&rendered.release),
            take_ownership: helm.arguments.is_on("take-ownership"),
            today: today(),
        };
        let plan = planner.upgrade(&rendered.wanted, request).await?;
        let is_dry_run = helm.arguments.is_on("dry-run");
        let occasion = if is_dry_run {
            Occasion::HelmDryRun
        } else {
            Occasion::Write
        };
        let report = plan.report(&connection.flags_for(&cluster));
        let _ = bar
            .suspend(|| report.write_text(occasion, is_coloured(&io::stderr()), &mut io::stderr()));
        if plan.is_refused() {
            return Ok(1);
        }
        if is_dry_run && rendered.needs_crds_first() {
            let _ = writeln!(
                io::stderr(),
                "Helm's own dry run is left out, since it would fail without these CRDs."
            );
            return Ok(0);
        }

        if rendered.must_skip_crds(&plan) {
            helm.add_switch("skip-crds");
        }
        if rendered.has_subcharts && operation == Operation::Upgrade {
            helm.add_label(COMPARED_LABEL, &rendered.release.images_id())
                .await;
        }
        let mut executor = Executor::new(&cluster, &plan.crds, &bar);
        if !is_dry_run {
            executor.start(self.backup_dir.as_deref()).await?;
        }
        bar.finish_and_clear();
        let status = helm.run().await?;
        if is_dry_run || plan.crds.iter().all(|crd| crd.last_steps.is_empty()) {
            return Ok(status);
        }
        if status != 0 {
            let _ = writeln!(
                io::stderr(),
                "The old CRD versions stay until this command succeeds."
            );
            return Ok(status);
        }
        helm::unless_signalled(executor.finish()).await.map(|()| 0)
    }
}
