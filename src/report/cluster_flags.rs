//! Makes a printed command name its cluster, so that it cannot act on kubectl's current context.

use super::{Entry, Gap, text};

/// Stands for the cluster where its context is not known. A shell refuses it until `CONTEXT` is set.
pub(super) const ASK_FOR_CONTEXT: &str = r#"--context "${CONTEXT:?}""#;

/// The flags that lead kubectl, Helm and gvkguard to one cluster.
#[derive(Clone, Debug)]
pub struct ClusterFlags {
    context: String,
    /// The flag is empty, or starts with a space.
    kubeconfig: String,
}

impl ClusterFlags {
    /// Serves a cluster whose context is not known, such as that of a snapshot.
    pub fn unknown() -> Self {
        Self {
            context: ASK_FOR_CONTEXT.into(),
            kubeconfig: String::new(),
        }
    }

    /// Without `kubeconfig`, the context is looked up in the default files.
    pub fn new(context: &str, kubeconfig: Option<&str>) -> Self {
        let flag = |name: &str, value: &str| {
            let is_printable = !value.contains(|c| text::is_unsafe(c) || c == '`');
            let value = shlex::try_quote(value).ok().filter(|_| is_printable)?;
            Some(format!("{name} {value}"))
        };
        let kubeconfig = kubeconfig.map_or(Some(String::new()), |it| flag(" --kubeconfig", it));
        match (flag("--context", context), kubeconfig) {
            (Some(context), Some(kubeconfig)) => Self {
                context,
                kubeconfig,
            },
            _ => Self::unknown(),
        }
    }

    pub(super) fn for_kubectl(&self) -> String {
        format!("{}{}", self.context, self.kubeconfig)
    }

    pub(super) fn for_helm(&self) -> String {
        self.for_kubectl()
            .replacen("--context", "--kube-context", 1)
    }

    /// The advice with these flags on each of its commands, those inside a sentence too.
    pub fn add_to(&self, advice: &str) -> String {
        let flags = self.for_kubectl();
        let pieces = advice.split('`').enumerate().map(|(index, piece)| {
            let is_quoted = index % 2 == 1;
            // A bare `gvkguard helm` takes the arguments of the user's own command.
            let is_ours = piece.starts_with("gvkguard ") && !piece.starts_with("gvkguard helm");
            if is_quoted && (piece.starts_with("kubectl ") || is_ours) {
                format!("{piece} {flags}")
            } else if is_quoted && piece.starts_with("gvkguard helm upgrade ") {
                format!("{piece} {}", self.for_helm())
            } else {
                piece.replace(ASK_FOR_CONTEXT, &flags)
            }
        });
        Vec::from_iter(pieces).join("`")
    }

    /// Adds the flags to the commands of entries and gaps.
    pub fn add_to_all(&self, entries: &mut [Entry], gaps: &mut [Gap]) {
        let flags = self.for_kubectl();
        for entry in entries {
            entry.fix = self.add_to(&entry.fix);
            if let Some(command) = &mut entry.command {
                *command = command.replace(ASK_FOR_CONTEXT, &flags);
            }
            if let Some(command) = &mut entry.confirmation {
                *command += &format!(" {flags}");
            }
        }
        for gap in gaps {
            gap.fix = self.add_to(&gap.fix);
        }
    }
}
