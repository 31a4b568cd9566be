//! Stands between gvkguard and the real API server, to count requests and to make the way there fail.

use std::sync::{Arc, Mutex};

use axum::{
    Router,
    body::Body,
    extract::Request,
    response::{IntoResponse, Response},
};
use futures::StreamExt;
use http_body_util::BodyExt;
use hyper::StatusCode;
use tokio::{runtime::Runtime, sync::watch};

use super::Plane;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    Hang,
    Throttle,
    /// Every other request gets a 429.
    ThrottleSome,
    /// Watches stay open and say nothing.
    SilentWatches,
    /// Watches start from a resource version that etcd has compacted away.
    ExpiredWatches,
    /// A request for the second page of a list is held until its token has expired.
    ExpiredPages,
}

struct Shared {
    client: kube::Client,
    fault: watch::Sender<Fault>,
    requests: Mutex<Vec<String>>,
    /// While true, only watches get through.
    holds_reads: watch::Sender<bool>,
    /// Each watch on the CRDs that began without a fault has a clone, for as long as it is open.
    crd_watches: Arc<()>,
}

pub struct Proxy {
    shared: Arc<Shared>,
    pub kubeconfig: String,
    _server: Server,
}

/// Serves plain HTTP on loopback until it is dropped.
pub struct Server {
    pub url: String,
    _runtime: Runtime,
}

impl Server {
    pub fn start(router: impl AsyncFnOnce() -> Router) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, runtime.block_on(router())).into_future());
        Self {
            url,
            _runtime: runtime,
        }
    }

    pub fn of_folder(folder: &std::path::Path) -> Self {
        let folder = folder.to_owned();
        let file = async move |request: Request| {
            std::fs::read(folder.join(&request.uri().path()[1..]))
                .map_err(|_| StatusCode::NOT_FOUND)
        };
        Self::start(async || Router::new().fallback(file))
    }
}

impl Proxy {
    pub fn start(plane: &Plane) -> Self {
        let mut made = None;
        let server = Server::start(async || {
            let kubeconfig = kube::config::Kubeconfig::read_from(plane.file("kubeconfig")).unwrap();
            let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &Default::default())
                .await
                .unwrap();
            (config.default_retry, config.proxy_url) = (false, None);
            let shared = Arc::new(Shared {
                client: config.try_into().unwrap(),
                fault: watch::Sender::new(Fault::None),
                requests: Mutex::default(),
                holds_reads: watch::Sender::new(false),
                crd_watches: Arc::default(),
            });
            made = Some(shared.clone());
            Router::new().fallback(move |request| forward(shared.clone(), request))
        });
        Self {
            shared: made.unwrap(),
            kubeconfig: plane.kubeconfig("proxy", &server.url, "unused", "default"),
            _server: server,
        }
    }

    /// Also cuts every open watch.
    pub fn set(&self, fault: Fault) {
        self.shared.fault.send_replace(fault);
    }

    /// Holds every request that is no watch, or lets them go on. Open watches stay open.
    pub fn hold_reads(&self, holds: bool) {
        self.shared.holds_reads.send_replace(holds);
    }

    pub fn has_open_crd_watch(&self) -> bool {
        Arc::strong_count(&self.shared.crd_watches) > 1
    }

    /// How many requests had all these texts in their `STATUS METHOD PATH ACCEPT`.
    pub fn count(&self, parts: &[&str]) -> usize {
        self.shared
            .requests
            .lock()
            .unwrap()
            .iter()
            .filter(|line| parts.iter().all(|part| line.contains(part)))
            .count()
    }
}

async fn forward(shared: Arc<Shared>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let (mut changes, uri) = (shared.fault.subscribe(), head.uri.to_string());
    let (fault, is_watch) = (*changes.borrow(), uri.contains("watch=true"));
    let line = format!("{} {uri} {:?}", head.method, head.headers.get("accept"));
    let note = |status: StatusCode| {
        shared
            .requests
            .lock()
            .unwrap()
            .push(format!("{} {line}", status.as_u16()))
    };
    let is_even = shared.requests.lock().unwrap().len().is_multiple_of(2);
    match fault {
        Fault::Throttle | Fault::ThrottleSome if fault == Fault::Throttle || is_even => {
            note(StatusCode::TOO_MANY_REQUESTS);
            return (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "1")]).into_response();
        }
        Fault::Hang | Fault::SilentWatches if fault == Fault::Hang || is_watch => {
            note(StatusCode::PROCESSING);
            let _ = changes.changed().await;
        }
        Fault::ExpiredWatches if is_watch => {
            head.uri = uri
                .replace("resourceVersion=", "resourceVersion=1&was=")
                .parse()
                .unwrap()
        }
        _ => {}
    }
    if !is_watch {
        let _ = shared
            .holds_reads
            .subscribe()
            .wait_for(|holds| !holds)
            .await;
    }
    head.headers.remove("host");
    head.headers.remove("authorization");
    let body = body.collect().await.unwrap().to_bytes();
    loop {
        let Ok(response) = shared
            .client
            .send(Request::from_parts(head.clone(), body.clone().into()))
            .await
        else {
            return StatusCode::BAD_GATEWAY.into_response();
        };
        if fault == Fault::ExpiredPages
            && uri.contains("continue=")
            && response.status() == StatusCode::OK
            && !has_expired_once(&shared)
        {
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            continue;
        }
        note(response.status());
        let is_sound_crd_watch =
            is_watch && fault == Fault::None && uri.contains("customresourcedefinitions");
        let open = is_sound_crd_watch.then(|| shared.crd_watches.clone());
        let cut = async move {
            let _open = open;
            drop(if is_watch {
                changes.changed().await
            } else {
                std::future::pending().await
            })
        };
        return response.map(|body| Body::from_stream(body.into_data_stream().take_until(cut)));
    }
}

fn has_expired_once(shared: &Shared) -> bool {
    shared
        .requests
        .lock()
        .unwrap()
        .iter()
        .any(|line| line.starts_with("410"))
}
