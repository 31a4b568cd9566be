//! The examples in the manual must be true.

use std::fs;

use crate::{check::check, support::*};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language))
        .collect()
}

#[test]
fn each_bad_example_has_its_reason_and_each_good_one_none() {
    let mut tried = 0;
    for file in fs::read_dir(project("docs/reasons"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let page = fs::read_to_string(&file).unwrap();
        let Some((_, flags)) = page.split_once("Try both with `gvkguard check ") else {
            continue;
        };
        let reasons = |example| {
            check(
                &format!("{} -o json", flags.trim_end_matches(['`', '.', '\n'])),
                example,
            )
            .findings(&["/reason"])
        };
        let found: Vec<Vec<String>> = blocks(&page, "yaml\n").into_iter().map(reasons).collect();
        assert_eq!(
            found,
            [vec![file.file_stem().unwrap().to_str().unwrap()], vec![]]
        );
        tried += 1;
    }
    assert_eq!(tried, 9);
}

#[test]
fn the_example_configs_open() {
    for page in ["docs/configuration.md", "docs/writing-rules.md"] {
        let config = blocks(&fs::read_to_string(project(page)).unwrap(), "yaml\n").concat();
        run(gvkguard().args(["--config", "-", "rules"]), config).ok();
    }
}

#[test]
fn the_readme_shows_what_check_prints() {
    let printed = check("demo/autoscaler.yaml --kube-version 1.34", "").stdout;
    assert_has(
        &fs::read_to_string(project("README.md")).unwrap(),
        &[printed.split("\n\n").next().unwrap()],
    );
}
