//! What `gvkguard mend` prints. Of a record it shows only the types and names of objects.

use std::io::{self, Write};

use super::text::{self, clean};
use crate::helm::{
    Successor,
    mending::{Mend, Treatment},
};

/// A change to a release's stored manifest.
pub struct Mending<'a> {
    pub successor: &'a Successor<'a>,
    /// The revision that has the faults. If it is a failed one, the successor leaves it behind.
    pub faulty: u64,
    pub mends: &'a [Mend],
    pub is_written: bool,
}

fn line(mend: &Mend, is_made: bool) -> String {
    let change = match &mend.treatment {
        _ if !is_made => "is not served".into(),
        Treatment::Move(api_version) => format!("becomes {}", clean(api_version)),
        Treatment::Drop => "is dropped, since the cluster no longer has this kind".into(),
        Treatment::CannotTell => "stays".into(),
    };
    let api_version = clean(&mend.api.borrowed().api_version());
    format!(
        "{} {}: {api_version} {change}",
        clean(&mend.api.kind),
        clean(&mend.name)
    )
}

impl Mending<'_> {
    /// Each change, and then what was done and what to do.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (old, new) = (self.successor.of, self.successor.number);
        let release = format!(
            "Helm release {}/{}",
            clean(&old.namespace),
            clean(&old.release)
        );
        if self.mends.is_empty() {
            return writeln!(
                out,
                "{release} needs no mending: the cluster serves every API of revision {}.",
                old.number
            );
        }
        let objects = text::count(self.mends.len(), "object");
        writeln!(
            out,
            "{release} has {objects} in revision {} that Helm cannot read:",
            self.faulty
        )?;
        for mend in self.mends {
            writeln!(out, "  {}", line(mend, self.faulty == old.number))?;
        }
        if self.faulty != old.number {
            writeln!(
                out,
                "That revision was never deployed, so revision {new} is a copy of revision {}.",
                old.number
            )?;
        }
        if !self.is_written {
            return writeln!(
                out,
                "Nothing was changed. Add --write to store this as revision {new}."
            );
        }
        writeln!(
            out,
            "Wrote revision {new}. Revision {} and the release's objects are as they were.",
            old.number
        )?;
        writeln!(
            out,
            "Now upgrade to a chart that has served APIs. Do not roll back to revision {new}: its other fields are still the old versions'."
        )
    }
}
