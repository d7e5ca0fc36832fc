//! Checked stages in, the same out again for each variant that differs only in options which the
//! stage's text never names.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use defshader_glsl::{Checked, Value};

use crate::model::literal;

/// The results of one stage for one target.
#[derive(Default)]
pub(super) struct Alike {
    /// By the options that a text names, then by their values. Includes may differ by variant.
    groups: HashMap<Vec<usize>, HashMap<Vec<String>, Rc<Checked>>>,
}

type Options = [(String, Value)];

fn values(named: &[usize], options: &Options) -> Vec<String> {
    named.iter().map(|&option| literal(options[option].1)).collect()
}

impl Alike {
    pub fn get(&self, options: &Options) -> Option<Rc<Checked>> {
        self.groups
            .iter()
            .find_map(|(named, results)| results.get(&values(named, options)).cloned())
    }

    /// `texts` are all that the front end read for `checked`.
    pub fn put(&mut self, options: &Options, texts: &[Arc<str>], checked: &Rc<Checked>) {
        let is_in_text = |part: &str| texts.iter().any(|text| text.contains(part));
        // Pasting and continued lines can spell a name that is not in the text.
        if options.is_empty() || ["##", "\\\n", "\\\r"].into_iter().any(is_in_text) {
            return;
        }
        let named: Vec<usize> =
            (0..options.len()).filter(|&option| is_in_text(&options[option].0)).collect();
        let values = values(&named, options);
        self.groups.entry(named).or_default().insert(values, checked.clone());
    }
}
