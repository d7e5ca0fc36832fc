//! Functions and calls. An `out` or `inout` argument goes through a copy, as GLSL defines it.

use naga::{
    AddressSpace, Expression, FunctionArgument, FunctionResult, Handle, Statement, TypeInner,
};

use super::memory::Data;
use super::places::Index;
use super::textures::{Source, leaves};
use super::types::Form;
use super::{Beyond, Failure, Ir, Lowered, Lowerer};
use crate::language::words::Keyword;
use crate::tree::{ExprId, FunctionId, Ty, VariableId};
use crate::{Code, OpaqueKind, limits};

impl Lowerer<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> Lowered<()> {
        let (module, function) = (self.module, &self.module.functions[id]);
        // A call of one without a body is beyond naga, but its prototype alone is not.
        let Some(body) = &function.body else { return Ok(()) };
        let result = self.value_type(function.result);
        self.code.function.body = naga::Block::with_capacity(body.len() * 4);
        self.code.function.name = Some(module.names[function.name].to_owned());
        self.code.function.result = result.map(|ty| FunctionResult { ty, binding: None });
        function.parameters.iter().try_for_each(|&parameter| self.parameter(parameter))?;
        self.statements(body)?;
        if !matches!(self.code.function.body.last(), Some(Statement::Return { .. })) {
            let value = result.map(|ty| self.code.add(Expression::ZeroValue(ty)));
            self.code.push(Statement::Return { value });
        }
        let lowered = std::mem::take(&mut self.code).finish();
        self.size += lowered.expressions.len();
        self.functions[id.index()] =
            Some(self.out.functions.append(lowered, naga::Span::UNDEFINED));
        Ok(())
    }

    fn add_argument(&mut self, name: Option<String>, ty: Handle<naga::Type>) -> u32 {
        self.code.function.arguments.push(FunctionArgument { name, ty, binding: None });
        self.code.function.arguments.len() as u32 - 1
    }

    fn parameter(&mut self, id: VariableId) -> Lowered<()> {
        let (module, parameter) = (self.module, &self.module.variables[id]);
        self.set_home(id, Data::None);
        if let Some(mut ty) = self.value_type(parameter.ty) {
            if parameter.is_output_parameter() {
                ty = self
                    .add_type(None, TypeInner::Pointer { base: ty, space: AddressSpace::Function });
            }
            let position = self.add_argument(Some(module.names[parameter.name].to_owned()), ty);
            let argument = self.code.add(Expression::FunctionArgument(position));
            if parameter.is_output_parameter() {
                self.set_home(id, Data::Pointer(argument, Form::VALUE));
            } else {
                self.bind(id, Some(argument), parameter.written);
            }
        }
        for (number, leaf) in (0..).zip(leaves(module, parameter.ty)) {
            if matches!(leaf.ty, Ty::Opaque(image) if image.kind == OpaqueKind::Image) {
                return Err(Beyond::Parameter.into());
            }
            let first = self.code.function.arguments.len() as u32;
            if first + leaf.count * 2 > limits::TEXTURE_ARGUMENTS * 2 {
                let message = format!(
                    "a function takes over {} samplers, which is the limit",
                    limits::TEXTURE_ARGUMENTS
                );
                return Err(Failure::Refused(Code::Limit, parameter.span, message));
            }
            let (image, sampler) = self.texture_types(leaf.ty, parameter)?;
            self.textures.insert((id, number), Source::Arguments(first));
            for ty in (0..leaf.count).flat_map(|_| [Some(image), sampler]).flatten() {
                self.add_argument(None, ty);
            }
        }
        Ok(())
    }

    pub(super) fn call(&mut self, id: FunctionId, written: &[ExprId]) -> Lowered<Option<Ir>> {
        let (module, callee) = (self.module, &self.module.functions[id]);
        let function = self.functions[id.index()].ok_or(Beyond::Undefined)?;
        let (mut arguments, mut outputs) = (Vec::with_capacity(written.len()), Vec::new());
        for (&parameter, &argument) in callee.parameters.iter().zip(written) {
            let (parameter, place) = (&module.variables[parameter], self.place(argument)?);
            let value = if parameter.has(Keyword::Out) { None } else { self.read(place)? };
            match self.value_type(parameter.ty) {
                Some(ty) if parameter.is_output_parameter() => {
                    let copy = self.code.local(None, ty);
                    value.into_iter().for_each(|value| self.code.store(copy, value));
                    arguments.push(copy);
                    outputs.push((copy, parameter.ty, place, argument));
                }
                _ => arguments.extend(value),
            }
            let Some(textures) = place.textures else { continue };
            for (number, leaf) in (0..).zip(leaves(module, parameter.ty)) {
                for element in 0..leaf.count {
                    let one = self.texture_element(
                        textures.leaf(number),
                        leaf.count,
                        Index::Known(element),
                    );
                    arguments.extend(self.texture(one)?);
                }
            }
        }
        let result =
            (callee.result != Ty::Void).then(|| self.code.add(Expression::CallResult(function)));
        self.code.push(Statement::Call { function, arguments, result });
        for (copy, ty, place, argument) in outputs {
            let value = self.code.load(copy);
            let value =
                ty.numeric().map_or(value, |ty| self.convert((value, ty), self.numeric(argument)));
            self.write(place, value)?;
        }
        Ok(result)
    }
}
