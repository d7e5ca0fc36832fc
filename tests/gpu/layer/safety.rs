//! What would be out of range for OpenGL is an error, and what is merely empty does no harm.

use defshader::ErrorKind::*;
use defshader::bindings::{Attribute, Has, Vertex};
use defshader::*;

use crate::shaders::*;
use crate::support::*;

#[test]
fn an_index_past_the_mesh() -> Result {
    let (gpu, corners) = (gpu(), band(-1.0, 1.0, 0.0));
    refused(gpu.indexed_mesh(&corners, &[0u8, 1, 4]), OutOfRange, "index 4 is past the mesh's 4");
    refused(gpu.indexed_mesh(&corners[..0], &[u32::MAX]), OutOfRange, "4294967295");
    let mesh = gpu.indexed_mesh(&corners, &QUAD)?;
    refused(mesh.set_vertices(&corners[..3]), OutOfRange, "index 3");
    refused(mesh.set_indices(&[9u16]), OutOfRange, "index 9");
    refused(mesh.set(&corners[..2], &QUAD), OutOfRange, "index 3");
    refused(mesh.update_vertices(2, &corners), OutOfRange, "do not fit");
    refused(mesh.update_vertices(usize::MAX, &corners), OutOfRange, "do not fit");

    let canvas = gpu.canvas(1, 1);
    gpu.fill(&canvas, &mesh, RED, NO_DEPTH)?;
    assert_eq!(canvas.read()?, [RED], "a refused change leaves the mesh as it was");
    Ok(())
}

#[test]
fn a_range_or_instance_past_its_buffer() -> Result {
    let gpu = gpu();
    let (canvas, mesh) = (gpu.canvas(1, 1), gpu.band(-1.0, 1.0, 0.0));
    for (start, end) in [(0, 7), (7, 7), (3, 0), (0, usize::MAX)] {
        refused(gpu.fill(&canvas, mesh.range(start..end), RED, NO_DEPTH), OutOfRange, "6 indices");
    }
    refused(gpu.fill(&canvas, mesh.repeated(1 << 31), RED, NO_DEPTH), OutOfRange, "instances");

    let (placed, instances) =
        (gpu.program::<Placed>()?, gpu.instances(&[Placement::default(); 3])?);
    let last_two = mesh.instanced(&instances).instance_range(1..3);
    canvas.draw(&placed, last_two.clone(), &())?;
    instances.set(&[Placement::default(); 2])?;
    refused(canvas.draw(&placed, last_two, &()), OutOfRange, "2 instances");
    refused(instances.update(2, &[Placement::default()]), OutOfRange, "do not fit");
    Ok(())
}

#[test]
fn a_hand_written_class_cannot_point_outside_its_vertex() -> Result {
    #[repr(C)]
    #[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
    #[bytemuck(crate = "defshader::bytemuck")]
    struct Short(f32);

    impl Vertex for Short {
        const ATTRIBUTES: &'static [Attribute] =
            &[Attribute::new("position", VertexFormat::Float32x3, 0)];
    }
    impl Has<Position> for Short {}

    let gpu = gpu();
    let drawn =
        gpu.canvas(1, 1).draw(&gpu.program::<Fill>()?, &gpu.mesh(&[Short(0.0); 3])?, &paint(RED));
    refused(drawn, OutOfRange, "`position` lies outside");
    Ok(())
}

#[test]
fn texture_data_of_the_wrong_size_or_place() -> Result {
    let gpu = gpu();
    refused(gpu.texture(D2(2, 2), Format::RGBA8, &[0u8; 15]), WrongSize, "take 16 bytes, and 15");
    refused(gpu.texture(Cube(1), Format::R8, &[0u8; 7]), WrongSize, "take 6 bytes");
    refused(gpu.empty_texture(D2(0, 4), Format::R8), WrongSize, "0 x 4");
    refused(gpu.empty_mipmapped_texture(D2(4, 4), Format::R8, 4), OutOfRange, "1 to 3 levels");
    let texture = gpu.empty_texture(D2(2, 2), Format::R8)?;
    for rect in [Rect::new(1, 1, 2, 1), Rect::new(-1, 0, 2, 1), Rect::new(1, 0, u32::MAX, 1)] {
        refused(texture.update(rect, &[0u8; 2]), OutOfRange, "do not fit");
    }
    refused(
        texture.update(Region { level: 99, origin: [0; 3], size: [1; 3] }, &[0u8]),
        OutOfRange,
        "level 99",
    );
    refused(texture.read::<[u8; 3]>(), WrongSize, "4 bytes");
    let depth = gpu.empty_mipmapped_texture(D2(2, 2), Format::DEPTH24_STENCIL8, 2)?;
    refused(depth.as_float()?.generate_mipmaps(), Unsupported, "depth");
    refused(texture.read::<()>(), WrongSize, "4 bytes");
    refused(texture.with_levels(0..2), OutOfRange, "0..2");
    refused(gpu.canvas(1, 1).with_viewport(Rect::new(0, 0, 2, 1)).read(), OutOfRange, "outside");
    Ok(())
}

