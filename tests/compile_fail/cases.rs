// Each marked line must not compile, and the line before a group shows what does.

use defshader::glam::{Vec3, Vec4};
use defshader::*;
use shaders::*;

mod shaders {
    defshader::include_shaders!();
}

fn any<T>() -> T {
    panic!("this is only compiled")
}

fn meshes(target: Target, position: Mesh<Position>, surface: Mesh<Surface>, uv: Mesh<Uv>) {
    target.draw(&any::<Program<DepthOnly>>(), &surface, &());
    target.draw(&any::<Program<DepthOnly>>(), &uv, &()); //~ Uv` does not have that class
    target.draw(&any::<Program<ShowUv>>(), &position, &()); //~ does not have that class
    target.draw(&any::<Program<ShowUv>>(), &surface, &()); //~ does not have that class
    target.draw(&any::<Program<DepthOnly>>(), Geometry::vertices(3), &()); //~ and `()` does not
    any::<Gpu>().program_and_mesh(ShowUv, &[any::<Uv>()], &[0u8]); //~ mismatched types
    any::<Gpu>().indexed_mesh(&[any::<Uv>()], &[0i32]); //~ Index
    any::<Gpu>().split_mesh::<PositionUv>(([any::<Position>()], [any::<Uv>()]));
    any::<Gpu>().split_mesh::<PositionUv>(([any::<Position>()], [any::<Ink>()])); //~ E0277
}

fn instances(target: Target, mesh: Mesh<Position>, placed: Program<Placed>) {
    target.draw(&placed, mesh.instanced(&any::<Instances<Placement>>()), &());
    target.draw(&placed, &mesh, &()); //~ Placement`, and
    target.draw(&placed, mesh.instanced(&any::<Instances<Ink>>()), &()); //~ Placement`, and
}

fn uniforms(target: Target, mesh: Mesh<Position>, fill: Program<Fill>) {
    target.draw(&fill, &mesh, &FillUniforms { paint: Vec4::ONE });
    target.draw(&fill, &mesh, &()); //~ mismatched types
    target.draw(&fill, &mesh, &FillUniforms {}); //~ missing field `paint`
    target.draw(&fill, &mesh, &FillUniforms { paint: Vec3::ONE }); //~ mismatched types
    target.draw(&fill, &mesh, &any::<StencilledUniforms>()); //~ mismatched types
    TwoBlocksUniforms { first: &any::<UniformBlock<Second>>(), ..any() }; //~ mismatched types
    fill.variant(any::<PartlyUsedOptions>()); //~ mismatched types
    any::<Gpu>().dispatch(&fill, [1; 3], &any()); //~ ComputeShader
    target.draw(&any::<Program<Nudge>>(), &mesh, &any()); //~ DrawShader
}

fn textures(gpu: Gpu, color: &Texture, depth: &Texture<D2, Depth>) {
    EverySamplerUniforms { picture: color, shadow: depth, ..any() };
    EverySamplerUniforms { cube: color, ..any() }; //~ mismatched types
    EverySamplerUniforms { shadow: color, ..any() }; //~ mismatched types
    EverySamplerUniforms { signs: color, ..any() }; //~ mismatched types
    EverySamplerUniforms { counts: &any::<Texture<D2, Int>>(), ..any() }; //~ mismatched types
    gpu.target().color(color).depth(depth);
    gpu.target().color(depth); //~ ColorKind
    gpu.target().depth(color); //~ E0277
}

fn render_loop(mut scene: Scene, context: &mut RenderContext, lit: Material<Surface, Paint>) {
    lit.set(&any::<Program<Caster>>(), &());
    lit.set(&any::<Program<Fill>>(), &any()); //~ cannot be part of a material
    lit.set(&any::<Program<Unlit>>(), &any()); //~ Ink`, and
    any::<Material<Position, Paint>>().set(&any::<Program<Lit>>(), &()); //~ Surface`, and
    scene.add(Renderer::new(&any::<Mesh<Surface>>(), &lit, any(), any()));
    scene.add(Renderer::new(&any::<Mesh<Position>>(), &lit, any(), any())); //~ Surface`, and
    scene.set_data(any::<RendererId<Paint>>(), any::<Ink>()); //~ mismatched types
    DrawSettings::opaque("basic"); //~ Pass
    context.set_global_texture(globals::SHADOW_MAP, &any::<Texture>()); //~ mismatched types
}

fn threads() {
    fn send<T: Send>() {}
    send::<Gpu>(); //~ cannot be sent between threads
    send::<Mesh<Uv>>(); //~ cannot be sent between threads
    send::<Instances<Ink>>(); //~ cannot be sent between threads
    send::<Texture>(); //~ cannot be sent between threads
    send::<&Texture>(); //~ cannot be shared between threads
    send::<Program<Fill>>(); //~ cannot be sent between threads
    send::<UniformBlock<First>>(); //~ cannot be sent between threads
    send::<StorageBuffer<Bodies>>(); //~ cannot be sent between threads
    send::<Target>(); //~ cannot be sent between threads
}
