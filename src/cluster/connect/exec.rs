//! Exec plugins: programs that print an ExecCredential.

use std::{
    io::{self, IsTerminal},
    process::{Command, Stdio},
};

use anyhow::{Context, anyhow, bail, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
use jiff::Timestamp;
use kube::config::{Cluster, ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    credentials::{Credentials, bearer},
    identity::Identity,
};

const CLUSTER_EXTENSION: &str = "client.authentication.k8s.io/exec";

#[derive(Deserialize)]
struct ExecCredential {
    status: Status,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<Timestamp>,
}

/// A user's `exec`.
pub(super) struct Plugin {
    program: String,
    config: Box<ExecConfig>,
    /// What the plugin is told in KUBERNETES_EXEC_INFO.
    spec: Value,
}

impl Plugin {
    /// `authority` is the cluster's CA, in PEM.
    pub fn new(
        config: &ExecConfig,
        cluster: &Cluster,
        authority: Option<&[u8]>,
    ) -> anyhow::Result<Self> {
        let program = config
            .command
            .as_deref()
            .context("the exec plugin has no command")?;
        let is_terminal = io::stdin().is_terminal();
        let interactive = match config.interactive_mode {
            Some(ExecInteractiveMode::Never) => false,
            Some(ExecInteractiveMode::Always) if !is_terminal => {
                bail!("the exec plugin {program} needs a terminal as standard input")
            }
            _ => is_terminal,
        };
        let mut spec = json!({"interactive": interactive});
        if config.provide_cluster_info {
            spec["cluster"] = cluster_info(cluster, authority);
        }
        Ok(Self {
            program: program.into(),
            config: Box::new(config.clone()),
            spec,
        })
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(self.config.args.iter().flatten());
        for variable in self.config.env.iter().flatten() {
            if let Some(name) = variable.get("name") {
                command.env(name, variable.get("value").map_or("", String::as_str));
            }
        }
        let info = json!({"apiVersion": self.config.api_version, "kind": "ExecCredential", "spec": self.spec});
        command.env("KUBERNETES_EXEC_INFO", info.to_string());
        // A pipe holds the manifests of `check -`, which the plugin must not eat.
        if self.spec["interactive"] == true {
            command.stdin(Stdio::inherit());
        }
        command.stderr(Stdio::inherit());
        command
    }

    /// Runs it once. No message quotes its arguments or its output, which hold secrets.
    pub async fn run(&self) -> anyhow::Result<Credentials> {
        let (program, mut command) = (&self.program, self.command());
        let output = match tokio::task::spawn_blocking(move || command.output()).await? {
            Ok(output) => output,
            Err(error) => match self.config.install_hint.as_deref() {
                Some(hint) => bail!("cannot run the exec plugin {program}: {error}\n{hint}"),
                None => bail!("cannot run the exec plugin {program}: {error}"),
            },
        };
        ensure!(
            output.status.success(),
            "the exec plugin {program} failed ({})",
            output.status
        );
        let ExecCredential { status } = serde_saphyr::from_slice(&output.stdout)
            .map_err(|_| anyhow!("the exec plugin {program} printed no valid ExecCredential"))?;
        let pair = (
            given(&status.client_certificate_data),
            given(&status.client_key_data),
        );
        let identity = match pair {
            (Some(chain), Some(key)) => Some(Identity::from_pem(chain.as_bytes(), key.as_bytes())?),
            (None, None) if given(&status.token).is_some() => None,
            _ => {
                bail!("the exec plugin {program} gave neither a token nor a certificate with a key")
            }
        };
        Ok(Credentials {
            authorization: given(&status.token).map(bearer).transpose()?,
            identity,
            until: status.expiration_timestamp,
        })
    }
}

fn cluster_info(cluster: &Cluster, authority: Option<&[u8]>) -> Value {
    let mut extensions = cluster.extensions.iter().flatten();
    let extension = extensions.find(|extension| extension.name == CLUSTER_EXTENSION);
    let mut info = json!({
        "server": cluster.server,
        "tls-server-name": cluster.tls_server_name,
        "insecure-skip-tls-verify": cluster.insecure_skip_tls_verify,
        "certificate-authority-data": authority.map(|pem| STANDARD.encode(pem)),
        "proxy-url": cluster.proxy_url,
        "disable-compression": cluster.disable_compression,
        "config": extension.map(|extension| &extension.extension),
    });
    if let Some(fields) = info.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    info
}

/// Plugins print empty texts for what they do not have.
fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.is_empty())
}
