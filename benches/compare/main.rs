//! Measures gvkguard beside a webhook that does nothing and beside OPA, on loopback. Linux only.
//!
//!     cargo bench --features internals [-- PART...]
//!     cargo bench --features internals -- against OTHER_BINARY
//!
//! The parts are reviews, scaling, greedy, check, crds, audit, doctor, migrate, migrate-memory, cold, releases, render
//! and unguarded; and soak, which only runs when it is named.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod chart;
mod clusters;
mod denials;
mod doctor;
mod greedy;
mod load;
mod migration;
mod releases;
mod rendering;
mod reviews;
mod rivals;
mod scaling;
mod soak;
#[allow(dead_code, unused_imports)]
#[path = "../../tests/e2e/support/mod.rs"]
mod support;
mod unguarded;

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
        .collect();
    let parts: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match parts[..] {
        ["as-floor", folder] => return rivals::be_the_floor(folder.as_ref()),
        ["as-parser", file] => {
            return println!(
                "{}",
                gvkguard::internals::only_parse(file.as_ref()).unwrap()
            );
        }
        ["against", binary] => return reviews::against(binary),
        _ => {}
    }
    for part in if parts.is_empty() {
        vec![
            "reviews",
            "scaling",
            "greedy",
            "check",
            "crds",
            "audit",
            "doctor",
            "migrate",
            "migrate-memory",
            "releases",
            "render",
            "cold",
            "unguarded",
        ]
    } else {
        parts
    } {
        println!("\n## {part}\n");
        match part {
            "reviews" => reviews::compare(),
            "scaling" => {
                scaling::reviews();
                scaling::knowledge();
            }
            "greedy" => greedy::peak_memory(),
            "check" => scaling::check(),
            "crds" => clusters::many_large_crds(),
            "audit" => clusters::many_holders(),
            "doctor" => doctor::many_pods(),
            "migrate" => migration::beside_kubectl(),
            "migrate-memory" => migration::memory(),
            "releases" => releases::many_releases(),
            "render" => {
                rendering::many_overlays();
                rendering::many_applications();
                rendering::one_line();
            }
            "cold" => clusters::cold_crd_guard(),
            "unguarded" => unguarded::compare(),
            "soak" => soak::run(),
            other => panic!("no part is called {other}"),
        }
    }
}
