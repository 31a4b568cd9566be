//! When each built-in API came and went. `scripts/refresh-history` writes the table.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, LazyLock},
};

use super::{CustomKinds, Inventory, Kind, Version};
use crate::api::{Api, version};

/// The first release that the table knows.
pub const OLDEST_MINOR: u32 = 16;

/// One kind at one version, and the releases that have it.
#[derive(Debug)]
pub struct Builtin {
    pub api: Api<&'static str>,
    plural: &'static str,
    namespaced: bool,
    scale: bool,
    pub on_by_default: bool,
    pub introduced: u32,
    pub removed: Option<u32>,
}

impl Builtin {
    fn parse(line: &'static str) -> Option<Self> {
        let columns: Vec<&str> = line.split('\t').collect();
        let [
            group,
            version,
            kind,
            plural,
            scope,
            scale,
            default,
            introduced,
            removed,
        ] = columns[..]
        else {
            return None;
        };
        Some(Self {
            api: Api {
                group: group.trim_start_matches('-'),
                version,
                kind,
            },
            plural,
            namespaced: scope == "namespace",
            scale: scale == "scale",
            on_by_default: default == "on",
            introduced: introduced.parse().ok()?,
            removed: removed.parse().ok(),
        })
    }

    fn kind(&self) -> Kind {
        Kind {
            group: self.api.group.into(),
            name: self.api.kind.into(),
            plural: self.plural.into(),
            namespaced: self.namespaced,
            unlistable: self.api.kind == "Binding" || self.api.kind.ends_with("Review"),
            ..Kind::default()
        }
    }

    /// Whether Kubernetes 1.`minor` has it, switched on or not.
    pub fn exists_in(&self, minor: u32) -> bool {
        self.introduced <= minor && self.removed.is_none_or(|removed| minor < removed)
    }
}

const TABLE: &str = include_str!("history.tsv");

static BY_GROUP: LazyLock<HashMap<&str, Vec<Builtin>>> = LazyLock::new(|| {
    let mut groups: HashMap<&str, Vec<Builtin>> = HashMap::new();
    for builtin in TABLE.lines().filter_map(Builtin::parse) {
        groups.entry(builtin.api.group).or_default().push(builtin);
    }
    groups
});

/// The last release that the table knows.
pub fn newest_minor() -> u32 {
    TABLE
        .lines()
        .find_map(|line| line.strip_prefix("newest\t")?.parse().ok())
        .unwrap_or(OLDEST_MINOR)
}

/// Every group that any release has.
#[cfg(test)]
pub fn groups() -> impl Iterator<Item = &'static str> {
    BY_GROUP.keys().copied()
}

pub fn is_builtin_group(group: &str) -> bool {
    BY_GROUP.contains_key(group)
}

/// A CRD's group must have a dot.
pub fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !is_builtin_group(group)
}

/// The built-in APIs of any release that a reference could mean. Its kind may be a plural.
pub fn matching(api: Api<&str>) -> impl Iterator<Item = &'static Builtin> {
    BY_GROUP
        .get(api.group)
        .into_iter()
        .flatten()
        .filter(move |builtin| {
            (api.version.is_empty() || api.version == builtin.api.version)
                && (api.kind.is_empty()
                    || api.kind.eq_ignore_ascii_case(builtin.api.kind)
                    || api.kind == builtin.plural)
        })
}

/// The group in which a built-in kind had that version for longest.
pub fn group_of(version: &str, kind: &str) -> Option<&'static str> {
    let rows = BY_GROUP.values().flatten();
    let same = rows.filter(|row| row.api.version == version && row.api.kind == kind);
    Some(
        same.max_by_key(|row| (row.removed.unwrap_or(u32::MAX), row.api.group))?
            .api
            .group,
    )
}

/// The release that took away the last API that the reference could mean, if 1.`minor` is that late.
pub fn removed_by(api: Api<&str>, minor: u32) -> Option<u32> {
    let removals: Option<Vec<u32>> = matching(api).map(|builtin| builtin.removed).collect();
    removals?
        .into_iter()
        .max()
        .filter(|&removed| removed <= minor)
}

