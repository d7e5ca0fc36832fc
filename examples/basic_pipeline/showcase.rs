//! The scene: spheres from rough to smooth and plastic to metal, glass, lights, a sky, two cameras.

use std::f32::consts::TAU;

use defshader::glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3};
use defshader::winit::event::{MouseButton, MouseScrollDelta, WindowEvent};
use defshader::{
    Bounds, Camera, Color, Cube, F16, Format, Frame, Gpu, Light, LightId, LightKind, Material,
    Probe, Renderer, Result, Scene, Skybox,
};
use defshader_examples::shapes::{self, Corner};

use crate::shaders::{Paint, Sky, SkyMaterial, Surface};

/// The direction that sunlight travels in.
const SUNLIGHT: Vec3 = vec3(0.62, -0.55, -0.42);

pub struct Showcase {
    pub scene: Scene,
    lamps: Vec<LightId>,
    orbit: Orbit,
}

impl Showcase {
    /// The pipeline decides which passes the two materials are in.
    pub fn new(
        gpu: &Gpu,
        solid: &Material<Surface, Paint>,
        glass: &Material<Surface, Paint>,
    ) -> Result<Self> {
        let mut scene = Scene::new();
        let vertex = |at: Corner| Surface { position: at.position, normal: at.normal };
        let upload = |(vertices, indices): (Vec<Surface>, Vec<u16>)| {
            let bounds = Bounds::of_points(vertices.iter().map(|vertex| vertex.position));
            gpu.indexed_mesh(&vertices, &indices).map(|mesh| (mesh, bounds))
        };
        let (sphere, cube) = (upload(shapes::sphere(vertex))?, upload(shapes::cube(vertex))?);
        let mut add = |(mesh, bounds): &(_, _), material, place, size, data| {
            let transform = Mat4::from_scale_rotation_translation(size, Quat::IDENTITY, place);
            scene.add(Renderer { data, ..Renderer::new(mesh, material, *bounds, transform) });
        };
        let paint = |albedo, metallic, smoothness| Paint { albedo, metallic, smoothness };

        add(
            &cube,
            solid,
            vec3(0.0, -0.2, 0.9),
            vec3(6.6, 0.2, 5.4),
            paint([0.13, 0.13, 0.14, 1.0], 0.0, 0.3),
        );
        for (column, row) in
            (0..7).flat_map(|column| (0..4).map(move |row| (column as f32, row as f32)))
        {
            let place = vec3(column * 1.6 - 4.8, 0.6, 1.8 - row * 1.6);
            let data = paint([0.95, 0.5, 0.16, 1.0], row / 3.0, 0.15 + column * 0.12);
            add(&sphere, solid, place, Vec3::splat(0.6), data);
        }
        let tints = [[0.9, 0.05, 0.1, 0.5], [0.05, 0.8, 0.25, 0.5], [0.05, 0.25, 0.95, 0.5]];
        for (step, tint) in [0.0, 1.0, 2.0].into_iter().zip(tints) {
            let place = vec3(1.9 + step * 1.0, 0.75, 3.5 + step * 0.7);
            add(&cube, glass, place, vec3(0.85, 0.75, 0.04), paint(tint, 0.0, 0.9));
        }
        add(
            &sphere,
            glass,
            vec3(-0.6, 0.8, 4.6),
            Vec3::splat(0.8),
            paint([0.6, 0.8, 1.0, 0.15], 0.0, 0.9),
        );

        let mut light = |kind, color, intensity| scene.add_light(Light { kind, color, intensity });
        light(LightKind::Directional { direction: SUNLIGHT }, Color::srgb(255, 240, 220), 1.2);
        let (position, direction) = (vec3(-4.8, 4.0, 5.4), vec3(0.2, -1.0, -0.25));
        let spot = LightKind::Spot { position, direction, range: 14.0, angle: 0.8 };
        light(spot, Color::srgb(60, 255, 170), 9.0);
        let lamps =
            [Color::srgb(255, 40, 90), Color::srgb(50, 110, 255), Color::srgb(190, 70, 255)];
        let kind = LightKind::Point { position: Vec3::ZERO, range: 0.0 };
        let lamps = lamps.map(|color| light(kind, color, 7.0)).into();

        add_sky(gpu, &mut scene)?;
        Ok(Self { scene, lamps, orbit: Orbit::default() })
    }

    /// Moves the lamps, follows the mouse, and gives the cameras.
    pub fn update(&mut self, frame: &Frame) -> [Camera; 2] {
        for (index, &lamp) in self.lamps.iter().enumerate() {
            let at = Vec2::from_angle(frame.time * 0.4 + index as f32 * TAU / 3.0) * vec2(5.4, 3.2);
            if let Some(lamp) = self.scene.light_mut(lamp) {
                lamp.kind = LightKind::Point { position: vec3(at.x, 1.7, at.y - 0.5), range: 5.5 };
            }
        }
        frame.events.iter().for_each(|event| self.orbit.follow(event));
        let center = vec3(0.0, 0.0, 0.9);
        let main =
            Camera::perspective(0.66, 0.5, 100.0).looking_at(center + self.orbit.offset(), center);
        let above =
            Camera::orthographic(11.6, 1.0, 30.0).looking_at(center + Vec3::Y * 12.0, center);
        [main, Camera { viewport: [0.015, 0.72, 0.19, 0.255], order: 1, ..above }]
    }
}

/// A cube map of an evening sky, which is both the skybox and the source of ambient light.
fn add_sky(gpu: &Gpu, scene: &mut Scene) -> Result {
    const SIDE: u32 = 96;
    let sky = |direction: Vec3| {
        let pole =
            if direction.y > 0.0 { vec3(0.06, 0.16, 0.45) } else { vec3(0.004, 0.008, 0.025) };
        let glow = direction.dot(-SUNLIGHT.normalize()).max(0.0).powi(24);
        let color = pole.lerp(vec3(0.45, 0.5, 0.7), (-9.0 * direction.y.abs()).exp()) + glow;
        Color::rgb(color.x, color.y, color.z)
    };
    let texels: Vec<Color> = Cube(SIDE).directions().map(sky).collect();
    scene.ambient = Probe { intensity: 0.7, ..Probe::from_cube_map(SIDE, &texels)? };
    let halves: Vec<_> =
        texels.iter().map(|&color| <[f32; 4]>::from(color).map(F16::from)).collect();
    let surroundings = &gpu.texture(Cube(SIDE), Format::RGBA16F, &halves)?;
    scene.skybox = Some(Skybox::new(&gpu.program::<Sky>()?, &SkyMaterial { surroundings })?);
    Ok(())
}

/// Dragging turns the view, and the wheel moves it in and out.
#[derive(Default)]
struct Orbit {
    turn: Vec2,
    zoom: f32,
    cursor: Vec2,
    dragging: bool,
}

impl Orbit {
    fn follow(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                self.dragging = state.is_pressed();
            }
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = vec2(position.x as f32, position.y as f32);
                if self.dragging {
                    self.turn -= (cursor - self.cursor) * 0.005;
                    self.turn.y = self.turn.y.clamp(-0.95, 0.5);
                }
                self.cursor = cursor;
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let lines = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                self.zoom = (self.zoom - lines * 0.1).clamp(-1.0, 1.0);
            }
            _ => {}
        }
    }

    /// From the centre to the eye.
    fn offset(&self) -> Vec3 {
        let turn =
            Quat::from_rotation_y(self.turn.x + 0.2) * Quat::from_rotation_x(self.turn.y - 0.55);
        turn * Vec3::Z * 15.0 * self.zoom.exp()
    }
}
