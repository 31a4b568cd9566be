//! What we know of other projects, as data: how their controllers resolve references, and what
//! their programs need. The files are in the folders beside this one; these modules load them.

pub mod images;
mod plan;
pub mod rule;
mod rule_set;
#[cfg(test)]
mod tests;
pub mod text_forms;

use crate::api::Api;
pub use plan::{HolderPattern, Plan};
pub use rule::{Role, Rule};
pub use rule_set::{RuleFile, RuleSet};

/// Whether objects of this kind run a program for good, which may need APIs.
pub fn is_workload(api: Api<&str>) -> bool {
    api.group == "apps" && matches!(api.kind, "Deployment" | "StatefulSet" | "DaemonSet")
}
