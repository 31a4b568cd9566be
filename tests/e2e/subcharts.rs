//! A wrapper chart, whose record lacks the `crds/` of the operator inside it.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::{objects::*, operators::*, *};

const CARTS: [&str; 2] = ["carts", "carts/status"];

fn wrapper(plane: &Plane, crds: &[Value], templates: &[Value]) -> String {
    let inner = plane.chart("1.0.0", crds, templates);
    plane.write(
        "wrapper/Chart.yaml",
        "apiVersion: v2\nname: wrapper\nversion: 0.0.0\n",
    );
    std::fs::create_dir_all(plane.file("wrapper/charts")).unwrap();
    let _ = std::fs::remove_dir_all(plane.file("wrapper/charts/app"));
    std::fs::rename(inner, plane.file("wrapper/charts/app")).unwrap();
    plane.file("wrapper")
}

fn installed() -> (Plane, Guard) {
    let (plane, guard) = Plane::shipped();
    let chart = wrapper(&plane, &[typed_crd("Cart")], &operator("1.0.0", &CARTS));
    assert_eq!(
        plane
            .helm("3", &format!("install op {chart}"))
            .exits(0)
            .stderr,
        ""
    );
    (plane, guard)
}

#[test]
fn a_new_kind_or_field_of_a_subchart_is_denied_and_one_command_brings_it() {
    let (plane, _guard) = installed();
    let with_modes = with_schema(
        typed_crd("Cart"),
        "spec|properties|modes",
        json!({"type": "string"}),
    );
    let own = cart("own", json!({"modes": "a"}));
    let both = ["carts", "carts/status", "tills", "tills/status"];
    let with_object = [operator("1.0.2", &both), vec![own.clone()]].concat();
    for (crds, templates, words) in [
        (
            [typed_crd("Cart"), typed_crd("Till")],
            operator("1.0.1", &both),
            "shop.example.org tills",
        ),
        (
            [with_modes, typed_crd("Till")],
            with_object,
            "Its CRD has no field modes",
        ),
    ] {
        let upgrade = format!("upgrade op {}", wrapper(&plane, &crds, &templates));
        let denial = plane.helm("3", &upgrade).denied();
        assert_has(&denial, &[words, "`gvkguard helm upgrade`", "subcharts"]);
        assert!(!denial.contains("Did you mean"), "{denial}");
        let fixed = plane
            .paste("3", &format!("gvkguard helm {upgrade}"))
            .exits(0);
        assert!(!fixed.stderr.contains("gvkguard:"), "{}", fixed.stderr);
    }
    plane.assert_intact(&own);
}

#[test]
fn a_new_minor_release_warns_once_unless_its_crds_were_written_or_compared() {
    let (plane, _guard) = installed();
    let upgrade = |program: &str, tag: &str| {
        let chart = wrapper(&plane, &[typed_crd("Cart")], &operator(tag, &CARTS));
        let run = plane.paste("3", &format!("{program} upgrade op {chart}"));
        run.exits(0)
            .stderr
            .matches("is a new minor release")
            .count()
    };
    assert_eq!(upgrade("helm", "1.0.1"), 0);
    assert_eq!(upgrade("helm", "1.1.0"), 1);
    assert_eq!(upgrade("helm", "1.1.0"), 0);
    assert_eq!(upgrade("gvkguard helm", "1.2.0"), 0);
    assert_eq!(upgrade("helm", "1.3.0"), 1);

    // The times in managedFields are whole seconds.
    let second = Timestamp::now().as_second();
    wait_for("the next second", || Timestamp::now().as_second() > second);
    plane.install(&[with_schema(
        typed_crd("Cart"),
        "spec|description",
        json!("newer"),
    )]);
    assert_eq!(upgrade("helm", "1.4.0"), 0);
}
