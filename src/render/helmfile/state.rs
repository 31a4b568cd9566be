//! Runs `helmfile build` in a sandbox, on a copy of the repository. See `PrintState` in pkg/app/app.go of
//! helmfile/helmfile.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;

use super::{
    project::{environments_in, without_hooks},
    release::{DEFAULT, State},
};
use crate::{
    render::{
        job::{Child, Failure, Product, passed_over},
        layers::documents_in,
        listing::Star,
        programs::find,
        runner::JobRunner,
        sandbox::Sandbox,
        unit::Name,
        values::items,
    },
    report::{coverage::Sort, text},
    sources::files::read_text,
};

/// helmfile prints this, with a file's path, above the state that it made of the file.
const SOURCE_MARK: &str = "\n#  Source: ";
/// These words in an error show that helmfile wanted something which it is not given here.
const WITHHELD: [&str; 9] = [
    "permission denied",
    "executable file not found",
    "required env var",
    "plugin secrets",
    "ref+",
    "expand ",
    "proxyconnect",
    "://",
    "cannot run",
];

impl JobRunner<'_> {
    /// Adds the helmfiles that this one includes to `files`.
    pub(in crate::render) fn helmfile_releases(
        &self,
        file: &Path,
        files: &mut Vec<PathBuf>,
    ) -> Result<Product, Failure> {
        let top = self.repository.top();
        let inside = file.strip_prefix(top).unwrap_or(file);
        let folder = file.parent().unwrap_or(top);
        let nearby = self.repository.files_below(folder);
        let texts = Vec::from_iter(nearby.iter().filter_map(|it| self.repository.source(it)));
        let reads_variables = texts
            .iter()
            .any(|it| it.text.contains("env \"") && !it.is_chart_template());
        let doubt = reads_variables.then_some("it reads environment variables");
        files.push(file.into());
        if find("helmfile").is_none() {
            return passed_over("it takes helmfile, which is not on PATH");
        }
        let copy = self.copies.get_or_make("", || self.copy_for_helmfile())?;

        // Environments that stand in a base are guessed from the files nearby, until a build has declared them.
        let own = self.repository.source(file);
        let mut declared = BTreeSet::from_iter(own.iter().flat_map(|it| environments_in(&it.text)));
        let mut open = declared.clone();
        if open.is_empty() {
            open.extend(texts.iter().flat_map(|it| environments_in(&it.text)));
            open.insert(DEFAULT.into());
        }
        let mut releases: BTreeMap<String, Vec<Child>> = BTreeMap::new();
        while let Some(environment) = open.pop_first() {
            let children = releases.entry(environment.clone()).or_default();
            match self.states(&copy, inside, &environment) {
                Ok(states) => {
                    for (file, spec) in states {
                        let names = spec["environments"].as_object().into_iter().flatten();
                        declared.extend(names.map(|(name, _)| name.clone()));
                        let state = State {
                            spec: &spec,
                            file: top.join(file),
                            environment: &environment,
                            repository: self.repository,
                            doubt,
                        };
                        let own = items(&spec, "/releases").iter();
                        children.extend(own.filter_map(|it| state.release(it)));
                        files.push(state.file);
                    }
                }
                Err(failure) => children.push(Child {
                    name: Name::of(Sort::Release, "environment", "", &environment)
                        .within(&self.repository.name_of(file)),
                    at: None,
                    plan: Err(failure.unless(doubt)),
                    inputs: texts.iter().map(|it| it.text.as_str()).collect(),
                }),
            }
            open.extend(
                declared
                    .iter()
                    .filter(|it| !releases.contains_key(*it))
                    .cloned(),
            );
        }
        // A project that names its environments is not deployed without one, nor with one that was only guessed.
        if releases
            .iter()
            .any(|(name, own)| declared.contains(name) && !own.is_empty())
        {
            releases.retain(|name, _| declared.contains(name));
        }
        let children = Vec::from_iter(releases.into_values().flatten());
        let name = text::escape(&self.repository.name_of(file));
        let note = format!("The environment variables that {name} reads were left empty.");
        Ok(Product {
            notes: Vec::from_iter(reads_variables.then_some(note)),
            is_partial: children.iter().any(|child| child.plan.is_err()),
            children,
            ..Product::default()
        })
    }

    /// Returns the state that helmfile makes of the file and of each that it includes, with their paths from the root.
    fn states(
        &self,
        copy: &Path,
        file: &Path,
        environment: &str,
    ) -> Result<Vec<(PathBuf, Value)>, Failure> {
        let output = self.build_state(copy, file, environment)?;
        let mut states = Vec::new();
        for state in output.split(SOURCE_MARK).skip(1) {
            let (path, yaml) = state.split_once('\n').unwrap_or_default();
            let path = Path::new(path).strip_prefix(copy).unwrap_or(file);
            let Some(spec) = documents_in(yaml).into_iter().next() else {
                return passed_over("what helmfile printed cannot be read");
            };
            states.push((path.into(), spec));
        }
        Ok(states)
    }

    /// Copies the text files that Git would track. That leaves out `.git`, which may have credentials.
    fn copy_for_helmfile(&self) -> Result<PathBuf, Failure> {
        let (guard, copy) = self.workspace.temporary_folder()?;
        let top = self.repository.top();
        for path in self.repository.listing().files("*", Star::AnyText) {
            let file = self.repository.confine(&top.join(path)).ok().flatten();
            let is_inside = |file: &PathBuf| file.is_file() && !file.starts_with(top.join(".git"));
            if let Some(Ok(text)) = file.filter(is_inside).map(|file| read_text(&file)) {
                let target = copy.join(path);
                fs::create_dir_all(target.parent().unwrap_or(&copy))?;
                fs::write(target, without_hooks(&text))?;
            }
        }
        // It goes with the scratch folder.
        let _ = guard.keep();
        Ok(copy)
    }

    fn build_state(&self, copy: &Path, file: &Path, environment: &str) -> Result<String, Failure> {
        let real = |name| find(name).and_then(|path| path.canonicalize().ok());
        let (Some(helmfile), Some(helm)) = (real("helmfile"), real("helm")) else {
            return passed_over("helmfile takes helm, which is not on PATH");
        };
        let (_guard, home) = self.workspace.temporary_folder()?;
        let no_chart = home.join("chart");
        fs::create_dir(&no_chart)?;
        fs::write(
            no_chart.join("Chart.yaml"),
            "{apiVersion: v2, name: none, version: 1.0.0}",
        )?;

        let file = copy.join(file);
        let mut command = Command::new(&helmfile);
        command
            .current_dir(file.parent().unwrap_or(copy))
            .env_clear()
            .envs([("HOME", &home), ("TMPDIR", &home)])
            .env("HELMFILE_UPGRADE_NOTICE_DISABLED", "true")
            .args([
                "build",
                "--embed-values",
                "--quiet",
                "--allow-no-matching-release",
            ])
            .arg(format!("--environment={environment}"))
            .arg("--file")
            .arg(&file)
            .arg("--helm-binary")
            .arg(&helm)
            // With this, helmfile pulls nothing, and still prints each release's own chart.
            .arg("--chart")
            .arg(&no_chart);
        let sandbox = Sandbox {
            programs: vec![helmfile, helm],
            readable: copy.into(),
            writable: home,
        };
        let result = self.programs.run_in(&sandbox, command, "helmfile");
        result.map_err(|failure| match failure {
            Failure::Broken(error) => {
                let error = error.replace(&format!("{}/", copy.display()), "");
                let is_withheld = WITHHELD.iter().any(|words| error.contains(words));
                let doubt = "it takes a command, a secret, a variable or a file from outside the repository";
                Failure::Broken(error).unless(is_withheld.then_some(doubt))
            }
            other => other,
        })
    }
}
