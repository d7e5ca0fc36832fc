//! Meshes that rest are drawn from shared buffers, and nothing but the cost shows it.

use defshader::*;

use crate::shaders::*;
use crate::support::*;

/// More than a mesh waits for before it is pooled.
const DRAWS: usize = 5;

/// The corners of the pixel `x` in a row of `width`, after so many that no index names.
fn pixel(x: usize, width: usize, unused: usize) -> Vec<Position> {
    let edge = |x| x as f32 / width as f32 * 2.0 - 1.0;
    [vec![Position::default(); unused], band(edge(x), edge(x + 1), 0.0).into()].concat()
}

fn quad<I: TryFrom<usize, Error: std::fmt::Debug>>(first: usize) -> [I; 6] {
    QUAD.map(|corner| (first + usize::from(corner)).try_into().unwrap())
}

fn lit(gpu: &Checked, width: u32, geometry: impl Into<Geometry<Position>>) -> Result<Vec<usize>> {
    let (canvas, geometry) = (gpu.canvas(width, 1), geometry.into());
    let mut rows = Vec::new();
    for _ in 0..DRAWS {
        canvas.clear(Color::BLACK)?;
        gpu.fill(&canvas, geometry.clone(), RED, NO_DEPTH)?;
        rows.push(canvas.read()?);
    }
    assert!(rows.iter().all(|row| *row == rows[0]), "{rows:?}");
    Ok((0..width as usize).filter(|&x| rows[0][x] == RED).collect())
}

#[test]
fn each_mesh_keeps_its_own_vertices_while_the_pool_fills_and_others_come_and_go() -> Result {
    const WIDTH: usize = 64;
    let (gpu, random) = (gpu(), &mut Random(1));
    let make = |x, random: &mut Random| {
        let unused = random.below(200);
        let vertices = pixel(x, WIDTH, unused);
        match random.below(4) {
            0 => gpu.indexed_mesh(&vertices, &quad::<u8>(unused)),
            1 => gpu.indexed_mesh(&vertices, &quad::<u16>(unused)),
            2 => gpu.indexed_mesh(&vertices, &quad::<u32>(unused)),
            _ => Ok(gpu.mesh(&vertices[unused..])?.with_primitive(Primitive::TriangleStrip)),
        }
    };
    let mut meshes = (0..WIDTH).map(|x| make(x, random)).collect::<Result<Vec<_>>>()?;
    let (canvas, program) = (gpu.canvas(WIDTH as u32, 1), gpu.program::<Fill>()?);
    for _ in 0..30 {
        canvas.clear(Color::BLACK)?;
        let mut expected = [BLACK; WIDTH];
        // Some are left out, so that their copies are in stores that have since been replaced.
        for x in (0..WIDTH).filter(|_| random.below(4) > 0) {
            expected[x] = [x as u8, 255, 0, 255];
            canvas.draw(&program, &meshes[x], &paint(expected[x]))?;
        }
        assert_eq!(canvas.read()?, expected);
        for _ in 0..8 {
            let x = random.below(WIDTH);
            meshes[x] = make(x, random)?;
        }
    }
    Ok(())
}

#[test]
fn every_kind_of_change_shows_in_the_next_draw() -> Result {
    let (gpu, both) = (gpu(), [pixel(0, 4, 0), pixel(1, 4, 0)].concat());
    // It takes the start of the pool, so that the others have offsets.
    let first = gpu.band(-1.0, 1.0, 0.0);
    assert_eq!(lit(&gpu, 4, &first)?, [0, 1, 2, 3]);
    type Change = fn(&Mesh<Position>) -> Result;
    let changes: [(Change, &[usize]); 5] = [
        (|mesh| mesh.set(&pixel(3, 4, 2), &quad::<u16>(2)), &[3]),
        (|mesh| mesh.set_vertices(&pixel(2, 4, 0)), &[2]),
        (|mesh| mesh.set_indices(&quad::<u32>(4)), &[1]),
        (|mesh| mesh.update_vertices(0, &pixel(2, 4, 0)), &[2]),
        (|mesh| mesh.set_indices(&[0u8; 0]), &[]),
    ];
    for (change, expected) in changes {
        let mesh = gpu.indexed_mesh(&both, &QUAD)?;
        assert_eq!(lit(&gpu, 4, &mesh)?, [0]);
        change(&mesh)?;
        assert_eq!(lit(&gpu, 4, &mesh)?, expected);
    }
    let indexed = gpu.indexed_mesh(&both, &[quad::<u16>(0), quad(4)].concat())?;
    assert_eq!(lit(&gpu, 4, indexed.range(6..12).repeated(2))?, [1]);
    let strip = gpu.mesh(&both)?.with_primitive(Primitive::TriangleStrip);
    assert_eq!(lit(&gpu, 4, strip.range(4..8))?, [1]);
    Ok(())
}

#[test]
fn each_buffer_of_a_split_mesh_is_pooled() -> Result {
    let gpu = gpu();
    let (canvas, program) = (gpu.canvas(2, 1), gpu.program::<ShowUv>()?);
    let make = |x, uv| {
        gpu.split_mesh((pixel(x, 2, x), vec![Uv { uv }; 4 + x]))?.with_indices(&quad::<u8>(x))
    };
    let meshes: [Mesh<PositionUv>; 2] = [make(0, [1.0, 0.0])?, make(1, [0.0, 1.0])?];
    let draw = || {
        canvas.clear(Color::BLACK)?;
        meshes.iter().try_for_each(|mesh| canvas.draw(&program, mesh, &()))?;
        canvas.read()
    };
    for _ in 0..DRAWS {
        assert_eq!(draw()?, [RED, GREEN]);
    }
    meshes[1].set_class(&[Uv { uv: [1.0, 0.0] }; 5])?;
    assert_eq!(draw()?, [RED, RED]);
    Ok(())
}

#[test]
fn vertex_ids_count_from_the_start_of_the_mesh() -> Result {
    let gpu = gpu();
    let [first, second] = [(); 2].map(|()| gpu.band(-1.0, 1.0, 0.0));
    assert_eq!([lit(&gpu, 1, &first)?, lit(&gpu, 1, &second)?], [[0], [0]]);
    let canvas = gpu.canvas(1, 1);
    canvas.draw(&gpu.program::<ShowVertexId>()?, &second, &())?;
    assert_eq!(canvas.read()?, [GREEN]);
    Ok(())
}
