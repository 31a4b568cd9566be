//! The files that rendering may read, and which addresses mean this very repository.

use std::{
    collections::{BTreeSet, HashMap},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::Context;
use ignore::gitignore::Gitignore;
use parking_lot::Mutex;
use walkdir::WalkDir;

use super::{
    Progress,
    job::{Failure, passed_over},
};
use crate::{
    report::{
        Gap, Location,
        coverage::{Skipped, Sort},
    },
    sources::{
        KUSTOMIZATION_FILES, Source,
        files::{self, Input},
    },
};

/// A checkout. All paths are absolute, with no link in them.
pub struct Repository {
    /// Outside Git there is no root.
    root: Option<PathBuf>,
    /// The first path that the user named.
    start: PathBuf,
    working_directory: PathBuf,
    /// The last segment of each of its remotes' addresses.
    names: Vec<String>,
    /// The YAML and JSON files at the paths that the user named.
    pub(super) files: BTreeSet<PathBuf>,
    programs: Vec<PathBuf>,
    /// Flux or Argo CD is told to leave these files out.
    ignored: Vec<PathBuf>,
    ignore_lists: Mutex<HashMap<PathBuf, Gitignore>>,
    sources: Mutex<HashMap<PathBuf, Option<Arc<Source>>>>,
}

/// Forks and mirrors have only the last segment of their address in common.
fn last_segment(url: &str) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    url.rsplit(['/', ':'])
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// Git is not run for this, since it obeys the checkout's own configuration.
fn remote_names(root: &Path) -> Vec<String> {
    let config = fs::read_to_string(root.join(".git/config")).unwrap_or_default();
    let urls = config
        .lines()
        .filter_map(|line| line.trim().strip_prefix("url = "));
    urls.filter(|url| url.contains(':'))
        .map(last_segment)
        .collect()
}

/// Flux, Argo CD and Helm also go by the file's name.
pub(super) fn is_yaml(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end == "yaml" || end == "yml")
}

pub(super) fn kustomization_in(folder: &Path) -> Option<PathBuf> {
    KUSTOMIZATION_FILES
        .iter()
        .map(|name| folder.join(name))
        .find(|file| file.is_file())
}

impl Repository {
    /// Takes the sources that were read at `paths`.
    pub fn new(paths: &[PathBuf], input: &mut Input) -> anyhow::Result<Self> {
        let working_directory = Path::new(".")
            .canonicalize()
            .context("cannot read the working directory")?;
        let start = paths.iter().find_map(|path| path.canonicalize().ok());
        let start = start.unwrap_or_else(|| working_directory.clone());
        let root = files::checkout_of(&start);
        let mut repository = Self {
            root: root.map(PathBuf::from),
            names: root.map(remote_names).unwrap_or_default(),
            start,
            working_directory,
            files: BTreeSet::new(),
            programs: input
                .programs
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            ignored: Vec::new(),
            ignore_lists: Mutex::default(),
            sources: Mutex::default(),
        };

        let named = Vec::from_iter(paths.iter().filter_map(|path| path.canonicalize().ok()));
        let is_named = |path: &Path| named.iter().any(|it| path.starts_with(it));
        let mut sources = HashMap::new();
        for mut source in input.sources.drain(..) {
            let path = Path::new(&source.name).canonicalize();
            let path = path.with_context(|| {
                format!(
                    "--render takes files and folders, and {} is neither",
                    source.name
                )
            })?;
            if !is_named(&path) && repository.confine(&path).is_err() {
                let cause = "it is a link to a file outside the repository";
                input.gaps.push(Gap::unreadable_file(source.name, &cause));
                continue;
            }
            source.name = repository.name_of(&path);
            repository.files.insert(path.clone());
            sources.insert(path, Some(Arc::new(source)));
        }
        // One of its three names has no extension.
        let folders: BTreeSet<&Path> = sources.keys().filter_map(|file| file.parent()).collect();
        let kustomizations = folders
            .into_iter()
            .filter(|folder| is_named(folder))
            .filter_map(kustomization_in);
        repository.files.extend(kustomizations);
        repository.sources = Mutex::new(sources);
        let (ignored, files): (Vec<_>, Vec<_>) = std::mem::take(&mut repository.files)
            .into_iter()
            .partition(|file| repository.is_ignored(file));
        (repository.ignored, repository.files) = (ignored, files.into_iter().collect());
        Ok(repository)
    }

