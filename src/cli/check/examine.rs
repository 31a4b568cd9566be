//! Goes through every document of the input, on all cores, and sorts manifests from other files.

use rayon::prelude::*;

use super::{Target, questions};
use crate::{
    cli::output::progress,
    document::{
        MAX_NODES_IN_FILE_DOCUMENT,
        stream::{self, SyntaxError},
    },
    judge::Config,
    references::Holder,
    report::{
        Entry, Gap, GapCause, Location,
        output::{Files, Report},
        text,
    },
    sources::bundle::{Bundle, Part},
};

/// What came of one document, or of all in a file.
#[derive(Default)]
struct Examined {
    objects: usize,
    entries: Vec<Entry>,
    gaps: Vec<Gap>,
    /// Has a fault that a file which is no manifest would not have.
    is_broken_manifest: bool,
    is_template: bool,
}

impl Examined {
    fn absorb(&mut self, part: Self) {
        self.objects += part.objects;
        self.entries.extend(part.entries);
        self.gaps.extend(part.gaps);
        self.is_broken_manifest |= part.is_broken_manifest;
        self.is_template |= part.is_template;
    }

    fn is_no_manifest(&self) -> bool {
        self.is_template || self.objects == 0 && !self.is_broken_manifest
    }
}

/// Checks the bundle against each target.
pub fn examine(bundle: &Bundle<'_>, targets: &[Target<'_>], config: &Config) -> Report {
    let bar = progress("documents");
    bar.set_length(bundle.parts.len() as u64);
    let examined: Vec<Examined> = bundle
        .parts
        .par_iter()
        .inspect(|_| bar.inc(1))
        .map(|part| examine_part(part, targets, config))
        .collect();

    let mut report = Report::default();
    let mut files = Files {
        read: 0,
        skipped: 0,
    };
    let mut results = bundle.parts.iter().zip(examined).peekable();
    for source in bundle.sources {
        let mut file = Examined::default();
        while let Some((_, part)) = results.next_if(|(part, _)| std::ptr::eq(part.source, source)) {
            file.absorb(part);
        }
        if source.is_found && file.is_no_manifest() {
            files.skipped += 1;
            continue;
        }
        files.read += 1;
        report.objects += file.objects;
        report.entries.extend(file.entries);
        report.gaps.extend(file.gaps);
    }
    report.files = Some(files);

    for target in targets {
        report
            .entries
            .extend(questions::about_crd_changes(target, config));
        report
            .entries
            .extend(questions::about_release(bundle, target, config));
    }
    if targets.iter().any(|target| needs_helm_flag(bundle, target)) {
        report.notes.push("The CRDs from the chart's crds/ folder were counted as applied, but Helm does not upgrade CRDs that exist. \
                If Helm will apply this, pass --helm upgrade or --helm install.".into());
    }
    report
        .entries
        .par_sort_by(|a, b| a.location.cmp(&b.location));
    report
}

fn gap(location: Location, cause: &str, fix: &str) -> Gap {
    Gap {
        what: format!("{}:{}", location.file, location.line),
        cause: GapCause::Failed(text::cut(cause, 300)),
        fix: fix.into(),
        location: Some(location),
        cluster: None,
    }
}

fn examine_part(part: &Part<'_>, targets: &[Target<'_>], config: &Config) -> Examined {
    let document = match part.chunk.parse(MAX_NODES_IN_FILE_DOCUMENT) {
        Ok(document) => document,
        Err(error) => return unreadable(part, &error),
    };
    let mut examined = Examined::default();
    for object in stream::objects(&document).into_iter().map(Holder::from) {
        let (api, root) = (object.api, object.root);
        if api.version.is_empty() || api.kind.is_empty() {
            let cause =
                "this document is no Kubernetes object, which needs an apiVersion and a kind";
            examined.gaps.push(gap(part.locate(root), cause, ""));
            examined.is_broken_manifest |= root.get("metadata").is_some()
                && root.get("apiVersion").or(root.get("kind")).is_some();
        } else if !targets
            .iter()
            .any(|target| target.after.catalog.serves(api))
            && config.rules.is_look_alike(api)
        {
            // In a folder it is passed over, even beside real objects.
            if !part.source.is_found {
                let cause = "this is a tool's configuration, which no cluster serves";
                examined.gaps.push(gap(
                    part.locate(root),
                    cause,
                    "Check the tool's output instead.",
                ));
            }
        } else {
            examined.objects += 1;
            for target in targets {
                examined
                    .entries
                    .extend(questions::about_object(object, part, target, config));
            }
        }
    }
    examined
}

fn unreadable(part: &Part<'_>, error: &SyntaxError) -> Examined {
    let source = part.source;
    let is_template = has_template_action_near(part.chunk.text, error.offset);
    // Tools keep settings in JSON with comments. Any other broken file may have been a manifest.
    let has_comments = source.name.ends_with(".json")
        && ["//", "/*"].iter().any(|mark| source.text.contains(mark));
    let fix = if is_template {
        "Render the template first."
    } else {
        ""
    };
    Examined {
        gaps: vec![gap(
            source.locate(part.chunk.offset + error.offset),
            &error.cause,
            fix,
        )],
        is_broken_manifest: !has_comments || source.text.contains("apiVersion"),
        is_template,
        ..Examined::default()
    }
}

/// An action trips the parser on its own line or the next, or later if it spans lines.
fn has_template_action_near(text: &str, offset: usize) -> bool {
    let offset = text.floor_char_boundary(offset);
    let line_end = text[offset..]
        .find('\n')
        .map_or(text.len(), |end| offset + end);
    let read = &text[..line_end];
    read.rsplit('\n').take(2).any(has_template_action)
        || read.lines().any(|line| line.starts_with("{{"))
}

/// In quotes it is no action: real manifests have those too.
fn has_template_action(line: &str) -> bool {
    ["{{", "{%"]
        .iter()
        .filter_map(|start| line.split_once(start))
        .any(|(before, _)| are_quotes_closed(before))
}

fn are_quotes_closed(text: &str) -> bool {
    ['"', '\'']
        .iter()
        .all(|quote| text.matches(*quote).count().is_multiple_of(2))
}

/// Whether `--helm` is missing, and the cluster has some of a chart's CRDs but not all they bring.
fn needs_helm_flag(bundle: &Bundle<'_>, target: &Target<'_>) -> bool {
    let (mut has_some, mut lacks_some) = (false, false);
    for crd in bundle.crds.iter().filter(|crd| crd.chart_file.is_some()) {
        has_some |= target
            .before
            .catalog
            .resource(&crd.kind.resource())
            .is_some();
        lacks_some |= crd
            .kind
            .served_names()
            .any(|version| !target.before.catalog.serves(crd.kind.at(version)));
    }
    target.helm.is_none() && has_some && lacks_some
}
