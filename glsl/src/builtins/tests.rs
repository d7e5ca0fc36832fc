//! Puts every entry of the two tables to glslang, at its first version and at the one before.

#[path = "../../tests/front_end/glslang.rs"]
mod glslang;

use std::sync::Arc;

use super::{Overload, Passing, Stages, VARIABLES};
use crate::language::features::{self, Feature};
use crate::language::names::Predefined;
use crate::tree::Ty;
use crate::{Input, OpaqueKind, Scalar, SourceId, Stage, Version, check};

/// A use of one entry, with the features of the entry and of its types.
struct Probe {
    name: String,
    stages: Stages,
    needs: Vec<Feature>,
    declarations: String,
    statement: String,
}

/// Starts of the names that glslang 12 takes in more versions than the specifications, which the
/// tables follow.
const GLSLANG_IS_LENIENT: &str = "textureQueryLod textureQueryLOD texture1D texture2D texture3D \
    textureCube shadow1D shadow2D gl_Max gl_Min";

fn spell(ty: Ty) -> String {
    match ty {
        Ty::Numeric(numeric) => numeric.to_string(),
        Ty::Opaque(opaque) => opaque.to_string(),
        _ => "atomic_uint".into(),
    }
}

fn function_probe(overload: &Overload) -> Probe {
    let (mut declarations, mut arguments, mut needs) =
        (String::new(), Vec::new(), vec![overload.row.feature]);
    needs.extend(overload.has_doubles.then_some(features::DOUBLES));
    for (index, parameter) in overload.parameters.iter().enumerate() {
        let (ty, name) = (spell(parameter.ty), format!("a{index}"));
        declarations += &match (parameter.ty, parameter.passing) {
            (Ty::Opaque(opaque), _) => {
                needs.push(features::of_opaque(opaque));
                let format =
                    ["r32i", "r32ui", "r32f"][opaque.scalar as usize - Scalar::Int as usize];
                let layout = if opaque.kind == OpaqueKind::Image {
                    format!("layout({format})")
                } else {
                    String::new()
                };
                format!("{layout} uniform highp {ty} {name};")
            }
            (Ty::AtomicCounter, _) => format!("layout(binding = 0) uniform {ty} {name};"),
            (_, Passing::Memory) => format!("buffer B {{ {ty} {name}; }};"),
            (_, Passing::Input) => format!("in {ty} {name};"),
            _ if parameter.length.is_some() => {
                format!("const {ty} {name}[4] = {ty}[]({0}, {0}, {0}, {0});", "ivec2(1)")
            }
            _ if parameter.passing == Passing::Constant
                || overload.name == "textureGatherOffset" =>
            {
                format!("const {ty} {name} = {ty}(0);")
            }
            _ => format!("{ty} {name};"),
        };
        arguments.push(name);
    }
    let call = format!("{}({})", overload.spelling, arguments.join(", "));
    let statement = if overload.result == Ty::Void {
        call
    } else {
        format!("{} result = {call}", spell(overload.result))
    };
    Probe {
        name: overload.spelling.into(),
        stages: overload.row.stages,
        needs,
        declarations,
        statement,
    }
}

fn probes() -> Vec<Probe> {
    let overloads = Predefined::all().iter().flat_map(|known| known.function.overloads());
    let variables = VARIABLES.iter().flat_map(|row| {
        row.names().map(move |name| Probe {
            name: name.into(),
            stages: row.stages,
            needs: vec![row.feature],
            declarations: String::new(),
            statement: match row.ty.split_once('[') {
                _ if row.ty.starts_with("gl_Per") => format!("{name}[0].gl_Position"),
                _ if row.ty.starts_with("gl_") => format!("{name}.diff"),
                Some((element, _)) => format!("{element} result = {name}[0]"),
                None => format!("{} result = {name}", row.ty),
            },
        })
    });
    overloads.map(function_probe).chain(variables).collect()
}

impl Probe {
    fn stage(&self) -> Stage {
        let simplest_first = [Stage::Fragment].into_iter().chain(Stage::ALL);
        simplest_first.into_iter().find(|&stage| self.stages.has(stage)).unwrap()
    }

    fn exists_in(&self, version: Version) -> bool {
        let has = |feature: &Feature| {
            feature.in_core(version) || (feature.old_spelling && !version.is_at_least(420, 300))
        };
        self.needs.iter().all(has) && has(&features::of_stage(self.stage()))
    }

    /// In each family, the versions on both sides of a change, or else the first, or the last.
    fn versions(&self) -> Vec<Version> {
        let families = Version::ALL.chunk_by(|a, b| a.is_es() == b.is_es());
        let around_change = |family: &'static [Version]| {
            let change =
                family.windows(2).find(|pair| self.exists_in(pair[0]) != self.exists_in(pair[1]));
            change.unwrap_or(if self.exists_in(family[0]) {
                &family[..1]
            } else {
                &family[family.len() - 1..]
            })
        };
        families.flat_map(around_change).copied().collect()
    }

    fn text(&self, version: Version) -> String {
        let layout = match self.stage() {
            Stage::Compute => "layout(local_size_x = 1) in;",
            Stage::TessControl => "layout(vertices = 3) out;",
            _ => "",
        };
        let Self { declarations, statement, .. } = self;
        format!(
            "{}\nprecision highp float; {layout} {declarations}\nvoid main() {{ {statement}; }}\n",
            version.directive()
        )
    }
}

#[test]
fn each_entry_exists_from_its_first_version_on() {
    let probes = probes();
    let cases: Vec<(&Probe, Version)> = probes
        .iter()
        .flat_map(|probe| probe.versions().into_iter().map(move |version| (probe, version)))
        .collect();
    let stages: Vec<_> = cases
        .iter()
        .map(|(probe, version)| (probe.stage().extension(), probe.text(*version)))
        .collect();
    let mut faults = Vec::new();
    for ((&(probe, version), (_, text)), error) in
        cases.iter().zip(&stages).zip(glslang::errors(&stages))
    {
        let input =
            Input { stage: probe.stage(), pieces: &[SourceId(0)], target: None, constants: &[] };
        let ours = check(&input, &Arc::<str>::from(&**text));
        let excused = error.is_none()
            && GLSLANG_IS_LENIENT.split(' ').any(|start| probe.name.starts_with(start));
        // An overload that does not exist yet may be reached through conversions.
        let wrong = probe.exists_in(version) && ours.value.is_none();
        if wrong || (ours.value.is_some() != error.is_none() && !excused) {
            let ours = ours.diagnostics.first().map(|found| &found.message);
            faults.push(format!(
                "{} {version}: {} ours: {ours:?}, glslang: {error:?}",
                probe.name, probe.declarations
            ));
        }
    }
    assert!(cases.len() > 5_000);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
