//! Gives the parameters of each Application that a generator makes. See applicationset/generators/ in argoproj/argo-cd.

use std::{cell::Cell, collections::HashMap};

use serde_json::{Value, json};

use super::{
    clusters::{OWN_NAME, OWN_SERVER, selects},
    git,
    template::{Engine, flattened, normalized},
};
use crate::{
    judge::ArgoCluster,
    render::{
        job::{Failure, passed_over},
        layers::documents_in,
        values::{is_true, is_zero, items, overlay, some_text, texts},
    },
};

const MAX_APPLICATIONS: usize = 20_000;
pub(super) const NAME_THE_CLUSTERS: &str = "list them under check.clusters in .gvkguard.yaml";

type Sets = Result<Vec<Value>, Failure>;

pub(super) struct Generators<'a> {
    pub engine: Engine<'a>,
    pub clusters: &'a [ArgoCluster],
    /// A cluster generator got only the cluster that Argo CD runs in, since no other is known.
    pub lacks_clusters: Cell<bool>,
}

/// Returns the generator's kind and its settings.
pub(super) fn kind_of(generator: &Value) -> Option<(&String, &Value)> {
    let mut fields = generator.as_object()?.iter();
    fields.find(|(key, settings)| *key != "selector" && !settings.is_null())
}

fn broken<T>(cause: &str) -> Result<T, Failure> {
    Err(Failure::Broken(cause.into()))
}

