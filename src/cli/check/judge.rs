//! Judges every document of the input against every target, on all cores.

use jiff::civil::Date;
use rayon::prelude::*;

use super::{
    Bundle, Target,
    bundle::{InputCrd, Part},
};
use crate::{
    api::{Api, Reason},
    catalog::Defaults,
    cli::{input::Source, output::progress},
    config::Config,
    document::{
        MAX_NODES_IN_FILE_DOCUMENT, Node,
        stream::{self, Object},
    },
    engine::{Fault, Finding},
    references::{Holder, Role},
    report::{
        self, Entry,
        formats::{Gap, Report},
    },
    webhook::today,
};

#[derive(Default)]
struct Checked {
    objects: usize,
    entries: Vec<Entry>,
    gaps: Vec<Gap>,
    /// Has a fault that a file which is no manifest would not have.
    is_broken_manifest: bool,
    is_template: bool,
}

pub fn judge(bundle: &Bundle<'_>, targets: &[Target], config: &Config) -> Report {
    let bar = progress("documents");
    bar.set_length(bundle.parts.len() as u64);
    let today = today();
    let check = |part: &Part<'_>| {
        bar.inc(1);
        check_part(part, targets, config, today)
    };
    let checked: Vec<Checked> = bundle.parts.par_iter().map(check).collect();

    let mut report = Report::default();
    let mut results = bundle.parts.iter().zip(checked).peekable();
    let mut skipped = 0;
    for source in bundle.sources {
        let mut file = Checked::default();
        while let Some((_, part)) = results.next_if(|(part, _)| std::ptr::eq(part.source, source)) {
            file.objects += part.objects;
            file.entries.extend(part.entries);
            file.gaps.extend(part.gaps);
            file.is_broken_manifest |= part.is_broken_manifest;
            file.is_template |= part.is_template;
        }
        if source.is_found && (file.is_template || file.objects == 0 && !file.is_broken_manifest) {
            skipped += 1;
            continue;
        }
        report.objects += file.objects;
        report.entries.extend(file.entries);
        report.gaps.extend(file.gaps);
    }
    for target in targets {
        report
            .entries
            .extend(crd_entries(bundle, target, config, today));
    }
    report.notes.extend(helm_hint(bundle, targets));
    report
        .entries
        .par_sort_by(|a, b| a.location.cmp(&b.location));
    Report {
        files: Some((bundle.sources.len() - skipped, skipped)),
        ..report
    }
}

fn gap(source: &Source, offset: usize, cause: &str, fix: &str) -> Gap {
    let location = source.locate(offset);
    let what = format!("{}:{}", source.name, location.line);
    Gap {
        what,
        cause: report::text::cut(cause, 300),
        fix: fix.into(),
        location: Some(location),
    }
}

/// An action trips the parser on its own line or the next, or later if it spans lines.
/// In quotes or in a block of text it is no action: real manifests have those too.
fn has_template_action_near(text: &str, offset: usize) -> bool {
    let offset = text.floor_char_boundary(offset);
    let line_end = text[offset..]
        .find('\n')
        .map_or(text.len(), |end| offset + end);
    let is_unquoted = |before: &str| {
        ['"', '\'']
            .iter()
            .all(|quote| before.matches(*quote).count().is_multiple_of(2))
    };
    let has_action = |line: &str| {
        ["{{", "{%"]
            .iter()
            .filter_map(|start| line.split_once(start))
            .any(|(before, _)| is_unquoted(before))
    };
    text[..line_end].rsplit('\n').take(2).any(has_action)
        || text[..line_end].lines().any(|line| line.starts_with("{{"))
}

fn check_part(part: &Part<'_>, targets: &[Target], config: &Config, today: Date) -> Checked {
    let (mut checked, Part { source, chunk, .. }) = (Checked::default(), part);
    let document = match chunk.parse(MAX_NODES_IN_FILE_DOCUMENT) {
        Ok(document) => document,
        Err(error) => {
            checked.is_template = has_template_action_near(chunk.text, error.offset);
            // Tools keep settings in JSON with comments. Any other broken file may have been a manifest.
            let has_comments = source.name.ends_with(".json")
                && ["//", "/*"].iter().any(|mark| source.text.contains(mark));
            checked.is_broken_manifest = !has_comments || source.text.contains("apiVersion");
            let fix = if checked.is_template {
                "Render the template first."
            } else {
                ""
            };
            checked
                .gaps
                .push(gap(source, chunk.offset + error.offset, &error.cause, fix));
            return checked;
        }
    };
    for object in stream::objects(&document) {
        let api = Api::new(object.api_version, object.kind);
        let mut refuse = |cause, fix| {
            checked
                .gaps
                .push(gap(source, chunk.offset + object.root.offset(), cause, fix))
        };
        if api.version.is_empty() || api.kind.is_empty() {
            refuse(
                "this document is no Kubernetes object, which needs an apiVersion and a kind",
                "",
            );
            let has = |key| object.root.get(key).is_some();
            checked.is_broken_manifest |= has("metadata") && (has("apiVersion") || has("kind"));
        } else if !targets
            .iter()
            .any(|target| target.after.catalog.serves(api))
            && config.rules.is_look_alike(api)
        {
            // In a folder it is passed over, even beside real objects.
            if !source.is_found {
                refuse(
                    "this is a tool's configuration, which no cluster serves",
                    "Check the tool's output instead.",
                );
            }
        } else {
            checked.objects += 1;
            targets.iter().for_each(|target| {
                check_object(object, part, target, config, today, &mut checked.entries)
            });
        }
    }
    checked
}

