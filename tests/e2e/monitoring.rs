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

struct Prometheus {
    address: String,
    agent: ureq::Agent,
    _process: Daemon,
}

impl Prometheus {
    fn scraping(plane: &Plane, guard: &Guard) -> Self {
        let target = json!({"targets": [guard.metrics_address], "labels": {"cluster": "prod"}});
        let config = json!({"global": {"scrape_interval": "1s"}, "scrape_configs": [{"job_name": "gvkguard", "static_configs": [target]}]});
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let address = port.unwrap().to_string();
        let mut command = Command::new(tool("prometheus", ""));
        command
            .args(["--config.file", &plane.write("prometheus.yaml", config)])
            .args(["--storage.tsdb.path", &plane.file("tsdb")])
            .args(["--web.listen-address", &address]);
        Self {
            _process: Daemon::start(&mut command, plane.folder.path()),
            agent: plane.agent.clone(),
            address,
        }
    }

    /// Each series as its labels' values and its own, sorted. The variables are filled in as Grafana does.
    fn ask(&self, query: &str, cluster: &str, range: &str) -> Vec<String> {
        let mut query = query.replace("$cluster", cluster);
        for variable in ["$__range", "$__interval", "$__rate_interval"] {
            query = query.replace(variable, range);
        }
        let request = self
            .agent
            .get(format!("http://{}/api/v1/query", self.address));
        let answer = request.query("query", &query).call();
        let text = answer.and_then(|mut answer| answer.body_mut().read_to_string());
        let answer: Value = serde_json::from_str(&text.unwrap_or_default()).unwrap_or_default();
        assert_ne!(answer["errorType"], "bad_data", "{query}: {answer}");

        let mut rows = Vec::new();
        for series in answer["data"]["result"].as_array().into_iter().flatten() {
            let labels = series["metric"].as_object().unwrap().values();
            let cells = labels
                .chain([&series["value"][1]])
                .filter_map(Value::as_str);
            rows.push(cells.collect::<Vec<_>>().join(" "));
        }
        rows.sort();
        rows
    }
}

/// The title of each panel, with each of its queries.
fn queries() -> Vec<(String, String)> {
    let text = fs::read_to_string(project("manifests/chart/files/dashboard.json")).unwrap();
    let dashboard: Value = serde_json::from_str(&text).unwrap();
    let mut queries = Vec::new();
    for panel in dashboard["panels"].as_array().unwrap() {
        for target in panel["targets"].as_array().unwrap() {
            queries.push(
                [&panel["title"], &target["expr"]]
                    .map(|text| text.as_str().unwrap().to_owned())
                    .into(),
            );
        }
    }
    queries
}

/// What the panels that count show after the writes of the test below.
const COUNTS: [(&str, &[&str]); 11] = [
    (
        "Needs an upgrade",
        &[
            "ahead_of_crds 2",
            "api_service_down 1",
            "old_stored_version 1",
        ],
    ),
    (
        "What needs an upgrade here",
        &[
            "gone.example.org/v1/Thing ahead_of_crds prod Deployment default/standing 1",
            "metrics.example.org/v1 api_service_down prod APIService v1.metrics.example.org 1",
            "shop.example.org/Tills ahead_of_crds prod Deployment default/op 1",
            "shop.example.org/v1beta1/Cart old_stored_version prod CustomResourceDefinition carts.shop.example.org 1",
        ],
    ),
    ("Enforcing would deny", &["1"]),
    ("Denied", &["1"]),
    ("Exempted", &["1"]),
    (
        "Who is denied, or would be, and for what",
        &[
            "batch/v1beta1/CronJob exemption false Cart default would_deny 1",
            "gone.example.org/v1/Thing true Deployment default denied 1",
            "gone.example.org/v1/Thing warn_mode false Deployment trial web would_deny 1",
        ],
    ),
    (
        "Denials by reason and API",
        &["gone.example.org/v1/Thing group-not-served 1"],
    ),
    (
        "Would-be denials by cause, reason and API",
        &[
            "batch/v1beta1/CronJob exemption removed 1",
            "gone.example.org/v1/Thing warn_mode group-not-served 1",
        ],
    ),
    (
        "Warnings by reason and API",
        &["apps/v1/Deployment kind-not-served 1"],
    ),
    ("Re-checks", &["confirmed 1", "failed 0", "overturned 0"]),
    ("Failed watches", &["0"]),
];

