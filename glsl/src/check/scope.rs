//! What each name means at the point being checked, and what to say of one that means nothing.

use super::Checker;
use crate::builtins::is_fixed_function;
use crate::language::names::{Predefined, Symbol};
use crate::language::words::Meaning;
use crate::parse::syntax::{Declaration, Name};
use crate::tree::{Storage, StructId, Ty, VariableId};
use crate::{Code, Span, closest, glsl_name_for, limits};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Entity {
    #[default]
    Nothing,
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Struct(StructId),
    Functions,
    /// A block's name, with a bit for each [`Storage`] that has such a block.
    Block(u8),
    /// A member of `gl_PerVertex` that its redeclaration leaves out.
    Withdrawn,
    /// A name that has been reported, and is now accepted as anything.
    Faulty,
}

#[derive(Clone, Copy, Default)]
struct Binding {
    entity: Entity,
    depth: u32,
    span: Span,
}

/// Built-ins have depth 0 and globals depth 1.
pub(super) struct Scopes {
    /// By symbol.
    bindings: Vec<Binding>,
    /// The bindings that open scopes hide, to be put back.
    hidden: Vec<(Symbol, Binding)>,
    /// For each open local scope, the lengths that `hidden` and the default precisions had.
    marks: Vec<(usize, usize)>,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        Self { bindings: vec![Binding::default(); symbols], hidden: Vec::new(), marks: Vec::new() }
    }

    pub fn is_global(&self) -> bool {
        self.marks.is_empty()
    }

    fn depth(&self) -> u32 {
        self.marks.len() as u32 + 1
    }

    pub fn get(&self, name: Symbol) -> Entity {
        self.bindings.get(name.index()).map_or(Entity::Nothing, |binding| binding.entity)
    }

    /// What `name` means if the innermost scope declares it.
    pub fn get_here(&self, name: Symbol) -> Entity {
        let binding = self.bindings[name.index()];
        if binding.depth == self.depth() { binding.entity } else { Entity::Nothing }
    }

    /// Binds a name that nothing binds yet, outside every scope.
    pub fn set_outermost(&mut self, name: Symbol, entity: Entity) {
        self.bindings[name.index()] = Binding { entity, depth: 0, span: Span::default() };
    }

    pub fn set(&mut self, name: Name, entity: Entity) {
        let binding = Binding { entity, depth: self.depth(), span: name.span };
        let old = std::mem::replace(&mut self.bindings[name.symbol.index()], binding);
        if !self.is_global() {
            self.hidden.push((name.symbol, old));
        }
    }
}

/// What kind of thing a name was expected to be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Expected {
    Variable,
    Type,
    Function,
}

