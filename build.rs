//! Lists the rule files, so that a new ecosystem needs no change to the Rust source.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = "src/references/rules";
    println!("cargo::rerun-if-changed={folder}");
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(
            entry?
                .file_name()
                .into_string()
                .ok()
                .filter(|name| name.ends_with(".yaml")),
        );
    }
    names.sort();
    let include = |name| {
        format!(
            "({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/{name}\"))),"
        )
    };
    let files: String = names.iter().map(include).collect();
    Ok(fs::write(
        Path::new(&env::var("OUT_DIR")?).join("rule_files.rs"),
        format!("&[{files}]"),
    )?)
}
