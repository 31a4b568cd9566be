//! Drops the rendering of a root that turns out to be no root, since something rendered later points to it.
//!
//! An ApplicationSet, or an Application in a chart, is only known once it has been rendered itself.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
};

use super::unit::{Origin, Rendered};

#[derive(Default)]
pub(super) struct Claims {
    /// The marks of each root that was rendered, by its tree.
    roots: BTreeMap<usize, Vec<PathBuf>>,
    /// For each file, the trees that apply it through a pointer, each with the label of its first such pointer.
    files: HashMap<PathBuf, BTreeMap<usize, String>>,
}

impl Claims {
    pub fn add_root(&mut self, tree: usize, marks: Vec<PathBuf>) {
        self.roots.insert(tree, marks);
    }

    pub fn add(&mut self, origin: &Origin, files: &[PathBuf]) {
        for file in files.iter().filter(|_| origin.parent.is_some()) {
            let trees = self.files.entry(file.clone()).or_default();
            trees
                .entry(origin.tree)
                .or_insert_with(|| origin.name.label.clone());
        }
    }

    /// A root that another tree applies goes with its whole tree. One that its own tree applies, as when Flux or Argo
    /// CD manages itself, hands its children to the pointer that does so.
    pub fn drop_claimed_roots(&self, rendered: &mut Rendered) {
        let mut dropped = HashSet::new();
        let mut heirs = HashMap::new();
        for (tree, marks) in &self.roots {
            let claims = Vec::from_iter(marks.iter().filter_map(|mark| self.files.get(mark)));
            if claims.len() < marks.len() {
                continue;
            }
            let is_other = |other: &usize| other != tree && !dropped.contains(other);
            if claims.iter().all(|trees| trees.keys().any(is_other)) {
                dropped.insert(*tree);
            } else if claims.iter().all(|trees| trees.contains_key(tree)) {
                heirs.extend(claims.first().and_then(|trees| trees.get_key_value(tree)));
            }
        }
        let stays = |origin: &mut Origin| {
            let heir = heirs.get(&origin.tree);
            if let (Some(heir), 1) = (heir, origin.depth) {
                origin.parent = Some((*heir).clone());
            }
            !dropped.contains(&origin.tree) && (origin.depth > 0 || heir.is_none())
        };
        rendered.units.retain_mut(|unit| stays(&mut unit.origin));
        rendered.missing.retain_mut(|it| stays(&mut it.origin));
    }
}
