//! The example pipelines' pixels, against the same light worked out here in doubles.

use std::f64::consts::PI;

use defshader::glam::{DVec3, Mat4, Vec3, dvec3, vec3};
use defshader::*;

use super::stage::*;
use crate::shaders::*;
use crate::shadows::Shadows;
use crate::support::*;

const WIDTH: u32 = 64;
const PLASTIC: Paint = Paint { albedo: [0.8, 0.5, 0.3, 1.0], metallic: 0.0, smoothness: 0.3 };

/// A wall at z = 0, lit by the example's shaders. One row of pixels shows x from -8 to 8.
struct Wall {
    stage: Stage,
    material: Material<Surface, Paint>,
    paint: Paint,
    normal: Vec3,
    lights: Vec<Light>,
}

fn card(gpu: &Gpu, normal: Vec3) -> Result<Mesh<Surface>> {
    let corners = band(-1.0, 1.0, 0.0)
        .map(|corner| Surface { position: corner.position, normal: normal.into() });
    gpu.indexed_mesh(&corners, &QUAD)
}

fn point(column: usize) -> DVec3 {
    DVec3::X * ((column as f64 + 0.5) / 4.0 - 8.0)
}

fn camera() -> [Camera; 1] {
    [Camera::orthographic(0.25, 1.0, 50.0).looking_at(Vec3::Z * 10.0, Vec3::ZERO)]
}

impl Wall {
    fn new(paint: Paint, normal: Vec3, lights: &[Light]) -> Result<Self> {
        let mut stage = Stage::new()?;
        let material = Material::new(Queue::OPAQUE).with(&stage.gpu.program::<Lit>()?, &())?;
        let (mesh, size) = (card(&stage.gpu, normal)?, Mat4::from_scale(Vec3::splat(8.5)));
        stage.scene.add(Renderer { data: paint, ..Renderer::new(&mesh, &material, CARD, size) });
        lights.iter().for_each(|&light| _ = stage.scene.add_light(light));
        Ok(Self { stage, material, paint, normal, lights: lights.to_vec() })
    }

    fn draw(&mut self) -> Result<Vec<DVec3>> {
        let (canvas, texture) = self.stage.gpu.canvas_of(Format::RGBA32F, WIDTH, 1);
        self.stage.render_loop.render(&canvas, &self.stage.scene, &camera())?;
        Ok(texture
            .read::<[f32; 4]>()?
            .iter()
            .map(|&[r, g, b, _]| vec3(r, g, b).as_dvec3())
            .collect())
    }

    fn expected(&self, at: DVec3) -> DVec3 {
        self.lights.iter().map(|light| self.reflected(light, at)).sum()
    }

    /// Draws, checks every pixel, and gives them.
    fn check(&mut self) -> Result<Vec<DVec3>> {
        let pixels = self.draw()?;
        for (column, &pixel) in pixels.iter().enumerate() {
            close(pixel, self.expected(point(column)), 1e-3);
        }
        Ok(pixels)
    }

    fn reflected(&self, light: &Light, at: DVec3) -> DVec3 {
        let from = |position: Vec3, range: f32| {
            let (toward, range) = (position.as_dvec3() - at, f64::from(range));
            let ratio = toward.length_squared() / (range * range);
            let fading = ((ratio - 0.64) / 0.36).clamp(0.0, 1.0);
            (
                toward.normalize(),
                (1.0 - fading * fading * (3.0 - 2.0 * fading)) / (1.0 + 25.0 * ratio),
            )
        };
        let (l, strength) = match light.kind {
            LightKind::Directional { direction } => (-direction.as_dvec3().normalize(), 1.0),
            LightKind::Point { position, range } => from(position, range),
            LightKind::Spot { position, direction, range, angle } => {
                let (l, strength) = from(position, range);
                let [full, none] = [4.0, 2.0].map(|part| (f64::from(angle) / part).cos());
                let cosine = -l.dot(direction.as_dvec3().normalize());
                (l, strength * ((cosine - none) / (full - none)).clamp(0.0, 1.0))
            }
        };
        let (n, v) = (self.normal.as_dvec3(), DVec3::Z);
        let (h, alpha) = ((l + v).normalize(), f64::from(1.0 - self.paint.smoothness).powi(2));
        if n.dot(l) <= 0.0 {
            return DVec3::ZERO;
        }
        // The textbook forms, by angles.
        let tan2 = |w: DVec3| n.angle_between(w).tan().powi(2);
        let d = 1.0
            / (PI * alpha * alpha * n.dot(h).powi(4) * (1.0 + tan2(h) / (alpha * alpha)).powi(2));
        let lambda = |w| ((1.0 + alpha * alpha * tan2(w)).sqrt() - 1.0) / 2.0;
        let g = 1.0 / (1.0 + lambda(l) + lambda(v));
        let (diffuse, f0) = self.colors();
        let f = f0 + (1.0 - f0) * (1.0 - l.dot(h)).powi(5);
        let brdf = diffuse / PI + f * d * g / (4.0 * n.dot(l) * n.dot(v));
        PI * brdf * n.dot(l) * strength * (Vec3::from(light.color) * light.intensity).as_dvec3()
    }

