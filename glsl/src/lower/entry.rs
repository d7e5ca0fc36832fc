//! The entry point: it copies the inputs in, runs the initialisers and `main`, and returns the outputs.

use naga::{
    Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, Expression, Interpolation, Sampling,
    Statement, StructMember, TypeInner,
};

use super::memory::Data;
use super::{Beyond, Ir, Lowered, Lowerer};
use crate::language::words::Keyword;
use crate::tree::{FunctionId, Item, LayoutKey, Qualifiers, Storage, Ty, Variable, VariableId};
use crate::{Numeric, Scalar, Stage, Type};

const LOCATIONS: usize = 256;

/// A value that crosses the entry point.
struct Slot {
    pointer: Ir,
    /// The type behind the pointer, and the one that naga wants.
    types: [Ty; 2],
    binding: Binding,
}

impl Lowerer<'_> {
    pub(super) fn entry_point(
        &mut self,
        main: FunctionId,
        stage: naga::ShaderStage,
    ) -> Lowered<()> {
        let module = self.module;
        for Slot { pointer, types, binding } in self.slots(Storage::In)? {
            let position = self.code.function.arguments.len() as u32;
            let argument = self.value_type(types[1]).map(|ty| naga::FunctionArgument {
                name: None,
                ty,
                binding: Some(binding),
            });
            self.code.function.arguments.extend(argument);
            let value = self.code.add(Expression::FunctionArgument(position));
            let value = self.retype(value, types[1], types[0]);
            self.code.store(pointer, value);
        }
        for item in &module.items {
            if let &Item::Variable(id) = item
                && let Variable {
                    storage: Storage::Private,
                    used: true,
                    constant: None,
                    initialiser: Some(value),
                    ..
                } = module.variables[id]
                && let Data::Pointer(pointer, _) = self.home(id)?
            {
                let value = self.value(value)?;
                self.code.store(pointer, value);
            }
        }
        self.call(main, &[])?;
        self.return_outputs()?;
        let workgroup_size = if stage == naga::ShaderStage::Compute {
            module.input_layout.workgroup().unwrap_or([1; 3])
        } else {
            [0; 3]
        };
        let entry_point = naga::EntryPoint {
            name: "main".into(),
            stage,
            early_depth_test: self.early_depth_test(),
            workgroup_size,
            workgroup_size_overrides: None,
            function: std::mem::take(&mut self.code).finish(),
            mesh_info: None,
            task_payload: None,
            incoming_ray_payload: None,
        };
        self.out.entry_points.push(entry_point);
        Ok(())
    }

    fn early_depth_test(&self) -> Option<EarlyDepthTest> {
        if self.module.input_layout.item(LayoutKey::EarlyFragmentTests).is_some() {
            return Some(EarlyDepthTest::Force);
        }
        let conservative = match self
            .module
            .variables
            .0
            .iter()
            .find_map(|variable| variable.qualifiers.layout.word(LayoutKey::Depth))?
        {
            "depth_greater" => ConservativeDepth::GreaterEqual,
            "depth_less" => ConservativeDepth::LessEqual,
            "depth_unchanged" => ConservativeDepth::Unchanged,
            _ => return None,
        };
        Some(EarlyDepthTest::Allow { conservative })
    }

    fn retype(&mut self, value: Ir, from: Ty, to: Ty) -> Ir {
        from.numeric().zip(to.numeric()).map_or(value, |(from, to)| self.convert((value, from), to))
    }

    fn return_outputs(&mut self) -> Lowered<()> {
        let mut slots = self.slots(Storage::Out)?;
        let is_position =
            |slot: &Slot| matches!(slot.binding, Binding::BuiltIn(BuiltIn::Position { .. }));
        if self.module.language.stage == Stage::Vertex && !slots.iter().any(is_position) {
            let ty = self.vector_type(Scalar::Float, 4);
            let binding = Binding::BuiltIn(BuiltIn::Position { invariant: false });
            slots.push(Slot {
                pointer: self.code.local(None, ty),
                types: [Ty::vector(Scalar::Float, 4); 2],
                binding,
            });
        }
        let (mut members, mut components) = (Vec::new(), Vec::new());
        for Slot { pointer, types, binding } in slots {
            // No output is larger than 32 bytes.
            let offset = members.len() as u32 * 32;
            members.extend(self.value_type(types[1]).map(|ty| StructMember {
                name: None,
                ty,
                binding: Some(binding),
                offset,
            }));
            let value = self.code.load(pointer);
            components.push(self.retype(value, types[0], types[1]));
        }
        let value = (!members.is_empty()).then(|| {
            let ty = self.add_type(
                Some("Outputs".into()),
                TypeInner::Struct { span: members.len() as u32 * 32, members },
            );
            self.code.function.result = Some(naga::FunctionResult { ty, binding: None });
            self.code.add(Expression::Compose { ty, components })
        });
        self.code.push(Statement::Return { value });
        Ok(())
    }

    /// The inputs or outputs. Those without a location take the free ones in written order.
    fn slots(&mut self, storage: Storage) -> Lowered<Vec<Slot>> {
        let module = self.module;
        let is_placed =
            |variable: &Variable| variable.qualifiers.layout.item(LayoutKey::Location).is_some();
        let mut variables: Vec<(VariableId, &Variable)> =
            module.variables.iter().filter(|(_, variable)| variable.storage == storage).collect();
        variables.sort_by_key(|(_, variable)| !is_placed(variable));
        let dual = variables.iter().any(|(_, variable)| {
            variable.used && variable.qualifiers.layout.value(LayoutKey::Index) == Some(1)
        });
        let mut flattener = Flattener {
            slots: Vec::new(),
            taken: [false; LOCATIONS],
            next: 0,
            free: 0,
            blend_src: None,
            interpolated: (module.language.stage == Stage::Vertex) == (storage == Storage::Out),
        };
        for (id, variable) in variables {
            let pointer = match variable.used.then(|| self.home(id)).transpose()? {
                Some(Data::Pointer(pointer, _)) => Some(pointer),
                _ => None,
            };
            match pointer {
                Some(pointer) if variable.builtin => {
                    flattener.slots.push(self.builtin_slot(variable, pointer)?)
                }
                _ if variable.builtin => {}
                _ => {
                    flattener.next = flattener.free;
                    flattener.blend_src = dual
                        .then(|| variable.qualifiers.layout.value(LayoutKey::Index).unwrap_or(0));
                    self.flatten(&mut flattener, pointer, variable.ty, &variable.qualifiers, true)?;
                }
            }
        }
        let blended: Vec<_> = flattener
            .slots
            .iter()
            .filter(|slot| matches!(slot.binding, Binding::Location { .. }))
            .map(|slot| slot.types[0])
            .collect();
        if dual && !matches!(blended[..], [a, b] if a == b) {
            return Err(Beyond::Varying.into());
        }
        Ok(flattener.slots)
    }

    /// Gives each scalar or vector in a varying a location. An unused one only takes its locations.
    fn flatten(
        &mut self,
        into: &mut Flattener,
        pointer: Option<Ir>,
        ty: Ty,
        qualifiers: &Qualifiers,
        first: bool,
    ) -> Lowered<()> {
        let types = &self.module.types;
        if let Some(location) = qualifiers.layout.value(LayoutKey::Location).filter(|_| first) {
            into.next = location as usize;
        }
        if let Some(numeric) = ty.numeric().filter(|numeric| !numeric.is_matrix()) {
            return Ok(into.add(pointer, numeric, qualifiers)?);
        }
        for index in 0..types.count(ty).unwrap_or(0) {
            let part = pointer.map(|pointer| self.code.part(pointer, index));
            match ty {
                Ty::Struct(id) if types[id].is_block => {
                    let member = &types[id].fields[index as usize];
                    self.flatten(into, part, member.ty, &member.qualifiers, true)?;
                }
                _ => self.flatten(into, part, types.part_type(ty, index), qualifiers, false)?,
            }
        }
        Ok(())
    }

    fn builtin_slot(&mut self, variable: &Variable, mut pointer: Ir) -> Lowered<Slot> {
        let (module, mut ty) = (self.module, variable.ty);
        let builtin = match (module.names[variable.name].trim_end_matches("ARB"), variable.storage)
        {
            ("gl_Position", _) => BuiltIn::Position {
                invariant: variable.has(Keyword::Invariant) || module.all_invariant,
            },
            ("gl_FragCoord", _) => BuiltIn::Position { invariant: false },
            ("gl_PointSize", _) => BuiltIn::PointSize,
            ("gl_ClipDistance", Storage::Out) => BuiltIn::ClipDistances,
            ("gl_CullDistance", Storage::Out) => BuiltIn::CullDistance,
            ("gl_VertexID", _) => BuiltIn::VertexIndex,
            ("gl_InstanceID", _) => BuiltIn::InstanceIndex,
            ("gl_DrawID", _) => BuiltIn::DrawIndex,
            ("gl_BaseVertex", _) => BuiltIn::BaseVertex,
            ("gl_BaseInstance", _) => BuiltIn::BaseInstance,
            ("gl_FrontFacing", _) => BuiltIn::FrontFacing,
            ("gl_PointCoord", _) => BuiltIn::PointCoord,
            ("gl_PrimitiveID", _) => BuiltIn::PrimitiveIndex,
            ("gl_SampleID", _) => BuiltIn::SampleIndex,
            ("gl_FragDepth", _) => BuiltIn::FragDepth,
            ("gl_SampleMask" | "gl_SampleMaskIn", _) => {
                (pointer, ty) = (self.code.part(pointer, 0), Ty::INT);
                BuiltIn::SampleMask
            }
            ("gl_NumWorkGroups", _) => BuiltIn::NumWorkGroups,
            ("gl_WorkGroupID", _) => BuiltIn::WorkGroupId,
            ("gl_LocalInvocationID", _) => BuiltIn::LocalInvocationId,
            ("gl_GlobalInvocationID", _) => BuiltIn::GlobalInvocationId,
            ("gl_LocalInvocationIndex", _) => BuiltIn::LocalInvocationIndex,
            _ => return Err(Beyond::Variable.into()),
        };
        Ok(Slot {
            pointer,
            types: [ty, if ty == Ty::INT { Ty::UINT } else { ty }],
            binding: Binding::BuiltIn(builtin),
        })
    }
}

