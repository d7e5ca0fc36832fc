//! Remembers includes and macro uses, so that a diagnostic can say how its text got there.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::language::names::{Names, Symbol};
use crate::{Code, Diagnostic, SourceId, Span, limits};

#[derive(Debug, Default)]
pub(crate) struct Origins {
    /// For each text, the order in which it was first read.
    order: FxHashMap<SourceId, usize>,
    /// Each `#include` line that was reached, with the text that it named.
    pub(super) includes: Vec<(SourceId, Span)>,
    /// Where a macro was used, its name, and where it is defined.
    pub(super) expansions: Vec<(Span, Symbol, Span)>,
}

impl Origins {
    pub(super) fn note_source(&mut self, source: SourceId) {
        let next = self.order.len();
        self.order.entry(source).or_insert(next);
    }

    /// Keeps the first diagnostics, errors before warnings, and explains where each comes from.
    pub fn finish(&self, mut diagnostics: Vec<Diagnostic>, names: &Names) -> Vec<Diagnostic> {
        diagnostics.sort_by_key(|found| {
            (found.code.is_warning(), self.order.get(&found.span.source), found.span.start)
        });
        let mut twice = FxHashSet::default();
        diagnostics.retain_mut(|found| {
            let is_own_echo = found.code == Code::Redeclared
                && found.labels.iter().any(|label| label.0 == found.span);
            let mut lines = self.includes.iter().filter(|included| included.0 == found.span.source);
            let Some(&(_, again)) = is_own_echo.then(|| lines.nth(1)).flatten() else {
                return true;
            };
            found.labels = vec![(again, "included again here".into())];
            found.help("this file is included twice; start it with `#pragma once`");
            twice.insert(found.span.source)
        });
        diagnostics.dedup_by_key(|found| (found.code.is_warning(), found.span));
        diagnostics.truncate(limits::DIAGNOSTICS);
        diagnostics.iter_mut().for_each(|diagnostic| self.explain(diagnostic, names));
        diagnostics
    }

    /// Points also at the macro and the `#include` line that the diagnostic's text came through.
    fn explain(&self, diagnostic: &mut Diagnostic, names: &Names) {
        let span = diagnostic.span;
        if let Some(&(_, name, definition)) = self.expansions.iter().find(|used| used.0 == span) {
            diagnostic.label(definition, format!("in the macro `{}`", &names[name]));
        }
        if let Some(&(_, line)) = self.includes.iter().find(|included| included.0 == span.source) {
            diagnostic.label(line, "included here");
        }
    }
}
