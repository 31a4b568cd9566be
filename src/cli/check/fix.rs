//! `check --fix` and `--diff`: edits the input in memory, and then writes it or shows it.

use std::{
    collections::{BTreeMap, HashMap},
    io::{self, IsTerminal, Write},
    path::Path,
};

use similar::TextDiff;

use crate::{
    report::{Gap, Replacement, output::Report, text},
    sources::{
        Source, editing,
        files::{self, STANDARD_INPUT},
    },
};

/// One edit can uncover the next: a kind's case, then its version. No chain is longer than this.
pub(super) const MAX_ROUNDS: usize = 4;

struct Edited {
    old_bytes: Vec<u8>,
    old_text: String,
    bytes: Vec<u8>,
    text: String,
    values: usize,
}

/// The files that have been edited so far, by name.
#[derive(Default)]
pub(super) struct Edits(BTreeMap<String, Edited>);

impl Edited {
    /// A pipe cannot be read twice, and is never written.
    fn of(source: &Source) -> Self {
        let path = Path::new(&source.name);
        let on_disk = path
            .is_file()
            .then(|| files::read_bytes(path).ok())
            .flatten();
        let bytes = on_disk
            .filter(|bytes| files::decode(bytes.clone()).is_ok_and(|text| text == source.text))
            .unwrap_or_else(|| source.text.clone().into_bytes());
        Self {
            old_bytes: bytes.clone(),
            old_text: source.text.clone(),
            bytes,
            text: source.text.clone(),
            values: 0,
        }
    }
}

impl Edits {
    /// Makes the report's replacements in the sources. False if it has none.
    pub fn make(&mut self, report: &Report, sources: &mut [Source]) -> io::Result<bool> {
        let mut by_file: HashMap<&str, Vec<&Replacement>> = HashMap::new();
        for entry in &report.entries {
            if let Some(location) = &entry.location {
                by_file
                    .entry(&location.file)
                    .or_default()
                    .extend(&entry.replacements);
            }
        }
        let mut has_any = false;
        for source in sources {
            let replacements =
                editing::agreed(by_file.remove(source.name.as_str()).unwrap_or_default());
            if replacements.is_empty() {
                continue;
            }
            let file = self
                .0
                .entry(source.name.clone())
                .or_insert_with(|| Edited::of(source));
            file.bytes = editing::apply(&file.bytes, &file.text, &replacements);
            file.text = files::decode(file.bytes.clone())?;
            file.values += replacements.len();
            *source = Source::new(source.name.clone(), file.text.clone(), source.is_found);
            has_any = true;
        }
        Ok(has_any)
    }

    /// Writes the files, and tells the report what came of that.
    pub fn write(&self, report: &mut Report) {
        let (mut files, mut values) = (0, 0);
        for (name, file) in &self.0 {
            let path = Path::new(name);
            let result = if name == STANDARD_INPUT || !path.is_file() {
                Err(io::Error::other("it is no file"))
            } else {
                editing::write_atomically(path, &file.old_bytes, &file.bytes)
            };
            match result {
                Ok(()) => (files, values) = (files + 1, values + file.values),
                Err(error) => report.gaps.push(Gap::unreadable_file(
                    name.clone(),
                    &format!("its fixes cannot be written: {error}"),
                )),
            }
        }
        report.notes.push(format!(
            "Fixed {} in {}.",
            text::count(values, "value"),
            text::count(files, "file")
        ));
    }

    /// As `patch -p0` takes it. For a terminal, control characters are spelled out.
    pub fn write_diff(&self, out: &mut dyn Write) -> io::Result<()> {
        for (name, file) in &self.0 {
            let name = text::escape(name);
            let diff = TextDiff::from_lines(&file.old_text, &file.text);
            let diff = diff.unified_diff().header(&name, &name).to_string();
            if io::stdout().is_terminal() {
                diff.lines()
                    .try_for_each(|line| writeln!(out, "{}", text::escape(line)))?;
            } else {
                out.write_all(diff.as_bytes())?;
            }
        }
        Ok(())
    }

    /// How many values have been replaced.
    pub fn count(&self) -> usize {
        self.0.values().map(|file| file.values).sum()
    }
}
