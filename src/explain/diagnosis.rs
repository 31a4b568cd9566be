//! Compares a logged error with what the cluster serves now.

use super::logged_error::{LoggedError, Naming, Requester};
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Catalog, Kind, history},
    detect::references::resolve,
    document::Document,
    finding::{CrdFault, Fault, Finding, Held, Impact, Unresolved},
    knowledge::Role,
    references::{Holder, Origin, Reference},
};

pub enum Diagnosis<'a> {
    /// The fault stands, and is one that the other commands find too.
    Stands(Box<Finding<'a>>),
    Served,
    /// None of the CRDs that could be meant has the field.
    FieldLacking,
    FieldKnown(Vec<&'a Kind>),
    /// The schema is a built-in kind's, or was not read.
    SchemaUnknown,
    /// The version is still the storage version of the CRD.
    StillStorage,
    /// The CRD does not list the version as stored, or is gone.
    NotStored,
}

/// A Go type has no group in its name. If a built-in API fits, that is the likeliest.
pub fn with_group(logged: &LoggedError) -> LoggedError {
    let mut sharpened = logged.clone();
    if let LoggedError::Absent(api, ..) = &mut sharpened
        && api.group == ANY_GROUP
        && let Some(group) = history::group_of(&api.version, &api.kind)
    {
        api.group = group.into();
    }
    sharpened
}

pub fn kinds_meant<'a>(logged: &LoggedError, catalog: &'a Catalog) -> Vec<&'a Kind> {
    let kinds: Vec<_> = match logged {
        LoggedError::StoredVersion { crd, .. } => catalog.resource(crd).into_iter().collect(),
        LoggedError::Absent(api, ..) | LoggedError::UnknownField(api, _) if api.kind.is_empty() => {
            catalog.kinds_in(&api.group).iter().collect()
        }
        LoggedError::Absent(api, ..) | LoggedError::UnknownField(api, _) => {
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
    logged: &'a LoggedError,
    catalog: &'a Catalog,
    blank: &'a Document,
) -> Diagnosis<'a> {
    let kinds = kinds_meant(logged, catalog);
    let absence = |api: &'a Api, requester, naming| {
        let holder = Holder {
            api: api.borrowed(),
            root: blank.root(),
        };
        of_absence(holder, requester, naming, catalog)
    };
    match logged {
        LoggedError::Absent(api, requester, naming) => absence(api, *requester, *naming),
        // Only a client that is older than the cluster stumbles over a status.
        LoggedError::UnknownField(api, path)
            if api.kind.is_empty() && path.starts_with("status.") =>
        {
            Diagnosis::SchemaUnknown
        }
        LoggedError::UnknownField(api, path) if api.kind.is_empty() => {
            let all = catalog.inventory().kinds.iter().map(AsRef::as_ref);
            of_field(&Vec::from_iter(all), "", path)
        }
        LoggedError::UnknownField(api, path) => {
            match absence(api, Requester::Manifest, Naming::Kind) {
                Diagnosis::Served => of_field(&kinds, &api.version, path),
                absent => absent,
            }
        }
        LoggedError::StoredVersion { version, .. } => match kinds.first() {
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
    requester: Requester,
    naming: Naming,
    catalog: &'a Catalog,
) -> Diagnosis<'a> {
    let mut reference = match requester {
        Requester::Program => {
            Reference::new(holder.root, holder.api, Role::Requirement, Origin::Log)
        }
        Requester::Manifest | Requester::HelmRecord => Reference::to_itself(holder),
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
    let mut having = Vec::new();
    let mut has_schema = false;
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
