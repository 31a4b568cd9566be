//! A certificate from files, read again whenever they change.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Context;

use super::Certificates;

/// Polling also sees the swap of links by which the kubelet updates a mounted Secret.
const POLL: Duration = Duration::from_secs(2);

struct Files {
    certificate: PathBuf,
    key: PathBuf,
    certificates: Arc<Certificates>,
    in_use: Option<(Vec<u8>, Vec<u8>)>,
}

/// Loads the files now, and returns the task that loads them again.
pub(super) fn start(
    certificate: PathBuf,
    key: PathBuf,
    certificates: Arc<Certificates>,
) -> anyhow::Result<impl Future<Output = ()>> {
    let mut files = Files {
        certificate,
        key,
        certificates,
        in_use: None,
    };
    files.load()?;
    Ok(files.follow())
}

fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(file).with_context(|| format!("cannot read {}", file.display()))
}

impl Files {
    /// Returns whether the files had changed.
    fn load(&mut self) -> anyhow::Result<bool> {
        let pair = (read(&self.certificate)?, read(&self.key)?);
        if self.in_use.as_ref() == Some(&pair) {
            return Ok(false);
        }
        self.certificates
            .install(&pair.0, &pair.1)
            .with_context(|| {
                format!(
                    "cannot use {} with {}",
                    self.certificate.display(),
                    self.key.display()
                )
            })?;
        self.in_use = Some(pair);
        Ok(true)
    }

    async fn follow(mut self) {
        let mut last_error = None;
        loop {
            tokio::time::sleep(POLL).await;
            let result = self.load().map_err(|error| format!("{error:#}"));
            match &result {
                Ok(true) => tracing::info!("a new certificate is in use"),
                Err(error) if last_error.as_ref() != Some(error) => {
                    tracing::error!(error, "the old certificate stays in use")
                }
                _ => {}
            }
            last_error = result.err();
        }
    }
}
