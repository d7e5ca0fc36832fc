//! Built-in variables: each is made when first named, and a few may be redeclared.

use crate::builtins::{OPEN_ARRAY_LENGTH, VariableRow};
use crate::check::Checker;
use crate::check::scope::Entity;
use crate::language::features;
use crate::language::names::{Predefined, Symbol};
use crate::language::words::Keyword;
use crate::parse::syntax::{Block, Name};
use crate::tree::{
    Expr, ExprKind, Field, Item, Keywords, LayoutKey, Qualifiers, Storage, Ty, Variable, VariableId,
};
use crate::{Code, Span, Stage, Value};

const PER_VERTEX: [(&str, &str); 4] = [
    ("gl_Position", "vec4"),
    ("gl_PointSize", "float"),
    ("gl_ClipDistance", "float[]"),
    ("gl_CullDistance", "float[]"),
];
const DEPTH_RANGE: [(&str, &str); 3] = [("near", "float"), ("far", "float"), ("diff", "float")];

impl Checker<'_> {
    /// What a name means, making the built-in variable or the caller's constant if it is one.
    pub(in crate::check) fn look_up(&mut self, name: Name) -> Entity {
        let entity = self.scopes.get(name.symbol);
        if entity != Entity::Nothing {
            return entity;
        }
        let rows = name.symbol.predefined().map_or(&[][..], |known| &known.variables);
        let given = self.constants.iter().find(|(known, _)| known == self.text(name.symbol));
        let made = match given {
            _ if !rows.is_empty() => self.make_builtin(name, rows),
            Some(&(_, value)) => Some(self.make_constant(name, value)),
            None => return Entity::Nothing,
        };
        let Some(id) = made else { return Entity::Faulty };
        self.scopes.set_outermost(name.symbol, Entity::Variable(id));
        Entity::Variable(id)
    }

    fn make_constant(&mut self, name: Name, value: Value) -> VariableId {
        let qualifiers =
            Qualifiers { keywords: Keywords::NONE.with(Keyword::Const), ..Qualifiers::default() };
        let (ty, constant) = (Ty::vector(value.scalar(), 1), Some(self.store(&[value])));
        let initialiser = Some(self.module.exprs.add(Expr {
            kind: ExprKind::Literal,
            ty,
            span: name.span,
            constant,
        }));
        let variable = Variable::new(name.symbol, name.span, ty, Storage::Private, qualifiers);
        let id = self.module.variables.add(Variable { constant, initialiser, ..variable });
        self.module.items.insert(0, Item::Variable(id));
        id
    }

    fn available_row(&self, rows: &[&'static VariableRow]) -> Option<&'static VariableRow> {
        rows.iter()
            .copied()
            .find(|row| row.stages.has(self.module.language.stage) && self.has(row.feature))
    }

    fn make_builtin(&mut self, name: Name, rows: &[&'static VariableRow]) -> Option<VariableId> {
        let (stage, text) = (self.module.language.stage, self.text(name.symbol).to_owned());
        let Some(row) =
            self.available_row(rows).or(rows.iter().copied().find(|row| row.stages.has(stage)))
        else {
            let stages = rows.iter().fold(rows[0].stages, |all, row| all.or(row.stages));
            self.error_once(
                Code::Unavailable,
                name.span,
                format!("`{text}` is not available in a {stage} stage"),
            )?
            .help(stages.advice());
            return None;
        };
        self.require(row.feature, name.span, || format!("`{text}`")).then_some(())?;
        let ty = self.builtin_type(row.ty, name.span);
        let mut variable =
            Variable::new(name.symbol, name.span, ty, row.storage, Qualifiers::default());
        variable.builtin = true;
        if row.storage == Storage::Private {
            let limit = row.value(&text, self.module.language.version);
            let values: Vec<Value> = match (limit, self.module.input_layout.workgroup()) {
                (Some(values), _) => values.map(Value::Int).collect(),
                (None, Some(size)) => size.map(Value::Uint).to_vec(),
                (None, None) => {
                    self.error(
                        Code::Layout,
                        name.span,
                        format!("`{text}` needs `layout(local_size_x = …) in;` before it"),
                    );
                    return None;
                }
            };
            variable.constant = Some(self.store(&values));
            variable.qualifiers.keywords = Keywords::NONE.with(Keyword::Const);
        } else if !row.ty.starts_with("gl_PerVertex")
            && matches!(stage, Stage::TessControl | Stage::TessEvaluation)
        {
            variable.qualifiers.keywords = Keywords::NONE.with(Keyword::Patch);
        }
        let id = self.module.variables.add(variable);
        self.size_per_vertex(id, name.span);
        Some(id)
    }

    pub(in crate::check) fn builtin_type(&mut self, written: &str, span: Span) -> Ty {
        if let Some((element, length)) =
            written.strip_suffix(']').and_then(|rest| rest.split_once('['))
        {
            let element = self.builtin_type(element, span);
            return self.module.types.array(element, length.parse().ok());
        }
        if let Some(ty) = Ty::from_name(written) {
            return ty;
        }
        let is_block = written == "gl_PerVertex";
        let fields = self.builtin_fields(if is_block { &PER_VERTEX } else { &DEPTH_RANGE }, span);
        let (name, types) = (self.module.names.intern(written), &mut self.module.types);
        let known = types
            .structs
            .iter()
            .find(|(_, known)| known.name == name && !is_block)
            .map(|(id, _)| id);
        Ty::Struct(known.unwrap_or_else(|| types.add_struct(name, span, fields, is_block)))
    }

    /// The fields that this version has.
    fn builtin_fields(&mut self, all: &[(&str, &str)], span: Span) -> Vec<Field> {
        let mut fields = Vec::new();
        for &(name, ty) in all {
            let rows = Predefined::find(name).map_or(&[][..], |known| &known.variables);
            // ES has `gl_PointSize` only in the vertex stage.
            let stage = if self.module.language.stage == Stage::Vertex {
                Stage::Vertex
            } else {
                Stage::Geometry
            };
            let exists = |row: &&VariableRow| row.stages.has(stage) && self.has(row.feature);
            if rows.is_empty() || rows.iter().any(exists) {
                let (name, ty) = (self.module.names.intern(name), self.builtin_type(ty, span));
                fields.push(Field {
                    name,
                    span,
                    ty,
                    qualifiers: Qualifiers::default(),
                    length_name: None,
                    indexed: 0,
                });
            }
        }
        fields
    }

    /// Acts on a declaration of one of the built-ins that allow it. False for any other.
    pub(super) fn redeclare_builtin(&mut self, new: &Variable) -> bool {
        let keys: &[LayoutKey] = match self.text(new.name) {
            "gl_FragCoord" => &[LayoutKey::OriginUpperLeft, LayoutKey::PixelCenterInteger],
            "gl_FragDepth" => &[LayoutKey::Depth],
            "gl_ClipDistance" | "gl_CullDistance" => &[
                LayoutKey::XfbBuffer,
                LayoutKey::XfbOffset,
                LayoutKey::XfbStride,
                LayoutKey::Stream,
            ],
            _ => return false,
        };
        let name = Name { symbol: new.name, span: new.span };
        let again = self.scopes.get_here(name.symbol) != Entity::Nothing;
        let entity = self.look_up(name);
        let Entity::Variable(id) = entity else { return entity != Entity::Withdrawn };
        let feature = if keys == [LayoutKey::Depth] {
            features::CONSERVATIVE_DEPTH
        } else {
            features::DESKTOP_SYNTAX
        };
        self.require(feature, name.span, || "redeclaring this built-in");
        let (old, types) = (&self.module.variables[id], &self.module.types);
        let words = |variable: &Variable| {
            keys.iter().map(|&key| variable.qualifiers.layout.word(key)).collect::<Vec<_>>()
        };
        let resized = types
            .as_array(old.ty)
            .zip(types.as_array(new.ty))
            .filter(|(old, new)| old.0 == new.0 && (old.1.is_none() || new.1.is_none()));
        let fault = match () {
            () if new.storage != old.storage
                || new.qualifiers.keywords.has_any(Keywords::SAMPLING) =>
            {
                "with other qualifiers"
            }
            () if (new.ty != old.ty || old.ty.is_array()) && resized.is_none() => {
                "with another type or a second size"
            }
            () if new.qualifiers.layout.0.iter().any(|item| !keys.contains(&item.key)) => {
                "with this layout"
            }
            () if again && words(old) != words(new) => "with two different layouts",
            () if old.mentioned && !again && !old.ty.is_array() => "after it is used",
            () if types.count(new.ty).is_some_and(|length| length > OPEN_ARRAY_LENGTH) => {
                "with over 8 elements"
            }
            () => "",
        };
        if !fault.is_empty() {
            self.error(
                Code::Redeclared,
                name.span,
                format!("`{}` cannot be redeclared {fault}", self.text(name.symbol)),
            );
            return true;
        }
        if let Some(((_, None), (_, length))) = resized {
            self.give_size(id, length, name.span);
        }
        let qualifiers = &mut self.module.variables[id].qualifiers;
        qualifiers.keywords = qualifiers.keywords.or(new.qualifiers.keywords);
        qualifiers.layout = new.qualifiers.layout.clone();
        self.scopes.set(name, Entity::Variable(id));
        true
    }

    pub(super) fn redeclare_per_vertex(
        &mut self,
        written: &Block,
        fields: Vec<Field>,
        storage: Storage,
    ) {
        let (span, stage) = (written.name.span, self.module.language.stage);
        let all = self.builtin_fields(&PER_VERTEX, span);
        let array = if storage == Storage::In { "gl_in" } else { "gl_out" };
        let array = (stage == Stage::TessControl || storage == Storage::In)
            .then(|| self.module.names.intern(array));
        let instance = written.instance.as_ref();
        let bound: Vec<Symbol> =
            array.map_or_else(|| all.iter().map(|field| field.name).collect(), |name| vec![name]);
        let types = &self.module.types;
        let known = |field: &Field| {
            let same = |own: &Field| {
                own.ty == field.ty
                    || (own.ty.is_array()
                        && types.as_array(field.ty).is_some_and(|(element, length)| {
                            element == Ty::FLOAT && length <= Some(OPEN_ARRAY_LENGTH)
                        }))
            };
            all.iter().any(|own| own.name == field.name && same(own))
        };
        let fault = match () {
            () if matches!(stage, Stage::Fragment | Stage::Compute) => "in this stage".to_owned(),
            () if instance.map(|it| (it.name.symbol, it.sizes.len()))
                != array.map(|name| (name, 1)) =>
            {
                match array {
                    Some(name) => format!("except as `{}[]`", self.text(name)),
                    None => "with an instance name here".to_owned(),
                }
            }
            () if !fields.iter().all(known) => "with members that it does not have".to_owned(),
            () if bound.iter().any(|&name| self.scopes.get(name) != Entity::Nothing) => {
                "twice, or after it is used".to_owned()
            }
            () => String::new(),
        };
        if !fault.is_empty() {
            self.error(
                Code::Redeclared,
                span,
                format!("`gl_PerVertex` cannot be redeclared {fault}"),
            );
            return;
        }
        let Some(instance) = instance else {
            for field in fields {
                let name = Name { symbol: field.name, span: field.span };
                if let Entity::Variable(id) = self.look_up(name) {
                    let variable = &mut self.module.variables[id];
                    (variable.ty, variable.qualifiers) = (field.ty, field.qualifiers);
                }
            }
            // The members that were left out no longer exist.
            for name in bound {
                if self.scopes.get(name) == Entity::Nothing {
                    self.scopes.set_outermost(name, Entity::Withdrawn);
                }
            }
            return;
        };
        // The printer leaves the redeclaration out, so code must not rely on its sizes.
        let fields = if self.module.language.strict { fields } else { all };
        let block =
            Ty::Struct(self.module.types.add_struct(Symbol::PER_VERTEX, span, fields, true));
        let ty = self.declared_type((block, None), instance).0;
        let variable =
            Variable::new(instance.name.symbol, span, ty, storage, Qualifiers::default());
        let id = self.module.variables.add(Variable { builtin: true, ..variable });
        self.size_per_vertex(id, span);
        self.scopes.set(instance.name, Entity::Variable(id));
    }
}
