//! A shader's `options` and `exclude` in, its variants out.

use std::mem::discriminant;

use defshader_glsl::Value;

use super::{Resolver, all, distinct_in_rust};
use crate::diagnostic::{Code, list};
use crate::syntax::{Entries, Name, Shader, Spanned};
use crate::{limits, names};

/// One combination of a shader's options.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// What file names call it, such as `fog1-bands4`. Empty for a shader without options.
    pub label: String,
    /// Each option's name and value.
    pub values: Vec<(String, Value)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    /// Each option's name and values.
    pub list: Vec<(String, Vec<Value>)>,
    /// The last option changes fastest.
    pub variants: Vec<Variant>,
}

/// A value as TOML and Rust write it.
pub(crate) fn literal(value: Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Uint(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Double(value) => format!("{value:?}"),
    }
}

impl Options {
    /// Says which variants `chosen` are, in few words, unless they are all there are.
    pub fn describe(&self, chosen: &[usize]) -> Option<String> {
        if chosen.len() == self.variants.len() {
            return None;
        }
        let value = |variant: usize, option: usize| self.variants[variant].values[option].1;
        let mut conditions: Vec<(usize, Vec<Value>)> = Vec::new();
        for (option, (_, values)) in self.list.iter().enumerate() {
            let occurs =
                |wanted: &Value| chosen.iter().any(|&variant| value(variant, option) == *wanted);
            let occurring: Vec<Value> = values.iter().copied().filter(occurs).collect();
            if occurring.len() < values.len() && occurring.len() <= 8 {
                conditions.push((option, occurring));
            }
        }
        let meets = |&variant: &usize| {
            conditions.iter().all(|(o, values)| values.contains(&value(variant, *o)))
        };
        let condition = |option: usize, values: &[Value]| {
            let values = values.iter().copied().map(literal).collect();
            format!("{} = {}", self.list[option].0, list(values, "or"))
        };
        if (0..self.variants.len()).filter(meets).count() == chosen.len() {
            let conditions = conditions.iter().map(|(option, values)| condition(*option, values));
            return Some(format!("with {}", list(conditions.collect(), "and")));
        }
        let first =
            (0..self.list.len()).map(|option| condition(option, &[value(chosen[0], option)]));
        Some(format!("in {} variants, such as {}", chosen.len(), list(first.collect(), "and")))
    }
}

impl Resolver<'_> {
    pub(super) fn options(&mut self, name: &Name, shader: &Shader) -> Option<Options> {
        let written = &shader.options.0;
        let list = all(written.iter().map(|(name, values)| self.option(name, values)))?;
        distinct_in_rust(written.iter().map(|(name, _)| name), names::field, self.faults)?;
        let mut count = 1_usize;
        for (name, values) in written {
            count = count.saturating_mul(values.value.len());
            limits::VARIANTS.check(count, name.span, self.faults)?;
        }
        let longest = |(name, values): &(String, Vec<Value>)| {
            values.iter().map(|&value| label(name, value).len() + 1).max().unwrap_or(0)
        };
        let length = name.value.len() + list.iter().map(longest).sum::<usize>();
        limits::FILE_NAME.check(length, name.span, self.faults)?;
        let excluded = all(shader.exclude.0.iter().map(|rule| self.exclusion(rule, &list)))?;

        let mut combinations = vec![Vec::new()];
        for (name, values) in &list {
            let extend = |start: Vec<_>| {
                values.iter().map(move |&value| [&start[..], &[(name.clone(), value)]].concat())
            };
            combinations = combinations.into_iter().flat_map(extend).collect();
        }
        combinations.retain(|values| {
            !excluded
                .iter()
                .any(|rule| rule.iter().all(|&(option, value)| values[option].1 == value))
        });
        if let (true, Some(last)) = (combinations.is_empty(), shader.exclude.0.last()) {
            self.faults.add(Code::Options, last.span, "`exclude` leaves no variant");
            return None;
        }
        let variant = |values: Vec<(String, Value)>| {
            let parts: Vec<String> =
                values.iter().map(|(name, value)| label(name, *value)).collect();
            Variant { label: parts.join("-"), values }
        };
        let variants = combinations.into_iter().map(variant).collect();
        Some(Options { list, variants })
    }

    fn option(
        &mut self,
        name: &Name,
        written: &Spanned<Vec<Value>>,
    ) -> Option<(String, Vec<Value>)> {
        self.glsl_name(name)?;
        if self.constants.contains_key(name.value.as_str()) {
            let message = format!("`{}` is both a constant and an option", name.value);
            self.faults.add(Code::Duplicate, name.span, message);
            return None;
        }
        let values = &written.value;
        limits::VARIANTS.check(values.len(), name.span, self.faults)?;
        let problem = match values.first() {
            None => "has an empty list of values",
            Some(first @ (Value::Bool(_) | Value::Int(_)))
                if values.iter().all(|value| discriminant(value) == discriminant(first)) =>
            {
                if (0..values.len()).all(|index| !values[..index].contains(&values[index])) {
                    return Some((name.value.clone(), values.clone()));
                }
                "lists a value twice"
            }
            Some(_) => "must list only booleans or only integers",
        };
        self.faults.add(
            Code::Options,
            written.span,
            format!("the option `{}` {problem}", name.value),
        );
        None
    }

    /// The options, by their places, and the values that together leave a variant out.
    fn exclusion(
        &mut self,
        rule: &Spanned<Entries<Spanned<Value>>>,
        options: &[(String, Vec<Value>)],
    ) -> Option<Vec<(usize, Value)>> {
        all(rule.value.0.iter().map(|(name, written)| {
            let Some(option) = options.iter().position(|(known, _)| *known == name.value) else {
                let known = options.iter().map(|(known, _)| known.as_str());
                self.faults.unknown(Code::Undefined, name.at(), "option", known);
                return None;
            };
            let values = &options[option].1;
            if !values.contains(&written.value) {
                let message =
                    format!("the option `{}` is never {}", name.value, literal(written.value));
                let values = list(values.iter().copied().map(literal).collect(), "and");
                self.faults
                    .add(Code::Options, written.span, message)
                    .help(format!("its values are {values}"));
                return None;
            }
            Some((option, written.value))
        }))
    }
}

fn label(option: &str, value: Value) -> String {
    let value = match value {
        Value::Bool(on) => u8::from(on).to_string(),
        number => literal(number).replace('-', "_minus"),
    };
    option.to_ascii_lowercase() + &value
}
