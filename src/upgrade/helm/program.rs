//! Runs the user's own Helm: to learn about a release, to render it, and to deploy it.

use std::{
    env, fs,
    io::{self, Read},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::{ExitStatus, Output, Stdio},
};

use anyhow::{Context, bail};
use rustix::process::{Pid, Signal, kill_process};
use serde::Deserialize;
use tempfile::TempDir;
use tokio::{
    process::Command,
    signal::unix::{SignalKind, signal},
};

use super::arguments::{Arguments, Flag};
use crate::helm::Operation;

const CANNOT_RUN: &str =
    "cannot run helm; see https://helm.sh/docs/intro/install/, or set HELM_BIN";

/// Helm itself has refused a step, and has said why.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct HelmFailed {
    pub message: String,
    pub status: u8,
}

#[derive(Deserialize)]
struct Revision {
    revision: u64,
    status: String,
}

/// One Helm command.
pub struct Helm {
    pub arguments: Arguments,
    /// Whether the arguments differ from those that were typed.
    is_edited: bool,
    /// For values, which may be secret. Only the user can read it.
    folder: Option<TempDir>,
    /// The flag that brings the values of the last revision back.
    old_values: Option<String>,
}

impl Helm {
    pub fn new(arguments: Arguments) -> Self {
        Self {
            arguments,
            is_edited: false,
            folder: None,
            old_values: None,
        }
    }

    pub fn add_switch(&mut self, name: &str) {
        self.arguments.flags.push(Flag {
            name: name.into(),
            value: None,
        });
        self.is_edited = true;
    }

    /// Labels the release's record, unless this Helm is older than 3.13 and cannot.
    pub async fn add_label(&mut self, key: &str, value: &str) {
        let help = self.output(&["upgrade", "--help"]).await;
        if help.is_ok_and(|help| help.contains("--labels")) {
            self.arguments.flags.push(Flag {
                name: "labels".into(),
                value: Some(format!("{key}={value}")),
            });
            self.is_edited = true;
        }
    }

    /// What the command will be. None if Helm will refuse it for the state of the release.
    pub async fn operation(&mut self) -> anyhow::Result<Option<Operation>> {
        let history = self.history().await?;
        let arguments = &self.arguments;
        let last = history.last().map(|last| last.status.as_str());
        Ok(match (arguments.command(), last) {
            ("install", None) => Some(Operation::Install),
            ("install", Some("uninstalled" | "failed")) => {
                arguments.is_on("replace").then_some(Operation::Install)
            }
            ("upgrade", None | Some("uninstalled")) => {
                arguments.is_on("install").then_some(Operation::Install)
            }
            ("upgrade", Some(status)) if !status.starts_with("pending") => {
                self.keep_old_values(&history).await?;
                Some(Operation::Upgrade)
            }
            _ => None,
        })
    }

    async fn history(&self) -> anyhow::Result<Vec<Revision>> {
        let release = self.arguments.release();
        if release.is_empty() {
            return Ok(Vec::new());
        }
        match self
            .output(&["history", "--output=json", "--", release])
            .await
        {
            Err(error) if error.to_string().contains("release: not found") => Ok(Vec::new()),
            output => {
                serde_json::from_str(&output?).context("cannot read the output of helm history")
            }
        }
    }

    /// See `reuseValues` in pkg/action/upgrade.go of helm/helm.
    async fn keep_old_values(&mut self, history: &[Revision]) -> anyhow::Result<()> {
        let arguments = &self.arguments;
        let has_values = arguments
            .flags
            .iter()
            .any(|flag| flag.name == "values" || flag.name.starts_with("set"));
        let reuses_defaults = arguments.is_on("reuse-values");
        let reuses = reuses_defaults || arguments.is_on("reset-then-reuse-values") || !has_values;
        let current = history
            .iter()
            .rfind(|it| it.status == "deployed")
            .or(history.last());
        let Some(current) = current.filter(|_| reuses && !arguments.is_on("reset-values")) else {
            return Ok(());
        };
        let (revision, all) = (
            format!("--revision={}", current.revision),
            format!("--all={reuses_defaults}"),
        );
        let values = self
            .output(&[
                "get",
                "values",
                "--output=json",
                &revision,
                &all,
                "--",
                arguments.release(),
            ])
            .await?;
        self.old_values = Some(format!("--values={}", self.save("old", values.as_bytes())?));
        Ok(())
    }