    /// The diffuse colour, and the specular one head on.
    fn colors(&self) -> (DVec3, DVec3) {
        let (albedo, metallic) =
            (Vec3::from_slice(&self.paint.albedo).as_dvec3(), f64::from(self.paint.metallic));
        (albedo * 0.96 * (1.0 - metallic), DVec3::splat(0.04).lerp(albedo, metallic))
    }
}

#[track_caller]
fn close(actual: DVec3, expected: DVec3, tolerance: f64) {
    assert!(
        actual.abs_diff_eq(expected, tolerance * (0.1 + expected.max_element())),
        "{actual} is not {expected}"
    );
}

fn light(kind: LightKind, intensity: f32) -> Light {
    Light { kind, color: Color::rgb(1.0, 0.8, 0.6), intensity }
}

fn sun(direction: Vec3) -> Light {
    light(LightKind::Directional { direction }, 1.5)
}

#[test]
fn directional_light_on_plastic_and_metal_rough_and_smooth() -> Result {
    let lights = [sun(vec3(-1.0, -1.0, -3.0)), sun(vec3(4.0, 0.0, -1.0)), sun(Vec3::Z)];
    for (metallic, smoothness) in [(0.0, 0.0), (0.0, 0.8), (1.0, 0.4), (0.5, 0.7)] {
        let paint = Paint { metallic, smoothness, ..PLASTIC };
        assert!(Wall::new(paint, vec3(0.1, 0.2, 1.0).normalize(), &lights)?.check()?[0].x > 0.1);
    }
    Ok(())
}

#[test]
fn a_point_light_falls_off_and_ends_at_its_range() -> Result {
    let kind = LightKind::Point { position: vec3(0.0, 0.0, 3.0), range: 5.0 };
    let pixels = Wall::new(PLASTIC, Vec3::Z, &[light(kind, 20.0)])?.check()?;
    // The range meets the wall at x = 4.
    assert!(
        pixels
            .iter()
            .enumerate()
            .all(|(column, pixel)| (pixel.x > 0.0) == (point(column).x.abs() < 4.0))
    );
    assert!(pixels[47].x < pixels[44].x / 10.0, "it fades, and does not stop short");
    Ok(())
}

#[test]
fn a_spot_is_full_within_a_quarter_of_its_angle_and_zero_at_half() -> Result {
    let (position, range) = (vec3(0.0, 0.0, 5.0), 30.0);
    let spot = LightKind::Spot {
        position,
        direction: Vec3::NEG_Z * 2.0,
        range,
        angle: 90f32.to_radians(),
    };
    let cone = Wall::new(PLASTIC, Vec3::Z, &[light(spot, 3.0)])?.check()?;
    let all = Wall::new(PLASTIC, Vec3::Z, &[light(LightKind::Point { position, range }, 3.0)])?
        .check()?;
    for (column, (cone, all)) in cone.iter().zip(all).enumerate() {
        let degrees = (point(column).x.abs() / 5.0).atan().to_degrees();
        assert_eq!((cone.x == all.x, cone.x == 0.0), (degrees < 22.5, degrees > 45.0), "{degrees}");
    }
    Ok(())
}

#[test]
fn of_many_lights_the_eight_that_matter_most_are_taken() -> Result {
    let lamp = |x: f32, z: f32, intensity| {
        light(LightKind::Point { position: vec3(x, 0.0, z), range: 12.0 }, intensity)
    };
    let mut chosen: Vec<_> = (0..7).map(|index| lamp(index as f32 - 3.0, 6.0, 2.0)).collect();
    chosen.push(sun(Vec3::NEG_Z));
    // These come first: one is as near but dim, one as bright but far, and one bright but out of view.
    let outside = light(LightKind::Point { position: vec3(0.0, 3.0, 9.0), range: 2.0 }, 1e4);
    let mut wall = Wall::new(
        PLASTIC,
        Vec3::Z,
        &[&[lamp(0.0, 6.0, 0.5), lamp(7.0, 2.0, 2.0), outside], &chosen[..]].concat(),
    )?;
    wall.lights = chosen;
    wall.check().map(drop)
}

