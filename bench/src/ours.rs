//! defshader's sides.

use std::rc::Rc;

use defshader::glam::Vec3;
use defshader::*;

use crate::Side;
use crate::context::Context;
use crate::shaders::*;
use crate::world::{self, Chore, Kind, World};

/// A context, its target, and a texture for each material.
struct Stage {
    target: Target,
    textures: Vec<Texture>,
    gpu: Gpu,
}

impl Stage {
    fn new(context: &Context) -> Result<Self> {
        let (mut loader, own) = (|name: &_| context.function(name), context.clone());
        // SAFETY: the benchmark makes a side's context current before it uses or drops the side.
        let gpu =
            unsafe { Gpu::adopt(Functions::Loader(&mut loader), move || own.make_current()) }?;
        let size = D2(world::SIZE[0], world::SIZE[1]);
        let (color, depth) =
            (gpu.empty_texture(size, Format::RGBA8)?, gpu.empty_texture(size, Format::DEPTH24)?);
        let texture = |index| gpu.texture(D2(2, 2), Format::RGBA8, &world::texels(index));
        let textures = (0..world::MATERIALS).map(texture).collect::<Result<_>>()?;
        Ok(Self { target: gpu.target().color(&color).depth(&depth).build()?, textures, gpu })
    }

    fn meshes(&self, world: &World) -> Result<Vec<Mesh<Corner>>> {
        (0..world.meshes)
            .map(world::mesh)
            .map(|(vertices, indices)| self.gpu.indexed_mesh(&vertices, &indices))
            .collect()
    }

    fn side(self, mut draw: impl FnMut(&Self, u32) -> Result + 'static) -> Result<Side> {
        Ok(Box::new(move |frame, read| {
            draw(&self, frame).expect("the frame is sound");
            if read { self.target.read().expect("the target is RGBA8") } else { Vec::new() }
        }))
    }
}

struct Pipeline;

impl RenderPipeline for Pipeline {
    fn render(&mut self, context: &mut RenderContext, cameras: &[Camera]) -> Result {
        for camera in cameras {
            let visible = context.cull(camera);
            context.setup_camera(camera);
            context.clear(Color::BLACK);
            context.draw_renderers(&visible, DrawSettings::opaque(Pass::Main));
            context.draw_renderers(&visible, DrawSettings::transparent(Pass::Main));
            context.submit()?;
        }
        Ok(())
    }
}

/// With `churn`, each frame also removes a tenth of the cubes and adds them again.
pub fn render_loop(context: &Context, world: Rc<World>, churn: bool) -> Result<Side> {
    let stage = Stage::new(context)?;
    let (meshes, mut program, mut queue) =
        (stage.meshes(&world)?, stage.gpu.program::<Batched>()?, Queue::OPAQUE);
    if world.kind == Kind::Transparent {
        let state = RenderState { blend: Blend::ALPHA, depth_write: false, ..program.state() };
        (program, queue) = (program.with_state(state), Queue::TRANSPARENT);
    }
    let styles = [BatchedStyle::V0, BatchedStyle::V1, BatchedStyle::V2, BatchedStyle::V3];
    let material = |index| {
        let program = program.variant(BatchedOptions { style: styles[world::program(index)] })?;
        let uniforms =
            BatchedMaterial { tint: world::tint(index), picture: &stage.textures[index] };
        Material::<Corner, Paint>::new(queue).with(&program, &uniforms)
    };
    let materials = (0..world::MATERIALS).map(material).collect::<Result<Vec<_>>>()?;
    let add = move |scene: &mut Scene, object: &world::Object, motion| {
        let bounds = Bounds::sphere(Vec3::ZERO, world::RADIUS);
        let renderer = Renderer::new(
            &meshes[object.mesh],
            &materials[object.material],
            bounds,
            object.transform(motion),
        );
        scene.add(Renderer { data: Paint { paint: object.paint.into() }, ..renderer })
    };
    let (mut scene, mut render_loop) = (Scene::new(), RenderLoop::new(Pipeline));
    let mut ids: Vec<_> =
        world.objects.iter().map(|object| add(&mut scene, object, world.motion(0))).collect();

    stage.side(move |stage, frame| {
        let motion = world.motion(frame);
        if churn {
            for (id, object) in
                ids.iter_mut().zip(&world.objects).skip(frame as usize % 10).step_by(10)
            {
                scene.remove(*id);
                *id = add(&mut scene, object, motion);
            }
        }
        if world.kind != Kind::Resting {
            for (&id, object) in ids.iter().zip(&world.objects) {
                scene.set_transform(id, object.transform(motion));
            }
        }
        render_loop.render(&stage.target, &scene, &[world.camera(frame)]).map(drop)
    })
}

pub fn draws(context: &Context, world: Rc<World>) -> Result<Side> {
    let stage = Stage::new(context)?;
    let (meshes, program) = (stage.meshes(&world)?, stage.gpu.program::<Single>()?);
    let styles = [SingleStyle::V0, SingleStyle::V1, SingleStyle::V2, SingleStyle::V3];
    let programs =
        styles.map(|style| program.variant(SingleOptions { style }).expect("no style is excluded"));
    stage.side(move |stage, frame| {
        let (motion, camera) = (world.motion(frame), world.camera_block(frame).view_projection);
        stage.target.clear(Color::BLACK)?;
        for object in &world.objects {
            let uniforms = SingleUniforms {
                to_clip: camera * object.transform(motion),
                paint: object.paint,
                tint: world::tint(object.material),
                picture: &stage.textures[object.material],
            };
            stage.target.draw(
                &programs[world::program(object.material)],
                &meshes[object.mesh],
                &uniforms,
            )?;
        }
        Ok(())
    })
}

pub fn sprites(context: &Context) -> Result<Side> {
    let stage = Stage::new(context)?;
    let (program, mesh) = (stage.gpu.program::<Sprite>()?, stage.gpu.mesh(&[])?);
    let (mut vertices, mut indices) = Default::default();
    stage.side(move |stage, frame| {
        stage.target.clear(Color::BLACK)?;
        for (batch, picture) in (0..world::SPRITE_BATCHES).zip(stage.textures.iter().cycle()) {
            world::sprites(frame, batch, &mut vertices, &mut indices);
            mesh.set(&vertices, &indices)?;
            stage.target.draw(&program, &mesh, &SpriteUniforms { picture })?;
        }
        Ok(())
    })
}

pub fn chore(context: &Context, chore: Chore) -> Result<Side> {
    let stage = Stage::new(context)?;
    let (value, (vertices, indices)) = (CameraBlock::default(), world::mesh(0));
    let (block, mesh) = (stage.gpu.block(&value)?, stage.gpu.indexed_mesh(&vertices, &indices)?);
    let texture = stage.gpu.empty_texture(D2(256, 256), Format::RGBA8)?;
    stage.side(move |stage, _| match chore {
        Chore::Blocks => (0..1000).try_for_each(|_| block.set(std::hint::black_box(&value))),
        Chore::Meshes => (0..1000).try_for_each(|_| mesh.set(&vertices, &indices)),
        Chore::Textures => {
            (0..1000).try_for_each(|n| texture.update(Rect::new(n % 200, 0, 16, 16), &[0u8; 1024]))
        }
        Chore::Programs => stage.gpu.program::<Many>()?.compile_all(),
    })
}
