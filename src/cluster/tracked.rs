//! The objects of one kind, kept in a [`Store`] by lists, by reads of single names, and by a watch.

use std::collections::HashMap;

use futures::{StreamExt, TryStreamExt, stream};
use hyper::StatusCode;
use parking_lot::{Mutex, MutexGuard};
use tokio::sync::Notify;

use super::{
    ApiError, Cluster, Collection,
    list::ListOptions,
    store::Store,
    watch::{Backoff, Change},
};
use crate::document::Node;

const CONCURRENT_READS: usize = 4;

/// The name has the namespace in front, if there is one. An object without a resource version counts as the newest.
pub(super) fn name_and_version(object: Node<'_>) -> (String, u64) {
    let [namespace, name, version] =
        ["namespace", "name", "resourceVersion"].map(|key| object.text_at(&["metadata", key]));
    let slash = if namespace.is_empty() { "" } else { "/" };
    (
        format!("{namespace}{slash}{name}"),
        version.parse().unwrap_or(u64::MAX),
    )
}

pub(super) struct Listed {
    /// The resource version of each object, by name.
    pub objects: HashMap<String, u64>,
    pub version: u64,
}

/// Our copy of a collection.
pub(super) struct Tracked<T> {
    cluster: Cluster,
    collection: Collection,
    /// How to list all that `value_of` needs.
    options: ListOptions<'static>,
    value_of: Box<dyn Fn(Node<'_>) -> T + Send + Sync>,
    store: Mutex<Store<T>>,
    /// Ends the watch, whose place in the history is of no more use.
    reset: Notify,
    listed: Notify,
}

impl<T: PartialEq> Tracked<T> {
    pub fn new(
        cluster: &Cluster,
        collection: Collection,
        options: ListOptions<'static>,
        value_of: impl Fn(Node<'_>) -> T + Send + Sync + 'static,
    ) -> Self {
        Self {
            cluster: cluster.clone(),
            collection,
            options,
            value_of: Box::new(value_of),
            store: Mutex::default(),
            reset: Notify::new(),
            listed: Notify::new(),
        }
    }

    /// The guard must not be held across an `await`.
    pub fn store(&self) -> MutexGuard<'_, Store<T>> {
        self.store.lock()
    }

    /// Whether only a list of all objects can bring it up to date.
    pub fn has_lost_track(&self) -> bool {
        self.store().complete_to().is_none()
    }

    pub fn clear(&self) {
        *self.store() = Store::default();
        self.reset.notify_waiters();
    }

    fn note(&self, object: Node<'_>) {
        let (name, version) = name_and_version(object);
        let value = (self.value_of)(object);
        self.store().note(&name, version, Some(value));
    }

    /// Checks a consistent read against where we were before it. An earlier version means that
    /// etcd was restored from a backup, and that our versions say nothing.
    pub fn check_history(&self, before: Option<u64>, version: u64) {
        if before > Some(version) {
            self.store().forget_versions();
            self.reset.notify_waiters();
        }
    }

