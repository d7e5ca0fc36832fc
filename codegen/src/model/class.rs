//! Vertex classes in, flat lists of attributes with their offsets out.

use defshader_glsl::{Numeric, Scalar, Span, Type};

use super::types::Role;
use super::{
    Declaration, Resolver, StorageFormat, all, distinct_in_rust, element_count, may_follow,
};
use crate::diagnostic::{Code, Faults};
use crate::syntax::{self, Name};
use crate::{limits, names};

/// The data of one vertex or instance: a declared class, a list of them, or a file's own inputs.
#[derive(Clone, Debug)]
pub struct Class {
    /// Its name. That of a list is its classes' names joined by `+`.
    pub name: String,
    /// Where it comes from.
    pub kind: ClassKind,
    /// Its attributes, inherited ones first.
    pub attributes: Vec<Attribute>,
    /// The classes that it is, lists or extends, each after those that it extends itself.
    pub(crate) lineage: Vec<usize>,
    pub(crate) span: Span,
}

/// Where a [`Class`] comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ClassKind {
    /// A `[vertex.NAME]` table.
    Declared,
    /// The standard definitions. The runtime has its Rust type.
    Standard,
    /// A shader's list of several classes, by their places in the project.
    List(Vec<usize>),
    /// The inputs of a shader that names no classes.
    Inputs,
}

/// One attribute of a [`Class`].
#[derive(Clone, Debug)]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// The type that GLSL sees.
    pub ty: Type,
    /// How each scalar, vector or matrix column is stored.
    pub format: StorageFormat,
    /// Bytes from the start of the vertex.
    pub offset: u32,
    /// Its value where a mesh lacks it.
    pub default: Option<Vec<f64>>,
    /// The class that declares it.
    pub(crate) owner: usize,
    /// Its declaration, unless it was read from GLSL.
    pub(crate) declared: Option<Declaration>,
}

impl Attribute {
    pub(crate) fn new(name: &str, ty: &Type, owner: usize) -> Self {
        let format = StorageFormat::plain(numeric(ty));
        let (name, ty) = (name.to_owned(), ty.clone());
        Self { name, ty, format, offset: 0, default: None, owner, declared: None }
    }

    /// How many times [`format`](Self::format) is repeated: for each column and array element.
    pub fn columns(&self) -> u32 {
        u32::from(self.numeric().columns).saturating_mul(element_count(&self.ty))
    }

    /// The bytes that it takes, padding included.
    pub fn size(&self) -> u32 {
        self.format.padded_size().saturating_mul(self.columns())
    }

    pub(crate) fn numeric(&self) -> Numeric {
        numeric(&self.ty)
    }
}

fn numeric(ty: &Type) -> Numeric {
    let Type::Numeric(numeric) = ty.element() else { unreachable!("a vertex input is numeric") };
    *numeric
}

impl Class {
    pub(crate) fn new(name: String, kind: ClassKind, span: Span) -> Self {
        Self { name, kind, attributes: Vec::new(), lineage: Vec::new(), span }
    }

    /// The bytes in one vertex.
    pub fn stride(&self) -> u32 {
        self.attributes.last().map_or(0, |last| last.offset.saturating_add(last.size()))
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub(crate) fn push(&mut self, attribute: Attribute) {
        self.attributes.push(Attribute { offset: self.stride(), ..attribute });
    }

    /// Adds what `other` has and this class lacks. `span` is where the author asks for that.
    pub(crate) fn take(&mut self, other: &Self, span: Span, faults: &mut Faults) -> Option<()> {
        for attribute in &other.attributes {
            self.add(attribute, span, faults)?;
        }
        let new: Vec<_> = other.lineage.iter().filter(|id| !self.lineage.contains(id)).collect();
        self.lineage.extend(new);
        limits::ATTRIBUTES.check(self.lineage.len(), span, faults)
    }

    fn add(&mut self, attribute: &Attribute, span: Span, faults: &mut Faults) -> Option<()> {
        let Some(known) = self.attributes.iter_mut().find(|known| known.name == attribute.name)
        else {
            self.push(attribute.clone());
            return limits::ATTRIBUTES.check(self.attributes.len(), span, faults);
        };
        if known.owner == attribute.owner {
            known.default = known.default.take().or_else(|| attribute.default.clone());
            return Some(());
        }
        let message = format!("the attribute `{}` is defined twice, by two classes", known.name);
        let fault = faults.add(Code::Duplicate, span, message);
        let declarations = [&known.declared, &attribute.declared].into_iter().flatten();
        for declared in declarations.filter(|declared| declared.name.span != span) {
            fault.label(declared.name.span, "defined here");
        }
        fault.help("to share an attribute, put it in a class that both extend");
        None
    }

    pub(crate) fn check_rust_names(&self, faults: &mut Faults) -> Option<()> {
        let declarations = self.attributes.iter().filter_map(|a| a.declared.as_ref());
        distinct_in_rust(declarations.map(|declared| &declared.name), names::field, faults)
    }
}

impl Resolver<'_> {
    pub(super) fn all_classes(&mut self) -> Vec<Class> {
        let mut classes = Vec::new();
        for index in 0..self.classes.list.len() {
            if let Some(class) = self.class(index, self.classes.list[index].0.span) {
                self.class_ids.insert(index, classes.len());
                classes.push(class);
            }
        }
        for class in &mut classes {
            let owners = class.attributes.iter_mut().map(|attribute| &mut attribute.owner);
            owners.chain(&mut class.lineage).for_each(|index| *index = self.class_ids[index]);
        }
        classes
    }

