//! Holds the source to the layers that `docs/architecture.md` describes.

use std::{fs, path::Path};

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

/// Lists the modules that follow `crate::`, alone or in braces.
fn used_layers(text: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for rest in text.split("crate::").skip(1) {
        used.push(first_word(rest));
        let mut depth = 0;
        for (index, c) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(c == '{') - i32::from(c == '}');
            if depth == 0 {
                break;
            }
            if depth == 1 && matches!(c, '{' | ',') {
                used.push(first_word(&rest[index + 1..]));
            }
        }
    }
    used.retain(|name| !name.is_empty());
    used
}

fn first_word(text: &str) -> &str {
    text.trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap()
}

#[test]
fn each_module_uses_only_those_before_it() {
    assert_eq!(
        used_layers("use crate::{a::{x, y}, b::Z};\ncrate::c::f()"),
        ["a", "b", "c"]
    );
    let layers = layers();
    for (index, layer) in layers.iter().enumerate() {
        for (name, text) in files_of(layer) {
            for used in used_layers(&text) {
                assert!(layers[..=index].contains(&used), "{name} uses {used}");
            }
        }
    }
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
