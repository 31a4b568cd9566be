//! The files that rendering may read, and which addresses mean this very repository.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use anyhow::Context;
use parking_lot::Mutex;
use walkdir::WalkDir;

use super::{
    Progress,
    job::{Failure, passed_over},
    listing::Listing,
    remotes::Remotes,
    source_ignore::SourceIgnore,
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

/// Argo CD passes over a file with this in it: see `skipFileRenderingMarker` in argoproj/argo-cd.
pub(super) const SKIP_MARK: &str = "+argocd:skip-file-rendering";

/// A checkout. All paths are absolute, with no link in them.
pub struct Repository {
    /// Outside Git there is no root.
    root: Option<PathBuf>,
    /// For another revision in a temporary folder, this is the root of the real checkout.
    checkout: Option<PathBuf>,
    /// The first path that the user named.
    start: PathBuf,
    working_directory: PathBuf,
    remotes: Remotes,
    /// The YAML and JSON files at the paths that the user named.
    pub(super) files: BTreeSet<PathBuf>,
    programs: Vec<PathBuf>,
    /// Flux or Argo CD is told to leave these files out.
    ignored: Vec<PathBuf>,
    source_ignore: SourceIgnore,
    listing: OnceLock<Listing>,
    sources: Mutex<HashMap<PathBuf, Option<Arc<Source>>>>,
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
        Self::read(paths, input, None)
    }

    /// Reads the same paths in another revision, which has been written to `folder`.
    pub(super) fn revision_at(&self, folder: &Path, paths: &[PathBuf]) -> anyhow::Result<Self> {
        let moved = |path: &PathBuf| {
            let whole = path.canonicalize().ok()?;
            Some(folder.join(whole.strip_prefix(self.top()).ok()?))
        };
        // A link of that revision may lead anywhere.
        let is_inside = |path: &PathBuf| path.canonicalize().is_ok_and(|it| it.starts_with(folder));
        let paths = Vec::from_iter(paths.iter().filter_map(moved).filter(is_inside));
        let mut input = files::read_all(&paths);
        Self::read(&[folder.into()], &mut input, Some(self))
    }

    fn read(paths: &[PathBuf], input: &mut Input, real: Option<&Self>) -> anyhow::Result<Self> {
        let working_directory = Path::new(".")
            .canonicalize()
            .context("cannot read the working directory")?;
        let start = paths.iter().find_map(|path| path.canonicalize().ok());
        let start = start.unwrap_or_else(|| working_directory.clone());
        let root = files::checkout_of(&start);
        let mut repository = Self {
            root: root.map(PathBuf::from),
            checkout: real.and_then(|real| real.root.clone()),
            remotes: match real {
                Some(real) => real.remotes.clone(),
                None => root.map(Remotes::of).unwrap_or_default(),
            },
            start,
            working_directory,
            files: BTreeSet::new(),
            programs: input
                .programs
                .iter()
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
            ignored: Vec::new(),
            source_ignore: SourceIgnore::default(),
            listing: OnceLock::new(),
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
        let is_template = |path: &mut PathBuf| path.extension().is_some_and(|end| end == "gotmpl");
        let templates = Vec::from_iter(repository.programs.extract_if(.., is_template));
        repository.files.extend(templates);
        let (ignored, files): (Vec<_>, Vec<_>) = std::mem::take(&mut repository.files)
            .into_iter()
            .partition(|file| repository.is_ignored(file));
        (repository.ignored, repository.files) = (ignored, files.into_iter().collect());
        Ok(repository)
    }

    /// Whether a file is kept from the tool that it is meant for, so that it is no root.
    fn is_ignored(&self, file: &Path) -> bool {
        let has = |word| self.source(file).is_some_and(|it| it.text.contains(word));
        has(SKIP_MARK) && !has(".toolkit.fluxcd.io/")
            || self.is_ignored_by_flux(file) && !has("argoproj.io/v1alpha1")
    }

    pub(super) fn is_ignored_by_flux(&self, file: &Path) -> bool {
        self.source_ignore.covers(self.top(), file)
    }

    pub(super) fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// Returns the root, or outside Git the folder that the user named.
    pub(super) fn top(&self) -> &Path {
        let named = self.start.parent().filter(|_| self.start.is_file());
        self.root().or(named).unwrap_or(&self.start)
    }

    pub(super) fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| Listing::of(self.top()))
    }

    /// Whether an ApplicationSet in the input may ask for Argo CD's clusters.
    pub fn may_ask_for_clusters(&self) -> bool {
        let mut sources = self.files.iter().filter_map(|file| self.source(file));
        sources.any(|it| it.text.contains("generators") && it.text.contains("clusters"))
    }

    pub(super) fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let from_there = self.files.range(folder.to_owned()..);
        from_there
            .take_while(|file| file.starts_with(folder))
            .cloned()
            .collect()
    }

    /// Returns the path that a file of this revision has in the real checkout.
    pub(super) fn in_checkout(&self, path: &Path) -> PathBuf {
        match (&self.checkout, path.strip_prefix(self.top())) {
            (Some(checkout), Ok(inside)) => checkout.join(inside).components().collect(),
            _ => path.into(),
        }
    }

    /// Returns the path as a report names it.
    pub(super) fn name_of(&self, path: &Path) -> String {
        let path = self.in_checkout(path);
        match path.strip_prefix(&self.working_directory) {
            Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
            Ok(inside) => inside.display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }

    /// Returns the path as the config file names it.
    pub(super) fn key_of(&self, path: &Path) -> String {
        path.strip_prefix(self.top())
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

    /// Whether the address is that of a remote, or there is no remote to tell by.
    pub(super) fn may_be_at(&self, url: &str) -> bool {
        self.remotes.is_empty() || self.remotes.has(url)
    }

    /// Finds the folder at `path`, if `url` is absent or means this repository.
    pub(super) fn folder_at(&self, url: Option<&str>, path: &str) -> Result<PathBuf, Failure> {
        let is_certain = url.is_none_or(|url| self.remotes.has(url));
        // Without remotes only the path can tell, and every repository has a root.
        let may_be = self.remotes.is_empty() && !path.trim_matches(['.', '/']).is_empty();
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
        let is_certain = self.remotes.has(url);
        match self.find(path)? {
            found if is_certain => Ok(found),
            Some(file) if self.remotes.is_empty() => Ok(Some(file)),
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
