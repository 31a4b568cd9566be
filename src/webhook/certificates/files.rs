//! A certificate from files, read again whenever they change.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;

use super::Certificates;

/// Polling also sees the swap of links by which the kubelet updates a mounted Secret.
const POLL: Duration = Duration::from_secs(2);

pub(super) fn start(
    certificate: PathBuf,
    key: PathBuf,
    certificates: Arc<Certificates>,
) -> anyhow::Result<impl Future<Output = ()>> {
    let mut in_use = None;
    let mut load = move || -> anyhow::Result<bool> {
        let read = |file: &PathBuf| {
            fs::read(file).with_context(|| format!("cannot read {}", file.display()))
        };
        let pair = (read(&certificate)?, read(&key)?);
        if in_use.as_ref() == Some(&pair) {
            return Ok(false);
        }
        certificates.install(&pair.0, &pair.1).with_context(|| {
            format!(
                "cannot use {} with {}",
                certificate.display(),
                key.display()
            )
        })?;
        in_use = Some(pair);
        Ok(true)
    };
    load()?;
    Ok(async move {
        let mut last_error = None;
        loop {
            tokio::time::sleep(POLL).await;
            let result = load().map_err(|error| format!("{error:#}"));
            match &result {
                Ok(true) => tracing::info!("a new certificate is in use"),
                Err(error) if last_error.as_ref() != Some(error) => {
                    tracing::error!(error, "the old certificate stays in use")
                }
                _ => {}
            }
            last_error = result.err();
        }
    })
}
