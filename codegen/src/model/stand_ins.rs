//! Vertex classes in, which of them can be drawn by a shader that takes which other out.

use std::collections::HashMap;

use super::class::{Attribute, Class};

/// Comparing all pairs would take quadratic time. A class can be met only by those that have the
/// last of its classes that defaults cannot replace.
pub(crate) struct StandIns<'a> {
    classes: &'a [Class],
    needing: HashMap<Option<usize>, Vec<usize>>,
}

impl<'a> StandIns<'a> {
    pub fn new(classes: &'a [Class]) -> Self {
        let mut needing: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, class) in classes.iter().enumerate() {
            let needed = class.lineage.iter().copied().rfind(|&part| !has_defaults(class, part));
            needing.entry(needed).or_default().push(index);
        }
        Self { classes, needing }
    }

    fn candidates(&self, giver: &Class) -> impl Iterator<Item = &Vec<usize>> {
        let keys = giver.lineage.iter().copied().map(Some).chain([None]);
        keys.filter_map(|key| self.needing.get(&key))
    }

    /// At least as many as [`Self::served_by`] gives, without comparing any.
    pub fn most_served_by(&self, giver: &Class) -> usize {
        self.candidates(giver).map(Vec::len).sum()
    }

    /// The classes that vertices of `giver` can stand in for, in order.
    pub fn served_by(&self, giver: &Class) -> Vec<usize> {
        let mut found: Vec<usize> = self.candidates(giver).flatten().copied().collect();
        found.sort_unstable();
        found.retain(|&wanted| serves(giver, &self.classes[wanted]));
        found
    }
}

fn has_defaults(class: &Class, part: usize) -> bool {
    class.attributes.iter().any(|attribute| attribute.owner == part && attribute.default.is_some())
}

fn serves(giver: &Class, wanted: &Class) -> bool {
    let is_met = |attribute: &Attribute| match giver.attribute(&attribute.name) {
        Some(given) => given.ty == attribute.ty,
        None => attribute.default.is_some(),
    };
    wanted.lineage.iter().all(|part| giver.lineage.contains(part) || has_defaults(wanted, *part))
        && wanted.attributes.iter().all(is_met)
}