struct Flattener {
    slots: Vec<Slot>,
    taken: [bool; LOCATIONS],
    next: usize,
    /// One past the highest location given out.
    free: usize,
    blend_src: Option<u32>,
    /// Whether these pass from the vertex to the fragment stage.
    interpolated: bool,
}

impl Flattener {
    fn add(
        &mut self,
        pointer: Option<Ir>,
        ty: Numeric,
        qualifiers: &Qualifiers,
    ) -> Result<(), Beyond> {
        let (location, has) = (self.next, |keyword| qualifiers.keywords.has(keyword));
        self.next += Type::Numeric(ty).locations() as usize;
        self.free = self.free.max(self.next);
        let taken = self.taken.get_mut(location).ok_or(Beyond::Varying)?;
        let Some(pointer) = pointer else { return Ok(()) };
        let clashes =
            if self.blend_src.is_some() { location != 0 } else { std::mem::replace(taken, true) };
        if clashes
            || ty.scalar == Scalar::Bool
            || qualifiers.layout.value(LayoutKey::Component) > Some(0)
        {
            return Err(Beyond::Varying);
        }
        let (interpolation, sampling) = match () {
            () if !self.interpolated => (None, None),
            () if has(Keyword::Flat) || ty.scalar != Scalar::Float => {
                (Some(Interpolation::Flat), Some(Sampling::Either))
            }
            () => (
                Some(if has(Keyword::NoPerspective) {
                    Interpolation::Linear
                } else {
                    Interpolation::Perspective
                }),
                has(Keyword::Sample)
                    .then_some(Sampling::Sample)
                    .or(has(Keyword::Centroid).then_some(Sampling::Centroid)),
            ),
        };
        let binding = Binding::Location {
            location: location as u32,
            interpolation,
            sampling,
            blend_src: self.blend_src,
            per_primitive: false,
        };
        self.slots.push(Slot { pointer, types: [Ty::Numeric(ty); 2], binding });
        Ok(())
    }
}