    async fn list(
        &self,
        options: ListOptions<'_>,
        visit: impl Fn(Node<'_>),
    ) -> Result<Listed, ApiError> {
        let mut objects = HashMap::new();
        let before = self.store().complete_to();
        let listing = self.cluster.list(&self.collection, options, |object| {
            let (name, version) = name_and_version(object);
            objects.insert(name, version);
            visit(object);
        });
        let version = listing.await?.parse().unwrap_or_default();
        self.check_history(before, version);
        Ok(Listed { objects, version })
    }

    /// Lists only names and versions, and leaves the store as it is.
    pub async fn list_versions(&self, field_selector: &str) -> Result<Listed, ApiError> {
        let options = ListOptions {
            metadata_only: true,
            page_size: 0,
            field_selector,
            ..self.options
        };
        self.list(options, |_| {}).await
    }

    /// Lists names and versions from the watch cache. This is only for a store that has lost track, since the
    /// watch that follows makes up for the cache's lag.
    pub async fn list_cached_versions(&self) -> Result<Listed, ApiError> {
        let options = ListOptions {
            metadata_only: true,
            from_cache: true,
            ..self.options
        };
        let listed = self.list(options, |_| {}).await?;
        self.store().forget_versions_unlike(&listed.objects);
        Ok(listed)
    }

    pub async fn read_all(&self) -> Result<(), ApiError> {
        loop {
            let had_track = !self.has_lost_track();
            if !had_track {
                self.store().forget_versions();
            }
            let listed = self.list(self.options, |object| self.note(object)).await?;
            // Otherwise the objects were taken for stale, and must be read again.
            if !had_track || !self.has_lost_track() {
                self.keep_listed(&listed);
                return Ok(());
            }
        }
    }

    /// Ends a list of all objects, once those that had changed are noted.
    pub fn keep_listed(&self, listed: &Listed) {
        self.store().keep_listed(&listed.objects, listed.version);
        self.listed.notify_one();
    }

    pub async fn read_each(&self, names: &[String]) -> Result<(), ApiError> {
        for_each(names, |name| self.read_one(name)).await
    }

    /// Reads large objects by name, fetching only those that have changed.
    pub async fn read_each_if_changed(&self, names: &[String]) -> Result<(), ApiError> {
        for_each(names, |name| self.read_if_changed(name)).await
    }

    /// A list by name costs what a get does, and also tells at which version an object is absent.
    async fn read_one(&self, name: &str) -> Result<(), ApiError> {
        let options = ListOptions {
            field_selector: &format!("metadata.name={name}"),
            ..self.options
        };
        let listed = self.list(options, |object| self.note(object)).await?;
        if listed.objects.is_empty() {
            self.store().note(name, listed.version, None);
        }
        Ok(())
    }

    async fn read_if_changed(&self, name: &str) -> Result<(), ApiError> {
        if self.store().version_of(name).is_none() {
            return self.read_one(name).await;
        }
        let listed = self.list_versions(&format!("metadata.name={name}")).await?;
        match listed.objects.get(name) {
            Some(version) if self.store().is_behind(name, *version) => self.read_one(name).await?,
            Some(_) => {}
            None => self.store().note(name, listed.version, None),
        }
        Ok(())
    }

    /// Follows the changes after each list. Wakes `changed` for a change, and `failed` when some
    /// may have been missed. Never returns.
    pub async fn watch(&self, changed: &Notify, failed: &Notify) {
        let mut backoff = Backoff::new();
        loop {
            let Some(version) = self.store().complete_to() else {
                self.listed.notified().await;
                continue;
            };
            let version = version.to_string();
            let watching = self.cluster.watch(
                &self.collection,
                self.options,
                &version,
                |object, change| {
                    self.note_change(object, change);
                    if change != Change::Bookmark {
                        changed.notify_one();
                    }
                },
            );
            let result = tokio::select! {
                biased;
                () = self.reset.notified() => Ok(()),
                result = watching => result,
            };

            backoff.wait().await;
            if let Err(error) = result {
                // Not before the wait, or the version of the new list could expire during it too.
                if error.is(StatusCode::GONE) {
                    self.store().lose_track();
                }
                failed.notify_one();
            }
        }
    }

    fn note_change(&self, object: Node<'_>, change: Change) {
        let (name, version) = name_and_version(object);
        match change {
            Change::Written => self.note(object),
            Change::Deleted => self.store().note(&name, version, None),
            Change::Bookmark => {}
        }
        self.store().advance_to(version);
    }
}

/// Names come from users' objects. One that no object can have is not asked for, since it could
/// change the meaning of a selector.
async fn for_each<'a, F: Future<Output = Result<(), ApiError>>>(
    names: &'a [String],
    read: impl Fn(&'a str) -> F,
) -> Result<(), ApiError> {
    let names = names.iter().filter(|name| is_object_name(name));
    let reads: Vec<F> = names.map(|name| read(name)).collect();
    stream::iter(reads)
        .buffer_unordered(CONCURRENT_READS)
        .try_collect()
        .await
}

fn is_object_name(name: &str) -> bool {
    name.len() <= 253
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name
            .bytes()
            .all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || matches!(b, b'.' | b'-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_be_a_name_goes_into_a_selector() {
        assert!(is_object_name("things.a-1.example"));
        for text in [
            "",
            "..",
            "a,b=c",
            "a/b",
            "Things.a.example",
            &"a".repeat(254),
        ] {
            assert!(!is_object_name(text), "{text}");
        }
    }
}
