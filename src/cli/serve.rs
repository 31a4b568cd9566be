//! `gvkguard serve`.

use std::{net::SocketAddr, path::PathBuf, time::Duration};

use anyhow::Context;

use super::options::{GlobalOptions, one_of, parse_interval};
use crate::{
    cluster::live::Live,
    judge::{Config, Mode},
    sources::files::read_snapshot,
    webhook::{
        self, Settings,
        certificates::{ManagedOptions, Source},
        config_file::ConfigFile,
    },
};

/// Run the admission webhook
#[derive(Clone, clap::Args)]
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
    #[arg(long, value_parser = one_of::<Mode>())]
    mode: Option<Mode>,
    /// A namespace that the webhooks leave out, so that a Helm release's objects there are left out too; may be repeated
    #[arg(long, value_name = "NS")]
    unguarded_namespace: Vec<String>,
    /// Judge by a file from `gvkguard snapshot`, not by a cluster
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// How often one replica audits the cluster; 0 for never
    #[arg(long, value_name = "DURATION", default_value = "10m", value_parser = parse_interval)]
    audit_interval: Duration,
    /// The least severe lines to log: error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value = "info")]
    log_level: tracing::Level,
    #[command(flatten)]
    managed: ManagedOptions,
}

fn log_as_json(level: tracing::Level) {
    tracing_subscriber::fmt()
        .json()
        .flatten_event(true)
        .with_current_span(false)
        .with_span_list(false)
        .with_target(false)
        .with_max_level(level)
        .with_writer(std::io::stderr)
        .log_internal_errors(false)
        .init();
}

impl Serve {
    fn adjusted(&self, mut config: Config) -> Config {
        let policy = &mut config.policy;
        if let Some(mode) = self.mode {
            policy.set_all_modes(mode);
        }
        for notice in &config.notices {
            tracing::warn!("{notice}");
        }
        for namespace in &self.unguarded_namespace {
            policy.namespace_limits.insert(namespace.clone(), Mode::Off);
        }
        config
    }

    /// Also returns the file to follow, if `--config` names one.
    fn config(&self, options: GlobalOptions) -> anyhow::Result<(Config, Option<ConfigFile>)> {
        let Some(path) = options.config_file().map(PathBuf::from) else {
            return Ok((self.adjusted(options.config()?), None));
        };
        let flags = self.clone();
        let named = path.clone();
        let parse = move |text: &str| Ok(flags.adjusted(options.config_from(&named, text)?));
        let (config, file) = ConfigFile::open(path, Box::new(parse))?;
        Ok((config, Some(file)))
    }

    pub async fn run(self, options: GlobalOptions) -> anyhow::Result<()> {
        let connection = options.connection()?;
        log_as_json(self.log_level);
        let (config, config_file) = self.config(options)?;
        let live = match &self.snapshot {
            Some(file) => Live::fixed(read_snapshot(file)?.into_view()),
            None => Live::of(connection.require().await?),
        };
        let webhook_name = self.managed.webhook_name.clone();
        let certificates = match (self.tls_cert.zip(self.tls_key), live.cluster()) {
            (Some((certificate, key)), _) => Source::Files { certificate, key },
            (None, Some(cluster)) => Source::Managed(cluster.clone(), self.managed),
            (None, None) => Source::Managed(
                connection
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
            config_file,
            webhook_name,
            audit_interval: self.audit_interval,
        };
        webhook::serve(settings, config, live).await
    }
}
