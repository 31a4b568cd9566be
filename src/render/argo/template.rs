//! Fills parameters into the texts of an ApplicationSet. See `Render.Replace` in applicationset/utils/utils.go of
//! argoproj/argo-cd. Helm runs the Go templates, since it has the same functions from Sprig.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    sync::LazyLock,
};

use base64::{Engine as _, prelude::BASE64_STANDARD};
use regex::{Captures, Regex};
use serde_json::{Map, Value, json};

use crate::render::{
    job::{Failure, passed_over},
    programs::Network,
    runner::JobRunner,
    values::scalar,
};

/// The first two stand for Argo CD's `SanitizeName` and `SlugifyName`. The loop prints each result on a line.
const CHART_TEMPLATE: &str = r#"
{{- define "normalize" }}
{{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." }}
{{- end }}
{{- define "slugify" }}
{{- $size := int (ternary (first .) 50 (gt (len .) 1)) }}
{{- $slug := regexReplaceAll "[-.]+" (include "normalize" (last .)) "-" }}
{{- $words := regexFind "^.*-" (trunc (add1 $size | int) $slug) }}
{{- $isSmart := or (lt (len .) 3) (index . 1) }}
{{- if and $isSmart $words (gt (len $slug) $size) }}{{ $slug = $words }}{{ end }}
{{- trunc $size $slug | trimAll "-" }}
{{- end }}
results:
{{- range $job := .Values.jobs }}{{ range $job.texts }}
- ={{ tpl . $job.parameters | b64enc }}
{{- end }}{{ end }}
"#;

/// Matches a text in quotes, `slugify` with its options, or any other word.
const WORD: &str =
    r#""(?:[^"\\]|\\.)*"|`[^`]*`|slugify((?: +(?:[0-9]+|true|false))*)(?-u:\b)|[[:word:].$]+"#;

static PATTERNS: LazyLock<Option<[Regex; 2]>> = LazyLock::new(|| {
    let action = Regex::new(r"(?s)\{\{(.*?)\}\}").ok()?;
    Some([action, Regex::new(WORD).ok()?])
});

/// A template, with the parameters to fill in.
pub(super) type Filling = (Value, Value);

#[derive(Clone, Copy)]
pub(super) struct Engine<'a> {
    pub runner: &'a JobRunner<'a>,
    /// Without Go templates, parameters are a flat map of texts.
    pub is_go: bool,
}

/// Replaces each key and value that has an action in it.
fn map_texts(value: &Value, change: &mut dyn FnMut(&str) -> String) -> Value {
    match value {
        Value::String(text) if text.contains("{{") => change(text).into(),
        Value::Array(items) => items.iter().map(|it| map_texts(it, change)).collect(),
        Value::Object(fields) => {
            let mut changed = Map::new();
            for (key, value) in fields {
                let key = if key.contains("{{") {
                    change(key)
                } else {
                    key.clone()
                };
                changed.insert(key, map_texts(value, change));
            }
            changed.into()
        }
        other => other.clone(),
    }
}

/// A tag that names no parameter stays as it is.
fn replace_tags(text: &str, parameters: &Value) -> String {
    let Some([action, _]) = &*PATTERNS else {
        return text.into();
    };
    let value = |tag: &Captures<'_>| {
        parameters[tag[1].trim()]
            .as_str()
            .unwrap_or(&tag[0])
            .to_owned()
    };
    action.replace_all(text, value).into_owned()
}

