use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{
    objects::*,
    proxy::{Fault, Proxy},
    *,
};

#[test]
fn a_reference_sent_right_after_its_crd_is_never_denied_even_if_the_watch_says_nothing() {
    let plane = Plane::start();
    let proxy = Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    for (round, fault) in [Fault::None, Fault::SilentWatches].into_iter().enumerate() {
        proxy.set(fault);
        for n in 0..40 {
            let group = format!("g{round}-{n}.example.org");
            for (versions, wanted) in [(&["v1"][..], "v1"), (&["v1", "v2"], "v2")] {
                // No reader of the kind could guess every other plural.
                let plural = ["things", "thingies"][n % 2];
                plane.apply(&with_plural(crd(&group, "Thing", versions), plural));
                let answer = plane.dry_run(&deployment("a", &format!("{group}/{wanted}/Thing")));
                assert_eq!(answer.verdict(), "silent", "{}", answer.said());
            }
        }
    }
    assert!(guard.metric("gvkguard_rechecks_total", &["overturned"]) >= 70.0);

    // One CRD comes while another goes, so their number stays the same.
    plane.kubectl("delete crd things.g1-0.example.org").ok();
    plane.apply(&crd("swap.example.org", "Thing", &["v1"]));
    assert_eq!(
        guard.verdict(&deployment("a", "swap.example.org/v1/Thing")),
        "silent"
    );
    assert_eq!(guard.verdict(&doomed_deployment("a")), "deny");
    plane.kubectl("delete crd things.g1-2.example.org").ok();
    plane.install(&[with_plural(
        crd("swap.example.org", "Mouse", &["v1"]),
        "mice",
    )]);
    assert_eq!(
        guard.verdict(&deployment("a", "swap.example.org/v1/Mouse")),
        "silent"
    );
}

fn with_plural(crd: Value, plural: &str) -> Value {
    let name = format!("{plural}.{}", crd["spec"]["group"].as_str().unwrap());
    with(
        with(crd, "metadata|name", name),
        "spec|names|plural",
        plural,
    )
}

#[test]
fn a_denial_reads_only_what_it_rests_on_and_watches_bring_the_rest() {
    let plane = Plane::start();
    plane.install(&[cart_crd(), crd(SHOP, "Till", &["v1"])]);
    let proxy = Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    let watches = |parts: &[&str]| proxy.count(&[&["200 ", "watch=true"], parts].concat());
    wait_for("the watches", || {
        watches(&["allowWatchBookmarks=true"]) >= 3
    });
    assert_eq!(
        watches(&["resourceVersion= "]) + watches(&["resourceVersion=&"]),
        0
    );

    // Reads of all CRDs, of their number, and of the one of carts.
    let reads = || {
        let of_crds = |part| proxy.count(&["customresourcedefinitions?", part]);
        let whole = of_crds("?&limit=0") + of_crds("?&limit=100");
        [whole, of_crds("?&limit=1 "), of_crds("carts")]
    };
    assert_eq!(reads(), [1, 0, 0]);
    assert_eq!(
        guard.verdict(&deployment("a", "shop.example.org/v2/Cart")),
        "deny"
    );
    assert_eq!(reads(), [1, 0, 1]);
    assert_eq!(guard.verdict(&doomed_deployment("a")), "deny");
    assert_eq!(reads(), [1, 1, 1]);

    // A review that waited for a read now would end as unknown.
    proxy.hold_reads(true);
    let removed = deployment("a", "batch/v1beta1/CronJob");
    assert_eq!(guard.verdict(&removed), "deny");
    plane
        .kubectl("label namespace default gvkguard.io/mode=warn")
        .ok();
    wait_for("the label to count", || guard.verdict(&removed) == "warn");
    let answer = guard.post(review_of(&doomed_deployment("a")).to_string());
    assert!(!answer.body.contains("unknown"), "{}", answer.body);
    assert_eq!(guard.metric("gvkguard_rechecks_total", &[]), 2.0);
    assert_eq!(guard.metric("gvkguard_watch_failures_total", &[]), 0.0);
}

#[test]
fn only_a_would_be_denial_costs_a_read_and_a_burst_shares_them() {
    let plane = Plane::start();
    let proxy = Proxy::start(&plane);
    proxy.set(Fault::SilentWatches);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    let reads = || proxy.count(&["customresourcedefinitions?", "limit="]);
    wait_for("the start-up to end", || {
        proxy.count(&["customresourcedefinitions", "watch=true"]) > 0
    });
    let before = reads();
    (0..50).for_each(|_| assert_eq!(guard.verdict(&deployment("a", "apps/v1")), "silent"));
    // The start-up may have left one read queued.
    assert!(reads() <= before + 1);

    proxy.set(Fault::Hang);
    let (before, held) = (reads(), proxy.count(&["102 "]));
    std::thread::scope(|scope| {
        let burst: Vec<_> = (0..100)
            .map(|_| scope.spawn(|| guard.verdict(&doomed_deployment("a"))))
            .collect();
        wait_for("a read to hang", || proxy.count(&["102 "]) > held);
        assert!(
            burst
                .into_iter()
                .all(|review| review.join().unwrap() == "warn")
        );
    });
    assert!(reads() <= before + 2, "{} reads", reads() - before);
}