#[test]
fn lights_can_be_changed_and_removed() -> Result {
    let mut wall = Wall::new(PLASTIC, Vec3::Z, &[])?;
    let id = wall.stage.scene.add_light(sun(Vec3::X));
    wall.lights.push(sun(vec3(0.0, 1.0, -1.0)));
    *wall.stage.scene.light_mut(id).unwrap() = wall.lights[0];
    wall.check()?;
    let scene = &mut wall.stage.scene;
    assert!(scene.remove_light(id) && !scene.remove_light(id) && scene.light_mut(id).is_none());
    wall.lights.clear();
    wall.check().map(drop)
}

#[test]
fn the_packed_harmonics_equal_the_plain_sum_of_nine() -> Result {
    let mut random = Random(5);
    let mut coefficients =
        [(); 9].map(|()| Vec3::from_array([(); 3].map(|()| random.between(-0.4, 0.4))));
    coefficients[0] += 4.0;
    for normal in [vec3(0.3, -0.5, 0.8), vec3(-0.9, 0.2, 0.3), vec3(0.5, 0.7, 0.1), Vec3::Z]
        .map(Vec3::normalize)
    {
        // A surface this rough reflects the probe along its normal, whatever the view.
        let mut wall = Wall::new(Paint { smoothness: 0.0, ..PLASTIC }, normal, &[])?;
        wall.stage.scene.ambient = Probe { coefficients, intensity: 0.7 };
        let DVec3 { x, y, z } = normal.as_dvec3();
        let terms = [
            (1.0, 1.0),
            (3.0, y),
            (3.0, z),
            (3.0, x),
            (15.0, x * y),
            (15.0, y * z),
            (5.0 / 4.0, 3.0 * z * z - 1.0),
            (15.0, x * z),
            (15.0 / 4.0, x * x - y * y),
        ];
        let weighted = terms
            .iter()
            .zip(coefficients)
            .map(|((k, term), c)| c.as_dvec3() * (k / (4.0 * PI)).sqrt() * term);
        let (diffuse, specular) = wall.colors();
        close(wall.draw()?[9], weighted.sum::<DVec3>() * 0.7 * (diffuse + specular), 1e-3);
    }
    Ok(())
}

#[test]
fn light_is_added_in_linear_space_and_shown_in_srgb() -> Result {
    let dim = Light { intensity: 0.2, ..sun(Vec3::NEG_Z) };
    let mut wall = Wall::new(PLASTIC, Vec3::Z, &[dim, dim])?;
    let (canvas, _) = wall.stage.gpu.canvas_of(Format::SRGBA8, WIDTH, 1);
    wall.stage.render_loop.render(&canvas, &wall.stage.scene, &camera())?;
    let encoded = wall.expected(DVec3::ZERO).map(|linear| 1.055 * linear.powf(1.0 / 2.4) - 0.055);
    assert_near(
        canvas.read()?[0],
        (encoded.extend(1.0) * 255.0).round().to_array().map(|c| c as u8),
    );
    Ok(())
}

#[test]
fn the_shadow_pipeline_shades_only_the_sun_and_maps_tones() -> Result {
    let lamp = light(LightKind::Point { position: vec3(0.0, 0.0, 8.0), range: 30.0 }, 9.0);
    let mut wall = Wall::new(PLASTIC, Vec3::Z, &[lamp, sun(vec3(0.0, -1.0, -1.0))])?;
    let Stage { gpu, scene, render_loop, .. } = &mut wall.stage;
    wall.material.set(&gpu.program::<Caster>()?, &())?;
    wall.material.set(&gpu.program::<Shadowed>()?, &())?;
    // The camera cannot see this card, whose shadow covers x from 1 to 3.
    let above = Mat4::from_translation(vec3(2.0, 4.0, 4.0));
    scene.add(Renderer::new(&card(gpu, Vec3::Z)?, &wall.material, CARD, above));
    render_loop.set_pipeline(Shadows::new(gpu)?);

    for (column, pixel) in wall.draw()?.into_iter().enumerate() {
        let at = point(column);
        let linear =
            if (1.0..3.0).contains(&at.x) { wall.reflected(&lamp, at) } else { wall.expected(at) };
        close(pixel, dvec3(1.0, 1.0, 1.0) - (-1.3 * linear).exp(), 3e-3);
    }
    Ok(())
}
