//! Starts a program that can reach only the files which it is given, and no network.
//!
//! helmfile runs hooks, and its templates and `ref+` values run commands and read any file. It has no switch against
//! all of these, so the kernel holds it back, with Landlock.

use std::{io, path::PathBuf};

#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(super) struct Sandbox {
    /// Only these can be started.
    pub programs: Vec<PathBuf>,
    pub readable: PathBuf,
    pub writable: PathBuf,
}

const UNSUPPORTED: &str = "it is only run inside Landlock, which takes Linux 6.7 or later";

#[cfg(not(target_os = "linux"))]
impl Sandbox {
    pub fn enter(&self) -> io::Result<()> {
        Err(io::Error::other(UNSUPPORTED))
    }
}

#[cfg(target_os = "linux")]
impl Sandbox {
    /// Confines the calling thread for good, with all that it starts.
    pub fn enter(&self) -> io::Result<()> {
        self.restrict().map_err(|_| io::Error::other(UNSUPPORTED))
    }

    fn restrict(&self) -> Result<(), landlock::RulesetError> {
        use landlock::{
            ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
            RulesetCreatedAttr, path_beneath_rules,
        };

        let all = AccessFs::from_all(ABI::V4);
        let read = AccessFs::ReadFile | AccessFs::ReadDir;
        let run = AccessFs::ReadFile | AccessFs::Execute;
        let loaders: Vec<PathBuf> = self.programs.iter().filter_map(loader_of).collect();
        let libraries = loaders.iter().filter_map(|loader| loader.parent());
        let null = AccessFs::ReadFile | AccessFs::WriteFile;
        Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(all)?
            .handle_access(AccessNet::from_all(ABI::V4))?
            .create()?
            .add_rules(path_beneath_rules(&self.programs, run))?
            .add_rules(path_beneath_rules(&loaders, run))?
            .add_rules(path_beneath_rules(libraries, read))?
            .add_rules(path_beneath_rules([&self.readable], read))?
            .add_rules(path_beneath_rules(
                [&self.writable],
                all & !AccessFs::Execute,
            ))?
            .add_rules(path_beneath_rules(["/dev/null"], null))?
            .restrict_self()
            .map(drop)
    }
}

/// Returns the dynamic loader that the head of an ELF file names. A static program has none.
#[cfg(target_os = "linux")]
fn loader_of(program: &PathBuf) -> Option<PathBuf> {
    use io::Read;

    let mut head = Vec::new();
    let file = std::fs::File::open(program).ok()?;
    file.take(4096).read_to_end(&mut head).ok()?;
    let head = String::from_utf8_lossy(&head);
    let name = head.split('\0').find(|text| text.contains("/ld-"))?;
    PathBuf::from(&name[name.find('/')?..]).canonicalize().ok()
}
