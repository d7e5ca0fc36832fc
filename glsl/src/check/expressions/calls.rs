//! Calls: telling functions from constructors and methods, and passing arguments.

use super::conversions::conversion;
use super::overloads::Callee;
use crate::arena::List;
use crate::builtins::Passing;
use crate::check::Checker;
use crate::check::scope::{Entity, Expected};
use crate::language::names::Symbol;

use crate::parse::syntax::{self, Name, Size};
use crate::tree::{ExprId, ExprKind, FunctionId, Keywords, Ty};
use crate::{Code, Span};

impl Checker<'_> {
    pub(super) fn call(
        &mut self,
        callee: syntax::ExprId,
        written: List<syntax::Expr>,
        span: Span,
    ) -> ExprId {
        let written = &self.unit.lists[written];
        let (mut head, mut sizes) = (self.unit.exprs[callee], Vec::new());
        while let syntax::ExprKind::Index(base, length) = head.kind {
            sizes.push(Size { length, span: head.span });
            head = self.unit.exprs[base];
        }
        sizes.reverse();
        let name = match head.kind {
            syntax::ExprKind::Name(symbol) => Name { symbol, span: head.span },
            syntax::ExprKind::Field(base, method)
                if method.symbol == Symbol::LENGTH && written.is_empty() && sizes.is_empty() =>
            {
                return self.length(base, span);
            }
            _ => {
                return self.fail(
                    Code::Syntax,
                    span,
                    "the only method in GLSL is `.length()`".into(),
                    None,
                );
            }
        };
        let mut arguments = self.spare_lists.pop().unwrap_or_default();
        arguments.extend(written.iter().map(|&argument| self.expr(argument)));
        let call = match self.named_type(name) {
            Some(ty) => {
                let ty = self.with_sizes(ty, &sizes).0;
                self.construct(ty, &mut arguments, span)
            }
            None if sizes.is_empty() => self.call_function(name, &mut arguments, span),
            None => {
                self.misused(name, Expected::Type);
                self.faulty(span)
            }
        };
        arguments.clear();
        self.spare_lists.push(arguments);
        call
    }

    fn call_function(&mut self, name: Name, arguments: &mut [ExprId], span: Span) -> ExprId {
        let builtins = name.symbol.predefined().map_or(&[][..], |known| known.function.overloads());
        match self.scopes.get(name.symbol) {
            Entity::Functions => {}
            Entity::Nothing if !builtins.is_empty() => {}
            _ => {
                self.misused(name, Expected::Function);
                return self.faulty(span);
            }
        }
        if arguments.iter().any(|&argument| self.ty(argument) == Ty::Error) {
            return self.faulty(span);
        }
        let Some(callee) = self.resolve(name, builtins, arguments, span) else {
            return self.faulty(span);
        };
        for (index, argument) in arguments.iter_mut().enumerate() {
            let (ty, passing) = self.parameter(callee, index);
            if passing != Passing::Out {
                self.read(*argument);
            }
            if matches!(passing, Passing::Out | Passing::Memory) {
                self.pass_back(*argument, ty);
            } else {
                *argument = self.cast(*argument, ty);
            }
        }
        match callee {
            Callee::Builtin(overload) => self.call_builtin(overload, arguments, span),
            Callee::Own(id) => {
                self.keep_memory_qualifiers(id, arguments);
                let kind = ExprKind::Call(id, self.module.lists.add(arguments));
                self.add(kind, self.module.functions[id].result, span)
            }
        }
    }

    fn pass_back(&mut self, argument: ExprId, parameter: Ty) {
        self.write(argument);
        // No constructor can spell this conversion out, so the target must have it itself.
        if let Some((from, to)) = parameter.numeric().zip(self.ty(argument).numeric())
            && let Some(mut feature) = conversion(from.scalar, to.scalar)
        {
            feature.printed_away = false;
            self.require(feature, self.span(argument), || "converting an `out` argument");
        }
    }

    fn keep_memory_qualifiers(&mut self, function: FunctionId, arguments: &[ExprId]) {
        for (index, &argument) in arguments.iter().enumerate() {
            if !matches!(self.module.types.innermost(self.ty(argument)), Ty::Opaque(_)) {
                continue;
            }
            let parameter =
                &self.module.variables[self.module.functions[function].parameters[index]];
            // The specification lets `restrict` be dropped, but compilers do not.
            let kept = parameter.qualifiers.keywords;
            if let Some(lost) =
                self.keywords_along(argument).and(Keywords::MEMORY).without(kept).iter().next()
            {
                let message =
                    format!("this image is `{}`, so the parameter must be too", lost.text());
                self.error(Code::Qualifier, self.span(argument), message);
            }
        }
    }
}
