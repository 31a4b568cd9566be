//! `doctor` beside `kubectl logs` on each pod.

use std::{path::PathBuf, process::Command, time::Instant};

use crate::{
    load::time_command,
    support::{kubelet::*, objects::*, *},
};

const PODS: usize = 2000;

pub fn many_pods() {
    let plane = Plane::start();
    let kubelet = Kubelet::start(&plane);
    let line = "2026-01-05T10:00:00Z INFO reconciled shop/cart-1234 in 12ms, and found nothing to change at all\n";
    let usual = PathBuf::from(plane.write("usual.log", line.repeat(500)));
    let complaint = "ERROR no matches for kind \"Till\" in version \"shop.example.org/v1\"\n";
    let broken = PathBuf::from(plane.write("broken.log", line.repeat(497) + &complaint.repeat(3)));
    for number in 0..PODS {
        let log = if number == 0 { &broken } else { &usual };
        kubelet.run(
            &deployment(&format!("app-{number}"), ""),
            Health::JustStarted,
            Some(log.clone()),
        );
    }
    let doctor = || time_command(plane.client(gvkguard()).arg("doctor"), 1);

    let (seconds, peak) = doctor();
    assert_eq!(kubelet.reads(), PODS);
    let start = Instant::now();
    for number in 0..PODS {
        let mut kubectl = plane.client(Command::new(plane.kubectl_path()));
        run(kubectl.args(["logs", &format!("app-{number}-5d4f-a")]), "").ok();
    }
    let of_kubectl = start.elapsed().as_secs_f64();
    println!(
        "{PODS} pods with 48 KB of log: {seconds:.1} s and {peak:.0} MiB; kubectl logs on each takes {of_kubectl:.1} s, {:.0} times as long",
        of_kubectl / seconds
    );

    let many_lines = PathBuf::from(plane.write("long.log", line.repeat(500_000)));
    let one_line = PathBuf::from(plane.write("wide.log", "word ".repeat(10_000_000)));
    for number in 0..64 {
        let log = if number < 32 { &many_lines } else { &one_line };
        kubelet.run(
            &deployment(&format!("long-{number:02}"), ""),
            Health::JustStarted,
            Some(log.clone()),
        );
    }
    let (seconds, peak) = doctor();
    println!(
        "With 64 more logs of 50 MB, half of them on one line: {seconds:.1} s and {peak:.0} MiB"
    );
}
