//! `gvkguard serve`.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::Context;
use jiff::SignedDuration;

use super::read_snapshot;
use crate::{
    cluster::{ConnectOptions, live::Live, mirror::View},
    config::Config,
    engine::policy::Mode,
    webhook::{
        self, Settings,
        certificates::{ManagedOptions, Source},
    },
};

/// Run the admission webhook
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  gvkguard serve --tls-cert certs/local/tls.crt --tls-key certs/local/tls.key --mode warn"
)]
pub struct Serve {
    /// Where to answer POST /validate, over HTTPS
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8443")]
    listen: SocketAddr,
    /// Where to answer /metrics, /healthz and /readyz, over HTTP
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    metrics_listen: SocketAddr,
    /// The serving certificate, in PEM; read again when it changes
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,
    /// Its private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,
    /// The mode of all guards, in place of the config file's
    #[arg(long, value_enum)]
    mode: Option<Mode>,
    /// Judge by a file from `gvkguard snapshot`, not by a cluster
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// How often one replica audits the cluster; 0 for never
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = parse_interval)]
    audit_interval: Duration,
    /// The least grave lines to log: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    #[command(flatten)]
    managed: ManagedOptions,
}

fn parse_interval(text: &str) -> Result<Duration, String> {
    let seconds = if text == "0" {
        0
    } else {
        text.parse::<SignedDuration>()
            .map_err(|error| error.to_string())?
            .as_secs()
    };
    let seconds = u64::try_from(seconds)
        .ok()
        .filter(|seconds| *seconds <= 365 * 86400);
    seconds
        .map(Duration::from_secs)
        .ok_or("it must be from 0 to a year".into())
}

impl Serve {
    pub async fn run(self, mut config: Config, connect: &ConnectOptions) -> anyhow::Result<()> {
        let logs = tracing_subscriber::fmt()
            .json()
            .flatten_event(true)
            .with_current_span(false)
            .with_span_list(false);
        logs.with_target(false)
            .with_max_level(self.log_level)
            .with_writer(std::io::stderr)
            .log_internal_errors(false)
            .init();
        if let Some(mode) = self.mode {
            config.policy.set_all_modes(mode);
        }
        let live = match &self.snapshot {
            Some(file) => Live::fixed(View::of_snapshot(&read_snapshot(file)?)),
            None => Live::of(connect.require().await?),
        };
        let certificates = match (self.tls_cert.zip(self.tls_key), live.cluster()) {
            (Some((certificate, key)), _) => Source::Files { certificate, key },
            (None, Some(cluster)) => Source::Managed(cluster.clone(), self.managed),
            (None, None) => Source::Managed(
                connect
                    .require()
                    .await
                    .context("without --tls-cert, the CA is kept in a cluster")?,
                self.managed,
            ),
        };
        let settings = Settings {
            listen: self.listen,
            metrics_listen: self.metrics_listen,
            certificates,
            audit_interval: self.audit_interval,
        };
        webhook::serve(settings, config, live).await
    }
}
