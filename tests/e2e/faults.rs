//! The API server misbehaves while writes go on. None may fail, and none may be denied wrongly.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use crate::support::{
    objects::*,
    proxy::{Fault, Proxy},
    *,
};

/// Runs `work` while `write` is called again and again, at least once from start to end after it.
pub fn under_writes(write: impl Fn(usize) + Sync, work: impl FnOnce()) {
    struct StopOnDrop<'a>(&'a AtomicBool);
    impl Drop for StopOnDrop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::SeqCst);
        }
    }
    let (stop, done) = (AtomicBool::new(false), AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let _stop = StopOnDrop(&stop);
        let writer = scope.spawn(|| {
            while !stop.load(Ordering::SeqCst) {
                write(done.load(Ordering::SeqCst));
                done.fetch_add(1, Ordering::SeqCst);
                std::thread::sleep(std::time::Duration::from_millis(50));
            }
        });
        work();
        let so_far = done.load(Ordering::SeqCst);
        wait_for("more writes", || {
            writer.is_finished() || done.load(Ordering::SeqCst) > so_far + 1
        });
    });
}

/// The hardest right write: one that needs a CRD which was made a moment ago.
fn write_with_new_crd(plane: &Plane, n: usize) {
    plane
        .apply(&crd("new.example.org", &format!("Kind{n}"), &["v1"]))
        .verdict();
    let answer = plane.apply(&deployment(
        &format!("d{n}"),
        &format!("new.example.org/v1/Kind{n}"),
    ));
    assert_ne!(answer.verdict(), "deny", "{}", answer.said());
}

fn await_denials(plane: &Plane) {
    wait_for("denials to resume", || {
        plane.dry_run(&doomed_deployment("a")).verdict() == "deny"
    });
}

#[test]
fn a_server_that_hangs_or_throttles_gives_unknown_and_denials_resume() {
    let plane = Plane::start();
    let proxy = Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    under_writes(
        |n| write_with_new_crd(&plane, n),
        || {
            for fault in [Fault::Hang, Fault::Throttle] {
                proxy.set(fault);
                // The warning shows that the answer came before the API server gave up on it.
                wait_for("an unknown", || {
                    plane
                        .dry_run(&doomed_deployment("a"))
                        .said()
                        .contains("that is unknown")
                });
                assert_eq!(
                    plane
                        .dry_run(&deployment("a", "batch/v1beta1/CronJob"))
                        .verdict(),
                    "deny"
                );
                proxy.set(Fault::None);
                await_denials(&plane);
            }
        },
    );
    assert!(guard.metric("gvkguard_rechecks_total", &["failed"]) >= 2.0);
}

/// With every read held, nothing but the watch can tell of it. False if the watch has ended meanwhile.
fn is_delete_seen_by_watch(plane: &Plane, proxy: &Proxy, guard: &Guard) -> bool {
    let (brief, needy) = (
        crd("brief.example.org", "Thing", &["v1"]),
        deployment("a", "brief.example.org/v1/Thing"),
    );
    let brief = with(
        brief,
        "metadata|labels|addonmanager.kubernetes.io/mode",
        "Reconcile",
    );
    plane.install(std::slice::from_ref(&brief));
    wait_for("the CRD to count", || guard.verdict(&needy) == "silent");
    wait_for("an open watch", || proxy.has_open_crd_watch());

    proxy.hold_reads(true);
    // With its reads held, the CRD guard lets only the platform delete a CRD.
    let delete = plane.request_as("system:addon-manager", "DELETE", &path(&brief), "");
    assert_eq!(delete.verdict(), "warn");
    wait_for("the watch to tell or to end", || {
        guard.verdict(&needy) == "warn" || !proxy.has_open_crd_watch()
    });
    let is_seen = proxy.has_open_crd_watch();
    proxy.hold_reads(false);
    is_seen
}

#[test]
fn a_watch_that_is_cut_or_expires_is_begun_again() {
    let plane = Plane::start_with(
        "",
        &["--etcd-compaction-interval=1s", "--watch-cache=false"],
    );
    let proxy = Proxy::start(&plane);
    let guard = Guard::start(&plane, &proxy.kubeconfig, &[]);
    plane.register(&guard, "");
    let watches = || proxy.count(&["customresourcedefinitions", "watch=true"]);
    wait_for("etcd to compact", || {
        plane
            .request(
                "GET",
                "/api/v1/namespaces?resourceVersion=1&resourceVersionMatch=Exact",
                "",
            )
            .code
            == 410
    });
    under_writes(
        |n| write_with_new_crd(&plane, n),
        || {
            for (fault, rounds) in [
                (Fault::None, 1),
                (Fault::ExpiredWatches, 2),
                (Fault::None, 1),
            ] {
                let before = watches();
                proxy.set(fault);
                wait_for("new watches", || watches() >= before + rounds);
            }
        },
    );
    assert_has(&guard.process.log(), &["a watch failed", "HTTP 410"]);
    assert!(guard.metric("gvkguard_watch_failures_total", &[]) > 0.0);
    wait_for("a watch to bring a delete", || {
        is_delete_seen_by_watch(&plane, &proxy, &guard)
    });
    let kinds = guard.metric("gvkguard_catalog_kinds", &[]);
    plane.request(
        "DELETE",
        &path(&crd("new.example.org", "Kind0", &["v1"])),
        "",
    );
    wait_for("the catalog to follow a delete", || {
        guard.metric("gvkguard_catalog_kinds", &[]) < kinds
    });
    assert_eq!(
        plane
            .dry_run(&deployment("a", "new.example.org/v1/Kind0"))
            .verdict(),
        "deny"
    );
}

