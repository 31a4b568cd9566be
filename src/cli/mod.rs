//! The commands.

mod audit;
pub mod check;
pub mod input;
mod output;
mod serve;
mod who_uses;

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    catalog::{history, snapshot::Snapshot},
    cluster::{ConnectOptions, mirror::Mirror},
    config::Config,
    references::RuleFile,
    report::{formats, rules_page, text},
};

/// More would add memory, and no speed that a webhook needs.
const MAX_WORKER_THREADS: usize = 4;

/// Refuses Kubernetes objects that refer to APIs which the cluster does not serve
#[derive(Parser)]
#[command(
    name = "gvkguard",
    version,
    after_help = "\
Examples:
  gvkguard check manifests/                    check files against the current cluster
  gvkguard audit --kube-version 1.35           see what an upgrade would break
  gvkguard who-uses cert-manager.io/Issuer     see who depends on an API

Exit status: 0 nothing would be denied, 1 something would, 2 could not do the whole job."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The config file, with modes, exemptions and rules of your own
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    connect: ConnectOptions,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Check(check::Check),
    Audit(audit::Audit),
    WhoUses(who_uses::WhoUses),
    /// Print what the cluster serves, as a file for `check --snapshot`
    #[command(after_help = "Example:\n  gvkguard snapshot --context prod > clusters/prod.json")]
    Snapshot,
    /// Print all built-in rules, as Markdown
    Rules,
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(gvkguard completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    // kube's client would panic if a dependency ever brought in a second provider.
    let _ = crate::webhook::certificates::provider().install_default();
    let mut command = Arguments::command();
    if std::env::args_os()
        .next()
        .is_some_and(|name| Path::new(&name).ends_with("kubectl-gvkguard"))
    {
        command = command.bin_name("kubectl gvkguard");
    }
    let arguments =
        Arguments::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit());
    let status = runtime().and_then(|runtime| {
        let status = runtime.block_on(run(arguments));
        runtime.shutdown_background();
        status
    });
    ExitCode::from(status.unwrap_or_else(|error| {
        let _ = writeln!(
            std::io::stderr(),
            "error: {}",
            text::escape(&format!("{error:#}"))
        );
        2
    }))
}

pub fn runtime() -> anyhow::Result<tokio::runtime::Runtime> {
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_WORKER_THREADS);
    Ok(tokio::runtime::Builder::new_multi_thread()
        .worker_threads(threads)
        .enable_all()
        .build()?)
}

async fn run(
    Arguments {
        command,
        config,
        connect,
    }: Arguments,
) -> anyhow::Result<u8> {
    let config = match &config {
        Some(file) => Config::parse(&input::read_text(file)?)
            .map_err(|cause| anyhow::anyhow!("{}: {cause}", file.display()))?,
        None => Config::standard().map_err(anyhow::Error::msg)?,
    };
    match command {
        Command::Serve(serve) => serve.run(config, &connect).await.map(|()| 0),
        Command::Check(check) => check.run(&config, &connect).await,
        Command::Audit(audit) => audit.run(&config, &connect).await,
        Command::WhoUses(who_uses) => who_uses.run(&config, &connect).await,
        Command::Snapshot => snapshot(&connect).await.map(|()| 0),
        Command::Rules => {
            let page = rules_page::render(&RuleFile::built_in().map_err(anyhow::Error::msg)?);
            output::to_stdout(|out| out.write_all(page.as_bytes())).map(|()| 0)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gvkguard", &mut script);
            output::to_stdout(|out| out.write_all(&script)).map(|()| 0)
        }
    }
}

async fn snapshot(connect: &ConnectOptions) -> anyhow::Result<()> {
    let cluster = connect.require().await?;
    let (view, forbidden) = Mirror::read_once(&cluster, true).await?;
    for error in forbidden {
        let _ = writeln!(
            std::io::stderr(),
            "warning: the snapshot lacks some detail: {}",
            text::escape(&error.to_string())
        );
    }
    let snapshot = Snapshot::new(
        cluster.name,
        view.catalog.inventory().clone(),
        view.namespace_modes.unwrap_or_default(),
    );
    output::to_stdout(|out| formats::write_json(&snapshot, out))
}

fn read_snapshot(file: &Path) -> anyhow::Result<Snapshot> {
    Snapshot::parse(&input::read_text(file)?)
        .map_err(anyhow::Error::msg)
        .with_context(|| file.display().to_string())
}

/// Reads `1.34`, or `v1.34.2` and the like, as 34.
fn parse_minor(text: &str) -> Result<u32, String> {
    let known = history::OLDEST_MINOR..=history::newest_minor();
    let minor = text
        .trim_start_matches('v')
        .strip_prefix("1.")
        .and_then(|rest| rest.split('.').next()?.parse().ok());
    minor.filter(|minor| known.contains(minor)).ok_or_else(|| {
        format!(
            "this gvkguard knows Kubernetes 1.{} to 1.{}",
            known.start(),
            known.end()
        )
    })
}
