//! The config file of `serve`, read again whenever it changes.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use super::admit::Reviewer;
use crate::{
    judge::Config,
    sources::files::{is_standard_input, read_text},
};

/// Polling also sees the swap of links by which the kubelet updates a mounted ConfigMap.
const POLL: Duration = Duration::from_secs(1);

/// Makes a config of the file's text, with the flags that take the place of its keys.
type Parse = Box<dyn Fn(&str) -> anyhow::Result<Config> + Send>;

pub struct ConfigFile {
    path: PathBuf,
    parse: Parse,
    /// The text that was last taken up or refused, or why there was none.
    handled: Result<String, String>,
}

impl ConfigFile {
    pub fn open(path: PathBuf, parse: Parse) -> anyhow::Result<(Config, Self)> {
        let text = read_text(&path)?;
        let config = parse(&text)?;
        let file = Self {
            path,
            parse,
            handled: Ok(text),
        };
        Ok((config, file))
    }

    /// Hands each good version to the reviewer. Never returns, unless the file is a stream.
    pub(super) async fn follow(mut self, reviewer: &Reviewer) {
        let is_stream = fs::metadata(&self.path).is_ok_and(|file| !file.is_file());
        if is_stream || is_standard_input(&self.path) {
            return;
        }
        let mut last_seen = self.handled.clone();
        loop {
            tokio::time::sleep(POLL).await;
            let seen = read_text(&self.path).map_err(|error| format!("{error:#}"));
            // Half a file can be a valid one that lacks its exemptions, so it must stand still first.
            if seen == last_seen && seen != self.handled {
                self.handled = seen.clone();
                tokio::task::block_in_place(|| self.take_up(reviewer));
            }
            last_seen = seen;
        }
    }

    fn take_up(&self, reviewer: &Reviewer) {
        let config = match &self.handled {
            Ok(text) => (self.parse)(text).map_err(|error| format!("{error:#}")),
            Err(error) => Err(error.clone()),
        };
        let is_broken = config.is_err();
        match config {
            Ok(config) => {
                reviewer.config.store(Arc::new(config));
                tracing::info!("a new config is in use");
            }
            Err(error) => tracing::error!(error, "the old config stays in use"),
        }
        reviewer.metrics.set_config_broken(is_broken);
    }
}
