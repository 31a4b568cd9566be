//! Gathers, along a listing, what tells whether a kind's objects still have a controller.

use std::collections::HashMap;

use crate::{
    api::Api,
    catalog::Kind,
    detect::controllers::Seen,
    judge::Exemption,
    knowledge::is_workload,
    rbac::{Accounts, account_of},
    references::Holder,
};

pub(super) struct Controllers<'a> {
    accounts: &'a Accounts,
    /// For each custom kind with objects, whether a controller has written the status of any.
    has_status: HashMap<Api, bool>,
    /// Such an operator could be the controller of any kind.
    has_operator_with_wildcard: bool,
}

fn any_version(api: Api<&str>) -> Api {
    Api { version: "", ..api }.owned()
}

impl<'a> Controllers<'a> {
    pub fn new(accounts: &'a Accounts) -> Self {
        Self {
            accounts,
            has_status: HashMap::new(),
            has_operator_with_wildcard: false,
        }
    }

    pub fn see(&mut self, object: Holder<'_>) {
        if object.is_custom_resource() {
            let mut writers = object.root.children_at(&["metadata", "managedFields"]);
            *self.has_status.entry(any_version(object.api)).or_default() |=
                writers.any(|it| it.text_at(&["subresource"]) == "status");
        } else if is_workload(object.api)
            && let Some(pod) = object.root.at(&["spec", "template", "spec"])
        {
            let (namespace, account) = (object.metadata("namespace"), account_of(pod));
            let rights = self.accounts.rights(namespace, account);
            self.has_operator_with_wildcard |= rights.is_some_and(|it| it.allow("watch", "*", "*"))
                && !Exemption::is_deploy_tool(&format!(
                    "system:serviceaccount:{namespace}:{account}"
                ));
        }
    }

    /// Returns None if the kind has no objects.
    pub fn seen(&self, kind: &Kind, has_all_workloads: bool) -> Option<Seen<'a>> {
        let has_status = *self.has_status.get(&any_version(kind.at("")))?;
        Some(Seen {
            accounts: self.accounts,
            has_lost_its_controller: has_status
                && has_all_workloads
                && !self.has_operator_with_wildcard,
        })
    }
}
