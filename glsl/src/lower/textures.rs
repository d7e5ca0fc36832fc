//! Samplers and images, which naga keeps outside structs, and splits into an image and a sampler.
//!
//! A variable's textures are numbered as leaves: one for each opaque field, however many arrays lie
//! around it. A leaf inside arrays is one binding array, with the indices flattened.

use naga::{
    AddressSpace, BinaryOperator, Expression, GlobalVariable, Handle, ImageClass, ImageDimension,
    StorageAccess, StorageFormat, TypeInner,
};

use super::places::Index;
use super::types::{array_size, scalar};
use super::{Beyond, Ir, Lowered, Lowerer};
use crate::language::words::Keyword;
use crate::tree::{LayoutKey, Module, StructId, Ty, Variable, VariableId};
use crate::{Dimension, Opaque, OpaqueKind, Scalar};

/// The textures in some part of a variable.
#[derive(Clone, Copy)]
pub(super) struct Textures {
    variable: VariableId,
    first_leaf: u32,
    /// The flattened index in the arrays passed so far.
    index: Index,
}

/// Where a leaf comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// An image, its sampler unless it is a storage image, and whether both are binding arrays.
    Global(Handle<GlobalVariable>, Option<Handle<GlobalVariable>>, bool),
    /// The first of its function's arguments: an image and a sampler for each element.
    Arguments(u32),
}

pub(super) struct Leaf {
    pub ty: Ty,
    pub count: u32,
    path: String,
}

impl Textures {
    pub fn of(variable: VariableId) -> Self {
        Self { variable, first_leaf: 0, index: Index::Known(0) }
    }

    pub fn field(self, module: &Module, owner: StructId, index: u32) -> Self {
        let before = module.types[owner].fields[..index as usize].iter();
        Self {
            first_leaf: self.first_leaf
                + before.map(|field| module.types.summary(field.ty).opaque_fields).sum::<u32>(),
            ..self
        }
    }

    pub fn leaf(self, offset: u32) -> Self {
        Self { first_leaf: self.first_leaf + offset, ..self }
    }
}

pub(super) fn leaves(module: &Module, ty: Ty) -> Vec<Leaf> {
    match ty {
        _ if !module.types.summary(ty).opaque => Vec::new(),
        Ty::Array(id) => {
            let array = module.types[id];
            let repeated =
                |leaf: Leaf| Leaf { count: leaf.count * array.length.unwrap_or(1), ..leaf };
            leaves(module, array.element).into_iter().map(repeated).collect()
        }
        Ty::Struct(id) => (module.types[id].fields.iter())
            .flat_map(|field| {
                let inside = |leaf: Leaf| Leaf {
                    path: format!("_{}{}", &module.names[field.name], leaf.path),
                    ..leaf
                };
                leaves(module, field.ty).into_iter().map(inside)
            })
            .collect(),
        _ => vec![Leaf { ty, count: 1, path: String::new() }],
    }
}

