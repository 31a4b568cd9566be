//! Goes through every document of the input, on all cores, and sorts manifests from other files.

use std::{cell::LazyCell, path::Path};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{questions, target::Target};
use crate::{
    document::{MAX_NODES_IN_FILE_DOCUMENT, Node, SyntaxError, stream},
    finding::remedy::SafeEdit,
    judge::Config,
    references::Holder,
    report::{
        Entry, Gap, GapCause, HolderName, Location,
        coverage::{Coverage, Skipped, Sort, UncheckedObject},
        output::Report,
        text,
    },
    sources::{
        Source,
        bundle::{Bundle, Part},
        editing,
        files::STANDARD_INPUT,
        templates::is_template,
    },
};

/// The result for one document, or for all documents in a file.
#[derive(Default)]
struct Examined {
    objects: usize,
    unchecked: Vec<UncheckedObject>,
    entries: Vec<Entry>,
    gaps: Vec<Gap>,
    /// It has a fault that only a manifest would have.
    is_broken_manifest: bool,
    is_template: bool,
    is_encrypted: bool,
}

impl Examined {
    fn absorb(&mut self, part: Self) {
        self.objects += part.objects;
        self.unchecked.extend(part.unchecked);
        self.entries.extend(part.entries);
        self.gaps.extend(part.gaps);
        self.is_broken_manifest |= part.is_broken_manifest;
        self.is_template |= part.is_template;
        self.is_encrypted |= part.is_encrypted;
    }

    fn cause_to_skip(&self, source: &Source) -> Option<&'static str> {
        if self.is_encrypted && self.objects == 0 && self.gaps.is_empty() {
            Some("SOPS has encrypted all of it")
        } else if !source.is_found {
            None
        } else if source.is_chart_template() || self.is_template && source.is_in_chart() {
            Some("it is a chart's template")
        } else {
            (self.objects == 0 && !self.is_broken_manifest).then_some("it is no manifest")
        }
    }
}

