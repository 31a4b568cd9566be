//! Guesses which served kind a reference was meant to name.

use super::{Catalog, Kind, history};
use crate::api::{ANY_GROUP, Api};

/// The sort of mistake that separates the written API from the intended API.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    VersionInGroup,
    Plural,
    MissingGroup,
    TypoInKind,
    TypoInGroup,
    /// A built-in kind whose old group is gone.
    Moved,
    /// Another group has a kind of that name, which may be another thing altogether.
    OtherGroup,
}

pub struct Suggestion<'c> {
    pub slip: Slip,
    pub kind: &'c Kind,
    /// This version is always served.
    pub version: &'c str,
}

impl<'c> Suggestion<'c> {
    pub fn api(&self) -> Api<&'c str> {
        self.kind.at(self.version)
    }
}

/// Returns the edit distance, if it is small enough for a typo.
fn typo_distance(written: &str, real: &str) -> Option<usize> {
    let allowed = if real.len() < 6 { 1 } else { 2 };
    if written.len().abs_diff(real.len()) > allowed {
        return None;
    }
    let distance = strsim::osa_distance(&written.to_ascii_lowercase(), &real.to_ascii_lowercase());
    (distance <= allowed).then_some(distance)
}

/// Returns the name that `written` is most likely a typo of.
pub fn nearest<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    names
        .filter_map(|name| Some((typo_distance(written, name)?, name)))
        .min()
        .map(|(_, name)| name)
}

fn sorted_initials(name: &str) -> Vec<u8> {
    let mut initials: Vec<u8> = name.bytes().filter(u8::is_ascii_uppercase).collect();
    initials.sort_unstable();
    initials
}

/// A word with another initial is another word: `TCPRoute` is no typo of `UDPRoute`, nor `Role` of `Rule`.
fn is_typo_of_kind(written: &str, real: &str) -> Option<usize> {
    let distance = typo_distance(written, real)?;
    let (written, real) = (sorted_initials(written), sorted_initials(real));
    (written.len() != real.len() && distance == 1 || written == real || written.is_empty())
        .then_some(distance)
}

/// The served kind that an API which is not served most likely stands for.
pub fn suggest<'c>(written: Api<&str>, catalog: &'c Catalog) -> Option<Suggestion<'c>> {
    let api = written.with_version_outside_group();
    let (slip, kind) = match in_own_group(api, catalog) {
        Some(kind) if api != written => (Slip::VersionInGroup, kind),
        Some(kind) => (Slip::Plural, kind),
        None => in_other_group(api, catalog).or_else(|| by_typo(api, catalog))?,
    };
    let version = match kind.serving(api.version) {
        Some(version) if !version.deprecated && !api.version.is_empty() => &version.name,
        _ => kind
            .best_version_for(api.version)
            .or_else(|| kind.best_version())?,
    };
    Some(Suggestion {
        slip,
        kind,
        version,
    })
}

fn served_namesakes<'c>(
    name: &str,
    catalog: &'c Catalog,
) -> impl Iterator<Item = &'c Kind> + use<'c> {
    catalog
        .kinds_called(name)
        .iter()
        .map(AsRef::as_ref)
        .filter(|kind: &&Kind| kind.serving("").is_some())
}

fn in_own_group<'c>(api: Api<&str>, catalog: &'c Catalog) -> Option<&'c Kind> {
    served_namesakes(api.kind, catalog)
        .find(|kind| kind.group == api.group || api.group == ANY_GROUP)
}

/// Scores a kind higher the more its group resembles the written group.
fn closeness(group: &str, kind: &Kind) -> impl Ord + use<> {
    let labels = kind.group.rsplit('.').zip(group.rsplit('.'));
    let shared_end = labels.take_while(|(a, b)| a == b).count();
    let is_typo = typo_distance(group, &kind.group).is_some();
    (is_typo, shared_end > 1, kind.crd.is_none(), shared_end)
}

fn in_other_group<'c>(api: Api<&str>, catalog: &'c Catalog) -> Option<(Slip, &'c Kind)> {
    let was_built_in = history::matching(api).next().is_some();
    let kind = served_namesakes(api.kind, catalog)
        .filter(|kind| !was_built_in || kind.crd.is_none())
        .max_by_key(|kind| closeness(api.group, kind))?;
    let slip = if was_built_in {
        Slip::Moved
    } else if api.group.is_empty() {
        Slip::MissingGroup
    } else if !catalog.serves_group(api.group) && typo_distance(api.group, &kind.group).is_some() {
        Slip::TypoInGroup
    } else {
        Slip::OtherGroup
    };
    Some((slip, kind))
}

fn by_typo<'c>(api: Api<&str>, catalog: &'c Catalog) -> Option<(Slip, &'c Kind)> {
    if history::matching(api).next().is_some() {
        return None;
    }
    let mut candidates = Vec::new();
    for kind in catalog.kinds_in(api.group) {
        let distance = is_typo_of_kind(api.kind, &kind.name)
            .or_else(|| is_typo_of_kind(api.kind, &kind.plural));
        if let Some(distance) = distance
            && kind.serving("").is_some()
        {
            candidates.push((distance, kind));
        }
    }
    let (_, kind) = candidates
        .into_iter()
        .min_by_key(|(distance, _)| *distance)?;
    Some((Slip::TypoInKind, kind))
}