impl Checker<'_> {
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.marks.push((self.scopes.hidden.len(), self.defaults.precisions.len()));
        let result = check(self);
        let (hidden, precisions) = self.scopes.marks.pop().unwrap_or_default();
        for (name, binding) in self.scopes.hidden.drain(hidden..).rev() {
            self.scopes.bindings[name.index()] = binding;
        }
        self.defaults.precisions.truncate(precisions);
        result
    }

    /// What `name` means as a word of the language, where this version keeps it for itself.
    pub(super) fn meaning(&self, name: Symbol) -> Option<Meaning> {
        name.word().filter(|word| word.is_taken(&self.module.language)).map(|word| word.meaning)
    }

    /// Reports a name that the author may not declare.
    pub(super) fn check_name(&mut self, name: Name) {
        let text = self.text(name.symbol);
        if let Some(message) = crate::names::fault(text, self.meaning(name.symbol).is_some()) {
            self.error_once(Code::Reserved, name.span, message);
        }
    }

    pub(super) fn declare(&mut self, name: Name, entity: Entity) {
        if name.symbol == Symbol::EMPTY {
            return;
        }
        self.check_name(name);
        if self.scopes.get_here(name.symbol) != Entity::Nothing {
            let earlier = self.scopes.bindings[name.symbol.index()].span;
            let message = format!("`{}` is already declared", self.text(name.symbol));
            self.error(Code::Redeclared, name.span, message).label(earlier, "first declared here");
            // Later uses may mean either declaration.
            return self.scopes.set(name, Entity::Faulty);
        }
        if self.scopes.is_global() && entity != Entity::Functions {
            self.keep_off_es_builtins(name);
            self.warn_if_hiding(name, entity);
        }
        self.scopes.set(name, entity);
    }

    fn warn_if_hiding(&mut self, name: Name, entity: Entity) {
        let (module, text) = (&self.module, &self.module.names[name.symbol]);
        let Some((_, value)) = self.constants.iter().find(|(known, _)| known == text) else {
            return;
        };
        let own = match entity {
            Entity::Variable(id) => {
                module.variables[id].constant.map(|start| module.values[start as usize])
            }
            Entity::Member(..) => None,
            _ => return,
        };
        if own.is_none_or(|own| own.as_f64() != value.as_f64()) {
            self.report.hidden_constant(text, name.span).help("remove or rename this declaration");
        }
    }

    pub(super) fn keep_off_es_builtins(&mut self, name: Name) {
        let language = self.module.language;
        let rows = name.symbol.predefined().map_or(&[][..], |known| &known.function.rows);
        let exists = rows
            .iter()
            .any(|row| row.feature.in_core(language.version) && row.stages.has(language.stage));
        if language.is_strict_es() && exists {
            let text = self.text(name.symbol);
            let message = format!("GLSL ES does not allow the built-in `{text}` to be redeclared");
            self.error_once(Code::Redeclared, name.span, message);
        }
    }

    pub(super) fn declare_block_name(&mut self, name: Name, storage: Storage) {
        let bit = 1 << storage as u8;
        match self.scopes.get_here(name.symbol) {
            Entity::Block(taken) if taken & bit == 0 => {
                self.scopes.set(name, Entity::Block(taken | bit))
            }
            _ => self.declare(name, Entity::Block(bit)),
        }
    }

    /// Reports a name that is not what its place needs.
    #[cold]
    pub(super) fn misused(&mut self, name: Name, expected: Expected) {
        let entity = self.scopes.get(name.symbol);
        let is_type = matches!(self.meaning(name.symbol), Some(Meaning::Type(_)));
        let is_function = name.symbol.predefined().is_some_and(|p| !p.function.rows.is_empty());
        let actual = match entity {
            Entity::Faulty => return,
            _ if self.unit.doubtful.contains(&name.symbol) => return,
            Entity::Variable(_) | Entity::Member(..) => "a variable",
            Entity::Struct(_) => "a type",
            Entity::Functions => "a function",
            Entity::Withdrawn => "left out of the redeclared `gl_PerVertex`",
            Entity::Block(_) => "the name of a block",
            Entity::Nothing if is_type => "a type",
            Entity::Nothing if is_function => "a built-in function",
            Entity::Nothing => return self.undeclared(name, expected),
        };
        let wanted = ["a variable", "a type", "a function"][expected as usize];
        let message = format!("`{}` is {actual}, not {wanted}", self.text(name.symbol));
        self.error_once(Code::Undeclared, name.span, message);
    }

    fn undeclared(&mut self, name: Name, expected: Expected) {
        let text = self.text(name.symbol).to_owned();
        if is_fixed_function(&text) {
            self.scopes.set_outermost(name.symbol, Entity::Faulty);
            self.error(Code::Unsupported, name.span, format!("`{text}` is not in core GLSL")).help(
                "it belongs to the fixed-function pipeline; declare an input or uniform instead",
            );
            return;
        }
        if let Some(Meaning::Type(ty)) = name.symbol.word().map(|word| word.meaning)
            && expected != Expected::Variable
            && !self.require_type(ty, name.span)
        {
            return;
        }
        self.scopes.set_outermost(name.symbol, Entity::Faulty);
        let renamed = glsl_name_for(&text).map(|glsl| format!("GLSL writes this as `{glsl}`"));
        let defines_it = |declaration: &Declaration| matches!(declaration, Declaration::Function(function) if function.name.symbol == name.symbol);
        let help = match expected == Expected::Function
            && self.report.errors <= limits::SUGGESTIONS
            && self.unit.declarations.iter().any(defines_it)
        {
            true => Some("it is defined further down; move it up, or declare it above".into()),
            false => renamed.or_else(|| self.similar_name(&text, expected)),
        };
        let (code, message) = match (self.meaning(name.symbol), expected) {
            (Some(_), _) => (Code::Reserved, format!("`{text}` is a reserved word")),
            (_, Expected::Variable) => (Code::Undeclared, format!("`{text}` is not declared")),
            (_, Expected::Type) => (Code::Undeclared, format!("there is no type `{text}`")),
            (_, Expected::Function) => (Code::Undeclared, format!("there is no function `{text}`")),
        };
        self.error(code, name.span, message).help = help;
    }

    fn similar_name(&self, text: &str, expected: Expected) -> Option<String> {
        if self.report.errors > limits::SUGGESTIONS {
            return None;
        }
        let fits = |entity| match entity {
            Entity::Variable(_) | Entity::Member(..) => expected == Expected::Variable,
            Entity::Struct(_) => expected != Expected::Variable,
            Entity::Functions => expected == Expected::Function,
            _ => false,
        };
        let predefined = Predefined::all().iter().filter(|known| {
            let is_type = matches!(known.word.map(|word| word.meaning), Some(Meaning::Type(_)));
            match expected {
                Expected::Variable => !known.variables.is_empty(),
                Expected::Type => is_type,
                Expected::Function => {
                    is_type || known.function.rows.iter().any(|row| !row.feature.old_spelling)
                }
            }
        });
        let own = self.module.names.iter().filter(|&(symbol, _)| fits(self.scopes.get(symbol)));
        let constants = self.constants.iter().map(|(name, _)| name.as_str());
        // `retrun x;` reads as a declaration.
        let keywords = ["return", "else"].into_iter().filter(|_| expected == Expected::Type);
        let names = own
            .map(|(_, text)| text)
            .chain(predefined.map(|known| &*known.text))
            .chain(keywords.map(|word| -> &str { word }));
        let meant =
            closest(text, names.chain(constants.filter(|_| expected == Expected::Variable)))?;
        Some(format!("did you mean `{meant}`?"))
    }

    /// The type that `name` stands for, if it stands for one.
    pub(super) fn named_type(&mut self, name: Name) -> Option<Ty> {
        match (self.scopes.get(name.symbol), self.meaning(name.symbol)) {
            (Entity::Struct(id), _) => Some(Ty::Struct(id)),
            (_, Some(Meaning::Type(ty))) => {
                Some(if self.require_type(ty, name.span) { ty } else { Ty::Error })
            }
            (Entity::Nothing, _) if self.text(name.symbol) == "gl_DepthRangeParameters" => {
                Some(self.builtin_type("gl_DepthRangeParameters", name.span))
            }
            _ => None,
        }
    }
}
