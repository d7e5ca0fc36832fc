//! Variables and their parts, followed down to what is read or written.

use naga::Expression;

use super::memory::Data;
use super::textures::Textures;
use super::{Beyond, Ir, Lowered, Lowerer};
use crate::tree::{ExprId, ExprKind, Swizzle, Ty};
use crate::{Scalar, Value};

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub data: Data,
    /// The type of `data`, before any swizzle.
    pub ty: Ty,
    swizzle: Option<Swizzle>,
    /// Which samplers and images it holds, if any.
    pub textures: Option<Textures>,
}

#[derive(Clone, Copy)]
pub(super) enum Index {
    Known(u32),
    /// With its scalar type.
    Computed(Ir, Scalar),
}

impl Lowerer<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Lowered<Place> {
        let module = self.module;
        let expr = &module.exprs[id];
        let mut place = Place { data: Data::None, ty: expr.ty, swizzle: None, textures: None };
        match expr.kind {
            ExprKind::Variable(variable) if expr.constant.is_none() => {
                // An array without a size has got one since.
                place.ty = module.variables[variable].ty;
                place.data = self.home(variable)?;
                place.textures =
                    module.types.summary(place.ty).opaque.then(|| Textures::of(variable));
            }
            ExprKind::Field(whole, index) if expr.constant.is_none() => {
                place = self.field(whole, index)?
            }
            ExprKind::Index(whole, index) if expr.constant.is_none() => {
                let (whole, index) = (self.place(whole)?, self.index(index)?);
                place = self.element(whole, index)?;
            }
            ExprKind::Swizzle(vector, mut swizzle) if expr.constant.is_none() => {
                place = self.place(vector)?;
                if let Some(inner) = place.swizzle {
                    swizzle.components =
                        swizzle.components.map(|at| inner.components[usize::from(at)]);
                }
                place.swizzle = Some(swizzle);
            }
            ExprKind::Sequence(first, second) if module.types.summary(expr.ty).opaque => {
                self.evaluate(first)?;
                place = self.place(second)?;
            }
            _ => place.data = self.evaluate(id)?.map_or(Data::None, Data::Value),
        }
        Ok(place)
    }

    fn index(&mut self, id: ExprId) -> Lowered<Index> {
        if let Some(known) = self.module.constant_integer(id) {
            return Ok(Index::Known(known as u32));
        }
        let scalar = if self.module.exprs[id].ty == Ty::INT { Scalar::Int } else { Scalar::Uint };
        let mut index = self.value(id)?;
        // A variable that never changes is lowered as its value. naga would refuse a literal that is
        // out of range, where GLSL allows it in code that never runs.
        if matches!(self.code.function.expressions[index], Expression::Literal(_)) {
            index = self.code.cast(index, scalar);
        }
        Ok(Index::Computed(index, scalar))
    }

    fn field(&mut self, whole: ExprId, index: u32) -> Lowered<Place> {
        let (module, mut place) = (self.module, self.place(whole)?);
        let Ty::Struct(id) = place.ty else { return Ok(place) };
        place.ty = module.types[id].fields[index as usize].ty;
        place.textures = place.textures.map(|textures| textures.field(module, id, index));
        place.data = self
            .member_index(id, index)
            .map_or(Data::None, |at| self.access(place.data, Index::Known(at)));
        if module.types[id].is_block
            && let Data::Pointer(_, form) = &mut place.data
            && let Some(root) =
                module.root(whole).filter(|&root| module.variables[root].storage.is_resource())
        {
            *form = self.member_form(root, id, index);
        }
        Ok(place)
    }

    fn element(&mut self, mut place: Place, mut index: Index) -> Lowered<Place> {
        if let Some(swizzle) = place.swizzle.take() {
            index = match index {
                Index::Known(at) => Index::Known(swizzle.components[at as usize].into()),
                Index::Computed(at, _) => {
                    let components = swizzle.components.map(|at| Value::Uint(at.into()));
                    let table =
                        self.spell_constant(Ty::vector(Scalar::Uint, 4), &components, false);
                    Index::Computed(self.code.element(table, at), Scalar::Uint)
                }
            };
        }
        if let (Ty::Numeric(matrix), Data::Pointer(pointer, form)) = (place.ty, &mut place.data) {
            if matrix.is_matrix() && form.is_row_major() {
                place.data = Data::Value(self.load(*pointer, place.ty, *form)?);
            } else {
                // Only whole scalars are atomic.
                form.atomic = false;
            }
        }
        let length = self.module.types.count(place.ty).unwrap_or(1);
        place.textures =
            place.textures.map(|textures| self.texture_element(textures, length, index));
        place.ty = self.module.types.part_type(place.ty, 0);
        place.data = self.access(place.data, index);
        Ok(place)
    }

    pub(super) fn access_at(&mut self, base: Ir, index: Index) -> Ir {
        match index {
            Index::Known(index) => self.code.part(base, index),
            Index::Computed(index, _) => self.code.element(base, index),
        }
    }

    fn access(&mut self, data: Data, index: Index) -> Data {
        match data {
            Data::None => Data::None,
            Data::Value(value) => Data::Value(self.access_at(value, index)),
            Data::Pointer(pointer, form) => Data::Pointer(self.access_at(pointer, index), form),
        }
    }

    pub(super) fn read(&mut self, place: Place) -> Lowered<Option<Ir>> {
        let whole = match place.data {
            Data::None => return Ok(None),
            Data::Value(value) => value,
            // Naming an array without a length, as in `a;`, reads nothing.
            Data::Pointer(..) if self.module.types.summary(place.ty).unsized_array => {
                return Ok(None);
            }
            Data::Pointer(pointer, form) => self.load(pointer, place.ty, form)?,
        };
        Ok(Some(place.swizzle.map_or(whole, |swizzle| self.code.pick(whole, swizzle.picked()))))
    }

    pub(super) fn write(&mut self, place: Place, value: Ir) -> Lowered<()> {
        // The checker lets only a column of a row-major matrix come this far without a pointer.
        let Data::Pointer(pointer, mut form) = place.data else { return Err(Beyond::Block.into()) };
        let Some(swizzle) = place.swizzle else {
            return self.store(pointer, place.ty, form, value);
        };
        form.atomic = false;
        for (from, &to) in (0..).zip(swizzle.picked()) {
            let component = if swizzle.length == 1 { value } else { self.code.part(value, from) };
            let target = self.code.part(pointer, to.into());
            self.store(target, self.module.types.part_type(place.ty, 0), form, component)?;
        }
        Ok(())
    }
}
