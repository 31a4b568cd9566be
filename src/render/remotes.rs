//! Tells whether an address means the repository that is checked.

use std::{fs, path::Path};

/// The last segment of the address of each remote. Forks and mirrors have only that in common.
#[derive(Clone, Default)]
pub(super) struct Remotes(Vec<String>);

fn last_segment(url: &str) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

impl Remotes {
    /// Git is not run for this, since it obeys the checkout's own configuration.
    pub fn of(root: &Path) -> Self {
        let config = fs::read_to_string(root.join(".git/config")).unwrap_or_default();
        let urls = config
            .lines()
            .filter_map(|line| line.trim().strip_prefix("url = "));
        Self(
            urls.filter(|url| url.contains(':'))
                .map(last_segment)
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, url: &str) -> bool {
        self.0.contains(&last_segment(url))
    }
}
