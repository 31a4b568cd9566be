//! Remembers the CRDs that a user has written in dry runs.
//!
//! A dry run of a bundle never stores its CRDs, so the objects that follow them would be denied,
//! though the real apply passes. For a short while those CRDs count for that user's dry runs.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::{Mutex, MutexGuard};
use tokio::time::Instant;

use crate::catalog::{Crd, Kind};

const LIFETIME: Duration = Duration::from_secs(60);
const MAX_CRDS: usize = 2000;
/// This limits the names in one entry. No real CRD comes near it.
const MAX_BYTES: usize = 2000;
const MAX_VERSIONS: usize = 32;

/// The oldest come first.
#[derive(Default)]
pub(super) struct DryRunCrds(Mutex<VecDeque<DryRunCrd>>);

struct DryRunCrd {
    user: String,
    kind: Arc<Kind>,
    at: Instant,
}

fn is_small(user: &str, kind: &Kind) -> bool {
    let labels = kind.crd.iter().flat_map(|crd| &crd.version_labels);
    let bytes = user.len()
        + kind.resource().len()
        + kind.name.len()
        + kind
            .versions
            .iter()
            .map(|version| version.name.len())
            .sum::<usize>()
        + labels
            .map(|(label, value)| label.len() + value.len())
            .sum::<usize>();
    bytes <= MAX_BYTES && kind.versions.len() <= MAX_VERSIONS
}

impl DryRunCrds {
    fn current(&self, now: Instant) -> MutexGuard<'_, VecDeque<DryRunCrd>> {
        let mut dry_run_crds = self.0.lock();
        dry_run_crds.retain(|entry| now < entry.at + LIFETIME);
        dry_run_crds
    }

    pub fn note(&self, user: &str, mut kind: Kind, now: Instant) {
        if !is_small(user, &kind) {
            return;
        }
        kind.crd = kind.crd.map(|crd| Crd {
            version_labels: crd.version_labels,
            ..Crd::default()
        });

        let mut dry_run_crds = self.current(now);
        dry_run_crds.retain(|old| {
            old.user != user || old.kind.group != kind.group || old.kind.plural != kind.plural
        });
        if dry_run_crds.len() >= MAX_CRDS {
            dry_run_crds.pop_front();
        }
        dry_run_crds.push_back(DryRunCrd {
            user: user.into(),
            kind: Arc::new(kind),
            at: now,
        });
    }

    pub fn of(&self, user: &str, now: Instant) -> Vec<Arc<Kind>> {
        self.current(now)
            .iter()
            .filter(|entry| entry.user == user)
            .map(|entry| entry.kind.clone())
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::crd;

    fn thing(name: &str, versions: &str) -> Kind {
        Kind::clone(&crd("a.example", name, versions, "", ""))
    }

    #[test]
    fn a_crd_counts_for_its_user_and_for_a_minute() {
        let dry_run_crds = DryRunCrds::default();
        let start = Instant::now();
        dry_run_crds.note("ann", thing("Thing", "v1"), start);
        dry_run_crds.note("ann", thing("Thing", "v2"), start);
        assert!(dry_run_crds.of("bob", start).is_empty());

        let counted = dry_run_crds.of("ann", start + LIFETIME / 2);
        assert!(counted.len() == 1 && counted[0].serving("v2").is_some());
        assert!(dry_run_crds.of("ann", start + LIFETIME).is_empty());
    }

    #[test]
    fn memory_is_bounded() {
        let dry_run_crds = DryRunCrds::default();
        let now = Instant::now();
        let kind = thing("Thing", "v1");
        for n in 0..=MAX_CRDS {
            dry_run_crds.note(&n.to_string(), kind.clone(), now);
        }
        assert!(dry_run_crds.of("0", now).is_empty() && !dry_run_crds.of("1", now).is_empty());
        dry_run_crds.note("ann", thing(&"A".repeat(MAX_BYTES), "v1"), now);
        assert!(dry_run_crds.of("ann", now).is_empty());
    }
}