/// Turns calls of Argo CD's own functions into calls of the templates that stand for them.
fn for_helm(text: &str, definitions: &mut BTreeSet<String>) -> String {
    let Some([action, word]) = &*PATTERNS else {
        return text.into();
    };
    let mut call = |found: &Captures<'_>| match (&found[0], found.get(1)) {
        ("normalize", _) => r#"include "normalize""#.into(),
        // A template takes one argument, so each set of options gets a template of its own.
        (_, Some(options)) => {
            let options = options.as_str();
            let body = format!(r#"{{{{ include "slugify" (list{options} .) }}}}"#);
            let definition = format!(r#"{{{{ define "slug{options}" }}}}{body}{{{{ end }}}}"#);
            definitions.insert(definition);
            format!(r#"include "slug{options}""#)
        }
        (other, None) => other.to_owned(),
    };
    let rewrite = |found: &Captures<'_>| word.replace_all(&found[0], &mut call).into_owned();
    action.replace_all(text, rewrite).into_owned()
}

impl Engine<'_> {
    /// Fills in all templates, with at most one run of Helm.
    pub fn fill(self, fillings: &[Filling]) -> Result<Vec<Value>, Failure> {
        let mut results = match self.is_go {
            true => self.run_helm(fillings)?.into_iter(),
            false => Vec::new().into_iter(),
        };
        let fill_one = |(template, parameters): &Filling| {
            map_texts(template, &mut |text| match self.is_go {
                true => results.next().unwrap_or_default(),
                false => replace_tags(text, parameters),
            })
        };
        Ok(fillings.iter().map(fill_one).collect())
    }

    /// Returns parameters in the form that this syntax takes.
    pub fn shaped(self, parameters: Value) -> Value {
        match self.is_go {
            true => parameters,
            false => flattened(&parameters).into_iter().collect(),
        }
    }

    /// Returns the result of each text, in the order of [`map_texts`].
    fn run_helm(self, fillings: &[Filling]) -> Result<Vec<String>, Failure> {
        let mut jobs = Vec::new();
        let mut definitions = BTreeSet::new();
        let mut count = 0;
        for (template, parameters) in fillings {
            let mut texts = Vec::new();
            map_texts(template, &mut |text| {
                texts.push(for_helm(text, &mut definitions));
                String::new()
            });
            count += texts.len();
            jobs.push(json!({"texts": texts, "parameters": parameters}));
        }
        if count == 0 {
            return Ok(Vec::new());
        }
        let (_guard, chart) = self.runner.workspace.temporary_folder()?;
        fs::create_dir_all(chart.join("set/templates"))?;
        fs::write(
            chart.join("set/Chart.yaml"),
            "{apiVersion: v2, name: set, version: 1.0.0}",
        )?;
        fs::write(chart.join("set/templates/set.yaml"), CHART_TEMPLATE)?;
        fs::write(
            chart.join("set/templates/_more.tpl"),
            String::from_iter(definitions),
        )?;
        fs::write(chart.join("jobs.json"), json!({"jobs": jobs}).to_string())?;
        let programs = self.runner.programs;
        // No chart of the repository may need Helm, so its absence is no reason to stop.
        let Ok(mut command) = programs.helm() else {
            return passed_over("its Go templates take helm, which is not on PATH");
        };
        command
            .current_dir(&chart)
            .args(["template", "./set", "--values=jobs.json"]);
        let output = programs
            .run_helm(command, Network::Closed)
            .map_err(without_wrapper)?;
        let decode = |line: &str| {
            let bytes = BASE64_STANDARD.decode(line.strip_prefix("- =")?).ok()?;
            String::from_utf8(bytes).ok()
        };
        let results: Vec<String> = output.lines().filter_map(decode).collect();
        if results.len() != count {
            return passed_over("Helm gave no text for one of its Go templates");
        }
        Ok(results)
    }
}

/// Helm stops at a field of a missing key, where Argo CD may go on. So only bad syntax is surely an error.
fn without_wrapper(failure: Failure) -> Failure {
    let error = failure.cause();
    let Some((_, own)) = error.split_once("error calling tpl: ") else {
        return failure;
    };
    let cause = format!("its Go template fails: {own}");
    match own.starts_with("cannot parse") {
        true => Failure::Broken(cause),
        false => Failure::PassedOver(cause),
    }
}

/// Joins the keys and indexes that lead to each value with dots.
pub(super) fn flattened(value: &Value) -> BTreeMap<String, String> {
    let mut flat = BTreeMap::new();
    let mut open = vec![(String::new(), value)];
    while let Some((path, value)) = open.pop() {
        let dot = if path.is_empty() { "" } else { "." };
        match value {
            Value::Object(fields) => {
                open.extend(
                    fields
                        .iter()
                        .map(|(key, it)| (format!("{path}{dot}{key}"), it)),
                );
            }
            Value::Array(items) => {
                let numbered = items.iter().enumerate();
                open.extend(numbered.map(|(index, it)| (format!("{path}{dot}{index}"), it)));
            }
            _ => drop(flat.insert(path, scalar(value, ""))),
        }
    }
    flat
}

/// See `SanitizeName` in applicationset/utils/template_functions.go.
pub(super) fn normalized(name: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let name = name.to_lowercase().replace(|c| !is_kept(c), "-");
    let short = name.get(..253).unwrap_or(&name);
    short.trim_matches(['-', '.']).into()
}
