//! How cost grows with the catalog, the object, the findings and the input, without a cluster.

use std::{fs, process::Command, time::Duration};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    load::{REPEATS, Server, interleaved, time_command},
    reviews::{cart_with_filler, ordinary_deployment},
    support::{objects::*, *},
};

fn snapshot(kinds: usize) -> Value {
    let kind = |group: &str, name: &str| json!({"group": group, "kind": name, "plural": plural(name), "namespaced": true, "versions": [{"name": "v1", "served": true}]});
    let fillers =
        (2..kinds).map(|n| kind(&format!("g{}.example.org", n / 10), &format!("Kind{n}")));
    let kinds: Value = [kind("apps", "Deployment"), kind(SHOP, "Cart")]
        .into_iter()
        .chain(fillers)
        .collect();
    json!({"version": 1, "context": "", "kubernetesMinor": 34, "customKinds": "from-crds", "unanswered": [], "namespaceModes": {}, "kinds": kinds})
}

/// The CPU time of one review, with the built-in knowledge and with that config added to it.
fn without_and_with(added: Value, object: &Value) -> [f64; 2] {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    run(Command::new(project("certs/generate")).arg(folder), "").ok();
    let catalog = folder.join("snapshot.json");
    fs::write(&catalog, snapshot(100).to_string()).unwrap();
    let guards = [json!({}), added].map(|keys| {
        // A replica follows its file, so each has its own.
        let config = folder.join(format!("{}.json", fastrand::u32(..)));
        fs::write(&config, with(keys, "version", 1).to_string()).unwrap();
        let mut command = Guard::command(Some(folder));
        command
            .arg("--snapshot")
            .arg(&catalog)
            .arg("--config")
            .arg(&config);
        Guard::spawn(&mut command, folder).ready()
    });
    let review = review_of(object).to_string();
    interleaved(REPEATS + 2, |index| {
        let server = Server::of(&guards[index], folder);
        server.saturate(review.as_bytes(), Duration::from_secs(1)).0
    })
}

/// With far more operators, and with far more rules.
pub fn knowledge() {
    let entry = |n| json!({"name": format!("operator-{n}"), "repositories": [format!("team/operator-{n}")], "needs": [{"releases": "1.0.0 to 2.0", "apis": ["shop.example.org/v1/Cart"]}]});
    let images: Value = (0..2000).map(entry).collect();
    let [built_in, larger] =
        without_and_with(json!({"images": images}), &ordinary_deployment("web", ""));
    println!(
        "\nAn unknown image: {built_in:.1} µs, and {larger:.1} µs with 2,000 more entries in the table"
    );

    let rule = |n| json!({"name": format!("rule-{n}"), "holders": [format!("g{}.example.org/Kind{n}", n / 5)], "paths": ["spec.ref"]});
    let rules: Value = (0..2000).map(rule).collect();
    let [built_in, larger] = without_and_with(
        json!({"rules": rules}),
        &cart_to("a", "apps/v1", "Deployment"),
    );
    println!("A custom resource: {built_in:.1} µs, and {larger:.1} µs with 2,000 more rules");
}

