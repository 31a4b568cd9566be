//! What we know of other projects, as data: how their controllers resolve references, and what
//! their programs need. The files are in the folders beside this one; these modules load them.

pub mod images;
mod plan;
pub mod rule;
mod rule_set;
#[cfg(test)]
mod tests;
pub mod text_forms;

use serde::de::DeserializeOwned;

use crate::api::Api;
pub use plan::{HolderPattern, Plan};
pub use rule::{Role, Rule};
pub use rule_set::{RuleFile, RuleSet};

/// Whether objects of this kind run a program for good, which may need APIs.
pub fn is_workload(api: Api<&str>) -> bool {
    api.group == "apps" && matches!(api.kind, "Deployment" | "StatefulSet" | "DaemonSet")
}

/// Reads data files that are built in, each given by its name and its text.
fn read_files<T: DeserializeOwned>(files: &[(&str, &str)]) -> Result<Vec<T>, String> {
    let mut all = Vec::new();
    for (name, text) in files {
        match serde_saphyr::from_str(text) {
            Ok(file) => all.push(file),
            Err(error) => return Err(format!("{name}: {}", error.without_snippet())),
        }
    }
    Ok(all)
}
