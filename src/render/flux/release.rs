//! Says how Flux would render a HelmRelease. See chartutil/values.go in fluxcd/pkg, and
//! api/v2/helmrelease_types.go in fluxcd/helm-controller.

use serde_json::{Value, json};

use super::{folder_in, spec_for_this_cluster};
use crate::{
    helm::CrdPolicy,
    render::{
        Applier,
        index::{Lookup, Pointer},
        job::{Chart, ChartPlace, Failure, Plan, RemoteChart, Values, Work, passed_over},
        values::{is_true, items, kustomize_settings, scalar, some_text, text, texts},
    },
    report::text::short_hash,
};

const MAX_RELEASE_NAME: usize = 53;

pub(in crate::render) fn helm_release(
    pointer: &Pointer,
    lookup: &Lookup<'_>,
) -> Result<Plan, Failure> {
    let spec = spec_for_this_cluster(pointer)?;
    let mut chart = match (spec.get("chartRef"), spec.pointer("/chart/spec")) {
        (Some(reference), _) => chart_by_reference(reference, lookup)?,
        (None, Some(template)) => chart_by_template(template, lookup)?,
        (None, None) => return passed_over("it names no chart"),
    };
    add_values(spec, lookup, &mut chart);
    let post_renderers = items(spec, "/postRenderers").iter();
    chart.post_renderers = post_renderers
        .map(|renderer| kustomize_settings(&renderer["kustomize"]))
        .collect();

    let release = release_name(&pointer.object);
    let namespace = some_text(spec, "/targetNamespace").unwrap_or(&pointer.namespace);
    let namespace = (!namespace.is_empty()).then(|| namespace.to_owned());
    (chart.release, chart.namespace) = (Some(release.clone()), namespace.clone());
    Ok(Plan {
        applier: Applier::Flux {
            release,
            install: crd_policy(text(spec, "/install/crds")),
            upgrade: crd_policy(text(spec, "/upgrade/crds")),
        },
        namespace,
        ..Plan::of(Work::Chart(Box::new(chart)))
    })
}

fn crd_policy(name: &str) -> Option<CrdPolicy> {
    match name {
        "Skip" => Some(CrdPolicy::Skip),
        "Create" => Some(CrdPolicy::Create),
        "CreateReplace" => Some(CrdPolicy::CreateReplace),
        _ => None,
    }
}

/// See internal/release/name.go in fluxcd/helm-controller.
fn release_name(object: &Value) -> String {
    let own = text(object, "/metadata/name");
    let name = match (
        some_text(object, "/spec/releaseName"),
        some_text(object, "/spec/targetNamespace"),
    ) {
        (Some(name), _) => name.to_owned(),
        (None, Some(namespace)) => format!("{namespace}-{own}"),
        (None, None) => own.to_owned(),
    };
    if name.len() <= MAX_RELEASE_NAME {
        return name;
    }
    let start = &name[..name.floor_char_boundary(40)];
    format!("{start}-{}", short_hash(&name, 6))
}

fn required_source<'a>(reference: &Value, lookup: &Lookup<'a>) -> Result<&'a Value, Failure> {
    let kind = text(reference, "/kind");
    let name = text(reference, "/name");
    lookup.source(reference).map_or_else(
        || passed_over(format!("its {kind} {name} is not in the input")),
        Ok,
    )
}

fn chart_by_reference(reference: &Value, lookup: &Lookup<'_>) -> Result<Chart, Failure> {
    match text(reference, "/kind") {
        "HelmChart" => chart_by_template(&required_source(reference, lookup)?["spec"], lookup),
        "OCIRepository" => {
            let spec = &required_source(reference, lookup)?["spec"];
            let mut remote = RemoteChart::in_repository(text(spec, "/url"), "", "");
            remote.is_plain_http = is_true(spec, "/insecure");
            match (
                some_text(spec, "/ref/digest"),
                some_text(spec, "/ref/semver"),
            ) {
                (Some(digest), _) => remote.url += &format!("@{digest}"),
                (None, Some(range)) => remote.version = range.into(),
                (None, None) => remote.version = scalar(spec, "/ref/tag").replace("latest", ""),
            }
            Ok(Chart::at(ChartPlace::Remote(remote)))
        }
        _ => Ok(Chart::at(ChartPlace::Local(folder_in(
            reference, "", lookup,
        )?))),
    }
}

/// `template` is the spec of a HelmChart.
fn chart_by_template(template: &Value, lookup: &Lookup<'_>) -> Result<Chart, Failure> {
    let reference = &template["sourceRef"];
    let name = text(template, "/chart");
    let mut files = texts(template, "/valuesFiles");
    files.extend(some_text(template, "/valuesFile"));
    let is_optional = is_true(template, "/ignoreMissingValuesFiles");

    let mut chart;
    if text(reference, "/kind") == "HelmRepository" {
        let spec = &required_source(reference, lookup)?["spec"];
        let mut remote =
            RemoteChart::in_repository(text(spec, "/url"), name, &scalar(template, "/version"));
        remote.is_plain_http = is_true(spec, "/insecure");
        chart = Chart::at(ChartPlace::Remote(remote));
        chart
            .values
            .extend(files.iter().map(|path| Values::InChart {
                path: (*path).into(),
                is_optional,
            }));
    } else {
        chart = Chart::at(ChartPlace::Local(folder_in(reference, name, lookup)?));
        for path in &files {
            match lookup.repository.find(path)? {
                Some(file) => chart.values.push(Values::File(file)),
                None if is_optional => {}
                None => {
                    return Err(Failure::Broken(format!(
                        "the repository has no file {path}"
                    )));
                }
            }
        }
    }
    chart.has_defaults = files.is_empty();
    Ok(chart)
}

fn add_values(spec: &Value, lookup: &Lookup<'_>, chart: &mut Chart) {
    for reference in items(spec, "/valuesFrom") {
        let key = some_text(reference, "/valuesKey").unwrap_or("values.yaml");
        let found = lookup
            .data(reference)
            .and_then(|data| data.into_iter().rfind(|(own, _)| own == key));
        let yaml = found.and_then(|(_, value)| match some_text(reference, "/targetPath") {
            Some(path) => value_at(path, &value),
            None => Some(value),
        });
        chart.lacks_values |= yaml.is_none();
        chart.values.extend(yaml.map(Values::Yaml));
    }
    chart.values.extend(
        spec.get("values")
            .map(|values| Values::Yaml(values.to_string())),
    );
    chart.lacks_values |= chart
        .values
        .iter()
        .any(|values| matches!(values, Values::Yaml(yaml) if yaml.contains("${")));
}

/// Returns what `--set path=value` gives as JSON, or None for a path into a list.
fn value_at(path: &str, value: &str) -> Option<String> {
    if path.contains('[') || path.len() > 250 {
        return None;
    }
    let unquoted = value.trim_matches(['"', '\'']);
    let typed = serde_json::from_str(value)
        .ok()
        .filter(|it: &Value| it.is_boolean() || it.is_i64());
    let keys = path.replace("\\.", "\n");
    let nested = keys.rsplit('.').fold(
        typed.unwrap_or(unquoted.into()),
        |inner, key| json!({key.replace('\n', "."): inner}),
    );
    Some(nested.to_string())
}
