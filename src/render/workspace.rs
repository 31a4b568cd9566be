//! What all renderings of one run share: the programs, the scratch folder and the pulled charts.

use std::{
    collections::HashMap,
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::Context;
use parking_lot::Mutex;
use tempfile::TempDir;

use super::{job::Failure, programs::Programs, scratch::Scratch};

pub struct Settings {
    pub may_use_network: bool,
    /// The default is the user's cache folder.
    pub cache: Option<PathBuf>,
    /// The limit is for one run of a program.
    pub time_limit: Duration,
}

type Slot<T> = Arc<OnceLock<Result<T, Failure>>>;

/// Does each piece of work once, however many threads ask for it.
pub(super) struct Memo<T>(Mutex<HashMap<String, Slot<T>>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    pub fn get_or_make(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let slot = self.0.lock().entry(key.into()).or_default().clone();
        slot.get_or_init(make).clone()
    }
}

pub struct Workspace<'a> {
    pub(super) settings: &'a Settings,
    pub(super) programs: Programs,
    pub(super) pulls: Memo<PathBuf>,
    pub(super) scratch: Scratch,
}

impl<'a> Workspace<'a> {
    pub fn new(settings: &'a Settings) -> anyhow::Result<Self> {
        let scratch = Scratch::new().context("cannot make a folder to render in")?;
        Ok(Self {
            programs: Programs::new(
                settings.time_limit,
                scratch.path().join("no-plugins"),
                scratch.interrupt.clone(),
            ),
            settings,
            pulls: Memo::new(),
            scratch,
        })
    }

    /// Returns an empty folder, and its path without links.
    pub(super) fn temporary_folder(&self) -> Result<(TempDir, PathBuf), Failure> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        let path = folder.path().canonicalize()?;
        Ok((folder, path))
    }
}
