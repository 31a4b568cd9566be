//! Pulls charts and remote bases, if that is allowed, and keeps them for later runs.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use super::{
    job::{Failure, RemoteChart, passed_over},
    programs::Network,
    runner::JobRunner,
};
use crate::{api::release::release_numbers, report::text::short_hash};

fn usual_place() -> Option<PathBuf> {
    let by_variable = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    Some(
        by_variable
            .or_else(|| Some(env::home_dir()?.join(".cache")))?
            .join("gvkguard"),
    )
}

/// Whether the word names one release or one commit, so that what it leads to never changes.
fn is_pinned(word: &str) -> bool {
    let numbers = word.split(['-', '+']).next().unwrap_or_default();
    let is_hash = word.len() >= 40 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash
        || !word.contains(' ')
            && numbers.split('.').count() == 3
            && release_numbers(numbers, 0).is_some()
}

fn has_pin(url: &str) -> bool {
    let path = url.splitn(4, '/').last().unwrap_or_default();
    path.split(['/', '=', '&', ':']).any(is_pinned)
}

impl JobRunner<'_> {
    pub fn pull_chart(&self, chart: &RemoteChart) -> Result<PathBuf, Failure> {
        let RemoteChart {
            url, name, version, ..
        } = chart;
        if !["https://", "http://", "oci://"]
            .iter()
            .any(|scheme| url.starts_with(scheme))
        {
            return passed_over(format!(
                "its chart is at {url:?}, and only HTTP and OCI are pulled"
            ));
        }
        if [url, name, version]
            .iter()
            .any(|part| part.contains("${") || part.contains("{{"))
        {
            return passed_over("its chart has a variable whose value is not known");
        }
        let is_fixed = is_pinned(version) || url.contains("@sha256:");
        let entry = self.cached(
            &format!("chart {url} {name} {version}"),
            is_fixed,
            |folder| {
                let mut command = self.programs.helm()?;
                // Helm prefers a folder that has the chart's name, so it runs in an empty one.
                command.current_dir(folder).args([
                    "pull",
                    "--untar",
                    "--untardir=.",
                    &format!("--version={version}"),
                ]);
                if url.starts_with("oci://") {
                    command
                        .args(chart.is_plain_http.then_some("--plain-http"))
                        .args(["--", url]);
                } else {
                    command.args([&format!("--repo={url}"), "--", name]);
                }
                self.programs.run_helm(command, Network::Open).map(drop)
            },
        )?;
        let mut folders = fs::read_dir(entry)?.flatten().map(|entry| entry.path());
        folders
            .find(|folder| folder.join("Chart.yaml").is_file())
            .ok_or_else(|| Failure::Broken(format!("what was pulled from {url} is no chart")))
    }

    /// Returns a file with the objects of a kustomization's remote resource.
    pub fn pull_resource(&self, url: &str) -> Result<PathBuf, Failure> {
        if !["https://", "http://", "github.com/"]
            .iter()
            .any(|start| url.starts_with(start))
        {
            return passed_over(format!("it has a base at {url:?}, and only HTTP is pulled"));
        }
        let entry = self.cached(&format!("resource {url}"), has_pin(url), |folder| {
            fs::write(
                folder.join("kustomization.yaml"),
                json!({"resources": [url]}).to_string(),
            )?;
            let objects = self.programs.kustomize_remote(folder)?;
            Ok(fs::write(folder.join("objects.yaml"), objects)?)
        })?;
        Ok(entry.join("objects.yaml"))
    }

    /// Returns the folder that `pull` has filled, in this run or an earlier one. What may have changed is pulled again
    /// if the network may be used.
    fn cached(
        &self,
        key: &str,
        is_fixed: bool,
        pull: impl FnOnce(&Path) -> Result<(), Failure>,
    ) -> Result<PathBuf, Failure> {
        let Some(cache) = &self.workspace.settings.cache.clone().or_else(usual_place) else {
            return passed_over(
                "it must be pulled, and there is no home folder for the cache: pass --cache-dir",
            );
        };
        let entry = std::path::absolute(cache.join(short_hash(key, 16)))?;
        self.workspace.pulls.get_or_make(key, || {
            match (entry.is_dir(), self.workspace.settings.may_use_network) {
                (true, may_pull) if is_fixed || !may_pull => Ok(entry),
                (false, false) => {
                    passed_over("it takes something that is not in the cache: pass --network")
                }
                _ => {
                    fs::create_dir_all(cache)?;
                    let fresh = tempfile::tempdir_in(cache)?;
                    pull(fresh.path())?;
                    let _ = fs::remove_dir_all(&entry);
                    // Another run may have been quicker.
                    match fs::rename(fresh.path(), &entry) {
                        Err(error) if !entry.is_dir() => Err(error.into()),
                        _ => Ok(entry),
                    }
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_release_or_commit_is_never_pulled_again() {
        assert!(["1.2.3", "v1.2.3-rc.1"].into_iter().all(is_pinned));
        assert!(
            !["", "*", "1.2", "1.2.x", ">=1.2.3", "1.2.3 - 1.4.0"]
                .into_iter()
                .any(is_pinned)
        );
        assert!(has_pin("https://example.org/a/b//c?ref=v1.2.3"));
        assert!(!has_pin("http://1.2.3:80/a.yaml?ref=main"));
    }
}
