//! Runs one job on each of several clusters, and joins the reports.

use anyhow::ensure;
use futures::{StreamExt, stream};
use indicatif::ProgressBar;

use super::{options::GlobalOptions, output::progress};
use crate::{
    cluster::{Cluster, Connection},
    report::{Gap, output::Report},
};

/// With several at once, a cluster that is down does not hold the others up.
const CONCURRENT_CLUSTERS: usize = 4;

// A doc comment here would replace the help of each command.
#[derive(clap::Args)]
pub struct FleetOptions {
    /// Every context of the kubeconfig. To name some, repeat --context
    #[arg(long, conflicts_with = "context")]
    all_contexts: bool,
}

impl FleetOptions {
    /// With one cluster, its failure is an error. With several, it is a gap.
    pub async fn run(
        &self,
        options: &GlobalOptions,
        job: impl AsyncFn(&Cluster, &ProgressBar) -> anyhow::Result<Report>,
    ) -> anyhow::Result<Report> {
        let run_on = async |connection: Connection, bar: ProgressBar| {
            let cluster = connection.require().await?;
            let mut report = job(&cluster, &bar).await?;
            let flags = connection.flags_for(&cluster);
            flags.add_to_all(&mut report.entries, &mut report.gaps);
            anyhow::Ok(report)
        };
        let mut contexts = options.contexts();
        if self.all_contexts {
            ensure!(
                contexts.is_empty(),
                "--context cannot be used with --all-contexts"
            );
            contexts = options.connection_to(None).all_contexts()?;
            ensure!(
                !contexts.is_empty(),
                "the kubeconfig has no context: pass --kubeconfig, or set KUBECONFIG"
            );
        } else if contexts.len() < 2 {
            return run_on(options.connection()?, progress("kinds")).await;
        }

        let bar = progress("clusters");
        bar.set_length(contexts.len() as u64);
        let mut results: Vec<_> = stream::iter(contexts.iter().enumerate())
            .map(async |(place, context)| {
                let connection = options.connection_to(Some(context));
                (place, run_on(connection, ProgressBar::hidden()).await)
            })
            .buffer_unordered(CONCURRENT_CLUSTERS)
            .inspect(|_| bar.inc(1))
            .collect()
            .await;
        results.sort_by_key(|(place, _)| *place);

        let mut whole = Report::default();
        for (context, (_, result)) in contexts.iter().zip(results) {
            match result {
                Ok(report) => whole.add_cluster(context, report),
                Err(error) => whole.gaps.push(Gap {
                    cluster: Some(context.clone()),
                    ..Gap::failed("the cluster".into(), &format!("{error:#}"))
                }),
            }
        }
        Ok(whole)
    }
}
