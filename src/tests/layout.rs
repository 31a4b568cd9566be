//! Holds the source to the layers that `docs/architecture.md` describes.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

const FIRST_WITH_IO: &str = "clock";
const NOT_IN_PURE_LAYERS: [&str; 8] = [
    "clap::",
    "kube::",
    "indicatif::",
    "tokio::",
    "axum::",
    "fs::",
    "env::",
    "Timestamp::now",
];

fn layers() -> Vec<&'static str> {
    let (product, _) = include_str!("../lib.rs").split_once("#[cfg(").unwrap();
    product
        .lines()
        .filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'))
        .collect()
}

/// Returns the path and the text of each file of a layer, without its tests.
fn files_of(layer: &str) -> Vec<(String, String)> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&source).unwrap().to_str().unwrap();
        if name.split(['/', '.']).next() == Some(layer)
            && name.ends_with(".rs")
            && !name.contains("tests")
        {
            let text = fs::read_to_string(&path).unwrap();
            files.push((
                name.into(),
                text.split("#[cfg(test)]\nmod tests {")
                    .next()
                    .unwrap()
                    .into(),
            ));
        }
    }
    assert!(!files.is_empty(), "{layer}");
    files
}

/// Spells out the tree of paths that the text starts with, such as `a::{b, c::D};`.
fn paths_at(text: &str) -> Vec<String> {
    let mut prefixes = vec![String::new()];
    let mut paths = Vec::new();
    for piece in text.split_inclusive(['{', '}', ',', ';']) {
        let words = piece.trim_end_matches(['{', '}', ',', ';']).trim();
        let path = format!("{}{words}", prefixes.last().unwrap());
        if !words.is_empty() && !words.ends_with("::") {
            paths.push(path.clone());
        }
        if piece.ends_with('{') {
            prefixes.push(path);
        } else if piece.ends_with('}') {
            prefixes.pop();
        }
        if prefixes.len() < 2 {
            break;
        }
    }
    paths
}

fn paths_after(mark: &str, text: &str) -> Vec<String> {
    text.split(mark).skip(1).flat_map(paths_at).collect()
}

/// Follows a path from a module, through re-exports, to the module that defines the item.
fn home_of(path: &str, mut module: PathBuf, texts: &HashMap<PathBuf, String>) -> PathBuf {
    for word in path.split("::") {
        match word {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if texts.contains_key(&module.join(word)) => module.push(word),
            _ => {
                let exports = paths_after("\npub use ", &texts[&module]);
                let export = exports.iter().find(|it| it.ends_with(&format!("::{word}")));
                return export.map_or(module.clone(), |path| home_of(path, module, texts));
            }
        }
    }
    module
}

#[test]
fn each_module_uses_only_those_before_it() {
    assert_eq!(
        paths_after("crate::", "use crate::{a::{x, y}, b::Z};\ncrate::c::f()"),
        ["a::x", "a::y", "b::Z", "c::f()"]
    );
    let layers = layers();
    for (index, layer) in layers.iter().enumerate() {
        for (name, text) in files_of(layer) {
            for path in paths_after("crate::", &text) {
                let used = path.split([':', ')']).next().unwrap();
                assert!(layers[..=index].contains(&used), "{name} uses {used}");
            }
        }
    }
}

#[test]
fn no_two_files_import_each_other() {
    let module = |name: &str| name.trim_end_matches(".rs").trim_end_matches("/mod").into();
    let files = layers().into_iter().flat_map(files_of);
    let texts: HashMap<PathBuf, _> = files.map(|(name, text)| (module(&name), text)).collect();
    let mut imports = HashSet::new();
    for (module, text) in &texts {
        for path in paths_after("\nuse ", text) {
            imports.insert((module.clone(), home_of(&path, module.clone(), &texts)));
        }
    }
    assert!(imports.contains(&("cli/check".into(), "check/options".into())));
    let is_mutual = |(a, b): &&(PathBuf, PathBuf)| a < b && imports.contains(&(b.into(), a.into()));
    let mutual = Vec::from_iter(imports.iter().filter(is_mutual));
    assert!(mutual.is_empty(), "{mutual:?}");
}

#[test]
fn the_pure_layers_do_no_io() {
    let layers = layers();
    let pure = &layers[..layers
        .iter()
        .position(|layer| *layer == FIRST_WITH_IO)
        .unwrap()];
    for (name, text) in pure.iter().flat_map(|layer| files_of(layer)) {
        for word in NOT_IN_PURE_LAYERS {
            assert!(!text.contains(word), "{name} uses {word}");
        }
    }
}
