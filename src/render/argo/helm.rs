//! Says how Argo CD calls Helm. See `helmTemplate` in reposerver/repository/repository.go of argoproj/argo-cd.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::source::AppSource;
use crate::render::{
    job::{Chart, ChartPlace, Failure, Values, Work, passed_over},
    listing::Star,
    values::{capability_flags, is_true, items, scalar, some_text, text, texts},
};

pub(super) fn chart(source: &AppSource<'_>, place: ChartPlace) -> Result<Work, Failure> {
    let options = &source.spec["helm"];
    let own_or = |own, general| {
        some_text(options, own)
            .or(some_text(source.application, general))
            .map(String::from)
    };
    let mut chart = Chart::at(place);
    chart.release = own_or("/releaseName", "/metadata/name");
    chart.namespace = own_or("/namespace", "/spec/destination/namespace");
    chart.includes_crds = !is_true(options, "/skipCrds");
    chart.flags = capability_flags(options);
    chart.is_told_of_cluster = items(options, "/apiVersions").is_empty();

    chart.values = value_files(source, &chart.place)?;
    let inline = options.get("valuesObject").filter(|it| !it.is_null());
    let inline = inline.map(Value::to_string);
    chart.values.extend(
        inline
            .or(some_text(options, "/values").map(String::from))
            .map(Values::Yaml),
    );
    for parameter in items(options, "/parameters") {
        let flag = if is_true(parameter, "/forceString") {
            "--set-string"
        } else {
            "--set"
        };
        let value = escaped(&source.expanded(&scalar(parameter, "/value")));
        let name = text(parameter, "/name");
        chart.flags.push(format!("{flag}={name}={value}"));
    }
    for parameter in items(options, "/fileParameters") {
        match resolve(source, text(parameter, "/path"), &chart.place)? {
            Some(path) => chart
                .file_values
                .push((text(parameter, "/name").into(), path)),
            None => chart.lacks_values = true,
        }
    }
    Ok(Work::Chart(Box::new(chart)))
}

/// See `cleanSetParameters` in util/helm/cmd.go.
fn escaped(value: &str) -> String {
    if value.starts_with('{') && value.ends_with('}') {
        return value.into();
    }
    value.replace("\\,", ",").replace(',', "\\,")
}

/// Returns the path that is meant, which may be a pattern or not exist. A file in a remote chart has none.
fn resolve(
    source: &AppSource<'_>,
    written: &str,
    place: &ChartPlace,
) -> Result<Option<PathBuf>, Failure> {
    if written.contains("://") {
        return passed_over(format!("its values are at an address: {written}"));
    }
    let repository = source.repository;
    let lent = written.strip_prefix('$').and_then(|it| it.split_once('/'));
    let lender = lent.and_then(|(name, _)| source.siblings.iter().find(|it| it["ref"] == name));
    if let (Some((_, path)), Some(lender)) = (lent, lender) {
        let path = source.expanded(path);
        let found = repository.file_at(text(lender, "/repoURL"), &path)?;
        let named = || repository.top().join(path.trim_start_matches('/'));
        return Ok(Some(found.unwrap_or_else(named)));
    }
    let path = source.expanded(written);
    Ok(match (place, path.strip_prefix('/')) {
        (ChartPlace::Local(_), Some(path)) => repository
            .find(path)?
            .or_else(|| Some(repository.top().join(path))),
        (ChartPlace::Local(folder), None) => Some(folder.join(path)),
        (ChartPlace::Remote(_), _) => None,
    })
}

fn is_pattern(path: &str) -> bool {
    path.contains(['*', '?', '['])
}

fn files_matching(source: &AppSource<'_>, pattern: &Path) -> Vec<PathBuf> {
    let top = source.repository.top();
    let mut plain = PathBuf::new();
    for part in pattern {
        match part == ".." {
            true => drop(plain.pop()),
            false => plain.push(part),
        }
    }
    let inside = plain.strip_prefix(top).ok().and_then(Path::to_str);
    let listing = source.repository.listing();
    let files = listing.files(inside.unwrap_or_default(), Star::Doubled);
    files.into_iter().map(|file| top.join(file)).collect()
}

/// A file counts once, and where it is named rather than where a pattern matches it. See `getResolvedValueFiles`.
fn value_files(source: &AppSource<'_>, place: &ChartPlace) -> Result<Vec<Values>, Failure> {
    let is_optional = is_true(&source.spec, "/helm/ignoreMissingValueFiles");
    let mut found: Vec<(Values, bool)> = Vec::new();
    for written in texts(&source.spec, "/helm/valueFiles") {
        let paths = match (resolve(source, written, place)?, is_pattern(written)) {
            (Some(pattern), true) => files_matching(source, &pattern),
            (Some(path), false) => vec![path],
            (None, true) => {
                return passed_over(format!(
                    "it has a pattern for files in its chart: {written}"
                ));
            }
            (None, false) => {
                let path = source.expanded(written);
                found.push((Values::InChart { path, is_optional }, false));
                continue;
            }
        };
        let before = found.len();
        for path in paths {
            let file = source.repository.confine(&path)?;
            found.extend(file.map(|file| (Values::File(file), is_pattern(written))));
        }
        if found.len() == before && !is_optional {
            return Err(Failure::Broken(format!(
                "its file of values {written} does not exist"
            )));
        }
    }
    let mut values = Vec::new();
    for (file, is_matched) in &found {
        let is_named_too = *is_matched && found.contains(&(file.clone(), false));
        if !is_named_too && !values.contains(file) {
            values.push(file.clone());
        }
    }
    Ok(values)
}
