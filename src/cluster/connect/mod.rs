//! Finds the cluster the way kubectl does.
//!
//! kube refuses or panics on much that kubectl takes, and runs an exec plugin three times.
//! So the client is put together here, from the same parts.

mod credentials;
mod exec;
mod file;
mod identity;
mod kubeconfig;
mod oidc;
mod proxy;
mod session;
mod transport;

use std::{
    env,
    path::{Path, PathBuf},
};

use anyhow::Context;

use self::{
    credentials::Login,
    kubeconfig::{Kubeconfigs, Target},
};
use super::Cluster;

const TOKEN_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";

/// Which cluster to talk to. With neither part, it is the one that kubectl would use.
#[derive(Debug, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
}

impl Connection {
    fn files(&self) -> Vec<PathBuf> {
        if let Some(file) = &self.kubeconfig {
            return vec![file.clone()];
        }
        let mut files = match env::var_os("KUBECONFIG") {
            Some(list) if !list.is_empty() => env::split_paths(&list).collect(),
            _ => Vec::from_iter(env::home_dir().map(|home| home.join(".kube/config"))),
        };
        files.retain(|file| file.exists());
        files
    }

    /// The names of all contexts in its kubeconfig files, sorted.
    pub fn all_contexts(&self) -> anyhow::Result<Vec<String>> {
        let kubeconfigs = Kubeconfigs::read(&self.files())?;
        Ok(kubeconfigs
            .contexts()
            .into_iter()
            .map(String::from)
            .collect())
    }

    /// None if no cluster is configured at all.
    pub async fn find(&self) -> anyhow::Result<Option<Cluster>> {
        let kubeconfigs = Kubeconfigs::read(&self.files())?;
        let is_asked_for = self.kubeconfig.is_some() || self.context.is_some();
        let (target, name) = if is_asked_for || kubeconfigs.has_clusters() {
            let name = match self.context.as_deref() {
                None | Some("") => kubeconfigs.current_context(),
                Some(name) => name,
            };
            let target = kubeconfigs
                .target(name)
                .with_context(|| format!("cannot use the kubeconfig's context {name:?}"))?;
            (target, name)
        } else if env::var_os("KUBERNETES_SERVICE_HOST").is_some() && Path::new(TOKEN_FILE).exists()
        {
            (in_cluster()?, "in-cluster")
        } else {
            return Ok(None);
        };
        let address = target.config.cluster_url.to_string();
        let client = session::client(target)
            .await
            .with_context(|| format!("cannot make a client for {address}"))?;
        Ok(Some(Cluster {
            client,
            name: name.into(),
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

fn in_cluster() -> anyhow::Result<Target> {
    let mut config = kube::Config::incluster().context("cannot use the pod's service account")?;
    config.auth_info.token_file = None;
    Ok(Target {
        config,
        proxy: None,
        identity: None,
        login: Login::TokenFile {
            file: TOKEN_FILE.into(),
            last: None,
        },
    })
}
