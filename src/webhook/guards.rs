//! Fetches the evidence that the Helm guard and the CRD guard judge by.

use tokio::time::timeout_at;

use super::{
    review::Request,
    reviewer::{Patience, Reviewer},
};
use crate::{
    api::Reason,
    cluster::holders::{Listing, already_runs},
    engine::policy::{Circumstances, Guard},
    guards::{
        crd::Change,
        helm::{self, HelmFinding, Record, Release},
    },
    report::{self, admission::Outcome, text},
};

const TOO_BUSY: &str = "not checked: too many reviews of this sort at once.";

impl Reviewer {
    pub(super) async fn guard_release(
        &self,
        request: &Request<'_>,
        record: Record,
        patience: Patience,
    ) -> Outcome {
        let Ok(_turn) = timeout_at(patience.until_percent(50), self.helm_reviews.acquire()).await
        else {
            return Outcome::note(TOO_BUSY.into());
        };
        let mut release = match self
            .compute(helm::MAX_BYTES, || {
                helm::read(&record, self.config.policy.allow_overrides)
            })
            .await
        {
            Ok(release) => release,
            Err(error) => {
                return Outcome::note(format!(
                    "this Helm release record was not checked: {error}."
                ));
            }
        };
        // `helm install` has made the CRDs of crds/ a moment ago.
        self.live.publish();
        let outcome = self.judge_release(request, &release, false);
        if !outcome.would_deny() {
            return outcome;
        }
        let view = self.live.view.load_full();
        let runs = async {
            let Some((cluster, view)) = self.live.cluster().zip(view.as_ref()) else {
                return Some(false);
            };
            timeout_at(
                patience.until_percent(60),
                already_runs(cluster, &view.catalog, &release, &request.namespace),
            )
            .await
            .ok()?
            .ok()
        };
        let (is_confirmed, runs) = futures::join!(self.confirm(patience), runs);
        release.already_runs = runs == Some(true);
        let is_confirmed = is_confirmed && runs.is_some();
        let outcome = self.judge_release(request, &release, !is_confirmed);
        self.metrics
            .count_recheck(is_confirmed, outcome.would_deny());
        outcome
    }

    fn judge_release(
        &self,
        request: &Request<'_>,
        release: &Release,
        unconfirmed: bool,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        let Some(view) = self.live.view.load_full() else {
            return outcome;
        };
        let circumstances = Circumstances {
            unconfirmed,
            ..self.circumstances(request, &view, Guard::Helm)
        };
        let after = release.catalog_after(&view.catalog);
        let catalog = after.as_ref().unwrap_or(&view.catalog);
        release.judge(
            self.config.engine(catalog),
            &circumstances,
            &mut |finding| {
                let (verdict, reason, api) = match &finding {
                    HelmFinding::Requirement(_, finding) => {
                        (finding.verdict, finding.reason(), finding.reference.api)
                    }
                    HelmFinding::MissingVersion(missing) => (
                        missing.verdict,
                        Reason::CrdOutdated,
                        missing.in_chart.at(missing.version),
                    ),
                };
                outcome.add(verdict, reason, api, || {
                    report::helm::entry(&finding, release, catalog)
                });
            },
        );
        outcome.headline = report::helm::headline(release, outcome.denial_count);
        outcome.set_bypass(
            self.config.policy.allow_overrides,
            report::helm::bypass(release, &outcome.denials),
        );
        outcome
    }

    pub(super) async fn guard_crd(
        &self,
        request: &Request<'_>,
        change: Change,
        patience: Patience,
    ) -> Outcome {
        let Some(cluster) = self.live.cluster() else {
            return Outcome::note(
                "not checked: a snapshot does not tell what still depends on this CRD.".into(),
            );
        };
        let Ok(_turn) = timeout_at(patience.until_percent(50), self.crd_reviews.acquire()).await
        else {
            return Outcome::note(TOO_BUSY.into());
        };
        // A kind of holder may be as new as its objects.
        let is_confirmed = timeout_at(patience.until_percent(30), self.live.confirm())
            .await
            .unwrap_or(false);
        let mut outcome = Outcome::default();
        let Some(view) = self.live.view.load_full() else {
            return outcome;
        };
        let (before, after) = change.catalogs(&view.catalog);
        let engines = (self.config.engine(&before), self.config.engine(&after));
        let of_write = self.circumstances(request, &view, Guard::Crds);

        let mut own_objects = 0;
        let listing = Listing {
            deadline: Some(patience.until_percent(80)),
            ..Listing::new(cluster, &before, &self.config.rules)
        };
        let gaps = listing.visit(|holder| {
            own_objects += usize::from(change.before.at(holder.api.version) == holder.api);
            let namespace = holder.metadata("namespace");
            let circumstances = Circumstances {
                namespace,
                namespace_mode: view.namespace_mode(namespace),
                ..of_write
            };
            change.judge(holder, engines, &circumstances, &mut |finding| {
                let entry = || report::crd::still_referenced(&finding, holder, &change);
                outcome.add(
                    finding.verdict,
                    Reason::StillReferenced,
                    finding.reference.api,
                    entry,
                );
            });
        });
        let gaps = gaps.await;

        if change.after.is_none() && own_objects > 0 {
            let objects = text::count(
                own_objects,
                &format!("{} object", text::clean(&change.before.name)),
            );
            outcome.notes.push(format!(
                "deleting CRD {} also deletes {objects}.",
                text::clean(&change.before.resource())
            ));
        }
        outcome.notes.extend(report::crd::not_checked(&gaps));
        outcome.notes.extend((!is_confirmed).then(|| {
            "the list of kinds could not be read afresh, so a new one may be left out.".into()
        }));
        outcome.headline = report::crd::headline(&change, outcome.denial_count);
        outcome.set_bypass(
            self.config.policy.allow_overrides,
            report::crd::BYPASS.into(),
        );
        outcome
    }
}
