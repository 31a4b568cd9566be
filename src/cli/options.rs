//! The flags that all commands have, and the values that several take.

use std::time::Duration;
use std::{
    collections::HashSet,
    io::{self, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::{ParseError, VariantNames};

use crate::{
    catalog::history,
    cluster::Connection,
    judge::{Config, Mode, Strictness},
    report::text,
    sources::files,
};

// A doc comment here would replace the program's own help.
#[derive(clap::Args)]
pub struct GlobalOptions {
    /// The config file, with modes, exemptions and rules of your own [default for check: .gvkguard.yaml]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// How strong the evidence for a denial must be, in place of the config file's
    #[arg(long, global = true, value_parser = one_of::<Strictness>(), value_name = "LEVEL")]
    strictness: Option<Strictness>,
    /// The strictest mode for writes to kube-system, unless that namespace has a mode label [default: warn]
    #[arg(long, global = true, value_parser = one_of::<Mode>(), value_name = "MODE")]
    kube_system_mode: Option<Mode>,
    /// The kubeconfig file [default: $KUBECONFIG, then ~/.kube/config, then the pod's service account]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The context in the kubeconfig file; audit and who-uses take several [default: the current one]
    #[arg(long, global = true, value_name = "NAME")]
    context: Vec<String>,
}

impl GlobalOptions {
    /// Reads the config file, if one is named, and applies the flags that overrule its keys.
    pub fn config(&self) -> anyhow::Result<Config> {
        self.config_in(self.config_file())
    }

    pub fn config_file(&self) -> Option<&Path> {
        self.config.as_deref()
    }

    pub fn config_in(&self, file: Option<&Path>) -> anyhow::Result<Config> {
        match file {
            Some(file) => {
                let config = self.config_from(file, &files::read_text(file)?)?;
                for notice in &config.notices {
                    let _ = writeln!(io::stderr(), "note: {}", text::escape(notice));
                }
                Ok(config)
            }
            None => Ok(self.with_flags(Config::standard().map_err(anyhow::Error::msg)?)),
        }
    }

    pub fn config_from(&self, file: &Path, text: &str) -> anyhow::Result<Config> {
        let config =
            Config::parse(text).map_err(|cause| anyhow::anyhow!("{}: {cause}", file.display()))?;
        Ok(self.with_flags(config))
    }

    fn with_flags(&self, mut config: Config) -> Config {
        if let Some(strictness) = self.strictness {
            config.policy.strictness = strictness;
        }
        if let Some(mode) = self.kube_system_mode {
            let limits = &mut config.policy.namespace_limits;
            limits.insert("kube-system".into(), mode);
        }
        config
    }

    pub fn contexts(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let mut contexts = self.context.clone();
        contexts.retain(|context| seen.insert(context.clone()));
        contexts
    }

    /// Fails if several contexts are named.
    pub fn connection(&self) -> anyhow::Result<Connection> {
        anyhow::ensure!(
            self.contexts().len() < 2,
            "only audit and who-uses take more than one --context"
        );
        Ok(self.connection_to(self.context.first()))
    }

    pub fn connection_to(&self, context: Option<&String>) -> Connection {
        Connection {
            kubeconfig: self.kubeconfig.clone(),
            context: context.cloned(),
            ..Connection::default()
        }
    }
}

/// Parses a flag that takes the name of a variant, and lists the names in the help.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// Reads `1.34`, or `v1.34.2` and the like, as 34.
pub fn parse_minor(text: &str) -> Result<u32, String> {
    let known = history::OLDEST_MINOR..=history::newest_minor();
    let mut numbers = text.trim_start_matches('v').split('.');
    match (numbers.next(), numbers.next().map(str::parse)) {
        (Some("1"), Some(Ok(minor))) if known.contains(&minor) => Ok(minor),
        _ => Err(format!(
            "this gvkguard knows Kubernetes 1.{} to 1.{}",
            known.start(),
            known.end()
        )),
    }
}

pub fn parse_interval(text: &str) -> Result<Duration, String> {
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    let interval: jiff::SignedDuration = text
        .parse()
        .map_err(|error: jiff::Error| error.to_string())?;
    match u64::try_from(interval.as_secs()) {
        Ok(seconds) if seconds <= 365 * 86400 => Ok(Duration::from_secs(seconds)),
        _ => Err("it must be from 0 to a year".into()),
    }
}
