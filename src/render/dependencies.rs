//! Gives a chart the subcharts that it lacks, without writing in its folder.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use serde_json::Value;

use super::{
    job::{Failure, RemoteChart},
    layers::documents_in,
    runner::JobRunner,
    values::{items, scalar, text},
};

/// Returns the first document of a file, or else null.
pub(super) fn read_yaml(file: &Path) -> Value {
    let text = fs::read_to_string(file).unwrap_or_default();
    documents_in(&text).into_iter().next().unwrap_or_default()
}

impl JobRunner<'_> {
    /// Returns the chart itself if it is complete, or else a folder of links at `place` with its dependencies.
    pub fn completed(
        &self,
        chart: &Path,
        place: &Path,
        has_defaults: bool,
        nesting: usize,
    ) -> Result<PathBuf, Failure> {
        let missing = missing_dependencies(chart);
        if missing.is_empty() && has_defaults {
            return Ok(chart.into());
        }
        if nesting == 0 {
            return Err(Failure::Broken(
                "its charts depend on each other in a circle".into(),
            ));
        }
        let subcharts = place.join("charts");
        fs::create_dir_all(&subcharts)?;
        link_entries(chart, place, |name| {
            name != "charts" && (has_defaults || name != "values.yaml")
        })?;
        link_entries(&chart.join("charts"), &subcharts, |_| true)?;
        for (number, dependency) in missing.iter().enumerate() {
            let folder = match dependency.url.strip_prefix("file://") {
                Some(path) => self.repository.confine(&chart.join(path))?.ok_or_else(|| {
                    Failure::Broken(format!("its dependency at {path} does not exist"))
                })?,
                None => self.pull_chart(dependency)?,
            };
            self.repository.confine_links(&folder)?;
            let link = subcharts.join(format!("dependency-{number}"));
            if self.completed(&folder, &link, true, nesting - 1)? != link {
                std::os::unix::fs::symlink(folder, link)?;
            }
        }
        Ok(place.into())
    }
}

fn link_entries(from: &Path, to: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<(), Failure> {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        if is_wanted(&entry.file_name().to_string_lossy()) {
            std::os::unix::fs::symlink(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Lists the dependencies that are not in `charts/`, each at the version of the lock file if there is one.
fn missing_dependencies(chart: &Path) -> Vec<RemoteChart> {
    let entries = fs::read_dir(chart.join("charts"))
        .into_iter()
        .flatten()
        .flatten();
    let present: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    let is_present = |name: &str| {
        present.iter().any(|path| {
            let file = path.file_name().unwrap_or_default().to_string_lossy();
            let version = file
                .strip_prefix(name)
                .and_then(|rest| rest.strip_prefix('-'));
            version.is_some_and(|version| {
                version
                    .trim_start_matches('v')
                    .starts_with(|c: char| c.is_ascii_digit())
            }) || read_yaml(&path.join("Chart.yaml"))["name"] == name
        })
    };

    let mut missing: Vec<RemoteChart> = Vec::new();
    let mut seen = BTreeSet::new();
    for (wanted, locked) in [
        ("Chart.yaml", "Chart.lock"),
        ("requirements.yaml", "requirements.lock"),
    ] {
        let wanted = read_yaml(&chart.join(wanted));
        let locked = read_yaml(&chart.join(locked));
        for dependency in items(&wanted, "/dependencies") {
            let name = text(dependency, "/name");
            let url = text(dependency, "/repository");
            let lock = items(&locked, "/dependencies")
                .iter()
                .find(|lock| lock["name"] == name);
            let version = scalar(lock.unwrap_or(dependency), "/version");
            if !is_present(name) && seen.insert((name.to_owned(), version.clone())) {
                missing.push(RemoteChart::in_repository(url, name, &version));
            }
        }
    }
    missing
}
