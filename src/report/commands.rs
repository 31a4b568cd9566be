//! The shell commands that carry a remedy out. `tests/e2e/advice.rs` runs every one of them.

use super::{cluster_flags::ASK_FOR_CONTEXT, text};
use crate::{
    catalog::{CONFIRM, Kind, Population},
    finding::remedy::{ChartFile, Migration, Remedy, Way},
};

/// With [`ASK_FOR_CONTEXT`], which a command that knows its cluster replaces.
const KUBECTL: &str = r#"kubectl --context "${CONTEXT:?}""#;
const APPLY: &str = "apply --server-side --force-conflicts";

/// Where several findings have commands, all those of a phase come before any of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Fetch,
    Keep,
    Migrate,
    Rehearse,
    Apply,
}

/// One command for a POSIX shell. It may have several lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub phase: Phase,
    pub text: String,
}

/// In order. None at all if a name could not be printed as it is.
pub(super) fn of(remedy: &Remedy<'_>) -> Vec<Command> {
    let commands = match remedy {
        Remedy::ApplyChartFile(file) if file.hazard.is_none() => for_chart_file(file),
        Remedy::Migrate(migration) => for_migration(migration).map(|command| vec![command]),
        Remedy::ApplyChartFiles(files) => for_chart_files(files),
        Remedy::AnnotateToKeep(kind) => plain(&kind.resource()).map(|crd| {
            vec![Command {
                phase: Phase::Keep,
                text: format!(
                    "{KUBECTL} annotate crd {crd} --overwrite helm.sh/resource-policy=keep"
                ),
            }]
        }),
        _ => None,
    };
    commands.unwrap_or_default()
}

/// The line that confirms one change to a CRD. Its value holds in no other cluster.
pub(super) fn confirm(crd: &str, value: &str) -> Option<String> {
    Some(format!(
        "kubectl annotate crd {} --overwrite {CONFIRM}={value}",
        plain(crd)?
    ))
}

fn quote(word: &str) -> Option<String> {
    if word.len() >= 300 || word.contains(text::is_unsafe) || word.contains(ASK_FOR_CONTEXT) {
        return None;
    }
    Some(shlex::try_quote(word).ok()?.into_owned())
}

/// A name that needs no quotes, whether in a shell, in JSON or in a template.
fn plain(name: &str) -> Option<&str> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.len() < 400
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    is_plain.then_some(name)
}

fn for_chart_file(plan: &ChartFile<'_>) -> Option<Vec<Command>> {
    let release = plan.release;
    if plan.is_for_flux() {
        return plan.migrations.iter().map(for_migration).collect();
    }
    let chart = quote(&release.chart)?;
    // Helm will not unpack over an earlier pull, whose older CRDs would then be applied.
    let (version, folder) = match release.chart_version.as_str() {
        "" => ("\"$VERSION\"".into(), "\"chart-$VERSION\"".into()),
        version => (quote(version)?, quote(&format!("chart-{version}"))?),
    };
    let path = format!(
        "{folder}/{}",
        quote(&format!("{}/{}", release.chart, plan.file.path))?
    );

    let pull =
        format!("helm pull \"$REPO\"/{chart} --version {version} --untar --untardir {folder}");
    let mut commands = vec![Command {
        phase: Phase::Fetch,
        text: pull,
    }];
    for migration in &plan.migrations {
        commands.push(for_migration(migration)?);
    }
    commands.push(Command {
        phase: Phase::Rehearse,
        text: format!("{KUBECTL} {APPLY} --dry-run=server -f {path}"),
    });
    commands.push(Command {
        phase: Phase::Apply,
        text: format!("{KUBECTL} {APPLY} -f {path}"),
    });
    Some(commands)
}

