//! What can only be judged at the end: recursion, what `main` reaches, and outputs never written.

use std::ops::Range;

use super::Checker;
use crate::arena::Id;
use crate::language::names::Symbol;
use crate::tree::{ExprKind, Field, FunctionId, Item, Storage, Ty, Variable, VariableId};
use crate::{Code, Diagnostic, Span, Stage};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Waiting,
    Open,
    Done,
}

impl Checker<'_> {
    pub(super) fn finish(&mut self, start: Span) {
        let order = self.order_calls();
        self.mark_used();
        for (function, error) in std::mem::take(&mut self.unavailable) {
            if self.module.functions[function].used && self.said.insert(error.message.clone()) {
                self.report.push(error);
            }
        }
        if self.report.errors > 0 {
            return;
        }
        let strict = self.module.language.strict;
        if self.module.main.is_none() && !strict {
            self.error(Code::Function, start, "the stage has no `main` function");
        }
        self.size_implicit_arrays();
        self.declare_old_outputs();
        self.module.call_order = order;
        self.module.call_order.retain(|&id| self.module.functions[id].used);
        for (_, function) in self.module.functions.iter() {
            // A driver can link such a stage with another file that has the body.
            if function.used && function.body.is_none() && !strict {
                let message =
                    format!("`{}` is called but has no body", &self.module.names[function.name]);
                self.report.add(Code::Function, function.span, message);
            }
        }
        if self.module.main.is_some() {
            self.warn_of_unwritten_outputs();
        }
        if self.module.language.may_go_to_webgl() {
            self.warn_of_deep_structs();
        }
    }

    fn warn_of_deep_structs(&mut self) {
        let (types, mut levels) = (&self.module.types, Vec::new());
        for (_, declared) in types.structs.iter() {
            let inner = |field: &Field| match types.innermost(field.ty) {
                Ty::Struct(id) => levels[id.index()],
                _ => 0,
            };
            let level = 1 + declared.fields.iter().map(inner).max().unwrap_or(0);
            if level == 5 && declared.used && !declared.is_block {
                self.report.add(
                    Code::WebGl,
                    declared.span,
                    "WebGL2 refuses structs nested over 4 deep",
                );
            }
            levels.push(level);
        }
    }

    /// Every function, each after those that it calls.
    fn order_calls(&mut self) -> Vec<FunctionId> {
        let module = &self.module;
        let mut visits = vec![Visit::Waiting; module.functions.len()];
        let (mut order, mut path) = (Vec::new(), Vec::<(FunctionId, Range<usize>)>::new());
        for (first, function) in module.functions.iter() {
            if visits[first.index()] == Visit::Waiting {
                visits[first.index()] = Visit::Open;
                path.push((first, function.exprs.clone()));
            }
            while let Some((caller, rest)) = path.last_mut() {
                let call = rest.find_map(|at| match module.exprs.0[at].kind {
                    ExprKind::Call(callee, _) => Some((callee, module.exprs.0[at].span)),
                    _ => None,
                });
                let Some((callee, span)) = call else {
                    visits[caller.index()] = Visit::Done;
                    order.push(*caller);
                    path.pop();
                    continue;
                };
                match visits[callee.index()] {
                    Visit::Done => {}
                    Visit::Waiting => {
                        visits[callee.index()] = Visit::Open;
                        path.push((callee, module.functions[callee].exprs.clone()));
                    }
                    Visit::Open => {
                        let cycle = path.iter().map(|step| step.0).skip_while(|&id| id != callee);
                        let name = |id| &module.names[module.functions[id].name];
                        let chain: Vec<&str> = cycle.chain([callee]).map(name).collect();
                        let message = format!("GLSL has no recursion: {}", chain.join(" -> "));
                        self.report.add(Code::Function, span, message);
                        return order;
                    }
                }
            }
        }
        order
    }

    /// Gives each array that was declared without a size the size that its indices need.
    fn size_implicit_arrays(&mut self) {
        let module = &mut self.module;
        for id in (0..module.variables.len()).map(VariableId::new) {
            let variable = &module.variables[id];
            let (ty, storage, indexed) = (variable.ty, variable.storage, variable.indexed);
            if let Ty::Struct(block) = module.types.innermost(ty)
                && module.types[block].is_block
            {
                let open_ended = usize::from(storage == Storage::Buffer);
                for index in 0..module.types[block].fields.len().saturating_sub(open_ended) {
                    let field = &module.types[block].fields[index];
                    if let Some((element, None)) = module.types.as_array(field.ty) {
                        let length = Some(field.indexed.max(1));
                        module.types[block].fields[index].ty = module.types.array(element, length);
                    }
                }
            }
            if let Some((element, None)) = module.types.as_array(ty) {
                module.variables[id].ty = module.types.array(element, Some(indexed.max(1)));
            }
        }
    }

    /// Turns `gl_FragColor` or `gl_FragData` into an ordinary output.
    fn declare_old_outputs(&mut self) {
        let module = &mut self.module;
        for id in (0..module.variables.len()).map(VariableId::new) {
            let Variable { name, span, builtin: true, .. } = module.variables[id] else { continue };
            let modern = match &module.names[name] {
                "gl_FragColor" => "frag_color",
                "gl_FragData" => "frag_data",
                _ => continue,
            };
            let rival = |v: &&Variable| v.storage == Storage::Out && !v.builtin && v.written;
            if let Some(other) =
                module.variables.0.iter().find(rival).filter(|_| module.variables[id].written)
            {
                let message = format!(
                    "`{}` cannot be written together with another output",
                    &module.names[name]
                );
                self.report
                    .add(Code::Interface, span, message)
                    .label(other.span, "this is written too");
            }
            let variable = &mut module.variables[id];
            (variable.name, variable.builtin) = (module.names.fresh(modern), false);
            module.items.insert(0, Item::Variable(id));
        }
    }

    fn mark_used(&mut self) {
        let mut work = Work::default();
        match self.module.main {
            Some(main) => work.functions.push(main),
            None => work.functions.extend(self.module.functions.iter().map(|(id, _)| id)),
        }
        // An initialiser that calls a function may do more than give a value.
        for item in &self.module.items {
            if let &Item::Variable(id) = item {
                let exprs = &self.module.exprs.0[self.module.variables[id].exprs.clone()];
                let acts = |kind| {
                    matches!(kind, ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::Step(..))
                };
                work.variables.extend(exprs.iter().any(|expr| acts(expr.kind)).then_some(id));
            }
        }
        loop {
            let module = &mut self.module;
            let exprs = if let Some(id) = work.variables.pop() {
                let variable = &mut module.variables[id];
                if std::mem::replace(&mut variable.used, true) {
                    continue;
                }
                work.variables.extend(variable.length_name);
                work.add_type(variable.ty);
                // A local's expressions lie within its function's.
                if variable.storage == Storage::Local { 0..0 } else { variable.exprs.clone() }
            } else if let Some(ty) = work.types.pop() {
                if let Ty::Struct(id) = module.types.innermost(ty)
                    && !std::mem::replace(&mut module.types[id].used, true)
                {
                    for field in &module.types[id].fields {
                        work.add_type(field.ty);
                        work.variables.extend(field.length_name);
                    }
                }
                continue;
            } else if let Some(id) = work.functions.pop() {
                let function = &mut module.functions[id];
                if std::mem::replace(&mut function.used, true) {
                    continue;
                }
                work.add_type(function.result);
                work.variables.extend(function.variables.clone().map(Id::new));
                function.exprs.clone()
            } else {
                return;
            };
            for expr in &module.exprs.0[exprs] {
                match expr.kind {
                    ExprKind::Variable(id) if !module.variables[id].used => work.variables.push(id),
                    ExprKind::Call(id, _) => work.functions.push(id),
                    ExprKind::Construct(_) => work.add_type(expr.ty),
                    _ => {}
                }
            }
        }
    }

    fn warn_of_unwritten_outputs(&mut self) {
        let module = &self.module;
        for (_, output) in module.variables.iter() {
            // With a target, linking judges varyings, since it knows whether they are read.
            let is_judged_here = module.language.strict || module.language.stage == Stage::Fragment;
            if is_judged_here
                && output.storage == Storage::Out
                && !output.builtin
                && !(output.written && output.used)
            {
                let block = module.block_of(output).filter(|_| output.name == Symbol::EMPTY);
                let name = &module.names[block.map_or(output.name, |block| block.name)];
                self.report.push(Diagnostic::never_written(name, output.span));
            }
        }
    }
}

/// What has been found to be used, and is still to be looked into.
#[derive(Default)]
struct Work {
    functions: Vec<FunctionId>,
    variables: Vec<VariableId>,
    types: Vec<Ty>,
}

impl Work {
    fn add_type(&mut self, ty: Ty) {
        if matches!(ty, Ty::Array(_) | Ty::Struct(_)) {
            self.types.push(ty);
        }
    }
}
