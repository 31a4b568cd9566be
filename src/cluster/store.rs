//! What is known of the objects of one kind, from reads and a watch that overtake each other.

use std::collections::HashMap;

/// A value for each object, by name.
pub(super) struct Store<T> {
    /// Each entry has the resource version that it was read at.
    entries: HashMap<String, (u64, T)>,
    /// Every change up to this resource version is in `entries`. None until a list says so.
    complete_to: Option<u64>,
    has_changed: bool,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self {
            entries: HashMap::new(),
            complete_to: None,
            has_changed: false,
        }
    }
}

impl<T: PartialEq> Store<T> {
    /// Records an object at a resource version, with None if it did not exist. Stale updates are dropped.
    pub fn note(&mut self, name: &str, version: u64, value: Option<T>) {
        let known = self.entries.get(name);
        if self.is_complete_to(version) || known.is_some_and(|(known, _)| *known > version) {
            return;
        }
        self.has_changed |= known.map(|(_, value)| value) != value.as_ref();
        match value {
            Some(value) => self.entries.insert(name.into(), (version, value)),
            None => self.entries.remove(name),
        };
    }

    /// A watch has told of all changes up to that version.
    pub fn advance_to(&mut self, version: u64) {
        self.complete_to = self.complete_to.map(|known| known.max(version));
    }

    /// Ends a list whose objects have been noted. Drops those that it lacks, but not those that the
    /// watch has brought since.
    pub fn keep_listed(&mut self, listed: &HashMap<String, u64>, list_version: u64) {
        let count = self.entries.len();
        self.entries
            .retain(|name, (version, _)| listed.contains_key(name) || *version > list_version);
        self.has_changed |= self.entries.len() != count;
        self.complete_to = self.complete_to.max(Some(list_version));
    }

    /// Changes have been missed, so the objects must be listed again.
    pub fn lose_track(&mut self) {
        self.complete_to = None;
    }

    /// Keeps the values, but lets any update replace them.
    pub fn forget_versions(&mut self) {
        self.forget_versions_unlike(&HashMap::new());
    }

    /// Forgets the versions of all objects but those that match the list.
    pub fn forget_versions_unlike(&mut self, listed: &HashMap<String, u64>) {
        self.lose_track();
        for (name, (version, _)) in &mut self.entries {
            if listed.get(name) != Some(version) {
                *version = 0;
            }
        }
    }

    /// Where a watch must go on from.
    pub fn complete_to(&self) -> Option<u64> {
        self.complete_to
    }

    /// Whether every change up to that version is known.
    pub fn is_complete_to(&self, version: u64) -> bool {
        self.complete_to >= Some(version)
    }

    /// The resource version of an object, as far as we know.
    pub fn version_of(&self, name: &str) -> Option<u64> {
        Some(self.entries.get(name)?.0)
    }

    /// Whether we lack that object, or have an older copy of it.
    pub fn is_behind(&self, name: &str, version: u64) -> bool {
        self.version_of(name).is_none_or(|known| known < version)
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The order is arbitrary.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries
            .iter()
            .map(|(name, (_, value))| (name.as_str(), value))
    }

    /// Whether a value has changed since the last call.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(store: &Store<u8>) -> Vec<(&str, u8)> {
        let mut values: Vec<_> = store.iter().map(|(name, value)| (name, *value)).collect();
        values.sort();
        values
    }

    #[test]
    fn older_news_of_an_object_is_dropped() {
        let mut store = Store::default();
        store.note("a", 9, Some(2));
        store.note("a", 8, Some(1));
        store.note("a", 8, None);
        assert_eq!(values(&store), [("a", 2)]);
        store.note("a", 10, None);
        assert_eq!(store.count(), 0);
    }

    #[test]
    fn a_list_drops_what_has_gone_but_not_what_is_newer_than_itself() {
        let mut store = Store::default();
        for (name, version) in [("gone", 1), ("same", 2), ("stale", 3), ("newer", 9)] {
            store.note(name, version, Some(0));
        }
        assert!(store.is_behind("stale", 4) && !store.is_behind("same", 2));
        store.keep_listed(&HashMap::from([("same".into(), 2), ("stale".into(), 4)]), 5);
        assert_eq!(values(&store), [("newer", 0), ("same", 0), ("stale", 0)]);
    }

    #[test]
    fn a_slow_read_does_not_bring_back_what_the_watch_saw_go() {
        let mut store = Store::default();
        store.keep_listed(&HashMap::new(), 1);
        store.note("a", 6, None);
        store.advance_to(6);
        store.note("a", 5, Some(1));
        assert_eq!(store.count(), 0);
    }

    #[test]
    fn after_a_restore_of_etcd_lower_versions_count_again() {
        let mut store = Store::default();
        store.note("a", 90, Some(1));
        store.note("b", 91, Some(1));
        store.keep_listed(&HashMap::from([("a".into(), 90), ("b".into(), 91)]), 99);
        store.forget_versions();
        store.advance_to(100);
        store.note("a", 5, Some(2));
        store.keep_listed(&HashMap::from([("a".into(), 5)]), 7);
        assert_eq!(
            (values(&store), store.complete_to()),
            (vec![("a", 2)], Some(7))
        );
    }
}
