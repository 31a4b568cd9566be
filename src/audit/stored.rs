//! Reads the objects of the CRDs that change, and asks the judge about each. The CRD guard, the Helm
//! guard, `check` and `audit --after` all use it, so they agree on what would be lost.

use std::time::Duration;

use futures::{StreamExt, stream};
use hyper::StatusCode;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::{
    catalog::{CrdChange, ObjectCount, Reading, Transition},
    cluster::{
        ApiError, Cluster,
        holders::{CONCURRENT_READS, Depth, until},
    },
    detect::data_loss::is_lost_with_crd,
    helm::Release,
    judge::{Judge, Judgement, Question},
    references::Holder,
};

const NAMES_SHOWN: usize = 3;
const RETRY: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub struct StoredObjects<'a> {
    pub cluster: &'a Cluster,
    /// An empty namespace means all namespaces.
    pub namespace: &'a str,
    pub deadline: Option<Instant>,
    /// Until then, a right that is missing may be about to be granted.
    pub retry_forbidden_until: Option<Instant>,
}

impl<'a> StoredObjects<'a> {
    /// Reads all namespaces, without a deadline.
    pub fn of(cluster: &'a Cluster) -> Self {
        Self {
            cluster,
            namespace: "",
            deadline: None,
            retry_forbidden_until: None,
        }
    }

    /// Hands the judgements about single objects to `take`, and fills in the object count of each change.
    pub async fn judge(
        self,
        judge: Judge<'_>,
        transition: &mut Transition<'_>,
        release: Option<&Release>,
        take: impl FnMut(&Judgement<'_>) + Send,
    ) {
        let take = Mutex::new(take);
        let reads: Vec<_> = transition
            .changes
            .iter()
            .map(|change| self.read(judge, change, transition, release, &take))
            .collect();
        let counts: Vec<ObjectCount> = stream::iter(reads)
            .buffered(CONCURRENT_READS)
            .collect()
            .await;
        for (change, count) in transition.changes.iter_mut().zip(counts) {
            change.count = count;
        }
    }

    async fn read(
        self,
        judge: Judge<'_>,
        change: &CrdChange,
        transition: &Transition<'_>,
        release: Option<&Release>,
        take: &Mutex<impl FnMut(&Judgement<'_>) + Send>,
    ) -> ObjectCount {
        let mut count = ObjectCount::default();
        let kind = &change.before;
        if !change.needs_objects() {
            return count;
        }
        if kind.version_to_list().is_none() && kind.refusal().is_none() {
            count.reading = Reading::Failed("the CRD serves no version".into());
            return count;
        }
        let depth = match (&change.after, release) {
            (None, _) => Depth::Metadata,
            (Some(_), None) => Depth::Object,
            (Some(_), Some(_)) => Depth::FieldSets,
        };
        let mut visit = |object: Holder<'_>| {
            if is_lost_with_crd(object, change, release) {
                count.objects += 1;
                if count.names.len() < NAMES_SHOWN {
                    count.names.push(name_of(object));
                }
            } else if change.after.is_some() {
                let mut take = take.lock();
                let question = Question::Stored(object, change, transition, release);
                judge.ask(question).for_each(|judgement| take(&judgement));
            }
        };
        let namespace = if kind.namespaced { self.namespace } else { "" };
        let result = loop {
            let listing = self.cluster.visit_kind(kind, namespace, depth, &mut visit);
            match until(self.deadline, listing).await {
                Err(error) if self.may_be_granted(&error) => sleep(RETRY).await,
                result => break result,
            }
        };
        count.reading = match result {
            Ok(()) if namespace.is_empty() => Reading::Whole,
            Ok(()) => Reading::NotTried,
            Err(error) if error.is(StatusCode::FORBIDDEN) => Reading::Forbidden,
            Err(error) => Reading::Failed(error.to_string()),
        };
        count
    }

    fn may_be_granted(self, error: &ApiError) -> bool {
        error.is(StatusCode::FORBIDDEN)
            && self
                .retry_forbidden_until
                .is_some_and(|end| Instant::now() < end)
    }
}

fn name_of(object: Holder<'_>) -> String {
    match object.metadata("namespace") {
        "" => object.metadata("name").into(),
        namespace => format!("{namespace}/{}", object.metadata("name")),
    }
}
