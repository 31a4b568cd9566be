//! Stands in for a kubelet, so that the real API server serves `pods/log` from files.

use std::{
    collections::HashMap,
    fs,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use axum::{Router, extract::Request};
use hyper::StatusCode;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{Plane, objects::*, tls};

/// The files are keyed by the name of a pod, and by whether the log is that of its previous run.
type Logs = Arc<Mutex<HashMap<(String, bool), PathBuf>>>;

pub struct Kubelet<'a> {
    plane: &'a Plane,
    logs: Logs,
    reads: Arc<AtomicUsize>,
    _runtime: Runtime,
}

/// How a pod's one container is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Health {
    /// It has been ready for a long time.
    Well,
    JustStarted,
    Crashing,
}

fn answer(logs: &Logs, request: &Request) -> Result<Vec<u8>, StatusCode> {
    let query = request.uri().query().unwrap_or_default();
    let number = |key| {
        query
            .split('&')
            .find_map(|pair| pair.strip_prefix(key)?.parse::<usize>().ok())
    };
    let key = (
        request.uri().path().split('/').nth(3).unwrap().to_owned(),
        query.contains("previous=true"),
    );
    let file = logs.lock().unwrap().get(&key).cloned();
    let log = fs::read(file.ok_or(StatusCode::INTERNAL_SERVER_ERROR)?).unwrap();
    let lines = log.split_inclusive(|byte| *byte == b'\n').rev();
    let tail =
        number("tailLines=").map_or(log.len(), |count| lines.take(count).map(<[u8]>::len).sum());
    Ok(log[log.len() - tail..][..tail.min(number("limitBytes=").unwrap_or(tail))].to_vec())
}

impl<'a> Kubelet<'a> {
    pub fn start(plane: &'a Plane) -> Self {
        let logs = Logs::default();
        let reads = Arc::new(AtomicUsize::new(0));
        let (shared, counter) = (logs.clone(), reads.clone());
        let handler = async move |request: Request| {
            let answer = answer(&shared, &request);
            counter.fetch_add(1, Ordering::Relaxed);
            answer
        };
        let (port, runtime) = tls::serve(plane, Router::new().fallback(handler));
        let status = json!({"addresses": [{"type": "InternalIP", "address": "127.0.0.1"}], "daemonEndpoints": {"kubeletEndpoint": {"Port": port}}});
        let node = with(plain("Node", "node"), "status", status);
        assert_eq!(
            plane
                .request("POST", "/api/v1/nodes", &node.to_string())
                .code,
            201
        );
        plane.install(&[
            plain("ServiceAccount", "default"),
            plain("ServiceAccount", "op"),
        ]);
        Self {
            plane,
            logs,
            reads,
            _runtime: runtime,
        }
    }

    /// How many logs it has served.
    pub fn reads(&self) -> usize {
        self.reads.load(Ordering::Relaxed)
    }

    /// Makes the pod of a Deployment, with that file as its log. Without a file, reading the log fails.
    pub fn run(&self, deployment: &Value, health: Health, log: Option<PathBuf>) {
        let name = deployment["metadata"]["name"].as_str().unwrap();
        let owner = json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("{name}-5d4f"), "uid": "1", "controller": true});
        let name = format!("{name}-5d4f-a");
        let metadata = json!({"name": name, "labels": {"pod-template-hash": "5d4f"}, "ownerReferences": [owner]});
        let spec = with(
            deployment["spec"]["template"]["spec"].clone(),
            "nodeName",
            "node",
        );
        let mut container = json!({"name": "main", "image": "x", "imageID": "", "ready": true, "restartCount": 0, "state": {"running": {}}});
        if health == Health::Crashing {
            container = json!({"name": "main", "image": "x", "imageID": "", "ready": false, "restartCount": 3,
                               "state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": {"exitCode": 1}}});
        }
        let started = match health {
            Health::JustStarted => jiff::Timestamp::now().strftime("%FT%TZ").to_string(),
            _ => "2020-01-01T00:00:00Z".into(),
        };
        self.logs
            .lock()
            .unwrap()
            .extend(log.map(|log| ((name, health == Health::Crashing), log)));

        let pod = json!({"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec});
        let created = self
            .plane
            .request("POST", &collection(&pod), &pod.to_string());
        assert_eq!(created.code, 201, "{}", created.body);
        let mut pod = created.json();
        pod["status"] = json!({"phase": "Running", "startTime": started, "qosClass": "BestEffort", "containerStatuses": [container]});
        let updated =
            self.plane
                .request("PUT", &format!("{}/status", path(&pod)), &pod.to_string());
        assert_eq!(updated.code, 200, "{}", updated.body);
    }
}
