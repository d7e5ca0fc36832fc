//! Statements.

use naga::{Block, Statement as IrStatement, SwitchCase, SwitchValue, UnaryOperator};

use super::memory::Data;
use super::types::Form;
use super::{Ir, Lowered, Lowerer};
use crate::Value;
use crate::parse::syntax::LoopKind;
use crate::tree::{Case, ExprId, Loop, Statement, StatementKind, VariableId};

impl Lowerer<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) -> Lowered<()> {
        statements.iter().try_for_each(|statement| self.statement(&statement.kind, false))
    }

    fn nested(&mut self, statements: &[Statement]) -> Lowered<Block> {
        self.block(|this| this.statements(statements))
    }

    /// `in_case` says that a variable declared here can be seen from later cases.
    fn statement(&mut self, statement: &StatementKind, in_case: bool) -> Lowered<()> {
        let lowered = match statement {
            &StatementKind::Expr(expr) => return self.evaluate(expr).map(drop),
            &StatementKind::Variable(id) => return self.declare(id, in_case),
            StatementKind::Struct(_) => return Ok(()),
            StatementKind::Block(inner) => return self.statements(inner),
            StatementKind::If(condition, yes, no) => IrStatement::If {
                condition: self.value(*condition)?,
                accept: self.nested(yes)?,
                reject: self.nested(no)?,
            },
            StatementKind::Switch(selector, cases) => self.switch(*selector, cases)?,
            StatementKind::Loop(looping) => self.looping(looping)?,
            StatementKind::Break => IrStatement::Break,
            StatementKind::Continue => IrStatement::Continue,
            StatementKind::Discard => IrStatement::Kill,
            StatementKind::Return(value) => {
                IrStatement::Return { value: value.map(|value| self.value(value)).transpose()? }
            }
        };
        self.code.push(lowered);
        Ok(())
    }

    fn declare(&mut self, id: VariableId, in_case: bool) -> Lowered<()> {
        let variable = &self.module.variables[id];
        if variable.constant.is_none() {
            let value = variable.initialiser.map(|value| self.value(value)).transpose()?;
            self.bind(id, value, variable.written || in_case);
        }
        Ok(())
    }

    /// Gives a local or parameter its home. One that never changes is just its value.
    pub(super) fn bind(&mut self, id: VariableId, value: Option<Ir>, changes: bool) {
        let variable = &self.module.variables[id];
        let home = match (value, self.value_type(variable.ty)) {
            (_, None) => Data::None,
            (Some(value), _) if !changes => Data::Value(value),
            (_, Some(ty)) => {
                let pointer =
                    self.code.local(Some(self.module.names[variable.name].to_owned()), ty);
                value.into_iter().for_each(|value| self.code.store(pointer, value));
                Data::Pointer(pointer, Form::VALUE)
            }
        };
        self.set_home(id, home);
    }

    fn switch(&mut self, selector: ExprId, written: &[Case]) -> Lowered<IrStatement> {
        let (selector, mut cases) = (self.value(selector)?, Vec::new());
        for case in written {
            let value = match case.value.and_then(|value| self.module.constant(value)) {
                Some(&[Value::Int(value)]) => SwitchValue::I32(value),
                Some(&[Value::Uint(value)]) => SwitchValue::U32(value),
                _ => SwitchValue::Default,
            };
            let body = self.block(|this| {
                case.body.iter().try_for_each(|statement| this.statement(&statement.kind, true))
            })?;
            let fall_through = !body.last().is_some_and(IrStatement::is_terminator);
            cases.push(SwitchCase { value, body, fall_through });
        }
        cases.last_mut().into_iter().for_each(|last| last.fall_through = false);
        if written.iter().all(|case| case.value.is_some()) {
            cases.push(SwitchCase {
                value: SwitchValue::Default,
                body: Block::new(),
                fall_through: false,
            });
        }
        Ok(IrStatement::Switch { selector, cases })
    }

    fn looping(&mut self, looping: &Loop) -> Lowered<IrStatement> {
        self.statements(&looping.start)?;
        let (before, after) = if looping.kind == LoopKind::DoWhile {
            (None, looping.condition)
        } else {
            (looping.condition, None)
        };
        let body = self.block(|this| {
            if let Some(condition) = before {
                let holds = this.value(condition)?;
                this.code.break_unless(holds);
            }
            this.statements(&looping.body)
        })?;
        let mut break_if = None;
        let continuing = self.block(|this| {
            looping.step.map(|step| this.evaluate(step)).transpose()?;
            let holds = after.map(|condition| this.value(condition)).transpose()?;
            break_if = holds.map(|holds| this.code.unary(UnaryOperator::LogicalNot, holds));
            Ok(())
        })?;
        Ok(IrStatement::Loop { body, continuing, break_if })
    }
}
