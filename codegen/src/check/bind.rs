//! A shader's definition and the interface of its GLSL in; where everything goes out.
//!
//! Locations, units and bindings are decided here, once for all variants and targets.

use std::collections::HashMap;
use std::mem::take;

use defshader_glsl::{Interface, Placement, Scalar, Span, StageLayout, Type, Variable, closest};

use super::slots::{self, Resource, ResourceKind, SlotKind};
use crate::diagnostic::{Code, Fault, Faults};
use crate::limits;
use crate::model::{
    Attribute, Class, ClassKind, ClassList, Definitions, ShaderDefinition, StorageFormat,
};
use crate::state::RenderState;

/// A vertex input.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name in GLSL.
    pub name: String,
    /// The name of the attribute that feeds it.
    pub attribute: String,
    /// Its type in GLSL.
    pub ty: Type,
    /// Its first location.
    pub location: u32,
    /// Whether it changes for each instance, not for each vertex.
    pub per_instance: bool,
    /// Its value where the mesh lacks the attribute.
    pub default: Option<Vec<f64>>,
}

/// A fragment output.
#[derive(Clone, Debug)]
pub struct Output {
    /// Its name in GLSL.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its first colour attachment.
    pub location: u32,
    /// Whether it is the second source for blending.
    pub second_source: bool,
    pub(crate) span: Span,
}

#[derive(Clone, Debug)]
pub(crate) struct Bindings {
    /// The class made of the inputs, where the shader has some and gives no `vertices`.
    pub own_class: Option<Class>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub resources: Vec<Resource>,
    pub layout: StageLayout,
}

pub(super) fn bind(
    definitions: &Definitions,
    shader: &ShaderDefinition,
    mut interface: Interface,
    faults: &mut Faults,
) -> Option<Bindings> {
    let errors = faults.errors;
    limits::INPUTS.check(interface.inputs.len(), shader.name.span, faults)?;
    let (inputs, own_class) = inputs(shader, &interface.inputs, faults);
    let mut own = Interface::default();
    (own.inputs, own.idle_varyings) =
        (take(&mut interface.inputs), take(&mut interface.idle_varyings));
    let (outputs, layout) = (outputs(&interface.outputs, faults), interface.layout);
    warn_of_missing_alpha(shader, &outputs, faults);
    let resources = slots::resources(definitions, shader, interface, faults)?;

    // A class or a base serves many shaders, so each may ignore some of what it gives.
    let is_in_own_class =
        |name: &str| own_class.as_ref().is_some_and(|class| class.attribute(name).is_some());
    own.inputs.retain(|input| shader.stages[0].is_complete() || is_in_own_class(&input.name));
    for resource in resources.iter().filter(|resource| !shader.inherited.contains(resource.name()))
    {
        match &resource.kind {
            ResourceKind::Block(block) if !block.used => own.blocks.push(block.clone()),
            ResourceKind::Uniform(uniform) if !uniform.used => own.uniforms.push(uniform.clone()),
            _ => {}
        }
    }
    own.unused().into_iter().for_each(|unused| _ = faults.push(Fault::from(unused)));
    (faults.errors == errors).then_some(Bindings { own_class, inputs, outputs, resources, layout })
}

impl Bindings {
    pub fn placement_hash(&self, shader: &ShaderDefinition) -> u64 {
        let Placement { inputs, outputs, units, blocks, targets } = self.placement(shader);
        crate::cache::hash((inputs, outputs, units, blocks, targets))
    }

    pub fn placement(&self, shader: &ShaderDefinition) -> Placement {
        let mut placement = Placement { targets: shader.targets.clone(), ..Placement::default() };
        placement
            .inputs
            .extend(self.inputs.iter().map(|input| (input.name.clone(), input.location)));
        placement
            .outputs
            .extend(self.outputs.iter().map(|output| (output.name.clone(), output.location)));
        for resource in &self.resources {
            let name = resource.glsl_name.clone();
            match (&resource.kind, resource.slots.first().map(|slot| &slot.kind)) {
                (_, Some(SlotKind::Block(binding) | SlotKind::Buffer(binding))) => {
                    placement.blocks.insert(name, *binding);
                }
                (ResourceKind::Uniform(variable), Some(SlotKind::Opaque(_, unit)))
                    if matches!(variable.ty.element(), Type::Opaque(_)) =>
                {
                    placement.units.insert(name, *unit);
                }
                _ => {}
            }
        }
        placement
    }
}

