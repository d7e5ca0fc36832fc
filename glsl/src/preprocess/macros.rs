//! Defining and expanding macros, by the C++ rules that GLSL refers to.

use std::rc::Rc;

use super::Preprocessor;
use super::lexer::Lexer;
use super::token::{Kind, Token};
use crate::language::extensions;
use crate::language::names::Symbol;
use crate::{Code, Span, limits};

const STAGE_MACROS: [&str; 6] = [
    "GL_VERTEX_SHADER",
    "GL_TESSELLATION_CONTROL_SHADER",
    "GL_TESSELLATION_EVALUATION_SHADER",
    "GL_GEOMETRY_SHADER",
    "GL_FRAGMENT_SHADER",
    "GL_COMPUTE_SHADER",
];

struct Definition {
    /// `None` for a macro without parentheses.
    parameters: Option<Vec<Symbol>>,
    body: Vec<Token>,
    /// `None` for a predefined macro.
    span: Option<Span>,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By symbol: the definition, and whether its tokens are being read.
    table: Vec<Option<(Rc<Definition>, bool)>>,
    /// Tokens to read before the text goes on, last first.
    pending: Vec<Token>,
    /// Empty lists, for their memory.
    spare: Vec<Vec<Token>>,
    tokens_copied: usize,
    depth: u32,
    /// Whether `defined` is an operator, as it is in `#if`.
    pub in_condition: bool,
}

impl Macros {
    pub fn is_idle(&self) -> bool {
        self.pending.is_empty()
    }

    /// Moves the pending tokens that need no closer look.
    pub fn move_plain_tokens(&mut self, into: &mut Vec<Token>) {
        let is_plain = |token: &&Token| {
            !matches!(token.kind, Kind::MacroEnd | Kind::End) && !self.defines(token.symbol)
        };
        let plain = self.pending.iter().rev().take_while(is_plain).count();
        into.extend(self.pending.drain(self.pending.len() - plain..).rev());
    }

    pub fn defines(&self, name: Symbol) -> bool {
        matches!(self.table.get(name.index()), Some(Some(_)))
    }

    fn list(&mut self) -> Vec<Token> {
        self.spare.pop().unwrap_or_default()
    }

    fn recycle(&mut self, mut list: Vec<Token>) {
        list.clear();
        self.spare.push(list);
    }

    fn get(&mut self, name: Symbol) -> Option<&mut (Rc<Definition>, bool)> {
        self.table.get_mut(name.index())?.as_mut()
    }

    fn set(&mut self, name: Symbol, definition: Option<Definition>) {
        if self.table.len() <= name.index() {
            self.table.resize_with(name.index() + 64, || None);
        }
        self.table[name.index()] = definition.map(|definition| (Rc::new(definition), false));
    }
}

impl Definition {
    fn same_as(&self, other: &Self) -> bool {
        let essence =
            |(at, token): (usize, &Token)| (token.kind, token.symbol, at > 0 && token.after_space);
        self.parameters == other.parameters
            && self.body.iter().enumerate().map(essence).eq(other
                .body
                .iter()
                .enumerate()
                .map(essence))
    }
}

