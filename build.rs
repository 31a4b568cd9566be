//! Lists the data files, so that a new ecosystem or operator needs no change to the Rust source.

use std::{env, error::Error, fmt::Write, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    list_files("rules")?;
    list_files("operators")
}

/// Writes an array with the name and the text of each data file in a folder of `src/knowledge`.
fn list_files(folder: &str) -> Result<(), Box<dyn Error>> {
    let path = format!("src/knowledge/{folder}");
    println!("cargo::rerun-if-changed={path}");

    let mut names = Vec::new();
    for entry in fs::read_dir(&path)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".yaml") && !name.ends_with(".cases.yaml"));
    names.sort();

    let mut items = String::new();
    for name in names {
        let file = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{path}/{name}\")");
        write!(items, "({name:?}, include_str!({file})),")?;
    }
    let list = Path::new(&env::var("OUT_DIR")?).join(format!("{folder}.rs"));
    Ok(fs::write(list, format!("&[{items}]"))?)
}
