//! Vertices, indices, ranges and instances arrive as they were given.

use defshader::glam::{Mat4, vec3};
use defshader::*;

use crate::shaders::*;
use crate::support::*;

#[test]
fn each_type_of_index_draws_the_same() -> Result {
    let (gpu, corners) = (gpu(), band(0.0, 1.0, 0.0));
    let meshes = [
        gpu.indexed_mesh(&corners, &QUAD)?,
        gpu.indexed_mesh(&corners, &QUAD.map(u16::from))?,
        gpu.indexed_mesh(&corners, &QUAD.map(u32::from))?,
        gpu.mesh(&QUAD.map(|index| corners[usize::from(index)]))?,
        gpu.mesh(&corners)?.with_primitive(Primitive::TriangleStrip),
        gpu.indexed_mesh(&corners, &[0u8, 1, 3, 2])?.with_primitive(Primitive::TriangleFan),
    ];
    for mesh in meshes {
        let canvas = gpu.canvas(2, 2);
        gpu.fill(&canvas, &mesh.labelled("right half"), RED, NO_DEPTH)?;
        assert_eq!(canvas.read()?, [BLACK, RED, BLACK, RED]);
    }
    Ok(())
}

#[test]
fn the_largest_index_of_a_type_is_a_vertex() -> Result {
    let (gpu, mut corners) = (gpu(), vec![Position::default(); 252]);
    corners.extend(band(-1.0, 1.0, 0.0));
    let canvas = gpu.canvas(2, 2);
    gpu.fill(&canvas, &gpu.indexed_mesh(&corners, &QUAD.map(|index| index + 252))?, RED, NO_DEPTH)?;
    assert_eq!(canvas.read()?, [RED; 4]);
    Ok(())
}

#[test]
fn points_and_lines() -> Result {
    let gpu = gpu();
    let at = |x: f32| Position { position: [x, 0.0, 0.0] };
    let (points, ends) = (gpu.mesh(&[at(-0.75), at(0.25)])?, gpu.mesh(&[at(-1.0), at(0.0)])?);
    for (mesh, primitive, expected) in [
        (&points, Primitive::Points, [RED, BLACK, RED, BLACK]),
        (&ends, Primitive::Lines, [RED, RED, BLACK, BLACK]),
        (&ends, Primitive::LineStrip, [RED, RED, BLACK, BLACK]),
        (&ends, Primitive::LineLoop, [RED, RED, BLACK, BLACK]),
    ] {
        let canvas = gpu.canvas(4, 1);
        gpu.fill(&canvas, Geometry::from(mesh).primitive(primitive), RED, NO_DEPTH)?;
        assert_eq!(canvas.read()?, expected, "{primitive:?}");
    }
    Ok(())
}

#[test]
fn a_range_counts_indices() -> Result {
    let gpu = gpu();
    let indices = [QUAD.map(u16::from), QUAD.map(|index| u16::from(index) + 4)].concat();
    let mesh = gpu.indexed_mesh(&[band(-1.0, 0.0, 0.0), band(0.0, 1.0, 0.0)].concat(), &indices)?;
    let canvas = gpu.canvas(2, 1);
    gpu.fill(&canvas, mesh.range(6..12), GREEN, NO_DEPTH)?;
    assert_eq!((mesh.len(), canvas.read()?), (12, vec![BLACK, GREEN]));
    Ok(())
}

#[test]
fn each_draw_of_a_refilled_mesh_sees_its_own_data() -> Result {
    let gpu = gpu();
    let (canvas, mesh, program) = (gpu.canvas(64, 1), gpu.mesh(&[])?, gpu.program::<Fill>()?);
    for column in 0..64u8 {
        // The vertices in use come after a growing and shrinking number of others.
        let unused = usize::from(column) * 37 % 500;
        let left = f32::from(column) / 32.0 - 1.0;
        let vertices =
            [&vec![Position::default(); unused][..], &band(left, left + 1.0 / 32.0, 0.0)].concat();
        mesh.set(&vertices, &QUAD.map(|index| u16::from(index) + unused as u16))?;
        canvas.draw(&program, &mesh, &paint([column, 0, 0, 255]))?;
    }
    assert!(canvas.read()?.iter().map(|pixel| pixel[0]).eq(0..64));
    Ok(())
}

#[test]
fn some_vertices_can_be_overwritten() -> Result {
    let gpu = gpu();
    let (canvas, mesh) = (gpu.canvas(2, 1), gpu.band(-1.0, 0.0, 0.0));
    let wider = band(-1.0, 1.0, 0.0);
    mesh.update_vertices(1, &wider[1..])?;
    gpu.fill(&canvas, &mesh, RED, NO_DEPTH)?;
    assert_eq!(canvas.read()?, [RED, RED]);
    Ok(())
}

#[test]
fn a_matrix_for_each_instance_takes_four_locations() -> Result {
    let gpu = gpu();
    let placed = |x: f32, ink| {
        let placement = Mat4::from_translation(vec3(x, 0.0, 0.0)).to_cols_array_2d();
        Placement { placement, ink }
    };
    let instances = gpu.instances(&[placed(0.0, RED), placed(0.5, GREEN), placed(1.5, BLUE)])?;
    let (program, mesh) = (gpu.program::<Placed>()?, gpu.band(-1.0, -0.5, 0.0));
    let canvas = gpu.canvas(4, 1);
    canvas.draw(&program, mesh.instanced(&instances), &())?;
    assert_eq!(canvas.read()?, [[255, 0, 0, 0], [0, 255, 0, 1], BLACK, [0, 0, 255, 2]]);

    canvas.clear(Color::BLACK)?;
    instances.update(1, &[placed(1.0, WHITE)])?;
    canvas.draw(&program, mesh.instanced(&instances).instance_range(1..3), &())?;
    assert_eq!(canvas.read()?, [BLACK, BLACK, [255, 255, 255, 0], [0, 0, 255, 1]]);
    Ok(())
}

