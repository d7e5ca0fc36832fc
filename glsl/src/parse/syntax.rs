//! The syntax tree: what was written, with no name resolved.

use rustc_hash::FxHashSet;

use super::{BinaryOp, Step, UnaryOp};
use crate::arena::{Arena, Id, List, Lists};
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::{Span, Value};

#[derive(Default)]
pub(crate) struct Unit {
    pub declarations: Vec<Declaration>,
    pub exprs: Arena<Expr>,
    pub lists: Lists<Expr>,
    /// Names in code that did not parse, and that it may have declared.
    pub doubtful: FxHashSet<Symbol>,
}

pub(crate) type ExprId = Id<Expr>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum ExprKind {
    Name(Symbol),
    Literal(Value),
    Unary(UnaryOp, ExprId),
    Step(Step, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),
    Sequence(ExprId, ExprId),
    /// The index is missing in a constructor such as `float[](1.0)`.
    Index(ExprId, Option<ExprId>),
    Field(ExprId, Name),
    /// A function, a constructor or `.length()`, by the form of what is called.
    Call(ExprId, List<Expr>),
    /// `{ a, b }` as an initialiser.
    Braces(List<Expr>),
}

pub(crate) struct Qualifier {
    pub keyword: Keyword,
    pub span: Span,
    /// What `layout(…)` holds.
    pub items: Vec<(Name, Option<ExprId>)>,
}

/// One pair of brackets in a declaration.
#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub length: Option<ExprId>,
    pub span: Span,
}

pub(crate) struct TypeName {
    /// Empty for a struct without a name.
    pub name: Name,
    /// The fields, where a struct is defined in place.
    pub fields: Option<Vec<Variables>>,
    pub sizes: Vec<Size>,
}

pub(crate) struct Declarator {
    /// Empty for a parameter without a name.
    pub name: Name,
    pub sizes: Vec<Size>,
    pub initialiser: Option<ExprId>,
}

/// Variables, fields or one parameter.
pub(crate) struct Variables {
    pub qualifiers: Vec<Qualifier>,
    pub ty: TypeName,
    pub declarators: Vec<Declarator>,
}

pub(crate) struct Block {
    pub qualifiers: Vec<Qualifier>,
    pub name: Name,
    pub members: Vec<Variables>,
    pub instance: Option<Declarator>,
}

pub(crate) struct Function {
    pub qualifiers: Vec<Qualifier>,
    pub result: TypeName,
    pub name: Name,
    pub parameters: Vec<Variables>,
    pub body: Option<Vec<Statement>>,
}

pub(crate) enum Declaration {
    Variables(Variables),
    Block(Box<Block>),
    Function(Box<Function>),
    Precision(Keyword, TypeName),
    /// `layout(…) in;` with no names, or `invariant a, b;`.
    Qualify(Vec<Qualifier>, Vec<Name>),
}

pub(crate) struct Statement {
    pub kind: StatementKind,
    /// Its first token.
    pub span: Span,
}

pub(crate) enum StatementKind {
    Empty,
    /// One that did not parse.
    Broken,
    Declaration(Box<Declaration>),
    Expr(ExprId),
    Block(Vec<Statement>),
    If(ExprId, Box<Statement>, Option<Box<Statement>>),
    Switch(ExprId, Vec<Statement>),
    /// `case`, or `default` without a value.
    Case(Option<ExprId>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LoopKind {
    For,
    While,
    DoWhile,
}

pub(crate) struct Loop {
    pub kind: LoopKind,
    pub start: Option<Statement>,
    pub condition: Option<Condition>,
    pub step: Option<ExprId>,
    pub body: Statement,
}

pub(crate) enum Condition {
    Expr(ExprId),
    /// `while (bool more = …)`.
    Variable(Variables),
}
