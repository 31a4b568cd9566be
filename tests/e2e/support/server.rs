//! One etcd and kube-apiserver, as `scripts/control-plane` runs them.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use tempfile::TempDir;
use ureq::{Agent, http::Request};

use super::{Answer, agent, project, yaml_documents};

/// The benchmarks share this code, and measure servers that are new and have Go's defaults.
pub const IS_BENCHMARK: bool = !matches!(env!("CARGO_CRATE_NAME").as_bytes(), b"e2e");

/// The script stops the servers and deletes their folder when this is dropped or the tests end.
pub struct Server {
    script: Child,
    pub folder: PathBuf,
    pub url: String,
    pub token: String,
    pub agent: Agent,
}

impl Server {
    pub fn start(version: &str, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut script = Command::new(project("scripts/control-plane"))
            .arg(folder.path())
            .arg(version)
            .args(flags)
            // Fewer garbage collections save a quarter of the CPU time of a start.
            .envs((!IS_BENCHMARK).then_some(("GOGC", "300")))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        await_ready(&mut script);
        let kubeconfig = fs::read_to_string(folder.path().join("kubeconfig")).unwrap();
        let kubeconfig = yaml_documents(&kubeconfig).remove(0);
        let text = |at| kubeconfig.pointer(at).unwrap().as_str().unwrap().into();
        let mut server = Self {
            script,
            url: text("/clusters/0/cluster/server"),
            token: text("/users/0/user/token"),
            agent: agent(&fs::read(folder.path().join("ca.crt")).unwrap()),
            folder: folder.keep(),
        };
        server.command("delete-at-exit");
        server
    }

    /// Runs one of the script's commands.
    pub fn command(&mut self, line: &str) {
        writeln!(self.script.stdin.as_mut().unwrap(), "{line}").unwrap();
        await_ready(&mut self.script);
    }

    /// Reads a path as the administrator.
    pub fn get(&self, path: &str, accept: &str) -> Answer {
        let request = Request::get(format!("{}{path}", self.url))
            .header("authorization", format!("Bearer {}", self.token))
            .header("accept", accept);
        Answer::of(&self.agent, request.body(&b""[..]).unwrap()).unwrap()
    }

    /// Linux only.
    pub fn api_server_pid(&self) -> u32 {
        let script = self.script.id().to_string();
        let is_it = |pid: &u32| {
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
            stat.contains("(kube-apiserver)") && stat.split(' ').nth(3) == Some(&script)
        };
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.find(is_it).unwrap()
    }
}

fn await_ready(script: &mut Child) {
    let mut line = String::new();
    BufReader::new(script.stdout.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    assert_eq!(
        line, "ready\n",
        "scripts/control-plane failed; it says why above"
    );
}

impl Drop for Server {
    fn drop(&mut self) {
        // Waiting closes its standard input, which ends it.
        let _ = self.script.wait();
    }
}