/// For the one file that the words tell of, if one has a catch. Else for all, in few commands.
fn for_chart_files(plans: &[ChartFile<'_>]) -> Option<Vec<Command>> {
    if let Some(plan) = plans
        .iter()
        .find(|plan| plan.hazard.is_some() || !plan.migrations.is_empty())
    {
        return plan.hazard.is_none().then(|| for_chart_file(plan))?;
    }
    let mut commands = Vec::new();
    for plan in plans {
        commands.extend(for_chart_file(plan)?);
    }
    commands.sort_by_key(|command| command.phase);
    commands.dedup();
    Some(commands)
}

/// The steps are joined with `&&`, and none rests on what we saw. So they do no harm if one fails,
/// if the cluster has changed since, or if they are pasted for the wrong cluster.
fn for_migration(migration: &Migration<'_>) -> Option<Command> {
    let resource = migration.kind.resource();
    let crd = plain(&resource)?;
    let steps = match migration.way {
        Way::ShrinkList(version) => vec![if_empty(crd), shrink_list(crd, plain(version)?)],
        Way::DeleteEmptyCrd | Way::NoCommonVersion(Population::Unknown) => {
            vec![if_empty(crd), format!("{KUBECTL} delete crd {crd}")]
        }
        Way::NoCommonVersion(_) => return None,
        Way::RewriteObjects(version) => vec![
            rewrite_objects(migration.kind, plain(version)?)?,
            move_field_owners(migration, version)?,
            shrink_list(crd, version),
        ],
        Way::MoveStorage(version) => vec![
            format!(
                "{KUBECTL} get {} --all-namespaces -o yaml > \"{crd}-$(date +%s).yaml\"",
                as_stored(migration.kind)?
            ),
            move_storage(crd, plain(version)?),
            // Every API server must have seen that before an object is written again.
            "sleep 10".into(),
            rewrite_objects(migration.kind, version)?,
            move_field_owners(migration, version)?,
            shrink_list(crd, version),
        ],
    };
    Some(Command {
        phase: Phase::Migrate,
        text: steps.join(" &&\n"),
    })
}

/// The resource, at the version that shows every stored field.
fn as_stored(kind: &Kind) -> Option<String> {
    let resource = format!("{}.{}.{}", kind.plural, kind.version_to_list()?, kind.group);
    plain(&resource).map(String::from)
}

/// A list that fails must not pass for an empty one.
fn if_empty(crd: &str) -> String {
    format!("objects=$({KUBECTL} get {crd} --all-namespaces -o name) && test -z \"$objects\"")
}

/// kubectl makes the patch, since only the cluster knows the order of the versions.
fn move_storage(crd: &str, version: &str) -> String {
    let template = r#"[{{range $i, $v := .spec.versions}}{{if $i}},{{end}}{"op":"replace","path":"/spec/versions/{{$i}}/storage","value":{{eq $v.name "VERSION"}}}{{end}}]"#.replace("VERSION", version);
    format!(
        "{KUBECTL} patch crd {crd} --type=json -p \"$({KUBECTL} get crd {crd} -o go-template='{template}')\""
    )
}

/// Unlike `kubectl replace`, a patch never conflicts with a controller's write.
fn rewrite_objects(kind: &Kind, version: &str) -> Option<String> {
    Some(format!(
        "{KUBECTL} annotate {} --all --all-namespaces --overwrite gvkguard.io/stored-as={version}",
        as_stored(kind)?
    ))
}

/// Server-side apply fails for good on an object whose `managedFields` name a version that is gone.
/// kubectl writes a patch for each object, which keeps who owns what.
fn move_field_owners(migration: &Migration<'_>, version: &str) -> Option<String> {
    const TEMPLATE: &str = concat!(
        "{{range .items}}{{.metadata.name}}",
        r#"{{with .metadata.namespace}} -n {{.}}{{end}} -p "["#,
        "{{range $i, $e := .metadata.managedFields}}{{if eq $e.apiVersion GOING}}",
        "{op: replace, path: /metadata/managedFields/{{$i}}/apiVersion, value: KEPT}, ",
        r#"{{end}}{{end}}]"{{println}}{{end}}"#,
    );
    let (resource, group) = (as_stored(migration.kind)?, &migration.kind.group);
    let mut going = Vec::new();
    for name in &migration.going {
        going.push(format!("\"{group}/{}\"", plain(name)?));
    }
    let template = TEMPLATE
        .replace("GOING", &going.join(" "))
        .replace("KEPT", &format!("{group}/{version}"));
    Some(format!(
        "patches=$({KUBECTL} get {resource} --all-namespaces -o go-template='{template}') &&\necho \"$patches\" | xargs -r -L 1 {KUBECTL} patch {resource} --type=json"
    ))
}

/// The API server refuses this unless `version` is the storage version.
fn shrink_list(crd: &str, version: &str) -> String {
    format!(
        r#"{KUBECTL} patch crd {crd} --subresource=status --type=merge -p '{{"status":{{"storedVersions":["{version}"]}}}}'"#
    )
}
