use std::{fs, net::TcpListener, process::Command};

use serde_json::{Value, json};

use crate::support::{objects::*, *};

#[test]
fn the_alerts_fire_when_they_should() {
    run(
        Command::new(tool("promtool", ""))
            .args(["test", "rules"])
            .arg(project("manifests/alerts_test.yaml")),
        "",
    )
    .ok();
}

#[test]
fn every_query_of_the_dashboard_returns_data_from_a_real_prometheus() {
    let plane = Plane::start();
    plane.install(&[cart_crd(), doomed_deployment("standing")]);
    let config = plane.write(
        "config.yaml",
        "version: 1\nexemptions: [{reasons: [removed]}]",
    );
    let guard = Guard::start(
        &plane,
        &plane.file("kubeconfig"),
        &["--config", &config, "--audit-interval", "2s"],
    );
    plane.register(&guard, "");
    let scrape = json!({"global": {"scrape_interval": "1s"}, "scrape_configs": [{"job_name": "gvkguard", "static_configs": [{"targets": [guard.metrics_address]}]}]});
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string();
    let flags = [
        "--config.file",
        &plane.write("prometheus.yaml", scrape),
        "--storage.tsdb.path",
        &plane.file("tsdb"),
        "--web.listen-address",
        &address,
    ];
    let _prometheus = Daemon::start(
        Command::new(tool("prometheus", "")).args(flags),
        plane.folder.path(),
    );

    let dashboard: Value = serde_json::from_str(
        &fs::read_to_string(project("manifests/chart/files/dashboard.json")).unwrap(),
    )
    .unwrap();
    let targets = dashboard["panels"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|panel| panel["targets"].as_array().unwrap());
    for query in targets.map(|target| target["expr"].as_str().unwrap()) {
        wait_for(query, || {
            for object in [
                doomed_deployment("a"),
                cart_to("a", "batch/v1beta1", "CronJob"),
                cart_to("b", "apps/v1", "deployment"),
            ] {
                plane.dry_run(&object);
            }
            let answer = plane
                .agent
                .get(format!("http://{address}/api/v1/query"))
                .query("query", query)
                .call();
            let answer = answer
                .and_then(|mut answer| answer.body_mut().read_to_string())
                .unwrap_or_default();
            answer.contains("\"value\"") && !answer.contains("NaN")
        });
    }

    let manual = fs::read_to_string(project("docs/metrics.md")).unwrap();
    for line in guard
        .get("/metrics")
        .body
        .lines()
        .filter_map(|line| line.strip_prefix("# TYPE "))
    {
        assert_has(&manual, &[line.split(' ').next().unwrap()]);
    }
}