impl Preprocessor<'_> {
    pub(super) fn predefine_macros(&mut self) {
        let language = self.out.language;
        let profile: &[&str] = match (language.version.is_es(), language.compatibility) {
            (true, _) => &["GL_ES"],
            (false, true) if language.strict => &["GL_core_profile", "GL_compatibility_profile"],
            (false, _) => &["GL_core_profile"],
        };
        let stage = (!language.strict).then_some(&STAGE_MACROS[language.stage as usize]);
        for name in profile.iter().chain(&["GL_FRAGMENT_PRECISION_HIGH"]).chain(stage) {
            let name = self.out.names.intern(name);
            self.predefine(name, 1);
        }
        self.predefine(Symbol::VERSION, language.version.number().into());
        self.predefine(Symbol::LINE, 0);
        self.predefine(Symbol::FILE, 0);
    }

    fn predefine(&mut self, name: Symbol, value: i64) {
        let body = vec![self.number(value, Span::default())];
        self.macros.set(name, Some(Definition { parameters: None, body, span: None }));
    }

    pub(super) fn number(&mut self, value: i64, span: Span) -> Token {
        Token::new(Kind::Number, self.out.names.intern(&value.to_string()), span)
    }

    pub(super) fn is_macro(&self, name: Symbol) -> bool {
        self.macros.defines(name) || self.names_extension(name)
    }

    /// Whether `name` is the macro by which a driver announces a supported extension. A target
    /// has none, because it stands for every driver of its version.
    pub(super) fn names_extension(&self, name: Symbol) -> bool {
        let (language, text) = (&self.out.language, &self.out.names[name]);
        language.strict
            && text.starts_with("GL_")
            && extensions::find(text, extensions::usable_in(language.version)).is_some()
    }

    /// The name after `#define` or `#undef`, if the author may change it.
    fn own_macro_name(&mut self, span: Span, line: &[Token]) -> Option<Token> {
        let Some(&name) = line.first().filter(|token| token.kind == Kind::Name) else {
            self.report.add(Code::Macro, span, "expected the name of a macro");
            return None;
        };
        let text = &self.out.names[name.symbol];
        let predefined = self.macros.get(name.symbol).is_some_and(|(old, _)| old.span.is_none());
        // Only ES forbids changing `__LINE__` and its like.
        if (predefined && self.out.language.is_strict_es())
            || text.starts_with("GL_")
            || name.symbol == Symbol::DEFINED
        {
            self.report.add(Code::Macro, name.span, format!("the macro name `{text}` is reserved"));
            return None;
        }
        Some(name)
    }

    pub(super) fn undefine(&mut self, span: Span, line: &[Token]) {
        if let Some(name) = self.own_macro_name(span, line) {
            self.macros.set(name.symbol, None);
            self.expect_no_more(&line[1..]);
        }
    }

    pub(super) fn define(&mut self, span: Span, line: &[Token]) {
        let Some(name) = self.own_macro_name(span, line) else { return };
        let definition = match read_definition(name.span, &line[1..]) {
            Ok(definition) => definition,
            Err((span, message)) => {
                self.report.add(Code::Macro, span, message);
                return;
            }
        };
        self.warn_if_hiding(name, &definition.body);
        if let Some(paste) = line.iter().find(|token| token.kind == Kind::HashHash)
            && self.out.language.is_strict_es()
        {
            self.report.add(Code::Unavailable, paste.span, "`##` is not available in GLSL ES");
        }
        match self.macros.get(name.symbol) {
            Some((old, _)) if old.same_as(&definition) => {}
            Some((old, _)) if old.span.is_some() => {
                let text = &self.out.names[name.symbol];
                self.report
                    .add(Code::Macro, name.span, format!("`{text}` is already defined differently"))
                    .label(old.span.unwrap_or(span), "first defined here");
            }
            _ => self.macros.set(name.symbol, Some(definition)),
        }
    }

    #[inline(always)]
    fn next_unexpanded(&mut self) -> Token {
        while let Some(mut token) = self.macros.pending.pop() {
            match (token.kind, self.macros.get(token.symbol)) {
                _ if self.stopped => return Token { kind: Kind::End, ..token },
                (Kind::MacroEnd, Some((_, active))) => *active = false,
                (Kind::MacroEnd, None) => {}
                (_, state) => {
                    token.frozen |= matches!(state, Some((_, true)));
                    return token;
                }
            }
        }
        self.next_in_text()
    }

    pub(super) fn next_expanded(&mut self) -> Token {
        loop {
            let token = self.next_unexpanded();
            if token.kind != Kind::Name || token.frozen {
                return token;
            }
            let Some((definition, _)) = self.macros.get(token.symbol) else {
                let operator = self.macros.in_condition && token.symbol == Symbol::DEFINED;
                return if operator { self.defined_operator(token) } else { token };
            };
            let definition = definition.clone();
            let value = match token.symbol {
                Symbol::LINE if definition.span.is_none() => self.line_number(token.span),
                Symbol::FILE if definition.span.is_none() => self.current.file_number,
                _ if self.expand(token, &definition) => continue,
                _ => return token,
            };
            return self.number(value, token.span);
        }
    }

    fn defined_operator(&mut self, operator: Token) -> Token {
        let mut token = self.next_unexpanded();
        let wrapped = token.kind == Kind::LeftParen;
        if wrapped {
            token = self.next_unexpanded();
        }
        if token.kind == Kind::Name {
            let defined = self.is_defined(token.symbol);
            if wrapped {
                token = self.next_unexpanded();
            }
            if !wrapped || token.kind == Kind::RightParen {
                return self.number(defined.into(), operator.span);
            }
        }
        // The operator stays in the line, where the evaluator reports it.
        self.macros.pending.push(token);
        operator
    }

    /// Expands tokens on their own, as is done with an argument or a directive's line.
    pub(super) fn expand_all(&mut self, tokens: &[Token], span: Span) -> Vec<Token> {
        if self.macros.depth == limits::NESTING {
            self.stop(span, format!("macro calls are nested over {} deep", limits::NESTING));
        }
        self.count_copied(tokens.len(), span);
        if self.stopped {
            return Vec::new();
        }
        let mut expanded = self.macros.list();
        let is_plain =
            |token: &Token| !self.macros.defines(token.symbol) && token.symbol != Symbol::DEFINED;
        if tokens.iter().all(is_plain) {
            expanded.extend_from_slice(tokens);
            return expanded;
        }
        self.macros.depth += 1;
        self.macros.pending.push(Token::new(Kind::End, Symbol::EMPTY, span));
        self.macros.pending.extend(tokens.iter().rev());
        let next = || Some(self.next_expanded()).filter(|token| token.kind != Kind::End);
        expanded.extend(std::iter::from_fn(next));
        self.macros.depth -= 1;
        expanded
    }

    #[inline]
    fn count_copied(&mut self, tokens: usize, span: Span) {
        self.macros.tokens_copied += tokens + 1;
        if self.macros.tokens_copied > limits::MACRO_TOKENS {
            self.stop(span, format!("macros expand to over {} tokens", limits::MACRO_TOKENS));
        }
    }

    /// Puts the macro's tokens in front of the input. False if no `(` follows one that needs it.
    fn expand(&mut self, name: Token, definition: &Definition) -> bool {
        let (mut arguments, mut span) = (Vec::new(), name.span);
        if let Some(parameters) = &definition.parameters {
            let open = self.next_unexpanded();
            if open.kind != Kind::LeftParen {
                self.macros.pending.push(open);
                return false;
            }
            let Some(call) = self.arguments(name, parameters.len()) else { return true };
            (arguments, span) = call;
        }
        if let Some(defined_at) = definition.span {
            self.origins.expansions.push((span, name.symbol, defined_at));
        }
        let mut tokens = self.substitute(&definition.body, &arguments, span);
        if let Some(first) = tokens.first_mut() {
            first.starts_line = name.starts_line;
        }
        if let Some((_, active)) = self.macros.get(name.symbol) {
            *active = true;
        }
        self.macros.pending.push(Token::new(Kind::MacroEnd, name.symbol, span));
        self.macros.pending.extend(tokens.iter().rev());
        arguments.into_iter().chain([tokens]).for_each(|list| self.macros.recycle(list));
        true
    }

    fn arguments(&mut self, name: Token, expected: usize) -> Option<(Vec<Vec<Token>>, Span)> {
        let (mut arguments, mut argument, mut depth) =
            (Vec::with_capacity(expected), self.macros.list(), 0);
        let close = loop {
            let token = self.next_unexpanded();
            match token.kind {
                Kind::End => {
                    self.macros.pending.push(token);
                    if !self.stopped {
                        let message = format!("this call of `{}` has no `)`", self.text(&name));
                        self.report.add(Code::Macro, name.span, message);
                    }
                    return None;
                }
                Kind::RightParen if depth == 0 => break token,
                Kind::Comma if depth == 0 => {
                    arguments.push(std::mem::replace(&mut argument, self.macros.list()))
                }
                kind => {
                    depth +=
                        i32::from(kind == Kind::LeftParen) - i32::from(kind == Kind::RightParen);
                    argument.push(token);
                }
            }
        };
        if expected > 0 || !argument.is_empty() || !arguments.is_empty() {
            arguments.push(argument);
        }
        let span = name.span.to(close.span);
        if arguments.len() != expected {
            let (name, given) = (self.text(&name), arguments.len());
            let message = format!("the macro `{name}` takes {expected} argument(s), not {given}");
            self.report.add(Code::Macro, span, message);
            return None;
        }
        Some((arguments, span))
    }

    fn substitute(&mut self, body: &[Token], arguments: &[Vec<Token>], span: Span) -> Vec<Token> {
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut tokens = self.macros.list();
        let is_paste = |at: usize| body.get(at).is_some_and(|token| token.kind == Kind::HashHash);
        // Where the left side of a `##` starts: an empty argument leaves nothing to paste to.
        let mut left = 0;
        for (at, token) in body.iter().enumerate().filter(|&(at, _)| !is_paste(at)) {
            let (pasted, start) = (at > 0 && is_paste(at - 1), tokens.len());
            match token.kind {
                Kind::Parameter(index) if pasted || is_paste(at + 1) => {
                    tokens.extend(&arguments[usize::from(index)]);
                }
                Kind::Parameter(index) => {
                    tokens.extend(&*expanded[usize::from(index)].get_or_insert_with(|| {
                        self.expand_all(&arguments[usize::from(index)], span)
                    }))
                }
                _ => tokens.push(Token { span, ..*token }),
            }
            self.count_copied(tokens.len() - start, span);
            if self.stopped {
                break;
            } else if !pasted {
                left = start;
            } else if left < start && start < tokens.len() {
                let right = tokens.remove(start);
                tokens[start - 1] = self.paste(tokens[start - 1], right, span);
            }
        }
        expanded.into_iter().flatten().for_each(|list| self.macros.recycle(list));
        tokens
    }

    fn paste(&mut self, left: Token, right: Token, span: Span) -> Token {
        let text = [self.text(&left), self.text(&right)].concat();
        self.count_copied(text.len() / 8, span);
        let token = Lexer::new(span.source, text.as_str().into()).next(&mut self.out.names);
        if self.text(&token) != text {
            self.report.add(
                Code::Macro,
                span,
                format!("`##` gives `{text}`, which is not one token"),
            );
            return left;
        }
        Token::new(token.kind, token.symbol, span)
    }
}

