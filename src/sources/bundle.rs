//! The input as a set: a first look for what in it changes how the rest is judged.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::Arc,
};

use rayon::prelude::*;

use super::{Source, helm_output::manifest_ranges};
use crate::{
    catalog::{ApiService, Backed, CRD, Detail, Kind, ServiceName},
    document::{
        Document, MAX_NODES_IN_FILE_DOCUMENT, Node,
        stream::{self, Chunk},
    },
    helm::{Operation, Release},
    judge::MODE_LABEL,
    knowledge::RuleSet,
    rbac::Roles,
    references::Holder,
    report::Location,
};

const SOURCE_MARK: &str = "# Source: ";

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub source: &'a Source,
    pub chunk: Chunk<'a>,
    /// The chart's file that `helm template` made it from.
    pub rendered_from: Option<&'a str>,
    pub mentions_crd: bool,
}

pub struct ChartFile {
    chart: String,
    /// The path is relative to the chart.
    path: String,
}

pub struct InputCrd<'a> {
    pub kind: Arc<Kind>,
    /// This is the `apiVersion` of the CRD object itself.
    pub api_version: String,
    pub chart_file: Option<ChartFile>,
    /// The value of its annotation `gvkguard.io/ignore`.
    pub ignored: String,
    pub part: Part<'a>,
    offset: usize,
}

impl InputCrd<'_> {
    /// Where its versions are listed.
    pub fn location(&self) -> Location {
        if self.part.source.provenance.is_some()
            && let Some(document) = self.part.parse()
            && let Some(name) = document.root().at(&["metadata", "name"])
        {
            return self.part.locate(name);
        }
        self.part.source.locate(self.offset)
    }
}

/// All that one run of `check` was given.
#[derive(Default)]
pub struct Bundle<'a> {
    pub sources: &'a [Source],
    pub parts: Vec<Part<'a>>,
    pub crds: Vec<InputCrd<'a>>,
    /// A Service that names no namespace has an empty namespace here.
    pub services: BTreeSet<ServiceName>,
    /// Group versions that APIServices in the input will serve, with kinds that we cannot know.
    pub extensions: BTreeSet<String>,
    pub api_services: Vec<(ApiService, Location)>,
    pub roles: Roles,
    pub namespace_modes: BTreeMap<String, String>,
    /// The documents that might bear on the others, and do not parse.
    unreadable: Vec<Part<'a>>,
}

/// The input as a Helm release.
pub struct Rendering<'a> {
    pub release: Release,
    /// The document of each of the release's objects.
    pub parts: Vec<Part<'a>>,
}

impl<'a> Bundle<'a> {
    /// Cuts the sources into documents, and reads those that bear on the others.
    pub fn survey(sources: &'a [Source]) -> Self {
        let parts: Vec<Part<'a>> = sources.par_iter().flat_map_iter(parts_of).collect();
        let found: Vec<Self> = parts
            .par_iter()
            .filter(|part| part.may_bear_on_others())
            .map(Self::of_part)
            .collect();
        let mut bundle = Self {
            sources,
            parts,
            ..Self::default()
        };
        for part in found {
            bundle.crds.extend(part.crds);
            bundle.extensions.extend(part.extensions);
            bundle.api_services.extend(part.api_services);
            bundle.roles.append(part.roles);
            bundle.namespace_modes.extend(part.namespace_modes);
            bundle.unreadable.extend(part.unreadable);
        }
        let mut crds = bundle.crds.iter();
        if !bundle.api_services.is_empty() || crds.any(|it| it.kind.conversion_service().is_some())
        {
            bundle.services = bundle
                .parts
                .par_iter()
                .flat_map_iter(Part::services)
                .collect();
        }
        bundle
    }

