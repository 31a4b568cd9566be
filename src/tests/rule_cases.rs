//! Proves each built-in rule by the cases beside it.

use std::{collections::BTreeMap, fs, sync::Arc};

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    catalog::{Catalog, CustomKinds, Detail, Inventory, Kind, history},
    judge::{Config, Judge, OldObject, Question, RequestContext, Strictness, Verdict, View},
    knowledge::{Rule, RuleFile},
    testing::{config, document, holder, plural},
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseFile {
    #[serde(default)]
    crds: Vec<ShortCrd>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ShortCrd {
    group: String,
    kind: String,
    plural: Option<String>,
    /// `-v1` is not served. The last is stored.
    versions: Vec<String>,
    #[serde(default)]
    scale: bool,
    #[serde(default)]
    labels: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    rule: String,
    name: String,
    verdict: String,
    object: Value,
}

struct Ecosystem {
    rules: RuleFile,
    cases: Vec<Case>,
    view: View,
}

impl ShortCrd {
    fn kind(&self) -> Arc<Kind> {
        let version = |name: &String| {
            json!({
                "name": name.trim_start_matches('-'),
                "served": !name.starts_with('-'),
                "storage": self.versions.last() == Some(name),
                "subresources": {"scale": self.scale.then(|| json!({}))},
            })
        };
        let crd = json!({
            "metadata": {"labels": self.labels},
            "spec": {
                "group": self.group,
                "names": {"kind": self.kind, "plural": self.plural.clone().unwrap_or_else(|| plural(&self.kind))},
                "versions": self.versions.iter().map(version).collect::<Value>(),
            },
        });
        Arc::new(Kind::from_crd(document(&crd.to_string()).root(), Detail::Versions).unwrap())
    }
}

fn read<T: serde::de::DeserializeOwned>(path: &std::path::Path) -> T {
    let text =
        fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_saphyr::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn ecosystems() -> Vec<Ecosystem> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/src/knowledge/rules");
    let mut paths: Vec<_> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| !path.to_string_lossy().ends_with(".cases.yaml"));
    paths.sort();
    let ecosystem = |path: &std::path::PathBuf| {
        let CaseFile { crds, cases } = read(&path.with_extension("cases.yaml"));
        let inventory = Inventory {
            custom_kinds: CustomKinds::FromCrds,
            ..history::inventory(34).with_crds(crds.iter().map(ShortCrd::kind))
        };
        let view = View {
            catalog: Catalog::new(inventory),
            ..View::default()
        };
        Ecosystem {
            rules: read(path),
            cases,
            view,
        }
    };
    paths.par_iter().map(ecosystem).collect()
}

impl Ecosystem {
    fn cases_of<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = &'a Case> {
        self.cases.iter().filter(|case| case.rule == rule.name)
    }

    /// Returns the verdict, and whether the case's own rule has found anything.
    fn judge(&self, case: &Case, config: &Config) -> (&'static str, bool) {
        let object = document(&case.object.to_string());
        let judge = Judge {
            config,
            view: &self.view,
            context: RequestContext::default(),
        };
        let judgements: Vec<_> = judge
            .ask(Question::Write(holder(&object), OldObject::Absent))
            .collect();
        let verdict = match judgements.iter().map(|judgement| judgement.verdict).min() {
            Some(Verdict::Deny) => "deny",
            Some(_) => "warn",
            None => "silent",
        };
        let mut rules = judgements
            .iter()
            .filter_map(|judgement| judgement.finding.reference()?.rule());
        (verdict, rules.any(|rule| rule.name == case.rule))
    }

    /// Every shape denies under `strict` and warns under `cautious`, which shows what a rule changes.
    fn verdicts(&self, rule: &Rule, config: &mut Config) -> Vec<&'static str> {
        let mut verdicts = Vec::new();
        for strictness in [Strictness::Strict, Strictness::Cautious] {
            config.policy.strictness = strictness;
            verdicts.extend(self.cases_of(rule).map(|case| self.judge(case, config).0));
        }
        verdicts
    }
}

#[test]
fn each_rule_catches_a_case_and_lets_one_through() {
    let config = config("");
    let mut wrong = Vec::new();
    for ecosystem in ecosystems() {
        for case in &ecosystem.cases {
            let (verdict, _) = ecosystem.judge(case, &config);
            if verdict != case.verdict
                || ecosystem
                    .rules
                    .rules
                    .iter()
                    .all(|rule| rule.name != case.rule)
            {
                wrong.push(format!("{}, {}: {verdict}", case.rule, case.name));
            }
        }
        for rule in &ecosystem.rules.rules {
            if !rule.only_silences()
                && !ecosystem
                    .cases_of(rule)
                    .any(|case| ecosystem.judge(case, &config).1)
            {
                wrong.push(format!("{} catches no case", rule.name));
            }
            if ecosystem
                .cases_of(rule)
                .all(|case| case.verdict != "silent")
            {
                wrong.push(format!("{} lets no case through", rule.name));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_rule_can_be_switched_off_unnoticed() {
    let unnoticed = |ecosystem: &Ecosystem| {
        let mut with_all = config("");
        let mut names = Vec::new();
        for rule in &ecosystem.rules.rules {
            let mut without = config(&format!("disabledRules: [{}]", rule.name));
            if ecosystem.verdicts(rule, &mut without) == ecosystem.verdicts(rule, &mut with_all) {
                names.push(rule.name.clone());
            }
        }
        names
    };
    let names: Vec<String> = ecosystems().par_iter().flat_map(unnoticed).collect();
    assert!(names.is_empty(), "no case notices: {names:?}");
}
