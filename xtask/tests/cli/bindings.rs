//! The generated Rust: it compiles without warnings, and means what the definitions say.

use crate::definitions::valid_names;
use crate::support::{Project, Run};

/// Each valid file as a committed module, and again through `include!`.
fn crate_of_all_definitions(name: &str, edition: u32, main: &str) -> Project {
    let (project, mut modules) = (Project::empty(), String::new());
    for name in valid_names() {
        Run::of(
            Project::valid(&name).command("gen --out").arg(project.path(&format!("src/{name}"))),
        )
        .exits(0);
        modules +=
            &format!("mod {name};\nmod included_{name} {{\n    include!(\"{name}/mod.rs\");\n}}\n");
    }
    project.write("src/main.rs", modules + main);
    project.make_crate(name, edition);
    project
}

#[test]
fn it_satisfies_rustc_clippy_rustfmt_and_rustdoc_in_both_editions() {
    for edition in [2021, 2024] {
        let project =
            crate_of_all_definitions(&format!("lints-{edition}"), edition, "fn main() {}\n");
        project.cargo("clippy --offline -- --deny warnings").exits(0);
        project.cargo("fmt --check").exits(0);
        let docs = project.cargo("doc --offline --no-deps --document-private-items").exits(0);
        assert!(!docs.stderr.contains("warning"), "{}", docs.stderr);
    }
}

const MEANING: &str = r#"
use defshader::bindings::*;
use std::any::TypeId;

fn has<Mesh: Has<Class>, Class>() {}
fn same<A: 'static, B: 'static>() -> bool { TypeId::of::<A>() == TypeId::of::<B>() }

fn main() {
    {
        use tour::*;
        assert_eq!([0; MAX_LIGHTS].len(), Lighting::default().lights.len());
        assert!(same::<<Lit as DrawShader>::Vertex, <NormalLines as DrawShader>::Vertex>(), "one type for a class");
        has::<Surface, <DepthOnly as DrawShader>::Vertex>();
        assert_eq!(Lit::variant(LitOptions { fog: true, bands: LitBands::V0 }), Some(2));
        assert_eq!(Lit::INFO.variants[2], "fog1-bands0");
        assert_eq!((Lit::PASS, Vignette::INFO.state.blend), (Pass::Forward, Blend::ALPHA));
        assert_eq!(Advance::WORKGROUP, [64, 1, 1]);
    }
    let _ = rust_keywords::Box { r#ref: [0.0; 2], tex_coord0: [0.0; 2] };
    let _: bool = padding::Probe::default().on;

    use everything as all;
    assert_eq!((all::BELOW, all::N1), (-3, true));
    assert_eq!((size_of::<all::Option>(), size_of::<all::Exact>()), (20, 28));
    has::<all::Option, all::OptionTinted>();
    has::<(), all::Tinted>();
    assert!(same::<<all::Lit as PassShader>::OwnData, all::Exact>());
    assert!(same::<<all::Lit as PassShader>::Pass, all::RenderPass>());
    let _ = (all::LitBlock::default(), all::Pass::default(), all::globals::SHADOW_MAP);
    let _ = |layers| all::LitMaterial { lit: None.unwrap(), layers, grid: &[[0.0; 3]] };

    let first = all::LitOptions::default();
    assert_eq!((first.level, first.soft, all::Lit::variant(first)), (all::LitLevel::Minus1, false, Some(0)));
    assert_eq!(all::Lit::variant(all::LitOptions { soft: true, ..first }), None);

    let state = all::Lit::INFO.state;
    let color = BlendPart { source: Factor::SrcAlpha, destination: Factor::One, equation: Equation::Add };
    assert_eq!(state.blend, Blend { color, alpha: BlendPart { equation: Equation::Max, ..color } });
    assert_eq!((state.depth_test, state.color_mask), (None, [true, false, true, false]));
    let stencil = state.stencil.unwrap();
    assert_eq!((stencil.front.pass, stencil.back.pass), (StencilOp::IncrementWrap, StencilOp::DecrementWrap));
    assert_eq!((stencil.back.compare, stencil.reference, stencil.write_mask), (Compare::NotEqual, 1, 255));
    assert_eq!(all::DefaultPatch::INFO.primitives, Primitives::Patches);

    let start = all::OldAUniforms::default();
    assert_eq!(start.wind, all::Wind { way: Vec3::X, gust: [0.5, -2.0] });
    assert_eq!((start.m.col(1), start.m2, start.steps[1]), (Vec2::new(3.0, 4.0), [Vec2::ZERO; 3], IVec2::new(-3, 4)));
    let _ = |map, fogs, hits| all::OldBUniforms { wind: start.wind, ..all::OldBUniforms::new(fogs, map, hits) };
    assert!(!same::<all::Light, all::OldBLight>() && same::<all::OldAVertex, all::OldBVertex>());
    assert_eq!(std::mem::offset_of!(all::OldAVertex, second), 12, "in the order of their locations");
}
"#;

#[test]
fn it_means_what_the_definitions_say() {
    crate_of_all_definitions("meaning", 2024, MEANING).cargo("run --offline").exits(0);
}
