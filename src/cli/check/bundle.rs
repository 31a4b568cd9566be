//! The input as a set: a first look for what in it changes how the rest is judged.

use std::{
    collections::{BTreeMap, HashSet},
    path::Path,
    sync::Arc,
};

use rayon::prelude::*;

use crate::{
    api::Api,
    catalog::{CRD, Kind},
    cli::input::Source,
    document::{
        MAX_NODES_IN_FILE_DOCUMENT,
        stream::{self, Chunk, Object},
    },
    engine::policy::MODE_LABEL,
    guards::helm::{Operation, Release},
};

const SOURCE_MARK: &str = "# Source: ";

pub struct Part<'a> {
    pub source: &'a Source,
    pub chunk: Chunk<'a>,
    /// The chart's file that `helm template` made it from.
    rendered_from: Option<&'a str>,
}

pub struct InputCrd<'a> {
    pub kind: Arc<Kind>,
    /// The CRD object's own.
    pub api_version: String,
    /// The chart's name and the file in it, if it comes from a `crds/` folder.
    pub chart_file: Option<(String, String)>,
    pub source: &'a Source,
    pub offset: usize,
}

#[derive(Default)]
pub struct Bundle<'a> {
    pub sources: &'a [Source],
    pub parts: Vec<Part<'a>>,
    pub crds: Vec<InputCrd<'a>>,
    /// Group versions that APIServices in the input will serve, with kinds that we cannot know.
    pub extensions: HashSet<String>,
    pub namespace_modes: BTreeMap<String, String>,
    pub helm: Option<Operation>,
}

impl<'a> Bundle<'a> {
    pub fn survey(sources: &'a [Source], helm: Option<Operation>) -> Self {
        let parts_of = |source: &'a Source| {
            let chunks = if source.is_chart_template() {
                Vec::new()
            } else {
                stream::split(&source.text)
            };
            // Helm marks only the first document of a file in crds/, so a mark holds until the next.
            let (mut rendered_from, mut searched) = (None, 0);
            chunks.into_iter().map(move |chunk| {
                let comments = chunk
                    .text
                    .split_inclusive('\n')
                    .take_while(|line| line.starts_with('#') || line.trim().is_empty());
                let above =
                    &source.text[searched..chunk.offset + comments.map(str::len).sum::<usize>()];
                rendered_from = above
                    .lines()
                    .rev()
                    .find_map(|line| line.strip_prefix(SOURCE_MARK))
                    .or(rendered_from);
                searched = chunk.offset + chunk.text.len();
                Part {
                    source,
                    chunk,
                    rendered_from,
                }
            })
        };
        let parts: Vec<Part<'a>> = sources.par_iter().flat_map_iter(parts_of).collect();
        // Looking for a word is far cheaper than parsing every document twice.
        let may_matter = |part: &&Part<'a>| {
            [CRD.kind, "APIService", MODE_LABEL]
                .iter()
                .any(|word| part.chunk.text.contains(word))
        };
        let found: Vec<Self> = parts
            .par_iter()
            .filter(may_matter)
            .map(Self::of_part)
            .collect();
        let mut bundle = Self {
            sources,
            parts,
            helm,
            ..Self::default()
        };
        for part in found {
            bundle.crds.extend(part.crds);
            bundle.extensions.extend(part.extensions);
            bundle.namespace_modes.extend(part.namespace_modes);
        }
        bundle
    }

    fn of_part(part: &Part<'a>) -> Self {
        let mut found = Self::default();
        part.each_object(
            |Object {
                 root,
                 api_version,
                 kind,
             }| match (Api::new(api_version, kind).group, kind) {
                own_type if own_type == (CRD.group, CRD.kind) => {
                    found
                        .crds
                        .extend(Kind::from_crd(root, true).map(|kind| InputCrd {
                            kind: Arc::new(kind),
                            api_version: api_version.into(),
                            chart_file: part.chart_file(),
                            source: part.source,
                            offset: part.chunk.offset
                                + root.at(&["spec", "versions"]).unwrap_or(root).offset(),
                        }))
                }
                ("apiregistration.k8s.io", "APIService") => {
                    found.extensions.insert(format!(
                        "{}/{}",
                        root.text_at(&["spec", "group"]),
                        root.text_at(&["spec", "version"])
                    ));
                }
                ("", "Namespace") => {
                    found.namespace_modes.insert(
                        root.text_at(&["metadata", "name"]).into(),
                        root.text_at(&["metadata", "labels", MODE_LABEL]).into(),
                    );
                }
                _ => {}
            },
        );
        found
    }

    /// What the Helm guard would see, were this a release.
    pub fn release(&self) -> Option<Release> {
        let mut release = Release::new(String::new(), self.helm?);
        for crd in &self.crds {
            if let Some((chart, path)) = &crd.chart_file {
                release.chart.clone_from(chart);
                release.add_chart_crd(path, crd.kind.clone());
            }
        }
        for part in self
            .parts
            .iter()
            .filter(|part| !part.chunk.text.contains(CRD.kind) || part.chart_file().is_none())
        {
            part.each_object(|object| {
                let label = |key| object.root.text_at(&["metadata", "labels", key]);
                let version = label("helm.sh/chart")
                    .strip_prefix(&format!("{}-", release.chart))
                    .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
                if let Some(version) = version {
                    release.chart_version = version.replace('_', "+");
                }
                if release.name.is_empty() {
                    release.name = label("app.kubernetes.io/instance").into();
                }
                release.add(object);
            });
        }
        Some(release)
    }
}

impl Part<'_> {
    /// A document that does not parse is reported when it is judged.
    fn each_object(&self, visit: impl FnMut(Object<'_>)) {
        if let Ok(document) = self.chunk.parse(MAX_NODES_IN_FILE_DOCUMENT) {
            stream::objects(&document).into_iter().for_each(visit);
        }
    }

    fn chart_file(&self) -> Option<(String, String)> {
        if let Some(rendered_from) = self.rendered_from {
            let (chart, path) = rendered_from.split_once('/')?;
            let mut own = path;
            while let Some(below) = own.strip_prefix("charts/") {
                own = below.split_once('/')?.1;
            }
            return own
                .starts_with("crds/")
                .then(|| (chart.into(), path.into()));
        }
        let chart = self.source.chart_with("crds")?;
        let name = chart
            .join(".")
            .canonicalize()
            .ok()?
            .file_name()?
            .to_string_lossy()
            .into_owned();
        Some((
            name,
            Path::new(&self.source.name)
                .strip_prefix(chart)
                .ok()?
                .display()
                .to_string(),
        ))
    }
}
