//! What a cluster serves, as a file: versioned, sorted, and without any object's content.

mod crds;
mod file;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    catalog::{Catalog, Inventory},
    judge::{NamespaceModes, View},
};

/// A snapshot of any format version, once it is read.
#[derive(Debug, PartialEq)]
pub struct Snapshot {
    /// The kubeconfig context that it was taken from.
    pub context: String,
    pub inventory: Inventory,
    pub version: u64,
    /// The value of the mode label, for each namespace that has one.
    pub namespace_modes: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Header {
    version: u64,
}

fn not_a_snapshot(error: impl std::fmt::Display) -> String {
    format!("not a file from `gvkguard snapshot`: {error}")
}

impl Snapshot {
    pub const VERSION: u64 = 3;

    /// What cannot be checked against a snapshot of an earlier version.
    pub fn shortfall(&self) -> Option<&'static str> {
        match self.version {
            1 => Some("fields went unchecked, and so did the CRDs that Helm would delete"),
            2 => Some("the types, enums, bounds and subresources of CRDs went unchecked"),
            _ => None,
        }
    }

    /// Reads any version that was ever released.
    pub fn parse(text: &str) -> Result<Self, String> {
        let Header { version } = serde_json::from_str(text).map_err(not_a_snapshot)?;
        if !(1..=Self::VERSION).contains(&version) {
            return Err(format!(
                "snapshot version {version} is not known; this gvkguard reads the versions 1 to {}",
                Self::VERSION
            ));
        }
        let file: file::File = serde_json::from_str(text).map_err(not_a_snapshot)?;
        if file.crds.is_some() != (version > 1) {
            return Err(not_a_snapshot("every version but 1 has the key `crds`"));
        }
        Ok(file.into())
    }

    pub fn to_file(&self) -> impl Serialize + use<> {
        file::File::from(self)
    }

    pub fn into_view(self) -> View {
        View {
            catalog: Catalog::new(self.inventory),
            namespace_modes: NamespaceModes::Known(self.namespace_modes),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn a_file_of_version_3_is_written_back_as_it_was() {
        let text = include_str!("../../../tests/data/formats/snapshot-v3.json");
        let written = serde_json::to_value(Snapshot::parse(text).unwrap().to_file()).unwrap();
        assert_eq!(written, serde_json::from_str::<Value>(text).unwrap());
        assert!(Snapshot::parse(&text.replace("\"string\"", "\"text\"")).is_err());
    }

    #[test]
    fn a_file_of_version_2_is_written_back_as_it_was() {
        let text = include_str!("../../../tests/data/formats/snapshot-v2.json");
        let written = serde_json::to_value(Snapshot::parse(text).unwrap().to_file()).unwrap();
        assert_eq!(written, serde_json::from_str::<Value>(text).unwrap());
        assert!(
            Snapshot::parse(&text.replace("\".total\"", "\"total\""))
                .unwrap_err()
                .contains("the fields of a version")
        );
    }

    #[test]
    fn a_file_of_version_1_is_written_back_as_it_was() {
        let text = include_str!("../../../tests/data/formats/snapshot-v1.json");
        let written = serde_json::to_value(Snapshot::parse(text).unwrap().to_file()).unwrap();
        assert_eq!(written, serde_json::from_str::<Value>(text).unwrap());
        let as_version_2 = text.replace("\"version\": 1", "\"version\": 2");
        assert!(
            Snapshot::parse(&as_version_2)
                .unwrap_err()
                .contains("`crds`")
        );
    }
}
