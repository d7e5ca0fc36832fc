//! Function prototypes and definitions.

use crate::check::scope::Entity;
use crate::check::{Body, Checker, flow};
use crate::language::names::Symbol;
use crate::language::words::Keyword;
use crate::parse::syntax::{self, Name, Variables};
use crate::tree::{Function, FunctionId, Item, Keywords, Storage, Ty, Variable, VariableId};
use crate::{Code, OpaqueKind, limits};

impl Checker<'_> {
    pub(super) fn function(&mut self, written: &syntax::Function) {
        let name = written.name;
        if !self.scopes.is_global() {
            self.error(
                Code::Function,
                name.span,
                "a function must be declared outside other functions",
            );
            return self.scopes.set(name, Entity::Faulty);
        }
        let reported = self.report.list.len();
        let result = self.result_type(written);
        let (first_expr, first_variable) = (self.module.exprs.len(), self.module.variables.len());
        let parameters: Vec<VariableId> =
            written.parameters.iter().map(|parameter| self.parameter_variable(parameter)).collect();
        if name.symbol == Symbol::MAIN
            && (!matches!(result, Ty::Void | Ty::Error) || !parameters.is_empty())
        {
            self.error(Code::Function, name.span, "`main` must be declared as `void main()`");
        }
        let function = Function {
            name: name.symbol,
            span: name.span,
            result,
            parameters,
            body: None,
            exprs: 0..0,
            variables: 0..0,
            used: false,
        };
        let id = self.register(function, written.body.is_some());
        let Some(statements) = &written.body else {
            return self.module.items.push(Item::Prototype(id));
        };
        if name.symbol == Symbol::MAIN {
            self.module.main = Some(id);
        }
        self.body = Body { function: Some(id), ..Body::default() };
        let errors = self.report.errors;
        let body = self.scoped(|this| {
            for parameter in (first_variable..this.module.variables.len()).map(VariableId::new) {
                // Mesa wants a name for each parameter of a definition.
                if this.module.variables[parameter].name == Symbol::EMPTY {
                    let name = format!("unused{}", parameter.index() - first_variable);
                    this.module.variables[parameter].name = this.module.names.fresh(&name);
                    continue;
                }
                let Variable { name: symbol, span, storage, .. } = this.module.variables[parameter];
                if storage == Storage::Parameter {
                    this.declare(Name { symbol, span }, Entity::Variable(parameter));
                }
            }
            this.statements(statements)
        });
        let Body { has_returned, broken, .. } = std::mem::take(&mut self.body);
        if !matches!(result, Ty::Void | Ty::Error)
            && !broken
            && self.report.errors == errors
            && name.symbol != Symbol::MAIN
        {
            let text = self.text(name.symbol);
            if !has_returned {
                let ty = self.spell(result);
                self.error(Code::Function, name.span, format!("`{text}` never returns its `{ty}`"));
            } else if flow::exits(&self.module, &body).at_end {
                self.error(
                    Code::MissingReturn,
                    name.span,
                    format!("a path through `{text}` returns no value"),
                );
            }
        }
        let function = &mut self.module.functions[id];
        function.body = Some(body);
        function.exprs = first_expr..self.module.exprs.len();
        function.variables = first_variable..self.module.variables.len();
        self.module.items.push(Item::Function(id));
        if !self.module.language.strict {
            self.set_aside_unavailable(id, reported);
        }
    }

    /// A function that is never called is never printed, so one include can serve every stage.
    fn set_aside_unavailable(&mut self, function: FunctionId, first: usize) {
        for error in self.report.list.extract_if(first.., |found| found.code == Code::Unavailable) {
            self.report.errors -= 1;
            self.said.remove(&error.message);
            self.unavailable.push((function, error));
        }
    }

    fn result_type(&mut self, written: &syntax::Function) -> Ty {
        let span = written.result.name.span;
        let mut qualifiers = self.qualifiers(&written.qualifiers);
        self.allow_only(
            &written.qualifiers,
            Keywords::PRECISION.with(Keyword::Precise),
            "a function's result",
        );
        let ty = self.written_type(&written.result);
        self.apply_precision(&mut qualifiers, ty, span);
        self.refuse_opaque(ty, Storage::Local, span);
        self.expect_sized(ty, span, "a function's result")
    }

    fn parameter_variable(&mut self, written: &Variables) -> VariableId {
        let mut qualifiers = self.qualifiers(&written.qualifiers);
        let (allowed, what) = self.allowed_keywords(Storage::Parameter);
        self.allow_only(&written.qualifiers, allowed, what);
        let declarator = &written.declarators[0];
        let (name, base) =
            (declarator.name, self.type_without_definition(&written.ty, "a list of parameters"));
        let (ty, length_name) = self.declared_type(base, declarator);
        let ty = self.expect_sized(ty, name.span, what);
        self.check_name(name);
        self.apply_precision(&mut qualifiers, ty, written.ty.name.span);

        if !matches!(self.module.types.innermost(ty), Ty::Opaque(image) if image.kind == OpaqueKind::Image)
        {
            self.refuse_memory_qualifiers(qualifiers.keywords, name.span);
        } else if self.module.language.version.is_es()
            && !qualifiers.keywords.has(Keyword::ReadOnly)
            && !qualifiers.keywords.has(Keyword::WriteOnly)
        {
            self.error(
                Code::Qualifier,
                name.span,
                "in GLSL ES an image parameter must be `readonly` or `writeonly`",
            );
        }
        let variable = Variable {
            length_name,
            ..Variable::new(name.symbol, name.span, ty, Storage::Parameter, qualifiers)
        };
        if variable.is_output_parameter() {
            self.refuse_opaque(ty, Storage::Parameter, name.span);
            if variable.has(Keyword::Const) {
                self.error(
                    Code::Qualifier,
                    name.span,
                    "an `out` or `inout` parameter cannot be `const`",
                );
            }
        }
        self.module.variables.add(variable)
    }

    /// Adds a function, or joins it to its earlier prototype.
    fn register(&mut self, new: Function, defines: bool) -> FunctionId {
        let name = Name { symbol: new.name, span: new.span };
        if self.scopes.get_here(name.symbol) != Entity::Functions {
            self.declare(name, Entity::Functions);
            self.keep_off_es_builtins(name);
        }
        let module = &mut self.module;
        let overloads = self.overloads.entry(name.symbol).or_default();
        let pairs = |old: &Function| {
            old.parameters
                .clone()
                .into_iter()
                .zip(&new.parameters)
                .map(|(a, &b)| (&module.variables[a], &module.variables[b]))
        };
        let same = |&id: &FunctionId| {
            let old = &module.functions[id];
            old.parameters.len() == new.parameters.len()
                && pairs(old).all(|(a, b)| a.ty == b.ty && a.ty != Ty::Error)
        };
        let Some(id) = overloads.iter().copied().find(same) else {
            let id = module.functions.add(new);
            if overloads.len() < limits::OVERLOADS {
                overloads.push(id);
            } else {
                let message = format!(
                    "a function has over {} overloads, which is the limit",
                    limits::OVERLOADS
                );
                self.error_once(Code::Limit, name.span, message);
            }
            return id;
        };
        let old = &module.functions[id];
        let passing = |parameter: &Variable| {
            [Keyword::Out, Keyword::InOut, Keyword::Const].map(|keyword| parameter.has(keyword))
        };
        let (code, fault) = match () {
            () if defines && old.body.is_some() => (Code::Redeclared, "is already defined"),
            () if old.result != new.result
                && old.result != Ty::Error
                && new.result != Ty::Error =>
            {
                (Code::Function, "was declared with another result type")
            }
            () if pairs(old).any(|(a, b)| passing(a) != passing(b)) => {
                (Code::Function, "was declared with other qualifiers")
            }
            () => {
                if defines {
                    module.functions[id] = new;
                }
                return id;
            }
        };
        let message = format!("`{}` with these parameters {fault}", &module.names[name.symbol]);
        self.report.add(code, name.span, message).label(old.span, "first declared here");
        module.functions.add(new)
    }
}
