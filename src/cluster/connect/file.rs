//! Reads one kubeconfig file as leniently as Go does, to which a null, an empty text and an absent field are the same.

use std::{fs::File, io, path::Path};

use kube::config::Kubeconfig;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use crate::document::encoding::decoded;

/// The kubeconfig, with paths that do not depend on its folder. kube's own reader would quote a
/// line in its errors, which may hold a secret.
pub(super) fn read(file: &Path) -> anyhow::Result<Kubeconfig> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
    };
    let text = io::read_to_string(decoded(File::open(file)?))?;
    let documents: Vec<Value> = serde_saphyr::from_multiple_with_options(&text, options)?;
    // kubectl reads only the first.
    let Some(mut document) = documents.into_iter().next() else {
        return Ok(Kubeconfig::default());
    };
    tidy(&mut document, file.parent().unwrap_or(file));
    complete(&mut document);
    Ok(serde_json::from_value(document)?)
}

fn tidy(value: &mut Value, folder: &Path) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| tidy(item, folder)),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && field != "");
            for (name, field) in fields {
                match (name.as_str(), field) {
                    // What is in an extension is a plugin's business.
                    ("extensions", Value::Array(items)) => {
                        items.retain(|it| it["name"].is_string() && !it["extension"].is_null());
                    }
                    (name, Value::String(text)) => *text = tidy_text(name, text, folder),
                    (_, field) => tidy(field, folder),
                }
            }
        }
        _ => {}
    }
}

fn tidy_text(key: &str, text: &str, folder: &Path) -> String {
    match key {
        "token" => text.trim().into(),
        "server" | "proxy-url" if !text.contains("://") => format!("http://{text}"),
        // A bare name is looked up in PATH.
        "command" if !text.contains(std::path::is_separator) => text.into(),
        "command" | "certificate-authority" | "client-certificate" | "client-key" | "tokenFile" => {
            folder.join(text).to_string_lossy().into_owned()
        }
        _ if key.ends_with("-data") => text.split_ascii_whitespace().collect(),
        _ => text.into(),
    }
}

/// Adds the fields that kube insists on.
fn complete(document: &mut Value) {
    for list in ["clusters", "contexts", "users"] {
        let entries = document.get_mut(list).and_then(Value::as_array_mut);
        for entry in entries
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            entry.entry("name").or_insert("".into());
            if let Some(Value::Object(context)) = entry.get_mut("context") {
                context.entry("cluster").or_insert("".into());
            }
        }
    }
}
