//! One source of an Application, as Argo CD's repo server gets it. See reposerver/repository/repository.go in
//! argoproj/argo-cd.

use std::{path::Path, sync::LazyLock};

use regex::{Captures, Regex};
use serde_json::Value;

use crate::render::{
    layers::documents_in,
    repository::Repository,
    values::{is_zero, merge, scalar, text},
};

/// The start of the names of files that overrule a source.
pub(super) const OVERRIDES: &str = ".argocd-source";
/// These only qualify other settings, and `ApplicationSourceKustomize.IsZero` does not count them.
const QUALIFIERS: [&str; 5] = [
    "forceCommonLabels",
    "forceCommonAnnotations",
    "commonAnnotationsEnvsubst",
    "labelWithoutSelector",
    "labelIncludeTemplates",
];

static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?-u)\$(?:\{([\w.-]*)\}|(\$|\w+))").ok());

pub(super) struct AppSource<'a> {
    pub application: &'a Value,
    /// All sources of the Application, some of which may lend files.
    pub siblings: &'a [Value],
    pub repository: &'a Repository,
    pub spec: Value,
}

impl AppSource<'_> {
    /// Drops the blocks that set nothing, so that they choose no tool. See `NormalizeSource` in util/argo/argo.go.
    pub fn normalize(&mut self) {
        let is_empty = |block: &Value| {
            let mut fields = block.as_object().into_iter().flatten();
            fields.all(|(key, value)| is_zero(value) || QUALIFIERS.contains(&key.as_str()))
        };
        if let Some(blocks) = self.spec.as_object_mut() {
            blocks.retain(|key, block| match key.as_str() {
                "helm" | "kustomize" | "directory" => !is_empty(block),
                _ => !block.is_null(),
            });
        }
    }

    /// See `mergeSourceParameters`.
    pub fn read_overrides(&mut self, folder: &Path) {
        let name = text(self.application, "/metadata/name");
        for name in [
            format!("{OVERRIDES}.yaml"),
            format!("{OVERRIDES}-{name}.yaml"),
        ] {
            let file = self.repository.confine(&folder.join(name)).ok().flatten();
            if let Some(file) = file.and_then(|file| self.repository.source(&file)) {
                documents_in(&file.text)
                    .iter()
                    .for_each(|patch| merge(&mut self.spec, patch));
            }
        }
    }

    /// Expands Argo CD's build variables, and drops any other. See `newEnv`, and `Env.Envsubst`.
    pub fn expanded(&self, written: &str) -> String {
        let value = |found: &Captures<'_>| {
            let name = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
            match name.strip_prefix("ARGOCD_APP_").unwrap_or_default() {
                "NAME" => scalar(self.application, "/metadata/name"),
                "NAMESPACE" => scalar(self.application, "/spec/destination/namespace"),
                "PROJECT_NAME" => scalar(self.application, "/spec/project"),
                "SOURCE_REPO_URL" => scalar(&self.spec, "/repoURL"),
                "SOURCE_PATH" => scalar(&self.spec, "/path"),
                "SOURCE_TARGET_REVISION" => scalar(&self.spec, "/targetRevision"),
                // The commit that will be deployed does not exist yet.
                "REVISION" | "REVISION_SHORT" | "REVISION_SHORT_8" => "abcdef0".into(),
                _ if name == "$" => name.into(),
                _ => String::new(),
            }
        };
        match &*VARIABLE {
            Some(variable) => variable.replace_all(written, value).into_owned(),
            None => written.into(),
        }
    }
}
