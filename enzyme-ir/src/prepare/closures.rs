//! Trampolines, through which Fortran passes an internal procedure together with its host's variables.
//!
//! A trampoline is code on the stack, which no analysis can read. It stays, for callers that we cannot see,
//! and gains two plain fields after it: the host's frame and the procedure.

use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Function, Op, Place, Type, Value};
use crate::runtime;

/// The code takes at most 36 bytes.
const FRAME: i64 = 40;
const PROCEDURE: i64 = 48;

const WRITER: &str = "trampoline.";

/// Rewrites the trampolines that are left once LLVM has made the calls direct that it can.
pub(super) fn expose(function: Function) {
    let (module, b) = (function.module(), Builder::new(function.module()));
    for start in
        function.instructions().filter(|&call| call.calls_intrinsic("llvm.init.trampoline")).collect::<Vec<_>>()
    {
        let (code, frame) = (start.operand(0), start.operand(2));
        let Some(procedure) = start.operand(1).as_function().filter(|_| code.is(Op::Alloca)) else { continue };
        let addresses: Vec<Value> =
            code.users().filter(|&user| user.calls_intrinsic("llvm.adjust.trampoline")).collect();
        if addresses.is_empty() && code.users().count() == 1 {
            start.erase();
            continue;
        }
        let closure = b.before(start).slot(module.pointer().array(PROCEDURE as u64 / 8 + 1)).aligned(16);
        let (name, ty) = (format!("{OWN_INERT}{WRITER}{}", procedure.name()), module.void().function(&[code.ty(); 2]));
        let writer = runtime::helper(module, &name, ty, |b, given| {
            b.function().value().mark(Place::Function, &["noinline"]);
            b.call_as(start.call_type(), start.callee(), &[given[0], procedure.value(), given[1]]);
            b.ret(None);
        });
        b.call(writer, &[closure, frame]);
        b.store(frame, b.offset(closure, b.i64(FRAME)));
        b.store(procedure.value(), b.offset(closure, b.i64(PROCEDURE)));
        start.erase();
        code.replace_uses(closure);
        // On the targets that we know, the code begins at the start of its memory.
        for address in addresses {
            address.replace_uses(closure);
            address.erase();
        }
    }
}

/// An internal procedure that a stack slot may stand for.
pub(super) struct Closure {
    pub procedure: Function,
    /// Which of its parameters is the frame.
    place: usize,
}

impl Closure {
    pub fn all_in(slot: Value, called_as: Type) -> Vec<Closure> {
        let closure = |user: Value| {
            let name = user.called_function().filter(|_| user.operand(0) == slot)?.name();
            let procedure = slot.function().module().function(name.strip_prefix(OWN_INERT)?.strip_prefix(WRITER)?)?;
            let mut parameters = procedure.ty().parameters();
            let place =
                (0..parameters.len()).find(|&at| procedure.value().has_attribute(Place::Parameter(at), "nest"))?;
            parameters.remove(place);
            (procedure.ty().result().function(&parameters) == called_as).then_some(Closure { procedure, place })
        };
        slot.users().filter_map(closure).collect()
    }

    /// A plain function has some of its own code in that place, or of the next one's.
    pub fn is_at(&self, b: &Builder, address: Value) -> Value {
        b.equal(b.load(address.ty(), b.offset(address, b.i64(PROCEDURE))).aligned(1), self.procedure.value())
    }

    pub fn call(&self, b: &Builder, address: Value, mut arguments: Vec<Value>) -> Value {
        arguments.insert(self.place, b.load(address.ty(), b.offset(address, b.i64(FRAME))));
        b.call(self.procedure, &arguments)
    }
}