/// Whether the API's project has retired it, which an old CRD does not say and the table does not
/// reach. These are in versions.yaml of FairwindsOps/pluto, and in pkg/rules of doitintl/kube-no-trouble.
pub fn is_retired(api: Api<&str>) -> bool {
    matches!(
        (api.group, api.version),
        (
            "cert-manager.io" | "acme.cert-manager.io",
            "v1alpha2" | "v1alpha3" | "v1beta1"
        ) | (
            "certmanager.k8s.io" | "authentication.istio.io" | "rbac.istio.io",
            "v1alpha1"
        ) | ("snapshot.storage.k8s.io" | "resource.k8s.io", "v1beta1")
    )
}

/// Adds a version to its kind, in a list of kinds that is being collected.
pub fn add_version(kinds: &mut BTreeMap<(String, String), Kind>, kind: Kind, mut version: Version) {
    let removal = matching(kind.at(&version.name))
        .last()
        .and_then(|builtin| builtin.removed);
    version.deprecated |= removal.is_some();
    let kind = kinds
        .entry((kind.resource(), kind.name.clone()))
        .or_insert(kind);
    if kind.serving(&version.name).is_none() {
        kind.versions.push(version);
        kind.versions
            .sort_by(|a, b| version::compare(&a.name, &b.name));
    }
}

/// What Kubernetes 1.`minor` serves when nothing is switched on or installed.
pub fn inventory(minor: u32) -> Inventory {
    moved_to(
        &Inventory {
            custom_kinds: CustomKinds::Unknown,
            ..Inventory::default()
        },
        minor,
    )
}

/// What a cluster would serve after its control plane has moved to 1.`minor`.
pub fn moved_to(current: &Inventory, minor: u32) -> Inventory {
    let (builtin, mut kept): (Vec<_>, Vec<_>) = current
        .kinds
        .iter()
        .cloned()
        .partition(|kind| matching(kind.at("")).next().is_some());
    let mut kinds = BTreeMap::new();
    for row in BY_GROUP.values().flatten() {
        if row.exists_in(minor) && (row.on_by_default || is_served(row.api, &builtin)) {
            let version = Version {
                name: row.api.version.into(),
                served: true,
                scale: row.scale,
                ..Version::default()
            };
            add_version(&mut kinds, row.kind(), version);
        }
    }
    kept.extend(kinds.into_values().map(Arc::new));
    Inventory {
        minor,
        kinds: kept,
        ..current.clone()
    }
}

fn is_served(api: Api<&str>, kinds: &[Arc<Kind>]) -> bool {
    kinds
        .iter()
        .any(|kind| kind.at(api.version) == api && kind.serving(api.version).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::Catalog;

    #[test]
    fn every_row_of_the_table_is_read() {
        let rows = TABLE
            .lines()
            .filter(|line| !line.starts_with('#') && !line.starts_with("newest"));
        assert_eq!(rows.count(), BY_GROUP.values().flatten().count());
    }

    #[test]
    fn the_table_reaches_the_newest_release_of_k8s_openapi() {
        let lock = include_str!("../../Cargo.lock");
        let locked = lock
            .split("name = \"k8s-openapi\"\nversion = \"")
            .nth(1)
            .unwrap()
            .split('"')
            .next()
            .unwrap();
        assert_eq!(
            (locked, newest_minor()),
            ("0.29.0", 37),
            "run scripts/refresh-history, then update this pair"
        );
    }

    #[test]
    fn removals_are_dated() {
        let removed = |api_version, kind| removed_by(Api::new(api_version, kind), 34);
        assert_eq!(removed("extensions/v1beta1", "Deployment"), Some(16));
        assert_eq!(removed("extensions/v1beta1", "Ingress"), Some(22));
        assert_eq!(removed("batch/v1beta1", "cronjobs"), Some(25));
        assert_eq!(
            removed("flowcontrol.apiserver.k8s.io/v1beta3", ""),
            Some(32)
        );
        assert_eq!(removed("batch/", "CronJob"), None);
        assert_eq!(removed_by(Api::new("batch/v1beta1", "CronJob"), 24), None);
    }

    #[test]
    fn an_upgrade_takes_and_brings_apis() {
        let upgraded = Catalog::new(moved_to(&inventory(21), 25));
        assert!(!upgraded.serves(Api::new("batch/v1beta1", "CronJob")));
        assert!(upgraded.serves(Api::new("autoscaling/v2", "HorizontalPodAutoscaler")));
    }
}