    fn class(&mut self, index: usize, named_at: Span) -> Option<Class> {
        if let Some(done) = self.resolved_classes.done.get(&index) {
            return done.clone();
        }
        let chain = (&self.classes, &self.resolved_classes.open[..]);
        may_follow(chain, (index, named_at), "extends", self.faults)?;
        self.resolved_classes.open.push(index);
        let class = self.flatten(index);
        self.resolved_classes.open.pop();
        self.resolved_classes.done.insert(index, class.clone());
        class
    }

    fn flatten(&mut self, index: usize) -> Option<Class> {
        let (name, written) = self.classes.list[index];
        let is_standard = Some(name.span.source) == self.standard;
        let kind = if is_standard { ClassKind::Standard } else { ClassKind::Declared };
        let mut class = Class::new(name.value.clone(), kind, name.span);
        let named = self.plain_name(name);
        let parents = all(written.extends.iter().flat_map(|list| &list.0).map(|parent| {
            let found = self.classes.find(parent, self.incomplete, self.faults)?;
            let inherited = self.class(found, parent.span)?;
            class.take(&inherited, parent.span, self.faults)
        }));
        let own = self.declarations(&written.attributes, Role::Attribute);
        for declared in named.and(parents).and(own).filter(|_| !written.broken)? {
            let span = declared.name.span;
            let plain = Attribute::new(&declared.name.value, &declared.ty, index);
            limits::COLUMNS.check(plain.columns() as usize, declared.type_span, self.faults)?;
            let format = declared.stored.unwrap_or(plain.format);
            class.add(
                &Attribute { format, declared: Some(declared), ..plain },
                span,
                self.faults,
            )?;
        }
        class.lineage.push(index);
        if class.attributes.is_empty() {
            let message = format!("the vertex class `{}` has no `attributes`", name.value);
            self.faults.add(Code::Value, name.span, message);
            return None;
        }
        class.check_rust_names(self.faults)?;
        all(written.defaults.0.iter().map(|(name, value)| self.default(&mut class, name, value)))?;
        Some(class)
    }

    fn default(
        &mut self,
        class: &mut Class,
        name: &Name,
        written: &syntax::Spanned<syntax::OneOrMany<syntax::OneOrMany<f64>>>,
    ) -> Option<()> {
        let Some(attribute) = class.attributes.iter_mut().find(|a| a.name == name.value) else {
            let known = class.attributes.iter().map(|attribute| attribute.name.as_str());
            self.faults.unknown(Code::Undefined, name.at(), "attribute", known);
            return None;
        };
        let values: Vec<f64> =
            written.value.0.iter().flat_map(|column| &column.0).copied().collect();
        let Numeric { scalar, rows, .. } = attribute.numeric();
        let wanted = attribute.columns() as usize * usize::from(rows);
        let StorageFormat { kind, bits, .. } = attribute.format;
        let half = 2_f64.powi(i32::from(bits) - 1);
        let fits = |value: &f64| match kind {
            "sint" => value.fract() == 0.0 && (-half..half).contains(value),
            "uint" => value.fract() == 0.0 && (0.0..2.0 * half).contains(value),
            "unorm" => (0.0..=1.0).contains(value),
            "snorm" => (-1.0..=1.0).contains(value),
            _ if bits == 16 => !value.is_finite() || value.abs() < 65520.0,
            _ => true,
        };
        let (name, ty) = (&name.value, &attribute.ty);
        let message = if scalar == Scalar::Double {
            format!("`{name}` is a `{ty}`, and attributes of doubles cannot have defaults")
        } else if values.len() != wanted {
            format!(
                "`{name}` is a `{ty}`, so its default has {wanted} numbers, not {}",
                values.len()
            )
        } else if let Some(value) = values.iter().find(|value| !fits(value)) {
            format!(
                "`{name}` is a `{ty}` stored as `{}`, which cannot hold the default {value}",
                attribute.format
            )
        } else {
            attribute.default = Some(values);
            return Some(());
        };
        self.faults.add(Code::Value, written.span, message);
        None
    }
}
