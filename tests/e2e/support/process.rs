use std::{
    collections::HashMap,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{LazyLock, Mutex, PoisonError},
};

use serde_json::Value;

use super::project;

pub fn tool(program: &str, version: &str) -> PathBuf {
    static KNOWN: LazyLock<Mutex<HashMap<String, PathBuf>>> = LazyLock::new(Mutex::default);
    let find = || {
        run(
            Command::new(project("scripts/tool")).args([program, version]),
            "",
        )
        .ok()
        .trim()
        .into()
    };
    KNOWN
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(format!("{program} {version}"))
        .or_insert_with(find)
        .clone()
}

/// The binary under test, with no way to find a cluster of the user's.
pub fn gvkguard() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gvkguard"));
    command
        .env("KUBECONFIG", "/nonexistent")
        .env_remove("KUBERNETES_SERVICE_HOST")
        .current_dir(project(""));
    command
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(command: &mut Command, input: impl AsRef<[u8]>) -> Run {
    let spawned = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    let mut child =
        spawned.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}; install it"));
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Run {
        status: output.status.code().unwrap_or(-1),
        stdout,
        stderr,
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).stdout
    }

    /// What kubectl or Helm printed for a write that gvkguard denied.
    #[track_caller]
    pub fn denied(self) -> String {
        assert!(
            self.status != 0 && self.stderr.contains("denied the request"),
            "{self:?}"
        );
        self.stderr
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// Of each finding in `-o json`, the texts at these JSON pointers, joined with spaces.
    pub fn findings(&self, pointers: &[&str]) -> Vec<String> {
        let show = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
        };
        let line = |finding: &Value| {
            pointers
                .iter()
                .map(|p| show(finding.pointer(p).unwrap_or(&Value::Null)))
                .collect::<Vec<_>>()
                .join(" ")
        };
        self.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }
}

pub struct Daemon {
    pub child: Child,
    pub log: PathBuf,
}

impl Daemon {
    pub fn start(command: &mut Command, folder: &Path) -> Self {
        let log = folder.join(format!("{}.log", fastrand::u64(..)));
        let file = File::create(&log).unwrap();
        Self {
            child: command
                .stdin(Stdio::null())
                .stdout(file.try_clone().unwrap())
                .stderr(file)
                .spawn()
                .unwrap(),
            log,
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap_or_default()
    }

    pub fn memory_mib(&self, key: &str) -> f64 {
        memory_mib(self.child.id(), key).unwrap()
    }
}

/// A line of Linux's /proc/PID/status, such as VmHWM for the peak.
pub fn memory_mib(pid: u32, key: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with(key))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

impl Drop for Daemon {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let log = self.log();
            eprintln!(
                "--- the end of a log:\n{}",
                &log[log.floor_char_boundary(log.len().saturating_sub(2500))..]
            );
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
