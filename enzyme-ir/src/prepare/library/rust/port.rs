//! Brings a function of a compiled library into a module, with all that the library keeps private and it needs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::induction::gep_offset;
use crate::llvm::{Builder, Function, Module, Op, Place, Value, ValueKind};
use crate::prepare::{copy, futex};

/// What stands in our module for the symbols and constants of libraries.
#[derive(Default)]
pub(super) struct Port(FxHashMap<Value, Value>);

impl Port {
    /// A copy of `declared` with the body of `source`, unless that needs a variable which is private to its library.
    pub fn body(&mut self, declared: Function, source: Function) -> Option<Function> {
        (source.ty() == declared.ty() && is_portable(source)).then(|| self.copy(declared, source))
    }

    fn copy(&mut self, declared: Function, source: Function) -> Function {
        let (module, body) = (declared.module(), copy::with_body_of(declared, source));
        for instruction in body.instructions() {
            for (index, operand) in instruction.operands().enumerate().filter(|&(_, it)| may_name_symbol(it)) {
                instruction.set_operand(index, self.constant(module, operand));
            }
        }
        let personality = source.personality().and_then(|theirs| self.constant(module, theirs.value()).as_function());
        personality.into_iter().for_each(|ours| body.set_personality(ours));
        futex::make_inert(body);
        body
    }

    fn constant(&mut self, module: Module, theirs: Value) -> Value {
        let (theirs, b) = (theirs.unaliased(), Builder::new(module));
        if let Some(&ours) = self.0.get(&theirs) {
            return ours;
        }
        let ours = match (theirs.as_function(), theirs.kind()) {
            _ if !may_name_symbol(theirs) => return theirs,
            (Some(function), _) => self.function(module, function).value(),
            (_, ValueKind::Global) => self.variable(module, theirs),
            (_, ValueKind::Expression) => {
                b.offset(self.constant(module, theirs.operand(0)), b.i64(gep_offset(module, theirs).0))
            }
            _ => b.assemble(theirs.ty(), &theirs.operands().map(|it| self.constant(module, it)).collect::<Vec<_>>()),
        };
        self.0.insert(theirs, ours);
        ours
    }

    fn function(&mut self, module: Module, theirs: Function) -> Function {
        if let Some(ours) = module.function(&theirs.name()).filter(|_| !theirs.value().is_internal()) {
            return ours;
        }
        let declared = module.add_function(&theirs.name(), theirs.ty());
        declared.copy_calling_convention(theirs);
        let parameters = (0..theirs.ty().parameters().len()).map(Place::Parameter);
        for place in [Place::Function, Place::Result].into_iter().chain(parameters) {
            theirs.value().attributes(place).into_iter().for_each(|it| declared.value().add_attribute(place, it));
        }
        // It names another function, which the module may lack or have with other attributes.
        declared.value().remove_string_attribute(Place::Function, "alloc-variant-zeroed");
        if theirs.value().is_internal() {
            self.0.insert(theirs.value(), declared.value());
            let body = self.copy(declared, theirs);
            declared.copy_personality(body);
            declared.take_blocks(body);
            body.parameters().into_iter().zip(declared.parameters()).for_each(|(old, new)| old.replace_uses(new));
            body.erase();
            declared.make_internal();
        }
        declared
    }

    fn variable(&mut self, module: Module, theirs: Value) -> Value {
        let (name, zero) = (theirs.name(), theirs.global_type().zero());
        if let Some(ours) = module.global(&name).filter(|_| !theirs.is_internal()) {
            return ours;
        }
        let ours = if theirs.is_read_only_global() {
            module.add_constant(&name, zero)
        } else {
            module.add_global(&name, zero)
        };
        self.0.insert(theirs, ours.aligned(theirs.alignment()));
        ours.set_thread_local(theirs.is_thread_local());
        match theirs.initializer().filter(|_| theirs.is_internal()) {
            Some(initializer) => ours.set_initializer(self.constant(module, initializer)),
            None => ours.drop_initializer(),
        }
        ours
    }
}

fn may_name_symbol(value: Value) -> bool {
    match value.kind() {
        ValueKind::Function | ValueKind::Global | ValueKind::Alias => true,
        ValueKind::Constant | ValueKind::Expression => value.operands().any(may_name_symbol),
        _ => false,
    }
}

fn is_portable(source: Function) -> bool {
    let operands = |function: Function| function.instructions().flat_map(Value::operands);
    let (mut pending, mut seen): (Vec<Value>, _) = (operands(source).collect(), FxHashSet::default());
    while let Some(value) = pending.pop().map(Value::unaliased) {
        match (value.as_function(), value.kind()) {
            _ if !may_name_symbol(value) || !seen.insert(value) => {}
            (_, ValueKind::Function | ValueKind::Global) if !value.is_internal() => {}
            (Some(function), _) => pending.extend(operands(function)),
            (_, ValueKind::Global) if value.is_read_only_global() => pending.extend(value.initializer()),
            _ if value.is(Op::Gep) || value.ty().is_aggregate() && value.kind() == ValueKind::Constant => {
                pending.extend(value.operands())
            }
            _ => return false,
        }
    }
    true
}