#[test]
fn nothing_that_works_gets_stuck() {
    let plane = Plane::start();
    plane.install(&[
        cart_crd(),
        with(
            doomed_deployment("old"),
            "metadata|finalizers",
            json!(["example.org/hold"]),
        ),
    ]);
    let config = plane.write(
        "config.yaml",
        "version: 1\nexemptions: [{users: [bob], reasons: [removed]}]",
    );
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &["--config", &config]);
    plane.register(&guard, "");

    assert_has(
        &plane.kubectl("label deployment old a=b").exits(0).stderr,
        &["it was so before"],
    );
    plane.kubectl("scale deployment old --replicas 3").ok();
    plane
        .kubectl("set image deployment/old main=example.org/app:2")
        .ok();
    let worsen = "annotate deployment old --overwrite gvkguard.io/requires=other.example.org/v1";
    plane.kubectl(worsen).denied();
    plane.kubectl("delete deployment old --wait=false").ok();
    plane.kubectl(worsen).ok();

    let write_as = |user, object: Value| {
        plane
            .request_as(
                user,
                "POST",
                &format!("{}?dryRun=All", collection(&object)),
                &object.to_string(),
            )
            .verdict()
    };
    let orphan = || owned(deployment("a", ""), "gone.example.org/v1", "Thing");
    assert_eq!(
        [
            write_as("ann", orphan()),
            write_as("system:serviceaccount:a:operator", orphan())
        ],
        ["deny", "warn"]
    );
    let removed = || cart_to("a", "batch/v1beta1", "CronJob");
    assert_eq!(
        [write_as("ann", removed()), write_as("bob", removed())],
        ["deny", "warn"]
    );
    assert_eq!(
        write_as(
            "system:serviceaccount:flux-system:kustomize-controller",
            doomed_deployment("a")
        ),
        "warn"
    );

    for (mode, verdict) in [("warn", "warn"), ("off", "silent"), ("nonsense", "deny")] {
        plane.apply(&with(
            plain("Namespace", mode),
            "metadata|labels|gvkguard.io/mode",
            mode,
        ));
        assert_eq!(
            plane
                .dry_run(&with(removed(), "metadata|namespace", mode))
                .verdict(),
            verdict,
            "{mode}"
        );
    }
    assert_eq!(
        plane
            .dry_run(&with(
                doomed_deployment("a"),
                "metadata|namespace",
                "kube-system"
            ))
            .verdict(),
        "silent"
    );
    assert_eq!(guard.metric("gvkguard_reviews_total", &["would_deny"]), 3.0);
}

#[test]
fn a_denial_is_counted_and_logged_once_without_the_object() {
    let (plane, guard) = Plane::guarded(&[]);
    let object = with(
        doomed_deployment("a"),
        "spec|template|spec|containers|0|args",
        json!(["hunter2"]),
    );
    assert_eq!(
        plane.dry_run(&object).said(),
        plane
            .request("POST", &collection(&object), &object.to_string())
            .said()
    );
    for dry_run in ["dry_run=\"true\"", "dry_run=\"false\""] {
        assert_eq!(
            guard.metric(
                "gvkguard_reviews_total",
                &["verdict=\"denied\"", "CREATE", dry_run]
            ),
            1.0
        );
    }
    assert_eq!(
        guard.metric(
            "gvkguard_findings_total",
            &["group-not-served", "gone.example.org/v1/Thing"]
        ),
        2.0
    );
    assert!(
        guard.metric("gvkguard_catalog_kinds", &[]) > 40.0
            && guard.metric("gvkguard_catalog_age_seconds", &[]) > 0.0
    );
    let log = guard.process.log();
    let lines: Vec<Value> = log
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines
            .iter()
            .filter(|line| line["message"] == "denied"
                && line["user"] == "admin"
                && line["name"] == "a")
            .count(),
        2
    );
    assert!(!log.contains("hunter2"));

    for batch in 0..20 {
        let apis: Vec<String> = (0..30)
            .map(|n| format!("g{batch}-{n}.example.org/v1"))
            .collect();
        assert_eq!(guard.verdict(&deployment("a", &apis.join(" "))), "deny");
    }
    assert_eq!(guard.metric("gvkguard_findings_total", &[]), 602.0);
    assert_eq!(
        guard
            .get("/metrics")
            .body
            .lines()
            .filter(|line| line.starts_with("gvkguard_findings_total"))
            .count(),
        201
    );
}