#[test]
fn each_panel_shows_one_denial_one_exemption_and_one_would_be_denial_on_a_real_prometheus() {
    let plane = Plane::start();
    let trial = with(
        plain("Namespace", "trial"),
        "metadata|labels|gvkguard.io/mode",
        "warn",
    );
    plane.install(&[crd(SHOP, "Cart", &["v1beta1"])]);
    plane.install(&[
        crd(SHOP, "Cart", &["v1beta1", "v1"]),
        trial,
        doomed_deployment("standing"),
        dead_api_service("metrics.example.org"),
    ]);
    plane.install(&operators::operator(
        "1",
        &["carts", "tills", "tills/status"],
    ));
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
    let prometheus = Prometheus::scraping(&plane, &guard);
    wait_for("a scrape", || {
        !prometheus.ask("gvkguard_catalog_kinds", "", "").is_empty()
    });

    let in_release = with(
        doomed_deployment("a"),
        "metadata|annotations|meta.helm.sh/release-name",
        "web",
    );
    assert_eq!(plane.dry_run(&doomed_deployment("a")).verdict(), "deny");
    for object in [
        with(in_release, "metadata|namespace", "trial"),
        cart_to("a", "batch/v1beta1", "CronJob"),
        cart_to("b", "apps/v1", "deployment"),
    ] {
        assert_eq!(plane.apply(&object).verdict(), "warn");
    }
    assert_has(
        &guard.process.log(),
        &[r#""cause":"warn_mode""#, r#""cause":"exemption""#],
    );

    let queries = queries();
    for (title, counts) in COUNTS {
        let (_, query) = queries.iter().find(|(own, _)| own == title).unwrap();
        wait_for(title, || prometheus.ask(query, ".*", "1h") == counts);
    }
    for (title, query) in &queries {
        wait_for(title, || {
            let rows = prometheus.ask(query, "prod", "1h");
            !rows.is_empty() && !rows.concat().contains("NaN")
        });
        assert_eq!(prometheus.ask(query, "staging", "1h"), [""; 0], "{title}");
    }
    wait_for("the denial to leave a short range", || {
        prometheus.ask(&queries[1].1, ".*", "3s") == ["0"]
    });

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

#[test]
fn a_real_denial_leaves_one_event_and_a_dry_run_none() {
    let plane = Plane::start();
    let guard = Guard::start(&plane, &plane.install_shipped_manifests(), &[]);
    plane
        .kubectl("delete validatingwebhookconfiguration gvkguard")
        .ok();
    plane.register(&guard, "");
    plane.install(&[deployment("web", "")]);

    assert_eq!(plane.dry_run(&doomed_deployment("tried")).verdict(), "deny");
    for name in ["web", "web", "last"] {
        assert_eq!(plane.apply(&doomed_deployment(name)).verdict(), "deny");
    }
    // Events are written in their order, so none can still be on its way after the last.
    let objects = || {
        let names = "-o jsonpath={.items[*].involvedObject.name} --sort-by .involvedObject.name";
        plane
            .kubectl(&format!(
                "get events -A --field-selector reason=WriteDenied {names}"
            ))
            .ok()
    };
    wait_for("the last Event", || objects().contains("last"));
    assert_eq!(objects(), "last web");
    assert_has(
        &plane.kubectl("describe deployment web").ok(),
        &["Denied this update by admin: group-not-served gone.example.org/v1 Thing."],
    );
    let declared =
        "get validatingwebhookconfiguration gvkguard -o jsonpath={.webhooks[*].sideEffects}";
    assert!(
        plane
            .kubectl(declared)
            .ok()
            .split(' ')
            .all(|effects| effects == "NoneOnDryRun")
    );
}

#[test]
fn the_background_audit_exports_what_the_next_kubernetes_removes() {
    let plane = Plane::start_with("1.25", &[]);
    for version in ["v2beta2", "v2"] {
        let spec = json!({"maxReplicas": 2, "scaleTargetRef": reference("apps/v1", "Deployment")});
        plane.install(&[json!({"apiVersion": format!("autoscaling/{version}"), "kind": "HorizontalPodAutoscaler", "metadata": {"name": version}, "spec": spec})]);
    }
    let guard = Guard::start(
        &plane,
        &plane.file("kubeconfig"),
        &["--audit-interval", "2s"],
    );
    let labels = [
        "removed_in_next_kubernetes",
        "HorizontalPodAutoscaler default/v2beta2",
    ];
    wait_for("the gauge", || {
        guard.metric("gvkguard_audit_upgrades", &labels) == 1.0
            && guard.metric("gvkguard_audit_upgrades", &[]) == 1.0
    });
}
