//! The CRD guard: which holders would a change to a CRD break?

use std::{cell::LazyCell, sync::Arc};

use crate::{
    api::{Reason, version},
    catalog::{CRD, Catalog, Kind},
    engine::{
        Denials, Engine, Finding, Ignored,
        policy::{Circumstances, Denial, Guard, Leniency, Policy, Verdict},
    },
    references::{self, Holder, Role},
};

const GARBAGE_COLLECTORS: [&str; 2] = [
    "system:serviceaccount:kube-system:generic-garbage-collector",
    "system:kube-controller-manager",
];

/// An update that stops serving a version, or a delete.
pub struct Change {
    pub before: Arc<Kind>,
    /// None for a delete.
    pub after: Option<Arc<Kind>>,
    helm_release: String,
    /// Why nothing about this change can deny.
    leniency: Option<&'static str>,
}

impl Change {
    /// None if the write takes nothing away, or has been told to go ahead.
    pub fn of(
        old: Holder<'_>,
        new: Option<Holder<'_>>,
        user: &str,
        policy: &Policy,
    ) -> Option<Self> {
        let before = Arc::new(Kind::from_crd(old.root, false)?);
        let after = match new {
            Some(new) => Some(Arc::new(Kind::from_crd(new.root, false)?)),
            None => None,
        };
        // By either order: v2alpha1 came out after v1, and v1 ranks above v2beta1.
        let is_ahead = |name: &str| {
            version::is_newer_than_all(name, before.served_names())
                || before
                    .served_names()
                    .all(|served| version::compare(name, served).is_gt())
        };
        let leniency = match &after {
            Some(after) if after.served_names().any(is_ahead) => {
                Some("the update brings a newer version")
            }
            None if GARBAGE_COLLECTORS.contains(&user) || old.owners().next().is_some() => {
                Some("the CRD has an owner")
            }
            _ => None,
        };
        let change = Self {
            before,
            after,
            helm_release: old.helm_release().into(),
            leniency,
        };
        let ignored = Ignored::of(new.unwrap_or(old), policy);
        let matters = change
            .lost_versions()
            .any(|version| !ignored.covers(change.before.at(version)));
        (matters && !old.is_being_deleted()).then_some(change)
    }

    pub fn lost_versions(&self) -> impl Iterator<Item = &str> {
        self.before.served_names().filter(|name| {
            self.after
                .as_ref()
                .is_none_or(|after| after.serving(name).is_none())
        })
    }

    /// The catalog before the change, and after it.
    pub fn catalogs(&self, current: &Catalog) -> (Catalog, Catalog) {
        let before = current.inventory().clone().with_crds([self.before.clone()]);
        let mut after = before.clone();
        after.kinds.retain(|kind| !Arc::ptr_eq(kind, &self.before));
        after.kinds.extend(self.after.clone());
        (Catalog::new(before), Catalog::new(after))
    }

    /// Hands `sink` each denial that the holder would newly get. `circumstances` has the holder's namespace.
    pub fn judge<'a>(
        &self,
        holder: Holder<'a>,
        (before, after): (Engine<'a>, Engine<'a>),
        circumstances: &Circumstances<'_>,
        sink: &mut dyn FnMut(Finding<'a>),
    ) {
        if holder.is_being_deleted() {
            return;
        }
        let ignored = Ignored::of(holder, after.policy);
        let standing = LazyCell::new(|| Denials::of(Some(holder), before));
        references::find(holder, after.rules, &mut |reference| {
            let Some(mut finding) = after
                .examine(reference)
                .filter(|finding| finding.verdict == Verdict::Deny)
            else {
                return;
            };
            let reference = &finding.reference;
            if standing.include(reference) || ignored.covers(reference.api) {
                return;
            }
            let decide = |holder_api| {
                let (helm_release, api, reason) = (
                    holder.helm_release(),
                    reference.api,
                    Reason::StillReferenced,
                );
                after.policy.decide(
                    &Denial {
                        guard: Guard::Crds,
                        holder: holder_api,
                        helm_release,
                        api,
                        reason,
                    },
                    circumstances,
                )
            };
            finding.verdict = match self
                .leniency
                .or_else(|| self.leniency_for(holder, reference.role))
            {
                Some(why) => Verdict::Lenient(Leniency::Because(why)),
                // An exemption may name either kind.
                None => decide(holder.api).max(decide(CRD)),
            };
            sink(finding);
        });
    }

    fn leniency_for(&self, holder: Holder<'_>, role: Role) -> Option<&'static str> {
        let is_delete = self.after.is_none();
        if holder.has_controller() {
            Some("a controller owns the holder")
        } else if !self.helm_release.is_empty() && holder.helm_release() == self.helm_release {
            // Helm changes and deletes CRDs before it gets to the release's custom resources.
            Some("the holder is in the CRD's own Helm release")
        } else if is_delete && (role == Role::Requirement || holder.api.group == self.before.group)
        {
            Some("this looks like an uninstall")
        } else if is_delete && role == Role::Owner {
            Some("the holder goes with its owner")
        } else {
            None
        }
    }
}
