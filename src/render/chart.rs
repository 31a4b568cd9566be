//! Renders a chart with `helm template`, for the version and the APIs of a cluster.

use std::{fs, path::Path, sync::Arc};

use walkdir::WalkDir;

use super::{
    capabilities::{Capabilities, Probes, probes, texts_of},
    dependencies::read_yaml,
    job::{Build, Chart, ChartPlace, Failure, Values, passed_over},
    programs::Network,
    repository::is_yaml,
    runner::JobRunner,
};
use crate::{
    helm::HOOK,
    sources::{Source, bundle::parts_of},
};

/// This limits the depth of local charts that depend on local charts.
const MAX_NESTING: usize = 5;
/// How Go's templates and their functions complain of a value that is nil.
const ABOUT_NIL: [&str; 7] = [
    "nil pointer",
    "untyped nil",
    "<nil>",
    "is nil",
    "nil data",
    "invalid value; expected",
    "got interface {}",
];

impl JobRunner<'_> {
    pub fn render_chart(
        &self,
        chart: &Chart,
        capabilities: &Capabilities,
    ) -> Result<(String, Probes), Failure> {
        let original = match &chart.place {
            ChartPlace::Local(folder) => folder.clone(),
            ChartPlace::Remote(remote) => self.pull_chart(remote)?,
        };
        self.repository.confine_links(&original)?;
        if read_yaml(&original.join("Chart.yaml"))["type"] == "library" {
            return Ok(Default::default());
        }
        let (_guard, scratch) = self.workspace.temporary_folder()?;
        let folder = self.completed(
            &original,
            &scratch.join("chart"),
            chart.has_defaults,
            MAX_NESTING,
        )?;

        let mut command = self.programs.helm()?;
        // A schema can have Helm download whatever it refers to.
        command.args(["template", "--skip-tests", "--skip-schema-validation"]);
        // Only the minor number is known, and charts set lower bounds.
        command.arg(format!("--kube-version=1.{}.99", capabilities.minor));
        let apis = capabilities
            .apis
            .iter()
            .filter(|_| chart.is_told_of_cluster);
        command.args(apis.map(|api| format!("--api-versions={api}")));
        command.args(chart.includes_crds.then_some("--include-crds"));
        command.args(
            chart
                .namespace
                .iter()
                .map(|name| format!("--namespace={name}")),
        );
        for (number, values) in chart.values.iter().enumerate() {
            if let Some(yaml) = read_values(values, &original)? {
                let file = scratch.join(format!("values-{number}.yaml"));
                fs::write(&file, yaml)?;
                command.arg("--values").arg(file);
            }
        }
        for (name, path) in &chart.file_values {
            command.arg(self.set_file_flag(name, path)?);
        }
        command
            .args(&chart.flags)
            .arg("--")
            .args(&chart.release)
            .arg(&folder);

        let mut yaml = match self.programs.run_helm(command, Network::Closed) {
            Err(Failure::Broken(error)) if chart.lacks_values && wants_a_value(&error, &folder) => {
                return passed_over(format!("not all of its values are known, and {error}"));
            }
            rendered => rendered?,
        };
        let probes = probes(&yaml, &folder, capabilities);
        if !chart.post_renderers.is_empty() {
            yaml = self.post_render(chart, yaml, &scratch.join("rendered.yaml"))?;
        }
        Ok((yaml, probes))
    }

    fn set_file_flag(&self, name: &str, path: &Path) -> Result<String, Failure> {
        let Some(file) = self.repository.confine(path)? else {
            let path = self.repository.name_of(path);
            return Err(Failure::Broken(format!("its file {path} does not exist")));
        };
        let pair = format!("{name}={}", file.display());
        // With one of these, Helm would read some other file.
        if pair.contains([',', '{'])
            || pair.matches('=').count() > 1
            || file.to_string_lossy().contains('\\')
        {
            return passed_over(format!(
                "Helm cannot be given the file for its value {name}"
            ));
        }
        Ok(format!("--set-file={pair}"))
    }

    /// Helm keeps the CRDs of `crds/` from a post-renderer.
    fn post_render(&self, chart: &Chart, yaml: String, file: &Path) -> Result<String, Failure> {
        let source = Source::new(String::new(), yaml, false);
        let mut untouched = String::new();
        let mut manifest = String::new();
        for part in parts_of(&source) {
            let is_spared =
                part.is_chart_crd() || !chart.post_renders_hooks && part.chunk.text.contains(HOOK);
            match part.rendered_from.filter(|_| is_spared) {
                Some(template) => {
                    untouched += &format!("---\n# Source: {template}\n{}\n", part.chunk.text)
                }
                None => manifest += &format!("---\n{}\n", part.chunk.text),
            }
        }
        for settings in &chart.post_renderers {
            fs::write(file, &manifest)?;
            manifest = self.build(&Build {
                resources: vec![file.into()],
                settings: settings.clone(),
                ..Build::default()
            })?;
        }
        Ok(format!("{manifest}\n{untouched}"))
    }

    /// Returns a local chart's templates and CRDs, each with its path inside the chart.
    pub fn templates_of(&self, chart: &Path) -> Vec<(String, Arc<Source>)> {
        let files = WalkDir::new(chart).into_iter().flatten();
        files
            .filter(|entry| entry.file_type().is_file() && is_yaml(entry.path()))
            .filter_map(|entry| {
                let inside = entry.path().strip_prefix(chart).ok()?.display().to_string();
                Some((inside, self.repository.source(entry.path())?))
            })
            .collect()
    }
}

fn wants_a_value(error: &str, chart: &Path) -> bool {
    let Some((_, place_and_message)) = error.split_once("execution error at (") else {
        return ABOUT_NIL.iter().any(|words| error.contains(words));
    };
    // Helm words `required` and `fail` alike. No value leads to a `fail` that comes before any is read.
    let message = place_and_message.split_once("): ").unwrap_or_default().1;
    let call = format!("fail \"{message}\"");
    !texts_of(chart).any(|text| {
        text.split_once(&call)
            .is_some_and(|(before, _)| !before.contains("Values") && !before.contains("define "))
    })
}

/// Returns None for an optional file that is missing.
fn read_values(values: &Values, chart: &Path) -> Result<Option<Vec<u8>>, Failure> {
    let (file, is_optional) = match values {
        Values::Yaml(yaml) => return Ok(Some(yaml.clone().into_bytes())),
        Values::File(file) => (file.clone(), false),
        Values::InChart { path, .. } if path.contains("..") => {
            return Err(Failure::Broken(format!(
                "its file of values {path} is outside the chart"
            )));
        }
        Values::InChart { path, is_optional } => {
            (chart.join(path.trim_start_matches('/')), *is_optional)
        }
    };
    match file.is_file() {
        true => Ok(Some(fs::read(file)?)),
        false if is_optional => Ok(None),
        false => Err(Failure::Broken(format!(
            "its file of values {} does not exist",
            file.display()
        ))),
    }
}