    fn of_part(part: &Part<'a>) -> Self {
        let mut found = Self::default();
        let Some(document) = part.parse() else {
            found.unreadable.push(*part);
            return found;
        };
        for object in holders(&document) {
            if object.api.is_same_kind(CRD) {
                found.crds.extend(part.crd(object));
            } else if (object.api.group, object.api.kind) == ("", "Namespace") {
                found.namespace_modes.insert(
                    object.metadata("name").into(),
                    label(object, MODE_LABEL).into(),
                );
            } else if let Some(api_version) = object.served_extension() {
                found.extensions.insert(api_version);
                let location = object
                    .root
                    .at(&["spec", "service"])
                    .map(|it| part.locate(it));
                found
                    .api_services
                    .extend(ApiService::of(object.root).zip(location));
            } else {
                found.roles.see(object);
            }
        }
        found
    }

    pub fn kinds(&self) -> Vec<Arc<Kind>> {
        self.crds.iter().map(|crd| crd.kind.clone()).collect()
    }

    /// Fails for a document that does not parse, in a file that is named or that mentions a CRD.
    pub fn ensure_no_crd_is_lost(&self) -> anyhow::Result<()> {
        let unsurveyed = self.parts.iter().filter(|part| !part.may_bear_on_others());
        for part in self.unreadable.iter().chain(unsurveyed) {
            let source = part.source;
            if (!source.is_found || source.mentions_crd())
                && let Err(error) = part.chunk.parse(MAX_NODES_IN_FILE_DOCUMENT)
            {
                let line = source.locate(part.chunk.offset + error.offset).line;
                anyhow::bail!("cannot read {}, line {line}: {error}", source.name);
            }
        }
        Ok(())
    }

    /// The APIServices and the conversion webhooks of those CRDs whose Service the input lacks, if it is
    /// applied with `default` as its namespace.
    pub fn without_own_service<'b>(
        &'b self,
        crds: &[&'b InputCrd<'a>],
        default: &str,
    ) -> Vec<(Backed<'b>, Location)> {
        let may_be_patched = self.roles.rights().allow_on_crds("patch");
        let is_lacking = |backed: &Backed<'_>| {
            !backed
                .service()
                .is_among(&self.services, default, may_be_patched)
        };
        let mut lacking = Vec::new();
        for crd in crds {
            lacking.extend(
                Backed::of_crd(&crd.kind)
                    .filter(is_lacking)
                    .map(|it| (it, crd.location())),
            );
        }
        for (api_service, location) in &self.api_services {
            let backed = Some(Backed::ApiService(api_service)).filter(is_lacking);
            lacking.extend(backed.map(|it| (it, location.clone())));
        }
        lacking
    }

    /// What the Helm guard would see. Without a `name`, the objects' labels tell it.
    pub fn as_release(
        &self,
        operation: Operation,
        name: Option<&str>,
        rules: &RuleSet,
    ) -> Rendering<'a> {
        let mut release = Release::new(name.unwrap_or_default().into(), operation);
        for crd in &self.crds {
            if let Some(file) = &crd.chart_file {
                release.chart.clone_from(&file.chart);
                release.add_chart_crd(&file.path, crd.kind.clone());
            }
        }

        let mut parts = Vec::new();
        for part in &self.parts {
            if part.is_chart_crd() {
                continue;
            }
            let Some(document) = part.parse() else {
                continue;
            };
            for object in holders(&document) {
                learn_names(&mut release, object);
                release.add(object, rules);
            }
            parts.resize(release.objects.len(), *part);
        }
        Rendering { release, parts }
    }
}

fn holders(document: &Document) -> impl Iterator<Item = Holder<'_>> {
    stream::objects(document).into_iter().map(Holder::from)
}

fn label<'a>(object: Holder<'a>, key: &str) -> &'a str {
    object.root.text_at(&["metadata", "labels", key])
}

/// From the labels that Helm's conventions put on every object.
fn learn_names(release: &mut Release, object: Holder<'_>) {
    let version = label(object, "helm.sh/chart").strip_prefix(&format!("{}-", release.chart));
    if let Some(version) = version
        && version.starts_with(|c: char| c.is_ascii_digit())
    {
        release.chart_version = version.replace('_', "+");
    }
    if release.name.is_empty() {
        release.name = label(object, "app.kubernetes.io/instance").into();
    }
}

