//! Starts real programs, and stops them when their handle is dropped.

mod charts;
mod checkout;
pub mod conversion;
mod guard;
pub mod kubelet;
pub mod objects;
pub mod operators;
mod plane;
mod pool;
pub mod process;
pub mod proxy;
mod server;
mod shipped;
mod tls;
pub mod upgrades;

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

pub use charts::commands_in;
pub use checkout::Checkout;
pub use guard::{Guard, largest_reviews, offline_guard, review_of, tls_to};
pub use plane::{Answer, Plane, agent};
pub use process::{Daemon, Run, gvkguard, run, tool};
use serde_json::Value;
pub use shipped::{command_in, confirmation_in};

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The third-party test data, which is not part of this repository.
pub fn shared(path: &str) -> PathBuf {
    Path::new(
        &std::env::var_os("GVKGUARD_TEST_DATA")
            .expect("set GVKGUARD_TEST_DATA to the folder with cases/ and corpus/"),
    )
    .join(path)
}

pub fn yaml_documents(text: &str) -> Vec<Value> {
    serde_saphyr::from_multiple_with_options(text, serde_saphyr::options! { strict_booleans: true })
        .unwrap()
}

#[track_caller]
pub fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "{part:?} is missing from:\n{text}"));
}
