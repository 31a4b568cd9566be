//! Reads one kubeconfig file as leniently as Go does, to which a null, an empty text and an absent field are the same.

use std::{fs, path::Path};

use anyhow::Context;
use kube::config::Kubeconfig;
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

/// The file's YAML documents. No error quotes a line, which may hold a secret.
pub(super) fn documents(file: &Path) -> anyhow::Result<Vec<Value>> {
    let options = serde_saphyr::options! {
        with_snippet: false,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
    };
    let text = text(fs::read(file)?).context("it is neither UTF-8 nor UTF-16")?;
    Ok(serde_saphyr::from_multiple_with_options(&text, options)?)
}

/// One for each document, with no empty fields, and with paths that do not depend on the file's folder.
pub(super) fn read(file: &Path) -> anyhow::Result<Vec<Kubeconfig>> {
    let folder = file.parent().unwrap_or(file);
    let mut kubeconfigs = Vec::new();
    for mut document in documents(file)? {
        // kubectl reads only the first.
        if !document.is_object() && !kubeconfigs.is_empty() {
            continue;
        }
        drop_empty(&mut document);
        complete(&mut document);
        let mut kubeconfig = serde_json::from_value(document)?;
        resolve_paths(&mut kubeconfig, folder);
        kubeconfigs.push(kubeconfig);
    }
    Ok(kubeconfigs)
}

/// PowerShell's `>` writes UTF-16.
fn text(bytes: Vec<u8>) -> Option<String> {
    let unit = match bytes[..] {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return String::from_utf8(bytes).ok(),
    };
    let units: Vec<u16> = bytes[2..].as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16(&units).ok()
}

fn drop_empty(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_empty),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null() && field != "");
            for (name, field) in fields {
                match (name.as_str(), field) {
                    // What is in an extension is a plugin's business.
                    ("extensions", Value::Array(items)) => {
                        items.retain(|item| {
                            item["name"].is_string() && !item["extension"].is_null()
                        });
                    }
                    (_, field) => drop_empty(field),
                }
            }
        }
        _ => {}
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

fn resolve_paths(kubeconfig: &mut Kubeconfig, folder: &Path) {
    let mut paths = Vec::new();
    for cluster in kubeconfig
        .clusters
        .iter_mut()
        .flat_map(|it| &mut it.cluster)
    {
        paths.extend(&mut cluster.certificate_authority);
    }
    for user in kubeconfig
        .auth_infos
        .iter_mut()
        .flat_map(|it| &mut it.auth_info)
    {
        paths.extend(&mut user.client_certificate);
        paths.extend(&mut user.client_key);
        paths.extend(&mut user.token_file);
        // A bare name is looked up in PATH.
        let command = user.exec.as_mut().and_then(|exec| exec.command.as_mut());
        paths.extend(command.filter(|command| command.contains(std::path::is_separator)));
    }
    for path in paths {
        *path = folder.join(&path).to_string_lossy().into_owned();
    }
}
