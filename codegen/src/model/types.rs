//! A type as the author wrote it, such as `"flat vec4"` or `"light[MAX_LIGHTS]"`, in; a checked
//! [`Declaration`] out.

use defshader_glsl::{ImageFormat, OpaqueKind, Scalar, Span, Type, Value, glsl_name_for};

use super::Resolver;
use super::format::StorageFormat;
use crate::diagnostic::Code;
use crate::limits;
use crate::syntax::{Entries, Name};

/// A name with a type: an attribute, field, uniform or output.
#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub name: Name,
    pub ty: Type,
    pub type_span: Span,
    /// In the order that every GLSL version accepts.
    pub qualifiers: Vec<(Qualifier, &'static str)>,
    /// An attribute's storage format, if it names one.
    pub stored: Option<StorageFormat>,
    /// The constant that is written as the outermost array's length.
    pub length_name: Option<String>,
}

impl Declaration {
    pub fn qualifier(&self, kind: Qualifier) -> Option<&'static str> {
        self.qualifiers.iter().find(|(known, _)| *known == kind).map(|&(_, word)| word)
    }
}

/// The kinds of qualifier, in the order in which they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Qualifier {
    ImageFormat,
    MatrixOrder,
    Invariance,
    Interpolation,
    Auxiliary,
    Memory,
    Precision,
}

const QUALIFIERS: [(Qualifier, &[&str]); 6] = [
    (Qualifier::MatrixOrder, &["row_major", "column_major"]),
    (Qualifier::Invariance, &["precise", "invariant"]),
    (Qualifier::Interpolation, &["flat", "smooth", "noperspective"]),
    (Qualifier::Auxiliary, &["centroid", "sample", "patch"]),
    (Qualifier::Memory, &["coherent", "volatile", "restrict", "readonly", "writeonly"]),
    (Qualifier::Precision, &["highp", "mediump", "lowp"]),
];

/// Where a type stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Attribute,
    StructField,
    BlockField,
    BufferField { last: bool },
    Uniform,
    Varying,
    Color,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Attribute => "an attribute",
            Self::StructField => "a struct's field",
            Self::BlockField => "a block's field",
            Self::BufferField { .. } => "a buffer's field",
            Self::Uniform => "a uniform",
            Self::Varying => "an output",
            Self::Color => "a fragment output",
        }
    }

    fn allows(self, qualifier: Qualifier, ty: &Type) -> bool {
        let image = matches!(ty.element(), Type::Opaque(o) if o.kind == OpaqueKind::Image);
        let in_buffer = matches!(self, Self::BufferField { .. });
        match qualifier {
            Qualifier::ImageFormat => self == Self::Uniform && image,
            Qualifier::Memory => in_buffer || (self == Self::Uniform && image),
            Qualifier::MatrixOrder => in_buffer || self == Self::BlockField,
            Qualifier::Invariance => matches!(self, Self::Varying | Self::Color),
            Qualifier::Interpolation | Qualifier::Auxiliary => self == Self::Varying,
            Qualifier::Precision => true,
        }
    }

    /// What in `ty` cannot stand here, if anything.
    fn objection(self, ty: &Type) -> Option<&'static str> {
        let has_scalar =
            |scalar| any_leaf(ty, &|t| matches!(t, Type::Numeric(n) if n.scalar == scalar));
        let passed = matches!(self, Self::Attribute | Self::Varying | Self::Color);
        let mut lengths = lengths(ty);
        if self == (Self::BufferField { last: true }) {
            lengths.next();
        }
        match (self, ty.element()) {
            _ if lengths.any(|length| length.is_none()) => {
                Some("an array without a length, which only a buffer's last field may be")
            }
            (_, Type::AtomicCounter) => Some("an atomic counter; use a buffer's `uint` instead"),
            (Self::Uniform | Self::StructField, _) => None,
            _ if holds_opaque(ty) => Some("a sampler or image, which belongs in `uniforms`"),
            _ if passed && has_scalar(Scalar::Bool) => Some("a `bool`; use `int` or `float`"),
            (Self::Attribute | Self::Color, Type::Struct(_)) => Some("a struct"),
            (Self::Color, Type::Numeric(n)) if n.is_matrix() => Some("a matrix"),
            (Self::Color, _) if has_scalar(Scalar::Double) => Some("a `double`"),
            _ => None,
        }
    }
}

