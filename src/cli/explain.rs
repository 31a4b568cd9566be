//! `gvkguard explain`.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, IsTerminal, Read},
    path::PathBuf,
};

use anyhow::{Context, ensure};

use super::output::to_stdout;
use crate::{
    catalog::{Catalog, Detail},
    cluster::{Connection, mirror::Mirror},
    document::encoding::decoded,
    explain::{Explanations, LoggedError, LoggedErrors, MAX_LOGGED_ERRORS, Probes, Scanner, State},
    report::{ClusterFlags, output::write_json},
    sources::files,
};

const AFTER_HELP: &str = "\
Examples:
  kubectl logs deploy/operator --previous | gvkguard explain
  helm upgrade web ./chart 2>&1 | gvkguard explain
  gvkguard explain operator.log --snapshot prod.json

Exit status: 0 no fault stands any more, 1 one does, 2 the input names none or nothing can be told.";

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum FormatValue {
    #[default]
    Text,
    Json,
}

/// Explain a "no matches for kind", or the like, in an error or a log
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Explain {
    /// The error or the log, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    input: PathBuf,
    /// Answer from this file of `gvkguard snapshot`, in place of the cluster
    #[arg(long, value_name = "FILE")]
    snapshot: Option<PathBuf>,
    /// How to print the result
    #[arg(short, long, value_enum, default_value_t, value_name = "FORMAT")]
    output: FormatValue,
}

fn scan(input: impl Read) -> anyhow::Result<LoggedErrors> {
    let mut reader = BufReader::with_capacity(1 << 16, decoded(input));
    let mut scanner = Scanner::new()?;
    loop {
        let bytes = reader.fill_buf()?;
        if bytes.is_empty() {
            return Ok(scanner.finish());
        }
        scanner.feed(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
}

impl Explain {
    pub async fn run(self, connection: &Connection) -> anyhow::Result<u8> {
        let logged_errors = self.read()?;
        let errors = logged_errors.errors();
        ensure!(
            !errors.is_empty(),
            "the input names no missing API, unknown field or refused CRD; if the error went to standard error, add 2>&1"
        );
        let (catalog, probes, flags) = self.facts(&errors, connection).await?;
        let cut = logged_errors
            .is_cut
            .then(|| format!("Only the first {MAX_LOGGED_ERRORS} faults are explained."));
        let mut explanations =
            Explanations::new(&errors, &catalog, &probes, cut.into_iter().collect());
        explanations.name_cluster(&flags);
        to_stdout(|out| match self.output {
            FormatValue::Text => explanations.write(out),
            FormatValue::Json => write_json(&explanations, out),
        })?;
        Ok(if explanations.count(State::Stands) > 0 {
            1
        } else if explanations.count(State::Unknown) > 0 || logged_errors.is_cut {
            2
        } else {
            0
        })
    }

    fn read(&self) -> anyhow::Result<LoggedErrors> {
        if files::is_standard_input(&self.input) {
            ensure!(
                !io::stdin().is_terminal(),
                "name a file, or pipe an error or a log in; see --help"
            );
            return scan(io::stdin().lock()).context("cannot read standard input");
        }
        File::open(&self.input)
            .map_err(anyhow::Error::from)
            .and_then(scan)
            .with_context(|| format!("cannot read {}", self.input.display()))
    }

    async fn facts(
        &self,
        logged_errors: &[LoggedError],
        connection: &Connection,
    ) -> anyhow::Result<(Catalog, Probes, ClusterFlags)> {
        if let Some(file) = &self.snapshot {
            let view = files::read_snapshot(file)?.into_view();
            return Ok((view.catalog, Probes::default(), ClusterFlags::unknown()));
        }
        let detail = if logged_errors.iter().any(LoggedError::needs_schemas) {
            Detail::Schemas
        } else {
            Detail::Versions
        };
        let cluster = connection.find().await?.context(
            "no cluster is configured: pass --kubeconfig or --snapshot, or set KUBECONFIG",
        )?;
        let (view, _) = Mirror::read_once(&cluster, detail).await?;
        let probes = cluster.probe(logged_errors, &view.catalog).await;
        Ok((view.catalog, probes, connection.flags_for(&cluster)))
    }
}
