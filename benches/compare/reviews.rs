//! gvkguard, the floor and OPA, on reviews that a real API server sent.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

use crate::{
    chart,
    load::{REPEATS, Server, interleaved},
    rivals,
    support::{objects::*, *},
};

/// Its review, as the API server sends it for a create, is about 5 KB.
pub fn ordinary_deployment(name: &str, requires: &str) -> Value {
    let probe = json!({"httpGet": {"path": "/healthz", "port": 8080}});
    let container = json!({
        "name": "main", "image": "registry.example.org/team/app:1.2.3", "args": ["--listen=:8080", "--log=json"],
        "env": (0..18).map(|n| json!({"name": format!("SETTING_{n}"), "value": format!("value-{n}")})).collect::<Value>(),
        "ports": [{"containerPort": 8080}], "livenessProbe": probe, "readinessProbe": probe,
        "resources": {"requests": {"cpu": "100m", "memory": "64Mi"}, "limits": {"memory": "128Mi"}},
    });
    with(
        deployment(name, requires),
        "spec|template|spec|containers|0",
        container,
    )
}

pub fn cart_with_filler(bytes: usize) -> Value {
    let item = |n| json!({"name": format!("item-{n:06}"), "enabled": true, "settings": {"path": "/var/lib/example/data", "weight": n}});
    cart(
        "large",
        json!({"items": (0..bytes / 98).map(item).collect::<Value>(), "ref": reference("apps/v1", "Deployment")}),
    )
}

fn capture(plane: &Plane) -> Vec<(&'static str, Vec<u8>)> {
    let file = plane.file("review.json");
    let (_recorder, address) = rivals::floor(plane, Some(&file));
    plane.register_url(&format!("https://{address}/validate"), "");
    let good = ordinary_deployment("web", "shop.example.org/v1/Cart");
    wait_for("the recorder to be called", || {
        plane.dry_run(&good).code == 201 && std::fs::exists(&file).unwrap()
    });
    let after = |answer: Answer| {
        (answer.verdict() == "silent")
            .then(|| std::fs::read(&file).unwrap())
            .unwrap()
    };
    let references: Value = (0..50).map(|n| json!({"name": format!("step-{n}"), "ref": reference(["apps/v1", "v1"][n % 2], ["Deployment", "Secret"][n % 2])})).collect();
    let mut reviews = vec![
        (
            "Deployment create",
            after(plane.request("POST", &collection(&good), &good.to_string())),
        ),
        (
            "Deployment update",
            after(plane.request(
                "PUT",
                &path(&good),
                &with(good.clone(), "spec|replicas", 2).to_string(),
            )),
        ),
        (
            "50 references",
            after(plane.dry_run(&cart("many", json!({"steps": references})))),
        ),
        (
            "1 MB object",
            after(plane.dry_run(&cart_with_filler(1_000_000))),
        ),
        (
            "denial",
            after(plane.dry_run(&ordinary_deployment("bad", "gone.example.org/v1/Thing"))),
        ),
    ];
    plane.kubectl("patch validatingwebhookconfiguration gvkguard --type json -p '[{\"op\":\"remove\",\"path\":\"/webhooks/0\"}]'").ok();
    plane.helm("3", "install op demo/stunner/0.17.0").ok();
    reviews.push(("Helm record", std::fs::read(&file).unwrap()));
    assert_has(
        &String::from_utf8_lossy(&reviews[5].1),
        &["helm.sh/release.v1"],
    );
    plane
        .kubectl("delete validatingwebhookconfiguration gvkguard")
        .ok();
    reviews
}

