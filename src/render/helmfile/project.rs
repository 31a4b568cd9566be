//! Tells helmfiles from other files, and reads what little can be read of one that is still a template.

use std::{path::Path, sync::LazyLock};

use regex::Regex;

use crate::{
    report::coverage::{Skipped, Sort},
    sources::files::Input,
};

/// Matches the `events` of a hook, as a list of either style.
static EVENTS: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let event = r#"["']?(?:prepare|cleanup|(?:pre|post)(?:sync|apply|uninstall))["']?"#;
    let space = r"(?:[ \t\r\n]|#[^\n]*)*";
    let list = format!(r"{space}\[(?:{space}{event}{space},?)+{space}\]|(?:{space}- +{event})+");
    Regex::new(&format!("events:(?:{list})")).ok()
});

/// helmfile finds the first two by itself: see `findDesiredStateFiles` in pkg/app/app.go of helmfile/helmfile. Any
/// other file needs `-f`, and is told by its folder or its name together with a list of releases.
pub(in crate::render) fn is_helmfile(path: &Path, text: &str) -> bool {
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let file = name(path);
    let folder = path.parent().map(name).unwrap_or_default();
    let Some(stem) = [".yaml", ".yml", ".yaml.gotmpl", ".yml.gotmpl"]
        .iter()
        .find_map(|end| file.strip_suffix(end))
    else {
        return false;
    };
    let has = |key| text.lines().any(|line| line.starts_with(key));
    let is_named = stem.contains("helmfile") || folder.contains("helmfile");
    is_named
        && !has("apiVersion:")
        && (stem == "helmfile" || folder == "helmfile.d" || has("releases:") || has("helmfiles:"))
}

/// Lists the helmfiles in an input that is checked as it is.
pub fn unrendered_helmfiles(input: &Input) -> Vec<Skipped> {
    let sources = input.sources.iter();
    let files = sources.map(|source| (Path::new(&source.name), source.text.as_str()));
    files
        .chain(input.programs.iter().map(|path| (path.as_path(), "")))
        .filter(|(path, text)| is_helmfile(path, text))
        .map(|(path, _)| Skipped {
            sort: Sort::Release,
            what: path.display().to_string(),
            cause: "it takes --render".into(),
        })
        .collect()
}

/// helmfile gives up when the sandbox refuses a hook, so no event is left to start one.
pub(super) fn without_hooks(text: &str) -> String {
    match &*EVENTS {
        Some(events) => events.replace_all(text, "events: []").into_owned(),
        None => text.into(),
    }
}

/// Lists the keys under `environments`. helmfile has no command for that, and may fail without one of them.
pub(super) fn environments_in(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut is_inside = false;
    let mut indent = None;
    for line in text.lines() {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with(['#', '{']) {
            continue;
        }
        let own = line.len() - content.len();
        if own == 0 {
            is_inside = line.starts_with("environments:");
            indent = None;
        } else if is_inside
            && *indent.get_or_insert(own) == own
            && let Some((key, _)) = content.split_once(':')
        {
            names.push(key.trim_matches(['"', '\'']).to_owned());
        }
    }
    names.retain(|name| name != "<<");
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_events_of_a_hook_go_and_other_events_stay() {
        for events in [
            " [prepare, \"cleanup\"]",
            "\r\n  - 'prepare' # a\r\n  - postsync",
        ] {
            let text = format!("- events:{events}\n- command: a");
            assert_eq!(without_hooks(&text), "- events: []\n- command: a");
        }
        assert_eq!(without_hooks("events: [push]"), "events: [push]");
    }

    #[test]
    fn environments_are_found_between_template_lines() {
        let text = "environments:\r\n{{ if .a }}\r\n  # b:\r\n  \"prod\":\r\n    values: []\r\n  dev: {}\r\nreleases:\r\n  c: d";
        assert_eq!(environments_in(text), ["prod", "dev"]);
    }
}
