//! The definition format as written: TOML files in, spanned tables out. Nothing is resolved here.
//!
//! The doc comment of each key is also its description in the JSON Schema.

mod glsl_string;
mod load;
mod read;
mod state;
mod table;

use defshader_glsl::{Span, Stage, Value, Version};
pub(crate) use glsl_string::Glsl;
pub(crate) use load::{Files, load};
pub use read::Shape;
pub(crate) use read::{Additions, Entries, Name, OneOrMany, Overlay, Spanned};
use read::{Item, Read, Reader, is_empty};
pub(crate) use state::{Blend, State, Stencil};
use table::{key, one_of, table, words};
use toml::de::DeValue;

/// What a definition file may hold.
pub fn schema() -> Shape {
    File::shape()
}

pub(crate) type Targets = Spanned<Vec<Version>>;
pub(crate) type Names = Spanned<Vec<Name>>;

table! {
    File {
        /// The GLSL versions to check and emit: "330" (the default), "400" to "460", "300es",
        /// "310es" and "320es".
        targets: Option<Targets>,
        /// The folder that `gen` writes to. The default is "generated".
        out: Option<Name>,
        /// More definition files, by path or glob, or "standard" for the render loop's
        /// definitions. All share one namespace.
        import: Additions<Name>,
        /// Where `#include` looks after the including file's own folder.
        include_dirs: Additions<Name>,
        /// Raises limits above what the targets guarantee.
        limits: Limits,
        /// Numbers and booleans known to GLSL, to Rust, and to array sizes in types.
        constants: Entries<Value>,
        /// Vertex classes, by name.
        vertex: Entries<Class>,
        /// GLSL structs, by name.
        r#struct: Entries<Record>,
        /// std140 uniform blocks, by name. GLSL sees their fields by their bare names.
        block: Entries<Record>,
        /// std430 storage buffers, by name. The last field may be an array with no length.
        buffer: Entries<Record>,
        /// Programs, by name.
        shader: Entries<Shader>,
    }
}

table! {
    Limits (apart) {
        /// Vertex input locations. A matrix takes one for each column.
        attributes: Option<u32>,
        /// Four-component vectors passed from one stage to the next.
        varyings: Option<u32>,
        /// Samplers in one stage.
        texture_units: Option<u32>,
        /// Samplers in one program.
        combined_texture_units: Option<u32>,
        /// Bytes in one uniform block.
        block_size: Option<u32>,
        /// Uniform blocks in one stage.
        blocks: Option<u32>,
        /// Uniform blocks in one program.
        combined_blocks: Option<u32>,
        /// Storage buffers in one stage or program.
        buffers: Option<u32>,
        /// Images in one stage or program.
        images: Option<u32>,
        /// Bytes in one storage buffer, without its last open array.
        buffer_size: Option<u32>,
        /// Atomic counters in one stage.
        counters: Option<u32>,
        /// Components of the `patch` outputs of a tessellation control stage.
        patch_components: Option<u32>,
        /// Components of all the outputs of one patch of a tessellation control stage.
        tess_control_components: Option<u32>,
        /// Vertices that one geometry invocation emits.
        geometry_vertices: Option<u32>,
        /// Storage buffers, images and fragment outputs together, counted in each stage.
        output_resources: Option<u32>,
        /// Bytes of the atomic counters of one binding.
        counter_buffer_size: Option<u32>,
        /// Bindings for atomic counters in one program.
        counter_buffers: Option<u32>,
        /// Colour attachments.
        attachments: Option<u32>,
        /// Components of plain uniforms in one stage.
        uniform_components: Option<u32>,
        /// Invocations in one compute work group.
        workgroup_invocations: Option<u32>,
        /// Bytes of `shared` variables in a compute stage.
        shared_memory: Option<u32>,
        /// Components that one geometry invocation emits, over all its vertices.
        geometry_components: Option<u32>,
    }
}

table! {
    Class (apart) {
        /// Classes whose attributes come first.
        extends: Option<OneOrMany<Name>>,
        /// Each attribute's GLSL type, or a storage format such as "unorm8x4".
        attributes: Entries<Name>,
        /// Constant values for attributes that a mesh may lack, matrices column by column.
        defaults: Entries<Spanned<OneOrMany<OneOrMany<f64>>>>,
    }
}

table! {
    Record (apart) {
        /// Each field's GLSL type, such as "vec3" or "light[MAX_LIGHTS]".
        fields: Entries<Name>,
    }
}