pub fn compare() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    let reviews = capture(&plane);
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &["--log-level", "info"]);
    let ((floor, floor_address), (opa, opa_address)) =
        (rivals::floor(&plane, None), rivals::opa(&plane));
    let server = |process, address, path| Server {
        process,
        address,
        path,
        folder: plane.folder.path(),
    };
    let servers = [
        Server::of(&guard, plane.folder.path()),
        server(&floor, &floor_address, "/validate"),
        server(&opa, &opa_address, "/v0/data/system/main"),
    ];
    let is_allowed = |server: &Server<'_>, review: &[u8]| {
        serde_json::from_slice::<Value>(&server.connect().call(&server.request(review))).unwrap()["response"]["allowed"]
            .as_bool()
            .unwrap()
    };
    let small = &reviews[0].1;

    // Latency and memory first, before the large reviews raise anyone's peak.
    for server in &servers {
        server.saturate(small, Duration::from_secs(1));
    }
    let rate = servers[2].saturate(small, Duration::from_secs(3)).1 * 0.8;
    let p99: [f64; 3] = interleaved(REPEATS, |index| servers[index].p99_at(small, rate, 2.0));
    let memory = servers
        .each_ref()
        .map(|server| server.process.memory_mib("VmHWM"));

    for (name, review) in &reviews {
        assert_eq!(
            [0, 2].map(|index| is_allowed(&servers[index], review)),
            [*name != "denial"; 2],
            "the verdicts on {name} differ"
        );
    }
    println!(
        "| | gvkguard | floor | OPA | against the floor | against OPA |\n|---|--:|--:|--:|--:|--:|"
    );
    let row = |name: &str, [ours, floor, opa]: [f64; 3], has_opa: bool| {
        let of_opa = if has_opa {
            [format!("{opa:.1}"), format!("{:.3}", ours / opa)]
        } else {
            [String::new(), String::new()]
        };
        println!(
            "| {name} | {ours:.1} | {floor:.1} | {} | {:.2} | {} |",
            of_opa[0],
            ours / floor,
            of_opa[1]
        );
    };
    let mut cpu = Vec::new();
    for (name, review) in &reviews {
        // Rego cannot unpack gzip, so OPA only waves a Helm record through.
        let has_opa = *name != "Helm record";
        cpu.push(interleaved(REPEATS, |index| {
            if index < 2 || has_opa {
                servers[index].saturate(review, Duration::from_secs(1)).0
            } else {
                0.0
            }
        }));
        row(
            &format!("CPU µs, {name} ({:.1} KB)", review.len() as f64 / 1000.0),
            cpu[cpu.len() - 1],
            has_opa,
        );
    }
    row(&format!("p99 µs at {rate:.0} creates a second"), p99, true);
    row("peak MiB under that load", memory, true);
    chart::write(&[
        ("CPU per 5 KB review, µs", cpu[0]),
        ("p99 latency, µs", p99),
        ("Peak memory, MiB", memory),
    ]);

    burst(&guard, &servers[0], &reviews[4].1);
    through_the_api_server(&plane, [&guard.address, &floor_address]);
}

/// This build beside another, such as the last release.
pub fn against(binary: &str) {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    let (reviews, folder) = (capture(&plane), plane.folder.path());
    let guards = [env!("CARGO_BIN_EXE_gvkguard"), binary].map(|binary| {
        let mut command = Command::new(binary);
        command.args(Guard::command(Some(folder)).get_args());
        command.args([
            "--audit-interval",
            "0",
            "--kubeconfig",
            &plane.file("kubeconfig"),
        ]);
        Guard::spawn(&mut command, folder).ready()
    });
    println!("| CPU µs | this build | the other | times |\n|---|--:|--:|--:|");
    for (name, review) in &reviews {
        let [ours, other] = interleaved(2 * REPEATS + 1, |index| {
            let server = Server::of(&guards[index], folder);
            server.saturate(review, Duration::from_secs(1)).0
        });
        println!("| {name} | {ours:.1} | {other:.1} | {:.2} |", ours / other);
    }
}

fn burst(guard: &Guard, server: &Server<'_>, denial: &[u8]) {
    let mut clients: Vec<_> = (0..1000).map(|_| server.connect()).collect();
    let (request, reads, start) = (
        server.request(denial),
        guard.metric("gvkguard_catalog_reads_total", &[]),
        Instant::now(),
    );
    clients.iter_mut().for_each(|client| client.send(&request));
    assert!(clients.iter_mut().all(|client| {
        String::from_utf8(client.receive())
            .unwrap()
            .contains("\"allowed\":false")
    }));
    println!(
        "\n1,000 denials at once: {} shared reads, {:.0?}",
        guard.metric("gvkguard_catalog_reads_total", &[]) - reads,
        start.elapsed()
    );
}

/// Both webhooks are registered alike, and a label picks which one a write goes to.
fn through_the_api_server(plane: &Plane, addresses: [&str; 2]) {
    let targets = ["gvkguard", "floor"];
    for (target, address) in targets.iter().zip(addresses) {
        plane.register_url(
            &format!("https://{address}/validate"),
            "--set webhook.wildcard=false",
        );
        let mut configuration = plane
            .kubectl("get validatingwebhookconfiguration gvkguard -o json")
            .json();
        plane
            .kubectl("delete validatingwebhookconfiguration gvkguard")
            .ok();
        configuration["metadata"] = json!({"name": format!("target-{target}")});
        let strict = with(configuration, "webhooks|0|failurePolicy", "Fail");
        plane
            .kubectl_with(
                "create -f -",
                with(
                    strict,
                    "webhooks|0|objectSelector",
                    json!({"matchLabels": {"target": target}}),
                ),
            )
            .ok();
    }
    let through = |target: &str, requires| {
        with(
            ordinary_deployment("a", requires),
            "metadata|labels|target",
            target,
        )
    };
    wait_for("the webhooks", || {
        targets.map(|target| {
            plane
                .dry_run(&through(target, "gone.example.org/v1"))
                .verdict()
        }) == ["deny", "silent"]
    });
    let objects = targets.map(|target| through(target, "shop.example.org/v1/Cart"));
    let [ours, floor] = interleaved(3000, |index| {
        let start = Instant::now();
        assert_eq!(plane.dry_run(&objects[index]).code, 201);
        start.elapsed().as_secs_f64() * 1e6
    });
    println!(
        "A dry-run write through the API server: {ours:.0} µs, and {floor:.0} µs with the floor ({:+.1}%)",
        (ours / floor - 1.0) * 100.0
    );
}
