//! Finds what one schema takes, and another would drop or refuse.

use super::{
    Field, Fields, Limits, Place,
    pruning::{Kept, path_below},
};

/// What a schema lacks at one path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FieldLack {
    Field,
    Type,
    /// An item of an enum, as JSON.
    Choice(String),
    /// The other schema has wider bounds, or no enum at all.
    Range,
    /// The other schema does not require the field.
    Optional,
}

impl Limits {
    fn collect_lacks(&self, wider: &Self, path: &str, lacks: &mut Vec<(String, FieldLack)>) {
        if !self.choices.is_empty() {
            for choice in wider.choices.iter().filter(|it| !self.choices.contains(it)) {
                lacks.push((path.into(), FieldLack::Choice(choice.clone())));
            }
        }
        // An enum limits a value more than any bound does.
        let is_narrower = !self.choices.is_empty()
            || self.least > wider.least
            || self
                .most
                .is_some_and(|most| wider.most.is_none_or(|wider| most < wider));
        if is_narrower && wider.choices.is_empty() {
            lacks.push((path.into(), FieldLack::Range));
        }
        for name in self
            .required
            .iter()
            .filter(|it| !wider.required.contains(it))
        {
            lacks.push((path_below(path, Place::Property(name)), FieldLack::Optional));
        }
    }
}

impl Field<'_> {
    fn collect_lacks(self, wider: Field<'_>, path: &str, lacks: &mut Vec<(String, FieldLack)>) {
        let Some((own_type, wider_type)) = self.value_type().zip(wider.value_type()) else {
            return;
        };
        if !own_type.includes(wider_type) {
            return lacks.push((path.into(), FieldLack::Type));
        }
        if let Some(limits) = self.limits() {
            limits.collect_lacks(wider.limits().unwrap_or(&Limits::default()), path, lacks);
        }
        for child in wider.own_children() {
            if let Kept::As(own) = self.keeps(child.place()) {
                own.collect_lacks(child, &path_below(path, child.place()), lacks);
            }
        }
    }
}

impl Fields {
    /// Returns each path at which `wider` takes something that this schema does not.
    pub fn lacks_of(&self, wider: &Self) -> Vec<(String, FieldLack)> {
        let fields = wider.lacking_in(self).into_iter();
        let mut lacks = Vec::from_iter(fields.map(|path| (path, FieldLack::Field)));
        self.root().collect_lacks(wider.root(), "", &mut lacks);
        lacks
    }
}
