//! Chooses among the functions of one name (GLSL 4.60, section 6.1), or explains why none fits.

use crate::builtins::{Overload, Passing};
use crate::check::Checker;
use crate::language::features;
use crate::language::words::Keyword;
use crate::parse::syntax::Name;
use crate::tree::{ExprId, FunctionId, Ty};
use crate::{Code, Scalar, Span};

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Own(FunctionId),
    Builtin(&'static Overload),
}

/// Signatures listed in a message.
const SHOWN: usize = 6;

impl Checker<'_> {
    fn arity(&self, callee: Callee) -> usize {
        match callee {
            Callee::Own(id) => self.module.functions[id].parameters.len(),
            Callee::Builtin(overload) => overload.parameters.len(),
        }
    }

    /// A parameter's type and direction. `inout` counts as [`Passing::Memory`].
    pub(super) fn parameter(&self, callee: Callee, index: usize) -> (Ty, Passing) {
        match callee {
            Callee::Builtin(overload) => {
                let parameter = overload.parameters[index];
                let ty = match parameter.length {
                    Some(length) => {
                        self.module.types.find_array(parameter.ty, length).unwrap_or(Ty::Void)
                    }
                    None => parameter.ty,
                };
                (ty, parameter.passing)
            }
            Callee::Own(id) => {
                let parameter = &self.module.variables[self.module.functions[id].parameters[index]];
                let passing = match () {
                    () if parameter.has(Keyword::Out) => Passing::Out,
                    () if parameter.has(Keyword::InOut) => Passing::Memory,
                    () => Passing::Value,
                };
                (parameter.ty, passing)
            }
        }
    }

    fn takes(&self, callee: Callee, index: usize, given: Ty) -> bool {
        match self.parameter(callee, index) {
            (Ty::Void, _) => false,
            (ty, Passing::Out) => self.converts(ty, given),
            (ty, Passing::Memory | Passing::Input) => ty == given || ty == Ty::Error,
            (ty, _) => self.converts(given, ty),
        }
    }

    fn fits(&self, callee: Callee, arguments: &[ExprId]) -> bool {
        self.arity(callee) == arguments.len()
            && arguments
                .iter()
                .enumerate()
                .all(|(index, &given)| self.takes(callee, index, self.ty(given)))
    }

    /// How far an argument is from its parameter. Lower is better.
    fn cost(&self, callee: Callee, index: usize, given: Ty) -> u8 {
        let (ty, passing) = self.parameter(callee, index);
        let (from, to) = if passing == Passing::Out { (ty, given) } else { (given, ty) };
        match from.numeric().zip(to.numeric()).map(|(from, to)| (from.scalar, to.scalar)) {
            _ if from == to => 0,
            Some((Scalar::Float, _)) => 1,
            Some((_, Scalar::Uint | Scalar::Float)) => 2,
            _ => 3,
        }
    }

    fn own_functions(&self, name: Name) -> impl Iterator<Item = Callee> {
        self.overloads
            .get(&name.symbol)
            .map_or(&[][..], Vec::as_slice)
            .iter()
            .map(|&id| Callee::Own(id))
    }

    pub(super) fn resolve(
        &mut self,
        name: Name,
        builtins: &'static [Overload],
        arguments: &[ExprId],
        span: Span,
    ) -> Option<Callee> {
        let callee = match self.choose(name, builtins, arguments) {
            Ok(callee) => callee,
            Err(fitting) => {
                self.explain(name, builtins, arguments, &fitting, span);
                return None;
            }
        };
        if let Callee::Builtin(overload) = callee {
            self.require(overload.row.feature, name.span, || overload.spelling);
        }
        Some(callee)
    }

    /// The one best function, or else all that fit.
    fn choose(
        &self,
        name: Name,
        builtins: &'static [Overload],
        arguments: &[ExprId],
    ) -> Result<Callee, Vec<Callee>> {
        let language = &self.module.language;
        let types = || arguments.iter().map(|&argument| self.ty(argument));
        let own_exact = |&callee: &Callee| {
            self.arity(callee) == arguments.len()
                && types().enumerate().all(|(at, ty)| self.parameter(callee, at).0 == ty)
        };
        let builtin_exact = |overload: &&Overload| {
            let wanted =
                overload.parameters.iter().map(|parameter| (parameter.ty, parameter.length));
            overload.parameters.len() == arguments.len()
                && wanted.zip(types()).all(|(wanted, given)| wanted == (given, None))
                && overload.exists_in(language)
        };
        let exact = self
            .own_functions(name)
            .find(own_exact)
            .or_else(|| builtins.iter().find(builtin_exact).map(Callee::Builtin));
        if let Some(callee) = exact {
            return Ok(callee);
        }
        let exists =
            |callee: &Callee| !matches!(callee, Callee::Builtin(o) if !o.exists_in(language));
        let all = self.own_functions(name).chain(builtins.iter().map(Callee::Builtin));

        let fitting: Vec<Callee> =
            all.filter(|&callee| self.fits(callee, arguments)).filter(exists).collect();
        let better_somewhere = |a: Callee, b: Callee| {
            types().enumerate().any(|(index, ty)| self.cost(a, index, ty) < self.cost(b, index, ty))
        };
        let ranked = language.has(features::RANKED_OVERLOADS);
        let beats = |a: Callee, b: Callee| {
            let hides =
                (0..arguments.len()).all(|at| self.parameter(a, at).0 == self.parameter(b, at).0);
            hides || (ranked && better_somewhere(a, b) && !better_somewhere(b, a))
        };
        // The author's functions come first, so they hide built-ins with the same parameters.
        let best = fitting
            .iter()
            .copied()
            .reduce(|best, other| if beats(best, other) { best } else { other });
        best.filter(|&best| fitting.iter().all(|&other| beats(best, other))).ok_or(fitting)
    }

    #[cold]
    fn explain(
        &mut self,
        name: Name,
        builtins: &'static [Overload],
        arguments: &[ExprId],
        fitting: &[Callee],
        span: Span,
    ) {
        let language = self.module.language;
        let text = self.text(name.symbol).to_owned();
        let given: Vec<String> =
            arguments.iter().map(|&argument| self.spell(self.ty(argument))).collect();
        let given = given.join(", ");
        if self.unit.doubtful.contains(&name.symbol) {
            return;
        }
        if !fitting.is_empty() {
            let help = self.list_candidates(&text, fitting);
            self.error(
                Code::Overload,
                span,
                format!("more than one `{text}` could take `({given})`"),
            )
            .help(help);
            return;
        }
        let existing = builtins.iter().filter(|overload| overload.exists_in(&language));
        let mut candidates: Vec<Callee> =
            self.own_functions(name).chain(existing.map(Callee::Builtin)).collect();
        let elsewhere = builtins.iter().find(|&overload| {
            self.fits(Callee::Builtin(overload), arguments) && !overload.has_doubles
        });
        if let Some(overload) = elsewhere.or(builtins.first().filter(|_| candidates.is_empty())) {
            let what = if candidates.is_empty() {
                format!("`{text}`")
            } else {
                format!("`{text}({given})`")
            };
            if self.require(overload.row.feature, name.span, || &what) {
                let message = format!("{what} is not available in a {} stage", language.stage);
                self.error(Code::Unavailable, name.span, message)
                    .help(overload.row.stages.advice());
            }
            return;
        }
        let wrong = |callee: Callee| -> Vec<usize> {
            let shared = 0..self.arity(callee).min(arguments.len());
            shared.filter(|&index| !self.takes(callee, index, self.ty(arguments[index]))).collect()
        };
        // The nearest come first: the right number of arguments, few wrong, and those late.
        candidates.sort_by_cached_key(|&callee| {
            let wrong = wrong(callee);
            (
                self.arity(callee).abs_diff(arguments.len()) + wrong.len(),
                usize::MAX - wrong.first().unwrap_or(&usize::MAX),
            )
        });
        let mut help = self.list_candidates(&text, &candidates);
        if let [index] = wrong(candidates[0])[..]
            && self.arity(candidates[0]) == arguments.len()
            && let Some(fix) =
                self.conversion_help(arguments[index], self.parameter(candidates[0], index).0)
        {
            help = format!("for argument {}, {fix}\n{help}", index + 1);
        }
        self.error(Code::Overload, span, format!("no `{text}` takes `({given})`")).help(help);
    }

    fn list_candidates(&self, name: &str, candidates: &[Callee]) -> String {
        let mut text = "the candidates are:".to_owned();
        for &callee in candidates.iter().take(SHOWN) {
            let spell = |index| match (callee, self.parameter(callee, index)) {
                (Callee::Builtin(overload), _) if overload.parameters[index].length.is_some() => {
                    "ivec2[4]".into()
                }
                (_, (ty, Passing::Out)) => format!("out {}", self.spell(ty)),
                (_, (ty, Passing::Memory)) => format!("inout {}", self.spell(ty)),
                (_, (ty, _)) => self.spell(ty),
            };
            let parameters: Vec<String> = (0..self.arity(callee)).map(spell).collect();
            text += &format!("\n    {name}({})", parameters.join(", "));
        }
        if candidates.len() > SHOWN {
            text += &format!("\n    and {} more", candidates.len() - SHOWN);
        }
        text
    }
}
