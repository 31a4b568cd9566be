//! `gvkguard who-uses`.

use std::collections::BTreeMap;

use super::output::{OutputOptions, progress};
use crate::{
    api::{Api, GRAMMAR},
    catalog::{Catalog, Detail, Kind},
    cluster::{Connection, holders::Listing, mirror::Mirror},
    judge::{Circumstances, Config, Judge, Question},
    report::{Entry, output::Report, text},
};

/// List who depends on an API
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard who-uses gateway.networking.k8s.io/v1beta1
  gvkguard who-uses cert-manager.io/Issuer -n shop
  gvkguard who-uses gateways.gateway.networking.k8s.io -o json")]
pub struct WhoUses {
    /// group/version/Kind, group/version, group/Kind, v1/Kind, or the name of a CRD
    api: String,
    /// Only the objects of this namespace
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    #[command(flatten)]
    output: OutputOptions,
}

impl WhoUses {
    fn wanted<'a>(&'a self, catalog: &'a Catalog) -> anyhow::Result<Api<&'a str>> {
        match (Api::parse(&self.api), catalog.resource(&self.api)) {
            (Some(api), _) => Ok(api),
            (None, Some(kind)) => Ok(kind.at("")),
            (None, None) => anyhow::bail!(
                "{:?} is no CRD of this cluster, and not {GRAMMAR}",
                self.api
            ),
        }
    }

    /// The kinds whose objects are counted, each at zero.
    fn counters<'a>(&self, wanted: Api<&str>, catalog: &'a Catalog) -> Vec<(&'a Kind, usize)> {
        let mut counters = Vec::new();
        for kind in catalog.kinds_in(wanted.group) {
            let is_listed = kind.namespaced || self.namespace.is_none();
            if is_listed && kind.serving(wanted.version).is_some() && wanted.covers(kind.at("")) {
                counters.push((kind.as_ref(), 0));
            }
        }
        counters
    }

    /// Returns the exit status.
    pub async fn run(self, config: &Config, connection: &Connection) -> anyhow::Result<u8> {
        let cluster = connection.require().await?;
        let (view, _) = Mirror::read_once(&cluster, Detail::Versions).await?;
        let wanted = self.wanted(&view.catalog)?;
        let judge = Judge {
            config,
            view: &view,
            circumstances: Circumstances::default(),
        };

        let mut counters = self.counters(wanted, &view.catalog);
        let mut report = Report::default();
        let bar = progress("kinds");
        let listing = Listing::new(&cluster, &view.catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), &bar)
            .await?;
        let unread = listing
            .visit(|holder| {
                report.objects += 1;
                if let Some((_, count)) = counters
                    .iter_mut()
                    .find(|(kind, _)| kind.at("").is_same_kind(holder.api))
                {
                    *count += 1;
                }
                for judgement in judge.ask(Question::Usage(holder, wanted)) {
                    report.entries.push(Entry::of(&judgement));
                }
            })
            .await;
        report.gaps = listing.gaps(&unread);
        bar.finish_and_clear();

        // A kind that could not be read has no count, rather than a count of zero.
        counters.retain(|(kind, _)| unread.iter().all(|unread| unread.kind != *kind));
        let instances: BTreeMap<String, usize> = counters
            .into_iter()
            .map(|(kind, count)| (kind.resource(), count))
            .collect();
        for (name, count) in &instances {
            report.notes.push(format!(
                "{}: {}",
                text::clean(name),
                text::count(*count, "object")
            ));
        }
        if !view.catalog.serves(wanted) {
            report.notes.push(format!(
                "This cluster does not serve {}.",
                text::api(wanted)
            ));
        }
        report.instances = Some(instances);
        report
            .entries
            .sort_by(|a, b| (&a.holder, &a.path).cmp(&(&b.holder, &b.path)));
        self.output.print(&report)
    }
}
