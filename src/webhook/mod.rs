//! `gvkguard serve`: HTTPS, AdmissionReview, certificates and metrics.

pub mod admit;
mod background_audit;
pub mod body;
pub mod certificates;
pub mod config_file;
mod denial_events;
mod events;
mod groups;
mod log;
pub mod metrics;
pub mod review;
pub mod routes;
pub mod server;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use anyhow::Context;
use tokio::{
    net::TcpListener,
    signal::unix::{SignalKind, signal},
};

use crate::{cluster::live::Live, judge::Config};
use admit::Reviewer;
use certificates::{Certificates, Source};
use config_file::ConfigFile;
use metrics::Metrics;
use server::Shutdown;

/// Until the API server has learnt that this replica is going, it keeps calling.
const KEEP_ACCEPTING: Duration = Duration::from_secs(5);

pub struct Settings {
    pub listen: SocketAddr,
    pub metrics_listen: SocketAddr,
    pub certificates: Source,
    pub config_file: Option<ConfigFile>,
    pub webhook_name: String,
    /// Zero turns the background audit off.
    pub audit_interval: Duration,
}

/// Answers reviews until a signal comes.
pub async fn serve(settings: Settings, config: Config, live: Live) -> anyhow::Result<()> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let certificates = Arc::new(Certificates::default());
    let renewing = settings.certificates.start(certificates.clone())?;
    let reviews = bind(settings.listen).await?;
    let probes = bind(settings.metrics_listen).await?;
    tracing::info!(listen = %reviews.local_addr()?, metrics = %probes.local_addr()?, version = env!("CARGO_PKG_VERSION"), "listening");

    // It lives as long as the process, so requests need not count references to it.
    let reviewer: &'static Reviewer =
        Box::leak(Box::new(Reviewer::new(config, live, Metrics::new()?)));
    let shutdown = Shutdown::default();
    tokio::spawn(renewing);
    tokio::spawn(reviewer.live.keep_current());
    tokio::spawn(background_audit::run(reviewer, settings.audit_interval));
    if let Some(file) = settings.config_file {
        tokio::spawn(file.follow(reviewer));
    }
    if let Some(cluster) = reviewer.live.cluster() {
        tokio::spawn(reviewer.denial_events.keep_writing(cluster));
        tokio::spawn(groups::keep(reviewer, cluster, settings.webhook_name));
    }
    let probe_routes = routes::probes(reviewer, certificates.clone(), shutdown.clone());
    tokio::spawn(server::serve(
        probes,
        None,
        probe_routes,
        Shutdown::default(),
    ));
    let serving = tokio::spawn(server::serve(
        reviews,
        Some(certificates.acceptor()?),
        routes::reviews(reviewer),
        shutdown.clone(),
    ));

    tokio::select! {
        _ = terminate.recv() => {
            tracing::info!("terminating");
            shutdown.leaving.cancel();
            tokio::time::sleep(KEEP_ACCEPTING).await;
        }
        _ = interrupt.recv() => {}
    }
    shutdown.closing.cancel();
    Ok(serving.await?)
}

async fn bind(address: SocketAddr) -> anyhow::Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}"))
}
