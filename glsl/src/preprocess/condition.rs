//! `#if` and its relatives: evaluating conditions and skipping the lines that they exclude.

use super::token::{Kind, Token};
use super::{Preprocessor, read_number};
use crate::language::names::Symbol;
use crate::parse::{BinaryOp, binary_operator};
use crate::{Code, Span, Value, limits};

/// An `#if` that has not met its `#endif`.
pub(super) struct Group {
    pub span: Span,
    taken: bool,
    seen_else: bool,
}

impl Preprocessor<'_> {
    pub(super) fn conditional(&mut self, directive: &str, span: Span, line: Vec<Token>) {
        let mut reading = self.enter_branch(directive, span, line);
        let mut depth = 0_usize;
        while !reading {
            self.current.lexer.skip_to_directive();
            let hash = self.lex();
            if hash.kind == Kind::End {
                return;
            }
            let name = self.lex();
            let directive = match self.text(&name) {
                "if" | "ifdef" | "ifndef" => {
                    depth += 1;
                    continue;
                }
                "endif" if depth > 0 => {
                    depth -= 1;
                    continue;
                }
                "endif" => "endif",
                "else" if depth == 0 => "else",
                "elif" if depth == 0 => "elif",
                _ => continue,
            };
            let line = self.rest_of_line();
            reading = self.enter_branch(directive, hash.span.to(name.span), line);
        }
    }

    /// Whether the lines after this directive are read.
    fn enter_branch(&mut self, directive: &str, span: Span, line: Vec<Token>) -> bool {
        let mut group = match directive {
            "if" | "ifdef" | "ifndef" => Group { span, taken: false, seen_else: false },
            _ => match self.current.conditions.pop() {
                Some(group) => group,
                None => {
                    self.report.add(Code::Directive, span, format!("`#{directive}` has no `#if`"));
                    return true;
                }
            },
        };
        if matches!(directive, "else" | "endif") {
            self.expect_no_more(&line);
        }
        let holds = match directive {
            "endif" => return true,
            _ if group.seen_else => {
                self.report.add(Code::Directive, span, format!("`#{directive}` follows `#else`"));
                false
            }
            _ if group.taken => false,
            "else" => true,
            "if" | "elif" => self.evaluate(span, line, 1).is_some_and(|values| values[0] != 0),
            _ => match line.split_first() {
                Some((name, rest)) if name.kind == Kind::Name => {
                    self.expect_no_more(rest);
                    self.warn_if_misspelt(name);
                    self.is_defined(name.symbol) == (directive == "ifdef")
                }
                _ => {
                    self.report.add(Code::Directive, span, format!("`#{directive}` needs a name"));
                    false
                }
            },
        };
        group.taken |= holds;
        group.seen_else |= directive == "else";
        self.current.conditions.push(group);
        holds
    }

    pub(super) fn expect_no_more(&mut self, rest: &[Token]) {
        if let Some(extra) = rest.first() {
            let message = format!("unexpected `{}` after the directive", self.text(extra));
            self.report.add(Code::Directive, extra.span, message);
        }
    }

    /// The values of the one to `most` integer expressions on a directive's line.
    pub(super) fn evaluate(
        &mut self,
        span: Span,
        line: Vec<Token>,
        most: usize,
    ) -> Option<Vec<i64>> {
        let errors = self.report.errors;
        line.iter().for_each(|token| self.warn_if_misspelt(token));
        // Drivers take `true` for an undefined name, which would turn `#if FOG == true` around.
        let has_booleans = self.out.language.unversioned
            || line.iter().any(|token| self.constant(token.symbol).is_some());
        self.macros.in_condition = true;
        let mut tokens = self.expand_all(&line, span);
        self.macros.in_condition = false;
        if self.report.errors > errors || self.stopped {
            return None;
        }
        tokens.push(Token::new(Kind::Newline, Symbol::EMPTY, line.last().map_or(span, |t| t.span)));
        let mut reader = Evaluator { preprocessor: self, tokens: &tokens, depth: 0, has_booleans };
        match reader.values(most) {
            Ok(values) => Some(values),
            Err((code, span, message)) => {
                self.report.add(code, span, message);
                None
            }
        }
    }
}

type Evaluated<T> = Result<T, (Code, Span, String)>;

