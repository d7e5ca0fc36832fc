//! Builds one naga function, keeping its `Emit` statements in step with its expressions.

use naga::{
    BinaryOperator, Block, Expression, Handle, MathFunction, Range, Statement, SwizzleComponent,
    UnaryOperator,
};

use super::constants::literal;
use super::types::{scalar, vector_size};
use super::{Ir, Lowered, Lowerer};
use crate::{Scalar, Value};

#[derive(Default)]
pub(super) struct Builder {
    pub function: naga::Function,
    /// Where new expressions and statements are said to come from.
    pub span: naga::Span,
    /// The first expression that no `Emit` covers yet.
    emitted: u32,
    /// Some of the literals so far, by a hash. One can be used anywhere, and a new one ends an `Emit`.
    literals: [Option<(Scalar, u64, Ir)>; 32],
}

impl Builder {
    pub fn finish(mut self) -> naga::Function {
        self.flush();
        self.function
    }

    fn flush(&mut self) {
        let end = self.function.expressions.len() as u32;
        if self.emitted < end {
            let range = Range::from_index_range(self.emitted..end, &self.function.expressions);
            self.function.body.push(Statement::Emit(range), self.span);
            self.emitted = end;
        }
    }

    pub fn add(&mut self, expression: Expression) -> Ir {
        if expression.needs_pre_emit()
            || matches!(expression, Expression::CallResult(_) | Expression::AtomicResult { .. })
        {
            self.flush();
            self.emitted += 1;
        }
        self.function.expressions.append(expression, self.span)
    }

    pub fn push(&mut self, statement: Statement) {
        self.flush();
        self.function.body.push(statement, self.span);
    }

    pub fn local(&mut self, name: Option<String>, ty: Handle<naga::Type>) -> Ir {
        let local = self
            .function
            .local_variables
            .append(naga::LocalVariable { name, ty, init: None }, self.span);
        self.add(Expression::LocalVariable(local))
    }

    pub fn load(&mut self, pointer: Ir) -> Ir {
        self.add(Expression::Load { pointer })
    }

    pub fn store(&mut self, pointer: Ir, value: Ir) {
        self.push(Statement::Store { pointer, value });
    }

    pub fn literal(&mut self, value: Value) -> Ir {
        let (scalar, bits) = (value.scalar(), value.as_f64().to_bits());
        let slot =
            (bits.wrapping_add(scalar as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 59) as usize;
        match self.literals[slot] {
            Some((known, known_bits, literal)) if (known, known_bits) == (scalar, bits) => literal,
            _ => {
                let literal = self.add(literal(value));
                self.literals[slot] = Some((scalar, bits, literal));
                literal
            }
        }
    }

    pub fn uint(&mut self, value: u32) -> Ir {
        self.literal(Value::Uint(value))
    }

    pub fn part(&mut self, base: Ir, index: u32) -> Ir {
        self.add(Expression::AccessIndex { base, index })
    }

    pub fn element(&mut self, base: Ir, index: Ir) -> Ir {
        self.add(Expression::Access { base, index })
    }

    /// Some components of a vector, as a vector or a scalar.
    pub fn pick(&mut self, vector: Ir, components: &[u8]) -> Ir {
        let Some(size) = vector_size(components.len() as u8) else {
            return self.part(vector, components[0].into());
        };
        let pattern = [0, 1, 2, 3]
            .map(|at| SwizzleComponent::XYZW[usize::from(*components.get(at).unwrap_or(&0))]);
        self.add(Expression::Swizzle { size, vector, pattern })
    }

    /// The first `count` of a value's `size` components.
    pub fn leading(&mut self, vector: Ir, count: u8, size: u8) -> Ir {
        if count == size { vector } else { self.pick(vector, &[0, 1, 2, 3][..count.into()]) }
    }

    /// A scalar in each of `size` components.
    pub fn splat(&mut self, value: Ir, size: u8) -> Ir {
        vector_size(size).map_or(value, |size| self.add(Expression::Splat { size, value }))
    }

    pub fn cast(&mut self, expr: Ir, to: Scalar) -> Ir {
        self.add(Expression::As { expr, target: scalar(to) })
    }

    pub fn unary(&mut self, op: UnaryOperator, expr: Ir) -> Ir {
        self.add(Expression::Unary { op, expr })
    }

    pub fn binary(&mut self, op: BinaryOperator, left: Ir, right: Ir) -> Ir {
        self.add(Expression::Binary { op, left, right })
    }

    pub fn select(&mut self, condition: Ir, accept: Ir, reject: Ir) -> Ir {
        self.add(Expression::Select { condition, accept, reject })
    }

    pub fn math(&mut self, fun: MathFunction, arguments: &[Ir]) -> Ir {
        let [arg1, arg2, arg3] = [1, 2, 3].map(|at| arguments.get(at).copied());
        self.add(Expression::Math { fun, arg: arguments[0], arg1, arg2, arg3 })
    }

    pub fn break_unless(&mut self, condition: Ir) {
        let reject = Block::from_vec(vec![Statement::Break]);
        self.push(Statement::If { condition, accept: Block::new(), reject });
    }
}

impl Lowerer<'_> {
    /// The block that `build` fills.
    pub(super) fn block(&mut self, build: impl FnOnce(&mut Self) -> Lowered<()>) -> Lowered<Block> {
        self.code.flush();
        let outer = std::mem::take(&mut self.code.function.body);
        build(self)?;
        self.code.flush();
        Ok(std::mem::replace(&mut self.code.function.body, outer))
    }

    /// A loop over `0..count`, so that the IR does not grow with an array's length.
    pub(super) fn repeat(
        &mut self,
        count: u32,
        build: impl FnOnce(&mut Self, Ir) -> Lowered<()>,
    ) -> Lowered<()> {
        let ty = self.vector_type(Scalar::Uint, 1);
        let counter = self.code.local(None, ty);
        let [zero, one, end] = [0, 1, count].map(|value| self.code.uint(value));
        self.code.store(counter, zero);
        let body = self.block(|this| {
            let index = this.code.load(counter);
            let more = this.code.binary(BinaryOperator::Less, index, end);
            this.code.break_unless(more);
            let next = this.code.binary(BinaryOperator::Add, index, one);
            this.code.store(counter, next);
            build(this, index)
        })?;
        self.code.push(Statement::Loop { body, continuing: Block::new(), break_if: None });
        Ok(())
    }
}