#[test]
fn whatever_the_api_server_can_send_gets_a_true_verdict() {
    let plane = Plane::start();
    plane.install(&[cart_crd()]);
    let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    // The test build is slow, and these are no timed tests.
    plane.register(&guard, "");
    plane.kubectl(r#"patch validatingwebhookconfiguration gvkguard --type json -p '[{"op":"replace","path":"/webhooks/0/timeoutSeconds","value":30}]'"#).ok();
    let create = |spec: String| {
        plane.request(
            "POST",
            &format!("{}?dryRun=All", collection(&cart("a", json!({})))),
            &cart("a", "SPEC".into())
                .to_string()
                .replace("\"SPEC\"", &spec),
        )
    };
    for (api_version, verdict) in [("batch/v1", "silent"), ("batch/v1beta1", "deny")] {
        let target = reference(api_version, "CronJob");
        assert_eq!(
            create(format!(
                r#"{{"a":{}{target}{}}}"#,
                "[".repeat(9990),
                "]".repeat(9990)
            ))
            .verdict(),
            verdict,
            "deep"
        );
        assert_eq!(
            create(json!({"a": "<".repeat(3_000_000), "z": target}).to_string()).verdict(),
            verdict,
            "large"
        );
        assert_eq!(
            create(
                json!({"a": {"apiVersion": 1, "kind": {}}, "b": [null, [], 1e300], "z": target})
                    .to_string()
            )
            .verdict(),
            verdict
        );
    }
    let many: Value = (0..5000)
        .map(|n| reference(&format!("g{n}.example.org/v1"), "Thing"))
        .collect();
    assert_has(
        &create(json!({"refs": many}).to_string()).said(),
        &["5000 APIs", "and 4980 more"],
    );
    let warnings = create(json!({"match": many}).to_string()).warnings;
    assert_has(warnings.last().unwrap(), &["4985 more warnings"]);
}

fn served(snapshot: &Value) -> BTreeSet<String> {
    let names = |kind: &Value| {
        let name = |version: &Value| {
            format!(
                "{} {} {} {} {} {}",
                kind["group"],
                version["name"],
                kind["kind"],
                kind["plural"],
                kind["namespaced"],
                version["scale"] == true
            )
        };
        kind["versions"]
            .as_array()
            .unwrap()
            .iter()
            .map(name)
            .collect::<Vec<_>>()
    };
    snapshot["kinds"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(names)
        .map(|name| name.replace('"', ""))
        .collect()
}

/// `GVKGUARD_HISTORY_VERSIONS="1.30 1.31"` tries other releases.
#[test]
fn the_history_of_built_in_apis_matches_real_servers() {
    let table = std::fs::read_to_string(project("src/catalog/history.tsv")).unwrap();
    let rows: Vec<Vec<&str>> = table
        .lines()
        .skip(3)
        .map(|line| line.split('\t').collect())
        .collect();
    for version in std::env::var("GVKGUARD_HISTORY_VERSIONS")
        .unwrap_or("1.25 1.29 1.34".into())
        .split(' ')
    {
        let minor: u32 = version[2..].parse().unwrap();
        let listed = |only_default: bool| -> BTreeSet<String> {
            let exists = |row: &&Vec<&str>| {
                row[7].parse::<u32>().unwrap() <= minor
                    && row[8].parse().map_or(true, |removed: u32| minor < removed)
            };
            let name = |row: &Vec<&str>| {
                format!(
                    "{} {} {} {} {} {}",
                    row[0].trim_matches('-'),
                    row[1],
                    row[2],
                    row[3],
                    row[4] == "namespace",
                    row[5] == "scale"
                )
            };
            rows.iter()
                .filter(exists)
                .filter(|row| !only_default || row[6] == "on")
                .map(name)
                .collect()
        };
        let of_server = |flags| {
            served(
                &Plane::start_with(version, flags)
                    .gvkguard("snapshot", "")
                    .json(),
            )
        };
        let (by_default, with_all) = (
            of_server(&[]),
            of_server(&["--runtime-config=api/all=true"]),
        );
        assert_eq!(
            by_default
                .symmetric_difference(&listed(true))
                .collect::<Vec<_>>(),
            [""; 0],
            "on {version}"
        );
        assert_eq!(
            with_all.difference(&listed(false)).collect::<Vec<_>>(),
            [""; 0],
            "on {version}, with all switched on"
        );
    }
}
