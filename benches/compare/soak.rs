//! Fifteen minutes of CRDs that come, change and go. Any wrong verdict ends it.

use std::time::{Duration, Instant};

use crate::support::{objects::*, *};

pub fn run() {
    let (plane, guard) = Plane::guarded(&["--audit-interval", "20s"]);
    let (start, mut rounds, mut memory) = (Instant::now(), 0, Vec::new());
    while memory.len() < 15 {
        let group = format!("g{rounds}.example.org");
        let verdict = |version: &str| {
            plane
                .dry_run(&deployment("a", &format!("{group}/{version}/Thing")))
                .verdict()
        };
        assert_eq!(verdict("v1"), "deny");
        plane.apply(&crd(&group, "Thing", &["v1"])).verdict();
        assert_eq!([verdict("v1"), verdict("v2")], ["silent", "deny"]);
        plane.apply(&crd(&group, "Thing", &["v1*", "v2"])).verdict();
        assert_eq!(verdict("v2"), "silent");
        (0..100).for_each(|_| {
            assert_eq!(
                guard.verdict(&deployment("a", &format!("{group}/v1/Thing apps/v1"))),
                "silent"
            )
        });
        plane
            .request("DELETE", &path(&crd(&group, "Thing", &["v1"])), "")
            .verdict();
        wait_for("the delete to count", || verdict("v1") == "deny");
        rounds += 1;
        if start.elapsed() > Duration::from_secs(60) * (memory.len() as u32 + 1) {
            memory.push(format!("{:.1}", guard.process.memory_mib("VmRSS")));
        }
    }
    let reviews = guard.metric("gvkguard_reviews_total", &[]);
    println!(
        "{rounds} CRDs, {reviews} reviews, no wrong verdict. MiB at each minute: {}",
        memory.join(" ")
    );
}
