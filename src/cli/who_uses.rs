//! `gvkguard who-uses`.

use std::collections::BTreeMap;

use anyhow::Context;

use super::output::{OutputOptions, progress};
use crate::{
    api::{Api, GRAMMAR, Reason},
    catalog::Catalog,
    cluster::{ConnectOptions, holders::Listing, mirror::Mirror},
    config::Config,
    engine::{policy::Verdict, usage::minds_version},
    references,
    report::{Entry, HolderName, formats::Report, text},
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
        let by_name = || catalog.resource(&self.api).map(|kind| kind.at(""));
        Api::parse(&self.api).or_else(by_name).with_context(|| {
            format!(
                "{:?} is no CRD of this cluster, and not {GRAMMAR}",
                self.api
            )
        })
    }

    pub async fn run(self, config: &Config, connect: &ConnectOptions) -> anyhow::Result<u8> {
        let cluster = connect.require().await?;
        let catalog = Mirror::read_once(&cluster, false).await?.0.catalog;
        let wanted = self.wanted(&catalog)?;
        let kinds = catalog
            .kinds_in(wanted.group)
            .iter()
            .filter(|kind| kind.serving(wanted.version).is_some() && wanted.covers(kind.at("")));
        let kinds: Vec<_> = kinds
            .filter(|kind| kind.namespaced || self.namespace.is_none())
            .collect();
        let mut counts = vec![0; kinds.len()];

        let mut report = Report::default();
        let bar = progress("kinds");
        let listing = Listing::new(&cluster, &catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), &bar)
            .await?;
        let gaps = listing.visit(|holder| {
            report.objects += 1;
            if let Some(index) = kinds
                .iter()
                .position(|kind| kind.at(holder.api.version) == holder.api)
            {
                counts[index] += 1;
            }
            references::find(holder, &config.rules, &mut |reference| {
                let Some(minds) = minds_version(&reference, wanted, &catalog) else {
                    return;
                };
                let cause = if minds {
                    "It needs this very version."
                } else {
                    "Any served version will do."
                };
                let words = (
                    cause.into(),
                    "Change or remove this before the API goes away.".into(),
                );
                let entry = Entry::new(
                    Verdict::Warn,
                    Reason::StillReferenced,
                    HolderName::of(holder),
                    reference.api,
                    words,
                );
                let path = text::path(&reference.node.steps_from(holder.root));
                report.entries.push(Entry {
                    path,
                    role: reference.role,
                    minds_version: Some(minds),
                    ..entry
                });
            });
        });
        let gaps = gaps.await;
        drop(bar);

        // A kind that could not be read has no count, rather than a count of zero.
        let counted = kinds
            .iter()
            .map(|kind| kind.resource())
            .zip(counts)
            .filter(|(name, _)| gaps.iter().all(|gap| gap.what != *name));
        let instances: BTreeMap<String, usize> = counted.collect();
        report.notes.extend(instances.iter().map(|(name, count)| {
            format!("{}: {}", text::clean(name), text::count(*count, "object"))
        }));
        report.notes.extend(
            (!catalog.serves(wanted))
                .then(|| format!("This cluster does not serve {}.", text::api(wanted))),
        );
        report
            .entries
            .sort_by(|a, b| (&a.holder, &a.path).cmp(&(&b.holder, &b.path)));
        self.output.print(&Report {
            gaps,
            instances: Some(instances),
            ..report
        })
    }
}
