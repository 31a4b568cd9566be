//! The `oidc` auth provider: an ID token, renewed with a refresh token.
//!
//! kube's own ignores the issuer's CA, needs a client secret, and drops the new refresh token. Where a refresh token
//! works only once, that would log the user out of kubectl.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, anyhow, bail, ensure};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use http_body_util::{BodyExt, Limited};
use hyper::{
    Request, StatusCode,
    header::{AUTHORIZATION, CONTENT_TYPE},
};
use jiff::{SignedDuration, Timestamp};
use kube::client::Body;
use serde_json::Value;
use tower::ServiceExt;

use super::{
    credentials::basic,
    file::documents,
    identity::certificates,
    kubeconfig::{data_or_file, parse_url},
    proxy::Proxy,
    transport::transport,
};

/// A token this close to its end may not last until the server reads it.
const MARGIN: SignedDuration = SignedDuration::from_secs(10);
const ISSUER_TIMEOUT: Duration = Duration::from_secs(30);
const LARGEST_ANSWER: usize = 1 << 20;

/// A user's `auth-provider`, and where it is written.
pub(super) struct Oidc {
    settings: HashMap<String, String>,
    file: PathBuf,
    user: String,
}

impl Oidc {
    /// `file` is the kubeconfig that has this user.
    pub fn new(settings: &HashMap<String, String>, file: &Path, user: &str) -> Self {
        Self {
            settings: settings.clone(),
            file: file.into(),
            user: user.into(),
        }
    }

    fn setting(&self, name: &str) -> Option<&str> {
        let value = self.settings.get(name)?;
        (!value.is_empty()).then_some(value)
    }

    fn required(&self, name: &str) -> anyhow::Result<&str> {
        self.setting(name)
            .with_context(|| format!("the auth provider has no {name}"))
    }

    /// A valid token, and when to ask again.
    pub async fn id_token(&mut self) -> anyhow::Result<(String, Timestamp)> {
        if let Some(token) = self.setting("id-token") {
            let until = end_of(token)?;
            if Timestamp::now() < until {
                return Ok((token.into(), until));
            }
        }
        let token = self
            .refresh()
            .await
            .context("the oidc id-token has expired or is missing, and cannot be renewed")?;
        let until = end_of(&token)?;
        Ok((token, until))
    }

    async fn refresh(&mut self) -> anyhow::Result<String> {
        self.required("refresh-token")?;
        let issuer = self.required("idp-issuer-url")?.trim_end_matches('/');
        let discovery = Request::get(format!("{issuer}/.well-known/openid-configuration"));
        let (status, metadata) = self.ask(discovery.body(Body::empty())?).await?;
        let endpoint = metadata["token_endpoint"]
            .as_str()
            .with_context(|| format!("{issuer} names no token endpoint (HTTP {status})"))?;

        // Issuers differ in where they want the client's secret, so kubectl tries both.
        let (mut status, mut answer) = self.ask(self.token_request(endpoint, true)?).await?;
        if !status.is_success() {
            (status, answer) = self.ask(self.token_request(endpoint, false)?).await?;
        }
        ensure!(
            status.is_success(),
            "{issuer} refused the refresh-token (HTTP {status}, {}): log in again",
            answer["error"]
        );
        let Some(token) = answer["id_token"].as_str() else {
            bail!("{issuer} gave no id_token");
        };
        self.settings.insert("id-token".into(), token.into());
        if let Some(next) = answer["refresh_token"].as_str().filter(|it| !it.is_empty()) {
            self.settings.insert("refresh-token".into(), next.into());
        }
        self.save()
            .with_context(|| format!("cannot save the new tokens in {}", self.file.display()))?;
        Ok(token.into())
    }

