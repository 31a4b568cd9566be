//! The commands.

mod audit;
mod check;
mod crds;
mod doctor;
mod explain;
mod findings;
mod fleet;
mod helm;
mod mend;
mod options;
mod output;
mod serve;
mod snapshot;
mod survey;
#[cfg(test)]
mod tests;
mod who_uses;

use std::{io::Write, path::Path, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::{
    judge::DEFAULT_EXEMPTIONS,
    knowledge::{RuleFile, images::OperatorFile},
    report::{operators_page, rules_page, text},
};
use options::GlobalOptions;

/// More threads would add memory, and no speed that a webhook needs.
const MAX_WORKER_THREADS: usize = 4;

/// Refuses Kubernetes objects that refer to APIs which the cluster does not serve
#[derive(Parser)]
#[command(
    name = "gvkguard",
    version,
    after_help = "\
Examples:
  gvkguard helm upgrade web repo/chart         upgrade the chart's CRDs, and then the release
  gvkguard doctor                              see what is broken because of an API
  gvkguard check manifests/                    check files against the current cluster
  gvkguard audit --kube-version 1.35           see what an upgrade would break
  gvkguard who-uses cert-manager.io/Issuer     see who depends on an API
  kubectl logs POD | gvkguard explain          see why an operator finds no match for a kind

Exit status: 0 nothing would be denied, 1 something would, 2 could not do the whole job."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: GlobalOptions,
}

#[derive(Subcommand)]
enum Command {
    Serve(serve::Serve),
    Helm(helm::HelmCommand),
    Crds(crds::Crds),
    Check(check::Check),
    Doctor(doctor::DoctorCommand),
    Audit(audit::Audit),
    WhoUses(who_uses::WhoUses),
    Explain(explain::Explain),
    Mend(mend::Mend),
    Survey(survey::Survey),
    /// Print what the cluster serves, as a file for `check --snapshot`
    #[command(after_help = "Example:\n  gvkguard snapshot --context prod > clusters/prod.json")]
    Snapshot,
    /// Print all built-in rules, the table of operators and the default exemptions, as Markdown
    Rules,
    /// Print the completion script for a shell
    #[command(after_help = "Example:\n  source <(gvkguard completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    // kube's client would panic if a dependency ever brought in a second provider.
    let _ = crate::webhook::certificates::provider().install_default();
    match run_to_the_end(parse_arguments()) {
        Ok(status) => status.into(),
        Err(error) => {
            let _ = writeln!(
                std::io::stderr(),
                "error: {}",
                text::escape(&format!("{error:#}"))
            );
            ExitCode::from(2)
        }
    }
}

fn parse_arguments() -> Arguments {
    let mut command = Arguments::command();
    if std::env::args_os()
        .next()
        .is_some_and(|name| Path::new(&name).ends_with("kubectl-gvkguard"))
    {
        command = command.bin_name("kubectl gvkguard");
    }
    Arguments::from_arg_matches(&command.get_matches()).unwrap_or_else(|error| error.exit())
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

fn run_to_the_end(arguments: Arguments) -> anyhow::Result<u8> {
    let runtime = runtime()?;
    let status = runtime.block_on(run(arguments));
    runtime.shutdown_background();
    status
}

async fn run(Arguments { command, options }: Arguments) -> anyhow::Result<u8> {
    match command {
        // It may find a config file of its own.
        Command::Check(check) => return check.run(&options).await,
        Command::Helm(helm) => return helm.run(&options).await,
        Command::Crds(crds) => return crds.run(&options).await,
        Command::Doctor(doctor) => return doctor.run(&options.config()?, &options).await,
        Command::Audit(audit) => return audit.run(&options.config()?, &options).await,
        Command::WhoUses(who_uses) => return who_uses.run(&options.config()?, &options).await,
        Command::Explain(explain) => return explain.run(&options.connection()?).await,
        Command::Mend(mend) => return mend.run(&options.connection()?).await,
        Command::Serve(serve) => serve.run(options).await?,
        Command::Survey(survey) => {
            survey
                .run(&options.config()?, &options.connection()?)
                .await?
        }
        Command::Snapshot => snapshot::run(&options.connection()?).await?,
        Command::Rules => {
            // This is how a config file is tried without a cluster.
            options.config()?;
            let rules = rules_page::render(&RuleFile::built_in().map_err(anyhow::Error::msg)?);
            let operators =
                operators_page::render(OperatorFile::built_in().map_err(anyhow::Error::msg)?);
            output::to_stdout(|out| {
                write!(
                    out,
                    "{rules}\n{operators}\n# Default exemptions\n\n```yaml\n{DEFAULT_EXEMPTIONS}```\n"
                )
            })?;
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "gvkguard", &mut script);
            output::to_stdout(|out| out.write_all(&script))?;
        }
    }
    Ok(0)
}
