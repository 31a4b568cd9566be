//! Standard output, colour and progress.

use std::{
    env,
    io::{self, BufWriter, IsTerminal, Write},
};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::options::one_of;
use crate::report::output::{Format, Report, Surroundings};

// A doc comment here would replace the help of each command.
#[derive(clap::Args)]
pub struct OutputOptions {
    /// How to print the result
    #[arg(short, long, value_parser = one_of::<Format>(), default_value = "text", value_name = "FORMAT")]
    output: Format,
}

impl OutputOptions {
    pub fn shows_edits(&self) -> bool {
        matches!(self.output, Format::Json | Format::Sarif)
    }

    pub fn print(&self, report: &Report) -> anyhow::Result<u8> {
        let surroundings = Surroundings {
            is_coloured: is_coloured(&io::stdout()),
            folder: env::current_dir().unwrap_or_default(),
        };
        to_stdout(|out| report.write(self.output, &surroundings, out))?;
        Ok(report.exit_status())
    }
}

/// A reader that has gone away, such as `head`, is no error.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the result"),
    }
}

/// Makes a bar that is shown if standard error is a terminal, and wiped when it is dropped.
pub fn progress(unit: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length()
        .with_style(style)
        .with_message(unit)
        .with_finish(ProgressFinish::AndClear)
}

pub fn is_coloured(stream: &impl IsTerminal) -> bool {
    let is_unwanted = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|term| term == "dumb");
    stream.is_terminal() && !is_unwanted
}