/// Reads what follows a macro's name.
fn read_definition(span: Span, line: &[Token]) -> Result<Definition, (Span, &'static str)> {
    let (mut parameters, mut body) = (None, line);
    if line.first().is_some_and(|open| open.kind == Kind::LeftParen && !open.after_space) {
        let close = line.iter().position(|token| token.kind == Kind::RightParen);
        let close = close.ok_or((line[0].span, "the macro's parameters have no `)`"))?;
        let mut names = Vec::new();
        for part in line[1..close].split(|token| token.kind == Kind::Comma).filter(|_| close > 1) {
            match part {
                [name] if names.contains(&name.symbol) => {
                    return Err((name.span, "the macro has this parameter twice"));
                }
                [name] if names.len() == 256 => {
                    return Err((
                        name.span,
                        "the macro has over 256 parameters, which is the limit",
                    ));
                }
                [name] if name.kind == Kind::Name => names.push(name.symbol),
                _ => return Err((line[0].span.to(line[close].span), "expected a list of names")),
            }
        }
        (parameters, body) = (Some(names), &line[close + 1..]);
    }
    if let Some(paste) =
        body.first().into_iter().chain(body.last()).find(|t| t.kind == Kind::HashHash)
    {
        return Err((paste.span, "`##` needs a token on each side"));
    }
    let mark_parameter = |token: &Token| {
        let index = parameters.iter().flatten().position(|&name| name == token.symbol);
        Token { kind: index.map_or(token.kind, |index| Kind::Parameter(index as u8)), ..*token }
    };
    let body = body.iter().map(mark_parameter).collect();
    Ok(Definition { parameters, body, span: Some(span) })
}
