//! Reads a directive's name and acts on it. `#include`, `#line`, `#pragma` and `#error` are here.

use super::Preprocessor;
use super::token::{Kind, Token};
use crate::{Code, SourceId, Span, closest, limits};

const DIRECTIVES: [&str; 14] = [
    "define",
    "endif",
    "if",
    "ifdef",
    "else",
    "ifndef",
    "elif",
    "pragma",
    "undef",
    "include",
    "extension",
    "error",
    "version",
    "line",
];

impl Preprocessor<'_> {
    pub(super) fn directive(&mut self, hash: Span) {
        let name = self.lex();
        if matches!(name.kind, Kind::Newline | Kind::End) {
            return;
        }
        let span = hash.to(name.span);
        let text = self.text(&name);
        let known = DIRECTIVES.into_iter().find(|&known| known == text);
        match known {
            Some("include") => return self.include(span),
            Some("pragma") => return self.pragma(),
            _ => {}
        }
        let line = self.rest_of_line();
        match known {
            Some("define") => self.define(span, &line),
            Some("undef") => self.undefine(span, &line),
            Some("extension") => self.extension(span, &line),
            Some("line") => self.renumber(span, line),

            Some("error") => {
                let end = line.last().map_or(span, |last| last.span);
                let message = format!("#error {}", self.spell(&line));
                self.report.add(Code::ErrorDirective, span.to(end), message.trim_end());
            }
            Some("version") => {
                self.report.add(Code::Version, span, "`#version` must be the first line of code");
            }
            Some(conditional) => self.conditional(conditional, span, line),
            None => {
                let text = name.text(&self.out.names);
                let error =
                    self.report.add(Code::Directive, span, format!("`#{text}` is not a directive"));
                if let Some(meant) = closest(text, DIRECTIVES) {
                    error.help(format!("did you mean `#{meant}`?"));
                }
            }
        }
    }

    /// The tokens as text, with single spaces where the source has any.
    fn spell(&self, tokens: &[Token]) -> String {
        let spaced =
            |token: &Token| [if token.after_space { " " } else { "" }, token.text(&self.out.names)];
        tokens.iter().flat_map(spaced).collect::<String>().trim_start().to_owned()
    }

    fn pragma(&mut self) {
        let first = self.lex();
        match self.text(&first) {
            "once" => _ = self.included_once.insert(self.current.lexer.source),
            "STDGL" => {
                let line = self.rest_of_line();
                self.out.all_invariant |= self.spell(&line).replace(' ', "") == "invariant(all)";
            }
            _ if first.kind == Kind::Newline => {}
            _ => self.current.lexer.skip_line(),
        }
    }

    /// `#line` sets `__LINE__` and `__FILE__`. Messages keep to the file's real lines.
    fn renumber(&mut self, span: Span, line: Vec<Token>) {
        let end = line.last().map_or(span.end, |last| last.span.end);
        match self.evaluate(span, line, 2).as_deref() {
            Some(&[line]) => self.current.line = (end, line.wrapping_sub(1)),
            Some(&[line, file]) => {
                self.current.line = (end, line.wrapping_sub(1));
                self.current.file_number = file;
            }
            _ => {}
        }
    }

    /// The value of `__LINE__` at `span`.
    pub(super) fn line_number(&mut self, span: Span) -> i64 {
        let (from, line) = self.current.line;
        if span.source != self.current.lexer.source || span.start <= from {
            return line;
        }
        let text = self.sources.text(span.source);
        let passed = text[from as usize..span.start as usize].matches('\n').count();
        self.current.line = (span.start, line.wrapping_add(passed as i64));
        self.current.line.1
    }

    fn include(&mut self, directive: Span) {
        let path = self.current.lexer.quoted_path();
        let (Some((path, span)), true) = (path, self.rest_of_line().is_empty()) else {
            self.report.add(Code::Directive, directive, "`#include` needs one path, in quotes");
            return;
        };
        let source = match self.sources.include(self.current.lexer.source, &path) {
            Ok(source) if self.included_once.contains(&source) => return,
            Ok(source) => source,
            Err(message) => {
                self.report.add(Code::Include, span, message);
                return;
            }
        };
        let open = self.including.iter().chain([&self.current]).map(|open| open.lexer.source);
        let cycle: Vec<SourceId> = open.skip_while(|&open| open != source).collect();
        // An include guard ends a cycle on the second visit, so only a third one is endless.
        if let Some(again) = cycle.iter().skip(1).position(|&open| open == source) {
            let chain: Vec<String> =
                cycle[..again + 2].iter().map(|&id| self.sources.name(id)).collect();
            self.report
                .add(Code::Include, span, format!("include cycle: {}", chain.join(" -> ")))
                .help("remove one of these includes, or add `#pragma once`");
            self.stopped = true;
        } else if self.including.len() == limits::INCLUDE_DEPTH {
            self.stop(span, format!("includes are nested over {} deep", limits::INCLUDE_DEPTH));
        } else if self.origins.includes.len() == limits::INCLUDES {
            self.stop(span, format!("the stage has over {} includes", limits::INCLUDES));
        } else {
            self.origins.includes.push((source, span));
            let inner = self.open(source, span);
            self.including.push(std::mem::replace(&mut self.current, inner));
        }
    }
}
