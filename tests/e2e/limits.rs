//! Bad and greedy clients, against `serve --snapshot`.

use std::{
    io::{Read, Write},
    net::TcpStream,
    process::Command,
};

use serde_json::json;
use tempfile::TempDir;

use crate::support::{objects::*, *};

/// Sends the head of a request that announces `length` bytes, and then `sent`.
pub fn begin_request(
    guard: &Guard,
    folder: &TempDir,
    length: usize,
    sent: &[u8],
) -> impl Read + Write + use<> {
    let mut stream = tls_to(&guard.address, folder.path());
    stream
        .write_all(
            &[
                format!("POST /validate HTTP/1.1\r\nhost: a\r\ncontent-length: {length}\r\n\r\n")
                    .as_bytes(),
                sent,
            ]
            .concat(),
        )
        .unwrap();
    stream
}

pub fn read_some(stream: &mut impl Read) -> String {
    let mut answer = [0; 4096];
    let count = stream.read(&mut answer).unwrap();
    String::from_utf8_lossy(&answer[..count]).into()
}

#[test]
fn a_body_that_is_no_review_is_refused_with_its_cause() {
    let (folder, guard) = offline_guard();
    let good = review_of(&deployment("a", ""));
    let too_deep = good.to_string().replace(
        "\"main\"",
        &format!("{}{}", "[".repeat(20_000), "]".repeat(20_000)),
    );
    for (body, cause) in [
        (String::new(), "EOF"),
        ("kind: yaml".into(), "expected value"),
        ("{}".into(), "apiVersion"),
        (
            with(good.clone(), "apiVersion", "admission.k8s.io/v1beta1").to_string(),
            "v1beta1",
        ),
        (
            with(good.clone(), "request|uid", 7).to_string(),
            "invalid type",
        ),
        (
            with(good.clone(), "request|operation", "BURN").to_string(),
            "BURN",
        ),
        (too_deep, "levels deep"),
    ] {
        let answer = guard.post(body);
        assert_eq!(answer.code, 400);
        assert_has(&answer.body, &["not an AdmissionReview", cause]);
    }
    assert_eq!(guard.post([0xff, 0xfe]).code, 400);
    // The answer comes though the body never does.
    assert_has(
        &read_some(&mut begin_request(&guard, &folder, 41 << 20, b"")),
        &["413", "40 MiB"],
    );
    assert_eq!(guard.metric("gvkguard_refused_requests_total", &[]), 9.0);

    for object in [
        json!(null),
        json!("text"),
        json!({"metadata": [], "spec": 7}),
        json!({"metadata": {"annotations": {"gvkguard.io/requires": 7}}}),
    ] {
        assert_eq!(
            guard
                .post(with(good.clone(), "request|object", object).to_string())
                .json()["response"],
            json!({"uid": "1", "allowed": true})
        );
    }
    assert_eq!(guard.verdict(&doomed_deployment("a")), "deny");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "reads /proc")]
fn greedy_clients_stay_inside_the_memory_limit_and_ordinary_reviews_are_answered() {
    let (folder, guard) = offline_guard();
    let values =
        yaml_documents(&std::fs::read_to_string(project("manifests/chart/values.yaml")).unwrap())
            .remove(0);
    let limit: f64 = values["resources"]["limits"]["memory"]
        .as_str()
        .unwrap()
        .trim_end_matches("Mi")
        .parse()
        .unwrap();

    // As many as the usual limit of 1,024 open files leaves room for.
    let idle: Vec<TcpStream> = (0..100)
        .map(|_| TcpStream::connect(&guard.address).unwrap())
        .collect();
    let slow: Vec<_> = (0..600)
        .map(|_| begin_request(&guard, &folder, 1 << 20, &[b' '; 60_000]))
        .collect();
    let [escaped, many_values] = largest_reviews();
    std::thread::scope(|scope| {
        let greedy: Vec<_> = [&escaped, &many_values]
            .into_iter()
            .cycle()
            .take(12)
            .map(|body| scope.spawn(|| guard.post(body.as_bytes())))
            .collect();
        while !greedy.iter().all(|review| review.is_finished()) {
            assert_eq!(
                [
                    guard.verdict(&deployment("a", "")),
                    guard.verdict(&doomed_deployment("a"))
                ],
                ["silent", "deny"]
            );
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        let answers: Vec<Answer> = greedy
            .into_iter()
            .map(|review| review.join().unwrap())
            .collect();
        assert!(answers.iter().any(|answer| answer.code == 200));
        assert!(
            answers
                .iter()
                .all(|answer| answer.code == 503 || answer.json()["response"]["allowed"] == false)
        );
    });
    assert_eq!(guard.post(&escaped).json()["response"]["allowed"], false);
    drop((idle, slow));
    let peak = guard.process.memory_mib("VmHWM");
    eprintln!("peak memory: {peak:.0} MiB");
    assert!(peak < limit, "{peak} MiB");
}

#[test]
fn on_sigterm_it_turns_unready_keeps_accepting_finishes_and_exits_with_0() {
    let (folder, mut guard) = offline_guard();
    let body = review_of(&doomed_deployment("a")).to_string();
    let mut in_flight = begin_request(&guard, &folder, body.len(), &body.as_bytes()[..10]);
    run(
        Command::new("kill").args(["-TERM", &guard.process.child.id().to_string()]),
        "",
    )
    .ok();
    wait_for("it to turn unready", || guard.get("/readyz").code == 503);
    assert_has(
        &read_some(&mut begin_request(
            &guard,
            &folder,
            body.len(),
            body.as_bytes(),
        )),
        &["200 OK", "connection: close"],
    );

    wait_for("it to stop accepting", || {
        TcpStream::connect(&guard.address).is_err()
    });
    in_flight.write_all(&body.as_bytes()[10..]).unwrap();
    assert_has(&read_some(&mut in_flight), &["200 OK", "\"allowed\":false"]);
    assert_eq!(guard.process.child.wait().unwrap().code(), Some(0));
}
