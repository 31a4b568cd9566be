//! Runs kustomize and Helm with a time limit, and without a way to the network or to a plugin.

use std::{
    env,
    io::{self, Read},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use super::job::Failure;
use crate::{report::text, sources::files::MAX_FILE_BYTES};

const NO_KUSTOMIZE: &str = "--render needs kustomize or kubectl, and neither is on PATH; see https://kubectl.docs.kubernetes.io/installation/";
const NO_HELM: &str =
    "--render needs helm, which is not on PATH; see https://helm.sh/docs/intro/install/";
/// Neither program has a switch for downloads, but both obey a proxy. Nothing can listen on port 0.
const DEAD_PROXY: &str = "http://127.0.0.1:0";
const MAX_ERROR_BYTES: u64 = 64 << 10;

/// Whether one run may use the network.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Network {
    Closed,
    Open,
}

/// The user's own programs.
pub(super) struct Programs {
    time_limit: Duration,
    /// An empty folder.
    no_plugins: PathBuf,
}

/// A relative entry of PATH could lead into the repository.
fn find(program: &str) -> Option<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH")?).collect::<Vec<_>>();
    let absolute = folders.iter().filter(|folder| folder.is_absolute());
    absolute
        .map(|folder| folder.join(program))
        .find(|file| file.is_file())
}

impl Programs {
    /// They are looked for when they are needed.
    pub fn new(time_limit: Duration, no_plugins: PathBuf) -> Self {
        Self {
            time_limit,
            no_plugins,
        }
    }

    /// The objects of a kustomization whose paths `Layers` has kept inside the repository.
    pub fn kustomize(&self, folder: &Path) -> Result<String, Failure> {
        // As Flux builds.
        self.build(folder, "LoadRestrictionsNone", Network::Closed)
    }

    /// The objects of a kustomization whose one resource is remote, and so has not been read.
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

    /// A command for [`Self::run_helm`].
    pub fn helm(&self) -> Result<Command, Failure> {
        Ok(Command::new(
            find("helm").ok_or(Failure::NoProgram(NO_HELM))?,
        ))
    }

    /// What it prints.
    pub fn run_helm(&self, command: Command, network: Network) -> Result<String, Failure> {
        self.run(command, "helm", network)
    }

    fn run(&self, mut command: Command, name: &str, network: Network) -> Result<String, Failure> {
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
        let mut child = command
            .spawn()
            .map_err(|error| Failure::Broken(format!("cannot run {name}: {error}")))?;
        let result = self.output_of(&mut child, name);
        if result.is_err() {
            let _ = child.kill();
            let _ = child.wait();
        }
        result
    }

    fn output_of(&self, child: &mut Child, name: &str) -> Result<String, Failure> {
        let deadline = Instant::now() + self.time_limit;
        let too_late = || {
            Failure::Broken(format!(
                "{name} did not finish in {} s; --render-timeout gives it longer",
                self.time_limit.as_secs()
            ))
        };
        let receive = |bytes: &mpsc::Receiver<Vec<u8>>| {
            bytes
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
                .map_err(|_| too_late())
        };
        let output = read_aside(child.stdout.take(), MAX_FILE_BYTES + 1, false);
        let errors = read_aside(child.stderr.take(), MAX_ERROR_BYTES, true);
        let output = receive(&output)?;
        if output.len() as u64 > MAX_FILE_BYTES {
            return Err(Failure::Broken(format!(
                "{name} printed more than the limit of 128 MiB"
            )));
        }
        let errors = receive(&errors)?;
        // Its pipes close a moment before it can be waited for.
        let status = loop {
            match child.try_wait()? {
                Some(status) => break status,
                None if Instant::now() > deadline => return Err(too_late()),
                None => thread::sleep(Duration::from_micros(200)),
            }
        };
        if !status.success() {
            return Err(Failure::Broken(format!("{name} says: {}", gist(&errors))));
        }
        Ok(String::from_utf8_lossy(&output).into_owned())
    }
}

/// Reads up to `limit` bytes on a thread. With `drains`, the rest is read and dropped.
fn read_aside(
    pipe: Option<impl Read + Send + 'static>,
    limit: u64,
    drains: bool,
) -> mpsc::Receiver<Vec<u8>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut bytes = Vec::new();
        if let Some(mut pipe) = pipe {
            let _ = pipe.by_ref().take(limit).read_to_end(&mut bytes);
            if drains {
                let _ = io::copy(&mut pipe, &mut io::sink());
            }
        }
        sender.send(bytes)
    });
    receiver
}

/// The error itself, without the warnings before it and the hints after it.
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
