//! Takes each part of the input to the clusters that it is meant for.

use std::{collections::HashSet, path::Path};

use anyhow::ensure;

use super::{
    baselines::{Baseline, Baselines},
    comparison,
    delivery::Surveyed,
    fix::{Edits, MAX_ROUNDS},
    options::{Editing, Options},
    plain, rendered,
};
use crate::{
    render::{Progress, Renderer, Repository, Settings, Workspace, unrendered_helmfiles},
    report::{Gap, output::Report},
    sources::{
        Source,
        files::{self, Input},
    },
};

/// Checks the input, and returns the report with the edits that were made.
pub async fn run(options: &Options<'_>) -> anyhow::Result<(Report, Edits)> {
    let mut run = Run {
        options,
        baselines: Baselines::new(options)?,
        edits: Edits::default(),
    };
    let mut input = files::read_all(options.paths);
    for source in &mut input.sources {
        source.is_found |= options.skips_non_manifests;
    }
    let mut report = match &options.render {
        Some(settings) => run.render(&mut input, settings).await?,
        None => {
            input.skipped.extend(unrendered_helmfiles(&input));
            run.read_as_is(std::mem::take(&mut input.sources)).await?
        }
    };
    report.notes.splice(..0, run.baselines.notes);
    finish(options, &mut report, input);
    Ok((report, run.edits))
}

struct Run<'a> {
    options: &'a Options<'a>,
    baselines: Baselines<'a>,
    edits: Edits,
}

impl Run<'_> {
    /// The files that go to the same clusters are taken together.
    async fn read_as_is(&mut self, mut sources: Vec<Source>) -> anyhow::Result<Report> {
        let folders = &self.options.folders;
        let is_empty = sources.is_empty();
        let mut whole = Report::default();
        for snapshots in folders.choices() {
            let is_meant =
                |source: &mut Source| folders.snapshots_for(Path::new(&source.name)) == snapshots;
            let mut own: Vec<Source> = sources.extract_if(.., is_meant).collect();
            if !own.is_empty() || is_empty && snapshots.is_none() {
                let baselines = self.baselines.of(snapshots).await?;
                whole.absorb(self.check_and_edit(&mut own, &baselines).await?);
            }
        }
        Ok(whole)
    }

    async fn check_and_edit(
        &mut self,
        sources: &mut [Source],
        baselines: &[Baseline],
    ) -> anyhow::Result<Report> {
        let options = self.options;
        let is_editing = options.editing >= Editing::InMemory;
        let mut clusters = Vec::new();
        if options.editing != Editing::Off {
            clusters = self.baselines.as_they_are()?;
        }
        let is_guess = clusters.is_empty() && baselines.iter().any(|baseline| baseline.is_guess);
        ensure!(
            !is_editing || !is_guess,
            "an edit must suit your cluster, and no kubeconfig was found: pass --kube-version or --snapshot"
        );
        let editable = (!is_guess).then_some(clusters.as_slice());
        let check =
            async |sources: &[Source]| plain::check(sources, baselines, editable, options).await;

        let mut report = check(sources).await;
        for _ in 0..MAX_ROUNDS {
            if !is_editing || !self.edits.make(&report, sources) {
                break;
            }
            report = check(sources).await;
        }
        if options.editing == Editing::OnDisk {
            let gaps = self.edits.write(sources);
            if !gaps.is_empty() {
                report = check(sources).await;
                report.gaps.extend(gaps);
            }
        }
        Ok(report)
    }

    /// Folders with snapshots of their own come first, and take along all that they lead to.
    async fn render(&mut self, input: &mut Input, settings: &Settings) -> anyhow::Result<Report> {
        let options = self.options;
        let repository = Repository::new(options.paths, input)?;
        let workspace = Workspace::new(settings)?;
        let renderer = Renderer::new(&repository, &workspace);
        let base = options
            .base
            .map(|it| workspace.check_out(it, &repository, options.paths));
        let base = base.transpose()?;
        let base = base.as_ref().map(|base| Renderer::new(base, &workspace));
        let folders = &options.folders;
        let mut progress = Progress::default();
        let mut whole = Report::default();
        for snapshots in folders.choices() {
            let is_meant = |path: &Path| folders.snapshots_for(path) == snapshots;
            if !renderer.has_work(&is_meant, &progress) {
                continue;
            }
            let before = progress.clone();
            for (index, baseline) in self.baselines.of(snapshots).await?.iter().enumerate() {
                let cluster = &baseline.view.catalog;
                let mut registered = options.config.repository.clusters.clone();
                if repository.may_ask_for_clusters() {
                    registered.extend(baseline.argo_clusters(&mut whole.notes).await);
                }
                // The files of the two revisions have different paths, so both can share this.
                progress = before.clone();
                let head = renderer.render(&is_meant, cluster, &registered, &mut progress)?;
                let mut report = if let Some(base) = &base {
                    let base = base.render(&is_meant, cluster, &registered, &mut progress)?;
                    comparison::check(&base, &head, baseline, options).await
                } else {
                    let surveyed = Surveyed::of(&head);
                    let all = surveyed.deliveries(|_| (cluster.clone(), false), options);
                    rendered::check(&head, &all, baseline, options).await
                };
                // Each cluster gets the same objects, which are counted once.
                if let (1.., Some(coverage)) = (index, &mut report.coverage) {
                    report.objects = 0;
                    coverage.files = 0;
                    coverage.renderings = None;
                }
                whole.absorb(report);
            }
        }
        rendered::tell_each_once(&mut whole.entries);
        let coverage = whole.coverage.get_or_insert_default();
        coverage.renderings.get_or_insert_default();
        coverage.skipped.extend(repository.left_over(&progress));
        Ok(whole)
    }
}

fn finish(options: &Options<'_>, report: &mut Report, input: Input) {
    report.gaps.extend(input.gaps);
    if report.objects == 0 {
        report
            .notes
            .push("The input has no Kubernetes objects.".into());
    }
    // A hook passes whatever files have changed.
    if !options.skips_non_manifests {
        let unseen = options
            .paths
            .iter()
            .filter_map(|path| nothing_seen_in(options, path, report));
        report.gaps.extend(Vec::from_iter(unseen));
    }
    report.gaps.sort();
    report.gaps.dedup();
    report.entries.sort_by(|a, b| a.location.cmp(&b.location));

    let coverage = report.coverage.get_or_insert_default();
    coverage.skipped.extend(input.skipped);
    coverage.is_listed = options.lists_skipped;
    report.notes.extend(coverage.lines());
    let mut seen = HashSet::new();
    report.notes.retain(|note| seen.insert(note.clone()));
}

/// A path with nothing to check is a gap, since an empty report would look like good news.
fn nothing_seen_in(options: &Options<'_>, path: &Path, report: &Report) -> Option<Gap> {
    let name = path.display().to_string();
    if options.render.is_none()
        && path.join("Chart.yaml").is_file()
        && path.join("templates").is_dir()
    {
        return Some(Gap {
            fix: "Pass --render.".into(),
            ..Gap::unreadable_file(name, &"it is a chart, whose templates are no manifests yet")
        });
    }
    (report.objects == 0 && report.gaps.is_empty())
        .then(|| Gap::unreadable_file(name, &"it has no objects"))
}
