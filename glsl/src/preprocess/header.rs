//! `#version` and `#extension`: the lines that choose the language.

use super::Preprocessor;
use super::lexer::Lexer;
use super::token::{Kind, Token};
use crate::language::extensions;
use crate::language::names::Names;
use crate::{Code, SourceId, Span, Version};

/// The version in a text's `#version` line: `None` without one, and 330 for one that
/// [`check`](crate::check) will read as 330 or refuse.
pub fn declared_version(text: &str) -> Option<Version> {
    let mut lexer = Lexer::new(SourceId::default(), text.into());
    let (words, _) = version_line(&mut lexer, &mut Names::new()).ok()?;
    Some(version_of(&words).unwrap_or(Version::V330))
}

/// Takes a leading `#version` line and gives its other words. Without one, gives the first token.
fn version_line(lexer: &mut Lexer, names: &mut Names) -> Result<(Vec<String>, Span), Token> {
    let mut first = lexer.next(names);
    while first.kind == Kind::Newline {
        first = lexer.next(names);
    }
    if first.kind != Kind::Hash || lexer.next(names).text(names) != "version" {
        return Err(first);
    }
    let (mut words, mut span) = (Vec::new(), first.span);
    loop {
        let token = lexer.next(names);
        if matches!(token.kind, Kind::Newline | Kind::End) {
            return Ok((words, span));
        }
        words.push(token.text(names).to_owned());
        span = span.to(token.span);
    }
}

fn version_of(words: &[String]) -> Result<Version, String> {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let number = words.first().and_then(|number| number.parse().ok());
    let version = match (number, words.get(1..).unwrap_or_default()) {
        (Some(130 | 140), []) | (Some(150), [] | ["core" | "compatibility"]) => Version::V330,
        (Some(number @ (100 | 110 | 120)), _) => {
            return Err(format!("GLSL {number} is too old: the oldest supported version is 130"));
        }
        (Some(number @ (300 | 310 | 320)), []) => {
            return Err(format!("GLSL {number} exists only for ES: write `#version {number} es`"));
        }
        (Some(number), ["es"]) => Version::embedded(number),
        (Some(number), [] | ["core" | "compatibility"]) => Version::desktop(number),
        _ => Version::desktop(0),
    };
    (Version::ALL.contains(&version).then_some(version))
        .ok_or_else(|| format!("`{}` is not a GLSL version", words.join(" ")))
}

impl Preprocessor<'_> {
    /// Acts on the `#version` line at the start of a piece.
    pub(super) fn read_version(&mut self, first_piece: bool) {
        let mut ahead = self.current.lexer.clone();
        let language = &mut self.out.language;
        let fault = match version_line(&mut ahead, &mut self.out.names) {
            Ok((words, span)) => {
                self.current.lexer = ahead;
 language.unversioned = false;
                language.compatibility = words.last().is_some_and(|word| word == "compatibility");
                let version = version_of(&words).map(|version| language.written_in = version);
                version.err().map(|message| (span, message))
            }
            Err(first) if first.kind == Kind::Stray => {
                self.report.add(Code::Character, first.span, first.stray_message(&self.out.names));
                self.stopped = true;
                None
            }
            Err(first) if language.strict && first_piece => Some((first.span,
                "the text does not start with a `#version` line, so it is GLSL 110, which is too old"
                    .to_owned(),
            )),
            Err(_) => None,
        };
        if language.strict {
            language.version = language.written_in;
        }
        if let Some((span, message)) = fault.filter(|_| !self.stopped) {
            self.report.add(Code::Version, span, message).help("start with `#version 330 core`");
            self.stopped = true;
        }
        if first_piece {
            self.predefine_macros();
        }
    }

    pub(super) fn extension(&mut self, span: Span, line: &[Token]) {
        let words: Vec<&str> = line.iter().map(|token| token.text(&self.out.names)).collect();
        let [name, ":", behaviour @ ("require" | "enable" | "warn" | "disable")] = words[..] else {
            self.report
                .add(Code::Directive, span, "this `#extension` line is malformed")
                .help("write `#extension NAME : require`, or `enable`, `warn` or `disable`");
            return;
        };
        let language = &mut self.out.language;
        let usable = if language.strict { extensions::usable_in(language.version) } else { !0 };
        match (name, behaviour, extensions::find(name, usable)) {
            ("all", "require" | "enable", _) => {
                self.report.add(Code::Directive, span, "`all` takes only `warn` or `disable`");
            }
            ("all", "warn", _) => language.extensions |= if language.strict { usable } else { 0 },
            (_, "disable", _) => {}
            (_, _, Some(bit)) => {
                language.extensions |= bit;
                self.out.extensions.push((bit, line[0].symbol));
            }
            (_, _, None) => {
                let required = behaviour == "require";
                let code = if required { Code::Unsupported } else { Code::IgnoredExtension };
                let version = language.version;
                self.report
                    .add(code, line[0].span, format!("`{name}` is not supported in GLSL {version}"))
                    .help("only extensions that bring a later core feature forward are supported");
            }
        }
    }
}
