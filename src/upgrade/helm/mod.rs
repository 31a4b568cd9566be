//! Finds the CRDs that a Helm command would give its release.

mod arguments;
mod program;

use std::collections::BTreeSet;

use super::{Plan, Wanted, definition::Definition, input::definitions};
use crate::{
    catalog::Catalog,
    cluster::Cluster,
    helm::{HOOK, Operation, Release},
    knowledge::RuleSet,
    render::Capabilities,
    report::output::crd_plan::Action,
    sources::{Source, bundle::Bundle},
};
pub use arguments::Arguments;
pub use program::{Helm, HelmFailed, unless_signalled};

/// A release as Helm will make it, and its CRDs.
pub struct Rendered {
    pub release: Release,
    pub wanted: Vec<Wanted>,
    pub has_subcharts: bool,
}

/// Renders the release with the cluster's capabilities.
pub async fn render(
    helm: &Helm,
    operation: Operation,
    cluster: &Cluster,
    catalog: &Catalog,
    rules: &RuleSet,
) -> anyhow::Result<Rendered> {
    let arguments = &helm.arguments;
    let mut flags = vec![format!("--kube-version={}", cluster.git_version().await?)];
    flags.extend(
        Capabilities::of(catalog)
            .apis
            .iter()
            .map(|api| format!("--api-versions={api}")),
    );
    flags.extend((operation == Operation::Upgrade).then(|| "--is-upgrade".into()));
    let mut with_files = flags.clone();
    with_files.extend((!arguments.is_on("skip-crds")).then(|| "--include-crds".into()));

    // A post-renderer changes the manifest, and never the files in crds/.
    let source = |text| [Source::new("the rendered chart".into(), text, false)];
    let whole = source(helm.render(&with_files, false).await?);
    let post_rendered = match arguments.has("post-renderer") {
        true => Some(source(helm.render(&flags, true).await?)),
        false => None,
    };
    let whole = Bundle::survey(&whole);
    let post_rendered = post_rendered.as_ref().map(|source| Bundle::survey(source));
    let manifest = post_rendered.as_ref().unwrap_or(&whole);
    whole.ensure_no_crd_is_lost()?;
    manifest.ensure_no_crd_is_lost()?;

    let mut release = manifest
        .as_release(operation, Some(arguments.release()), rules)
        .release;
    release.namespace = arguments
        .setting("namespace", "HELM_NAMESPACE")
        .unwrap_or(cluster.client.default_namespace().into());

    let mut templates = definitions(manifest.parts.iter().filter(|part| !part.is_chart_crd()))?;
    templates.retain(|_, crd| crd.json["metadata"]["annotations"][HOOK].is_null());
    let mut files = definitions(whole.parts.iter().filter(|part| part.is_chart_crd()))?;
    files.retain(|name, _| !templates.contains_key(name));

    let objects = release.objects.iter().filter(|object| !object.is_hook());
    let unserved: BTreeSet<_> = objects
        .map(|object| object.holder().api)
        .filter(|api| !catalog.serves(*api))
        .collect();
    let want = |definition: Definition, is_template| Wanted {
        // A name that Helm makes up is not known yet, so no CRD can be made for that release.
        is_needed_by_helm: !arguments.release().is_empty()
            && unserved
                .iter()
                .any(|api| definition.kind.at("").is_same_kind(*api)),
        definition,
        is_template,
    };
    let mut wanted = Vec::from_iter(files.into_values().map(|crd| want(crd, false)));
    wanted.extend(
        templates
            .into_values()
            .map(|crd| want(crd.in_release(&release.name, &release.namespace), true)),
    );
    let mut files = whole.parts.iter().filter_map(|part| part.rendered_from);
    Ok(Rendered {
        release,
        wanted,
        has_subcharts: files.any(|file| file.contains("/charts/")),
    })
}

impl Rendered {
    /// Whether Helm 4's install would overwrite a CRD that the plan has not left as the chart has it.
    pub fn must_skip_crds(&self, plan: &Plan) -> bool {
        let mut files = self
            .wanted
            .iter()
            .zip(&plan.crds)
            .filter(|(wanted, _)| !wanted.is_template);
        self.release.operation == Operation::Install
            && files.any(|(wanted, crd)| {
                crd.summary.action == Action::KeepNewer
                    || crd.summary.action == Action::Unchanged
                        && crd
                            .live
                            .as_ref()
                            .is_some_and(|live| !crd.wanted.has_marks_of(live))
                    || !crd.last_steps.is_empty()
                    || crd.wanted.json != wanted.definition.json
            })
    }

    /// Whether Helm fails on the release, even in a dry run, until the CRDs are upgraded.
    pub fn needs_crds_first(&self) -> bool {
        self.wanted.iter().any(|wanted| wanted.is_needed_by_helm)
    }
}
