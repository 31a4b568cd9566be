//! Finds where rendering starts: the kustomizations, charts, helmfiles and files that nothing else includes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::{Path, PathBuf},
};

use super::{
    helmfile::is_helmfile,
    index::{self, Index, Lookup},
    job::{Build, Chart, ChartPlace, Job, Plan, Work},
    layers::Layers,
    repository::{Repository, kustomization_in},
    unit::{Applier, Name, Origin, Progress, Scope},
    values::text,
};
use crate::{report::coverage::Sort, sources::bundle::parts_of};

struct Root {
    job: Job,
    /// The folder is in the real checkout, whichever revision is rendered.
    folder: PathBuf,
    /// Once a rendering has read all of these, the root is no root after all.
    marks: Vec<PathBuf>,
    files: Vec<PathBuf>,
    /// It points to others, and none points to it.
    is_entry_point: bool,
}

pub(super) struct Roots {
    roots: Vec<Root>,
    /// The sources and settings that stand in the files as they are.
    pub index: Index,
}

impl Root {
    fn new(
        repository: &Repository,
        sort: Sort,
        marks: Vec<PathBuf>,
        files: Vec<PathBuf>,
        plan: Plan,
    ) -> Option<Self> {
        let first = marks.first()?;
        let folder = first.parent()?.to_owned();
        let own_name = folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let named = match plan.work {
            Work::Helmfile(_) => first,
            _ => &folder,
        };
        let origin = Origin {
            name: Name {
                sort,
                label: repository.name_of(named),
                keys: vec![repository.key_of(named), own_name],
            },
            at: repository.top_of(first),
            tree: 0,
            scope: Scope {
                root: repository.name_of(named),
                destination: String::new(),
            },
            parent: None,
            depth: 0,
        };
        Some(Self {
            job: Job { origin, plan },
            folder: repository.in_checkout(&folder),
            marks,
            files,
            is_entry_point: false,
        })
    }
}

fn chart_folders(repository: &Repository) -> Vec<&Path> {
    let charts = repository
        .files
        .iter()
        .filter(|file| file.ends_with("Chart.yaml"));
    let all: HashSet<&Path> = charts.filter_map(|file| file.parent()).collect();
    let is_outermost =
        |folder: &&Path| !folder.ancestors().skip(1).any(|outer| all.contains(outer));
    let mut outermost: Vec<&Path> = all.iter().copied().filter(is_outermost).collect();
    outermost.sort();
    outermost
}

fn chart_root(repository: &Repository, folder: &Path) -> Option<Root> {
    let chart = Chart {
        lacks_values: true,
        ..Chart::at(ChartPlace::Local(folder.into()))
    };
    let plan = Plan {
        applier: Applier::Helm(folder.file_name()?.to_string_lossy().into_owned()),
        ..Plan::of(Work::Chart(Box::new(chart)))
    };
    Root::new(
        repository,
        Sort::Chart,
        vec![folder.join("Chart.yaml")],
        repository.files_below(folder),
        plan,
    )
}

fn helmfile_root(repository: &Repository, file: &Path) -> Option<Root> {
    let plan = Plan::of(Work::Helmfile(file.into()));
    let files = vec![file.to_owned()];
    Root::new(repository, Sort::Release, files.clone(), files, plan)
}

/// Adds all that the kustomization includes to `included`. A component is no root, but what it includes counts.
fn kustomization_root(
    repository: &Repository,
    file: &Path,
    included: &mut HashSet<PathBuf>,
) -> Option<Root> {
    let folder = file.parent()?.to_owned();
    let layers = Layers::read(repository, [&folder]);
    let files: Vec<PathBuf> = layers.files.into_iter().map(|(_, whole)| whole).collect();
    included.extend(files.iter().filter(|other| *other != file).cloned());
    included.extend(layers.charts.iter().map(|chart| chart.join("Chart.yaml")));
    if text(&layers.kustomizations.first()?.spec, "/kind") == "Component" {
        return None;
    }
    let build = Build {
        resources: vec![folder],
        ..Build::default()
    };
    Root::new(
        repository,
        Sort::Kustomization,
        vec![file.into()],
        files,
        Plan::of(Work::Kustomize(build)),
    )
}

/// Whether it is a template of helmfile, or of an Ansible role.
fn is_for_another_tool(file: &Path) -> bool {
    let mut folders = file.ancestors().filter(|it| it.ends_with("templates"));
    file.extension().is_some_and(|end| end == "gotmpl")
        || folders.any(|folder| {
            folder.with_file_name("tasks").is_dir() && folder.iter().any(|it| it == "roles")
        })
}

