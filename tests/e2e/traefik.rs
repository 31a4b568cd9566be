//! The table of operators against a real one: Traefik is denied exactly where it serves no route.

use std::{net::TcpListener, process::Command};

use serde_json::{Value, json};
use ureq::http::Request;

use crate::support::{objects::*, *};

const VERSIONS: [&str; 3] = ["2.11.2", "3.0.0", "3.7.1"];
const KINDS: [&str; 10] = [
    "IngressRouteTCP",
    "IngressRouteUDP",
    "Middleware",
    "MiddlewareTCP",
    "ServersTransport",
    "ServersTransportTCP",
    "TLSOption",
    "TLSStore",
    "TraefikService",
    "IngressRoute",
];
const FLAGS: [&str; 3] = [
    "--providers.kubernetescrd",
    "--global.checknewversion=false",
    "--global.sendanonymoususage=false",
];
/// What Traefik's own `noop` service answers.
const ROUTED: u16 = 418;

struct Traefik {
    process: Daemon,
    address: String,
}

impl Traefik {
    fn start(plane: &Plane, version: &str) -> Self {
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .to_string();
        let mut command = plane.client(Command::new(tool("traefik", version)));
        command
            .env_remove("KUBERNETES_SERVICE_HOST")
            .args(FLAGS)
            .arg(format!("--entrypoints.web.address={address}"));
        Self {
            process: Daemon::start(&mut command, plane.folder.path()),
            address,
        }
    }

    fn routes(&self, plane: &Plane) -> bool {
        let request = Request::get(format!("http://{}/", self.address))
            .body(&b""[..])
            .unwrap();
        Answer::of(&plane.agent, request).is_ok_and(|answer| answer.code == ROUTED)
    }

    /// Waits until it routes, or until it has failed to list a kind and then failed again.
    fn comes_to_route(&self, plane: &Plane) -> bool {
        wait_for("Traefik to route or to fail", || {
            self.routes(plane)
                || self
                    .process
                    .log()
                    .matches("could not find the requested resource")
                    .count()
                    >= 3
        });
        self.routes(plane)
    }
}

fn is_denied(plane: &Plane, version: &str, flags: &[&str]) -> bool {
    let container =
        json!({"name": "traefik", "image": format!("traefik:v{version}"), "args": flags});
    plane
        .dry_run(&with(
            deployment("traefik", ""),
            "spec|template|spec|containers|0",
            container,
        ))
        .verdict()
        == "deny"
}

/// For each version, whether it is denied. That must be where it serves no route.
fn try_each_version(plane: &Plane, left_out: &Value) -> [bool; 3] {
    let running = VERSIONS.map(|version| (version, Traefik::start(plane, version)));
    running.map(|(version, traefik)| {
        let is_denied = is_denied(plane, version, &FLAGS);
        assert_eq!(
            is_denied,
            !traefik.comes_to_route(plane),
            "Traefik {version} without {left_out}"
        );
        is_denied
    })
}

#[test]
fn traefik_is_denied_exactly_where_it_serves_no_route() {
    let (plane, _guard) = Plane::guarded(&[]);
    assert!(VERSIONS.iter().all(|version| !is_denied(
        &plane,
        version,
        &["--providers.kubernetesingress"]
    )));

    // The route's own CRD goes last, since the route goes with it.
    let crds: Vec<Value> = ["traefik.containo.us", "traefik.io"]
        .iter()
        .flat_map(|group| KINDS.map(|kind| crd(group, kind, &["v1alpha1"])))
        .collect();
    plane.install(&crds);
    plane.install(&[json!({"apiVersion": "traefik.io/v1alpha1", "kind": "IngressRoute", "metadata": {"name": "all"}, "spec": {"routes": [
        {"kind": "Rule", "match": "PathPrefix(`/`)", "services": [{"kind": "TraefikService", "name": "noop@internal"}]},
    ]}})]);
    assert_eq!(try_each_version(&plane, &Value::Null), [false; 3]);

    let mut denials = [0; 3];
    for crd in &crds {
        let name = crd["metadata"]["name"].as_str().unwrap();
        plane.kubectl(&format!("delete {name} --all -A")).ok();
        plane.kubectl_with("delete -f -", crd).ok();
        let (plural, group) = name.split_once('.').unwrap();
        wait_for("the kind to go", || {
            plane
                .request("GET", &format!("/apis/{group}/v1alpha1/{plural}"), "")
                .code
                == 404
        });
        for (count, is_denied) in denials
            .iter_mut()
            .zip(try_each_version(&plane, &crd["metadata"]["name"]))
        {
            *count += usize::from(is_denied);
        }
        plane.install(std::slice::from_ref(crd));
    }
    assert_eq!(denials, [18, 10, 10]);
}