table! {
    Shader (apart) {
        /// The shader to start from. Keys given here replace or add to its own.
        extends: Option<Spanned<OneOrMany<Name>>>,
        /// The classes whose attributes are the inputs for each vertex.
        vertices: Option<Names>,
        /// The classes whose attributes are the inputs for each instance.
        instances: Option<Names>,
        /// For a complete vertex file: the attribute for each input that has another name.
        inputs: Entries<Name>,
        /// Each plain uniform's, sampler's or image's GLSL type.
        uniforms: Entries<Name>,
        /// Uniform blocks, by name.
        blocks: Additions<Name>,
        /// Storage buffers, by name.
        buffers: Additions<Name>,
        /// Each option's booleans or integers. Every combination is a variant.
        options: Entries<Spanned<Vec<Value>>>,
        /// Combinations of options to leave out.
        exclude: Additions<Spanned<Entries<Spanned<Value>>>>,
        /// The render state that draws start from.
        state: State,
        /// The render-loop pass that this shader serves.
        pass: Option<Name>,
        /// The blocks and textures that the pipeline sets for the whole pass.
        globals: Additions<Name>,
        /// The GLSL versions for this shader, in place of the file's.
        targets: Option<Targets>,
        /// The vertex stage.
        vertex: Option<StageTable>,
        /// The tessellation control stage.
        tess_control: Option<StageTable>,
        /// The tessellation evaluation stage.
        tess_evaluation: Option<StageTable>,
        /// The geometry stage.
        geometry: Option<StageTable>,
        /// The fragment stage.
        fragment: Option<StageTable>,
        /// The compute stage, which stands alone.
        compute: Option<StageTable>,
    }
}

impl Shader {
    pub fn stage(&self, stage: Stage) -> Option<&StageTable> {
        let Self { vertex, tess_control, tess_evaluation, geometry, fragment, compute, .. } = self;
        [vertex, tess_control, tess_evaluation, geometry, fragment, compute][stage as usize]
            .as_ref()
    }
}

/// Whether a string is a GLSL file's path, where something else should stand.
pub(crate) fn is_glsl_path(text: &str) -> bool {
    !text.contains([';', '\n', '(']) && (text.ends_with(".glsl") || Stage::of_file(text).is_some())
}

/// The key that holds a stage.
pub(crate) fn stage_key(stage: Stage) -> &'static str {
    ["vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute"][stage as usize]
}

table! {
    StageTable {
        /// Each output's GLSL type. These are the next stage's inputs, or for the fragment stage
        /// the colour attachments in order.
        out: Entries<Name>,
        /// The body of `main`.
        main: Option<Spanned<Glsl>>,
        /// GLSL that goes before `main`.
        functions: Option<Spanned<Glsl>>,
        /// A GLSL file in place of `main` and `functions`. With a `#version` line it is a complete
        /// shader, and its interface is read from it.
        file: Option<Name>,
        /// The shader whose same stage is reused, with its outputs and its own uniforms.
        from: Option<Name>,
        /// Uniforms that belong to this stage and travel with it.
        uniforms: Entries<Name>,
        /// The settings of a geometry, tessellation or compute stage.
        layout: Layout,
    }
}

table! {
    Layout {
        /// Geometry and tessellation evaluation: the primitive that the stage takes.
        input: Option<Spanned<InputPrimitive>>,
        /// Geometry: the primitive that the stage emits.
        output: Option<Spanned<OutputPrimitive>>,
        /// Geometry: the most vertices that one invocation emits.
        max_vertices: Option<Spanned<Count>>,
        /// Geometry: how many times the stage runs for each primitive.
        invocations: Option<Spanned<Count>>,
        /// Tessellation control: the vertices in each patch that it gives.
        vertices: Option<Spanned<Count>>,
        /// Tessellation evaluation: how edges are divided.
        spacing: Option<Spanned<Spacing>>,
        /// Tessellation evaluation: the winding of the triangles that it makes.
        winding: Option<Spanned<Winding>>,
        /// Tessellation evaluation: whether it makes points.
        point_mode: Option<Spanned<bool>>,
        /// Fragment: whether depth and stencil are tested before the stage runs.
        early_fragment_tests: Option<Spanned<bool>>,
        /// Compute: the size of a work group, in one to three dimensions.
        workgroup: Option<Spanned<Vec<Count>>>,
    }
}

words! {
    InputPrimitive "primitive": "points" | "lines" | "lines_adjacency" | "triangles"
        | "triangles_adjacency" | "quads" | "isolines";
    OutputPrimitive "primitive": "points" | "line_strip" | "triangle_strip";
    Spacing "spacing": "equal_spacing" | "fractional_even_spacing" | "fractional_odd_spacing";
    Winding "winding": "ccw" | "cw";
}

/// An integer, or a string such as `"2 * SIZE"` that gives one from the constants.
#[derive(Clone, Debug)]
pub(crate) struct Count(pub Name);

impl Read for Count {
    fn read(item: &Item<'_>, reader: &mut Reader<'_>) -> Option<Self> {
        let value = match item.get_ref() {
            DeValue::String(text) => text.to_string(),
            _ => u32::read(item, reader)?.to_string(),
        };
        Some(Self(Name { value, span: reader.span(item.span()) }))
    }

    fn shape() -> Shape {
        Shape::AnyOf(vec![Shape::Integer, Shape::String])
    }
}
