//! What the webhooks cost the API server on writes that they never get.

use serde_json::json;

use crate::{
    load::{cpu_seconds, interleaved},
    support::{objects::*, *},
};

/// Three API servers, so that each keeps one configuration while the writes go round.
pub fn compare() {
    let planes = [(); 3].map(|()| Plane::start());
    let crds: Vec<_> = (0..100)
        .map(|n| crd(&format!("g{n}.example.org"), "Thing", &["v1"]))
        .collect();
    for plane in &planes {
        plane.install(&crds);
    }
    let _guards = [
        (1, "--set webhook.wildcard=false"),
        (2, "--set webhook.wildcard=true"),
    ]
    .map(|(index, values)| {
        let plane = &planes[index];
        let guard = Guard::start(plane, &plane.file("kubeconfig"), &[]);
        plane.register(&guard, values);
        guard
    });
    let listed = "get validatingwebhookconfiguration gvkguard -o yaml";
    wait_for("the list", || {
        planes[1].kubectl(listed).ok().contains("g99.example.org")
    });

    let lease = with(plain("Lease", "a"), "apiVersion", "coordination.k8s.io/v1");
    let data = (0..4000).map(|n| (format!("key-{n:04}"), json!("x".repeat(88))));
    let config_map = with(
        plain("ConfigMap", "a"),
        "data",
        data.collect::<serde_json::Value>(),
    );
    println!("| API server's CPU ms | no webhook | the list | the wildcard |\n|---|--:|--:|--:|");
    for (name, object, writes) in [("Lease", lease, 500), ("400 KB ConfigMap", config_map, 25)] {
        for plane in &planes {
            let created = plane.request("POST", &collection(&object), &object.to_string());
            assert_eq!(created.code, 201);
        }
        let [none, list, wildcard] = interleaved(7, |index| {
            let (plane, pid) = (&planes[index], planes[index].api_server_pid());
            let before = cpu_seconds(pid);
            let mut stored = plane.stored(&object);
            for n in 0..writes {
                let changed = with(stored, "metadata|labels|n", n.to_string());
                let answer = plane.request("PUT", &path(&object), &changed.to_string());
                assert_eq!(answer.code, 200);
                stored = answer.json();
            }
            (cpu_seconds(pid) - before) * 1000.0 / f64::from(writes)
        });
        println!("| Update of a {name} | {none:.2} | {list:.2} | {wildcard:.2} |");
    }
}
