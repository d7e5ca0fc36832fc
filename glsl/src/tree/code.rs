//! Expressions and statements in the typed tree.

use super::{FunctionId, StructId, Ty, VariableId};
use crate::Span;
use crate::arena::{Id, List};
use crate::builtins::Overload;
use crate::parse::syntax::LoopKind;
use crate::parse::{BinaryOp, Step, UnaryOp};

pub(crate) type ExprId = Id<Expr>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
    /// Where its components start in [`Module::values`](super::Module), if it is constant.
    pub constant: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ExprKind {
    /// Only its constant value, or nothing at all if its type is [`Ty::Error`].
    Literal,
    Variable(VariableId),
    Field(ExprId, u32),
    Index(ExprId, ExprId),
    Swizzle(ExprId, Swizzle),
    /// An array's `.length()`.
    Length(ExprId),
    Unary(UnaryOp, ExprId),
    Step(Step, ExprId),
    /// Both sides have one scalar type, except in shifts.
    Binary(BinaryOp, ExprId, ExprId),
    Assign(Option<BinaryOp>, ExprId, ExprId),
    Select(ExprId, ExprId, ExprId),
    Sequence(ExprId, ExprId),
    /// A constructor, a conversion or a braced initialiser.
    Construct(List<Expr>),
    /// The arguments have the parameters' types, except that an `out` argument may be wider.
    Call(FunctionId, List<Expr>),
    Builtin(&'static Overload, List<Expr>),
}

impl ExprKind {
    /// What this expression picks a part of.
    pub fn whole(self) -> Option<ExprId> {
        match self {
            Self::Field(whole, _) | Self::Index(whole, _) | Self::Swizzle(whole, _) => Some(whole),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Swizzle {
    pub components: [u8; 4],
    pub length: u8,
    /// Which of [`LETTERS`](Self::LETTERS) the author used.
    pub alphabet: u8,
}

impl Swizzle {
    pub const LETTERS: [&str; 3] = ["xyzw", "rgba", "stpq"];

    pub fn picked(&self) -> &[u8] {
        &self.components[..self.length.into()]
    }
}

#[derive(Debug)]
pub(crate) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum StatementKind {
    Expr(ExprId),
    Variable(VariableId),
    Struct(StructId),
    Block(Vec<Statement>),
    If(ExprId, Vec<Statement>, Vec<Statement>),
    Switch(ExprId, Vec<Case>),
    Loop(Box<Loop>),
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
}

#[derive(Debug)]
pub(crate) struct Case {
    /// `None` for `default`.
    pub value: Option<ExprId>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub kind: LoopKind,
    /// What runs once, in the loop's scope.
    pub start: Vec<Statement>,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Vec<Statement>,
}