impl Generators<'_> {
    /// `outer` has the parameters from the first generator of a matrix. See `Transform`.
    pub fn parameters(&self, generator: &Value, outer: &Value) -> Sets {
        let Some((kind, settings)) = kind_of(generator) else {
            return broken("one of its generators is empty");
        };
        let mut sets = match kind.as_str() {
            "list" => self.list(settings)?,
            "git" => self.with_values(git::parameters(settings, self.engine)?, settings, outer)?,
            "clusters" => self.of_clusters(settings, outer)?,
            "matrix" => self.matrix(settings)?,
            "merge" => self.merge(settings)?,
            _ => return passed_over(format!("its {kind} generator needs a remote service")),
        };
        if !generator["selector"].is_null() {
            sets.retain(|set| selects(&generator["selector"], &flattened(set)));
        }
        Ok(sets)
    }

    fn list(&self, settings: &Value) -> Sets {
        let mut elements = items(settings, "/elements").to_vec();
        if let Some(yaml) = some_text(settings, "/elementsYaml") {
            match documents_in(yaml).into_iter().next() {
                Some(Value::Array(more)) => elements.extend(more),
                // Helm prints this for a missing key.
                Some(Value::Null) => {}
                _ => return broken("its elementsYaml is no list"),
            }
        }
        if !elements.iter().all(Value::is_object) {
            return broken("an element of its list is no map");
        }
        Ok(Vec::from_iter(
            elements.into_iter().map(|it| self.engine.shaped(it)),
        ))
    }

    /// Adds the generator's `values`, which may be templates themselves. See `appendTemplatedValues`.
    fn with_values(&self, mut sets: Vec<Value>, settings: &Value, outer: &Value) -> Sets {
        if settings["values"]
            .as_object()
            .is_none_or(|it| it.is_empty())
        {
            return Ok(sets);
        }
        let filling = |set: &Value| {
            let mut known = set.clone();
            overlay(&mut known, outer);
            (json!({"values": settings["values"]}), known)
        };
        let filled = self
            .engine
            .fill(&Vec::from_iter(sets.iter().map(filling)))?;
        for (set, values) in sets.iter_mut().zip(filled) {
            overlay(set, &self.engine.shaped(values));
        }
        Ok(sets)
    }

    fn of_clusters(&self, settings: &Value, outer: &Value) -> Sets {
        let selector = &settings["selector"];
        if self.clusters.is_empty() && !is_zero(selector) {
            return passed_over(format!(
                "it selects clusters, and none is known: {NAME_THE_CLUSTERS}"
            ));
        }
        self.lacks_clusters.set(self.clusters.is_empty());
        let mut sets = Vec::new();
        for cluster in self
            .clusters
            .iter()
            .filter(|it| selects(selector, &it.labels))
        {
            // A merge often goes by the server, so each cluster needs one of its own.
            let server = match (&cluster.server, cluster.name.as_str()) {
                (Some(server), _) => server.clone(),
                (None, OWN_NAME) => OWN_SERVER.into(),
                (None, name) => format!("https://{name}.invalid"),
            };
            sets.push(json!({
                "name": cluster.name,
                "nameNormalized": normalized(&cluster.name),
                "server": server,
                "project": cluster.project.as_deref().unwrap_or_default(),
                "metadata": {"labels": cluster.labels, "annotations": cluster.annotations},
            }));
        }
        if is_zero(selector) && sets.iter().all(|set| set["server"] != OWN_SERVER) {
            let name = OWN_NAME;
            sets.push(
                json!({"name": name, "nameNormalized": name, "server": OWN_SERVER, "project": ""}),
            );
        }
        let sets = sets.into_iter().map(|set| self.engine.shaped(set));
        let sets = self.with_values(sets.collect(), settings, outer)?;
        Ok(match is_true(settings, "/flatList") {
            true => vec![json!({"clusters": sets})],
            false => sets,
        })
    }

    /// The second generator may use the parameters of the first, which also win where both have a key.
    fn matrix(&self, settings: &Value) -> Sets {
        let [first, second] = items(settings, "/generators") else {
            return broken("its matrix does not have two generators");
        };
        let outers = self.parameters(first, &json!({}))?;
        // These are filled in later, when the second generator's own parameters are known too.
        let mut second = second.clone();
        let mut later = json!({});
        for kind in ["git", "clusters"] {
            if let Some(values) = second.get_mut(kind).and_then(|it| it.get_mut("values")) {
                later = json!({kind: {"values": values.take()}});
            }
        }
        let fillings = Vec::from_iter(outers.iter().map(|it| (second.clone(), it.clone())));
        let mut sets = Vec::new();
        for (outer, mut second) in outers.iter().zip(self.engine.fill(&fillings)?) {
            overlay(&mut second, &later);
            for mut set in self.parameters(&second, outer)? {
                if !self.engine.is_go {
                    let mut own = set.as_object().into_iter().flatten();
                    if let Some((key, _)) =
                        own.find(|(key, it)| outer.get(key).is_some_and(|other| other != *it))
                    {
                        return broken(&format!("both generators of its matrix set {key}"));
                    }
                }
                overlay(&mut set, outer);
                sets.push(set);
            }
            if sets.len() > MAX_APPLICATIONS {
                return broken("its matrix makes more than 20,000 Applications");
            }
        }
        Ok(sets)
    }

    /// Later generators overrule the sets of the first that have the same merge keys, and add none.
    fn merge(&self, settings: &Value) -> Sets {
        let keys = texts(settings, "/mergeKeys");
        let generators = items(settings, "/generators");
        let ([first, others @ ..], 2.., false) = (generators, generators.len(), keys.is_empty())
        else {
            return broken("its merge needs two generators and a merge key");
        };
        let key_of =
            |set: &Value| Value::from_iter(keys.iter().map(|key| set[*key].clone())).to_string();
        let by_key = |sets: &[Value]| {
            let places: HashMap<String, usize> = sets.iter().map(key_of).zip(0..).collect();
            match places.len() == sets.len() {
                true => Ok(places),
                false => broken("one generator of its merge gives the same merge keys twice"),
            }
        };
        let mut sets = self.parameters(first, &json!({}))?;
        let places = by_key(&sets)?;
        for generator in others {
            let changes = self.parameters(generator, &json!({}))?;
            by_key(&changes)?;
            for change in changes {
                if let Some(set) = places
                    .get(&key_of(&change))
                    .and_then(|it| sets.get_mut(*it))
                {
                    overlay(set, &change);
                }
            }
        }
        Ok(sets)
    }
}
