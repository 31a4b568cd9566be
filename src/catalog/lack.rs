//! What a cluster lacks of another copy of a CRD.

use super::{Kind, Version, fields::FieldLack};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Crd,
    Version(String),
    Subresource(&'static str),
    /// The text is the path of a field.
    InSchema(String, FieldLack),
}

pub(super) fn is_in_status(path: &str) -> bool {
    path.split(['.', '[']).next() == Some("status")
}

impl Lack {
    /// The path is empty unless a schema lacks something.
    pub fn path(&self) -> &str {
        match self {
            Self::InSchema(path, _) => path,
            _ => "",
        }
    }

    /// Whether a controller would meet it when it writes the status of an object.
    pub fn is_of_status(&self) -> bool {
        *self == Self::Subresource("status") || is_in_status(self.path())
    }

    /// Whether this is a field of the status that `spec` lacks too, at the same path. A controller that
    /// copies its spec to its status writes such a field only once a user has set it.
    pub fn mirrors_spec(&self, lacks: &[Self]) -> bool {
        let Self::InSchema(path, FieldLack::Field) = self else {
            return false;
        };
        path.strip_prefix("status.").is_some_and(|rest| {
            lacks.contains(&Self::InSchema(format!("spec.{rest}"), FieldLack::Field))
        })
    }
}

impl Kind {
    /// Compares a version of another copy with this CRD's version of that name, if it has one.
    pub fn lacks_of(&self, other: &Version) -> Vec<Lack> {
        let Some(own) = self.versions.iter().find(|own| own.name == other.name) else {
            return Vec::new();
        };
        let mut lacks = Vec::new();
        if (own.status, other.status) == (Some(false), Some(true)) {
            lacks.push(Lack::Subresource("status"));
        }
        if other.scale && !own.scale {
            lacks.push(Lack::Subresource("scale"));
        }
        if let Some((own, others)) = own.fields.as_ref().zip(other.fields.as_ref()) {
            let in_schema = own.lacks_of(others).into_iter();
            lacks.extend(in_schema.map(|(path, lack)| Lack::InSchema(path, lack)));
        }
        lacks
    }
}