impl Lowerer<'_> {
    pub(super) fn texture_element(
        &mut self,
        textures: Textures,
        length: u32,
        index: Index,
    ) -> Textures {
        let index = match (textures.index, index) {
            (Index::Known(outer), Index::Known(inner)) => Index::Known(outer * length + inner),
            (Index::Known(0), inner) => inner,
            (outer, inner) => {
                let [outer, length, inner] =
                    [outer, Index::Known(length), inner].map(|index| match index {
                        Index::Known(known) => self.code.uint(known),
                        Index::Computed(index, Scalar::Uint) => index,
                        Index::Computed(index, _) => self.code.cast(index, Scalar::Uint),
                    });
                let start = self.code.binary(BinaryOperator::Multiply, outer, length);
                Index::Computed(self.code.binary(BinaryOperator::Add, start, inner), Scalar::Uint)
            }
        };
        Textures { index, ..textures }
    }

    /// The image and the sampler of one texture. A storage image stands in for its own sampler.
    pub(super) fn texture(&mut self, textures: Textures) -> Lowered<[Ir; 2]> {
        let key = (textures.variable, textures.first_leaf);
        if !self.textures.contains_key(&key) {
            self.make_textures(textures.variable)?;
        }
        Ok(match (self.textures[&key], textures.index) {
            (Source::Global(image, sampler, is_array), index) => [image, sampler.unwrap_or(image)]
                .map(|global| {
                    let whole = self.code.add(Expression::GlobalVariable(global));
                    if is_array { self.access_at(whole, index) } else { whole }
                }),
            (Source::Arguments(first), Index::Known(index)) => [0, 1]
                .map(|half| self.code.add(Expression::FunctionArgument(first + index * 2 + half))),
            (Source::Arguments(_), Index::Computed(..)) => return Err(Beyond::Parameter.into()),
        })
    }

    fn make_textures(&mut self, id: VariableId) -> Lowered<()> {
        let (module, variable) = (self.module, &self.module.variables[id]);
        for (number, leaf) in (0..).zip(leaves(module, variable.ty)) {
            let (name, is_array) =
                (format!("{}{}", &module.names[variable.name], leaf.path), leaf.count > 1);
            let (image, sampler) = self.texture_types(leaf.ty, variable)?;
            let mut global = |name, base| {
                let size = array_size(Some(leaf.count));
                let ty = if is_array {
                    self.add_type(None, TypeInner::BindingArray { base, size })
                } else {
                    base
                };
                self.add_global(name, AddressSpace::Handle, ty)
            };
            let image = global(name.clone(), image);
            let sampler = sampler.map(|sampler| global(name + "_sampler", sampler));
            self.textures.insert((id, number), Source::Global(image, sampler, is_array));
        }
        Ok(())
    }

    pub(super) fn texture_types(
        &mut self,
        ty: Ty,
        variable: &Variable,
    ) -> Lowered<(Handle<naga::Type>, Option<Handle<naga::Type>>)> {
        let Ty::Opaque(Opaque { kind, scalar: texel, dimension, arrayed }) = ty else {
            return Err(Beyond::Counter.into());
        };
        let dim = match (dimension, kind) {
            (Dimension::Buffer, _)
            | (Dimension::Cube | Dimension::D2Multisample, OpaqueKind::Image) => {
                return Err(Beyond::Texture.into());
            }
            (Dimension::D1, _) => ImageDimension::D1,
            (Dimension::D3, _) => ImageDimension::D3,
            (Dimension::Cube, _) => ImageDimension::Cube,
            _ => ImageDimension::D2,
        };
        let class = match kind {
            OpaqueKind::Sampler => ImageClass::Sampled {
                kind: scalar(texel).kind,
                multi: dimension == Dimension::D2Multisample,
            },
            OpaqueKind::Shadow => ImageClass::Depth { multi: false },
            OpaqueKind::Image => {
                let mut access = StorageAccess::empty();
                access.set(StorageAccess::LOAD, !variable.has(Keyword::WriteOnly));
                access.set(StorageAccess::STORE, !variable.has(Keyword::ReadOnly));
                let format =
                    variable.qualifiers.layout.word(LayoutKey::Format).and_then(storage_format);
                ImageClass::Storage { format: format.ok_or(Beyond::Texture)?, access }
            }
        };
        let image = self.add_type(None, TypeInner::Image { dim, arrayed, class });
        let comparison = kind == OpaqueKind::Shadow;
        Ok((
            image,
            (kind != OpaqueKind::Image)
                .then(|| self.add_type(None, TypeInner::Sampler { comparison })),
        ))
    }
}

fn storage_format(name: &str) -> Option<StorageFormat> {
    use StorageFormat::*;
    let (channels, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let by_channels = match rest {
        "8" => [R8Unorm, Rg8Unorm, Rgba8Unorm],
        "8_snorm" => [R8Snorm, Rg8Snorm, Rgba8Snorm],
        "8i" => [R8Sint, Rg8Sint, Rgba8Sint],
        "8ui" => [R8Uint, Rg8Uint, Rgba8Uint],
        "16" => [R16Unorm, Rg16Unorm, Rgba16Unorm],
        "16_snorm" => [R16Snorm, Rg16Snorm, Rgba16Snorm],
        "16i" => [R16Sint, Rg16Sint, Rgba16Sint],
        "16ui" => [R16Uint, Rg16Uint, Rgba16Uint],
        "16f" => [R16Float, Rg16Float, Rgba16Float],
        "32i" => [R32Sint, Rg32Sint, Rgba32Sint],
        "32ui" => [R32Uint, Rg32Uint, Rgba32Uint],
        "32f" => [R32Float, Rg32Float, Rgba32Float],
        "10_a2" => [Rgb10a2Unorm; 3],
        "10_a2ui" => [Rgb10a2Uint; 3],
        _ => [Rg11b10Ufloat; 3],
    };
    Some(by_channels[channels.len().min(3) - 1])
}