fn chunks_of(text: &str) -> Vec<Chunk<'_>> {
    let mut chunks = Vec::new();
    for range in manifest_ranges(text) {
        for mut chunk in stream::split(&text[range.clone()]) {
            chunk.offset += range.start;
            chunks.push(chunk);
        }
    }
    chunks
}

pub fn parts_of(source: &Source) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    if source.is_chart_template() {
        return parts;
    }
    // Helm marks only the first document of a file in crds/, so a mark holds until the next.
    let mut rendered_from = None;
    let mut searched = 0;
    for chunk in chunks_of(&source.text) {
        let above = &source.text[searched..chunk.offset + leading_comments(chunk.text)];
        rendered_from = above
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(SOURCE_MARK))
            .or(rendered_from);
        searched = chunk.offset + chunk.text.len();
        parts.push(Part {
            source,
            chunk,
            rendered_from,
            mentions_crd: chunk.text.contains(CRD.kind),
        });
    }
    parts
}

/// How many bytes of comments and blank lines a text starts with.
fn leading_comments(text: &str) -> usize {
    text.split_inclusive('\n')
        .take_while(|line| line.starts_with('#') || line.trim().is_empty())
        .map(str::len)
        .sum()
}

impl<'a> Part<'a> {
    /// Where a value of this document stands in its file.
    pub fn locate(&self, node: Node<'_>) -> Location {
        match &self.source.provenance {
            Some(provenance) => provenance.locate(node, self.rendered_from),
            None => self.source.locate(self.chunk.offset + node.span().start),
        }
    }

    /// Looking for a word is far cheaper than parsing every document twice.
    fn may_bear_on_others(&self) -> bool {
        self.mentions_crd
            || ["APIService", "rbac.authorization.k8s.io/", MODE_LABEL]
                .iter()
                .any(|word| self.chunk.text.contains(word))
    }

    /// Whether it is a CRD from a chart's `crds/`, and so no part of the release's manifest.
    pub fn is_chart_crd(&self) -> bool {
        self.mentions_crd && self.chart_file().is_some()
    }

    pub fn services(&self) -> Vec<ServiceName> {
        let mut services = Vec::new();
        if self.chunk.text.contains("Service")
            && let Some(document) = self.parse()
        {
            services.extend(holders(&document).filter_map(Holder::service_name));
        }
        services
    }

    /// A document that does not parse is reported when it is judged.
    pub fn parse(&self) -> Option<Document> {
        self.chunk.parse(MAX_NODES_IN_FILE_DOCUMENT).ok()
    }

    fn crd(&self, object: Holder<'_>) -> Option<InputCrd<'a>> {
        let versions = object.root.at(&["spec", "versions"]).unwrap_or(object.root);
        Some(InputCrd {
            kind: Arc::new(Kind::from_crd(object.root, Detail::Schemas)?),
            api_version: object.api.api_version(),
            chart_file: self.chart_file(),
            ignored: object.ignored().into(),
            part: *self,
            offset: self.chunk.offset + versions.span().start,
        })
    }

    fn chart_file(&self) -> Option<ChartFile> {
        if let Some(rendered_from) = self.rendered_from {
            let (chart, path) = rendered_from.split_once('/')?;
            let mut own = path;
            while let Some(below) = own.strip_prefix("charts/") {
                own = below.split_once('/')?.1;
            }
            return own.starts_with("crds/").then(|| ChartFile {
                chart: chart.into(),
                path: path.into(),
            });
        }
        let folder = self.source.chart_with("crds")?;
        let whole = folder.join(".").canonicalize().ok()?;
        Some(ChartFile {
            chart: whole.file_name()?.to_string_lossy().into_owned(),
            path: Path::new(&self.source.name)
                .strip_prefix(folder)
                .ok()?
                .display()
                .to_string(),
        })
    }
}