fn inputs(
    shader: &ShaderDefinition,
    declared: &[Variable],
    faults: &mut Faults,
) -> (Vec<Input>, Option<Class>) {
    let lists = [&shader.vertices, &shader.instances];
    let attributes = || lists.into_iter().flatten().flat_map(|list| &list.flat.attributes);
    let attribute_names = || attributes().map(|attribute| attribute.name.as_str());
    for (input, attribute) in &shader.inputs {
        if !declared.iter().any(|variable| variable.name == input.value) {
            faults.unknown(
                Code::Inputs,
                input.at(),
                "input",
                declared.iter().map(|v| v.name.as_str()),
            );
        } else if !attribute_names().any(|name| name == attribute.value) {
            faults.unknown(Code::Inputs, attribute.at(), "attribute", attribute_names());
        }
    }
    let renamed =
        |input: &Variable| shader.inputs.iter().find(|(name, _)| name.value == input.name);
    let wanted = |input: &Variable| renamed(input).map_or(&input.name, |(_, to)| &to.value).clone();
    let wanted: Vec<String> = declared.iter().map(wanted).collect();

    let mut unfed: Vec<&Variable> = (declared.iter().zip(&wanted))
        .filter(|&(input, wanted)| {
            renamed(input).is_none() && !attribute_names().any(|name| name == wanted)
        })
        .map(|(input, _)| input)
        .collect();
    let own_class = match &shader.vertices {
        None if !unfed.is_empty() => {
            unfed.sort_by_key(|input| input.location.unwrap_or(u32::MAX));
            let mut class =
                Class::new(shader.name.value.clone(), ClassKind::Inputs, shader.name.span);
            unfed
                .iter()
                .for_each(|input| class.push(Attribute::new(&input.name, &input.ty, usize::MAX)));
            Some(class)
        }
        None => None,
        Some(list) => {
            for input in unfed.into_iter().filter(|input| input.used) {
                let name = &input.name;
                let likely = closest(name, attribute_names()).unwrap_or("…");
                let message = format!("no attribute feeds the input `{name}`");
                let fault = faults.add(Code::Inputs, list.flat.span, message);
                fault.label(input.span, "declared here");
                fault.help(format!("add it to a class, or name its attribute: `inputs = {{ {name} = \"{likely}\" }}`"));
            }
            None
        }
    };

    fn flat(list: &Option<ClassList>) -> Option<&Class> {
        list.as_ref().map(|list| &list.flat)
    }
    let classes =
        [(false, flat(&shader.vertices).or(own_class.as_ref())), (true, flat(&shader.instances))];
    let (mut inputs, mut location) = (Vec::new(), 0_u32);
    for (per_instance, class) in classes {
        let Some(class) = class else { continue };
        for attribute in &class.attributes {
            for (input, _) in
                declared.iter().zip(&wanted).filter(|(_, wanted)| **wanted == attribute.name)
            {
                if !can_feed(attribute, &input.ty) {
                    let message = format!(
                        "the input `{}` is a `{}`, but the attribute `{}` is a `{}`",
                        input.name, input.ty, attribute.name, attribute.ty
                    );
                    faults
                        .add(Code::Inputs, class.span, message)
                        .label(input.span, "declared here");
                }
                let mut default = attribute.default.clone();
                if let (Some(values), Type::Numeric(seen)) = (&mut default, &input.ty) {
                    values.truncate(seen.components() as usize);
                }
                let (name, ty) = (input.name.clone(), input.ty.clone());
                inputs.push(Input {
                    name,
                    attribute: attribute.name.clone(),
                    ty,
                    location,
                    per_instance,
                    default,
                });
                location = location.saturating_add(input.ty.locations());
            }
        }
    }
    (inputs, own_class)
}

/// Packed formats are padded to four bytes, so an input may ignore their last components.
fn can_feed(attribute: &Attribute, input: &Type) -> bool {
    let packed = attribute.format != StorageFormat::plain(attribute.numeric());
    match (&attribute.ty, input) {
        (Type::Numeric(given), Type::Numeric(wanted)) if packed => {
            given.scalar == wanted.scalar && !wanted.is_matrix() && wanted.rows <= given.rows
        }
        (given, wanted) => given == wanted,
    }
}

/// Variants may name an attachment differently, but the runtime knows only one type for it.
fn outputs(declared: &[Variable], faults: &mut Faults) -> Vec<Output> {
    let mut holders = HashMap::new();
    let output = |variable: &'_ Variable| {
        let Variable { name, ty, span, location, index, .. } = variable.clone();
        Output {
            name,
            ty,
            location: location.unwrap_or_default(),
            second_source: index == Some(1),
            span,
        }
    };
    let outputs: Vec<Output> = declared.iter().map(output).collect();
    for output in &outputs {
        let first: &Output =
            holders.entry((output.location, output.second_source)).or_insert(output);
        if first.ty.element() != output.ty.element() {
            let message = format!(
                "attachment {} is a `{}` in one variant and a `{}` in another",
                output.location, first.ty, output.ty
            );
            faults.add(Code::Interface, output.span, message).label(first.span, "the other one");
        }
    }
    outputs
}

fn warn_of_missing_alpha(shader: &ShaderDefinition, outputs: &[Output], faults: &mut Faults) {
    let [color, _] = RenderState::new(&shader.state).blend;
    let lacks_alpha = |output: &&Output| matches!(output.ty.element(), Type::Numeric(n) if n.scalar == Scalar::Float && n.rows < 4);
    let reads_alpha =
        [color.source, color.destination].iter().any(|factor| factor.contains("src_alpha"));
    if let Some(output) = outputs.iter().find(lacks_alpha).filter(|_| reads_alpha) {
        let message = format!(
            "`blend` reads the alpha of `{}`, and a `{}` has none",
            output.name,
            output.ty.element()
        );
        faults.add(Code::NoAlpha, output.span, message).help("make it a `vec4`");
    }
}
