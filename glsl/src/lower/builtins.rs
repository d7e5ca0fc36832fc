//! The built-in functions, other than those on textures.

use naga::{
    Barrier, BinaryOperator as Op, DerivativeAxis, DerivativeControl, Expression,
    MathFunction as Math, PredeclaredType, RelationalFunction, Statement, UnaryOperator,
};

use super::operators::Typed;
use super::types::{scalar, vector_size};
use super::{Beyond, Ir, Lowered, Lowerer};
use crate::builtins::{Overload, Passing};
use crate::tree::{ExprId, Ty};
use crate::{Numeric, Scalar, Stage};

/// The functions that naga has with the same meaning.
fn math_function(name: &str) -> Option<Math> {
    Some(match name {
        "radians" => Math::Radians,
        "degrees" => Math::Degrees,
        "sin" => Math::Sin,
        "cos" => Math::Cos,
        "tan" => Math::Tan,
        "asin" => Math::Asin,
        "acos" => Math::Acos,
        "atan" => Math::Atan,
        "sinh" => Math::Sinh,
        "cosh" => Math::Cosh,
        "tanh" => Math::Tanh,
        "asinh" => Math::Asinh,
        "acosh" => Math::Acosh,
        "atanh" => Math::Atanh,
        "pow" => Math::Pow,
        "exp" => Math::Exp,
        "log" => Math::Log,
        "exp2" => Math::Exp2,
        "log2" => Math::Log2,
        "sqrt" => Math::Sqrt,
        "inversesqrt" => Math::InverseSqrt,
        "abs" => Math::Abs,
        "sign" => Math::Sign,
        "floor" => Math::Floor,
        "trunc" => Math::Trunc,
        "round" | "roundEven" => Math::Round,
        "ceil" => Math::Ceil,
        "fract" => Math::Fract,
        "min" => Math::Min,
        "max" => Math::Max,
        "clamp" => Math::Clamp,
        "mix" => Math::Mix,
        "step" => Math::Step,
        "smoothstep" => Math::SmoothStep,
        "fma" => Math::Fma,
        "ldexp" => Math::Ldexp,
        "packUnorm2x16" => Math::Pack2x16unorm,
        "packSnorm2x16" => Math::Pack2x16snorm,
        "packHalf2x16" => Math::Pack2x16float,
        "packUnorm4x8" => Math::Pack4x8unorm,
        "packSnorm4x8" => Math::Pack4x8snorm,
        "unpackUnorm2x16" => Math::Unpack2x16unorm,
        "unpackSnorm2x16" => Math::Unpack2x16snorm,
        "unpackHalf2x16" => Math::Unpack2x16float,
        "unpackUnorm4x8" => Math::Unpack4x8unorm,
        "unpackSnorm4x8" => Math::Unpack4x8snorm,
        "length" => Math::Length,
        "distance" => Math::Distance,
        "dot" => Math::Dot,
        "cross" => Math::Cross,
        "normalize" => Math::Normalize,
        "faceforward" => Math::FaceForward,
        "reflect" => Math::Reflect,
        "refract" => Math::Refract,
        "transpose" => Math::Transpose,
        "determinant" => Math::Determinant,
        "inverse" => Math::Inverse,
        "bitfieldReverse" => Math::ReverseBits,
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn builtin(
        &mut self,
        overload: &Overload,
        written: &[ExprId],
    ) -> Lowered<Option<Ir>> {
        match overload.parameters.first().map(|first| (first.ty, first.passing)) {
            None => return self.barrier(overload.name).map(|()| None),
            Some((Ty::Opaque(texture), _)) => return self.texture_call(overload, texture, written),
            Some((Ty::AtomicCounter, _)) => return Err(Beyond::Counter.into()),
            Some((_, Passing::Memory)) => return self.atomic(overload.name, written).map(Some),
            _ => {}
        }
        let inputs = overload
            .parameters
            .iter()
            .take_while(|parameter| parameter.passing != Passing::Out)
            .count();
        let first = self.numeric(written[0]);
        let mut arguments = [(self.value(written[0])?, first); 4];
        for (argument, &id) in arguments.iter_mut().zip(written).take(inputs).skip(1) {
            *argument = (self.value(id)?, self.numeric(id));
        }
        let result = overload.result.numeric();
        if inputs == written.len() {
            return self
                .pure_function(overload.name, &arguments[..inputs], result.unwrap_or(first))
                .map(Some);
        }
        // The outputs are the last of the two results.
        let results = self.two_results(overload.name, arguments[0], arguments[1].0);
        for (index, &target) in written.iter().enumerate().skip(inputs) {
            let place = self.place(target)?;
            let ty = overload.parameters[index].ty.numeric().unwrap_or(first);
            let value =
                self.convert((results[index + 2 - written.len()], ty), self.numeric(target));
            self.write(place, value)?;
        }
        Ok(result.map(|_| results[0]))
    }

    fn barrier(&mut self, name: &str) -> Lowered<()> {
        if self.module.language.stage != Stage::Compute {
            return Err(Beyond::Function.into());
        }
        self.code.push(match name {
            "barrier" => Statement::ControlBarrier(Barrier::WORK_GROUP),
            "memoryBarrierShared" => Statement::MemoryBarrier(Barrier::WORK_GROUP),
            "memoryBarrierBuffer" | "memoryBarrierAtomicCounter" => {
                Statement::MemoryBarrier(Barrier::STORAGE)
            }
            "memoryBarrierImage" => Statement::MemoryBarrier(Barrier::TEXTURE),
            _ => {
                Statement::MemoryBarrier(Barrier::WORK_GROUP | Barrier::STORAGE | Barrier::TEXTURE)
            }
        });
        Ok(())
    }

    fn two_results(&mut self, name: &str, (x, ty): Typed, y: Ir) -> [Ir; 2] {
        match name {
            "modf" => {
                let whole = self.code.math(Math::Trunc, &[x]);
                [self.code.binary(Op::Subtract, x, whole), whole]
            }
            "frexp" => {
                self.out.generate_predeclared_type(PredeclaredType::FrexpResult {
                    size: vector_size(ty.rows),
                    scalar: scalar(ty.scalar),
                });
                let both = self.code.math(Math::Frexp, &[x]);
                // naga makes the exponent as wide as the fraction.
                let [fraction, exponent] = [0, 1].map(|index| self.code.part(both, index));
                [fraction, self.code.cast(exponent, Scalar::Int)]
            }
            _ => self.wide_arithmetic(name, (x, ty), y),
        }
    }

    fn pure_function(&mut self, name: &str, arguments: &[Typed], result: Numeric) -> Lowered<Ir> {
        let (first @ (x, ty), last) = (arguments[0], arguments[arguments.len() - 1]);
        if let Some(function) = math_function(name) {
            return Ok(self.math(function, arguments, result));
        }
        let relation = |fun| Expression::Relational { fun, argument: x };
        let compare = |op| Expression::Binary { op, left: x, right: last.0 };
        let expression = match name {
            "mod" => {
                let quotient = self.componentwise(Op::Divide, first, last);
                let whole = self.code.math(Math::Floor, &[quotient]);
                Expression::Binary {
                    op: Op::Subtract,
                    left: x,
                    right: self.code.binary(Op::Multiply, last.0, whole),
                }
            }
            "matrixCompMult" => return Ok(self.componentwise(Op::Multiply, first, last)),
            "outerProduct" => {
                let column = |index| {
                    let factor = self.code.part(last.0, index);
                    self.code.binary(Op::Multiply, x, factor)
                };
                let columns = (0..result.columns.into()).map(column).collect();
                return Ok(self.compose(result, columns));
            }
            "isnan" => relation(RelationalFunction::IsNan),
            "isinf" => relation(RelationalFunction::IsInf),
            "any" => relation(RelationalFunction::Any),
            "all" => relation(RelationalFunction::All),
            "not" => Expression::Unary { op: UnaryOperator::LogicalNot, expr: x },
            "lessThan" => compare(Op::Less),
            "lessThanEqual" => compare(Op::LessEqual),
            "greaterThan" => compare(Op::Greater),
            "greaterThanEqual" => compare(Op::GreaterEqual),
            "equal" => compare(Op::Equal),
            "notEqual" => compare(Op::NotEqual),
            _ if name.contains("BitsTo") || name.ends_with("Double2x32") => {
                Expression::Bitcast { expr: x, ty: self.numeric_type(result) }
            }
            _ if name.starts_with("dFd") || name.starts_with("fwidth") => derivative(name, x),
            // Since GLSL 440 these are defined to give zero.
            _ if name.starts_with("noise") => Expression::ZeroValue(self.numeric_type(result)),
            _ => return self.bit_function(name, arguments, ty).ok_or(Beyond::Function.into()),
        };
        Ok(self.code.add(expression))
    }

    fn math(&mut self, function: Math, arguments: &[Typed], result: Numeric) -> Ir {
        let (x, ty) = arguments[0];
        let mut values = [x; 3];
        values.iter_mut().zip(arguments).for_each(|(value, argument)| *value = argument.0);
        let values = &mut values[..arguments.len()];
        match function {
            Math::Atan if values.len() == 2 => return self.code.math(Math::Atan2, values),
            Math::Mix if arguments[2].1.scalar == Scalar::Bool => {
                return self.code.select(values[2], values[1], x);
            }
            // GLSL's definition. naga's validator lists all overloads of its own `Mix` at each use,
            // which takes as long as thirty other expressions.
            Math::Mix => {
                let one = self.number(1.0, arguments[2].1);
                let rest = self.code.binary(Op::Subtract, one, values[2]);
                let from = self.code.binary(Op::Multiply, x, rest);
                let to = self.code.binary(Op::Multiply, values[1], values[2]);
                return self.code.binary(Op::Add, from, to);
            }
            Math::Dot if ty.is_scalar() => return self.code.binary(Op::Multiply, x, values[1]),
            // naga has these for vectors only. A second component of zero changes nothing.
            Math::Normalize | Math::FaceForward | Math::Reflect | Math::Refract
                if ty.is_scalar() =>
            {
                let zero = self.number(0.0, ty);
                for value in values.iter_mut().take(if function == Math::Refract { 2 } else { 3 }) {
                    *value = self.compose(Numeric::vector(ty.scalar, 2), vec![*value, zero]);
                }
                let vector = self.code.math(function, values);
                return self.code.part(vector, 0);
            }
            Math::Min | Math::Max | Math::Clamp | Math::Step | Math::SmoothStep => {
                values
                    .iter_mut()
                    .zip(arguments)
                    .for_each(|(value, &argument)| *value = self.spread(argument, result.rows));
            }
            _ => {}
        }
        self.code.math(function, values)
    }
}

fn derivative(name: &str, expr: Ir) -> Expression {
    let axis = match &name[..4] {
        "dFdx" => DerivativeAxis::X,
        "dFdy" => DerivativeAxis::Y,
        _ => DerivativeAxis::Width,
    };
    let ctrl = match () {
        () if name.ends_with("Fine") => DerivativeControl::Fine,
        () if name.ends_with("Coarse") => DerivativeControl::Coarse,
        () => DerivativeControl::None,
    };
    Expression::Derivative { axis, ctrl, expr }
}
