//! The Git generator. See applicationset/generators/git.go in argoproj/argo-cd.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::template::{Engine, normalized};
use crate::{
    document::{MAX_NODES_IN_OBJECT, stream},
    render::{
        job::{Failure, passed_over},
        listing::Star,
        repository::Repository,
        values::{is_true, items, some_text, text},
    },
};

pub(super) fn parameters(generator: &Value, engine: Engine<'_>) -> Result<Vec<Value>, Failure> {
    let repository = engine.runner.repository;
    if !repository.may_be_at(text(generator, "/repoURL")) {
        return passed_over("its Git generator reads another repository");
    }
    let listing = repository.listing();
    let mut sets = Vec::new();
    let mut add = |content: Value, folder: &str, file: Option<&str>| {
        let mut set = engine.shaped(content);
        if let Some(fields) = set.as_object_mut() {
            let prefix = some_text(generator, "/pathParamPrefix");
            fields.extend(path_parameters(folder, file, prefix, engine.is_go));
        }
        sets.push(set);
    };

    let folders = items(generator, "/directories");
    for folder in chosen(folders, |pattern| listing.folders(pattern)) {
        // See `GetGitDirectories` in reposerver/repository/repository.go.
        if !folder.split('/').any(|name| name.starts_with('.')) {
            add(json!({}), folder, None);
        }
    }
    // Argo CD asks `git ls-files`, to which a folder means all files below it.
    let files = |pattern: &str| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let below = listing.files(&format!("{pattern}/*"), Star::AnyText);
        let below = below.into_iter().filter(|file| file.starts_with(pattern));
        below.chain(listing.files(pattern, Star::AnyText)).collect()
    };
    let patterns = items(generator, "/files");
    for file in chosen(if folders.is_empty() { patterns } else { &[] }, files) {
        let (folder, name) = file.rsplit_once('/').unwrap_or((".", file));
        for content in maps_in(file, repository)? {
            add(content, folder, Some(name));
        }
    }
    Ok(sets)
}

/// An exclusion wins, wherever it stands in the list.
fn chosen<'a>(patterns: &[Value], find: impl Fn(&str) -> Vec<&'a str>) -> Vec<&'a str> {
    let matches = |is_excluded: bool| -> BTreeSet<&str> {
        let own = patterns
            .iter()
            .filter(|it| is_true(it, "/exclude") == is_excluded);
        own.flat_map(|it| find(text(it, "/path"))).collect()
    };
    matches(false).difference(&matches(true)).copied().collect()
}

/// A file has one map, a list of maps, or nothing.
fn maps_in(file: &str, repository: &Repository) -> Result<Vec<Value>, Failure> {
    let malformed = || Failure::Broken(format!("{file} is no map and no list of maps"));
    let source = repository.source(&repository.top().join(file));
    let source = source.ok_or_else(|| Failure::Broken(format!("{file} cannot be read")))?;
    let Some(chunk) = stream::split(&source.text).into_iter().next() else {
        return Ok(vec![json!({})]);
    };
    let document = chunk.parse(MAX_NODES_IN_OBJECT).ok();
    let document = document.filter(|it| it.root().is_shallow());
    match document.ok_or_else(malformed)?.root().to_plain() {
        Value::Array(maps) if maps.iter().all(Value::is_object) => Ok(maps),
        map @ Value::Object(_) => Ok(vec![map]),
        _ => Err(malformed()),
    }
}

fn path_parameters(
    folder: &str,
    file: Option<&str>,
    prefix: Option<&str>,
    is_go: bool,
) -> Map<String, Value> {
    let mut names = Map::new();
    for (key, name) in [("basename", folder.rsplit('/').next()), ("filename", file)] {
        if let Some(name) = name {
            names.insert(key.into(), name.into());
            names.insert(format!("{key}Normalized"), normalized(name).into());
        }
    }
    if is_go {
        names.insert("path".into(), folder.into());
        names.insert("segments".into(), folder.split('/').collect());
        return Map::from_iter([match prefix {
            Some(prefix) => (prefix.into(), json!({"path": names})),
            None => ("path".into(), names.into()),
        }]);
    }
    let path = prefix.map_or("path".into(), |prefix| format!("{prefix}.path"));
    let mut flat = Map::new();
    for (key, name) in names {
        flat.insert(format!("{path}.{key}"), name);
    }
    for (index, segment) in folder.split('/').enumerate() {
        flat.insert(format!("{path}[{index}]"), segment.into());
    }
    flat.insert(path, folder.into());
    flat
}
