//! Builds a kustomization. It is built from a copy if Flux or Argo CD would edit it, or if it has charts or remote
//! resources. Files stand for those in the copy, so that kustomize itself needs neither Helm nor the network.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use serde_json::{Map, Value, json};

use super::{
    capabilities::Capabilities,
    edits::edit,
    job::{Build, Chart, ChartPlace, Failure, RemoteChart, TAKES_A_PLUGIN, Values, passed_over},
    layers::{Layer, Layers, is_remote},
    runner::JobRunner,
    values::{capability_flags, is_true, items, scalar, some_text, text, texts},
};

/// Maps an absolute path to its place in a copy of the file system.
fn in_copy(copy: &Path, path: &Path) -> PathBuf {
    let mut inside = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Normal(name) => inside.push(name),
            Component::ParentDir => drop(inside.pop()),
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    copy.join(inside)
}

/// kustomize takes no absolute path to a folder.
fn relative(from: &Path, to: &Path) -> String {
    let up = "../".repeat(from.components().count().saturating_sub(1));
    in_copy(Path::new(&up), to).display().to_string()
}

impl JobRunner<'_> {
    /// Returns the objects of a build, whose files `layers` has read.
    pub fn kustomize(
        &self,
        build: &Build,
        layers: &Layers,
        capabilities: &Capabilities,
    ) -> Result<String, Failure> {
        if let Some(obstacle) = &layers.obstacle {
            return Err(obstacle.clone());
        }
        let built = if layers.kustomizations.iter().any(Layer::needs_help) {
            self.build_copy(build, layers, capabilities)
        } else {
            let make = || match build.editor {
                Some(_) => self.build_copy(build, layers, capabilities),
                None => self.build(build),
            };
            let built = self
                .builds
                .get_or_make(&format!("{build:?}"), || Ok(make()?.into()));
            built.map(|yaml| yaml.to_string())
        };
        match built {
            Err(Failure::Broken(error))
                if error.contains("external plugins disabled")
                    || error.contains("--enable-helm") =>
            {
                passed_over(TAKES_A_PLUGIN)
            }
            built => built,
        }
    }

    /// Runs kustomize on the build as it is, without fetching anything.
    pub fn build(&self, build: &Build) -> Result<String, Failure> {
        let is_bare = build.settings.is_empty() && build.components.is_empty();
        match build.resources.as_slice() {
            [] if build.components.is_empty() => return Ok(String::new()),
            [folder] if is_bare && folder.is_dir() => return self.programs.kustomize(folder),
            _ => {}
        }
        let (_guard, folder) = self.workspace.temporary_folder()?;
        let mut kustomization = build.settings.clone();
        for (key, paths) in [
            ("resources", &build.resources),
            ("components", &build.components),
        ] {
            kustomization.insert(
                key.into(),
                paths.iter().map(|path| relative(&folder, path)).collect(),
            );
        }
        fs::write(
            folder.join("kustomization.yaml"),
            Value::Object(kustomization).to_string(),
        )?;
        self.programs.kustomize(&folder)
    }

    fn build_copy(
        &self,
        build: &Build,
        layers: &Layers,
        capabilities: &Capabilities,
    ) -> Result<String, Failure> {
        let (_guard, copy) = self.workspace.temporary_folder()?;
        for (named, whole) in layers.files.iter().filter(|(_, whole)| whole.is_file()) {
            let file = in_copy(&copy, named);
            fs::create_dir_all(file.parent().unwrap_or(&copy))?;
            fs::write(file, fs::read(whole)?)?;
        }
        for (named, whole) in &layers.folders {
            let link = in_copy(&copy, named);
            if !link.exists() {
                fs::create_dir_all(link.parent().unwrap_or(&copy))?;
                std::os::unix::fs::symlink(in_copy(&copy, whole), link)?;
            }
        }
        let mut rest = Build {
            resources: Vec::from_iter(build.resources.iter().map(|it| in_copy(&copy, it))),
            ..Build::default()
        };
        if build.editor.is_none() {
            rest.components = Vec::from_iter(build.components.iter().map(|it| in_copy(&copy, it)));
            rest.settings.clone_from(&build.settings);
        }
        for layer in layers.kustomizations.iter().filter(|it| !it.is_malformed) {
            let is_top = build.resources.iter().any(|top| top == layer.folder());
            let editor = build.editor.filter(|_| is_top);
            if editor.is_none() && !layer.needs_help() {
                continue;
            }
            let folder = in_copy(&copy, layer.folder());
            let mut spec = self.with_local_resources(layer, &folder, build, capabilities)?;
            if let Some(editor) = editor {
                let mut settings = build.settings.clone();
                let components = build.components.iter();
                let components = components.map(|it| relative(&folder, &in_copy(&copy, it)));
                settings.insert("components".into(), components.collect());
                edit(&mut spec, &settings, editor);
            }
            fs::write(in_copy(&copy, &layer.file), Value::from(spec).to_string())?;
        }
        // An error names the files of the repository, not their copies.
        self.build(&rest).map_err(|failure| match failure {
            Failure::Broken(error) => Failure::Broken(error.replace(&*copy.to_string_lossy(), "")),
            other => other,
        })
    }

    /// Makes the kustomization for the copy in `folder`.
    fn with_local_resources(
        &self,
        layer: &Layer,
        folder: &Path,
        build: &Build,
        capabilities: &Capabilities,
    ) -> Result<Map<String, Value>, Failure> {
        let mut resources = Vec::new();
        for entry in layer.resources() {
            resources.push(if is_remote(entry) {
                self.pull_resource(entry)?
            } else {
                entry.into()
            });
        }
        for (number, entry) in items(&layer.spec, "/helmcharts").iter().enumerate() {
            let mut chart = self.chart_of(entry, layer)?;
            chart.flags.extend_from_slice(&build.chart_flags);
            let (yaml, _) = self.render_chart(&chart, capabilities)?;
            let file = folder.join(format!("gvkguard-chart-{number}.yaml"));
            fs::write(&file, yaml)?;
            resources.push(file);
        }
        let mut spec = layer.spec.as_object().cloned().unwrap_or_default();
        spec.retain(|key, _| !matches!(key.as_str(), "bases" | "helmcharts" | "helmglobals"));
        spec.insert(
            "resources".into(),
            resources
                .iter()
                .map(|path| json!(path.to_string_lossy()))
                .collect(),
        );
        Ok(spec)
    }

    /// Reads an item of `helmCharts`: see api/types/helmchartargs.go in kubernetes-sigs/kustomize.
    fn chart_of(&self, entry: &Value, layer: &Layer) -> Result<Chart, Failure> {
        let local = layer
            .local_chart(entry)
            .map(|folder| self.repository.confine(&folder));
        let mut chart = Chart::at(match local.transpose()?.flatten() {
            Some(folder) => ChartPlace::Local(folder),
            None => ChartPlace::Remote(RemoteChart::in_repository(
                text(entry, "/repo"),
                text(entry, "/name"),
                &scalar(entry, "/version"),
            )),
        });
        chart.release = some_text(entry, "/releaseName").map(String::from);
        chart.namespace = some_text(entry, "/namespace")
            .or(some_text(&layer.spec, "/namespace"))
            .map(String::from);
        chart.includes_crds = is_true(entry, "/includeCRDs");
        chart
            .flags
            .extend(is_true(entry, "/skipHooks").then(|| "--no-hooks".into()));

        chart.flags.extend(capability_flags(entry));

        let file = |path: &str| Values::File(layer.folder().join(path));
        let in_file = some_text(entry, "/valuesFile").map(file);
        let inline = entry.get("valuesInline");
        let inline = inline.map(|values| Values::Yaml(values.to_string()));
        let ordered = match text(entry, "/valuesMerge") {
            "merge" => [inline, in_file],
            "replace" => [inline.or(in_file), None],
            _ => [in_file, inline],
        };
        chart.values.extend(ordered.into_iter().flatten());
        chart
            .values
            .extend(texts(entry, "/additionalValuesFiles").into_iter().map(file));
        Ok(chart)
    }
}
