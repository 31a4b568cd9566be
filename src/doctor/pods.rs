//! Picks the pods whose logs may tell of a missing API, and reads those logs.

use std::{collections::BTreeMap, sync::Arc};

use futures::{StreamExt, stream};
use hyper::StatusCode;
use indicatif::ProgressBar;
use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::Pod;

use super::complaint::{Complaint, Logged, Source};
use crate::{
    api::Api,
    cluster::{ApiError, Cluster, Collection, logs::LogName},
    document::{Node, Value},
    explain::{Scanner, Sighting},
    rbac::{Accounts, account_of},
    references::Holder,
    report::{Gap, HolderName, text},
};

const CONCURRENT_LOGS: usize = 16;
const LATELY: SignedDuration = SignedDuration::from_hours(1);

/// A pod to read. Only names are kept, since there may be very many.
pub(super) struct Picked {
    pub workload: HolderName,
    name: String,
    runs: Vec<Run>,
}

/// One run of a container.
struct Run {
    container: String,
    is_previous: bool,
    is_ready: bool,
}

fn statuses(pod: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let init = pod.children_at(&["status", "initContainerStatuses"]);
    // An init container that has done its work is not ready either.
    let unfinished =
        init.filter(|it| it.text_at(&["state", "terminated", "reason"]) != "Completed");
    unfinished.chain(pod.children_at(&["status", "containerStatuses"]))
}

/// Whether a pod restarts, is not ready, has started lately, or may watch custom kinds.
pub(super) fn is_suspect(pod: Node<'_>, accounts: Option<&Accounts>, now: Timestamp) -> bool {
    let is_unwell = |status: Node<'_>| {
        !status.is_true_at(&["ready"])
            || status
                .get("restartCount")
                .is_some_and(|it| it.value() != Value::Integer(0))
    };
    let started = pod.text_at(&["status", "startTime"]).parse::<Timestamp>();
    let is_operator = |accounts: &Accounts| {
        let account = pod.get("spec").map(account_of).unwrap_or_default();
        let rights = accounts.rights(pod.text_at(&["metadata", "namespace"]), account);
        rights.is_some_and(|rights| rights.watch_any_custom_kind())
    };
    statuses(pod).any(is_unwell)
        || started.is_ok_and(|started| now.duration_since(started) < LATELY)
        || accounts.is_none_or(is_operator)
}

/// A ReplicaSet is named after its Deployment and the hash of its template.
fn workload_of(pod: Holder<'_>) -> HolderName {
    let Some(owner) = pod.owners().find(|owner| owner.is_true_at(&["controller"])) else {
        return HolderName::of(pod);
    };
    let (api, name) = (
        Api::new(owner.text_at(&["apiVersion"]), owner.text_at(&["kind"])),
        owner.text_at(&["name"]),
    );
    let hash = pod
        .root
        .text_at(&["metadata", "labels", "pod-template-hash"]);
    match name.strip_suffix(&format!("-{hash}")) {
        Some(name) if api.kind == "ReplicaSet" => HolderName::new(
            Api::new("apps/v1", "Deployment"),
            pod.metadata("namespace"),
            name,
        ),
        _ if api.kind == "Node" => HolderName::of(pod),
        _ => HolderName::new(api, pod.metadata("namespace"), name),
    }
}

impl Picked {
    pub fn of(root: Node<'_>) -> Self {
        let pod = Holder {
            api: Api::new("v1", "Pod"),
            root,
        };
        let mut runs = Vec::new();
        for status in statuses(root) {
            let has_ended_before = status.at(&["lastState", "terminated"]).is_some();
            let is_waiting = status.at(&["state", "waiting"]).is_some();
            for (is_previous, has_log) in [(false, !is_waiting), (true, has_ended_before)] {
                runs.extend(has_log.then(|| Run {
                    container: status.text_at(&["name"]).into(),
                    is_previous,
                    is_ready: status.is_true_at(&["ready"]),
                }));
            }
        }
        Self {
            workload: workload_of(pod),
            name: pod.metadata("name").into(),
            runs,
        }
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.workload.name == name
    }

    async fn read(
        &self,
        cluster: &Cluster,
        scanner: &Scanner,
    ) -> (Vec<Complaint>, Option<ApiError>) {
        let namespace = &self.workload.namespace;
        let mut sightings: Vec<(&Run, Sighting)> = Vec::new();
        let mut failure = None;
        for run in &self.runs {
            let log = LogName {
                namespace,
                pod: &self.name,
                container: &run.container,
                is_previous: run.is_previous,
            };
            let mut scanner = scanner.clone();
            match cluster.read_log(&log, |bytes| scanner.feed(bytes)).await {
                // The pod has gone meanwhile, or the node has cleared its earlier run away.
                Err(error)
                    if error.is(StatusCode::NOT_FOUND)
                        || run.is_previous && error.is(StatusCode::BAD_REQUEST) => {}
                result => failure = result.err().or(failure),
            }
            sightings.extend(scanner.finish().sightings.into_iter().map(|it| (run, it)));
        }
        if sightings.is_empty() {
            return (Vec::new(), failure);
        }
        let pod = match cluster
            .list_one(&Collection::built_in::<Pod>(namespace), &self.name)
            .await
        {
            Ok(Some(pod)) => Arc::new(pod),
            gone => return (Vec::new(), gone.err().or(failure)),
        };
        let complaints = sightings.into_iter().map(|(run, sighting)| Complaint {
            holder: self.workload.clone(),
            sighting,
            source: Source::Log(Logged {
                container: run.container.clone(),
                pod: pod.clone(),
                is_previous: run.is_previous,
                is_ready: run.is_ready,
            }),
        });
        (complaints.collect(), failure)
    }
}

/// Reads the logs of all pods. Those that fail for one cause make one gap.
pub(super) async fn read_logs(
    pods: &[Picked],
    cluster: &Cluster,
    scanner: &Scanner,
    bar: &ProgressBar,
    gaps: &mut Vec<Gap>,
) -> Vec<Complaint> {
    let reads = pods
        .iter()
        .map(async |pod| (pod, pod.read(cluster, scanner).await));
    let mut results = stream::iter(reads).buffer_unordered(CONCURRENT_LOGS);
    let mut complaints: Vec<Complaint> = Vec::new();
    let mut unread: BTreeMap<bool, (ApiError, Vec<String>)> = BTreeMap::new();
    while let Some((pod, (found, failure))) = results.next().await {
        bar.inc(1);
        for complaint in found {
            // The replicas of a workload say the same.
            if !complaints.iter().any(|known| known.repeats(&complaint)) {
                complaints.push(complaint);
            }
        }
        if let Some(error) = failure {
            let (_, names) = unread
                .entry(error.is(StatusCode::FORBIDDEN))
                .or_insert((error, Vec::new()));
            names.push(format!("{}/{}", pod.workload.namespace, pod.name));
        }
    }
    for (is_forbidden, (error, mut names)) in unread {
        names.sort();
        let what = format!(
            "The log of {} ({})",
            text::count(names.len(), "pod"),
            text::list(names)
        );
        gaps.push(match is_forbidden {
            true => Gap {
                fix: "Grant the verb get on pods/log.".into(),
                ..Gap::failed(what, &"reading it is forbidden")
            },
            false => Gap::failed(what, &error),
        });
    }
    complaints
}