pub fn examine(
    bundle: &Bundle<'_>,
    targets: &[Target<'_>],
    config: &Config,
    bar: &ProgressBar,
) -> Report {
    bar.set_length(bundle.parts.len() as u64);
    let examined: Vec<Examined> = bundle
        .parts
        .par_iter()
        .inspect(|_| bar.inc(1))
        .map(|part| examine_part(part, targets, config))
        .collect();

    let mut report = Report::default();
    let mut results = bundle.parts.iter().zip(examined).peekable();
    for source in bundle.sources {
        let mut file = Examined::default();
        while let Some((_, part)) = results.next_if(|(part, _)| std::ptr::eq(part.source, source)) {
            file.absorb(part);
        }
        add_file(source, file, &mut report);
    }

    for target in targets {
        report.entries.extend(questions::about_crds(bundle, target));
        let entries = questions::about_release(bundle, target, &mut report.gaps);
        report.entries.extend(entries);
    }
    report
        .entries
        .par_sort_by(|a, b| a.location.cmp(&b.location));
    report
}

fn add_file(source: &Source, mut file: Examined, report: &mut Report) {
    let coverage: &mut Coverage = report.coverage.get_or_insert_default();
    if source.provenance.is_none() {
        coverage.skipped.extend(unrendered(source));
        if let Some(cause) = file.cause_to_skip(source) {
            coverage.skipped.insert(Skipped::file(&source.name, cause));
            return;
        }
        coverage.files += 1;
        // An empty pipe usually means that the command before it failed.
        let is_pipe = || {
            source.name == STANDARD_INPUT
                || Path::new(&source.name)
                    .metadata()
                    .is_ok_and(|it| !it.is_file())
        };
        if file.objects == 0 && file.gaps.is_empty() && is_pipe() {
            file.gaps.push(Gap::unreadable_file(
                source.name.clone(),
                &"it has no objects",
            ));
        }
    }
    coverage.unchecked.extend(file.unchecked);
    report.objects += file.objects;
    report.entries.extend(file.entries);
    report.gaps.extend(file.gaps);
}

/// Returns the chart or the kustomization that this file stands for.
fn unrendered(source: &Source) -> Option<Skipped> {
    let path = Path::new(&source.name);
    let sort = if path.ends_with("Chart.yaml") {
        Sort::Chart
    } else {
        source.is_kustomization().then_some(Sort::Kustomization)?
    };
    Some(Skipped {
        sort,
        what: path.with_file_name("").display().to_string(),
        cause: "it takes --render".into(),
    })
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

/// With only some keys encrypted, a file is still a manifest.
fn is_encrypted_whole(root: Node<'_>) -> bool {
    let is_readable = |key| {
        root.get(key)
            .and_then(Node::as_str)
            .is_some_and(|text| !text.starts_with("ENC["))
    };
    root.get("sops").is_some() && !(is_readable("apiVersion") && is_readable("kind"))
}

fn examine_part(part: &Part<'_>, targets: &[Target<'_>], config: &Config) -> Examined {
    let document = match part.chunk.parse(MAX_NODES_IN_FILE_DOCUMENT) {
        Ok(document) => document,
        Err(error) => return unreadable(part, &error),
    };
    let mut examined = Examined {
        is_encrypted: is_encrypted_whole(document.root()),
        ..Examined::default()
    };
    if examined.is_encrypted {
        return examined;
    }
    let shared = LazyCell::new(|| editing::shared_positions(document.root()));
    // An edit would break the checksum that SOPS keeps of the whole document.
    let may_edit = part.source.provenance.is_none() && document.root().get("sops").is_none();
    for object in stream::objects(&document).into_iter().map(Holder::from) {
        if !is_object(object, part, targets, config, &mut examined) {
            continue;
        }
        examined.objects += 1;
        if targets.iter().any(|target| target.cannot_tell(object.api)) {
            examined.unchecked.push(UncheckedObject {
                source: part.source.name.clone(),
                offset: part.chunk.offset + object.root.span().start,
                name: HolderName::of(object),
            });
        }
        for target in targets {
            let replacements = |edit: &SafeEdit<'_>| {
                let suits_all = targets
                    .iter()
                    .all(|target| target.allows_edit_to(edit.api.borrowed()));
                if may_edit && suits_all {
                    editing::replacements(part, edit, &shared)
                } else {
                    Vec::new()
                }
            };
            examined.entries.extend(questions::about_object(
                object,
                part,
                target,
                replacements,
                &mut examined.gaps,
            ));
        }
    }
    examined
}

/// Whether the document is an object to apply. If it is not, any fault is added to `examined`.
fn is_object(
    object: Holder<'_>,
    part: &Part<'_>,
    targets: &[Target<'_>],
    config: &Config,
    examined: &mut Examined,
) -> bool {
    let Holder { api, root } = object;
    if api.version.is_empty() || api.kind.is_empty() {
        let cause = "this document is no Kubernetes object, which needs an apiVersion and a kind";
        examined.gaps.push(gap(part.locate(root), cause, ""));
        examined.is_broken_manifest |=
            root.get("metadata").is_some() && root.get("apiVersion").or(root.get("kind")).is_some();
        return false;
    }
    if targets
        .iter()
        .any(|target| target.after.catalog.serves(api))
        || !config.rules.is_look_alike(api)
    {
        return true;
    }
    // In a folder it is passed over, even beside real objects.
    if !part.source.is_found {
        let cause = "this is a tool's configuration, which no cluster serves";
        examined.gaps.push(gap(
            part.locate(root),
            cause,
            "Check the tool's output instead.",
        ));
    }
    false
}

fn unreadable(part: &Part<'_>, error: &SyntaxError) -> Examined {
    let source = part.source;
    let is_template = source.provenance.is_none() && is_template(part.chunk.text);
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
        is_broken_manifest: part.chunk.text.contains("apiVersion"),
        is_template,
        ..Examined::default()
    }
}
