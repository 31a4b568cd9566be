//! Merges kubeconfig files, and reads one context of them as kubectl would.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use base64::{
    Engine, alphabet,
    engine::{GeneralPurpose, GeneralPurposeConfig},
};
use hyper::Uri;
use kube::config::{AuthInfo, Cluster, Kubeconfig};
use secrecy::{ExposeSecret, SecretString};

use super::{
    credentials::Login,
    exec::Plugin,
    file,
    identity::{Identity, certificates},
    oidc::Oidc,
    proxy::Proxy,
};

/// kube panics if the server's path and a request's are too long together.
const LONGEST_SERVER: usize = 2048;
/// Go's decoder does not mind the unused bits.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// All that it takes to talk to one cluster.
pub(super) struct Target {
    /// The address, the trust and the impersonation. It holds no credentials, so that kube runs no plugin.
    pub config: kube::Config,
    pub proxy: Option<Proxy>,
    pub identity: Option<Identity>,
    pub login: Login,
}

/// The files, in order. The first to have a name decides what it means.
pub(super) struct Kubeconfigs(Vec<(PathBuf, Kubeconfig)>);

impl Kubeconfigs {
    /// Fails if any file cannot be read.
    pub fn read(files: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = Vec::new();
        for file in files {
            let kubeconfigs = file::read(file)
                .with_context(|| format!("cannot read the kubeconfig {}", file.display()))?;
            all.extend(kubeconfigs.into_iter().map(|it| (file.clone(), it)));
        }
        Ok(Self(all))
    }

    /// Whether any file has a cluster.
    pub fn has_clusters(&self) -> bool {
        self.0.iter().any(|(_, file)| !file.clusters.is_empty())
    }

    /// Empty if no file names one.
    pub fn current_context(&self) -> &str {
        self.0
            .iter()
            .find_map(|(_, file)| file.current_context.as_deref())
            .unwrap_or_default()
    }

    /// The names of all contexts, sorted.
    pub fn contexts(&self) -> BTreeSet<&str> {
        let contexts = self.0.iter().flat_map(|(_, file)| &file.contexts);
        contexts.map(|entry| entry.name.as_str()).collect()
    }

    /// The first entry that `pick` finds, and its file.
    fn find<'a, T>(&'a self, pick: impl Fn(&'a Kubeconfig) -> Option<T>) -> Option<(&'a Path, T)> {
        self.0
            .iter()
            .find_map(|(path, file)| Some((path.as_path(), pick(file)?)))
    }

    /// Reads the files that the context names, but runs nothing.
    pub fn target(&self, name: &str) -> anyhow::Result<Target> {
        let context = self
            .find(|file| file.contexts.iter().find(|entry| entry.name == name))
            .and_then(|(_, entry)| entry.context.as_ref());
        let context = match context {
            Some(context) => context,
            None if name.is_empty() => bail!("no current context is set: pass --context"),
            None => bail!("there is no such context"),
        };
        let cluster = self
            .find(|file| file.clusters.iter().find(|it| it.name == context.cluster))
            .and_then(|(_, entry)| entry.cluster.as_ref())
            .with_context(|| format!("there is no cluster {:?}", context.cluster))?;
        let user_name = context.user.as_deref().unwrap_or_default();
        let user = self
            .find(|file| file.auth_infos.iter().find(|it| it.name == user_name))
            .and_then(|(file, entry)| Some((file, entry.auth_info.as_ref()?)));

        let server = server_url(
            cluster
                .server
                .as_deref()
                .context("its cluster has no server")?,
        )?;
        let mut target = Target {
            proxy: Proxy::choose(cluster.proxy_url.as_deref(), &server)?,
            config: kube::Config::new(server),
            identity: None,
            login: Login::Fixed(None),
        };
        if let Some(namespace) = context.namespace.as_deref() {
            target.config.default_namespace = namespace.into();
        }
        if let Some((_, user)) = user {
            target.config.auth_info = impersonation(user);
        }
        // kubectl sends no credentials in the clear.
        if target.config.cluster_url.scheme_str() == Some("http") {
            return Ok(target);
        }

        let authority = data_or_file(
            "certificate-authority",
            cluster.certificate_authority_data.as_deref(),
            cluster.certificate_authority.as_deref(),
        )?;
        trust(&mut target.config, cluster, authority.as_deref())?;
        if let Some((file, user)) = user {
            target.identity = identity(user)?;
            target.login = match (login(user_name, user, file)?, &user.exec) {
                (Some(login), _) => login,
                // kubectl runs a plugin only for a user who has nothing else.
                (None, Some(exec)) if target.identity.is_none() => {
                    Login::Plugin(Plugin::new(exec, cluster, authority.as_deref())?)
                }
                (None, _) => Login::Fixed(None),
            };
        }
        Ok(target)
    }
}