#[test]
fn a_restart_of_the_api_server_is_ridden_out() {
    let (plane, guard) = Plane::guarded(&[]);
    plane.install(&[cart_crd()]);
    // No write can reach a server that is down, so the reviews come as from a second one.
    let review = |_| {
        assert_ne!(
            guard.verdict(&deployment(
                "a",
                "shop.example.org/v1/Cart apps/v1/Deployment"
            )),
            "deny"
        )
    };
    under_writes(review, || plane.command("restart"));
    under_writes(|n| write_with_new_crd(&plane, n), || await_denials(&plane));
}

#[test]
fn an_api_service_that_is_down_is_unknown_and_hides_no_other_fault() {
    for version in ["", "1.25"] {
        let plane = Plane::start_with(version, &[]);
        let guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
        plane.register(&guard, "");
        under_writes(
            |n| write_with_new_crd(&plane, n),
            || {
                plane.apply(&dead_api_service("metrics.example.org"));
                let needs_it = deployment("a", "metrics.example.org/v1/PodMetrics");
                assert_has(
                    &plane.dry_run(&needs_it).said(),
                    &["APIService", "does not answer"],
                );
                assert_eq!(plane.dry_run(&needs_it).verdict(), "warn");
                await_denials(&plane);
                plane.request(
                    "DELETE",
                    &path(&dead_api_service("metrics.example.org")),
                    "",
                );
                wait_for("it to count as absent", || {
                    plane.dry_run(&needs_it).verdict() == "deny"
                });
            },
        );
    }
}

#[test]
fn a_missing_right_turns_denials_into_warnings_until_it_is_back() {
    let plane = Plane::start();
    let kubeconfig = plane.install_shipped_manifests();
    plane.kubectl("delete clusterrolebinding gvkguard").ok();
    let guard = Guard::start(&plane, &kubeconfig, &[]);
    plane.register(&guard, "");
    under_writes(
        |n| write_with_new_crd(&plane, n),
        || {
            for rule in [None, Some(0), Some(1), Some(2)] {
                if let Some(rule) = rule {
                    plane
                        .kubectl(&format!(
                            r#"patch clusterrole gvkguard --type json -p '[{{"op":"remove","path":"/rules/{rule}"}}]'"#
                        ))
                        .ok();
                }
                wait_for("a warning", || {
                    plane.dry_run(&doomed_deployment("a")).verdict() == "warn"
                });
                plane
                    .kubectl_with(
                        "apply -f -",
                        plane.helm("3", "template manifests/chart -n gvkguard-system -s templates/rbac.yaml").ok(),
                    )
                    .ok();
                await_denials(&plane);
            }
        },
    );
    assert_has(&guard.process.log(), &["forbidden", "can be read again"]);
}

#[test]
fn with_every_replica_gone_writes_go_through_and_the_api_server_counts_them() {
    let plane = Plane::unshared();
    let mut guard = Guard::start(&plane, &plane.file("kubeconfig"), &[]);
    plane.register(&guard, "");
    under_writes(
        |n| write_with_new_crd(&plane, n),
        || {
            run(
                std::process::Command::new("kill")
                    .args(["-TERM", &guard.process.child.id().to_string()]),
                "",
            )
            .ok();
            assert!(guard.process.child.wait().unwrap().success());
        },
    );
    assert_eq!(plane.apply(&doomed_deployment("a")).verdict(), "silent");
    assert_has(
        &plane.request("GET", "/metrics", "").body,
        &["apiserver_admission_webhook_fail_open_count{name=\"objects.gvkguard.io\""],
    );
}

#[test]
fn it_is_alive_but_not_ready_and_denies_nothing_before_its_first_catalog() {
    let plane = Plane::start();
    let proxy = Proxy::start(&plane);
    proxy.set(Fault::Hang);
    let guard = Guard::spawn(
        Guard::command(Some(plane.folder.path())).args(["--kubeconfig", &proxy.kubeconfig]),
        plane.folder.path(),
    );
    assert_eq!(
        (guard.get("/healthz").code, guard.get("/readyz").code),
        (200, 503)
    );
    assert_eq!(guard.verdict(&doomed_deployment("a")), "warn");
    proxy.set(Fault::None);
    assert_eq!(guard.ready().verdict(&doomed_deployment("a")), "deny");
}
