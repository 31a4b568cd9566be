//! Makes the Applications of an ApplicationSet. See `GenerateApplications` in
//! applicationset/controllers/template/template.go of argoproj/argo-cd.

use std::cell::Cell;

use serde_json::{Value, json};

use super::{
    application::application,
    generators::{Generators, NAME_THE_CLUSTERS, kind_of},
    template::Engine,
};
use crate::{
    document::stream,
    judge::ArgoCluster,
    render::{
        job::{Child, Failure, Plan, Product, passed_over},
        layers::documents_in,
        runner::JobRunner,
        unit::Name,
        values::{is_true, is_zero, items, merge, text},
    },
    report::{coverage::Sort, text::escape},
};

impl JobRunner<'_> {
    /// One generator that cannot be run does not hide what the others make.
    pub(in crate::render) fn applications(
        &self,
        set: &Value,
        namespace: &str,
        clusters: &[ArgoCluster],
    ) -> Product {
        let spec = &set["spec"];
        let generators = Generators {
            engine: Engine {
                runner: self,
                is_go: is_true(spec, "/goTemplate"),
            },
            clusters,
            lacks_clusters: Cell::new(false),
        };
        let child = |kind, object: &Value, plan| Child {
            name: Name::of(
                Sort::Release,
                kind,
                namespace,
                text(object, "/metadata/name"),
            ),
            at: None,
            plan,
            inputs: object["spec"].to_string(),
        };
        let mut product = Product::default();
        for generator in items(spec, "/generators") {
            match generate(generator, spec, &generators) {
                Ok(objects) => {
                    for object in &objects {
                        let plans = self.plans_of(object).into_iter();
                        let children = plans.map(|plan| child("Application", object, plan));
                        product.children.extend(children);
                    }
                }
                Err(failure) => {
                    product.is_partial = true;
                    product
                        .children
                        .push(child("ApplicationSet", set, Err(failure)));
                }
            }
        }
        let name = escape(text(set, "/metadata/name"));
        if generators.lacks_clusters.get() {
            product.notes.push(format!(
                "ApplicationSet {name} was rendered only for in-cluster. If Argo CD has other clusters, {NAME_THE_CLUSTERS}."
            ));
        } else if product.children.is_empty() {
            product
                .notes
                .push(format!("ApplicationSet {name} makes no Application."));
        }
        product
    }

    fn plans_of(&self, object: &Value) -> Vec<Result<Plan, Failure>> {
        let spec = object["spec"].to_string().replace("{{ ", "{{");
        let doubt = spec.contains("{{metadata.");
        let doubt = doubt.then_some("its cluster lacks a label or an annotation that it uses");
        if object["spec"]["source"].is_null()
            && is_zero(&object["spec"]["sources"])
            && object["spec"]["sourceHydrator"].is_null()
        {
            return vec![passed_over("it has no source")];
        }
        let plans = application(object, self.repository).into_iter();
        plans
            .map(|plan| match plan {
                Ok(plan) => Ok(Plan { doubt, ..plan }),
                Err(failure) => Err(failure.unless(doubt)),
            })
            .collect()
    }
}

fn generate(
    generator: &Value,
    spec: &Value,
    generators: &Generators<'_>,
) -> Result<Vec<Value>, Failure> {
    let mut template = spec["template"].clone();
    if let Some((_, settings)) = kind_of(generator) {
        overrule(&mut template, &settings["template"]);
    }
    let template = json!({"application": template, "patch": spec["templatePatch"]});
    let sets = generators.parameters(generator, &json!({}))?.into_iter();
    let fillings = Vec::from_iter(sets.map(|set| (template.clone(), set)));

    let mut applications = Vec::new();
    for filled in generators.engine.fill(&fillings)? {
        let mut application = filled["application"].clone();
        let patch = text(&filled, "/patch");
        // No list of an Application has a merge key, so its strategic merge patch is a plain merge.
        match documents_in(patch).first() {
            Some(patch) if patch.is_object() => merge(&mut application, patch),
            _ if stream::split(patch).is_empty() => {}
            _ => {
                return Err(Failure::Broken(
                    "its templatePatch gives no YAML map".into(),
                ));
            }
        }
        applications.push(application);
    }
    Ok(applications)
}

/// A generator's own template wins wherever it is not empty. See `mergeGeneratorTemplate`.
fn overrule(template: &mut Value, own: &Value) {
    match (template, own) {
        (_, own) if is_zero(own) => {}
        (Value::Object(fields), Value::Object(others)) => {
            for (key, own) in others {
                overrule(fields.entry(key).or_insert(Value::Null), own);
            }
        }
        (template, own) => *template = own.clone(),
    }
}