    /// Values from standard input or from a pipe can be read only once, and Helm runs twice.
    pub fn copy_piped_values(&mut self) -> anyhow::Result<()> {
        let mut flags = std::mem::take(&mut self.arguments.flags);
        let lists = flags
            .iter_mut()
            .filter(|flag| flag.name == "values")
            .filter_map(|flag| flag.value.as_mut());
        for (number, list) in lists.enumerate() {
            let mut files = Vec::from_iter(list.split(',').map(String::from));
            for (place, file) in files.iter_mut().enumerate() {
                let mut values = Vec::new();
                if file == "-" {
                    io::stdin().read_to_end(&mut values)?;
                } else if Path::new(file)
                    .metadata()
                    .is_ok_and(|it| !it.is_file() && !it.is_dir())
                {
                    values = fs::read(&file).with_context(|| format!("cannot read {file}"))?;
                } else {
                    continue;
                }
                *file = self.save(&format!("{number}-{place}"), &values)?;
                self.is_edited = true;
            }
            *list = files.join(",");
        }
        self.arguments.flags = flags;
        Ok(())
    }

    fn save(&mut self, name: &str, content: &[u8]) -> anyhow::Result<String> {
        use std::os::unix::fs::PermissionsExt;

        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => tempfile::Builder::new()
                .permissions(fs::Permissions::from_mode(0o700))
                .tempdir()?,
        };
        let file = self.folder.insert(folder).path().join(name);
        fs::write(&file, content).context("cannot write a temporary file")?;
        Ok(file.to_string_lossy().into_owned())
    }

    /// What `helm template` prints for this release, with `more` flags.
    pub async fn render(&self, more: &[String], post_renders: bool) -> anyhow::Result<String> {
        let flags = self.arguments.render_flags(post_renders);
        let mut arguments = vec!["template", "--dry-run=server"];
        arguments.extend(
            self.old_values
                .iter()
                .chain(&flags)
                .chain(more)
                .map(String::as_str),
        );
        arguments.push("--");
        arguments.extend(self.arguments.words.iter().skip(1).map(String::as_str));
        // Only the server answers a chart's `lookup`, but Helm 4 then fails on a kind that is not served yet.
        if let Ok(output) = self.output(&arguments).await {
            return Ok(output);
        }
        arguments.remove(1);
        self.output(&arguments).await
    }

    async fn output(&self, arguments: &[&str]) -> anyhow::Result<String> {
        let mut command = program();
        command
            .args(self.arguments.global_flags())
            .args(arguments)
            .stdin(Stdio::null())
            .kill_on_drop(true);
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().await.context(CANNOT_RUN)?;
        if !status.success() {
            bail!(HelmFailed {
                message: String::from_utf8_lossy(&stderr).into_owned(),
                status: code_of(status)
            });
        }
        Ok(String::from_utf8_lossy(&stdout).into_owned())
    }

    /// Runs the user's command, and returns its exit status. Helm tidies up after a signal, so this
    /// waits for it. A terminal sends SIGINT to both programs, and SIGTERM is passed on.
    pub async fn run(&self) -> anyhow::Result<u8> {
        let (mut terminate, mut interrupt) = (
            signal(SignalKind::terminate())?,
            signal(SignalKind::interrupt())?,
        );
        let arguments = if self.is_edited {
            self.arguments.rebuilt()
        } else {
            self.arguments.typed.clone()
        };
        let mut child = program().args(arguments).spawn().context(CANNOT_RUN)?;
        let id = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        loop {
            tokio::select! {
                status = child.wait() => return Ok(code_of(status?)),
                _ = terminate.recv() => drop(id.map(|id| kill_process(id, Signal::TERM))),
                _ = interrupt.recv() => {}
            }
        }
    }
}

/// Helm names itself in `HELM_BIN` when it runs a plugin.
fn program() -> Command {
    Command::new(
        env::var_os("HELM_BIN")
            .filter(|name| !name.is_empty())
            .unwrap_or("helm".into()),
    )
}

/// As a shell reports it.
fn code_of(status: ExitStatus) -> u8 {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    code.and_then(|code| code.try_into().ok()).unwrap_or(1)
}

/// [`Helm::run`] has taken the signals over for good, so whatever follows it must heed them itself.
pub async fn unless_signalled(
    work: impl Future<Output = anyhow::Result<()>>,
) -> anyhow::Result<()> {
    let (mut terminate, mut interrupt) = (
        signal(SignalKind::terminate())?,
        signal(SignalKind::interrupt())?,
    );
    tokio::select! {
        result = work => return result,
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    bail!("interrupted; the same command goes on from here")
}
