//! Finds the versions that live on in Helm's records, in writers and in clients.

use super::references::resolve;
use crate::{
    api::Api,
    catalog::{Catalog, history},
    finding::{Fault, Finding, Held, Impact, Unresolved, UsageSource, VersionStatus, VersionUsage},
    helm::Revision,
    references::{Holder, Reference, field_managers, writers},
};

/// Something that may show traces of a version.
#[derive(Clone, Copy)]
pub enum Inspected<'a> {
    /// An object of the manifest in that record.
    Recorded(Holder<'a>, &'a Revision),
    /// An object in the cluster.
    Stored(Holder<'a>),
    /// An empty object of a type that some client has asked for.
    Requested(Holder<'a>),
}

impl<'a> Inspected<'a> {
    /// The object.
    pub fn holder(self) -> Holder<'a> {
        match self {
            Self::Recorded(holder, _) | Self::Stored(holder) | Self::Requested(holder) => holder,
        }
    }

    fn version_usage(self, then: &Catalog) -> Vec<(Reference<'a>, UsageSource<'a>)> {
        let itself = Reference::to_itself(self.holder());
        match self {
            Self::Recorded(_, revision) => vec![(itself, UsageSource::Record(revision))],
            Self::Requested(_) => vec![(itself, UsageSource::Client)],
            Self::Stored(holder) => {
                let mut version_usage = Vec::new();
                let mut writers = writers(holder);
                // Such an entry stops server-side apply, even if its writer has moved on.
                for entry in field_managers(holder).filter(|it| then.has_dropped(it.api)) {
                    if writers.iter().all(|writer| writer.api != entry.api) {
                        writers.push(entry);
                    }
                }
                for writer in writers {
                    let mut reference = itself.clone();
                    (reference.node, reference.api) = (writer.node, writer.api);
                    version_usage.push((reference, UsageSource::Writer(writer)));
                }
                version_usage
            }
        }
    }

    /// One finding for each trace that has a fate. `now` is the cluster, and `then` what it will be.
    fn findings(
        self,
        now: &Catalog,
        then: &'a Catalog,
        status_of: impl Fn(&Reference<'a>, UsageSource<'a>) -> Option<VersionStatus>,
    ) -> Vec<Finding<'a>> {
        let mut findings = Vec::new();
        for (reference, source) in self.version_usage(then) {
            let Some(status) = status_of(&reference, source) else {
                continue;
            };
            let api = reference.api;
            let is_in_managed_fields = matches!(self, Self::Stored(holder) if field_managers(holder).any(|it| it.api == api));
            let kind_now = now.kinds(api.group, api.kind).first();
            let usage = VersionUsage {
                breaks_apply_in: kind_now
                    .filter(|kind| {
                        is_in_managed_fields && kind.defines(api.version) && then.has_dropped(api)
                    })
                    .cloned(),
                is_served_now: now.serves(reference.api),
                held: Held {
                    holder: self.holder(),
                    reference,
                },
                source,
                status,
                strands_release: false,
            };
            // A writer or a client may be long gone. Helm reads its record at each upgrade.
            let impact = if usage.breaks_apply_in.is_some()
                || usage.is_lost() && usage.is_read_by_upgrades()
            {
                Impact::Breaks
            } else {
                Impact::Advisory
            };
            let fault = Fault::UsesVersion(usage);
            findings.push(Finding::new(fault, impact, then));
        }
        findings
    }
}

fn status(
    reference: &Reference<'_>,
    source: UsageSource<'_>,
    catalog: &Catalog,
) -> Option<VersionStatus> {
    match resolve(reference, catalog) {
        None => history::is_retired(reference.api).then_some(VersionStatus::Retired),
        // It was applied so, and client-go's mapper took it.
        Some(Unresolved::WrongCase(_)) => None,
        Some(Unresolved::Unanswered | Unresolved::Unknown)
            if !matches!(source, UsageSource::Record(_)) =>
        {
            None
        }
        Some(why) => Some(VersionStatus::Unresolved(why)),
    }
}

/// The traces of versions that `then` does not serve, or that are on their way out there.
pub fn going<'a>(inspected: Inspected<'a>, now: &Catalog, then: &'a Catalog) -> Vec<Finding<'a>> {
    inspected.findings(now, then, |reference, source| {
        status(reference, source, then)
    })
}

/// The writers of a version that `now` serves and `then` does not, of a kind that stays.
pub fn cut_off<'a>(holder: Holder<'a>, now: &Catalog, then: &'a Catalog) -> Vec<Finding<'a>> {
    let (group, kind) = (holder.api.group, holder.api.kind);
    if now.kinds(group, kind) == then.kinds(group, kind) || then.kinds(group, kind).is_empty() {
        return Vec::new();
    }
    let mut findings = Inspected::Stored(holder).findings(now, then, |reference, source| {
        let api = reference.api;
        let is_cut_off =
            now.serves(api) && !then.serves(api) || then.has_dropped(api) && !now.has_dropped(api);
        status(reference, source, then).filter(|_| is_cut_off)
    });
    for finding in &mut findings {
        if let Fault::UsesVersion(usage) = &mut finding.fault
            && matches!(usage.source, UsageSource::Writer(writer) if writer.is_helm())
            && usage.is_served_now
            && !holder.helm_release().is_empty()
        {
            usage.strands_release = true;
            finding.impact = Impact::Breaks;
        }
    }
    findings
}

/// The traces of `wanted`. Every object has a writer, so those count only for a named version.
pub fn uses_of<'a>(
    wanted: Api<&str>,
    inspected: Inspected<'a>,
    catalog: &'a Catalog,
) -> Vec<Finding<'a>> {
    if wanted.version.is_empty() && matches!(inspected, Inspected::Stored(_)) {
        return Vec::new();
    }
    inspected.findings(catalog, catalog, |reference, _| {
        wanted.covers(reference.api).then_some(VersionStatus::Asked)
    })
}
