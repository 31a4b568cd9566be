//! Guesses which served kind a reference was meant to name.

use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, history},
};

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
    /// Always served.
    pub version: &'c str,
}

impl<'c> Suggestion<'c> {
    pub fn api(&self) -> Api<&'c str> {
        self.kind.at(self.version)
    }
}

/// How many slips of the finger turn one into the other, if few enough to be likely.
fn typo_distance(written: &str, real: &str) -> Option<usize> {
    let allowed = if real.len() < 6 { 1 } else { 2 };
    let distance =
        || strsim::osa_distance(&written.to_ascii_lowercase(), &real.to_ascii_lowercase());
    (written.len().abs_diff(real.len()) <= allowed)
        .then(distance)
        .filter(|distance| *distance <= allowed)
}

/// `TCPRoute` is no typo of `UDPRoute`, nor `Role` of `Rule`: a word that differs in its initial is another word.
fn is_typo_of_kind(written: &str, real: &str) -> Option<usize> {
    let initials = |name: &str| {
        name.bytes()
            .filter(u8::is_ascii_uppercase)
            .collect::<Vec<u8>>()
    };
    let distance = typo_distance(written, real)?;
    let (mut written, mut real) = (initials(written), initials(real));
    written.sort_unstable();
    real.sort_unstable();
    (written.len() != real.len() && distance == 1 || written == real || written.is_empty())
        .then_some(distance)
}

pub fn suggest<'c>(written: Api<&str>, catalog: &'c Catalog) -> Option<Suggestion<'c>> {
    let api = written.with_version_outside_group();
    let namesakes = || {
        catalog
            .kinds_called(api.kind)
            .iter()
            .map(AsRef::as_ref)
            .filter(|k: &&Kind| k.serving("").is_some())
    };
    let in_own_group = || {
        let kind = namesakes().find(|kind| kind.group == api.group || api.group == ANY_GROUP)?;
        Some((
            if api != written {
                Slip::VersionInGroup
            } else {
                Slip::Plural
            },
            kind,
        ))
    };
    let in_other_group = || {
        let was_built_in = history::matching(api).next().is_some();
        let closeness = |kind: &&Kind| {
            let shared_end = kind
                .group
                .rsplit('.')
                .zip(api.group.rsplit('.'))
                .take_while(|(a, b)| a == b)
                .count();
            (
                typo_distance(api.group, &kind.group).is_some(),
                shared_end > 1,
                kind.crd.is_none(),
                shared_end,
            )
        };
        let kind = namesakes()
            .filter(|kind| !was_built_in || kind.crd.is_none())
            .max_by_key(closeness)?;
        let slip = match api.group {
            _ if was_built_in => Slip::Moved,
            "" => Slip::MissingGroup,
            group
                if !catalog.serves_group(group) && typo_distance(group, &kind.group).is_some() =>
            {
                Slip::TypoInGroup
            }
            _ => Slip::OtherGroup,
        };
        Some((slip, kind))
    };
    let by_typo = || {
        let served = catalog
            .kinds_in(api.group)
            .iter()
            .filter(|kind| kind.serving("").is_some());
        let distance = |kind: &Kind| {
            is_typo_of_kind(api.kind, &kind.name)
                .or_else(|| is_typo_of_kind(api.kind, &kind.plural))
        };
        let (_, kind) = served
            .filter_map(|kind| Some((distance(kind)?, kind)))
            .min_by_key(|(distance, _)| *distance)?;
        history::matching(api)
            .next()
            .is_none()
            .then_some((Slip::TypoInKind, kind.as_ref()))
    };
    let (slip, kind) = in_own_group().or_else(in_other_group).or_else(by_typo)?;
    let as_written = kind
        .serving(api.version)
        .filter(|version| !version.deprecated && !api.version.is_empty());
    let version = as_written
        .map(|version| version.name.as_str())
        .or_else(|| kind.best_version())?;
    Some(Suggestion {
        slip,
        kind,
        version,
    })
}
