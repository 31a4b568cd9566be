//! The kubectl commands that a message prints on a line of their own. `tests/e2e` runs each of them.

use super::{cluster_flags::ASK_FOR_CONTEXT, text};
use crate::{catalog::CONFIRM, helm::Release};

/// With [`ASK_FOR_CONTEXT`], which a command that knows its cluster replaces.
const KUBECTL: &str = r#"kubectl --context "${CONTEXT:?}""#;

/// Makes Helm leave these CRDs in place. None if a name could not be printed as it is.
pub(super) fn keep<'a>(crds: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let names: Vec<&str> = crds.into_iter().map(plain).collect::<Option<_>>()?;
    let names = Some(names.join(" ")).filter(|names| !names.is_empty())?;
    Some(format!(
        "{KUBECTL} annotate crd {names} --overwrite helm.sh/resource-policy=keep"
    ))
}

/// The line that confirms one change to a CRD. Its value holds in no other cluster.
pub(super) fn confirm(crd: &str, value: &str) -> Option<String> {
    Some(format!(
        "kubectl annotate crd {} --overwrite {CONFIRM}={value}",
        plain(crd)?
    ))
}

/// Applies a chart's `crds/`, for people who lack gvkguard's binary.
pub(super) fn apply_chart_crds(release: &Release) -> Option<String> {
    let (chart, version) = (quote(&release.chart)?, quote(&release.chart_version)?);
    Some(format!(
        "dir=$(mktemp -d) && helm pull \"$REPO\"/{chart} --version {version} --untar --untardir \"$dir\" && \
         {KUBECTL} apply --server-side --force-conflicts -R -f \"$dir\"/{chart}/crds"
    ))
}

fn quote(word: &str) -> Option<String> {
    if word.is_empty()
        || word.len() >= 300
        || word.contains(text::is_unsafe)
        || word.contains(ASK_FOR_CONTEXT)
    {
        return None;
    }
    Some(shlex::try_quote(word).ok()?.into_owned())
}

/// The name, if it needs no quotes.
fn plain(name: &str) -> Option<&str> {
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.len() < 400
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-'));
    is_plain.then_some(name)
}
