//! Looks at one review, and looks again after a fresh read if it would be denied.

use std::{cell::LazyCell, sync::Arc};

use tokio::time::{Instant, timeout_at};

use super::{
    review::{NotAReview, Operation, Request},
    reviewer::{Deadline, Reviewer, Weight},
};
use crate::{
    catalog::{CRD, CrdChange, CustomKinds, Detail, Kind},
    clock::today,
    cluster::mirror::Scope,
    helm::{Record, Uninstall},
    judge::{Config, Freshness, Guard, Judge, Question, RequestContext, Stage, View},
    references::Holder,
    report::{
        admission::{Outcome, Reviewed},
        text,
    },
};

/// Whether the cluster has been read afresh for this review.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    First,
    Second(Freshness),
}

/// What a look at a review, without any I/O, comes to.
#[allow(
    clippy::large_enum_variant,
    reason = "most reviews end in the large one"
)]
pub(super) enum Next {
    Answer(Outcome),
    /// It would be denied. With None, this look needs no fresh read.
    Recheck(Option<Box<Scope>>),
    HelmGuard(Record),
    Uninstall(Uninstall),
    CrdGuard(Box<CrdChange>),
}

impl Next {
    fn allow() -> Self {
        Self::Answer(Outcome::default())
    }
}

/// One review. It keeps to the config that it began with.
pub(super) struct Admission<'r> {
    pub reviewer: &'r Reviewer,
    pub config: Arc<Config>,
    pub deadline: Deadline,
}

/// The guard that a request is for.
pub(super) fn guard_for(request: &Request<'_>) -> Guard {
    let api = request.api();
    match (api.group, api.kind) {
        ("", "Secret" | "ConfigMap") => Guard::Helm,
        _ if api.is_same_kind(CRD) => Guard::Crds,
        _ => Guard::References,
    }
}

/// A read that is refused the CRDs falls back on discovery, which lags behind them.
fn may_lack_new_crds(view: &View) -> bool {
    view.catalog.inventory().custom_kinds == CustomKinds::FromDiscovery
}