#[test]
fn a_mesh_serves_shaders_whose_classes_it_extends_or_has_defaults_for() -> Result {
    let gpu = gpu();
    let tinted = band(-1.0, 0.0, 0.0).map(|Position { position }| Tinted {
        position,
        tint: [10, 20, 0, 0],
        tag: [30, 40, 0, 0],
    });
    let (tinted, plain) = (gpu.indexed_mesh(&tinted, &QUAD)?, gpu.band(0.0, 1.0, 0.0));
    let (canvas, show) = (gpu.canvas(2, 1), gpu.program::<ShowTint>()?.with_state(NO_DEPTH));
    for _ in 0..2 {
        canvas.draw(&show, &tinted, &())?;
        canvas.draw(&show, &plain, &())?;
        assert_eq!(canvas.read()?, [[10, 20, 30, 40], [255, 0, 7, 9]]);
        canvas.draw(&gpu.program::<Fill>()?.with_state(NO_DEPTH), &tinted, &paint(RED))?;
        assert_eq!(canvas.read()?[0], RED);
    }
    Ok(())
}

#[test]
fn a_default_vertex_has_its_classs_defaults_and_identity_matrices() {
    let expected = Preset {
        packed_up: 1023 | 512 << 20 | 3 << 30,
        packed_down: 513 | 511 << 20 | 3 << 30,
        tilt: [-127, 64, 0, 0],
        size: [F16(0x3e00), F16(0)],
        serial: 4_000_000_000,
        turns: [[[1.0, 0.0], [0.0, 1.0]]; 2],
        skew: [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]],
        rest: [0.0; 2],
    };
    assert_eq!(Preset::default(), expected);
    assert_eq!(Transform::default().model, Mat4::IDENTITY.to_cols_array_2d());
}

#[test]
fn a_split_mesh_has_a_buffer_for_each_class() -> Result {
    let (gpu, corners) = (gpu(), band(-1.0, 1.0, 0.0));
    let uvs = |uv| [Uv { uv }; 4];
    let mesh = gpu.split_mesh::<PositionUv>((&corners, uvs([1.0, 0.0])))?.with_indices(&QUAD)?;
    let (canvas, show) = (gpu.canvas(1, 1), gpu.program::<ShowUv>()?.with_state(NO_DEPTH));
    let seen = || canvas.draw(&show, &mesh, &()).and_then(|()| canvas.read());
    assert_eq!(seen()?, [RED]);
    mesh.set_class(&uvs([0.0, 1.0]))?;
    assert_eq!(seen()?, [GREEN]);
    refused(mesh.set_class(&[Uv::default(); 3]), ErrorKind::WrongSize, "3 vertices");
    mesh.set_vertices(
        &corners.map(|corner| PositionUv { position: corner.position, uv: [1.0; 2] }),
    )?;
    assert_eq!(seen()?, [[255, 255, 0, 255]]);
    let uneven = gpu.split_mesh::<PositionUv>((&corners[..3], uvs([0.0; 2])));
    refused(uneven, ErrorKind::WrongSize, "[3, 4]");
    Ok(())
}

#[test]
fn streams_take_their_formats_from_a_file() -> Result {
    let gpu = gpu();
    // Two 16-bit coordinates, three bytes of colour, and nothing after the last vertex.
    let file: Vec<u8> = [[-1, -1], [1, -1], [-1, 1], [1, 1]]
        .into_iter()
        .flat_map(|xy: [i16; 2]| {
            [&xy.map(|n| (n * i16::MAX).to_ne_bytes()).concat()[..], &[50, 60, 70]].concat()
        })
        .collect();
    let position =
        Stream { name: "position", format: VertexFormat::Snorm16x2, bytes: &file, stride: 7 };
    let tint =
        Stream { name: "tint", format: VertexFormat::Unorm8x3, bytes: &file[4..], stride: 7 };
    let mesh = gpu.mesh_from_streams::<Tinted>(4, &[tint, position])?.with_indices(&QUAD)?;
    let canvas = gpu.canvas(1, 1);
    canvas.draw(&gpu.program::<ShowTint>()?, &mesh, &())?;
    assert_eq!(canvas.read()?, [[50, 60, 7, 9]]);

    let from = |count, stream| gpu.mesh_from_streams::<Tinted>(count, &[stream]);
    refused(from(4, tint), ErrorKind::Unset, "`position`");
    refused(from(5, position), ErrorKind::WrongSize, "32 bytes");
    refused(from(usize::MAX, position), ErrorKind::WrongSize, "28 were given");
    refused(from(4, Stream { stride: 2, ..position }), ErrorKind::WrongSize, "stride");
    refused(
        from(4, Stream { format: VertexFormat::Sint16x2, ..position }),
        ErrorKind::Mismatch,
        "Sint16x2",
    );
    Ok(())
}
