//! Takes each part of the input to the clusters that it is meant for.

use std::path::Path;

use anyhow::ensure;

use super::{
    Check,
    baselines::{Baseline, Baselines},
    fix::{Edits, MAX_ROUNDS},
    folders::Folders,
    plain, rendered,
};
use crate::{
    cluster::Connection,
    judge::Config,
    render::{Progress, Renderer, Repository},
    report::output::Report,
    sources::{Source, files::Input},
};

/// One run of the command.
pub(super) struct Run<'a> {
    pub check: &'a Check,
    pub config: &'a Config,
    pub connection: Connection,
    pub folders: &'a Folders,
    pub baselines: Baselines<'a>,
    pub edits: Edits,
}

impl Run<'_> {
    async fn baselines_of(&mut self, snapshots: Option<&Path>) -> anyhow::Result<Vec<Baseline>> {
        match snapshots {
            Some(path) => self.baselines.snapshots(&[path.into()]),
            None => self.baselines.by_flags(&self.connection).await,
        }
    }

    /// The files that go to the same clusters are taken together.
    pub async fn read_as_is(&mut self, mut sources: Vec<Source>) -> anyhow::Result<Report> {
        let (folders, is_empty) = (self.folders, sources.is_empty());
        let mut whole = Report::default();
        for snapshots in folders.choices() {
            let is_meant =
                |source: &mut Source| folders.snapshots_for(Path::new(&source.name)) == snapshots;
            let mut own: Vec<Source> = sources.extract_if(.., is_meant).collect();
            if !own.is_empty() || is_empty && snapshots.is_none() {
                let baselines = self.baselines_of(snapshots).await?;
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
        let (check, config) = (self.check, self.config);
        let is_editing = check.fix || check.diff;
        let mut clusters = Vec::new();
        if is_editing || check.output.shows_edits() {
            clusters = self.baselines.as_they_are(self.folders)?;
        }
        let is_guess = clusters.is_empty() && baselines.iter().any(|baseline| baseline.is_guess);
        ensure!(
            !is_editing || !is_guess,
            "an edit must suit your cluster, and no kubeconfig was found: pass --kube-version or --snapshot"
        );
        let editable = (!is_guess).then_some(clusters.as_slice());
        let look = async |sources: &[Source]| {
            plain::check(sources, baselines, editable, check.helm_command(), config).await
        };

        let mut report = look(sources).await;
        for _ in 0..MAX_ROUNDS {
            if !is_editing || !self.edits.make(&report, sources) {
                break;
            }
            report = look(sources).await;
        }
        if check.fix && !check.diff {
            let gaps = self.edits.write(sources);
            if !gaps.is_empty() {
                report = look(sources).await;
                report.gaps.extend(gaps);
            }
        }
        Ok(report)
    }

    /// Folders with snapshots of their own come first, and take along all that they lead to.
    pub async fn render(&mut self, input: &mut Input) -> anyhow::Result<Report> {
        let repository = Repository::new(&self.check.paths, input)?;
        let renderer = Renderer::new(&repository, self.check.rendering.settings())?;
        let (folders, mut progress) = (self.folders, Progress::default());
        let mut whole = Report::default();
        for snapshots in folders.choices() {
            let is_meant = |path: &Path| folders.snapshots_for(path) == snapshots;
            if !renderer.has_work(&is_meant, &progress) {
                continue;
            }
            let before = progress.clone();
            for (index, baseline) in self.baselines_of(snapshots).await?.iter().enumerate() {
                progress = before.clone();
                let rendered = renderer.render(&is_meant, &baseline.view.catalog, &mut progress)?;
                let mut report = rendered::check(rendered, baseline, self.check, self.config).await;
                // Each cluster gets the same objects, which are counted once.
                if let (1.., Some(coverage)) = (index, &mut report.coverage) {
                    (report.objects, coverage.files, coverage.renderings) = (0, 0, None);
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
