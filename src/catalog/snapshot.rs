//! A cluster's catalog as a file: versioned, sorted, and without any object's content.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{CustomKinds, Inventory, Kind};

const FORMAT_VERSION: u64 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Snapshot {
    version: u64,
    /// The kubeconfig context that it was taken from.
    pub context: String,
    kubernetes_minor: u32,
    custom_kinds: CustomKinds,
    unanswered: BTreeSet<String>,
    /// The value of the mode label, for each namespace that has one.
    pub namespace_modes: BTreeMap<String, String>,
    kinds: Vec<Arc<Kind>>,
}

impl Snapshot {
    pub fn new(
        context: String,
        inventory: Inventory,
        namespace_modes: BTreeMap<String, String>,
    ) -> Self {
        let Inventory {
            minor,
            kinds,
            unanswered,
            custom_kinds,
        } = inventory;
        Self {
            version: FORMAT_VERSION,
            context,
            kubernetes_minor: minor,
            custom_kinds,
            unanswered,
            namespace_modes,
            kinds,
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let not_one = |error| format!("not a file from `gvkguard snapshot`: {error}");
        match serde_json::from_str::<Header>(text)
            .map_err(not_one)?
            .version
        {
            FORMAT_VERSION => serde_json::from_str(text).map_err(not_one),
            other => Err(format!(
                "snapshot version {other} is not known; this gvkguard reads version {FORMAT_VERSION}"
            )),
        }
    }

    pub fn inventory(&self) -> Inventory {
        let (kinds, unanswered) = (self.kinds.clone(), self.unanswered.clone());
        Inventory {
            minor: self.kubernetes_minor,
            kinds,
            unanswered,
            custom_kinds: self.custom_kinds,
        }
    }
}
