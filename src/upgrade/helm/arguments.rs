//! Reads the command line of Helm 3 and 4, as far as is needed to render the same release.

use std::env;

use crate::cluster::{Connection, Overrides};

/// The flags that take a value, and that `helm template` needs too.
const RENDER_VALUES: &str = "ca-file cert-file content-cache key-file keyring name-template password \
    post-renderer post-renderer-args repo set set-file set-json set-literal set-string username values version";
const RENDER_SWITCHES: &str = "dependency-update devel enable-dns generate-name insecure-skip-tls-verify \
    no-hooks pass-credentials plain-http skip-schema-validation verify";
/// The flags that take a value, and that every command has.
const GLOBAL_VALUES: &str = "burst-limit kube-apiserver kube-as-group kube-as-user kube-ca-file kube-context \
    kube-tls-server-name kube-token kubeconfig namespace qps registry-config repository-cache repository-config";
const INSECURE: &str = "kube-insecure-skip-tls-verify";
const OTHER_VALUES: &str = "color colour description history-max labels log-backtrace-at log-dir log-file \
    log-file-max-size output stderrthreshold timeout v vmodule";
const SHORT: [(char, &str); 8] = [
    ('f', "values"),
    ('g', "generate-name"),
    ('h', "help"),
    ('i', "install"),
    ('l', "labels"),
    ('n', "namespace"),
    ('o', "output"),
    ('v', "v"),
];

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|item| item == name)
}

/// A flag by its long name.
#[derive(Debug, PartialEq)]
pub(super) struct Flag {
    pub name: String,
    pub value: Option<String>,
}

impl Flag {
    fn to_argument(&self) -> String {
        match &self.value {
            Some(value) => format!("--{}={value}", self.name),
            None => format!("--{}", self.name),
        }
    }
}

/// What follows the word `helm`.
#[derive(Debug, Default)]
pub struct Arguments {
    /// As they were typed.
    pub(super) typed: Vec<String>,
    pub(super) flags: Vec<Flag>,
    /// The command, then the release and the chart.
    pub(super) words: Vec<String>,
}

impl Arguments {
    pub fn parse(typed: Vec<String>) -> Self {
        let mut parsed = Self::default();
        let mut rest = typed.iter().cloned();
        while let Some(argument) = rest.next() {
            if argument == "--" {
                parsed.words.extend(&mut rest);
            } else if let Some(flag) = argument.strip_prefix("--") {
                let (name, value) = flag
                    .split_once('=')
                    .map_or((flag, None), |(name, value)| (name, Some(value)));
                parsed.add(name, value, &mut rest);
            } else if let Some(letters) = argument
                .strip_prefix('-')
                .filter(|letters| !letters.is_empty())
            {
                parsed.add_short(letters, &mut rest);
            } else {
                parsed.words.push(argument);
            }
        }
        Self { typed, ..parsed }
    }

    fn add(&mut self, name: &str, value: Option<&str>, rest: &mut impl Iterator<Item = String>) {
        let is_upgrade = self.command() == "upgrade";
        let mut value = value.map(String::from);
        if value.is_none() && (takes_value(name) || name == "server-side" && is_upgrade) {
            value = rest.next();
        }
        self.flags.push(Flag {
            name: name.into(),
            value,
        });
    }

    /// Such as `-i`, `-nshop`, `-n=shop` or `-if values.yaml`.
    fn add_short(&mut self, letters: &str, rest: &mut impl Iterator<Item = String>) {
        for (at, letter) in letters.char_indices() {
            let name = SHORT
                .iter()
                .find(|(short, _)| *short == letter)
                .map_or("unknown", |(_, name)| name);
            let tail = &letters[at + letter.len_utf8()..];
            if takes_value(name) || tail.starts_with('=') {
                let value = tail
                    .strip_prefix('=')
                    .or(Some(tail).filter(|tail| !tail.is_empty()));
                return self.add(name, value, rest);
            }
            self.add(name, None, rest);
        }
    }

    pub(super) fn command(&self) -> &str {
        self.words.first().map_or("", String::as_str)
    }

    /// Whether it installs or upgrades a release, and is whole enough for Helm to try.
    pub fn deploys(&self) -> bool {
        let is_whole =
            self.words.len() == 3 || self.words.len() == 2 && self.command() == "install";
        is_whole
            && matches!(self.command(), "install" | "upgrade")
            && !self.is_on("help")
            && !self.has("unknown")
    }

