//! Hands a used server to the next test, since a reset costs far less than a start.
//!
//! A reset writes to etcd directly, so no finalizer or webhook can hold it up.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fs,
    sync::Mutex,
    time::{Duration, Instant},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use ureq::http::Request;

use super::{Answer, server::Server};

static IDLE: Mutex<VecDeque<(Server, Pristine)>> = Mutex::new(VecDeque::new());

/// A server that has not caught up with etcd by then is stopped, and the next test starts another.
const RESET_TIMEOUT: Duration = Duration::from_secs(10);
/// The API server renews its own lease all the time.
const OWN_LEASE: &[u8] = b"/registry/leases/kube-system/apiserver-";
const AGGREGATED_DISCOVERY: &str =
    "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json";
const METADATA_ONLY: &str = "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadataList";
/// The kinds that the API server itself acts on from its caches.
const CACHED: [&str; 9] = [
    "/api/v1/namespaces",
    "/api/v1/services",
    "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
    "/apis/apiregistration.k8s.io/v1/apiservices",
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations",
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
    "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings",
    "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings",
    "/apis/rbac.authorization.k8s.io/v1/rolebindings",
];

/// What a server stored and showed before any test used it.
pub struct Pristine {
    stored: BTreeMap<String, String>,
    shown: BTreeSet<String>,
    deprecated_requests: Vec<String>,
}

/// An idle server, or else a new one.
pub fn take(version: &str) -> (Server, Pristine) {
    let idle = IDLE.lock().unwrap().pop_front();
    idle.unwrap_or_else(|| {
        let server = Server::start(version, &[]);
        let pristine = Pristine {
            shown: shown(&server),
            stored: stored(&server),
            deprecated_requests: deprecated_requests(&server),
        };
        (server, pristine)
    })
}

/// Keeps the server for another test if it can be made as good as new, and otherwise stops it.
pub fn give_back(server: Server, pristine: Pristine) {
    if deprecated_requests(&server) != pristine.deprecated_requests {
        return;
    }
    let deadline = Instant::now() + RESET_TIMEOUT;
    // The API server's controllers may write again until they have seen the reset.
    while restore(&server, &pristine.stored) || shown(&server) != pristine.shown {
        if Instant::now() > deadline {
            return eprintln!("a server was not reset in time, and is not used again");
        }
        std::thread::sleep(Duration::from_millis(25));
    }
    IDLE.lock().unwrap().push_back((server, pristine));
}

/// `audit` reports these series, and only a restart clears them.
fn deprecated_requests(server: &Server) -> Vec<String> {
    let metrics = server.get("/metrics", "text/plain").body;
    let is_series = |line: &&str| line.starts_with("apiserver_requested_deprecated_apis");
    metrics.lines().filter(is_series).map(Into::into).collect()
}

/// The names in the API server's discovery, in its OpenAPI index and in its caches.
fn shown(server: &Server) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut add_items = |path: &str, accept| {
        let list = server.get(path, accept).json();
        let items = list["items"].as_array().or(list["groups"].as_array());
        for item in items.into_iter().flatten() {
            let name = item.get("name").unwrap_or(&item["metadata"]["name"]);
            names.insert(format!("{path} {} {name}", item["metadata"]["namespace"]));
        }
    };
    add_items("/apis", AGGREGATED_DISCOVERY);
    for path in CACHED {
        add_items(&format!("{path}?resourceVersion=0"), METADATA_ONLY);
    }
    let index = server.get("/openapi/v3", "application/json").json();
    let paths = index["paths"].as_object().into_iter().flatten();
    names.extend(paths.map(|(path, _)| path.clone()));
    names
}

fn etcd(server: &Server, call: &str, body: &Value) -> Value {
    let url = fs::read_to_string(server.folder.join("etcd.url")).unwrap();
    let body = body.to_string();
    let request = Request::post(format!("{}/v3/kv/{call}", url.trim())).body(body.as_bytes());
    let answer = Answer::of(&server.agent, request.unwrap()).unwrap();
    assert_eq!(answer.code, 200, "{}", answer.body);
    answer.json()
}

/// The keys and values in etcd, in base64 as its gateway has them.
fn stored(server: &Server) -> BTreeMap<String, String> {
    let [start, end] = ["/registry/", "/registry0"].map(|key| BASE64_STANDARD.encode(key));
    let range = etcd(server, "range", &json!({"key": start, "range_end": end}));
    let mut stored = BTreeMap::new();
    for pair in range["kvs"].as_array().unwrap() {
        let [key, value] = ["key", "value"].map(|name| pair[name].as_str().unwrap_or_default());
        if !BASE64_STANDARD.decode(key).unwrap().starts_with(OWN_LEASE) {
            stored.insert(key.into(), value.into());
        }
    }
    stored
}

/// Makes etcd hold `wanted`. Returns whether anything had to change.
fn restore(server: &Server, wanted: &BTreeMap<String, String>) -> bool {
    let current = stored(server);
    let deletes = current
        .keys()
        .filter(|key| !wanted.contains_key(*key))
        .map(|key| json!({"request_delete_range": {"key": key}}));
    let puts = wanted
        .iter()
        .filter(|(key, value)| current.get(*key) != Some(value))
        .map(|(key, value)| json!({"request_put": {"key": key, "value": value}}));
    let changes: Vec<Value> = deletes.chain(puts).collect();
    // One at a time, as the API server takes each resource version for that of one object.
    for change in &changes {
        etcd(server, "txn", &json!({"success": [change]}));
    }
    !changes.is_empty()
}
