//! What denials, and a replica that has nothing to do, cost a large cluster's API server.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    load::{REPEATS, cpu_seconds, interleaved, percentile},
    reviews::ordinary_deployment,
    support::{objects::*, *},
};

const UNKNOWN_KIND: &str = "gone.example.org/v1/Thing";

/// A real create, under a new name.
fn write(plane: &Plane, requires: &str) -> &'static str {
    let object = ordinary_deployment(&format!("d{}", fastrand::u64(..)), requires);
    plane
        .request("POST", &collection(&object), &object.to_string())
        .verdict()
}

/// One write at a time, so that no two share a read.
pub fn cost(plane: &Plane) {
    const WRITES: usize = 60;
    let sorts = [
        ("apps/v1", "silent"),
        (UNKNOWN_KIND, "deny"),
        ("g5.example.org/v2/Kind50", "deny"),
        ("batch/v1beta1/CronJob", "deny"),
    ];
    let pid = plane.api_server_pid();
    let [allowed, kind, version, removed] = interleaved(REPEATS, |index| {
        let ((requires, verdict), before) = (sorts[index], cpu_seconds(pid));
        for _ in 0..WRITES {
            assert_eq!(write(plane, requires), verdict);
            // The same rate for all, since the server also works between requests.
            sleep(Duration::from_millis(20));
        }
        (cpu_seconds(pid) - before) * 1000.0 / WRITES as f64
    });
    println!("the API server's CPU for an allowed write: {allowed:.1} ms");
    for (name, ms) in [
        ("an unknown kind", kind),
        ("a wrong version", version),
        ("a removed API", removed),
    ] {
        println!(
            "  for the denial of {name}: {ms:.1} ms ({:.1} times)",
            ms / allowed
        );
    }
}

/// Counted from when each write was due, so that a stall cannot hide.
pub fn latency(plane: &Plane) {
    let start = Instant::now();
    let results: Vec<(f64, &str)> = std::thread::scope(|scope| {
        let mut writes = Vec::new();
        for n in 0..400 {
            let due = start + Duration::from_millis(50) * n;
            sleep(due.saturating_duration_since(Instant::now()));
            writes.push(scope.spawn(move || {
                let verdict = write(plane, UNKNOWN_KIND);
                (due.elapsed().as_secs_f64() * 1000.0, verdict)
            }));
        }
        writes
            .into_iter()
            .map(|write| write.join().unwrap())
            .collect()
    });
    let times: Vec<f64> = results.iter().map(|(ms, _)| *ms).collect();
    println!(
        "20 denials a second: {} of {} became unknown; median {:.0} ms, p99 {:.0} ms",
        results
            .iter()
            .filter(|(_, verdict)| *verdict != "deny")
            .count(),
        results.len(),
        percentile(times.clone(), 50),
        percentile(times, 99),
    );
}

/// No read is made for a removed API, so only the watch can bring the label.
pub fn label_delay(plane: &Plane, guard: &Guard) {
    let removed = deployment("a", "batch/v1beta1/CronJob");
    let mut longest = Duration::ZERO;
    for (mode, verdict) in [("warn", "warn"), ("enforce", "deny")].repeat(5) {
        let start = Instant::now();
        let namespace = plain("Namespace", "default");
        plane.apply(&with(namespace, "metadata|labels|gvkguard.io/mode", mode));
        wait_for("the label to count", || guard.verdict(&removed) == verdict);
        longest = longest.max(start.elapsed());
    }
    println!("the slowest of 10 mode labels counted {longest:.0?} after it was sent");
}

/// The server's own idle work varies by more than one replica adds, so many are started.
pub fn idle_cost(plane: &Plane) {
    const REPLICAS: usize = 5;
    // Go collects at least this often, and with this heap that is most of the idle work.
    const GC_PERIOD: Duration = Duration::from_secs(120);
    let pid = plane.api_server_pid();
    let percent_of_a_core = || {
        let before = cpu_seconds(pid);
        sleep(GC_PERIOD);
        (cpu_seconds(pid) - before) / GC_PERIOD.as_secs_f64() * 100.0
    };
    let without = percent_of_a_core();
    let _replicas = [(); REPLICAS].map(|()| Guard::start(plane, &plane.file("kubeconfig"), &[]));
    // Their first lists leave garbage behind.
    sleep(GC_PERIOD);
    let with = percent_of_a_core();
    println!(
        "two idle minutes cost the API server {without:.1}% of a core, and {with:.1}% with {REPLICAS} more replicas: {:.2}% each",
        (with - without) / REPLICAS as f64
    );
}
