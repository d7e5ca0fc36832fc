//! The built-in functions that take a sampler or an image.

use naga::{
    BinaryOperator, DerivativeAxis, DerivativeControl, Expression, ImageQuery, MathFunction,
    SampleLevel, Statement, SwizzleComponent,
};

use super::{Beyond, Ir, Lowered, Lowerer};
use crate::builtins::Overload;
use crate::tree::{ExprId, Ty};
use crate::{Dimension, Numeric, Opaque, OpaqueKind, Scalar, Stage};

/// A call, with its arguments after the texture lowered.
struct Call<'a> {
    name: &'static str,
    texture: Opaque,
    image: Ir,
    sampler: Ir,
    arguments: Vec<Ir>,
    written: &'a [ExprId],
}

impl Lowerer<'_> {
    pub(super) fn texture_call(
        &mut self,
        overload: &Overload,
        texture: Opaque,
        written: &[ExprId],
    ) -> Lowered<Option<Ir>> {
        let textures = self.place(written[0])?.textures.ok_or(Beyond::Texture)?;
        let [image, sampler] = self.texture(textures)?;
        let arguments = self.values(&written[1..])?;
        let call = Call {
            name: overload.name,
            texture,
            image,
            sampler,
            arguments,
            written: &written[1..],
        };
        Ok(Some(match call.name {
            "textureSize" | "imageSize" => self.size(&call),
            "textureQueryLevels" => self.query(image, ImageQuery::NumLevels, Scalar::Int),
            "textureSamples" | "imageSamples" => {
                self.query(image, ImageQuery::NumSamples, Scalar::Int)
            }
            "textureQueryLod" => return Err(Beyond::Sampling.into()),
            "texelFetch" | "texelFetchOffset" | "imageLoad" => self.fetch(&call),
            "imageStore" => {
                let (coordinate, array_index) = self.texel_address(&call);
                self.code.push(Statement::ImageStore {
                    image,
                    coordinate,
                    array_index,
                    value: call.arguments[1],
                });
                return Ok(None);
            }
            name if name.starts_with("imageAtomic") => return Err(Beyond::Atomic.into()),
            name if name.starts_with("textureGather") => self.gather(&call)?,
            // `shadow2D` gives its result as a grey colour.
            _ if texture.kind == OpaqueKind::Shadow && overload.result != Ty::FLOAT => {
                let (grey, one) =
                    (self.sample(&call)?, self.number(1.0, Numeric::vector(Scalar::Float, 1)));
                self.compose(Numeric::vector(Scalar::Float, 4), vec![grey, grey, grey, one])
            }
            _ => self.sample(&call)?,
        }))
    }

    fn query(&mut self, image: Ir, query: ImageQuery, scalar: Scalar) -> Ir {
        let unsigned = self.code.add(Expression::ImageQuery { image, query });
        self.code.cast(unsigned, scalar)
    }

    fn size(&mut self, call: &Call) -> Ir {
        let size = self.query(
            call.image,
            ImageQuery::Size { level: call.arguments.first().copied() },
            Scalar::Int,
        );
        if !call.texture.arrayed {
            return size;
        }
        let layers = self.query(call.image, ImageQuery::NumLayers, Scalar::Int);
        self.compose(
            Numeric::vector(Scalar::Int, call.texture.axes().min(2) + 1),
            vec![size, layers],
        )
    }

    fn texel_address(&mut self, call: &Call) -> (Ir, Option<Ir>) {
        let (axes, arrayed, at) = (call.texture.axes(), call.texture.arrayed, call.arguments[0]);
        (
            self.code.leading(at, axes, axes + u8::from(arrayed)),
            arrayed.then(|| self.code.part(at, axes.into())),
        )
    }

    fn fetch(&mut self, call: &Call) -> Ir {
        let (mut coordinate, array_index) = self.texel_address(call);
        if let ("texelFetchOffset", [.., offset]) = (call.name, &call.arguments[..]) {
            coordinate = self.code.binary(BinaryOperator::Add, coordinate, *offset);
        }
        let second = call.arguments.get(1).copied();
        let (sample, level) = match (call.texture.kind, call.texture.dimension) {
            (OpaqueKind::Image, _) => (None, None),
            (_, Dimension::D2Multisample) => (second, None),
            (_, Dimension::Rect) => (None, Some(self.number(0.0, Numeric::vector(Scalar::Int, 1)))),
            _ => (None, second),
        };
        self.code.add(Expression::ImageLoad {
            image: call.image,
            coordinate,
            array_index,
            sample,
            level,
        })
    }

    /// Turns a rectangle texture's texel units into the usual ones.
    fn normalised(&mut self, call: &Call, vector: Ir) -> Ir {
        if call.texture.dimension != Dimension::Rect {
            return vector;
        }
        let size = self.query(call.image, ImageQuery::Size { level: None }, Scalar::Float);
        self.code.binary(BinaryOperator::Divide, vector, size)
    }

    /// The coordinate, the layer, and the component that would be a depth reference.
    fn point(&mut self, call: &Call) -> (Ir, Option<Ir>, Option<Ir>) {
        let (axes, mut at) = (call.texture.axes(), call.arguments[0]);
        let size = self.module.types.components(self.module.exprs[call.written[0]].ty) as u8;
        if call.name.contains("Proj") {
            let divisor = self.code.part(at, (size - 1).into());
            let divisor = self.code.splat(divisor, size);
            at = self.code.binary(BinaryOperator::Divide, at, divisor);
        }
        let layer = call.texture.arrayed.then(|| {
            let float = Numeric::vector(Scalar::Float, 1);
            let (layer, half, zero) =
                (self.code.part(at, axes.into()), self.number(0.5, float), self.number(0.0, float));
            let nearest = self.code.binary(BinaryOperator::Add, layer, half);
            let nearest = self.code.math(MathFunction::Max, &[nearest, zero]);
            self.code.cast(nearest, Scalar::Int)
        });
        let slot = (axes + u8::from(call.texture.arrayed)).max(2);
        let reference = (call.texture.kind == OpaqueKind::Shadow && slot < size)
            .then(|| self.code.part(at, slot.into()));
        let coordinate = self.code.leading(at, axes, size);
        (self.normalised(call, coordinate), layer, reference)
    }

    fn sample(&mut self, call: &Call) -> Lowered<Ir> {
        let (coordinate, array_index, mut depth_ref) = self.point(call);
        let (shadow, mut rest) =
            (call.texture.kind == OpaqueKind::Shadow, call.arguments[1..].iter().copied());
        if shadow && depth_ref.is_none() {
            depth_ref = rest.next();
        }
        let is_zero = |id| {
            self.module
                .constant(id)
                .is_some_and(|values| values.iter().all(|value| value.as_f64() == 0.0))
        };
        let mut level = match () {
            () if call.name.contains("Lod") && is_zero(call.written[1]) => {
                rest.next().map(|_| SampleLevel::Zero)
            }
            () if call.name.contains("Lod") => rest.next().map(SampleLevel::Exact),
            () if call.name.contains("Grad") => rest.next().zip(rest.next()).map(|(x, y)| {
                SampleLevel::Gradient { x: self.normalised(call, x), y: self.normalised(call, y) }
            }),
            () if self.module.language.stage != Stage::Fragment
                || call.texture.dimension == Dimension::Rect =>
            {
                Some(SampleLevel::Zero)
            }
            () => None,
        };
        let offset = if call.name.ends_with("Offset") { rest.next() } else { None };
        if level.is_none() {
            level = rest.next().map(|bias| self.biased(call, coordinate, bias));
        }
        let level = level.unwrap_or(SampleLevel::Auto);
        if call.texture.scalar != Scalar::Float
            || (shadow && !matches!(level, SampleLevel::Auto | SampleLevel::Zero))
        {
            return Err(Beyond::Sampling.into());
        }
        let Call { image, sampler, .. } = *call;
        Ok(self.code.add(Expression::ImageSample {
            image,
            sampler,
            gather: None,
            coordinate,
            array_index,
            offset,
            level,
            depth_ref,
            clamp_to_edge: false,
        }))
    }

    /// naga has no bias in one dimension. Gradients that are 2^bias times as long pick the same level.
    fn biased(&mut self, call: &Call, coordinate: Ir, bias: Ir) -> SampleLevel {
        if call.texture.dimension != Dimension::D1 {
            return SampleLevel::Bias(bias);
        }
        let scale = self.code.math(MathFunction::Exp2, &[bias]);
        let [x, y] = [DerivativeAxis::X, DerivativeAxis::Y].map(|axis| {
            let change = self.code.add(Expression::Derivative {
                axis,
                ctrl: DerivativeControl::None,
                expr: coordinate,
            });
            self.code.binary(BinaryOperator::Multiply, change, scale)
        });
        SampleLevel::Gradient { x, y }
    }

    fn gather(&mut self, call: &Call) -> Lowered<Ir> {
        let (module, image, sampler) = (self.module, call.image, call.sampler);
        let (coordinate, array_index, _) = self.point(call);
        let mut rest = call.written.iter().zip(&call.arguments).skip(1);
        let depth_ref = if call.texture.kind == OpaqueKind::Shadow {
            rest.next().map(|(_, &ir)| ir)
        } else {
            None
        };
        let offsets = match if call.name == "textureGather" { None } else { rest.next() } {
            Some((&offsets, _)) => module.constant(offsets).ok_or(Beyond::Sampling)?,
            None => &[],
        };
        let component = rest.next().and_then(|(&id, _)| module.constant_integer(id)).unwrap_or(0);
        let gather = Some(SwizzleComponent::XYZW[component as usize]);
        let once = |this: &mut Self, offset: Option<&[_]>| {
            let offset =
                offset.map(|offset| this.spell_constant(Ty::vector(Scalar::Int, 2), offset, false));
            let level = SampleLevel::Zero;
            this.code.add(Expression::ImageSample {
                image,
                sampler,
                gather,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge: false,
            })
        };
        if offsets.len() <= 2 {
            return Ok(once(self, offsets.chunks(2).next()));
        }
        // Each of the four results is the texel at the origin of its own footprint.
        let corner = |offset| {
            let footprint = once(self, Some(offset));
            self.code.part(footprint, 3)
        };
        let corners = offsets.chunks(2).map(corner).collect();
        Ok(self.compose(Numeric::vector(call.texture.scalar, 4), corners))
    }
}
