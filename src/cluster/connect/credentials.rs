//! The ways to log in, and what they yield.

use std::{fs, path::PathBuf};

use anyhow::Context;
use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::header::HeaderValue;
use jiff::{SignedDuration, Timestamp};

use super::{exec::Plugin, identity::Identity, oidc::Oidc};

/// The kubelet replaces a pod's token well before it ends.
const TOKEN_FILE_LIFE: SignedDuration = SignedDuration::from_secs(50);

/// What proves who is asking.
#[derive(Default)]
pub(super) struct Credentials {
    pub authorization: Option<HeaderValue>,
    pub identity: Option<Identity>,
    /// When to get new ones.
    pub until: Option<Timestamp>,
}

/// Where credentials come from.
pub(super) enum Login {
    Fixed(Option<HeaderValue>),
    /// `last` stands in while the file cannot be read.
    TokenFile {
        file: PathBuf,
        last: Option<String>,
    },
    Plugin(Plugin),
    Oidc(Oidc),
}

impl Login {
    /// With a token that never changes.
    pub fn token(token: &str) -> anyhow::Result<Self> {
        Ok(Self::Fixed(Some(bearer(token)?)))
    }

    /// With HTTP's basic authentication.
    pub fn password(user: &str, password: &str) -> anyhow::Result<Self> {
        Ok(Self::Fixed(Some(basic(user, password)?)))
    }

    /// Reads the file, runs the plugin or asks the issuer.
    pub async fn credentials(&mut self) -> anyhow::Result<Credentials> {
        let (authorization, until) = match self {
            Self::Fixed(authorization) => (authorization.clone(), None),
            Self::TokenFile { file, last } => {
                let token = match (fs::read_to_string(&file), last.take()) {
                    (Ok(token), _) if !token.trim().is_empty() => token,
                    (_, Some(token)) => token,
                    (read, None) => read.with_context(|| {
                        format!("cannot read the token file {}", file.display())
                    })?,
                };
                let until = Timestamp::now().checked_add(TOKEN_FILE_LIFE)?;
                (Some(bearer(last.insert(token))?), Some(until))
            }
            Self::Plugin(plugin) => return plugin.run().await,
            Self::Oidc(oidc) => {
                let (token, until) = oidc.id_token().await?;
                (Some(bearer(&token)?), Some(until))
            }
        };
        Ok(Credentials {
            authorization,
            identity: None,
            until,
        })
    }
}

/// The `Authorization` header for a token, less the white space around it.
pub(super) fn bearer(token: &str) -> anyhow::Result<HeaderValue> {
    sensitive(format!("Bearer {}", token.trim()))
        .context("the token has a line break or another control character in it")
}

/// The `Authorization` header for a password.
pub(super) fn basic(user: &str, password: &str) -> anyhow::Result<HeaderValue> {
    let pair = STANDARD.encode(format!("{user}:{password}"));
    sensitive(format!("Basic {pair}"))
}

fn sensitive(text: String) -> anyhow::Result<HeaderValue> {
    let mut value = HeaderValue::try_from(text)?;
    value.set_sensitive(true);
    Ok(value)
}
