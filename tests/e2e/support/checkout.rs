//! A Git checkout for `check`, with a PATH that has only the programs that a test asks for.

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use super::{Run, gvkguard, run, tool};

pub struct Checkout(TempDir);

impl Checkout {
    /// Each program is named with its version, such as `helm 4`.
    pub fn with(programs: &[&str]) -> Self {
        let checkout = Self(TempDir::new().unwrap());
        checkout.write(
            ".git/config",
            "[remote \"origin\"]\n\turl = git@example.org:shop/fleet.git\n",
        );
        checkout.use_programs(programs);
        checkout
    }

    pub fn use_programs(&self, programs: &[&str]) {
        let folder = self.beside("bin");
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).unwrap();
        for program in programs {
            let (name, version) = program.split_once(' ').unwrap_or((program, ""));
            let path = match name {
                "git" => system_program(name),
                _ => tool(name, version),
            };
            symlink(path, folder.join(name)).unwrap();
        }
    }

    /// A path that is not in the checkout.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.beside("checkout").join(name)
    }

    pub fn write(&self, name: &str, content: impl ToString) {
        write(&self.path(name), content.to_string());
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs in the checkout, and away from the user's own files.
    pub fn command(&self, mut command: Command) -> Command {
        command
            .current_dir(self.path(""))
            .env("PATH", self.beside("bin"))
            .env("HOME", self.beside("home"));
        for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env_remove(name);
        }
        command
    }

    pub fn check(&self, arguments: &str) -> Run {
        run(
            self.command(gvkguard())
                .arg("check")
                .args(shlex::split(arguments).unwrap()),
            "",
        )
    }

    pub fn git(&self, arguments: &str) -> String {
        let mut git = self.command(Command::new(system_program("git")));
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.org"]);
        run(git.args(shlex::split(arguments).unwrap()), "").ok()
    }

    pub fn commit(&self) {
        self.git("init --quiet");
        self.git("add --all");
        self.git("commit --quiet --allow-empty --message change");
    }

    pub fn helm(&self, arguments: &str) -> Run {
        run(
            self.command(Command::new(self.beside("bin/helm")))
                .args(shlex::split(arguments).unwrap()),
            "",
        )
    }
}

fn system_program(name: &str) -> PathBuf {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    let mut files = folders.iter().map(|folder| folder.join(name));
    let found = files.find(|file| file.is_file());
    found.unwrap_or_else(|| panic!("install {name} with the system's package manager"))
}

fn write(path: &Path, content: String) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}
