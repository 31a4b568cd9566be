//! Says how Flux would render a HelmRelease. See chartutil/values.go in fluxcd/pkg, and
//! api/v2/helmrelease_types.go in fluxcd/helm-controller.

use serde_json::{Value, json};

use super::{artifact::Artifact, folder_in, settings_of, spec_for_this_cluster};
use crate::{
    helm::CrdPolicy,
    render::{
        index::{Lookup, Pointer},
        job::{Chart, ChartPlace, Failure, Plan, RemoteChart, Values, Work, passed_over},
        unit::{Applier, FluxAction, FluxRelease, Pruning},
        values::{is_true, items, scalar, some_text, text, texts},
    },
    report::text::short_hash,
};

const MAX_RELEASE_NAME: usize = 53;

pub(in crate::render) fn helm_release(
    pointer: &Pointer,
    lookup: &Lookup<'_>,
) -> Result<Plan, Failure> {
    let spec = spec_for_this_cluster(pointer)?;
    let doubt = Artifact::of(&spec["chart"]["spec"]["sourceRef"], lookup).doubt;
    let chart = match (spec.get("chartRef"), spec.pointer("/chart/spec")) {
        (Some(reference), _) => chart_by_reference(reference, lookup),
        (None, Some(template)) => chart_by_template(template, lookup),
        (None, None) => passed_over("it names no chart"),
    };
    let mut chart = chart.map_err(|failure| failure.unless(doubt))?;
    add_values(spec, lookup, &mut chart);
    // See `BuildPostRenderers` in internal/postrender/build.go.
    let post_renderers = items(spec, "/postRenderers").iter();
    chart.post_renderers = post_renderers
        .map(|renderer| settings_of(&renderer["kustomize"]))
        .chain([settings_of(
            &json!({"commonMetadata": spec["commonMetadata"]}),
        )])
        .filter(|settings| !settings.is_empty())
        .collect();
    chart.post_renders_hooks = spec["postRenderStrategy"] != "nohooks";
    if is_true(spec, "/install/disableHooks") && is_true(spec, "/upgrade/disableHooks") {
        chart.flags.push("--no-hooks".into());
    }

    let release = release_name(&pointer.object);
    let namespace = some_text(spec, "/targetNamespace").unwrap_or(&pointer.namespace);
    let namespace = (!namespace.is_empty()).then(|| namespace.to_owned());
    (chart.release, chart.namespace) = (Some(release.clone()), namespace.clone());
    Ok(Plan {
        applier: Applier::Flux(FluxRelease {
            name: release,
            install: action(&spec["install"]),
            upgrade: action(&spec["upgrade"]),
        }),
        pruning: Pruning {
            when_left_out: !is_true(spec, "/suspend"),
            with_pointer: !is_true(spec, "/suspend"),
        },
        doubt,
        namespace,
        ..Plan::of(Work::Chart(Box::new(chart)))
    })
}

fn action(settings: &Value) -> FluxAction {
    FluxAction {
        crds: match text(settings, "/crds") {
            "Skip" => Some(CrdPolicy::Skip),
            "Create" => Some(CrdPolicy::Create),
            "CreateReplace" => Some(CrdPolicy::CreateReplace),
            _ => None,
        },
        is_server_side: match scalar(settings, "/serverSideApply").as_str() {
            "true" | "enabled" => Some(true),
            "false" | "disabled" => Some(false),
            _ => None,
        },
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
        let Some((_, value)) = found else {
            chart.lacks_values = true;
            continue;
        };
        match some_text(reference, "/targetPath") {
            // Flux merges the inline values in once more at the end. By then it has written a nested path into them.
            Some(key) if !key.contains(['.', '[']) && spec["values"].get(key).is_some() => {}
            Some(_) if value.contains("${") => chart.lacks_values = true,
            Some(path) => chart.flags.push(set_flag(path, &value, reference)),
            None => chart.values.push(Values::Yaml(value)),
        }
    }
    chart.lacks_values |= is_true(spec, "/upgrade/preserveValues");
    chart.values.extend(
        spec.get("values")
            .map(|values| Values::Yaml(values.to_string())),
    );
    chart.lacks_values |= chart
        .values
        .iter()
        .any(|values| matches!(values, Values::Yaml(yaml) if yaml.contains("${")));
}

/// See `ReplacePathValue` and `ReplacePathLiteralValue`, which use Helm's own parser.
fn set_flag(path: &str, value: &str, reference: &Value) -> String {
    let is_quoted = |quote: &char| value.starts_with(*quote) && value.ends_with(*quote);
    if is_true(reference, "/literal") {
        format!("--set-literal={path}={value}")
    } else if ['"', '\''].iter().any(is_quoted) {
        format!("--set-string={path}={}", value.trim_matches(['"', '\'']))
    } else {
        format!("--set={path}={value}")
    }
}