    fn token_request(&self, endpoint: &str, in_header: bool) -> anyhow::Result<Request<Body>> {
        let client = self.required("client-id")?;
        let secret = self.setting("client-secret");
        let mut request =
            Request::post(endpoint).header(CONTENT_TYPE, "application/x-www-form-urlencoded");
        let mut form = form_urlencoded::Serializer::new(String::new());
        form.append_pair("grant_type", "refresh_token");
        form.append_pair("refresh_token", self.required("refresh-token")?);
        if in_header {
            let pair = basic(&escaped(client), &escaped(secret.unwrap_or_default()))?;
            request = request.header(AUTHORIZATION, pair);
        } else {
            form.append_pair("client_id", client);
            form.extend_pairs(secret.map(|secret| ("client_secret", secret)));
        }
        Ok(request.body(Body::from(form.finish().into_bytes()))?)
    }

    /// The body is null if it is not JSON.
    async fn ask(&self, request: Request<Body>) -> anyhow::Result<(StatusCode, Value)> {
        let url = parse_url(&request.uri().to_string())?;
        let mut config = kube::Config::new(url.clone());
        let authority = data_or_file(
            "idp-certificate-authority",
            self.setting("idp-certificate-authority-data"),
            self.setting("idp-certificate-authority"),
        )?;
        if let Some(pem) = authority {
            let roots = certificates(&pem).context("cannot use the idp-certificate-authority")?;
            config.root_cert = Some(roots.iter().map(|root| root.to_vec()).collect());
        }
        let issuer = transport(&config, Proxy::choose(None, &url)?.as_ref(), None)?;
        let exchange = async {
            let (head, body) = issuer.oneshot(request).await?.into_parts();
            let body = Limited::new(body, LARGEST_ANSWER).collect().await;
            let body = body.map_err(anyhow::Error::from_boxed)?.to_bytes();
            anyhow::Ok((
                head.status,
                serde_json::from_slice(&body).unwrap_or_default(),
            ))
        };
        let answer = tokio::time::timeout(ISSUER_TIMEOUT, exchange).await;
        answer
            .unwrap_or_else(|_| Err(anyhow!("no answer in time")))
            .with_context(|| format!("cannot ask {url}"))
    }

    /// Writes the tokens back, as kubectl does. Its lock file takes the new text and then the kubeconfig's place.
    fn save(&self) -> anyhow::Result<()> {
        let file = fs::canonicalize(&self.file)?;
        let lock = file.with_added_extension("lock");
        let locked =
            create_private(&lock).with_context(|| format!("cannot create {}", lock.display()))?;
        let saved = self.replace(&file, locked, &lock);
        if saved.is_err() {
            let _ = fs::remove_file(&lock);
        }
        saved
    }

    fn replace(&self, file: &Path, mut locked: File, lock: &Path) -> anyhow::Result<()> {
        let Ok([mut kubeconfig]) = <[Value; 1]>::try_from(documents(file)?) else {
            bail!("it is not one YAML document");
        };
        let users = kubeconfig.get_mut("users").and_then(Value::as_array_mut);
        let settings = users
            .and_then(|users| users.iter_mut().find(|user| user["name"] == self.user))
            .and_then(|user| user.pointer_mut("/user/auth-provider/config"))
            .and_then(Value::as_object_mut)
            .context("the user has gone from it")?;
        for name in ["id-token", "refresh-token"] {
            settings.insert(name.into(), self.required(name)?.into());
        }
        locked.write_all(serde_saphyr::to_string(&kubeconfig)?.as_bytes())?;
        locked.set_permissions(fs::metadata(file)?.permissions())?;
        locked.sync_all()?;
        Ok(fs::rename(lock, file)?)
    }
}

fn create_private(file: &Path) -> std::io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(file)
}

fn escaped(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

/// When to stop using a token.
fn end_of(token: &str) -> anyhow::Result<Timestamp> {
    let end = expiry(token).context("the oidc id-token is not a JWT with an expiry")?;
    Ok(end.checked_sub(MARGIN)?)
}

fn expiry(token: &str) -> Option<Timestamp> {
    let claims = token.split('.').nth(1)?.trim_end_matches('=');
    let claims: Value = serde_json::from_slice(&URL_SAFE_NO_PAD.decode(claims).ok()?).ok()?;
    Timestamp::from_second(claims["exp"].as_f64()? as i64).ok()
}
