//! Layout qualifiers (GLSL 4.60, section 4.4): which exist, and where each may stand.

use crate::check::Checker;
use crate::language::Language;
use crate::language::features::{self as feature, ALWAYS, DESKTOP, Feature, since};
use crate::parse::syntax::{self, Name};
use crate::tree::{Layout, LayoutItem, LayoutKey, LayoutKey::*, Storage, Ty};
use crate::{Code, ImageFormat, OpaqueKind, Stage, closest};

/// Each key's words, and the least value of one that takes a value.
#[rustfmt::skip]
const WORDS: &[(LayoutKey, &str, Option<u32>, Feature)] = &[
    (Location, "location", Some(0), ALWAYS),
    (Component, "component", Some(0), feature::ENHANCED_LAYOUTS),
    (Index, "index", Some(0), feature::DESKTOP_SYNTAX),
    (Binding, "binding", Some(0), feature::BINDING),
    (Offset, "offset", Some(0), ALWAYS),
    (Align, "align", Some(1), feature::ENHANCED_LAYOUTS),
    (Packing, "std140 std430 shared packed", None, ALWAYS),
    (MatrixOrder, "column_major row_major", None, ALWAYS),
    (XfbBuffer, "xfb_buffer", Some(0), feature::ENHANCED_LAYOUTS),
    (XfbOffset, "xfb_offset", Some(0), feature::ENHANCED_LAYOUTS),
    (XfbStride, "xfb_stride", Some(0), feature::ENHANCED_LAYOUTS),
    (Stream, "stream", Some(0), feature::DESKTOP_SHADER5),
    (Primitive, "points lines lines_adjacency triangles triangles_adjacency line_strip triangle_strip quads isolines", None, ALWAYS),
    (Spacing, "equal_spacing fractional_even_spacing fractional_odd_spacing", None, ALWAYS),
    (Winding, "cw ccw", None, ALWAYS),
    (PointMode, "point_mode", None, ALWAYS),
    (Invocations, "invocations", Some(1), feature::INVOCATIONS),
    (MaxVertices, "max_vertices", Some(0), ALWAYS),
    (Vertices, "vertices", Some(1), ALWAYS),
    (LocalSize(0), "local_size_x", Some(1), ALWAYS),
    (LocalSize(1), "local_size_y", Some(1), ALWAYS),
    (LocalSize(2), "local_size_z", Some(1), ALWAYS),
    (OriginUpperLeft, "origin_upper_left", None, DESKTOP),
    (PixelCenterInteger, "pixel_center_integer", None, DESKTOP),
    (EarlyFragmentTests, "early_fragment_tests", None, feature::IMAGES),
    (Depth, "depth_any depth_greater depth_less depth_unchanged", None, feature::CONSERVATIVE_DEPTH),
    (BlendSupport, "blend_support_all_equations blend_support_multiply blend_support_screen \
        blend_support_overlay blend_support_darken blend_support_lighten blend_support_colordodge \
        blend_support_colorburn blend_support_hardlight blend_support_softlight blend_support_difference \
        blend_support_exclusion blend_support_hsl_hue blend_support_hsl_saturation blend_support_hsl_color \
        blend_support_hsl_luminosity", None, since(0, 320)),
];

/// The greatest value that every driver takes.
fn greatest(key: LayoutKey) -> u32 {
    match key {
        Index => 1,
        Component | XfbBuffer | Stream => 3,
        Invocations | Vertices => 32,
        LocalSize(2) => 64,
        LocalSize(_) | MaxVertices => 1024,
        XfbStride => 256,
        XfbOffset => 252,
        Location | Binding => 0xffff,
        _ => i32::MAX as u32,
    }
}

/// What a layout qualifier stands on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// A variable, with its type without array dimensions.
    Variable(Ty),
    Block,
    Member,
    /// Nothing, as in `layout(…) in;`.
    Default,
}

