//! Finds the stored values that a new schema no longer takes.
//!
//! The API server validates only what is written. A stored value that does not fit stays, and fails
//! in whichever controller reads it or in the next write that touches it.

use super::{
    Field, Fields,
    limits::{Misfit, ValueType},
    pruning::{Kept, path_below, place_in},
};
use crate::document::{Node, with_stack};

impl<'a> Field<'a> {
    pub fn takes_type_of(self, value: Node<'_>) -> bool {
        self.slot
            .value_type
            .is_none_or(|own| own.includes(ValueType::of_value(value)))
    }

    fn misfits(self, value: Node<'_>) -> Vec<Misfit<'a>> {
        match (self.slot.value_type, &self.slot.limits) {
            (Some(own), _) if !self.takes_type_of(value) => vec![Misfit::Type(own)],
            (_, Some(limits)) => limits.misfits(value),
            _ => Vec::new(),
        }
    }

    /// `old` is None where the old schema kept the value without describing it.
    fn collect_new_misfits(
        self,
        old: Option<Field<'a>>,
        value: Node<'a>,
        found: &mut Vec<(Node<'a>, Misfit<'a>)>,
    ) {
        for misfit in self.misfits(value) {
            if old.is_none_or(|old| !old.misfits(value).contains(&misfit)) {
                found.push((value, misfit));
            }
        }
        if !self.takes_type_of(value) {
            return;
        }
        for child in value.children() {
            let place = place_in(value, child);
            let old = match old.map(|old| old.keeps(place)) {
                Some(Kept::As(old)) => Some(old),
                _ => None,
            };
            if let Kept::As(field) = self.keeps(place) {
                with_stack(|| field.collect_new_misfits(old, child, found));
            }
        }
    }

    /// Adds the paths whose types are narrower than in `old`. Returns whether any limit is new.
    fn compare(self, old: Field<'_>, path: &str, retyped: &mut Vec<String>) -> bool {
        let Some((new_type, old_type)) = self.slot.value_type.zip(old.slot.value_type) else {
            return false;
        };
        if !new_type.includes(old_type) {
            retyped.push(path.into());
        }
        let mut has_new_limits = self.slot.limits.is_some() && self.slot.limits != old.slot.limits;
        for child in self.own_children() {
            let path = || path_below(path, child.place());
            match old.keeps(child.place()) {
                Kept::As(old) => has_new_limits |= child.compare(old, &path(), retyped),
                Kept::Whole if child.slot.value_type != Some(ValueType::Any) => {
                    retyped.push(path())
                }
                Kept::Whole | Kept::Not => {}
            }
        }
        has_new_limits
    }
}

impl Fields {
    /// Finds the values that `old` accepts, and that break the types or limits of this schema.
    pub fn new_misfits<'a>(
        &'a self,
        old: &'a Self,
        object: Node<'a>,
    ) -> Vec<(Node<'a>, Misfit<'a>)> {
        let mut found = Vec::new();
        self.root()
            .collect_new_misfits(Some(old.root()), object, &mut found);
        found
    }

    /// Adds the paths whose types are narrower than in `old`. Returns whether any limit is new.
    pub fn compare_with(&self, old: &Self, retyped: &mut Vec<String>) -> bool {
        self.root().compare(old.root(), "", retyped)
    }
}
