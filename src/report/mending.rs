//! What `gvkguard mend` prints. Of a record it shows only the types and names of objects.

use std::io::{self, Write};

use super::{
    ClusterFlags,
    text::{clean, shell_word},
};
use crate::helm::{
    Revision,
    mending::{Address, Mend, Treatment},
};

/// The changes that one release needs.
pub struct Mending<'a> {
    /// The revision that an upgrade starts from.
    pub current: &'a Revision,
    pub last: &'a Revision,
    /// How the new revision differs from the current one. Empty if none is needed.
    pub mends: Vec<Mend>,
    /// The objects whose `managedFields` name a version that their CRD no longer has.
    pub stale_managers: Vec<Address>,
    /// The revisions that must no longer be `deployed`.
    pub superseded: Vec<&'a Revision>,
}

fn line(mend: &Mend) -> String {
    let change = match &mend.treatment {
        Treatment::Move(api_version) => format!("becomes {}", clean(api_version)),
        Treatment::DropKind => "is dropped, since this kind is no longer served".into(),
        Treatment::DropDeleted => "is dropped, since the object no longer exists".into(),
        Treatment::Adopt(number) => format!(
            "is added, since the failed revision {number} created it. An upgrade to a chart without it deletes it"
        ),
        Treatment::LeaveBehind(number) => format!("is not served, in the failed revision {number}"),
    };
    let api_version = clean(&mend.api.borrowed().api_version());
    format!(
        "{} {}: {api_version} {change}",
        clean(&mend.api.kind),
        clean(&mend.name)
    )
}

impl Mending<'_> {
    pub fn is_needed(&self) -> bool {
        !(self.mends.is_empty() && self.stale_managers.is_empty() && self.superseded.is_empty())
    }

    /// Each change, and then what was done and what to do.
    pub fn write(
        &self,
        is_written: bool,
        flags: &ClusterFlags,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let Revision {
            namespace,
            release,
            number,
            ..
        } = self.current;
        let title = format!("Helm release {}/{}", clean(namespace), clean(release));
        if !self.is_needed() {
            return writeln!(
                out,
                "{title} needs no mending: every API of revision {number} is served."
            );
        }
        writeln!(out, "{title} needs these changes to revision {number}:")?;
        for mend in &self.mends {
            writeln!(out, "  {}", line(mend))?;
        }
        for Address { api, name, .. } in &self.stale_managers {
            writeln!(
                out,
                "  {} {}: its managedFields name a version that its CRD no longer has, and move to {}",
                clean(&api.kind),
                clean(name),
                clean(&api.borrowed().api_version())
            )?;
        }
        for revision in &self.superseded {
            writeln!(out, "  Revision {} becomes superseded", revision.number)?;
        }

        let new = self.last.number.saturating_add(1);
        match (is_written, self.mends.is_empty()) {
            (false, true) => return writeln!(out, "Nothing was changed. Add --write to do this."),
            (false, false) => {
                return writeln!(
                    out,
                    "Nothing was changed. Add --write to store this as revision {new}."
                );
            }
            (true, true) => return writeln!(out, "Made these changes."),
            (true, false) => writeln!(out, "Wrote revision {new}.")?,
        }
        if self.last.status != "uninstalling" {
            return writeln!(out, "Now upgrade to a chart that has served APIs.");
        }
        writeln!(
            out,
            "Now finish the uninstall with `helm uninstall {} -n {} {}`.",
            shell_word(release),
            shell_word(namespace),
            flags.for_helm()
        )
    }
}
