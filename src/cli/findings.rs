//! The flags and the ending that `audit` and `doctor` share.

use indicatif::ProgressBar;

use super::{fleet::FleetOptions, options::GlobalOptions, output::OutputOptions};
use crate::{cluster::Cluster, report::output::Report};

// A doc comment here would replace the help of each command.
#[derive(clap::Args)]
pub struct FindingOptions {
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    fleet: FleetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

impl FindingOptions {
    /// Runs the job on each cluster, prints its findings by API, and returns the exit status.
    pub async fn report(
        &self,
        options: &GlobalOptions,
        job: impl AsyncFn(&Cluster, &ProgressBar) -> anyhow::Result<Report>,
    ) -> anyhow::Result<u8> {
        let mut report = self.fleet.run(options, job).await?;
        report.group_by_api();
        report.strict = self.strict;
        self.output.print(&report)
    }
}