    /// Whether a `.sourceignore` keeps the file from Flux, or a comment in it from Argo CD.
    pub(super) fn is_ignored(&self, file: &Path) -> bool {
        if self
            .source(file)
            .is_some_and(|source| source.text.contains("+argocd:skip-file-rendering"))
        {
            return true;
        }
        let top = self.root.as_ref().unwrap_or(&self.start);
        let folders = file
            .ancestors()
            .skip(1)
            .take_while(|folder| folder.starts_with(top));
        for list in folders
            .map(|folder| folder.join(".sourceignore"))
            .filter(|list| list.is_file())
        {
            let mut lists = self.ignore_lists.lock();
            let patterns = lists
                .entry(list)
                .or_insert_with_key(|list| Gitignore::new(list).0);
            let verdict = patterns.matched_path_or_any_parents(file, file.is_dir());
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }

    /// Returns the path as a report names it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        match path.strip_prefix(&self.working_directory) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            Ok(inside) => inside.display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// Returns the path as the config file names it.
    pub(super) fn key_of(&self, path: &Path) -> String {
        let root = self.root.as_ref().unwrap_or(&self.start);
        path.strip_prefix(root)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    /// Returns None if the file cannot be read as text, or is outside the repository and not in the input.
    pub(super) fn source(&self, path: &Path) -> Option<Arc<Source>> {
        let mut sources = self.sources.lock();
        let read = || {
            self.confine(path).ok()?;
            let text = path.is_file().then(|| files::read_text(path).ok())??;
            Some(Arc::new(Source::new(self.name_of(path), text, true)))
        };
        sources.entry(path.into()).or_insert_with(read).clone()
    }

    pub(super) fn top_of(&self, path: &Path) -> Location {
        match self.source(path) {
            Some(source) => source.locate(0),
            None => Location {
                file: self.name_of(path),
                ..Location::default()
            },
        }
    }

    /// Returns None if there is nothing at the path, and fails if it leads out of the repository.
    pub(super) fn confine(&self, path: &Path) -> Result<Option<PathBuf>, Failure> {
        match (path.canonicalize(), &self.root) {
            (Ok(whole), Some(root)) if !whole.starts_with(root) => passed_over(format!(
                "it reads {}, which is outside the repository",
                whole.display()
            )),
            (whole, _) => Ok(whole.ok()),
        }
    }

    /// Fails if a link in the folder leads out of the repository. Helm would follow it.
    pub(super) fn confine_links(&self, folder: &Path) -> Result<(), Failure> {
        for entry in WalkDir::new(folder)
            .follow_links(true)
            .into_iter()
            .flatten()
        {
            if entry.path_is_symlink() {
                self.confine(entry.path())?;
            }
        }
        Ok(())
    }

    /// Resolves a path from the repository's root. Outside Git, the root is the nearest folder around the input that
    /// has the path.
    pub(super) fn find(&self, path: &str) -> Result<Option<PathBuf>, Failure> {
        let path = path.trim_start_matches('/');
        match &self.root {
            Some(root) => self.confine(&root.join(path)),
            None => {
                let roots = self
                    .start
                    .ancestors()
                    .filter(|folder| folder.parent().is_some());
                Ok(roots
                    .filter_map(|root| root.join(path).canonicalize().ok())
                    .next())
            }
        }
    }

    /// Finds the folder at `path`, if `url` is absent or means this repository.
    pub(super) fn folder_at(&self, url: Option<&str>, path: &str) -> Result<PathBuf, Failure> {
        let is_certain = url.is_none_or(|url| self.names.contains(&last_segment(url)));
        // Without remotes only the path can tell, and every repository has a root.
        let may_be = self.names.is_empty() && !path.trim_matches(['.', '/']).is_empty();
        let found = if is_certain || may_be {
            self.find(path)?
        } else {
            None
        };
        match found.filter(|folder| folder.is_dir()) {
            Some(folder) => Ok(folder),
            None if path.contains("${") => {
                passed_over("its path has a variable whose value is not known")
            }
            None if url.is_none() && self.root.is_some() => Err(Failure::Broken(format!(
                "the repository has no folder {path}"
            ))),
            None if is_certain => passed_over(format!("its folder {path} is not in this checkout")),
            None => passed_over(format!("its folder {path} is in another repository")),
        }
    }

    /// Finds a file as [`Self::folder_at`] finds a folder, or returns None if this repository lacks it.
    pub(super) fn file_at(&self, url: &str, path: &str) -> Result<Option<PathBuf>, Failure> {
        let is_certain = self.names.contains(&last_segment(url));
        match self.find(path)? {
            found if is_certain => Ok(found),
            Some(file) if self.names.is_empty() => Ok(Some(file)),
            _ => passed_over(format!("its file {path} is in another repository")),
        }
    }

    /// Lists the files that no rendering has read.
    pub fn left_over(&self, progress: &Progress) -> Vec<Skipped> {
        let mut skipped = Vec::new();
        let unread = self
            .files
            .iter()
            .map(|file| (file, "nothing that is rendered lists it"));
        let left_out = "Flux or Argo CD is told to leave it out";
        for (file, cause) in unread.chain(self.ignored.iter().map(|file| (file, left_out))) {
            if !progress.0.contains(file) {
                skipped.push(Skipped::file(&self.name_of(file), cause));
            }
        }
        for program in &self.programs {
            skipped.push(Skipped {
                sort: Sort::Jsonnet,
                what: self.name_of(program),
                cause: "Jsonnet is not run".into(),
            });
        }
        skipped
    }
}
