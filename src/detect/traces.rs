//! Finds the versions that live on in Helm's records, in writers and in clients.

use super::references::resolve;
use crate::{
    api::Api,
    catalog::{Catalog, history},
    finding::{Fate, Fault, Finding, Held, Impact, Lingering, Trace, Unresolved},
    helm::Revision,
    references::{Holder, Reference, field_managers, writers},
};

/// Something that may show traces of a version.
#[derive(Clone, Copy)]
pub enum Witness<'a> {
    /// An object of the manifest in that record.
    Recorded(Holder<'a>, &'a Revision),
    /// An object in the cluster.
    Stored(Holder<'a>),
    /// An empty object of a type that some client has asked for.
    Requested(Holder<'a>),
}

impl<'a> Witness<'a> {
    /// The object.
    pub fn holder(self) -> Holder<'a> {
        match self {
            Self::Recorded(holder, _) | Self::Stored(holder) | Self::Requested(holder) => holder,
        }
    }

    fn traces(self, now: &Catalog) -> Vec<(Reference<'a>, Trace<'a>)> {
        let itself = Reference::to_itself(self.holder());
        match self {
            Self::Recorded(_, revision) => vec![(itself, Trace::Record(revision))],
            Self::Requested(_) => vec![(itself, Trace::Client)],
            Self::Stored(holder) => {
                let mut traces = Vec::new();
                let mut writers = writers(holder);
                // Such an entry stops server-side apply, even if its writer has moved on.
                for entry in field_managers(holder).filter(|it| now.has_dropped(it.api)) {
                    if writers.iter().all(|writer| writer.api != entry.api) {
                        writers.push(entry);
                    }
                }
                for writer in writers {
                    let mut reference = itself.clone();
                    (reference.node, reference.api) = (writer.node, writer.api);
                    traces.push((reference, Trace::Writer(writer)));
                }
                traces
            }
        }
    }

    /// One finding for each trace that has a fate. `now` is the cluster, and `then` what it will be.
    fn findings(
        self,
        now: &Catalog,
        then: &'a Catalog,
        fate_of: impl Fn(&Reference<'a>, Trace<'a>) -> Option<Fate>,
    ) -> Vec<Finding<'a>> {
        let mut findings = Vec::new();
        for (reference, trace) in self.traces(now) {
            let Some(fate) = fate_of(&reference, trace) else {
                continue;
            };
            let lingering = Lingering {
                is_served_now: now.serves(reference.api),
                held: Held {
                    holder: self.holder(),
                    reference,
                },
                trace,
                fate,
            };
            // A writer or a client may be long gone. Helm reads its record at each upgrade.
            let impact = if lingering.is_lost() && lingering.is_read_by_upgrades() {
                Impact::Breaks
            } else {
                Impact::Advisory
            };
            let fault = Fault::Lingers(lingering);
            findings.push(Finding::new(fault, impact, then));
        }
        findings
    }
}

fn fate(reference: &Reference<'_>, trace: Trace<'_>, catalog: &Catalog) -> Option<Fate> {
    match resolve(reference, catalog) {
        None => history::is_retired(reference.api).then_some(Fate::Retired),
        // It was applied so, and client-go's mapper took it.
        Some(Unresolved::WrongCase(_)) => None,
        Some(Unresolved::Unanswered | Unresolved::Unknown)
            if !matches!(trace, Trace::Record(_)) =>
        {
            None
        }
        Some(why) => Some(Fate::Unresolved(why)),
    }
}

/// The traces of versions that `then` does not serve, or that are on their way out there.
pub fn going<'a>(witness: Witness<'a>, now: &Catalog, then: &'a Catalog) -> Vec<Finding<'a>> {
    witness.findings(now, then, |reference, trace| fate(reference, trace, then))
}

/// The writers of a version that `now` serves and `then` does not, of a kind that stays.
pub fn cut_off<'a>(holder: Holder<'a>, now: &Catalog, then: &'a Catalog) -> Vec<Finding<'a>> {
    let (group, kind) = (holder.api.group, holder.api.kind);
    if now.kinds(group, kind) == then.kinds(group, kind) || then.kinds(group, kind).is_empty() {
        return Vec::new();
    }
    Witness::Stored(holder).findings(now, then, |reference, trace| {
        let is_cut_off = now.serves(reference.api) && !then.serves(reference.api);
        fate(reference, trace, then).filter(|_| is_cut_off)
    })
}

/// The traces of `wanted`. Every object has a writer, so those count only for a named version.
pub fn uses_of<'a>(
    wanted: Api<&str>,
    witness: Witness<'a>,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    if wanted.version.is_empty() && matches!(witness, Witness::Stored(_)) {
        return Vec::new();
    }
    witness.findings(catalog, catalog, |reference, _| {
        wanted.covers(reference.api).then_some(Fate::Asked)
    })
}
