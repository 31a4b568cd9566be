//! `gvkguard who-uses`.

use indicatif::ProgressBar;

use super::{fleet::FleetOptions, options::GlobalOptions, output::OutputOptions};
use crate::{
    api::{self, Api, GRAMMAR},
    audit::UsageSearch,
    catalog::{Catalog, Detail, Kind},
    cluster::{Cluster, holders::Listing, mirror::Mirror},
    judge::{Config, Judge, Question, RequestContext, UsageFilter},
    references::Holder,
    report::{
        Entry, HolderName,
        output::{Instance, Instances, Report},
        text,
    },
};

/// List who depends on an API
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gvkguard who-uses gateway.networking.k8s.io/v1beta1
  gvkguard who-uses cert-manager.io/Issuer -n shop
  gvkguard who-uses gateways.gateway.networking.k8s.io -o json
  gvkguard who-uses traefik.containo.us --objects --all-contexts")]
pub struct WhoUses {
    /// group/version/Kind, group/version, group/Kind, v1/Kind, a group, or the name of a CRD
    api: String,
    /// Only the objects of this namespace
    #[arg(short, long, value_name = "NS")]
    namespace: Option<String>,
    /// List the objects of the API, besides counting them
    #[arg(long)]
    objects: bool,
    #[command(flatten)]
    fleet: FleetOptions,
    #[command(flatten)]
    output: OutputOptions,
}

/// Counts the objects of the API itself.
struct Tally<'a> {
    counts: Vec<(&'a Kind, usize)>,
    /// The objects are kept only with `--objects`.
    objects: Option<Vec<Instance>>,
}

impl Tally<'_> {
    fn see(&mut self, object: Holder<'_>) {
        let mut counts = self.counts.iter_mut();
        let Some((_, count)) = counts.find(|(kind, _)| kind.at("").is_same_kind(object.api)) else {
            return;
        };
        *count += 1;
        if let Some(objects) = &mut self.objects {
            objects.push(Instance {
                cluster: None,
                name: HolderName::of(object),
            });
        }
    }
}

impl WhoUses {
    pub async fn run(self, config: &Config, options: &GlobalOptions) -> anyhow::Result<u8> {
        let is_api = Api::parse(&self.api).is_some();
        anyhow::ensure!(is_api || api::is_group(&self.api), self.not_understood());
        let job =
            async |cluster: &Cluster, bar: &ProgressBar| self.search(cluster, config, bar).await;
        let report = self.fleet.run(options, job).await?;

        // A group that is gone may live on. But a typo must not look like good news.
        let is_known = report
            .instances
            .as_ref()
            .is_none_or(|instances| instances.is_defined);
        anyhow::ensure!(
            is_api || is_known || !report.entries.is_empty(),
            self.not_understood()
        );
        self.output.print(&report)
    }

    fn not_understood(&self) -> String {
        format!(
            "{:?} is no CRD of this cluster, no group that it knows, and not {GRAMMAR}",
            self.api
        )
    }

    fn wanted<'a>(&'a self, catalog: &'a Catalog) -> Api<&'a str> {
        let group = Api {
            group: self.api.as_str(),
            ..Api::default()
        };
        Api::parse(&self.api)
            .or_else(|| Some(catalog.resource(&self.api)?.at("")))
            .unwrap_or(group)
    }

    fn tally<'a>(&self, wanted: Api<&str>, catalog: &'a Catalog) -> Tally<'a> {
        let mut counts = Vec::new();
        for kind in catalog.kinds_in(wanted.group) {
            let is_listed = !kind.unlistable && (kind.namespaced || self.namespace.is_none());
            if is_listed && kind.serving(wanted.version).is_some() && wanted.covers(kind.at("")) {
                counts.push((kind.as_ref(), 0));
            }
        }
        Tally {
            counts,
            objects: self.objects.then(Vec::new),
        }
    }

    async fn search(
        &self,
        cluster: &Cluster,
        config: &Config,
        bar: &ProgressBar,
    ) -> anyhow::Result<Report> {
        let (view, _) = Mirror::read_once(cluster, Detail::Versions).await?;
        let wanted = self.wanted(&view.catalog);
        let judge = Judge {
            config,
            view: &view,
            context: RequestContext::default(),
        };

        let mut tally = self.tally(wanted, &view.catalog);
        let mut version_usage = UsageSearch::new(judge, UsageFilter::Using(wanted));
        let mut report = Report::default();
        let listing = Listing::new(cluster, &view.catalog, &config.rules);
        let listing = listing
            .of_everything_in(self.namespace.as_deref(), bar)
            .await?;
        let unread = listing
            .visit(|holder| {
                report.objects += 1;
                tally.see(holder);
                version_usage.see(holder);
                for judgement in judge.ask(Question::Usage(holder, wanted)) {
                    report.entries.push(Entry::of(&judgement));
                }
            })
            .await;
        report.gaps = listing.gaps(&unread);
        version_usage.finish(listing, &mut report).await;
        report
            .entries
            .sort_by(|a, b| (&a.holder, &a.path).cmp(&(&b.holder, &b.path)));

        // A kind that could not be read has no count, rather than a count of zero.
        tally
            .counts
            .retain(|(kind, _)| unread.iter().all(|unread| unread.kind != *kind));
        add_instances(tally, wanted, &view.catalog, &mut report);
        Ok(report)
    }
}

fn add_instances(tally: Tally<'_>, wanted: Api<&str>, catalog: &Catalog, report: &mut Report) {
    let mut instances = Instances {
        counts: tally
            .counts
            .iter()
            .map(|(kind, count)| (kind.resource(), *count))
            .collect(),
        objects: tally.objects,
        is_defined: !catalog.kinds_in(wanted.group).is_empty(),
    };
    if let Some(objects) = &mut instances.objects {
        objects.sort();
    }
    for (name, count) in &instances.counts {
        report.notes.push(format!(
            "{}: {}",
            text::clean(name),
            text::count(*count, "object")
        ));
    }
    if !catalog.serves(wanted) {
        report.notes.push(format!(
            "This cluster does not serve {}.",
            text::api(wanted)
        ));
    }
    report.instances = Some(instances);
}