    /// Empty where Helm makes the name up.
    pub(super) fn release(&self) -> &str {
        match self.words.as_slice() {
            [_, release, _] => release,
            _ => "",
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.flags.iter().any(|flag| flag.name == name)
    }

    /// Whether a switch is there, and is not turned off by its value.
    pub fn is_on(&self, name: &str) -> bool {
        let flag = self.flags.iter().rfind(|flag| flag.name == name);
        flag.is_some_and(|flag| flag.value.as_deref().is_none_or(is_true))
    }

    /// The last value of a flag, or else of its environment variable.
    pub(super) fn setting(&self, name: &str, variable: &str) -> Option<String> {
        let flag = self.flags.iter().rfind(|flag| flag.name == name);
        let value = flag.map_or_else(|| env::var(variable).ok(), |flag| flag.value.clone());
        value.filter(|value| !value.is_empty())
    }

    /// The cluster and the user that Helm will use: see `New` in pkg/cli/environment.go of helm/helm.
    pub fn connection(&self) -> Connection {
        let named = self
            .flags
            .iter()
            .filter(|flag| flag.name == "kube-as-group");
        let mut groups = Vec::from_iter(named.filter_map(|flag| flag.value.clone()));
        if groups.is_empty() {
            let list = env::var("HELM_KUBEASGROUPS").unwrap_or_default();
            groups.extend(
                list.split(',')
                    .filter(|group| !group.is_empty())
                    .map(String::from),
            );
        }
        let is_insecure = match self.has(INSECURE) {
            true => self.is_on(INSECURE),
            false => {
                env::var("HELM_KUBEINSECURE_SKIP_TLS_VERIFY").is_ok_and(|value| is_true(&value))
            }
        };
        Connection {
            kubeconfig: self.setting("kubeconfig", "").map(Into::into),
            context: self.setting("kube-context", "HELM_KUBECONTEXT"),
            overrides: Overrides {
                server: self.setting("kube-apiserver", "HELM_KUBEAPISERVER"),
                token: self.setting("kube-token", "HELM_KUBETOKEN"),
                user: self.setting("kube-as-user", "HELM_KUBEASUSER"),
                groups,
                ca_file: self.setting("kube-ca-file", "HELM_KUBECAFILE"),
                tls_server_name: self.setting("kube-tls-server-name", "HELM_KUBETLS_SERVER_NAME"),
                is_insecure,
            },
        }
    }

    /// The flags that lead any Helm command to the same cluster and repositories.
    pub(super) fn global_flags(&self) -> Vec<String> {
        self.flags_where(|name| is_in(GLOBAL_VALUES, name) || name == INSECURE)
    }

    /// The flags that choose the chart and its values.
    pub(super) fn render_flags(&self, post_renders: bool) -> Vec<String> {
        self.flags_where(|name| {
            (is_in(RENDER_VALUES, name) || is_in(RENDER_SWITCHES, name))
                && (post_renders || !name.starts_with("post-renderer"))
        })
    }

    /// The whole command, with the flags as they are now.
    pub(super) fn rebuilt(&self) -> Vec<String> {
        let mut arguments = vec![self.command().to_owned()];
        arguments.extend(self.flags_where(|_| true));
        arguments.push("--".into());
        arguments.extend(self.words.iter().skip(1).cloned());
        arguments
    }

    fn flags_where(&self, wanted: impl Fn(&str) -> bool) -> Vec<String> {
        self.flags
            .iter()
            .filter(|flag| wanted(&flag.name))
            .map(Flag::to_argument)
            .collect()
    }
}

fn takes_value(name: &str) -> bool {
    [RENDER_VALUES, GLOBAL_VALUES, OTHER_VALUES]
        .iter()
        .any(|list| is_in(list, name))
}

/// Go's spellings of false, and the one with which `--dry-run` is turned off.
fn is_true(value: &str) -> bool {
    !matches!(
        value,
        "" | "0" | "f" | "F" | "false" | "FALSE" | "False" | "none"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Arguments {
        Arguments::parse(line.split(' ').map(String::from).collect())
    }

    #[test]
    fn each_spelling_of_a_flag_is_told_from_the_release_and_the_chart() {
        let parsed = parse(
            "--kube-context prod upgrade -if a.yaml --timeout 5m web -nshop --wait ./chart --set=a=b --server-side auto --dry-run=none",
        );
        assert_eq!(parsed.words, ["upgrade", "web", "./chart"]);
        assert!(parsed.deploys() && parsed.is_on("install") && !parsed.is_on("dry-run"));
        assert_eq!(
            parsed.global_flags(),
            ["--kube-context=prod", "--namespace=shop"]
        );
        assert_eq!(parsed.render_flags(true), ["--values=a.yaml", "--set=a=b"]);
        assert_eq!(parse("install --server-side web chart").release(), "web");
    }

    #[test]
    fn only_a_whole_install_or_upgrade_deploys() {
        for line in [
            "list -a",
            "upgrade web",
            "upgrade web chart --help",
            "diff upgrade web chart",
        ] {
            assert!(!parse(line).deploys(), "{line}");
        }
    }
}
