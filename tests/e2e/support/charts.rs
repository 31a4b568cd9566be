//! Small charts, and the shell in which a person would paste what a message prints.

use std::{env, fs, process::Command};

use serde_json::Value;

use super::{Plane, Run, objects::stream, proxy::Server, run, tool};

impl Plane {
    /// Writes a chart called `app`, and returns its folder.
    pub fn chart(&self, version: &str, crds: &[Value], templates: &[Value]) -> String {
        let folder = format!("charts/{version}/app");
        let _ = fs::remove_dir_all(self.file(&folder));
        self.write(
            &format!("{folder}/Chart.yaml"),
            format!("apiVersion: v2\nname: app\nversion: {version}\n"),
        );
        self.write(&format!("{folder}/templates/all.yaml"), stream(templates));
        for (number, crd) in crds.iter().enumerate() {
            self.write(&format!("{folder}/crds/{number}.yaml"), crd);
        }
        self.file(&folder)
    }

    /// Serves these charts on loopback, as the repository `charts`.
    pub fn publish(&self, major: &str, charts: &str) -> Server {
        let folder = self.file("repository");
        self.helm(major, &format!("package {charts} -d {folder}"))
            .ok();
        self.helm(major, &format!("repo index {folder}")).ok();
        let server = Server::of_folder(folder.as_ref());
        self.helm(
            major,
            &format!("repo add charts {} --force-update", server.url),
        )
        .ok();
        server
    }

    /// The status of each revision of a release. None if there is no such release.
    pub fn revisions(&self, release: &str) -> Vec<String> {
        let records = self
            .kubectl(&format!(
                "get secrets,configmaps -A -l owner=helm,name={release} -o json"
            ))
            .json();
        let status = |record: &Value| {
            record["metadata"]["labels"]["status"]
                .as_str()
                .unwrap()
                .to_owned()
        };
        records["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(status)
            .collect()
    }

    /// Runs lines in an empty folder, going on after one that fails, as a terminal does.
    pub fn paste(&self, major: &str, lines: &str) -> Run {
        let programs = [
            tool("helm", major),
            self.kubectl_path(),
            env!("CARGO_BIN_EXE_gvkguard").into(),
        ];
        let folders = programs.map(|path| path.parent().unwrap().to_owned());
        let path = env::join_paths(
            folders
                .into_iter()
                .chain(env::split_paths(&env::var_os("PATH").unwrap())),
        );
        let _ = fs::remove_dir_all(self.file("pasted"));
        fs::create_dir(self.file("pasted")).unwrap();

        let mut shell = self.client(Command::new("/bin/sh"));
        shell
            .current_dir(self.file("pasted"))
            .env("REPO", "charts")
            .env(
                "CONTEXT",
                self.kubectl("config current-context").ok().trim(),
            )
            .env("PATH", path.unwrap());
        run(shell.args(["-c", lines]), "")
    }
}

/// The one line of a denial that is to be run before the helm command.
#[track_caller]
pub fn commands_in(denial: &str) -> &str {
    let (_, rest) = denial
        .split_once(
            "your helm command run:
",
        )
        .unwrap_or_else(|| {
            panic!(
                "no commands in:
{denial}"
            )
        });
    rest.lines().next().unwrap()
}
