//! Says how helmfile would call Helm for a release. See `ReleaseSpec` in pkg/state/state.go of helmfile/helmfile.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::{
    render::{
        job::{Chart, ChartPlace, Child, Failure, Plan, RemoteChart, Values, Work, passed_over},
        repository::Repository,
        unit::{Applier, Name, Pruning},
        values::{is_true, is_zero, items, kustomize_settings, scalar, some_text, text},
    },
    report::{Location, coverage::Sort},
};

/// The environment that helmfile takes when none is named.
pub(super) const DEFAULT: &str = "default";

/// One helmfile in one environment, with its templates filled in and its files of values read.
pub(super) struct State<'a> {
    pub spec: &'a Value,
    pub file: PathBuf,
    pub environment: &'a str,
    pub repository: &'a Repository,
    pub doubt: Option<&'static str>,
}

/// See `escape`.
fn escaped(text: &str) -> String {
    text.replace('{', "\\{")
        .replace('}', "\\}")
        .replace(',', "\\,")
}

impl State<'_> {
    /// Returns None for a release that this environment does not install.
    pub fn release(&self, release: &Value) -> Option<Child> {
        let condition = some_text(release, "/condition").map(|it| it.replace('.', "/"));
        let is_off =
            condition.is_some_and(|it| !is_true(self.spec, &format!("/renderedvalues/{it}")));
        if is_off || release["installed"] == false {
            return None;
        }
        let name = text(release, "/name");
        let namespace = some_text(self.spec, "/namespace").or(some_text(release, "/namespace"));
        let mut place = self.repository.name_of(&self.file);
        if self.environment != DEFAULT {
            place += &format!(", environment {}", self.environment);
        }
        let plan = self.chart(release, namespace).map(|chart| Plan {
            applier: Applier::Helmfile(name.into()),
            pruning: Pruning {
                when_left_out: true,
                with_pointer: false,
            },
            namespace: namespace.map(String::from),
            destination: Some(format!(
                "{} {}",
                self.environment,
                text(release, "/kubeContext")
            )),
            doubt: self.doubt,
            ..Plan::of(Work::Chart(Box::new(chart)))
        });
        Some(Child {
            name: Name::of(
                Sort::Release,
                "release",
                namespace.unwrap_or_default(),
                name,
            )
            .within(&place),
            at: self.line_of(name),
            plan,
            inputs: format!(
                "{} {} {}",
                release["chart"], release["version"], release["values"]
            ),
        })
    }

    fn line_of(&self, name: &str) -> Option<Location> {
        let source = self.repository.source(&self.file)?;
        let start = source.text.find("releases:").unwrap_or_default();
        let wanted = format!("name: {name}");
        let mut offsets = source
            .text
            .match_indices(&wanted)
            .map(|(at, _)| at + wanted.len());
        let is_whole = |end: &usize| {
            *end > start && source.text[*end..].starts_with([' ', ',', '}', '\r', '\n'])
        };
        Some(source.locate(offsets.find(is_whole).map_or(0, |end| end - name.len())))
    }

    fn folder(&self) -> &Path {
        self.file.parent().unwrap_or(&self.file)
    }

    fn chart(&self, release: &Value, namespace: Option<&str>) -> Result<Chart, Failure> {
        let patches = ["/jsonPatches", "/strategicMergePatches"].map(|key| items(release, key));
        if !is_zero(&release["postRenderer"])
            || !is_zero(&self.spec["helmDefaults"]["postRenderer"])
        {
            return passed_over("it takes a post-renderer, and none is run");
        }
        if !is_zero(&release["transformers"])
            || !is_zero(&release["dependencies"])
            || patches.concat().iter().any(Value::is_string)
        {
            return passed_over("it has transformers, dependencies or patches in files");
        }
        let mut chart = Chart::at(self.place(release)?);
        chart.release = Some(text(release, "/name").into());
        chart.namespace = namespace.map(String::from);
        for values in items(release, "/values").iter().filter(|it| it.is_object()) {
            chart.values.push(Values::Yaml(values.to_string()));
        }
        chart.lacks_values = !is_zero(&release["secrets"])
            || !is_zero(&release["env"])
            || release["values"].to_string().contains("ref+");
        for (key, flag) in [("/set", "--set"), ("/setString", "--set-string")] {
            for set in items(release, key) {
                self.add_value(&mut chart, flag, set);
            }
        }
        let settings = json!({"patchesJson6902": patches[0], "patchesStrategicMerge": patches[1]});
        let settings = Some(kustomize_settings(&settings));
        chart
            .post_renderers
            .extend(settings.filter(|it| !it.is_empty()));
        Ok(chart)
    }

    /// See `setFlags`.
    fn add_value(&self, chart: &mut Chart, flag: &str, set: &Value) {
        let name = escaped(text(set, "/name"));
        let value = escaped(&scalar(set, "/value"));
        let list = Vec::from_iter(
            items(set, "/values")
                .iter()
                .map(|it| escaped(&scalar(it, ""))),
        );
        if !value.is_empty() {
            chart.flags.push(format!("{flag}={name}={value}"));
        } else if let Some(file) = some_text(set, "/file") {
            chart.file_values.push((name, self.folder().join(file)));
        } else if !list.is_empty() {
            chart
                .flags
                .push(format!("{flag}={name}={{{}}}", list.join(",")));
        }
    }

    fn place(&self, release: &Value) -> Result<ChartPlace, Failure> {
        let chart = text(release, "/chart");
        let version = scalar(release, "/version");
        let (alias, name) = chart.split_once('/').unwrap_or_default();
        let mut repositories = items(self.spec, "/repositories").iter();
        let source = repositories.find(|it| it["name"] == alias);
        if let Some(folder) = self.repository.confine(&self.folder().join(chart))? {
            return match folder.join("Chart.yaml").is_file() {
                true => Ok(ChartPlace::Local(folder)),
                false => passed_over(format!("its folder {chart} is no chart")),
            };
        }
        let mut remote = match source {
            Some(source) => {
                let url = text(source, "/url");
                let is_bare = is_true(source, "/oci") && !url.contains("://");
                let scheme = if is_bare { "oci://" } else { "" };
                RemoteChart::in_repository(&format!("{scheme}{url}"), name, &version)
            }
            None if chart.starts_with("oci://") => RemoteChart::in_repository(chart, "", &version),
            None if chart.starts_with('.') => {
                return Err(Failure::Broken(format!("its chart {chart} does not exist")));
            }
            None => return passed_over(format!("the helmfile lists no repository for {chart}")),
        };
        remote.is_plain_http =
            is_true(release, "/plainHttp") || source.is_some_and(|it| is_true(it, "/plainHttp"));
        Ok(ChartPlace::Remote(remote))
    }
}
