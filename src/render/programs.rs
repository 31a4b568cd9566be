//! Runs kustomize, Helm, helmfile and Git with a time limit, and without a way to the network or to a plugin.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use tokio::{
    io::{self, AsyncReadExt},
    process::Child,
    runtime::Handle,
    time::timeout,
};
use tokio_util::sync::CancellationToken;

use super::{job::Failure, sandbox::Sandbox};
use crate::{report::text, sources::files::MAX_FILE_BYTES};

const NO_KUSTOMIZE: &str = "--render needs kustomize or kubectl, and neither is on PATH; see https://kubectl.docs.kubernetes.io/installation/";
const NO_HELM: &str =
    "--render needs helm, which is not on PATH; see https://helm.sh/docs/intro/install/";
const NO_GIT: &str = "git is not on PATH";
/// kustomize and Helm have no switch for downloads, but both obey a proxy. Nothing can listen on port 0.
const DEAD_PROXY: &str = "http://127.0.0.1:0";
const MAX_ERROR_BYTES: u64 = 64 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Network {
    Closed,
    Open,
}

pub(super) struct Programs {
    time_limit: Duration,
    no_plugins: PathBuf,
    interrupt: CancellationToken,
    runtime: Handle,
}

/// A relative entry of PATH could lead into the repository.
pub(super) fn find(program: &str) -> Option<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>();
    let absolute = folders.iter().filter(|folder| folder.is_absolute());
    absolute
        .map(|folder| folder.join(program))
        .find(|file| file.is_file())
}

impl Programs {
    /// The programs are looked for when they are needed, and killed when `interrupt` is cancelled.
    pub fn new(time_limit: Duration, no_plugins: PathBuf, interrupt: CancellationToken) -> Self {
        Self {
            time_limit,
            no_plugins,
            interrupt,
            runtime: Handle::current(),
        }
    }

    /// Builds a kustomization whose paths `Layers` has kept inside the repository.
    pub fn kustomize(&self, folder: &Path) -> Result<String, Failure> {
        // As Flux builds.
        self.build(folder, "LoadRestrictionsNone", Network::Closed)
    }

    /// Builds a kustomization whose one resource is remote, and so has not been read.
    pub fn kustomize_remote(&self, folder: &Path) -> Result<String, Failure> {
        self.build(folder, "LoadRestrictionsRootOnly", Network::Open)
    }

    fn build(&self, folder: &Path, restrictor: &str, network: Network) -> Result<String, Failure> {
        let (program, verb) = find("kustomize")
            .map(|program| (program, "build"))
            .or_else(|| Some((find("kubectl")?, "kustomize")))
            .ok_or(Failure::NoProgram(NO_KUSTOMIZE))?;
        let mut command = Command::new(program);
        command
            .args([verb, "--load-restrictor", restrictor])
            .arg(folder);
        self.run(command, "kustomize", network)
    }

    pub fn helm(&self) -> Result<Command, Failure> {
        Ok(Command::new(
            find("helm").ok_or(Failure::NoProgram(NO_HELM))?,
        ))
    }

    pub fn git(&self) -> Result<Command, Failure> {
        Ok(Command::new(find("git").ok_or(Failure::NoProgram(NO_GIT))?))
    }

    /// A thread cannot leave a sandbox, so the program is started from a new one.
    pub fn run_in(
        &self,
        sandbox: &Sandbox,
        command: Command,
        name: &str,
    ) -> Result<String, Failure> {
        let confined = || match sandbox.enter() {
            Ok(()) => self.run(command, name, Network::Closed),
            Err(error) => Err(Failure::PassedOver(error.to_string())),
        };
        let result = std::thread::scope(|scope| scope.spawn(confined).join());
        result.unwrap_or_else(|_| Err(Failure::Broken(format!("cannot run {name}"))))
    }

    pub fn run_helm(&self, command: Command, network: Network) -> Result<String, Failure> {
        self.run(command, "helm", network)
    }

    pub fn run(
        &self,
        mut command: Command,
        name: &str,
        network: Network,
    ) -> Result<String, Failure> {
        // kustomize passes a base's `ref` to git unchecked, and over these protocols that runs nothing.
        let protocols = if network == Network::Open {
            "https:http"
        } else {
            "none"
        };
        command
            .env("GIT_ALLOW_PROTOCOL", protocols)
            .env("GIT_TERMINAL_PROMPT", "0")
            .env("HELM_PLUGINS", &self.no_plugins)
            .env("KUBECONFIG", self.no_plugins.join("none"));
        if network == Network::Closed {
            command.envs(
                ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"]
                    .map(|name| (name, DEAD_PROXY)),
            );
            command.env_remove("NO_PROXY").env_remove("no_proxy");
        }
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        tokio::task::block_in_place(|| self.runtime.block_on(self.supervise(command, name)))
    }

    async fn supervise(&self, command: Command, name: &str) -> Result<String, Failure> {
        let mut child = tokio::process::Command::from(command)
            .spawn()
            .map_err(|error| Failure::Broken(format!("cannot run {name}: {error}")))?;
        let running = timeout(self.time_limit, output_of(&mut child));
        let cause = match self.interrupt.run_until_cancelled(running).await {
            Some(Ok(Ok(output))) => return Ok(output),
            Some(Ok(Err(error))) => error.to_string(),
            Some(Err(_)) => format!(
                "did not finish in {} s; --render-timeout gives it longer",
                self.time_limit.as_secs()
            ),
            None => "was interrupted".into(),
        };
        let _ = child.kill().await;
        Err(Failure::Broken(format!("{name} {cause}")))
    }
}

/// Returns what the program prints, if it succeeds. An error is worded to follow the program's name.
async fn output_of(child: &mut Child) -> anyhow::Result<String> {
    let (Some(stdout), Some(mut stderr)) = (child.stdout.take(), child.stderr.take()) else {
        anyhow::bail!("has no pipes");
    };
    let mut output = Vec::new();
    let mut errors = Vec::new();
    let read_output = async {
        let length = stdout
            .take(MAX_FILE_BYTES + 1)
            .read_to_end(&mut output)
            .await?;
        anyhow::ensure!(
            length as u64 <= MAX_FILE_BYTES,
            "printed more than the limit of 128 MiB"
        );
        Ok(())
    };
    let read_errors = async {
        (&mut stderr)
            .take(MAX_ERROR_BYTES)
            .read_to_end(&mut errors)
            .await?;
        Ok(io::copy(&mut stderr, &mut io::sink()).await?)
    };
    tokio::try_join!(read_output, read_errors)?;
    anyhow::ensure!(child.wait().await?.success(), "says: {}", gist(&errors));
    Ok(String::from_utf8_lossy(&output).into_owned())
}

/// Picks out the error itself, without the warnings before it and the hints after it.
fn gist(errors: &[u8]) -> String {
    let errors = String::from_utf8_lossy(errors);
    let start = errors
        .find("Error: ")
        .or(errors.find("error: "))
        .map_or(0, |at| at + "Error: ".len());
    let paragraph = errors[start..].split("\n\n").next().unwrap_or_default();
    text::cut(
        &paragraph.split_whitespace().collect::<Vec<_>>().join(" "),
        1000,
    )
}
