//! Shaders as written in, shaders with `extends` and `from` carried out.

use defshader_glsl::{Sources, Stage, Value, declared_version};

use super::{Resolver, may_follow};
use crate::diagnostic::Code;
use crate::syntax::{Name, Overlay, Shader, Spanned, StageTable, stage_key};

impl<'a> Resolver<'a> {
    /// The shader's keys on top of those that it inherits. Its stages are still as written.
    pub(super) fn inherited(&mut self, index: usize) -> Option<Shader> {
        let mut chain = vec![index];
        while let Some(parent) = self.parent(chain[chain.len() - 1])? {
            let next = self.follow(&chain, parent, "extends")?;
            chain.push(next);
        }
        let mut shader = Shader::default();
        chain.iter().rev().for_each(|&index| shader.overlay(self.shaders.list[index].1));
        // A rule for values that the heir has dropped leaves nothing out.
        let own = self.shaders.list[index].1;
        let options = shader.options.clone();
        let has = |(name, value): &(Name, Spanned<Value>)| {
            options.0.iter().any(|(option, values)| {
                option.value == name.value && values.value.contains(&value.value)
            })
        };
        let inherited = shader.exclude.0.len() - own.exclude.0.len();
        let mut place = 0..;
        shader
            .exclude
            .0
            .retain(|rule| place.next() >= Some(inherited) || rule.value.0.iter().all(has));
        Some(shader)
    }

    /// The whole stage, or `Some(None)` if the shader has no such stage.
    pub(super) fn inherited_stage(
        &mut self,
        chain: &mut Vec<usize>,
        stage: Stage,
    ) -> Option<Option<StageTable>> {
        let index = chain[chain.len() - 1];
        let own = self.shaders.list[index].1.stage(stage);
        if let Some(own) = own {
            self.one_body(own)?;
        }
        let from = own.and_then(|own| own.from.as_ref());
        let base = match from
            .map(|from| (from, "reuses a stage of"))
            .or(self.parent(index)?.map(|p| (p, "extends")))
        {
            Some((other, verb)) => {
                let next = self.follow(chain, other, verb)?;
                chain.push(next);
                self.inherited_stage(chain, stage)?
            }
            None => None,
        };
        let Some(own) = own else { return Some(base) };
        if let (Some(from), None) = (from, &base) {
            let message =
                format!("the shader `{}` has no `{}` stage", from.value, stage_key(stage));
            self.faults.add(Code::Stages, from.span, message);
            return None;
        }
        let mut merged = base.unwrap_or_default();
        if let Some(file) = &own.file {
            (merged.main, merged.functions) = (None, None);
            let opened = self.texts.open(&self.texts.beside(file.span.source, &file.value));
            if opened.is_ok_and(|source| declared_version(&self.texts.text(source)).is_some()) {
                // A complete file has its own declarations.
                merged = StageTable::default();
            }
        } else if own.main.is_some() || own.functions.is_some() {
            merged.file = None;
        }
        merged.overlay(own);
        merged.span = own.span;
        Some(Some(merged))
    }

    /// Whether `written` has at most one of `from`, `file`, and `main` with `functions`.
    fn one_body(&mut self, written: &StageTable) -> Option<()> {
        let text = [("main", &written.main), ("functions", &written.functions)];
        let text = text.into_iter().find_map(|(key, text)| Some((key, text.as_ref()?.span)));
        let named = [("from", &written.from), ("file", &written.file)];
        let named = named.into_iter().filter_map(|(key, name)| Some((key, name.as_ref()?.span)));
        let mut bodies: Vec<_> = named.chain(text).collect();
        bodies.sort_by_key(|&(_, span)| span.start);
        let [(first, first_span), (second, span), ..] = bodies[..] else { return Some(()) };
        let message = format!("a stage cannot have both `{first}` and `{second}`");
        self.faults
            .add(Code::Stages, span, message)
            .label(first_span, format!("`{first}` is here"));
        None
    }

    fn parent(&mut self, index: usize) -> Option<Option<&'a Name>> {
        let written: &Shader = self.shaders.list[index].1;
        let Some(extends) = &written.extends else { return Some(None) };
        if extends.value.0.len() > 1 {
            self.faults.add(Code::Value, extends.span, "a shader `extends` only one other");
            return None;
        }
        Some(extends.value.0.first())
    }

    fn follow(&mut self, chain: &[usize], name: &Name, verb: &str) -> Option<usize> {
        let next = self.shaders.find(name, self.incomplete, self.faults)?;
        // Each shader in a cycle meets it, but only the first one reports it.
        if chain.contains(&next) && (chain[0] != next || chain.iter().any(|&index| index < next)) {
            return None;
        }
        may_follow((&self.shaders, chain), (next, name.span), verb, self.faults)?;
        (!self.shaders.list[next].1.broken).then_some(next)
    }
}
