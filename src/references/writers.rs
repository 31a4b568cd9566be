//! Who last wrote an object, and at which version, by `managedFields` and kubectl's annotation.

use serde::Deserialize;

use super::Holder;
use crate::{
    api::{Api, version},
    catalog::history,
    document::Node,
};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// The names under which kubectl sends a user's file.
const KUBECTL_WITH_A_FILE: [&str; 4] = [
    "kubectl",
    "kubectl-client-side-apply",
    "kubectl-create",
    "kubectl-replace",
];
/// These managers keep [`LAST_APPLIED`], or leave it behind when they move to server-side apply.
const APPLIERS: [&str; 3] = ["kubectl", "kubectl-client-side-apply", "argocd-controller"];
/// Managers with these prefixes chose no version: the control plane moves on with its own upgrade, and
/// kubectl's other commands take what the server prefers.
const WITHOUT_A_CHOICE: [&str; 7] = [
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "api-priority-and-fairness-config-",
    "before-first-apply",
    "ancient-changes",
    "kubectl-",
];

/// The last write of one program to an object.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    /// This is the name that the program gives itself.
    pub manager: &'a str,
    /// The time is in RFC 3339, or empty if it is not known.
    pub time: &'a str,
    pub api: Api<&'a str>,
    pub node: Node<'a>,
}

impl<'a> Writer<'a> {
    /// Whether it is Helm, or a program that has Helm built in.
    pub fn is_helm(self) -> bool {
        self.manager.contains("helm")
    }

    /// Maps all field manager names of a program to one name.
    fn program(self) -> &'a str {
        if KUBECTL_WITH_A_FILE.contains(&self.manager) {
            "kubectl"
        } else {
            self.manager
        }
    }

    fn chose_its_version(self) -> bool {
        !WITHOUT_A_CHOICE
            .iter()
            .any(|start| self.program().starts_with(start))
    }
}

/// Returns one writer for each program, leaving out entries that the program has since superseded.
pub fn writers(holder: Holder<'_>) -> Vec<Writer<'_>> {
    let applied = last_applied(holder);
    let mut writers: Vec<Writer<'_>> = entries(holder)
        .filter(|writer| writer.chose_its_version())
        .collect();
    // Times are whole seconds, so two writes can tie.
    let is_applied = |writer: &Writer<'_>| applied.is_some_and(|applied| applied.api == writer.api);
    writers.sort_by(|a, b| {
        (a.program(), b.time, is_applied(b))
            .cmp(&(b.program(), a.time, is_applied(a)))
            .then_with(|| version::compare(b.api.version, a.api.version))
    });
    writers.dedup_by_key(|writer| writer.program());

    let is_told_already = writers
        .iter()
        .any(|writer| APPLIERS.contains(&writer.manager));
    writers.extend(applied.filter(|_| !is_told_already));
    writers
}

/// The holder's kind at an `apiVersion`, if that is one of its own.
fn own_api<'a>(holder: Holder<'a>, api_version: &'a str) -> Option<Api<&'a str>> {
    let api = Api::new(api_version, holder.api.kind);
    let is_own = api.group == holder.api.group || history::matching(api).next().is_some();
    (is_own && !api.version.is_empty()).then_some(api)
}

pub fn entries(holder: Holder<'_>) -> impl Iterator<Item = Writer<'_>> {
    let entries = holder.root.children_at(&["metadata", "managedFields"]);
    entries.filter_map(move |node| {
        Some(Writer {
            manager: node.text_at(&["manager"]),
            time: node.text_at(&["time"]),
            api: own_api(holder, node.text_at(&["apiVersion"]))?,
            node,
        })
    })
}

fn last_applied(holder: Holder<'_>) -> Option<Writer<'_>> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Applied<'a> {
        api_version: &'a str,
        kind: &'a str,
    }
    let node = holder.annotation(LAST_APPLIED)?;
    let applied: Applied<'_> = serde_json::from_str(node.as_str()?).ok()?;
    // Controllers copy annotations to what they make.
    if applied.kind != holder.api.kind {
        return None;
    }
    Some(Writer {
        manager: "kubectl apply",
        time: "",
        api: own_api(holder, applied.api_version)?,
        node,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::document;

    /// Each entry is a manager, a version and a second.
    fn writers_of(entries: &[(&str, &str, u8)], applied: Option<(&str, &str)>) -> Vec<String> {
        let entries: Value = entries
            .iter()
            .map(|(manager, version, second)| json!({"manager": manager, "apiVersion": format!("batch/{version}"), "time": format!("2024-01-01T00:00:0{second}Z")}))
            .collect();
        let applied = applied.map(|(version, kind)| {
            json!({"apiVersion": format!("batch/{version}"), "kind": kind}).to_string()
        });
        let object = document(&json!({"metadata": {"managedFields": entries, "annotations": {LAST_APPLIED: applied}}}).to_string());
        let holder = Holder {
            api: Api::new("batch/v1", "CronJob"),
            root: object.root(),
        };
        let name = |writer: &Writer<'_>| format!("{} {}", writer.manager, writer.api.version);
        writers(holder).iter().map(name).collect()
    }

    #[test]
    fn only_the_last_write_of_each_program_counts() {
        let entries = [
            ("a", "v1beta1", 1),
            ("a", "v1", 2),
            ("b", "v1", 1),
            ("b", "v1beta1", 2),
            ("c", "v1beta1", 1),
            ("c", "v1", 1),
        ];
        assert_eq!(writers_of(&entries, None), ["a v1", "b v1beta1", "c v1"]);
    }

    #[test]
    fn an_edit_neither_counts_nor_supersedes_a_file() {
        let entries = [
            ("kubectl-create", "v1beta1", 1),
            ("kubectl-edit", "v1", 2),
            ("kube-controller-manager", "v1beta1", 3),
        ];
        assert_eq!(writers_of(&entries, None), ["kubectl-create v1beta1"]);
    }

    #[test]
    fn the_annotation_counts_unless_it_is_copied_superseded_or_told_already() {
        let old = Some(("v1beta1", "CronJob"));
        assert_eq!(writers_of(&[], old), ["kubectl apply v1beta1"]);
        assert!(writers_of(&[], Some(("v1beta1", "Other"))).is_empty());
        assert_eq!(
            writers_of(&[("argocd-controller", "v1", 1)], old),
            ["argocd-controller v1"]
        );
        let tied = [
            ("kubectl-client-side-apply", "v1", 1),
            ("kubectl-client-side-apply", "v1beta1", 1),
        ];
        assert_eq!(
            writers_of(&tied, old),
            ["kubectl-client-side-apply v1beta1"]
        );
    }
}
