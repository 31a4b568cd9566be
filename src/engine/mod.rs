//! From references to findings and verdicts. Every door comes through here; nothing here does I/O.

mod contract;
mod overrides;
pub mod policy;
mod resolve;
mod severity;
pub mod suggest;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod usage;

use std::{
    cell::LazyCell,
    collections::HashSet,
    hash::{BuildHasher, RandomState},
};

use crate::{
    api::Reason,
    catalog::Catalog,
    document::Document,
    references::{self, Holder, Reference, Role, RuleSet},
};
pub use overrides::{IGNORE, Ignored};
use policy::{Circumstances, Denial, Guard, Leniency, Mode, Policy, Verdict};
pub use resolve::Fault;

/// One reference that does not resolve.
pub struct Finding<'a> {
    pub reference: Reference<'a>,
    pub fault: Fault,
    pub verdict: Verdict,
}

impl Finding<'_> {
    pub fn reason(&self) -> Reason {
        self.fault.reason()
    }
}

#[derive(Clone, Copy)]
pub struct Engine<'a> {
    pub rules: &'a RuleSet,
    pub policy: &'a Policy,
    pub catalog: &'a Catalog,
}

impl<'a> Engine<'a> {
    /// The finding for a reference as it stands, whoever writes it.
    pub fn examine(self, reference: Reference<'a>) -> Option<Finding<'a>> {
        let fault = resolve::resolve(&reference, self.catalog)?;
        let verdict = severity::verdict(&reference, &fault, self)?;
        Some(Finding {
            reference,
            fault,
            verdict,
        })
    }

    /// The finding for the holder's own `apiVersion` and `kind`. No mode softens it, since the API server itself refuses.
    pub fn judge_own_type(
        self,
        holder: Holder<'a>,
        circumstances: &Circumstances<'_>,
    ) -> Option<Finding<'a>> {
        let mut finding = self.examine(Reference::to_itself(holder))?;
        let (api, helm_release, reason) = (holder.api, holder.helm_release(), finding.reason());
        let denial = Denial {
            guard: Guard::References,
            holder: api,
            helm_release,
            api,
            reason,
        };
        if finding.verdict == Verdict::Deny && self.policy.exempts(&denial, circumstances) {
            finding.verdict = Verdict::Lenient(Leniency::Exempt);
        }
        (!Ignored::of(holder, self.policy).covers(api)).then_some(finding)
    }

    /// Hands each finding of a holder to `sink`, without keeping any. `old` is only called for a denial.
    pub fn judge(
        self,
        holder: Holder<'a>,
        old: impl FnOnce() -> Option<Document>,
        circumstances: &Circumstances<'_>,
        sink: &mut dyn FnMut(Finding<'a>),
    ) {
        if holder.is_being_deleted()
            || self
                .policy
                .mode(Guard::References, circumstances.namespace_mode)
                == Mode::Off
        {
            return;
        }
        let ignored = Ignored::of(holder, self.policy);
        ignored
            .malformed()
            .filter_map(|item| self.examine(item))
            .for_each(&mut *sink);
        let old_denials = LazyCell::new(|| {
            Denials::of(
                old().as_ref().map(|old| Holder {
                    root: old.root(),
                    ..holder
                }),
                self,
            )
        });
        let has_controller = LazyCell::new(|| holder.has_controller());
        let helm_release = LazyCell::new(|| holder.helm_release());

        references::find(holder, self.rules, &mut |reference| {
            let Some(mut finding) = self.examine(reference) else {
                return;
            };
            let reference = &finding.reference;
            if ignored.covers(reference.api) {
                return;
            }
            if finding.verdict == Verdict::Deny {
                finding.verdict = if old_denials.include(reference) {
                    Verdict::Lenient(Leniency::OldFault)
                } else if circumstances.is_by_controller()
                    && (reference.role == Role::Owner || *has_controller)
                {
                    Verdict::Lenient(Leniency::ControllersWrite)
                } else {
                    let denial = Denial {
                        guard: Guard::References,
                        holder: holder.api,
                        helm_release: &helm_release,
                        api: reference.api,
                        reason: finding.reason(),
                    };
                    self.policy.decide(&denial, circumstances)
                };
            }
            if finding.verdict == Verdict::Lenient(Leniency::Unconfirmed) {
                finding.fault = Fault::Unconfirmed;
            }
            sink(finding);
        });
    }
}

/// The APIs for which an object would be denied, as hashes, since there can be a million.
pub struct Denials {
    hasher: RandomState,
    hashes: HashSet<u64>,
}

impl Denials {
    pub fn of(holder: Option<Holder<'_>>, engine: Engine<'_>) -> Self {
        let mut denials = Self {
            hasher: RandomState::new(),
            hashes: HashSet::new(),
        };
        if let Some(holder) = holder {
            references::find(holder, engine.rules, &mut |reference| {
                if let Some(finding) = engine
                    .examine(reference)
                    .filter(|finding| finding.verdict == Verdict::Deny)
                {
                    denials.hashes.insert(denials.hash(&finding.reference));
                }
            });
        }
        denials
    }

    fn hash(&self, reference: &Reference<'_>) -> u64 {
        self.hasher.hash_one((reference.api, reference.malformed))
    }

    pub fn include(&self, reference: &Reference<'_>) -> bool {
        self.hashes.contains(&self.hash(reference))
    }
}
