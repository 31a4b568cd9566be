//! The most memory that clients can make `serve` use, which sets the chart's limit.

use serde_json::json;

use crate::{
    load::Server,
    support::{objects::*, *},
};

pub fn peak_memory() {
    let (folder, guard) = offline_guard();
    let folder = folder.path();
    let server = Server {
        process: &guard.process,
        address: &guard.address,
        path: "/validate",
        folder,
    };

    // More than it will keep open, each with its buffers full.
    let unfinished = &server.request(&vec![b' '; 2 << 20])[..60_000];
    let mut slow = Vec::new();
    for _ in 0..2000 {
        slow.push(server.connect());
        slow.last_mut().unwrap().send(unfinished);
    }
    for review in largest_reviews() {
        std::thread::scope(|scope| {
            for _ in 0..20 {
                scope.spawn(|| assert!(matches!(guard.post(&review).code, 200 | 503)));
            }
            assert_eq!(guard.verdict(&cart("a", json!({}))), "silent");
        });
    }
    let peak = guard.process.memory_mib("VmHWM");
    println!("2,000 stalled clients and 20 of the largest reviews at once: peak {peak:.0} MiB");
}