fn all_roots(repository: &Repository) -> Vec<Root> {
    let charts = chart_folders(repository);
    let mut roots: Vec<Root> = charts
        .iter()
        .filter_map(|folder| chart_root(repository, folder))
        .collect();
    let charts: HashSet<&Path> = charts.into_iter().collect();
    let mut included = HashSet::new();
    let mut loose: BTreeMap<&Path, Vec<PathBuf>> = BTreeMap::new();
    for file in &repository.files {
        let Some(folder) = file.parent() else {
            continue;
        };
        let kustomization = kustomization_in(folder);
        let is_named = repository
            .source(file)
            .is_some_and(|source| !source.is_found);
        if kustomization.as_ref() == Some(file) {
            roots.extend(kustomization_root(repository, file, &mut included));
        } else if repository
            .source(file)
            .is_some_and(|source| is_helmfile(file, &source.text))
        {
            roots.extend(helmfile_root(repository, file));
        } else if !file.ancestors().any(|outer| charts.contains(outer))
            && (is_named || !is_for_another_tool(file))
            && (kustomization.is_none() || is_named)
        {
            loose.entry(folder).or_default().push(file.clone());
        }
    }
    // Kustomizations that include each other stay, so that kustomize says what is wrong with them.
    let is_included = |root: &Root| root.marks.iter().any(|mark| included.contains(mark));
    let outermost = roots.iter().filter(|root| !is_included(root));
    let reached: HashSet<PathBuf> = outermost.flat_map(|root| root.files.clone()).collect();
    roots.retain(|root| {
        let is_unreached = root.marks.iter().all(|mark| !reached.contains(mark));
        !is_included(root) || root.job.origin.name.sort == Sort::Kustomization && is_unreached
    });
    for mut files in loose.into_values() {
        files.retain(|file| !included.contains(file));
        roots.extend(Root::new(
            repository,
            Sort::File,
            files.clone(),
            files.clone(),
            Plan::of(Work::Files {
                applied: files,
                excluded: Vec::new(),
            }),
        ));
    }
    roots
}

impl Roots {
    /// Reads the files as they are, to learn which roots others point to.
    pub fn of(repository: &Repository) -> Self {
        let mut index = Index::default();
        let mut pointers = Vec::new();
        let mut pointing = HashSet::new();
        let may_point = |file: &&PathBuf| {
            repository
                .source(file)
                .is_some_and(|it| index::may_point(&it.text) || index::names_a_source(&it.text))
        };
        pointing.extend(repository.files.iter().filter(may_point));
        // Without a pointer, nothing is ever looked up.
        for file in repository.files.iter().filter(|_| !pointing.is_empty()) {
            if let Some(source) = repository.source(file) {
                pointers.extend(
                    index
                        .add(&parts_of(&source), None, "")
                        .into_iter()
                        .map(|pointer| (file, pointer)),
                );
            }
        }
        // Each path has the files that point to it.
        let mut claims: HashMap<PathBuf, HashSet<&PathBuf>> = HashMap::new();
        for (file, pointer) in &pointers {
            let plans = pointer.plans(&Lookup::new(repository, &index, pointer));
            for path in plans
                .into_iter()
                .flatten()
                .flat_map(|it| local_paths(it.work))
            {
                claims.entry(path).or_default().insert(file);
            }
        }

        let mut roots = all_roots(repository);
        let with_helmfile: HashSet<PathBuf> = roots
            .iter()
            .filter(|root| root.job.plan.work.has_children())
            .map(|root| root.folder.clone())
            .collect();
        for (tree, root) in roots.iter_mut().enumerate() {
            let own: HashSet<&PathBuf> = root.files.iter().collect();
            let around = root.marks.iter().flat_map(|mark| mark.ancestors());
            let is_claimed = around
                .filter_map(|path| claims.get(path))
                .any(|files| !files.is_subset(&own));
            let points = if root.job.plan.work.has_children() {
                // A helmfile further up may include this one.
                let mut above = root.folder.ancestors().skip(1);
                !above.any(|folder| with_helmfile.contains(folder))
            } else {
                root.files.iter().any(|file| pointing.contains(file))
            };
            root.job.origin.tree = tree;
            root.is_entry_point = points && !is_claimed;
        }
        Self { roots, index }
    }

    /// Returns each job with its marks. Roots with pointers come first, since they may lead to the other roots, with
    /// settings of their own.
    pub fn next_jobs(
        &self,
        is_meant: &dyn Fn(&Path) -> bool,
        progress: &mut Progress,
    ) -> Vec<(Job, Vec<PathBuf>)> {
        let is_open = |root: &&Root| {
            is_meant(&root.folder) && root.marks.iter().any(|mark| !progress.0.contains(mark))
        };
        let mut open: Vec<&Root> = self.roots.iter().filter(is_open).collect();
        if open.iter().any(|root| root.is_entry_point) {
            open.retain(|root| root.is_entry_point);
        }
        let mut jobs = Vec::new();
        for root in open {
            let mut job = root.job.clone();
            let mut marks = root.marks.clone();
            marks.retain(|mark| progress.0.insert(mark.clone()));
            if let Work::Files { applied, .. } = &mut job.plan.work {
                applied.clone_from(&marks);
            }
            jobs.push((job, marks));
        }
        jobs
    }
}

fn local_paths(work: Work) -> Vec<PathBuf> {
    match work {
        Work::Files { applied, excluded } => [applied, excluded].concat(),
        Work::ApplicationSet { .. } | Work::Helmfile(_) => Vec::new(),
        Work::Plugin(folder) => vec![folder],
        Work::Kustomize(build) => build.resources,
        Work::Chart(chart) => match chart.place {
            ChartPlace::Local(folder) => vec![folder],
            ChartPlace::Remote(_) => Vec::new(),
        },
    }
}
