//! Finds the cluster the way kubectl does.

use std::{env, path::PathBuf};

use anyhow::Context;
use kube::config::{KubeConfigOptions, Kubeconfig};

use super::Cluster;

/// Which cluster to talk to. With neither part, it is the one that kubectl would use.
#[derive(Debug, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

impl Connection {
    fn kubeconfig(&self) -> anyhow::Result<Kubeconfig> {
        let files: Vec<PathBuf> = match (
            &self.kubeconfig,
            env::var_os("KUBECONFIG").filter(|list| !list.is_empty()),
        ) {
            (Some(file), _) => vec![file.clone()],
            (None, Some(list)) => env::split_paths(&list)
                .filter(|file| file.exists())
                .collect(),
            (None, None) => env::home_dir()
                .map(|home| home.join(".kube/config"))
                .filter(|file| file.exists())
                .into_iter()
                .collect(),
        };
        files
            .iter()
            .try_fold(Kubeconfig::default(), |merged, file| {
                let next = Kubeconfig::read_from(file).and_then(|next| merged.merge(next));
                next.with_context(|| format!("cannot read the kubeconfig {}", file.display()))
            })
    }

    /// None if no cluster is configured at all.
    pub async fn find(&self) -> anyhow::Result<Option<Cluster>> {
        let kubeconfig = self.kubeconfig()?;
        let is_asked_for = self.kubeconfig.is_some() || self.context.is_some();
        let (mut config, name) = if is_asked_for || !kubeconfig.clusters.is_empty() {
            let name = self
                .context
                .clone()
                .or_else(|| kubeconfig.current_context.clone())
                .unwrap_or_default();
            let options = KubeConfigOptions {
                context: self.context.clone(),
                ..KubeConfigOptions::default()
            };
            let config = kube::Config::from_custom_kubeconfig(kubeconfig, &options).await;
            (
                config.with_context(|| format!("cannot use the kubeconfig's context {name:?}"))?,
                name,
            )
        } else if env::var_os("KUBERNETES_SERVICE_HOST").is_some()
            && std::path::Path::new(TOKEN_FILE).exists()
        {
            (
                kube::Config::incluster().context("cannot use the pod's service account")?,
                "in-cluster".into(),
            )
        } else {
            return Ok(None);
        };
        // kube would retry a dead APIService's 503 fifteen times. `Cluster` retries what is worth it.
        config.default_retry = false;
        // kubectl never sends loopback traffic to a proxy from the environment.
        if matches!(
            config.cluster_url.host(),
            Some("127.0.0.1" | "localhost" | "[::1]")
        ) && has_proxy_variable()
        {
            config.proxy_url = None;
        }
        let address = config.cluster_url.to_string();
        let client = kube::Client::try_from(config)
            .with_context(|| format!("cannot make a client for {address}"))?;
        Ok(Some(Cluster {
            client,
            name,
            address,
        }))
    }

    /// Fails if no cluster is configured.
    pub async fn require(&self) -> anyhow::Result<Cluster> {
        self.find()
            .await?
            .context("no cluster is configured: pass --kubeconfig, or set KUBECONFIG")
    }
}

const TOKEN_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";

fn has_proxy_variable() -> bool {
    ["HTTPS_PROXY", "https_proxy"]
        .iter()
        .any(|name| env::var_os(name).is_some())
}