pub fn reviews() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    run(Command::new(project("certs/generate")).arg(folder), "").ok();
    let compare = |name: &str, sides: [(usize, Value); 2]| {
        let sides = sides.map(|(kinds, object)| {
            let file = folder.join("snapshot.json");
            fs::write(&file, snapshot(kinds).to_string()).unwrap();
            (
                Guard::spawn(
                    Guard::command(Some(folder)).arg("--snapshot").arg(file),
                    folder,
                )
                .ready(),
                review_of(&object).to_string(),
            )
        });
        let [small, large] = interleaved(REPEATS + 2, |index| {
            let (guard, review) = &sides[index];
            Server::of(guard, folder)
                .saturate(review.as_bytes(), Duration::from_secs(1))
                .0
        });
        let [low, high] = sides
            .each_ref()
            .map(|(guard, _)| guard.process.memory_mib("VmHWM"));
        println!(
            "| {name} | {small:.1} → {large:.1} µs | {:.2} | {low:.1} → {high:.1} MiB | {:.2} |",
            large / small,
            high / low
        );
    };
    let to = |count, target: &dyn Fn(usize) -> Value| {
        cart(
            "a",
            json!({"refs": (0..count).map(target).collect::<Value>()}),
        )
    };
    let served = to(50, &|n| {
        reference(
            &format!("g{}.example.org/v1", (n + 2) / 10),
            &format!("Kind{}", n + 2),
        )
    });
    println!("| | CPU per review | times | peak memory | times |\n|---|--:|--:|--:|--:|");
    compare(
        "100 → 10,000 kinds, 50 references",
        [(100, served.clone()), (10_000, served)],
    );
    compare(
        "100 KB → 1 MB object",
        [100_000, 1_000_000].map(|bytes| (100, cart_with_filler(bytes))),
    );
    compare(
        "500 → 5,000 findings",
        [500, 5000].map(|count| {
            (
                100,
                to(count, &|n| {
                    reference(&format!("gone{n}.example.org/v1"), "Thing")
                }),
            )
        }),
    );
}

/// Deployments, custom resources and ConfigMaps, of which one in a hundred has a fault.
fn document(n: usize) -> String {
    let name = format!("object-{n}");
    let object = match n % 3 {
        _ if n.is_multiple_of(100) => cart_to(&name, "batch/v1beta1", "CronJob"),
        0 => ordinary_deployment(&name, "shop.example.org/v1/Cart"),
        1 => cart(
            &name,
            json!({"size": 3, "steps": [{"ref": reference("apps/v1", "Deployment")}, {"ref": reference("v1", "Secret")}]}),
        ),
        _ => with(
            plain("ConfigMap", &name),
            "data",
            json!({"level": "info", "address": "db.example.org:5432"}),
        ),
    };
    format!("---\n{}", serde_saphyr::to_string(&object).unwrap())
}

pub fn check() {
    let folder = TempDir::new().unwrap();
    let (crds, file) = (
        folder.path().join("crds.json"),
        folder.path().join("all.yaml"),
    );
    fs::write(&crds, cart_crd().to_string()).unwrap();
    fs::write(&file, (0..50_000).map(document).collect::<String>()).unwrap();
    let check = |input: &std::path::Path, threads: &str| {
        time_command(
            gvkguard()
                .args(["check", "--kube-version", "1.34", "--crds"])
                .args([&crds, input])
                .env("RAYON_NUM_THREADS", threads),
            1,
        )
    };
    let [parsing, one_core, all_cores] = interleaved(REPEATS, |index| match index {
        0 => {
            time_command(
                Command::new(std::env::current_exe().unwrap())
                    .arg("as-parser")
                    .arg(&file),
                0,
            )
            .0
        }
        _ => check(&file, ["1", "0"][index - 1]).0,
    });
    let (size, cores) = (
        fs::metadata(&file).unwrap().len() / 1_000_000,
        std::thread::available_parallelism().unwrap(),
    );
    println!(
        "50,000 documents ({size} MB): only parsing {parsing:.2} s; check on one thread {one_core:.2} s ({:.2} times); on {cores} cores {all_cores:.2} s",
        one_core / parsing
    );

    let folders = [2000, 20_000].map(|count| {
        let path = folder.path().join(count.to_string());
        fs::create_dir(&path).unwrap();
        (0..count).for_each(|n| fs::write(path.join(format!("{n}.yaml")), document(n)).unwrap());
        path
    });
    let [few, many] = interleaved(REPEATS, |index| check(&folders[index], "0").0);
    let [low, high] = folders.each_ref().map(|folder| check(folder, "0").1);
    println!(
        "2,000 → 20,000 files: {few:.3} → {many:.3} s ({:.1} times), {low:.0} → {high:.0} MiB ({:.1} times)",
        many / few,
        high / low
    );
}
