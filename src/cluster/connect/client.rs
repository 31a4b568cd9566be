//! Logs in with kube's client. It never writes a kubeconfig, and never spends a refresh token.

use std::fs;

use anyhow::{Context, anyhow, bail, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use hyper::header::HeaderValue;
use jiff::Timestamp;
use kube::{
    Client, Config,
    client::{AuthError, ConfigExt, RustlsTlsError},
    config::{AuthInfo, ExecConfig},
};
use secrecy::ExposeSecret;
use tower::{BoxError, ServiceBuilder};

/// A client that has logged in. That may wait for a person, so it has no time limit.
pub(super) async fn connect(mut config: Config) -> anyhow::Result<Client> {
    // `Cluster::send` retries, within its own time limits.
    config.default_retry = false;
    let is_plain = config.cluster_url.scheme_str() == Some("http");
    if is_plain {
        // kubectl sends no credentials in the clear.
        config.auth_info = AuthInfo {
            impersonate: config.auth_info.impersonate,
            impersonate_groups: config.auth_info.impersonate_groups,
            ..AuthInfo::default()
        };
    }
    if config.accept_invalid_certs || is_plain && config.proxy_url.is_none() {
        // The system may have no roots, and none is needed.
        config.root_cert = Some(Vec::new());
    }
    if let Some(proxy) = &config.proxy_url {
        let has_login = proxy
            .authority()
            .is_some_and(|it| it.as_str().contains('@'));
        match proxy.scheme_str() {
            Some("http" | "https") => {}
            Some("socks5" | "socks5h") if !has_login => {}
            _ => bail!("a proxy must start with http://, https://, or socks5:// without a login"),
        }
    }
    prepare_token(&mut config.auth_info)?;
    let plugin = config.auth_info.exec.clone();
    let built = tokio::task::spawn_blocking(|| build(config)).await;
    // kube panics on such a token, which only it gets to see.
    let built = built
        .context("the exec plugin's token has a line break or another control character in it")?;
    built.map_err(|error| in_our_words(error, plugin.as_ref()))
}

/// Left to itself, kube would run an exec plugin three times, and ask a person as often.
fn build(mut config: Config) -> kube::Result<Client> {
    let authorization = config.auth_layer()?;
    if authorization.is_some() {
        config.auth_info.exec = None;
    }
    let client = Client::try_from(config)?;
    let namespace = client.default_namespace().to_owned();
    let service = ServiceBuilder::new()
        .option_layer(authorization)
        .service_fn(move |request| {
            let client = client.clone();
            async move { client.send(request).await.map_err(BoxError::from) }
        });
    Ok(Client::new(service, namespace))
}

/// Settles which token is sent, and refuses one that cannot work.
fn prepare_token(user: &mut AuthInfo) -> anyhow::Result<()> {
    if let Some(provider) = user.auth_provider.take() {
        ensure!(
            provider.name == "oidc",
            "kubectl no longer has the auth provider {:?}, nor has gvkguard: \
             use an exec plugin, such as gke-gcloud-auth-plugin or kubelogin",
            provider.name
        );
        let token = provider
            .config
            .get("id-token")
            .filter(|it| !has_expired(it));
        let token = token.context(
            "the oidc id-token is missing or has expired: any kubectl command for this context renews it",
        )?;
        user.token = Some(token.as_str().into());
    }
    // kube reads a token file again each minute, but does not trim what it reads.
    if let Some(Ok(token)) = user.token_file.as_ref().map(fs::read_to_string) {
        user.token = (token.trim() != token).then(|| token.trim().into());
    }
    if let Some(token) = &user.token {
        ensure!(
            HeaderValue::from_str(token.expose_secret()).is_ok(),
            "the token has a line break or another control character in it"
        );
    }
    Ok(())
}

fn has_expired(token: &str) -> bool {
    let expiry = || {
        let claims = BASE64_URL_SAFE_NO_PAD.decode(token.split('.').nth(1)?);
        serde_json::from_slice::<serde_json::Value>(&claims.ok()?).ok()?["exp"].as_i64()
    };
    expiry().is_some_and(|end| end <= Timestamp::now().as_second())
}

/// kube's own words quote what an exec plugin has printed, and do not say what to do.
fn in_our_words(error: kube::Error, plugin: Option<&ExecConfig>) -> anyhow::Error {
    match error {
        kube::Error::Auth(AuthError::AuthExecStart(error)) => anyhow!(
            "cannot run the exec plugin {}: {error}. {}",
            plugin
                .and_then(|it| it.command.as_deref())
                .unwrap_or_default(),
            plugin
                .and_then(|it| it.install_hint.as_deref())
                .unwrap_or_default()
        ),
        kube::Error::Auth(AuthError::AuthExecRun { cmd, out }) => {
            anyhow!("the exec plugin {cmd} failed ({})", out.status)
        }
        kube::Error::Auth(AuthError::AuthExecParse(_)) => {
            anyhow!("the exec plugin printed no valid ExecCredential")
        }
        kube::Error::RustlsTls(error @ RustlsTlsError::InvalidPrivateKey(_)) => anyhow!(
            "{error}; a client certificate must be X.509 v3, with a key that is P-256, P-384, Ed25519, \
             or RSA with 2048 to 4096 bits"
        ),
        error => anyhow!("{error}"),
    }
}
