//! Tells a release's own values in an object from those that somebody else has set.

use crate::{
    document::{Node, Step},
    references::Holder,
};

/// Whether an entry of `managedFields` has a share in the value at that path.
fn owns(entry: Node<'_>, path: &[Step<'_>]) -> bool {
    let Some(mut set) = entry.get("fieldsV1") else {
        return false;
    };
    for (depth, step) in path.iter().enumerate() {
        let is_atomic = depth > 0 && set.children().next().is_none();
        match step {
            // The set names a list's items by their keys, so any share in the list counts.
            Step::Index(_) => return true,
            Step::Key(_) if is_atomic => return true,
            Step::Key(key) => match set.get(&format!("f:{key}")) {
                Some(below) => set = below,
                None => return false,
            },
        }
    }
    true
}

/// The field managers that have set the value at that path.
fn managers<'a>(object: Holder<'a>, path: &[Step<'_>]) -> Vec<&'a str> {
    let entries = object.root.children_at(&["metadata", "managedFields"]);
    entries
        .filter(|entry| owns(*entry, path))
        .map(|entry| entry.text_at(&["manager"]))
        .collect()
}

/// The field managers that have put the object into its release. It must have been read with its field sets.
pub fn release_managers(object: Holder<'_>) -> Vec<&str> {
    let annotation = ["metadata", "annotations", "meta.helm.sh/release-name"].map(Step::Key);
    managers(object, &annotation)
}

/// Whether the value comes from another program than the one that put the object into its release.
/// The object must have been read with its field sets.
pub fn is_set_by_others(object: Holder<'_>, value: Node<'_>) -> bool {
    let of_release = release_managers(object);
    managers(object, &value.steps_from(object.root))
        .iter()
        .any(|manager| !of_release.contains(manager))
}