#[test]
fn a_size_past_the_drivers_limit() -> Result {
    let gpu = gpu();
    let limits = *gpu.limits();
    refused(
        gpu.empty_texture(D2(limits.texture_size + 1, 1), Format::R8),
        Limit,
        "past the driver's",
    );
    refused(gpu.empty_texture(D3(1, 1, u32::MAX), Format::RGBA32F), Limit, "3D textures");
    refused(
        gpu.empty_texture(D2Array(1, 1, limits.layers + 1), Format::R8),
        Limit,
        "past the driver's",
    );
    refused(gpu.empty_texture(Cube(limits.cube_size + 1), Format::R8), Limit, "cube maps");
    refused(
        gpu.empty_texture(D2Multisample(1, 1, limits.samples + 1), Format::R8),
        Limit,
        "samples",
    );
    let crowded =
        (0..=limits.attachments).fold(gpu.target(), |target, _| target.color(&gpu.texel(RED)));
    refused(crowded.build(), Limit, "attachments");
    let vast = gpu.canvas(1, 1).with_viewport(Rect::new(0, 0, u32::MAX, 1));
    refused(gpu.fill(&vast, &gpu.band(0.0, 1.0, 0.0), RED, NO_DEPTH), Limit, "viewport");
    refused(vast.blit(&gpu.canvas(1, 1), Blit::COLOR), Limit, "too large");
    Ok(())
}

#[test]
fn attachments_that_do_not_fit_together() -> Result {
    let gpu = gpu();
    let (texel, layers) = (gpu.texel(RED), gpu.empty_texture(D2Array(1, 1, 2), Format::R8)?);
    let depth = gpu.empty_texture(D2(2, 1), Format::DEPTH16)?;
    refused(gpu.target().build(), Unset, "attachment");
    refused(gpu.target().color(&texel).depth(&depth).build(), Mismatch, "differ");
    refused(gpu.target().color(&texel).color(&texel).build(), Mismatch, "twice");
    refused(gpu.target().color(&depth.as_float()?).build(), Mismatch, "depth");
    refused(gpu.target().color(layers.layer(2)).build(), OutOfRange, "layer 2");
    refused(gpu.target().color(texel.level(1)).build(), OutOfRange, "level 1");
    refused(gpu.canvas(1, 1).clear_attachment(1, [0; 4]), OutOfRange, "attachment 1");
    Ok(())
}

#[test]
fn reading_a_texture_while_drawing_to_it() -> Result {
    let gpu = gpu();
    let (color, depth) = (gpu.texel(RED), gpu.empty_texture(D2(1, 1), Format::DEPTH24)?);
    let (target, copy) =
        (gpu.target().color(&color).depth(&depth).build()?, gpu.program::<Copy>()?);
    for source in [&color, &color.with_sampling(Sampling::NEAREST)?, &depth.as_float()?] {
        let drawn = target.draw(&copy, Geometry::vertices(3), &CopyUniforms { source });
        refused(drawn, Feedback, "`source` of the shader `copy`");
    }
    Ok(())
}

#[test]
fn empty_things_and_nan_draw_nothing() -> Result {
    let gpu = gpu();
    let (canvas, all) = (gpu.canvas(1, 1), gpu.band(-1.0, 1.0, 0.0));
    let empty = [gpu.mesh(&[])?, gpu.indexed_mesh(&band(-1.0, 1.0, 0.0), &[0u8; 0])?];
    for mesh in empty.iter().chain([&gpu.band(f32::NAN, f32::NAN, 0.0)]) {
        gpu.fill(&canvas, mesh, RED, NO_DEPTH)?;
    }
    gpu.fill(&canvas, all.repeated(0), RED, NO_DEPTH)?;
    canvas.draw(
        &gpu.program::<Placed>()?,
        all.instanced(&gpu.instances::<Placement>(&[])?),
        &(),
    )?;
    let nowhere = canvas.with_viewport(Rect::default());
    gpu.fill(&nowhere, &all, RED, NO_DEPTH)?;
    nowhere.clear(Color::WHITE)?;
    assert_eq!((nowhere.read()?, nowhere.aspect(), canvas.read()?), (vec![], 1.0, vec![BLACK]));
    Ok(())
}
