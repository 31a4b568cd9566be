//! The signs that a hook upgrades CRDs before the manifest is applied.

use std::collections::BTreeSet;

use crate::{catalog::CRD, rbac::Rights, references::Holder};

#[derive(Debug, Default)]
pub(super) struct Hooks {
    /// The names of the CRDs that are hooks themselves.
    pub crds: BTreeSet<String>,
    rights: Rights,
    has_pod: bool,
    /// Such a pod may get its rights from outside the release.
    has_pod_named_for_crds: bool,
    binds_cluster_admin: bool,
}

fn allow_writing_crds(rights: &Rights) -> bool {
    let verbs = ["create", "update", "patch"];
    verbs.iter().any(|verb| rights.allow_on_crds(verb))
}

impl Hooks {
    pub fn note(&mut self, object: Holder<'_>) {
        match object.api.kind {
            "Role" | "ClusterRole" => self.rights.add(&Rights::of_role(object.root)),
            "ClusterRoleBinding" => {
                self.binds_cluster_admin |=
                    object.root.text_at(&["roleRef", "name"]) == "cluster-admin"
            }
            "Job" | "Pod" => {
                self.has_pod = true;
                self.has_pod_named_for_crds |= object.metadata("name").contains("crd");
            }
            _ if object.api.is_same_kind(CRD) => {
                self.crds.insert(object.metadata("name").into());
            }
            _ => {}
        }
    }

    pub fn apply_crds(&self) -> bool {
        self.has_pod && allow_writing_crds(&self.rights)
    }

    /// A hook may also use the rights of the manifest's roles.
    pub fn may_apply_crds(&self, of_manifest: &Rights) -> bool {
        let has_the_right = self.binds_cluster_admin || allow_writing_crds(of_manifest);
        !self.crds.is_empty() || self.has_pod_named_for_crds || self.has_pod && has_the_right
    }
}