struct Evaluator<'a> {
    preprocessor: &'a Preprocessor<'a>,
    /// Ends with a newline token, which is never taken.
    tokens: &'a [Token],
    depth: u32,
    has_booleans: bool,
}

impl Evaluator<'_> {
    fn values(&mut self, most: usize) -> Evaluated<Vec<i64>> {
        let mut values = vec![self.binary(0, true)?];
        while self.tokens[0].kind != Kind::Newline {
            if values.len() == most {
                return self.expected("an operator");
            }
            values.push(self.binary(0, true)?);
        }
        Ok(values)
    }

    fn expected<T>(&self, what: &str) -> Evaluated<T> {
        let found = self.tokens[0].quoted(&self.preprocessor.out.names);
        Err((Code::Directive, self.tokens[0].span, format!("expected {what}, found {found}")))
    }

    /// `live` is false on the side of `&&` or `||` that is not evaluated.
    fn binary(&mut self, lowest: u8, live: bool) -> Evaluated<i64> {
        use BinaryOp::*;
        let mut left = self.operand(live)?;
        while let Some(op) = binary_operator(self.tokens[0].kind)
            .filter(|&op| op.precedence() >= lowest && op != LogicalXor)
        {
            let span = self.tokens[0].span;
            self.tokens = &self.tokens[1..];
            let decided = matches!((op, left != 0), (LogicalAnd, false) | (LogicalOr, true));
            let right = self.binary(op.precedence() + 1, live && !decided)?;
            left = match op {
                Divide | Remainder if right == 0 && live => {
                    return Err((Code::Directive, span, "division by zero".into()));
                }
                Divide => left.checked_div(right).unwrap_or(0),
                Remainder => left.checked_rem(right).unwrap_or(0),
                Add => left.wrapping_add(right),
                Subtract => left.wrapping_sub(right),
                Multiply => left.wrapping_mul(right),
                ShiftLeft => left.wrapping_shl(right as u32),
                ShiftRight => left.wrapping_shr(right as u32),
                BitAnd => left & right,
                BitOr => left | right,
                BitXor => left ^ right,
                LogicalAnd => (left != 0 && right != 0).into(),
                LogicalOr => (left != 0 || right != 0).into(),
                _ => op.holds_for(Some(left.cmp(&right))).into(),
            };
        }
        Ok(left)
    }

    fn operand(&mut self, live: bool) -> Evaluated<i64> {
        use Kind::*;
        let token = self.tokens[0];
        if !matches!(token.kind, Number | Name | LeftParen | Plus | Minus | Bang | Tilde) {
            return self.expected("an integer");
        }
        self.tokens = &self.tokens[1..];
        self.depth += 1;
        if self.depth > limits::NESTING {
            return Err((Code::Limit, token.span, limits::too_deep()));
        }
        let value = match token.kind {
            Plus => self.operand(live)?,
            Minus => self.operand(live)?.wrapping_neg(),
            Bang => (self.operand(live)? == 0).into(),
            Tilde => !self.operand(live)?,
            LeftParen => {
                let value = self.binary(0, live)?;
                if self.tokens[0].kind != RightParen {
                    return self.expected("`)`");
                }
                self.tokens = &self.tokens[1..];
                value
            }
            _ => {
                self.leaf(token, live).map_err(|message| (Code::Directive, token.span, message))?
            }
        };
        self.depth -= 1;
        Ok(value)
    }

    fn leaf(&self, token: Token, live: bool) -> Result<i64, String> {
        let preprocessor = self.preprocessor;
        let text = preprocessor.text(&token);
        let value = match preprocessor.constant(token.symbol) {
            Some(value) => value,
            None if token.kind == Kind::Number => match read_number(text)? {
                Value::Int(bits) => Value::Uint(bits as u32),
                value => value,
            },
            None if self.has_booleans && text == "true" => Value::Int(1),
            None if token.symbol == Symbol::DEFINED => return Err("`defined` needs a name".into()),
            None if preprocessor.names_extension(token.symbol) => Value::Int(1),
            None if live && preprocessor.out.language.is_strict_es() => {
                return Err(format!("`{text}` is not defined, which GLSL ES forbids here"));
            }
            None => Value::Int(0),
        };
        value.integer().ok_or_else(|| format!("`{text}` is not an integer, as a directive needs"))
    }
}
