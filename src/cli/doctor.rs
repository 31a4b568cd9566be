//! `gvkguard doctor`.

use std::time::Duration;

use indicatif::ProgressBar;

use super::{
    findings::FindingOptions,
    options::{GlobalOptions, parse_interval},
};
use crate::{
    cluster::Cluster,
    doctor::{Doctor, Scope},
    judge::Config,
};

/// Name the missing API behind each broken operator, from its logs, Events and conditions
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard doctor
  gvkguard doctor deploy/traefik -n traefik
  helm upgrade --wait op ./chart -n op && gvkguard doctor -n op --wait")]
pub struct DoctorCommand {
    /// Only this workload or pod, as NAME or KIND/NAME
    #[arg(value_name = "WORKLOAD")]
    workload: Option<String>,
    /// Only this namespace
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// Also read the logs of pods that look well and watch no custom kind
    #[arg(long)]
    all_pods: bool,
    /// Keep looking for this long, or until something is broken
    #[arg(long, value_name = "DURATION", value_parser = parse_interval, num_args = 0..=1, require_equals = true, default_missing_value = "3m")]
    wait: Option<Duration>,
    #[command(flatten)]
    findings: FindingOptions,
}

impl DoctorCommand {
    pub async fn run(self, config: &Config, options: &GlobalOptions) -> anyhow::Result<u8> {
        let scope = Scope {
            namespace: self.namespace.as_deref(),
            name: self
                .workload
                .as_deref()
                .and_then(|it| it.rsplit('/').next()),
            reads_all_pods: self.all_pods,
        };
        let job = async |cluster: &Cluster, bar: &ProgressBar| {
            let doctor = Doctor {
                cluster,
                config,
                scope,
                bar,
            };
            doctor.run(self.wait.unwrap_or_default()).await
        };
        self.findings.report(options, job).await
    }
}
