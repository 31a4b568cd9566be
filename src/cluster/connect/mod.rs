//! Finds the cluster the way kubectl does, with kube's loader and client.

mod client;
mod file;

use std::{
    collections::BTreeSet,
    env,
    net::IpAddr,
    path::{Path, PathBuf},
};

use anyhow::{Context, anyhow, ensure};
use hyper::Uri;
use kube::{
    Config,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};
use rustls::pki_types::{CertificateDer, pem::PemObject};

use super::Cluster;
use crate::report::ClusterFlags;

const TOKEN_FILE: &str = "/var/run/secrets/kubernetes.io/serviceaccount/token";
/// The name of the cluster that a pod runs in, which has no context.
const IN_CLUSTER: &str = "in-cluster";

/// Which cluster to talk to. With neither part, it is the one that kubectl would use.
#[derive(Debug, Default)]
pub struct Connection {
    pub kubeconfig: Option<PathBuf>,
    pub context: Option<String>,
    pub overrides: Overrides,
}

/// What Helm's `--kube-*` flags put in the place of the kubeconfig's settings.
#[derive(Debug, Default)]
pub struct Overrides {
    pub server: Option<String>,
    pub token: Option<String>,
    /// The user and the groups to act as.
    pub user: Option<String>,
    pub groups: Vec<String>,
    pub ca_file: Option<String>,
    pub tls_server_name: Option<String>,
    pub is_insecure: bool,
}

impl Overrides {
    fn apply_to(&self, config: &mut Config) -> anyhow::Result<()> {
        if let Some(server) = &self.server {
            config.cluster_url = server.parse().context("--kube-apiserver is not a URL")?;
            check_server(config)?;
        }
        if let Some(file) = &self.ca_file {
            let roots = CertificateDer::pem_file_iter(file)
                .and_then(Iterator::collect::<Result<Vec<_>, _>>);
            let roots = roots.with_context(|| format!("cannot read {file}"))?;
            config.root_cert = Some(roots.iter().map(|root| root.to_vec()).collect());
            config.root_cert_file = None;
        }
        let user = &mut config.auth_info;
        if let Some(token) = &self.token {
            user.token = Some(token.as_str().into());
            (user.token_file, user.exec, user.auth_provider) = (None, None, None);
        }
        user.impersonate = self.user.clone().or(user.impersonate.take());
        if !self.groups.is_empty() {
            user.impersonate_groups = Some(self.groups.clone());
        }
        config.tls_server_name = self
            .tls_server_name
            .clone()
            .or(config.tls_server_name.take());
        config.accept_invalid_certs |= self.is_insecure;
        Ok(())
    }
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

    /// The files, merged. The first to have a name decides what it means.
    fn read(&self) -> anyhow::Result<Kubeconfig> {
        let mut merged = Kubeconfig::default();
        for file in self.files() {
            merged = file::read(&file)
                .and_then(|next| Ok(merged.merge(next)?))
                .with_context(|| format!("cannot read the kubeconfig {}", file.display()))?;
        }
        Ok(merged)
    }

    /// The names of all contexts in its kubeconfig files, sorted.
    pub fn all_contexts(&self) -> anyhow::Result<Vec<String>> {
        let contexts = self.read()?.contexts.into_iter();
        let names: BTreeSet<String> = contexts.map(|context| context.name).collect();
        Ok(Vec::from_iter(names))
    }

    /// None if no cluster is configured at all.
    pub async fn find(&self) -> anyhow::Result<Option<Cluster>> {
        let kubeconfig = self.read()?;
        let is_asked_for = self.kubeconfig.is_some() || self.context.is_some();
        let (mut config, name) = if is_asked_for || !kubeconfig.clusters.is_empty() {
            let named = self.context.clone().filter(|name| !name.is_empty());
            let name = named.or(kubeconfig.current_context.clone());
            let name = name.context("the kubeconfig has no current context: pass --context")?;
            let config = config_of(kubeconfig, &name)
                .await
                .with_context(|| format!("cannot use the kubeconfig's context {name:?}"))?;
            (config, name)
        } else if let Some(server) = &self.overrides.server {
            (Config::new(Uri::default()), server.clone())
        } else if env::var_os("KUBERNETES_SERVICE_HOST").is_some() && Path::new(TOKEN_FILE).exists()
        {
            let config = Config::incluster().context("cannot use the pod's service account")?;
            (config, IN_CLUSTER.into())
        } else {
            return Ok(None);
        };
        self.overrides.apply_to(&mut config)?;
        let address = config.cluster_url.to_string();
        let client = client::connect(config)
            .await
            .with_context(|| format!("cannot make a client for the context {name:?}"))?;
        Ok(Some(Cluster {
            client,
            name,
            address,
        }))
    }

    /// The flags that lead another program to the cluster that was found.
    pub fn flags_for(&self, cluster: &Cluster) -> ClusterFlags {
        // Many files have a context of one name, and KUBECONFIG may be set for one command only.
        let is_named = self.kubeconfig.is_some() || env::var_os("KUBECONFIG").is_some();
        let file = match self.files().as_slice() {
            _ if cluster.name == IN_CLUSTER => return ClusterFlags::unknown(),
            [file] if is_named => std::path::absolute(file).ok(),
            _ => None,
        };
        ClusterFlags::new(&cluster.name, file.as_deref().and_then(Path::to_str))
    }

    /// Fails if no cluster is configured.
    pub async fn require(&self) -> anyhow::Result<Cluster> {
        self.find()
            .await?
            .context("no cluster is configured: pass --kubeconfig, or set KUBECONFIG")
    }
}

async fn config_of(kubeconfig: Kubeconfig, name: &str) -> anyhow::Result<Config> {
    let context = kubeconfig.contexts.iter().find(|it| it.name == name);
    let context = context.and_then(|it| it.context.as_ref());
    let context = context.context("there is no such context")?;
    let mut clusters = kubeconfig.clusters.iter();
    let cluster = clusters.find(|it| it.name == context.cluster);
    let own_proxy = cluster.and_then(|it| it.cluster.as_ref()?.proxy_url.clone());

    let options = KubeConfigOptions {
        context: Some(name.into()),
        ..KubeConfigOptions::default()
    };
    // kube's errors quote their causes, but for the one about NO_PROXY.
    let mut config = Config::from_custom_kubeconfig(kubeconfig, &options)
        .await
        .map_err(|error| match error {
            KubeconfigError::ParseNoProxy(cause) => anyhow!("cannot use NO_PROXY: {cause}"),
            error => anyhow!("{error}"),
        })?;
    check_server(&config)?;
    let host = config.cluster_url.host().unwrap_or_default();

    // For kubectl, NO_PROXY does not overrule a proxy-url, and HTTPS_PROXY is not for loopback.
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    if let Some(proxy) = own_proxy {
        config.proxy_url = Some(proxy.parse().context("its proxy-url is not a URL")?);
    } else if host == "localhost" || address.is_ok_and(|address| address.is_loopback()) {
        config.proxy_url = None;
    }
    Ok(config)
}

fn check_server(config: &Config) -> anyhow::Result<()> {
    let server = &config.cluster_url;
    let host = server.host().unwrap_or_default();
    // kube panics on a very long path, and takes a bad port for the default one.
    ensure!(
        matches!(server.scheme_str(), Some("http" | "https"))
            && server.path().len() < 2048
            && (server.port().is_some() || server.authority().is_some_and(|it| it == host)),
        "its server is not a valid http or https URL"
    );
    Ok(())
}