impl Admission<'_> {
    /// Nothing is denied until what that rests on has been read afresh: a CRD may be a moment old.
    pub(super) async fn recheck(
        &self,
        body: &[u8],
        scope: Option<Box<Scope>>,
    ) -> Result<Outcome, NotAReview> {
        let is_read = scope.is_some();
        let (request, outcome) = self.look_again(body, scope.map(|scope| *scope)).await?;
        // The first look was lenient, and the namespace's mode has changed or become known since.
        if !is_read && let Some(scope) = self.scope_of(&request.namespace, &outcome) {
            return Ok(self.look_again(body, Some(scope)).await?.1);
        }
        Ok(outcome)
    }

    async fn look_again<'b>(
        &self,
        body: &'b [u8],
        scope: Option<Scope>,
    ) -> Result<(Request<'b>, Outcome), NotAReview> {
        let is_read = scope.is_some();
        let freshness = self.confirm(scope, self.deadline.until_percent(60)).await;
        let (request, next) = self
            .reviewer
            .compute(Weight::of(body), || {
                self.read_and_look(body, Pass::Second(freshness))
            })
            .await?;
        let outcome = match next {
            Next::Answer(outcome) => outcome,
            // Only a first look leads to these.
            Next::Recheck(_) | Next::HelmGuard(_) | Next::Uninstall(_) | Next::CrdGuard(_) => {
                Outcome::default()
            }
        };
        if is_read {
            self.reviewer.metrics.count_recheck(freshness, &outcome);
        }
        Ok((request, outcome))
    }

    /// What to read before those findings deny. A write that goes through anyway does not wait.
    pub(super) fn scope_of(&self, namespace: &str, outcome: &Outcome) -> Option<Scope> {
        let to_refresh = &outcome.to_refresh;
        // One `kubectl apply` can bring a namespace with its mode label, and then its objects.
        let may_change = !to_refresh.is_empty() || self.reviewer.live.is_new_namespace(namespace);
        (outcome.denial_count > 0 && may_change)
            .then(|| Scope::of_write(to_refresh.clone(), namespace))
    }

    /// Waits for a fresh read of `scope`. Without one, takes up what the watches have seen.
    pub(super) async fn confirm(&self, scope: Option<Scope>, deadline: Instant) -> Freshness {
        let Some(scope) = scope else {
            self.reviewer.live.publish();
            return Freshness::Trusted;
        };
        match timeout_at(deadline, self.reviewer.live.confirm(scope)).await {
            Ok(true) => Freshness::Trusted,
            Ok(false) | Err(_) => Freshness::Failed,
        }
    }

    /// What a fresh read is worth for the view that is judged, which a later read may have made.
    pub(super) fn freshness_of(&self, view: &View, read: Freshness) -> Freshness {
        match self.reviewer.live.cluster() {
            Some(_) if may_lack_new_crds(view) => Freshness::Failed,
            _ => read,
        }
    }

    /// The judge for this request.
    pub(super) fn judge<'a>(
        &'a self,
        request: &'a Request<'_>,
        view: &'a View,
        freshness: Freshness,
    ) -> Judge<'a> {
        let context = RequestContext {
            user: request.user(),
            field_manager: request.field_manager(),
            namespace: &request.namespace,
            today: today(),
            stage: if request.is_dry_run() {
                Stage::DryRun
            } else {
                Stage::Write
            },
            freshness,
        };
        Judge {
            config: &self.config,
            view,
            context,
        }
    }

    /// No tree is kept while waiting, so a second look reads the body again.
    pub(super) fn read_and_look<'b>(
        &self,
        body: &'b [u8],
        look: Pass,
    ) -> Result<(Request<'b>, Next), NotAReview> {
        let mut request = Request::parse(body)?;
        let next = self.look(&request, look);
        if !matches!(next, Next::Answer(_)) {
            request.note_identity();
        }
        if let Next::CrdGuard(change) = &next {
            request.identity.uid = text::cut(change.before.uid(), 64);
            // A delete of a whole collection has no name.
            request.name = change.before.resource().into();
        }
        request.object = None;
        Ok((request, next))
    }

    fn look(&self, request: &Request<'_>, look: Pass) -> Next {
        let (guard, view) = (guard_for(request), self.reviewer.live.view.load());
        let unknown = LazyCell::new(View::default);
        let view = match view.as_deref() {
            Some(view) => view,
            // A loss of data is told from the review and the objects alone.
            None if guard == Guard::Crds => &unknown,
            None => {
                let note = "not checked: what the cluster serves is not known yet.";
                return Next::Answer(Outcome::note(note.into()));
            }
        };
        if !request.sub_resource.is_empty() {
            return Next::allow();
        }
        if guard == Guard::Crds {
            self.note_dry_run_crd(request);
        }

        let judge = self.judge(request, view, Freshness::Trusted);
        let next = match (guard, request.operation) {
            (Guard::References, Operation::Create | Operation::Update) if judge.is_on(guard) => {
                request
                    .holder()
                    .map(|holder| self.look_at_write(request, holder, judge, look))
            }
            // Only the record tells which namespace the release is in.
            (Guard::Helm, Operation::Create) if judge.is_on_anywhere(guard) => {
                request.holder().and_then(Record::of).map(Next::HelmGuard)
            }
            (Guard::Helm, Operation::Update) if judge.is_on_anywhere(Guard::Crds) => request
                .holder()
                .and_then(Uninstall::of)
                .map(Next::Uninstall),
            (Guard::Crds, Operation::Update | Operation::Delete) if judge.is_on_anywhere(guard) => {
                request.crd_change().map(Box::new).map(Next::CrdGuard)
            }
            _ => None,
        };
        next.unwrap_or_else(Next::allow)
    }

    fn note_dry_run_crd(&self, request: &Request<'_>) {
        if request.is_dry_run()
            && let Some(crd) = request.holder()
            && let Some(kind) = Kind::from_crd(crd.root, Detail::Versions)
        {
            self.reviewer
                .dry_run_crds
                .note(request.user(), kind, Instant::now());
        }
    }

    fn look_at_write(
        &self,
        request: &Request<'_>,
        holder: Holder<'_>,
        judge: Judge<'_>,
        look: Pass,
    ) -> Next {
        let question = Question::Write(holder, request.old_object());
        let Pass::Second(freshness) = look else {
            let outcome: Outcome = judge.ask(question).collect();
            return if outcome.would_deny() {
                Next::Recheck(self.scope_of(&request.namespace, &outcome).map(Box::new))
            } else {
                Next::Answer(outcome)
            };
        };

        let freshness = self.freshness_of(judge.view, freshness);
        let with_dry_runs = self.view_with_dry_run_crds(request, judge.view);
        let judge = self.judge(
            request,
            with_dry_runs.as_ref().unwrap_or(judge.view),
            freshness,
        );
        let mut outcome: Outcome = judge.ask(question).collect();
        outcome.frame(Reviewed::Write(holder), &self.config.policy);
        Next::Answer(outcome)
    }

    /// None unless this is a dry run, and its user has just written CRDs in dry runs.
    fn view_with_dry_run_crds(&self, request: &Request<'_>, view: &View) -> Option<View> {
        if !request.is_dry_run() {
            return None;
        }
        let crds = self
            .reviewer
            .dry_run_crds
            .of(request.user(), Instant::now());
        (!crds.is_empty()).then(|| View {
            catalog: view.catalog.with_crds(crds),
            namespace_modes: view.namespace_modes.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use serde_json::json;

    use super::*;
    use crate::{
        catalog::{Catalog, Inventory},
        cluster::{Cluster, live::Live},
        helm::{self, Release},
        judge::NamespaceModes,
        testing::{cart, catalog_with, config, crd, document, holder},
        webhook::metrics::Metrics,
    };

    /// Nobody keeps its view current, so no fresh read is ever answered.
    fn reviewer(custom_kinds: CustomKinds) -> Reviewer {
        let address = "http://127.0.0.1:1";
        let live = Live::of(Cluster {
            client: kube::Config::new(address.parse().unwrap())
                .try_into()
                .unwrap(),
            name: "idle".into(),
            address: address.into(),
        });
        live.view.store(Some(Arc::new(View {
            catalog: Catalog::new(Inventory {
                custom_kinds,
                ..catalog_with(Vec::new()).inventory().clone()
            }),
            namespace_modes: NamespaceModes::Known(Default::default()),
        })));
        Reviewer::new(config(""), live, Metrics::new().unwrap())
    }

    fn admission(reviewer: &Reviewer) -> Admission<'_> {
        Admission {
            reviewer,
            config: reviewer.config.load_full(),
            deadline: Deadline {
                arrived: Instant::now(),
                timeout: Duration::ZERO,
            },
        }
    }

    fn review() -> String {
        let metadata = json!({"name": "a", "annotations": {"gvkguard.io/requires": "new.example.org/v1/Thing"}});
        json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
            "uid": "1", "kind": {"group": "apps", "version": "v1", "kind": "Deployment"},
            "namespace": "shop", "operation": "CREATE", "userInfo": {"username": "ann"},
            "object": {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata},
        }})
        .to_string()
    }

    #[tokio::test]
    async fn a_denial_that_only_the_second_look_finds_waits_for_a_read() {
        let reviewer = reviewer(CustomKinds::FromCrds);
        let outcome = admission(&reviewer)
            .recheck(review().as_bytes(), None)
            .await;
        let outcome = outcome.ok().unwrap();
        assert_eq!((outcome.denial_count, outcome.warning_count), (0, 1));
    }

    #[tokio::test]
    async fn so_does_that_of_a_release() {
        let (reviewer, review) = (reviewer(CustomKinds::FromCrds), review());
        let (admission, request) = (
            admission(&reviewer),
            Request::parse(review.as_bytes()).unwrap(),
        );
        let spec = "{ref: {apiVersion: new.example.org/v1, kind: Thing, name: a}}";
        let mut release = Release::new("shop".into(), helm::Operation::Install);
        release.add(holder(&document(&cart("", spec))), &admission.config.rules);
        let lenient = View {
            catalog: catalog_with(vec![crd("new.example.org", "Thing", "v1", "", "")]),
            ..View::default()
        };
        let first = admission.judge(&request, &lenient, Freshness::Trusted);

        let outcome = admission
            .recheck_release(&request, release, first, None)
            .await;
        assert_eq!((outcome.denial_count, outcome.warning_count), (0, 1));
    }

    #[tokio::test]
    async fn a_read_does_not_confirm_a_later_view_that_lacks_the_crds() {
        for (custom_kinds, denials) in [(CustomKinds::FromCrds, 1), (CustomKinds::FromDiscovery, 0)]
        {
            let (reviewer, review) = (reviewer(custom_kinds), review());
            let look = Pass::Second(Freshness::Trusted);
            let Ok((_, Next::Answer(outcome))) =
                admission(&reviewer).read_and_look(review.as_bytes(), look)
            else {
                panic!("a second look must answer");
            };
            assert_eq!(outcome.denial_count, denials);
        }
    }
}