fn check_object(
    object: Object<'_>,
    part: &Part<'_>,
    target: &Target,
    config: &Config,
    today: Date,
    entries: &mut Vec<Entry>,
) {
    let (api, catalog) = (
        Api::new(object.api_version, object.kind),
        &target.after.catalog,
    );
    let kind = catalog.kinds(api.group, api.kind).first();
    let defaults: Option<&Defaults> =
        kind.and_then(|kind| kind.serving(api.version)?.defaults.as_deref());
    let with_defaults = defaults.and_then(|defaults| defaults.apply(object.root));
    let holder = Holder {
        api,
        root: with_defaults
            .as_ref()
            .map_or(object.root, |document| document.root()),
    };
    let namespace = match holder.metadata("namespace") {
        _ if kind.is_some_and(|kind| !kind.namespaced) => "",
        "" => &target.namespace,
        own => own,
    };
    let circumstances = target.after.circumstances(namespace, today);
    let mut add = |finding: Finding<'_>| {
        // One note says so for all of these.
        if matches!(finding.fault, Fault::Unknown) && !catalog.is_unanswered(finding.reference.api)
        {
            return;
        }
        let location = Some(
            part.source
                .locate(part.chunk.offset + field_at_fault(&finding).offset()),
        );
        let mut entry = Entry {
            location,
            cluster: target.name.clone(),
            ..Entry::of(&finding, holder, catalog)
        };
        if let Some(release) = &target.release {
            report::helm::advise_from_chart(&mut entry, release, catalog);
            if entry.role == Role::Requirement && entry.denies() {
                entry.verdict = release.decide(
                    finding.reference.api,
                    entry.reason,
                    &config.policy,
                    &circumstances,
                );
            }
        }
        entries.push(entry);
    };
    let engine = config.engine(catalog);
    engine
        .judge_own_type(holder, &circumstances)
        .into_iter()
        .for_each(&mut add);
    engine.judge(holder, || None, &circumstances, &mut add);
}

/// The field to put the caret under.
fn field_at_fault<'a>(finding: &Finding<'a>) -> Node<'a> {
    let (node, keys) = (finding.reference.node, finding.reference.keys);
    let suspects = match finding.reason() {
        Reason::KindNotServed | Reason::NoScaleSubresource | Reason::ContractMismatch => {
            [keys.kind, keys.api_version, keys.group]
        }
        Reason::GroupNotServed => [keys.api_version, keys.group, keys.kind],
        _ => [keys.api_version, keys.version, keys.kind],
    };
    suspects
        .into_iter()
        .filter(|key| !key.is_empty())
        .find_map(|key| node.get(key))
        .unwrap_or(node)
}

/// What the input's CRDs would take away, and what the Helm guard finds in `crds/`.
fn crd_entries(bundle: &Bundle<'_>, target: &Target, config: &Config, today: Date) -> Vec<Entry> {
    let mut found = Vec::new();
    for crd in bundle.crds.iter().filter(|crd| target.applies(crd)) {
        let losses = target
            .before
            .resource(&crd.kind.resource())
            .map(|old| report::crd::losses(old, &crd.kind));
        found.extend(losses.into_iter().flatten().map(|entry| (crd, entry)));
    }
    if let Some(release) = &target.release {
        let (catalog, namespace) = (&target.after.catalog, target.namespace.as_str());
        let circumstances = target.after.circumstances(namespace, today);
        for missing in release.missing_versions(config.engine(catalog), &circumstances) {
            let crd = bundle
                .crds
                .iter()
                .find(|crd| std::ptr::eq(crd.kind.as_ref(), missing.in_chart));
            found.extend(crd.map(|crd| {
                (
                    crd,
                    report::helm::missing_version(&missing, release, catalog),
                )
            }));
        }
    }
    let place = |(crd, entry): (&InputCrd<'_>, Entry)| Entry {
        location: Some(crd.source.locate(crd.offset)),
        cluster: target.name.clone(),
        ..entry
    };
    found.into_iter().map(place).collect()
}

/// Speaks up if a cluster has some of a chart's CRDs, but not all that the chart has.
fn helm_hint(bundle: &Bundle<'_>, targets: &[Target]) -> Option<String> {
    let from_charts = || {
        bundle
            .crds
            .iter()
            .filter(|crd| crd.chart_file.is_some())
            .map(|crd| &crd.kind)
    };
    let would_matter = |Target { before, .. }: &Target| {
        from_charts().any(|kind| before.resource(&kind.resource()).is_some())
            && from_charts().any(|kind| {
                kind.served_names()
                    .any(|version| !before.serves(kind.at(version)))
            })
    };
    let hint = "The CRDs from the chart's crds/ folder were counted as applied, but Helm does not upgrade CRDs that exist. \
                If Helm will apply this, pass --helm upgrade or --helm install.";
    (bundle.helm.is_none() && targets.iter().any(would_matter)).then(|| hint.into())
}