fn exposed(field: &Option<SecretString>) -> Option<&str> {
    field.as_ref().map(ExposeSecret::expose_secret)
}

/// The content of the field `NAME-data`, or else of the file in the field `NAME`.
pub(super) fn data_or_file(
    name: &str,
    data: Option<&str>,
    file: Option<&str>,
) -> anyhow::Result<Option<Vec<u8>>> {
    let content = match (data, file) {
        (Some(data), _) => BASE64
            .decode(data.split_ascii_whitespace().collect::<String>())
            .with_context(|| format!("{name}-data is not base64"))?,
        (None, Some(file)) => {
            fs::read(file).with_context(|| format!("cannot read the {name} {file}"))?
        }
        (None, None) => return Ok(None),
    };
    Ok(Some(content))
}

/// A URL with a scheme and a host. Without a scheme it is plain HTTP, for kubectl's servers and proxies alike.
pub(super) fn parse_url(text: &str) -> anyhow::Result<Uri> {
    let text = text.trim();
    let url: Uri = match text.split_once("://") {
        Some((scheme, rest)) => format!("{}://{rest}", scheme.to_ascii_lowercase()).parse()?,
        None => format!("http://{text}").parse()?,
    };
    let host = url.host().unwrap_or_default();
    ensure!(!host.is_empty(), "it has no host");
    // A bad port would silently become the default one.
    let authority = url.authority().map_or("", |authority| authority.as_str());
    ensure!(
        url.port().is_some() || authority.trim_end_matches(':').ends_with(host),
        "its port is not valid"
    );
    Ok(url)
}

fn server_url(text: &str) -> anyhow::Result<Uri> {
    ensure!(text.len() <= LONGEST_SERVER, "the server's URL is too long");
    let url = parse_url(text).with_context(|| format!("the server {text:?} is not a URL"))?;
    ensure!(
        matches!(url.scheme_str(), Some("http" | "https")),
        "the server {text:?} is neither https nor http"
    );
    Ok(url)
}

fn trust(
    config: &mut kube::Config,
    cluster: &Cluster,
    authority: Option<&[u8]>,
) -> anyhow::Result<()> {
    config.accept_invalid_certs = cluster.insecure_skip_tls_verify == Some(true);
    config.tls_server_name = cluster.tls_server_name.clone();
    if let Some(pem) = authority {
        let roots = certificates(pem).context("cannot use the certificate-authority")?;
        config.root_cert = Some(roots.iter().map(|root| root.to_vec()).collect());
    }
    Ok(())
}

fn impersonation(user: &AuthInfo) -> AuthInfo {
    AuthInfo {
        impersonate: user.impersonate.clone(),
        impersonate_uid: user.impersonate_uid.clone(),
        impersonate_groups: user.impersonate_groups.clone(),
        impersonate_user_extra: user.impersonate_user_extra.clone(),
        ..AuthInfo::default()
    }
}

fn identity(user: &AuthInfo) -> anyhow::Result<Option<Identity>> {
    let certificate = data_or_file(
        "client-certificate",
        user.client_certificate_data.as_deref(),
        user.client_certificate.as_deref(),
    )?;
    // kubectl ignores a key that has no certificate.
    let Some(certificate) = certificate else {
        return Ok(None);
    };
    let key = data_or_file(
        "client-key",
        exposed(&user.client_key_data),
        user.client_key.as_deref(),
    )?;
    let key = key.context("the client-certificate has no client-key")?;
    Identity::from_pem(&certificate, &key).map(Some)
}

/// Any login but a plugin.
fn login(name: &str, user: &AuthInfo, file: &Path) -> anyhow::Result<Option<Login>> {
    let token = exposed(&user.token);
    if let Some(token_file) = user.token_file.as_deref() {
        return Ok(Some(Login::TokenFile {
            file: token_file.into(),
            last: token.map(String::from),
        }));
    }
    if let Some(token) = token {
        return Login::token(token).map(Some);
    }
    if let Some(username) = user.username.as_deref() {
        let password = exposed(&user.password).unwrap_or_default();
        return Login::password(username, password).map(Some);
    }
    match &user.auth_provider {
        None => Ok(None),
        Some(provider) if provider.name == "oidc" => {
            Ok(Some(Login::Oidc(Oidc::new(&provider.config, file, name))))
        }
        Some(provider) => bail!(
            "kubectl no longer has the auth provider {:?}, nor has gvkguard: \
             use an exec plugin, such as gke-gcloud-auth-plugin or kubelogin",
            provider.name
        ),
    }
}
