//! Holds what a log complains of against what the cluster serves now.

use super::references::resolve;
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, history},
    document::Document,
    finding::{CrdFault, Fault, Finding, Held, Impact, Unresolved},
    knowledge::Role,
    logs::{Asker, Complaint, Naming},
    references::{Holder, Origin, Reference},
};

/// How things stand with one complaint.
pub enum Diagnosis<'a> {
    /// The fault stands, and is one that the other commands find too.
    Stands(Box<Finding<'a>>),
    /// The API is served.
    Served,
    /// None of the CRDs that could be meant has the field.
    FieldLacking,
    /// These CRDs have the field.
    FieldKnown(Vec<&'a Kind>),
    /// The schema is a built-in kind's, or was not read.
    SchemaUnknown,
    /// The version is still the storage version of the CRD.
    StillStorage,
    /// The CRD does not list the version as stored, or is gone.
    NotStored,
}

/// A Go type has no group in its name. If a built-in API fits, that is the likeliest.
pub fn with_group(complaint: &Complaint) -> Complaint {
    let mut sharpened = complaint.clone();
    if let Complaint::Absent(api, ..) = &mut sharpened
        && api.group == ANY_GROUP
        && let Some(group) = history::group_of(&api.version, &api.kind)
    {
        api.group = group.into();
    }
    sharpened
}

/// The kinds that a complaint could be about.
pub fn kinds_meant<'a>(complaint: &Complaint, catalog: &'a Catalog) -> Vec<&'a Kind> {
    let kinds: Vec<_> = match complaint {
        Complaint::StoredVersion { crd, .. } => catalog.resource(crd).into_iter().collect(),
        Complaint::Absent(api, ..) | Complaint::UnknownField(api, _) if api.kind.is_empty() => {
            catalog.kinds_in(&api.group).iter().collect()
        }
        Complaint::Absent(api, ..) | Complaint::UnknownField(api, _) => {
            let namesakes = catalog.kinds_called(&api.kind).iter();
            namesakes
                .filter(|kind| api.group == ANY_GROUP || kind.group == api.group)
                .collect()
        }
    };
    kinds.into_iter().map(AsRef::as_ref).collect()
}

/// `blank` stands for the object that a log does not show.
pub fn diagnose<'a>(
    complaint: &'a Complaint,
    catalog: &'a Catalog,
    blank: &'a Document,
) -> Diagnosis<'a> {
    let kinds = kinds_meant(complaint, catalog);
    let absence = |api: &'a Api, asker, naming| {
        let holder = Holder {
            api: api.borrowed(),
            root: blank.root(),
        };
        of_absence(holder, asker, naming, catalog)
    };
    match complaint {
        Complaint::Absent(api, asker, naming) => absence(api, *asker, *naming),
        // Only a client that is older than the cluster stumbles over a status.
        Complaint::UnknownField(api, path)
            if api.kind.is_empty() && path.starts_with("status.") =>
        {
            Diagnosis::SchemaUnknown
        }
        Complaint::UnknownField(api, path) if api.kind.is_empty() => {
            let all = catalog.inventory().kinds.iter().map(AsRef::as_ref);
            of_field(&Vec::from_iter(all), "", path)
        }
        Complaint::UnknownField(api, path) => match absence(api, Asker::Manifest, Naming::Kind) {
            Diagnosis::Served => of_field(&kinds, &api.version, path),
            absent => absent,
        },
        Complaint::StoredVersion { version, .. } => match kinds.first() {
            Some(kind) if kind.storage_version() == version => Diagnosis::StillStorage,
            Some(kind) if kind.stored_versions().any(|stored| stored == version) => {
                let fault = Fault::Crd(kind, version, CrdFault::StaleStoredVersion);
                Diagnosis::Stands(Box::new(Finding::new(fault, Impact::Refused, catalog)))
            }
            _ => Diagnosis::NotStored,
        },
    }
}

fn of_absence<'a>(
    holder: Holder<'a>,
    asker: Asker,
    naming: Naming,
    catalog: &'a Catalog,
) -> Diagnosis<'a> {
    let mut reference = match asker {
        Asker::Program => Reference::new(holder.root, holder.api, Role::Requirement, Origin::Log),
        Asker::Manifest | Asker::HelmRecord => Reference::to_itself(holder),
    };
    reference.keys.names_resource = naming == Naming::Resource;
    match resolve(&reference, catalog) {
        None | Some(Unresolved::Deprecated(_)) => Diagnosis::Served,
        Some(why) => {
            let fault = Fault::Unresolved(Held { holder, reference }, why);
            Diagnosis::Stands(Box::new(Finding::new(fault, Impact::Breaks, catalog)))
        }
    }
}

/// An empty version means any.
fn of_field<'a>(kinds: &[&'a Kind], version: &str, path: &str) -> Diagnosis<'a> {
    // A schema that keeps anything says nothing of a field whose kind is not known.
    let is_kind_known = kinds.len() == 1;
    let (mut having, mut has_schema) = (Vec::new(), false);
    for kind in kinds {
        let versions = kind
            .served()
            .filter(|served| version.is_empty() || served.name == version);
        let schemas: Vec<_> = versions
            .filter_map(|served| served.fields.as_deref())
            .collect();
        has_schema |= !schemas.is_empty();
        if schemas
            .iter()
            .any(|fields| fields.has_path(path, is_kind_known))
        {
            having.push(*kind);
        }
    }
    match (having.is_empty(), has_schema) {
        (false, _) => Diagnosis::FieldKnown(having),
        (true, true) => Diagnosis::FieldLacking,
        (true, false) => Diagnosis::SchemaUnknown,
    }
}