impl Checker<'_> {
    pub(super) fn read_layout(
        &mut self,
        items: &[(Name, Option<syntax::ExprId>)],
        layout: &mut Layout,
    ) {
        for &(name, value) in items {
            if let Some(item) = self.layout_item(name, value) {
                layout.set(item);
            }
        }
    }

    fn layout_item(&mut self, name: Name, written: Option<syntax::ExprId>) -> Option<LayoutItem> {
        let (text, span) = (self.text(name.symbol), name.span);
        let text = if self.module.language.is_strict_es() {
            text.to_owned()
        } else {
            text.to_ascii_lowercase()
        };
        let words = || {
            WORDS.iter().flat_map(|&(key, words, least, feature)| {
                words.split(' ').map(move |word| (key, word, least, feature))
            })
        };
        let format = || {
            let format = ImageFormat::from_name(&text)?;
            let es = if format.in_es() { feature::IMAGES.es } else { 0 };
            Some((Format, format.name(), None, Feature { es, ..feature::IMAGES }))
        };
        let Some((key, word, least, feature)) =
            words().find(|known| known.1 == text).or_else(format)
        else {
            let help = closest(&text, words().map(|known| known.1))
                .map(|meant| format!("did you mean `{meant}`?"));
            self.error_once(
                Code::Layout,
                span,
                format!("`{text}` is not a layout qualifier in OpenGL"),
            )?
            .help = help;
            return None;
        };
        self.require(feature, span, || format!("the layout qualifier `{word}`"));
        let value = match (least, written) {
            (None, None) => None,
            // A faulty value counts as the least, so that nothing else misses the qualifier.
            (Some(least), Some(written)) => {
                Some(self.layout_value(word, written, least..=greatest(key)).unwrap_or(least))
            }
            _ => {
                let needs = if least.is_some() { "needs a value" } else { "takes no value" };
                self.error(Code::Layout, span, format!("`{word}` {needs}"));
                least
            }
        };
        Some(LayoutItem { key, word, value, span })
    }

    fn layout_value(
        &mut self,
        word: &str,
        written: syntax::ExprId,
        range: std::ops::RangeInclusive<u32>,
    ) -> Option<u32> {
        let id = self.value(written);
        let (span, value) = (self.span(id), self.integer_constant(id, &format!("`{word}`"))?);
        let value = u32::try_from(value).ok().filter(|value| range.contains(value));
        if value.is_none() {
            let message =
                format!("`{word}` must lie between {} and {}", range.start(), range.end());
            self.error(Code::Layout, span, message);
        } else if !matches!(self.unit.exprs[written].kind, syntax::ExprKind::Literal(_)) {
            self.require(
                feature::LAYOUT_EXPRESSIONS,
                span,
                || "an expression in a layout qualifier",
            );
        }
        value
    }

    /// Reports the items that cannot stand on `place`.
    pub(super) fn place_layout(&mut self, layout: &Layout, place: Place, storage: Storage) {
        let stage = self.module.language.stage;
        for item in &layout.0 {
            let (word, span) = (item.word, item.span);
            let what = match (place, storage.text()) {
                (Place::Variable(Ty::Error), _) => continue,
                (Place::Variable(_), "") => "this variable".to_owned(),
                (Place::Variable(_), storage) => format!("this `{storage}` variable"),
                (Place::Block, storage) => format!("this `{storage}` block"),
                (Place::Member, storage) => format!("a member of this `{storage}` block"),
                (Place::Default, storage) => format!("a bare `{storage}`"),
            };
            match needed_feature(item, place, storage, &self.module.language) {
                Some(feature) => _ = self.require(feature, span, || format!("`{word}` on {what}")),
                None => {
                    _ = self.error_once(
                        Code::Layout,
                        span,
                        format!("`{word}` is not allowed on {what} in a {stage} stage"),
                    )
                }
            }
        }
    }
}

/// What it takes for `item` to stand on `place`, if anything allows it.
fn needed_feature(
    item: &LayoutItem,
    place: Place,
    storage: Storage,
    language: &Language,
) -> Option<Feature> {
    use Storage::{Buffer, In, Out, Uniform};
    let stage = language.stage;
    let is = |wanted_stage, wanted_storage| (stage, storage) == (wanted_stage, wanted_storage);
    let sets = |stage, storage| place == Place::Default && is(stage, storage);
    let allowed = match (item.key, place) {
        (Location, Place::Variable(_)) if is(Stage::Vertex, In) || is(Stage::Fragment, Out) => true,
        (Location, Place::Variable(Ty::AtomicCounter)) => false,
        (Location, Place::Variable(_)) if storage == Uniform => {
            return Some(feature::UNIFORM_LOCATION);
        }
        (Location, Place::Variable(_) | Place::Block) if storage.is_varying() => {
            return Some(feature::VARYING_LOCATION);
        }
        (Location, Place::Member) if storage.is_varying() => {
            return Some(Feature { es: 310, ..feature::LAYOUT_EXPRESSIONS });
        }
        (Component, Place::Variable(_) | Place::Member) => storage.is_varying(),
        // The printer leaves out `index = 0`, which is the default.
        (Index, Place::Variable(_)) if is(Stage::Fragment, Out) => {
            return Some(if item.value == Some(0) { ALWAYS } else { DESKTOP });
        }
        (Binding, Place::Variable(ty)) => {
            storage == Uniform && matches!(ty, Ty::Opaque(_) | Ty::AtomicCounter)
        }
        (Binding | Align, Place::Block)
        | (MatrixOrder, Place::Block | Place::Member | Place::Default) => storage.is_resource(),
        (Offset, Place::Variable(ty)) => ty == Ty::AtomicCounter,
        (Offset | Align, Place::Member) if storage.is_resource() => {
            // Against the ES specification, compilers take it there. The printer must not.
            return Some(Feature {
                es: if language.strict { 310 } else { 0 },
                ..feature::ENHANCED_LAYOUTS
            });
        }
        (Packing, Place::Block | Place::Default) => {
            storage == Buffer || (storage == Uniform && item.word != "std430")
        }
        (Format, Place::Variable(Ty::Opaque(opaque))) => opaque.kind == OpaqueKind::Image,
        (XfbOffset, Place::Default) => false,
        (XfbBuffer | XfbOffset | XfbStride, _) => storage == Out && stage < Stage::Fragment,
        (Stream, _) => is(Stage::Geometry, Out),
        (Primitive, _) => match item.word {
            "points" => sets(Stage::Geometry, In) || sets(Stage::Geometry, Out),
            "triangles" => sets(Stage::Geometry, In) || sets(Stage::TessEvaluation, In),
            "quads" | "isolines" => sets(Stage::TessEvaluation, In),
            "line_strip" | "triangle_strip" => sets(Stage::Geometry, Out),
            _ => sets(Stage::Geometry, In),
        },
        (Spacing | Winding | PointMode, _) => sets(Stage::TessEvaluation, In),
        (Invocations, _) => sets(Stage::Geometry, In),
        (MaxVertices, _) => sets(Stage::Geometry, Out),
        (Vertices, _) => sets(Stage::TessControl, Out),
        (LocalSize(_), _) => sets(Stage::Compute, In),
        (EarlyFragmentTests, _) => sets(Stage::Fragment, In),
        (BlendSupport, _) => sets(Stage::Fragment, Out),
        _ => false,
    };
    allowed.then_some(ALWAYS)
}
