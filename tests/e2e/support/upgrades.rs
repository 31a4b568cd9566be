//! CRDs that change their versions, and the commands that upgrade them.

use serde_json::{Value, json};

use super::{
    Plane, Run, gvkguard,
    objects::{self, SHOP, cart, crd, with},
    run, tool,
};

pub const CARTS: &str = "carts.shop.example.org";

/// The CRD of carts, with these text fields under `spec` in each version.
pub fn carts_with(versions: &[&str], fields: &[&str]) -> Value {
    let mut carts = crd(SHOP, "Cart", versions);
    for version in carts["spec"]["versions"].as_array_mut().unwrap() {
        version["schema"] = objects::cart_crd_with(fields)["spec"]["versions"][0]["schema"].take();
    }
    carts
}

pub fn carts(versions: &[&str]) -> Value {
    carts_with(versions, &["size"])
}

pub fn cart_at(version: &str, name: &str) -> Value {
    with(
        cart(name, json!({"size": name})),
        "apiVersion",
        format!("{SHOP}/{version}"),
    )
}

impl Plane {
    /// Runs `gvkguard helm` with that major version of Helm.
    pub fn gvkguard_helm(&self, major: &str, arguments: &str, input: &str) -> Run {
        let mut command = self.client(gvkguard());
        command.env("HELM_BIN", tool("helm", major)).arg("helm");
        run(command.args(shlex::split(arguments).unwrap()), input)
    }

    /// Runs `gvkguard crds apply -` on one CRD.
    pub fn crds_apply(&self, crd: &Value, flags: &str) -> Run {
        self.gvkguard(&format!("crds apply - {flags}"), crd)
    }

    /// Such as `v1beta1 v1, stored v1`.
    pub fn versions_of(&self, name: &str) -> String {
        let path = "{.spec.versions[*].name}, stored {.status.storedVersions[*]}";
        self.kubectl(&format!("get crd {name} -o jsonpath='{path}'"))
            .ok()
    }

    /// Each entry of the object's `managedFields`, as its manager and its version.
    pub fn managers_of(&self, object: &Value) -> Vec<String> {
        let stored = self.stored(object);
        let entries = stored["metadata"]["managedFields"]
            .as_array()
            .unwrap_or_else(|| panic!("{stored}"));
        let text = |entry: &Value, key: &str| {
            entry[key]
                .as_str()
                .unwrap()
                .rsplit('/')
                .next()
                .unwrap()
                .to_owned()
        };
        let mut managers = Vec::from_iter(
            entries
                .iter()
                .map(|it| format!("{} {}", text(it, "manager"), text(it, "apiVersion"))),
        );
        managers.sort();
        managers
    }
}
