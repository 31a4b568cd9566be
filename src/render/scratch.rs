//! The private folder that rendering writes a release's values to, and its removal on a signal.

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::{Arc, RwLock},
};

use tempfile::TempDir;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

/// A folder that only the user can enter. It goes when it is dropped, or on SIGINT or SIGTERM.
pub(super) struct Scratch {
    folder: TempDir,
    pub interrupt: CancellationToken,
    /// Each running job holds it for reading.
    jobs: Arc<RwLock<()>>,
}

impl Scratch {
    /// From now on, either signal waits for the running jobs, removes the folder and ends the process.
    pub fn new() -> io::Result<Self> {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        let scratch = Self {
            folder: tempfile::Builder::new()
                .permissions(Permissions::from_mode(0o700))
                .tempdir()?,
            interrupt: CancellationToken::new(),
            jobs: Arc::default(),
        };
        let folder = scratch.path().to_owned();
        let token = scratch.interrupt.clone();
        let jobs = scratch.jobs.clone();
        tokio::spawn(async move {
            let kind = tokio::select! {
                _ = interrupt.recv() => SignalKind::interrupt(),
                _ = terminate.recv() => SignalKind::terminate(),
            };
            token.cancel();
            tokio::task::spawn_blocking(move || {
                let _no_job_runs = jobs.write();
                let _ = fs::remove_dir_all(folder);
                std::process::exit(128 + kind.as_raw_value());
            });
        });
        Ok(scratch)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Runs a job that may write to the folder. After a signal it never returns, so that no report
    /// is made of a job that was cut short.
    pub fn run<T>(&self, job: impl FnOnce() -> T) -> T {
        let running = self.jobs.read();
        let result = job();
        drop(running);
        while self.interrupt.is_cancelled() {
            std::thread::park();
        }
        result
    }
}
