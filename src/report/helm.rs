//! Words for the Helm guard's findings, and the commands that mend them.

use super::{
    Entry, HolderName, explain,
    remedy::do_not_delete,
    text::{self, clean},
};
use crate::{
    api::Reason,
    catalog::{CRD, Catalog},
    guards::helm::{ALLOW_LABEL, CrdFile, Hazard, HelmFinding, MissingVersion, Operation, Release},
    references::{Holder, Role},
};

pub fn entry(finding: &HelmFinding<'_>, release: &Release, catalog: &Catalog) -> Entry {
    match finding {
        HelmFinding::MissingVersion(missing) => missing_version(missing, release, catalog),
        HelmFinding::Requirement(workload, finding) => {
            let holder = HolderName::new(workload.api(), &workload.namespace, &workload.name);
            let of_outline = Entry::of(
                finding,
                Holder {
                    api: workload.api(),
                    root: finding.reference.node,
                },
                catalog,
            );
            let mut entry = Entry {
                path: holder.to_string(),
                holder,
                ..of_outline
            };
            advise_from_chart(&mut entry, release, catalog);
            entry
        }
    }
}

/// Replaces the general advice if the chart itself has the CRD that is needed.
pub fn advise_from_chart(entry: &mut Entry, release: &Release, catalog: &Catalog) {
    let is_absent = matches!(
        entry.reason,
        Reason::GroupNotServed | Reason::KindNotServed | Reason::VersionNotServed
    );
    if let Some(file) = release.supplier(entry.api.borrowed()).filter(|_| is_absent) {
        (entry.fix, entry.commands) = advice(file, release, catalog);
    }
}

pub fn missing_version(
    missing: &MissingVersion<'_>,
    release: &Release,
    catalog: &Catalog,
) -> Entry {
    let MissingVersion {
        file,
        in_chart,
        in_cluster,
        version,
        verdict,
    } = *missing;
    let cause = match in_cluster {
        Some(kind) => {
            format!(
                "{} The chart's copy has {}.",
                explain::other_versions(version, kind, catalog),
                clean(version)
            )
        }
        None => format!(
            "The chart has CRD {}, and the cluster does not.",
            clean(&in_chart.resource())
        ),
    };
    let (fix, commands) = advice(file, release, catalog);
    let holder = HolderName::new(CRD, "", &in_chart.resource());
    let entry = Entry::new(
        verdict,
        Reason::CrdOutdated,
        holder,
        in_chart.at(version),
        (cause, fix),
    );
    Entry {
        path: text::bounded(&file.path),
        commands,
        ..entry
    }
}

fn advice(file: &CrdFile, release: &Release, catalog: &Catalog) -> (String, Vec<String>) {
    let path = clean(&file.path);
    let Some(hazard) = file.hazard(catalog) else {
        let why = match release.operation {
            Operation::Install => "Helm skips a CRD that already exists",
            _ => "Helm never upgrades a chart's crds/ folder",
        };
        return (
            format!("Apply the chart's {path} yourself: {why}."),
            commands(file, release).unwrap_or_default(),
        );
    };
    let (Hazard::Provider(kind, _)
    | Hazard::ClusterIsNewer(kind)
    | Hazard::LosesStoredVersion(kind, _)) = hazard;
    let crd = clean(&kind.resource());
    let why = match hazard {
        Hazard::Provider(_, mark) => {
            format!(
                "your platform manages CRD {crd} ({}). Have the platform upgrade it, or pick a chart version that fits.",
                clean(mark)
            )
        }
        Hazard::ClusterIsNewer(_) => {
            format!("the cluster's CRD {crd} is newer, and would be downgraded. Use a newer chart.")
        }
        Hazard::LosesStoredVersion(_, version) => format!(
            "CRD {crd} has stored objects as {}, which the chart's copy drops. Follow the project's upgrade notes to migrate them first.",
            clean(version)
        ),
    };
    (
        format!(
            "Do not apply the chart's {path}: {why} {}",
            do_not_delete(kind)
        ),
        Vec::new(),
    )
}

/// None if a name could not be printed as it is.
fn commands(file: &CrdFile, release: &Release) -> Option<Vec<String>> {
    let quote = |word: &str| {
        shlex::try_quote(word)
            .ok()
            .filter(|_| word.len() < 300 && !word.contains(text::is_unsafe))
            .map(String::from)
    };
    let version = if release.chart_version.is_empty() {
        "\"$VERSION\"".into()
    } else {
        quote(&release.chart_version)?
    };
    let path = quote(&format!("./{}/{}", release.chart, file.path))?;
    let apply = "kubectl apply --server-side --force-conflicts";
    Some(vec![
        format!(
            "helm pull \"$REPO\"/{} --version {version} --untar",
            quote(&release.chart)?
        ),
        format!("{apply} --dry-run=server -f {path}"),
        format!("{apply} -f {path}"),
    ])
}

pub fn headline(release: &Release, denials: usize) -> String {
    let [name, chart, version] =
        [&release.name, &release.chart, &release.chart_version].map(|text| clean(text));
    format!(
        "Helm release {name} (chart {chart} {version}) needs {} that this cluster does not serve. The release has not been changed.",
        text::count(denials, "API")
    )
}

pub fn bypass(release: &Release, denials: &[Entry]) -> String {
    let label = format!(
        "{ALLOW_LABEL}={}",
        clean(&release.chart_version.replace('+', "_"))
    );
    let mut bypass = format!(
        "To go ahead anyway, add to the helm command: --labels {}",
        shlex::try_quote(&label).unwrap_or_default()
    );
    if denials.iter().any(|entry| entry.role == Role::Requirement) {
        bypass += "\nA workload named above then needs the annotation gvkguard.io/ignore too, or it is refused in its turn.";
    }
    bypass
}