/// Whether `test` holds for some scalar, vector, matrix or sampler inside the type.
pub(crate) fn any_leaf(ty: &Type, test: &dyn Fn(&Type) -> bool) -> bool {
    match ty.element() {
        Type::Struct(declared) => declared.fields.iter().any(|(_, field)| any_leaf(field, test)),
        leaf => test(leaf),
    }
}

pub(crate) fn holds_opaque(ty: &Type) -> bool {
    any_leaf(ty, &|leaf| !matches!(leaf, Type::Numeric(_)))
}

/// The length of each array dimension, outermost first.
pub(crate) fn lengths(mut ty: &Type) -> impl Iterator<Item = Option<u32>> {
    std::iter::from_fn(move || {
        let Type::Array(element, length) = ty else { return None };
        ty = element;
        Some(*length)
    })
}

/// How many of [`Type::element`] the type holds, saturating.
pub(crate) fn element_count(ty: &Type) -> u32 {
    lengths(ty).fold(1, |count, length| count.saturating_mul(length.unwrap_or(1)))
}

impl Resolver<'_> {
    /// All of a table's declarations, or `None` if one is faulty. Each fault is reported.
    pub(super) fn declarations(
        &mut self,
        table: &Entries<Name>,
        role: Role,
    ) -> Option<Vec<Declaration>> {
        let declare = |(index, (name, written))| {
            let role = match role {
                Role::BufferField { .. } => Role::BufferField { last: index + 1 == table.0.len() },
                other => other,
            };
            self.declaration(name, written, role)
        };
        super::all(table.0.iter().map(|(name, written)| (name, written)).enumerate().map(declare))
    }

    fn declaration(&mut self, name: &Name, written: &Name, role: Role) -> Option<Declaration> {
        let mut named = self.glsl_name(name);
        if role != Role::StructField && self.constants.contains_key(name.value.as_str()) {
            self.faults.add(
                Code::Duplicate,
                name.span,
                format!("`{}` is also a constant, which this would hide", name.value),
            );
            named = None;
        }
        let (span, text) = written.at();
        let (words, mut suffix) = text.split_at(text.find('[').unwrap_or(text.len()));
        // `layout(rgba8)` and plain `rgba8` mean the same.
        let mut words: Vec<&str> = (words.split(|c: char| c.is_whitespace() || "(,)".contains(c)))
            .filter(|&word| !word.is_empty() && word != "layout")
            .collect();
        let Some(base) = words.pop() else { return self.malformed(written) };
        if text.contains(['=', ';']) {
            return self.malformed(written);
        }
        let qualifiers: Option<Vec<_>> =
            words.iter().map(|word| self.qualifier(word, span)).collect();
        let mut qualifiers = qualifiers?;
        let (mut ty, stored) = self.base_type(base, span, role)?;

        let mut sizes = Vec::new();
        while !suffix.is_empty() {
            let inside = suffix.strip_prefix('[').and_then(|rest| rest.split_once(']'));
            let Some((size, rest)) = inside else { return self.malformed(written) };
            sizes.push(size.trim());
            suffix = rest.trim_start();
        }
        limits::DIMENSIONS.check(sizes.len(), span, self.faults)?;
        for &size in sizes.iter().rev() {
            let length = if size.is_empty() { None } else { Some(self.count(size, span)?) };
            ty = Type::Array(Box::new(ty), length);
        }
        limits::ARRAY_LENGTH.check(element_count(&ty) as usize, span, self.faults)?;

        qualifiers.sort_by_key(|&(kind, _)| kind);
        let stray = qualifiers.iter().find(|&&(kind, _)| !role.allows(kind, &ty));
        let objection = match (stray, role.objection(&ty)) {
            (Some((_, word)), _) => {
                format!("`{word}` does not apply to {} of type `{ty}`", role.noun())
            }
            (_, Some(what)) => {
                format!("`{}` has type `{ty}`, but {} cannot hold {what}", name.value, role.noun())
            }
            (None, None) => {
                let constant = sizes.first().filter(|size| self.constants.contains_key(**size));
                let length_name = constant.map(|&size| size.to_owned());
                let name = named.map(|()| name.clone())?;
                return Some(Declaration {
                    name,
                    ty,
                    type_span: span,
                    qualifiers,
                    stored,
                    length_name,
                });
            }
        };
        self.faults.add(Code::Type, span, objection);
        None
    }

    fn malformed<T>(&mut self, written: &Name) -> Option<T> {
        let fault =
            self.faults.add(Code::Type, written.span, format!("`{}` is not a type", written.value));
        fault.help("a type is written as in GLSL: \"vec3\", \"flat int\", \"light[4]\"");
        None
    }

    fn qualifier(&mut self, word: &str, span: Span) -> Option<(Qualifier, &'static str)> {
        let known =
            QUALIFIERS.iter().flat_map(|&(kind, words)| words.iter().map(move |&w| (kind, w)));
        let format =
            ImageFormat::from_name(word).map(|format| (Qualifier::ImageFormat, format.name()));
        let found = known.clone().find(|&(_, known)| known == word).or(format);
        if found.is_none() {
            self.faults.unknown(Code::Type, (span, word), "qualifier", known.map(|(_, word)| word));
        }
        found
    }

    fn base_type(
        &mut self,
        name: &str,
        span: Span,
        role: Role,
    ) -> Option<(Type, Option<StorageFormat>)> {
        if let Some(ty) = Type::from_name(name) {
            return Some((ty, None));
        }
        if let Some(index) = self.structs.index(name) {
            return Some((self.struct_type(index, span)?, None));
        }
        let stored = StorageFormat::from_name(name);
        if let Some(stored) = stored.filter(|_| role == Role::Attribute) {
            return Some((Type::Numeric(stored.seen_as()), Some(stored)));
        }
        let instead = stored.map(|stored| stored.seen_as().to_string());
        if let Some(instead) = instead {
            let message = format!("`{name}` is a storage format, which only an attribute can have");
            self.faults.add(Code::Type, span, message).help(format!("write `{instead}`"));
        } else if let Some(glsl) = glsl_name_for(name).filter(|n| Type::from_name(n).is_some()) {
            let fault = self.faults.add(Code::Type, span, format!("unknown type `{name}`"));
            fault.help(format!("GLSL calls it `{glsl}`"));
        } else if !self.incomplete {
            let mut known = Type::names();
            if role == Role::Attribute {
                known.extend(StorageFormat::names());
            }
            let known = known.iter().map(String::as_str).chain(self.structs.names());
            self.faults.unknown(Code::Type, (span, name), "type", known);
        }
        None
    }

    /// The positive integer that integers and constants joined by `+`, `-` and `*` give.
    pub(super) fn count(&mut self, text: &str, span: Span) -> Option<u32> {
        let mut sum = 0_i64;
        for signed in text.split('+') {
            for (index, term) in signed.split('-').enumerate() {
                let mut product = if index == 0 { 1_i64 } else { -1 };
                for factor in term.split('*') {
                    product = product.saturating_mul(self.factor(factor.trim(), text, span)?);
                }
                sum = sum.saturating_add(product);
            }
        }
        if sum < 1 {
            self.faults.add(
                Code::Type,
                span,
                format!("the size `{text}` must be positive, but is {sum}"),
            );
            return None;
        }
        Some(u32::try_from(sum).unwrap_or(u32::MAX))
    }

    fn factor(&mut self, factor: &str, whole: &str, span: Span) -> Option<i64> {
        let is_word =
            !factor.is_empty() && factor.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        let is_name = is_word && !factor.starts_with(|c: char| c.is_ascii_digit());
        match self.constants.get(factor) {
            Some(&Value::Int(value)) => return Some(value.into()),
            Some(&Value::Uint(value)) => return Some(value.into()),
            Some(_) => {
                self.faults.add(Code::Type, span, format!("the size `{factor}` is not an integer"));
            }
            None if is_word && factor.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Some(factor.parse().unwrap_or(i64::MAX));
            }
            None if is_name && self.incomplete => {}
            None if is_name => {
                let known = self.constants.keys().copied();
                let fault = self.faults.unknown(Code::Undefined, (span, factor), "constant", known);
                if self.option_names.contains(factor) {
                    fault.help(format!("`{factor}` is an option, and all variants share these sizes; write the largest"));
                }
            }
            None => {
                let fault = self.faults.add(Code::Type, span, format!("`{whole}` is not a size"));
                fault.help("a size is a positive integer, a constant, or several joined by `+`, `-` and `*`");
            }
        }
        None
    }
}
