//! Takes a review from its bytes, through its guard, to its answer.

use std::cell::LazyCell;

use super::{
    admission::{Admission, Deadline},
    reviewer::{Reviewer, Weight},
    services,
};
use crate::{
    catalog::{CRD, CrdChange},
    cluster::mirror::Scope,
    helm::{Record, Uninstall},
    judge::{Freshness, Guard, View},
    report::{admission::Outcome, text},
    webhook::{
        log,
        review::{NotAReview, Operation, Request},
    },
};

/// What is left to do after the first pass, which does no I/O.
#[allow(
    clippy::large_enum_variant,
    reason = "most reviews end in the large one"
)]
enum Next {
    Answer(Outcome),
    /// The write would be denied, or its CRDs seem old. With None, that rests on nothing that a fresh read could change.
    Recheck(Option<Box<Scope>>),
    HelmGuard(Record),
    Uninstall(Uninstall),
    CrdGuard(Box<CrdChange>),
    /// A Service or a namespace is deleted, and backs an API.
    ServiceDelete,
}

/// Judges, counts and logs a review, and returns the JSON to answer with.
pub async fn review(
    reviewer: &Reviewer,
    body: &[u8],
    deadline: Deadline,
) -> Result<Vec<u8>, NotAReview> {
    let admission = Admission::new(reviewer, deadline);
    let first_pass = || first_pass(&admission, body);
    let (request, next) = reviewer.compute(Weight::of(body), first_pass).await?;
    // The slow ways are boxed, or their size would be copied with every review.
    let outcome = match next {
        Next::Answer(outcome) => outcome,
        Next::Recheck(scope) => Box::pin(admission.recheck_write(&request, body, scope)).await?,
        Next::HelmGuard(record) => Box::pin(admission.guard_release(&request, record)).await,
        Next::Uninstall(release) => Box::pin(admission.note_uninstall(&request, release)).await,
        Next::CrdGuard(change) => Box::pin(admission.guard_crd(&request, *change)).await,
        Next::ServiceDelete => Box::pin(admission.warn_of_service_delete(&request)).await,
    };
    let guard = guard_for(&request);
    let duration = deadline.arrived.elapsed();
    reviewer
        .metrics
        .count_review(guard, &request, &outcome, duration);
    log::review(&request, &outcome);
    reviewer.denial_events.note(guard, &request, &outcome);
    Ok(request.answer(&outcome))
}

fn guard_for(request: &Request<'_>) -> Guard {
    let api = request.api();
    match (api.group, api.kind) {
        ("", "Secret" | "ConfigMap") => Guard::Helm,
        ("", "Service" | "Namespace") if request.operation == Operation::Delete => Guard::Crds,
        _ if api.is_same_kind(CRD) => Guard::Crds,
        _ => Guard::References,
    }
}

/// Returns the request without its object, so that no tree is kept while the review waits.
fn first_pass<'b>(
    admission: &Admission<'_>,
    body: &'b [u8],
) -> Result<(Request<'b>, Next), NotAReview> {
    let mut request = Request::parse(body)?;
    let next = next_step(admission, &request).unwrap_or_else(|| Next::Answer(Outcome::default()));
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

/// Returns None for a request that no guard judges.
fn next_step(admission: &Admission<'_>, request: &Request<'_>) -> Option<Next> {
    let guard = guard_for(request);
    let view = admission.live.view.load();
    let unknown = LazyCell::new(View::default);
    let view = match view.as_deref() {
        Some(view) => view,
        // A loss of data is told from the review and the objects alone.
        None if guard == Guard::Crds => &unknown,
        None => {
            let note = "not checked: what the cluster serves is not known yet.";
            return Some(Next::Answer(Outcome::note(note.into())));
        }
    };
    if !request.sub_resource.is_empty() {
        return None;
    }
    if guard == Guard::Crds {
        admission.note_dry_run_crd(request);
    }

    let judge = admission.judge(request, view, Freshness::Trusted);
    match (guard, request.operation) {
        (Guard::References, Operation::Create | Operation::Update) if judge.is_on(guard) => {
            let outcome = admission.ask_about_write(judge, request.holder()?, request.old_object());
            if !outcome.would_deny() && !outcome.may_be_stale {
                return Some(Next::Answer(outcome));
            }
            let scope = admission.scope_of(&request.namespace, &outcome);
            Some(Next::Recheck(scope.map(Box::new)))
        }
        // Only the record tells which namespace the release is in.
        (Guard::Helm, Operation::Create) if judge.is_on_anywhere(guard) => {
            Record::of(request.holder()?).map(Next::HelmGuard)
        }
        (Guard::Helm, Operation::Update) if judge.is_on_anywhere(Guard::Crds) => {
            Uninstall::of(request.holder()?).map(Next::Uninstall)
        }
        (Guard::Crds, Operation::Delete) if request.api().group.is_empty() => {
            let backs_an_api = !services::backed_by_deleted(request, &view.catalog).is_empty();
            backs_an_api.then_some(Next::ServiceDelete)
        }
        (Guard::Crds, Operation::Update | Operation::Delete) if judge.is_on_anywhere(guard) => {
            request.crd_change().map(Box::new).map(Next::CrdGuard)
        }
        _ => None,
    }
}
