//! Shares one pass over the cluster's holders among the changes to CRDs that wait for one.
//!
//! Helm deletes all CRDs of a release at once, and each pass lists every custom kind.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{sync::OnceCell, time::Instant};

use crate::{
    api::Api,
    catalog::CrdChange,
    cluster::{holders::Listing, live::Live},
    detect::dependents::may_depend_on,
    document::Document,
    knowledge::RuleSet,
    references::Holder,
    report::Gap,
};

/// The holders stay in memory until their reviews are answered, at 32 bytes a value.
const MAX_KEPT_VALUES: usize = 500_000;

/// A pass that ends at the deadline gets this long to hand over what it has.
const GRACE: Duration = Duration::from_millis(200);

/// The holders that may depend on what some changes take away.
#[derive(Default)]
pub(super) struct Scan {
    holders: Vec<(Api, Document)>,
    pub gaps: Vec<Gap>,
}

impl Scan {
    fn cut_short() -> Self {
        Self {
            holders: Vec::new(),
            gaps: vec![Gap::failed(
                "all that was left".into(),
                &"the pass was cut short",
            )],
        }
    }

    pub fn holders(&self) -> impl Iterator<Item = Holder<'_>> {
        self.holders.iter().map(|(api, document)| Holder {
            api: api.borrowed(),
            root: document.root(),
        })
    }
}

/// The changes that share the next pass, and the place for its result.
#[derive(Default)]
struct Batch {
    changes: Vec<CrdChange>,
    scan: Arc<OnceCell<Arc<Scan>>>,
}

/// One pass is under way, and one is queued.
#[derive(Default)]
pub(super) struct HolderScans {
    queued: Mutex<Batch>,
    running: tokio::sync::Mutex<()>,
}

impl HolderScans {
    /// Waits for a pass that begins after this call. It ends by the deadline of the first who waits.
    pub async fn scan(
        &self,
        changes: &[CrdChange],
        live: &Live,
        rules: &RuleSet,
        deadline: Instant,
    ) -> Arc<Scan> {
        let place = {
            let mut batch = self.queued.lock();
            batch.changes.extend_from_slice(changes);
            batch.scan.clone()
        };
        let pass = async || {
            let _turn = self.running.lock().await;
            let is_queued = Arc::ptr_eq(&self.queued.lock().scan, &place);
            if !is_queued {
                // The review that began this pass has been given up.
                return Arc::new(Scan::cut_short());
            }
            let batch = std::mem::take(&mut *self.queued.lock());
            Arc::new(list(&batch.changes, live, rules, deadline).await)
        };
        match tokio::time::timeout_at(deadline + GRACE, place.get_or_init(pass)).await {
            Ok(scan) => scan.clone(),
            Err(_) => Arc::new(Scan::cut_short()),
        }
    }
}

async fn list(changes: &[CrdChange], live: &Live, rules: &RuleSet, deadline: Instant) -> Scan {
    let (Some(cluster), Some(view)) = (live.cluster(), live.view.load_full()) else {
        return Scan::cut_short();
    };
    let listing = Listing {
        deadline: Some(deadline),
        ..Listing::new(cluster, &view.catalog, rules)
    };
    let mut holders = Vec::new();
    let mut values = 0;
    let unread = listing
        .visit(|holder| {
            if values <= MAX_KEPT_VALUES && may_depend_on(holder, rules, changes) {
                values += holder.root.size() + holder.root.weight() / 32;
                holders.extend(
                    holder
                        .root
                        .to_document()
                        .map(|copy| (holder.api.owned(), copy)),
                );
            }
        })
        .await;
    let mut gaps = listing.gaps(&unread);
    if values > MAX_KEPT_VALUES {
        gaps.extend(Scan::cut_short().gaps);
    }
    Scan { holders, gaps }
}
