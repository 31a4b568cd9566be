//! Kubernetes' order of versions: stable over beta over alpha, then by number.

use std::cmp::Ordering;

/// Returns the stability, the major number and the minor number.
fn rank(version: &str) -> Option<(u8, u32, u32)> {
    let rest = version.strip_prefix('v')?;
    for (stability, word) in [(0, "alpha"), (1, "beta")] {
        if let Some((major, minor)) = rest.split_once(word) {
            return Some((stability, number(major)?, number(minor)?));
        }
    }
    Some((2, number(rest)?, 0))
}

/// Unlike `parse`, this takes no sign.
fn number(digits: &str) -> Option<u32> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

/// Sorts in the order in which versions come out.
fn age(version: &str) -> Option<(u32, u8, u32)> {
    let (stability, major, minor) = rank(version)?;
    Some((major, stability, minor))
}

/// Whether the text is spelled like `v1` or `v2beta1`.
pub fn is_version(text: &str) -> bool {
    rank(text).is_some()
}

/// The order in which the API server prefers versions.
pub fn compare(a: &str, b: &str) -> Ordering {
    rank(a).cmp(&rank(b)).then_with(|| b.cmp(a))
}

/// The version that the API server would prefer.
pub fn highest<'a>(versions: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    versions.into_iter().max_by(|a, b| compare(a, b))
}

/// Whether `version` came out after all the `others`. Unlike in [`compare`], `v2alpha1` follows `v1`.
pub fn is_newer_than_all<'a>(version: &str, others: impl IntoIterator<Item = &'a str>) -> bool {
    others.into_iter().all(|other| age(version) > age(other))
}

/// Whether `version` belongs to an earlier major version than `other`, as `v1` does beside `v2beta2`.
pub fn is_earlier_major(version: &str, other: &str) -> bool {
    matches!((age(version), age(other)), (Some((major, ..)), Some((others, ..))) if major < others)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_sort_as_kubernetes_sorts_them() {
        let mut versions = [
            "v10", "foo", "v1beta10", "v2alpha1", "v1", "v1beta2", "v2", "bar",
        ];
        versions.sort_by(|a, b| compare(a, b));
        assert_eq!(
            versions,
            [
                "foo", "bar", "v2alpha1", "v1beta2", "v1beta10", "v1", "v2", "v10"
            ]
        );
    }

    #[test]
    fn the_next_major_is_newer_even_as_an_alpha() {
        assert!(is_newer_than_all("v2alpha1", ["v1", "v1beta1"]));
        assert!(!is_newer_than_all("v1beta1", ["v1alpha1", "v1"]));
    }
}
