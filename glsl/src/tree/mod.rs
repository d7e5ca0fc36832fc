//! The typed tree: a checked stage with every name resolved and every conversion spelt out.

mod code;
mod qualifiers;
mod types;

pub(crate) use code::{Case, Expr, ExprId, ExprKind, Loop, Statement, StatementKind, Swizzle};
pub(crate) use qualifiers::{Keywords, Layout, LayoutItem, LayoutKey, Qualifiers};
pub(crate) use types::{Field, StructId, StructType, Ty, Types};

use std::ops::Range;

use crate::arena::{Arena, Id, Lists};
use crate::language::Language;
use crate::language::names::{Names, Symbol};
use crate::language::words::Keyword;
use crate::{Span, Stage, Value};

#[derive(Debug)]
pub(crate) struct Module {
    pub language: Language,
    pub names: Names,
    pub types: Types,
    pub variables: Arena<Variable>,
    pub functions: Arena<Function>,
    pub exprs: Arena<Expr>,
    pub lists: Lists<Expr>,
    /// The components of all constant expressions.
    pub values: Vec<Value>,
    /// The global declarations, in written order.
    pub items: Vec<Item>,
    /// What the `layout(…) in;` lines say.
    pub input_layout: Layout,
    /// What the `layout(…) out;` lines say.
    pub output_layout: Layout,
    /// The extensions that the code relies on, by the names that its author used.
    pub extensions: Vec<Symbol>,
    pub all_invariant: bool,
    pub main: Option<FunctionId>,
    /// The functions that `main` can reach, each after those it calls. All, if there is no `main`.
    pub call_order: Vec<FunctionId>,
}

pub(crate) type VariableId = Id<Variable>;
pub(crate) type FunctionId = Id<Function>;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item {
    Struct(StructId),
    Variable(VariableId),
    Prototype(FunctionId),
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Storage {
    Local,
    Parameter,
    /// A global variable or constant that only this invocation sees.
    Private,
    In,
    Out,
    Uniform,
    Buffer,
    Shared,
}

impl Storage {
    pub fn is_varying(self) -> bool {
        matches!(self, Self::In | Self::Out)
    }

    /// Whether the application supplies it.
    pub fn is_resource(self) -> bool {
        matches!(self, Self::Uniform | Self::Buffer)
    }

    /// The qualifier that declares it.
    pub fn text(self) -> &'static str {
        ["", "", "", "in", "out", "uniform", "buffer", "shared"][self as usize]
    }
}

/// A variable, a parameter, or an instance of a block.
#[derive(Debug)]
pub(crate) struct Variable {
    /// Empty for a block without an instance name.
    pub name: Symbol,
    pub span: Span,
    pub ty: Ty,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub initialiser: Option<ExprId>,
    /// The expressions in its declaration.
    pub exprs: Range<usize>,
    /// Where its value starts in [`Module::values`], if it is a constant.
    pub constant: Option<u32>,
    /// The constant that gives its outermost array size, kept so that it can be printed.
    pub length_name: Option<VariableId>,
    /// One more than the highest constant index, which sizes an array declared without a size.
    pub indexed: u32,
    pub builtin: bool,
    /// Whether any code so far mentions it.
    pub mentioned: bool,
    pub written: bool,
    /// Whether code that `main` can reach mentions it. Only set for globals.
    pub used: bool,
}

impl Variable {
    pub fn new(name: Symbol, span: Span, ty: Ty, storage: Storage, qualifiers: Qualifiers) -> Self {
        Self {
            name,
            span,
            ty,
            storage,
            qualifiers,
            initialiser: None,
            exprs: 0..0,
            constant: None,
            length_name: None,
            indexed: 0,
            builtin: false,
            mentioned: false,
            written: false,
            used: false,
        }
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.qualifiers.keywords.has(keyword)
    }

    /// Whether a parameter gives a value back.
    pub fn is_output_parameter(&self) -> bool {
        self.has(Keyword::Out) || self.has(Keyword::InOut)
    }
}

#[derive(Debug)]
pub(crate) struct Function {
    pub name: Symbol,
    pub span: Span,
    pub result: Ty,
    pub parameters: Vec<VariableId>,
    pub body: Option<Vec<Statement>>,
    /// The expressions in its definition.
    pub exprs: Range<usize>,
    /// The variables in its definition, parameters first.
    pub variables: Range<usize>,
    pub used: bool,
}

impl Module {
    /// The components of a constant expression.
    pub fn constant(&self, id: ExprId) -> Option<&[Value]> {
        let Expr { constant, ty, .. } = self.exprs[id];
        constant.map(|start| &self.values[start as usize..][..self.types.components(ty) as usize])
    }

    /// The value of a constant `int` or `uint`.
    pub fn constant_integer(&self, id: ExprId) -> Option<i64> {
        matches!(self.exprs[id].ty, Ty::INT | Ty::UINT).then(|| self.constant(id)?[0].integer())?
    }

    /// The variable that an expression is a part of.
    pub fn root(&self, id: ExprId) -> Option<VariableId> {
        match self.exprs[self.path(id).last()?].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The expression, what it is a part of, and so on.
    pub fn path(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| self.exprs[id].kind.whole())
    }

    /// The field of its variable that an expression lies in.
    pub fn outermost_field(&self, id: ExprId) -> Option<u32> {
        let field = |id| match self.exprs[id].kind {
            ExprKind::Field(_, index) => Some(index),
            _ => None,
        };
        self.path(id).filter_map(field).last()
    }

    /// The block that a variable is an instance, or an array of instances, of.
    pub fn block_of(&self, variable: &Variable) -> Option<&StructType> {
        match self.types.innermost(variable.ty) {
            Ty::Struct(id) => Some(&self.types[id]).filter(|declared| declared.is_block),
            _ => None,
        }
    }

    /// Whether such a variable is an array with an element for each vertex.
    pub fn is_per_vertex(&self, storage: Storage, qualifiers: &Qualifiers) -> bool {
        !qualifiers.keywords.has(Keyword::Patch)
            && match self.language.stage {
                Stage::TessControl => storage.is_varying(),
                Stage::TessEvaluation | Stage::Geometry => storage == Storage::In,
                _ => false,
            }
    }

    /// A type as GLSL spells it.
    pub fn spell(&self, ty: Ty) -> String {
        self.types.spell(ty, |id| &self.names[self.types[id].name])
    }
}
