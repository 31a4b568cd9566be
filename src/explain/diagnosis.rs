//! Compares a logged error with what the cluster serves now.

use std::collections::{BTreeMap, BTreeSet};

use super::logged_error::{LoggedError, Naming, Requester};
use crate::{
    api::{ANY_GROUP, Api},
    catalog::{Backed, Catalog, Kind, ServiceName, history},
    detect::references::resolve,
    document::Document,
    finding::{CrdFault, Fault, Finding, Held, Impact, ServiceState, Unresolved},
    knowledge::Role,
    references::{Holder, Origin, Reference},
};

/// What only a live cluster can tell of the faults in a log.
#[derive(Default)]
pub struct Probes {
    pub missing_services: BTreeSet<ServiceName>,
    /// By the name of a CRD, whether its conversion webhook fails. One that could not be tried is left out.
    pub fails_to_convert: BTreeMap<String, bool>,
    /// By the name of a CRD, the dropped versions that `managedFields` name. One whose objects could not be read is left out.
    pub dropped_versions: BTreeMap<String, BTreeSet<String>>,
}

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
    /// The API is served, so the watch has stalled for another cause.
    StalledThoughServed,
    ConversionFails,
    Converts,
    /// The `managedFields` of this kind's objects name a version that its CRD lacks.
    NamesDroppedVersion(&'a Kind),
    NoDroppedVersion,
    /// Only the cluster's objects could tell, and they were not read.
    ObjectsUnread,
    TooLarge,
    Unnamed,
}

/// Fills in what a log leaves out. A Go type has no group in its name, and kubectl takes short names.
pub fn sharpened(logged: &LoggedError, catalog: &Catalog) -> LoggedError {
    let mut sharpened = logged.clone();
    let (LoggedError::Absent(api, ..) | LoggedError::Stalled(api)) = &mut sharpened else {
        return sharpened;
    };
    let mut kinds = catalog.inventory().kinds.iter();
    if api.group == ANY_GROUP
        && let Some(group) = history::group_of(&api.version, &api.kind)
    {
        api.group = group.into();
    } else if catalog.kinds_called(&api.kind).is_empty()
        && !matches!(logged, LoggedError::Absent(.., Naming::Kind))
        && let Some(kind) = kinds.find(|it| {
            it.short_names.contains(&api.kind)
                && [ANY_GROUP, &it.group].contains(&api.group.as_str())
        })
    {
        (api.group, api.kind) = (kind.group.clone(), kind.plural.clone());
    }
    sharpened
}

pub fn kinds_meant<'a>(logged: &LoggedError, catalog: &'a Catalog) -> Vec<&'a Kind> {
    let kinds: Vec<_> = match (logged, logged.api()) {
        (LoggedError::StoredVersion { crd, .. } | LoggedError::TooLarge(crd), _) => {
            catalog.resource(crd).into_iter().collect()
        }
        (_, None) => Vec::new(),
        (_, Some(api)) if api.kind.is_empty() => catalog.kinds_in(&api.group).iter().collect(),
        (_, Some(api)) => {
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
    probes: &Probes,
    blank: &'a Document,
) -> Diagnosis<'a> {
    let kinds = kinds_meant(logged, catalog);
    let absence = |api: &'a Api, requester, naming| {
        let holder = Holder {
            api: api.borrowed(),
            root: blank.root(),
        };
        of_absence(holder, requester, naming, catalog, probes)
    };
    match logged {
        LoggedError::Absent(api, requester, naming) => absence(api, *requester, *naming),
        LoggedError::Stalled(api) => match absence(api, Requester::Program, Naming::Resource) {
            Diagnosis::Served => Diagnosis::StalledThoughServed,
            absent => absent,
        },
        LoggedError::UnknownField(api, path) if api.kind.is_empty() => {
            let all = catalog.inventory().kinds.iter().map(AsRef::as_ref);
            match of_field(&Vec::from_iter(all), "", path) {
                // Many kinds have the same fields in their status, and a built-in kind may be meant.
                Diagnosis::FieldKnown(_) if path.starts_with("status.") => Diagnosis::SchemaUnknown,
                diagnosis => diagnosis,
            }
        }
        LoggedError::Conversion(_) => of_conversion(kinds.first().copied(), catalog, probes),
        LoggedError::DroppedVersion(api) => of_dropped_version(&kinds, &api.version, probes),
        LoggedError::TooLarge(_) => Diagnosis::TooLarge,
        LoggedError::OldClient(_) => Diagnosis::SchemaUnknown,
        LoggedError::Unnamed => Diagnosis::Unnamed,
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

fn stands<'a>(fault: Fault<'a>, catalog: &'a Catalog) -> Diagnosis<'a> {
    Diagnosis::Stands(Box::new(Finding::new(fault, Impact::Breaks, catalog)))
}

fn of_conversion<'a>(
    kind: Option<&'a Kind>,
    catalog: &'a Catalog,
    probes: &Probes,
) -> Diagnosis<'a> {
    let Some(kind) = kind.filter(|kind| kind.has_conversion_webhook()) else {
        return Diagnosis::Converts;
    };
    if let Some(service) = Backed::of_crd(kind).map(Backed::service)
        && probes.missing_services.contains(service)
    {
        return stands(
            Fault::Crd(
                kind,
                "",
                CrdFault::ConversionService(service, ServiceState::Missing),
            ),
            catalog,
        );
    }
    match probes.fails_to_convert.get(&kind.resource()) {
        Some(true) => Diagnosis::ConversionFails,
        Some(false) => Diagnosis::Converts,
        None => Diagnosis::ObjectsUnread,
    }
}

fn of_dropped_version<'a>(kinds: &[&'a Kind], version: &str, probes: &Probes) -> Diagnosis<'a> {
    let mut diagnosis = Diagnosis::NoDroppedVersion;
    for kind in kinds.iter().filter(|kind| !kind.defines(version)) {
        match probes.dropped_versions.get(&kind.resource()) {
            Some(named) if named.contains(version) => return Diagnosis::NamesDroppedVersion(kind),
            Some(_) => {}
            None => diagnosis = Diagnosis::ObjectsUnread,
        }
    }
    diagnosis
}

fn of_absence<'a>(
    holder: Holder<'a>,
    requester: Requester,
    naming: Naming,
    catalog: &'a Catalog,
    probes: &Probes,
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
        Some(Unresolved::Unanswered)
            if let Some(dead) = catalog.dead_api_service_of(holder.api) =>
        {
            let state = match probes.missing_services.contains(&dead.service) {
                true => ServiceState::Missing,
                false => ServiceState::NotAnswering,
            };
            stands(Fault::ApiService(dead, state), catalog)
        }
        // A Go type names no group, so any dead APIService could have it. Hardly any has.
        Some(Unresolved::Unanswered) if holder.api.group == ANY_GROUP => stands(
            Fault::Unresolved(Held { holder, reference }, Unresolved::KindNotServed),
            catalog,
        ),
        Some(why) => stands(Fault::Unresolved(Held { holder, reference }, why), catalog),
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
