//! Copies of arrays that rules have put on the tape, for the next rule in the block that needs the same.

use super::sweep::Sweep;
use crate::analysis::overwrites::may_alias;
use crate::analysis::program::Operation;
use crate::llvm::{Op, Value};
use crate::plan::computing_cost;
use crate::rule::{SavedArray, Session};

/// The copies whose arrays have not changed since, each with the prepared function's pointer.
#[derive(Default)]
pub(super) struct Copies(Vec<(Value, SavedArray)>);

impl Copies {
    pub fn offer(&self, inputs: &[Value], session: &mut Session) {
        let of = |(at, input): (usize, &Value)| Some((at, self.0.iter().rfind(|(it, _)| it == input)?.1.clone()));
        session.copies = inputs.iter().enumerate().filter_map(of).collect();
    }

    pub fn adopt(&mut self, inputs: &[Value], session: &mut Session) {
        for (at, saved) in session.copies.drain(..) {
            self.0.retain(|(pointer, _)| *pointer != inputs[at]);
            self.0.push((inputs[at], saved));
        }
    }
}

impl Sweep<'_, '_> {
    /// Forgets the copies of what an instruction may have changed.
    pub(super) fn expire_copies(&mut self, instruction: Value) {
        let (analysis, program) = (self.analysis, &self.analysis.program);
        if self.copies.0.is_empty() || instruction.is(Op::Phi) || computing_cost(instruction).is_some() {
            return;
        }
        let is_known = match program.operation(instruction) {
            None => matches!(instruction.op(), Some(Op::Load | Op::Store)) && instruction.is_plain_access(),
            Some(Operation::Rule(_)) => {
                program.communication(instruction).is_none()
                    && !instruction.called_function().is_some_and(|it| it.has_body())
            }
            Some(_) => false,
        };
        let written = program.written_pointers(instruction);
        self.copies.0.retain(|&(pointer, _)| is_known && !written.iter().any(|&it| may_alias(analysis, pointer, it)));
    }
}
