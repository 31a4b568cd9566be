//! Reads the digest of a cluster's roles, and keeps it current for `serve`.

use std::{sync::Arc, time::Duration};

use futures::future::{join_all, try_join_all};
use k8s_openapi::api::rbac::v1::{ClusterRole, ClusterRoleBinding, Role, RoleBinding};
use kube::Resource;
use parking_lot::Mutex;
use tokio::{sync::Notify, time::timeout};

use super::{ApiError, Cluster, Collection, list::ListOptions, tracked::Tracked, watch::jittered};
use crate::rbac::{Accounts, RbacObject, Roles};

const RETRY: Duration = Duration::from_secs(30);

type TrackedRbac = Tracked<Option<RbacObject>>;

pub struct RoleMirror {
    kinds: [TrackedRbac; 4],
    accounts: Mutex<Option<Arc<Accounts>>>,
}

fn track<K: Resource<DynamicType = ()>>(cluster: &Cluster) -> TrackedRbac {
    let options = ListOptions {
        page_size: 500,
        ..ListOptions::default()
    };
    let kind = K::kind(&());
    Tracked::new(
        cluster,
        Collection::built_in::<K>(""),
        options,
        move |root| RbacObject::of(&kind, root),
    )
}

impl RoleMirror {
    pub fn new(cluster: &Cluster) -> Self {
        Self {
            kinds: [
                track::<ClusterRole>(cluster),
                track::<Role>(cluster),
                track::<ClusterRoleBinding>(cluster),
                track::<RoleBinding>(cluster),
            ],
            accounts: Mutex::default(),
        }
    }

    /// Returns None until all four kinds have been listed. The digest is only made anew when it is asked for.
    pub fn accounts(&self) -> Option<Arc<Accounts>> {
        let mut accounts = self.accounts.lock();
        if accounts.is_none() && self.kinds.iter().any(Tracked::has_lost_track) {
            return None;
        }
        let mut is_due = accounts.is_none();
        for kind in &self.kinds {
            is_due |= kind.store().take_change();
        }
        if is_due {
            let mut roles = Roles::default();
            for kind in &self.kinds {
                roles.extend(kind.store().iter().filter_map(|(_, it)| it.clone()));
            }
            *accounts = Some(Arc::new(Accounts::of(&roles, "")));
        }
        accounts.clone()
    }

    /// Never returns.
    pub async fn keep_current(&self) {
        join_all(self.kinds.iter().map(follow)).await;
    }
}

async fn follow(kind: &TrackedRbac) {
    let (changed, failed) = (Notify::new(), Notify::new());
    let listing = async {
        let mut has_failed = false;
        loop {
            if kind.has_lost_track() {
                let result = kind.read_all().await;
                if let Some(error) = result.as_ref().err().filter(|_| !has_failed) {
                    tracing::warn!(%error, "cannot read the roles, so operators are not judged by them");
                }
                has_failed = result.is_err();
            }
            let _ = timeout(jittered(RETRY), failed.notified()).await;
        }
    };
    futures::join!(listing, kind.watch(&changed, &failed));
}

impl Cluster {
    /// Reads the rights of all service accounts once.
    pub async fn accounts(&self) -> Result<Arc<Accounts>, ApiError> {
        let mirror = RoleMirror::new(self);
        try_join_all(mirror.kinds.iter().map(Tracked::read_all)).await?;
        Ok(mirror.accounts().unwrap_or_default())
    }
}
