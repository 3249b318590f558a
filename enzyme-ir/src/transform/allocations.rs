//! The shadows of stack slots and heap blocks, from allocation to release.

use super::homes::{self, Home};
use super::sweep::{Step, Sweep};
use crate::analysis::externals::{ALLOCATOR, External};
use crate::analysis::program::FunctionId;
use crate::llvm::{Builder, IntPredicate, Op, Place, Value};
use crate::plan::Source;
use crate::runtime;

/// Larger shadows of stack slots go on the tape, so that a gradient needs little more stack than its function.
const LARGEST_STACK_SHADOW: u64 = 16 << 10;

/// The clone of an empty `Vec` has its alignment for an address, though its original may have a block.
fn has_block(b: &Builder, address: Value) -> Value {
    b.icmp(IntPredicate::LLVMIntUGE, b.cast(Op::PtrToInt, address, b.module.int(64)), b.i64(4096))
}

/// The product of those arguments, or zero if the allocation has failed.
fn allocated_bytes(b: &Builder, block: Value, arguments: &[Value], factors: &[usize]) -> Value {
    let factors = factors.iter().map(|&index| b.resize(arguments[index], b.module.int(64), false));
    let asked = factors.reduce(|product, factor| b.mul(product, factor));
    b.select(b.equal(block, block.ty().zero()), b.i64(0), asked.unwrap_or(b.i64(0)))
}

impl Sweep<'_, '_> {
    /// A stack slot or a heap block. Its shadow starts out as zeros.
    pub(super) fn visit_allocation(&mut self, instruction: Value) {
        let copy = self.place(instruction);
        self.define(copy, Source::Opaque);
        if self.analysis.has_shadow(instruction) {
            let shadows = match self.analysis.program.external(instruction) {
                Some(External::Allocate { size, .. }) => self.heap_shadows(instruction, size),
                _ => self.stack_shadows(copy),
            };
            shadows.iter().for_each(|&shadow| self.define(shadow, Source::Opaque));
            let tagged = self.lanes(|lane| self.context.tagged(&self.b, instruction, shadows[lane]));
            self.set_shadows(instruction, tagged);
            self.drop_first_adjoints(instruction, shadows);
        }
    }

    /// The adjoints of the zeros in a block that the caller gets would pass for seeds in the next call.
    fn drop_first_adjoints(&mut self, call: Value, shadows: Vec<Value>) {
        let (analysis, b) = (self.analysis, &self.b);
        let Some(External::Allocate { size, .. }) = analysis.program.external(call) else { return };
        let is_zeroed = |name: String| name == "calloc" || name.ends_with("alloc_zeroed");
        if call.called_function().is_some_and(|callee| is_zeroed(callee.name()))
            && self.context.is_reverse()
            && analysis.is_visible(call)
            && !analysis.sides(call).handled
            && Some(analysis.cells.behind(call, None)).is_some_and(|it| it.has_float() && !it.has_obscure_union())
        {
            let block = self.copy_of(call);
            let bytes = allocated_bytes(b, block, &block.arguments(), size);
            self.add_step(call, Step::Zeroed { shadows, bytes });
        }
    }

    fn stack_shadows(&self, slot: Value) -> Vec<Value> {
        let (b, context) = (&self.b, self.context);
        let bytes = b.mul(
            b.resize(slot.operand(0), b.module.int(64), false),
            b.i64(b.module.size_of(slot.allocated_type()) as i64),
        );
        let is_small = bytes.as_int().is_some_and(|bytes| bytes as u64 <= LARGEST_STACK_SHADOW / context.width as u64);
        if context.is_reverse() && !(is_small && self.id == FunctionId::TOP && self.site.block == 0) {
            return self.lanes(|_| context.tape.reserve_shadow(b, self.tape(), bytes));
        }
        self.lanes(|_| b.clear(b.insert(slot.duplicate()), bytes).operand(0))
    }

    fn heap_shadows(&self, call: Value, factors: &[usize]) -> Vec<Value> {
        let (b, context, block) = (&self.b, self.context, self.copy_of(call));
        let mut arguments = block.arguments();
        // The C library's blocks may be used to their full size, as `realloc` does.
        if self.analysis.program.asks_block_sizes
            && call.called_function().is_some_and(|callee| !callee.name().starts_with('_'))
            && call.string_attribute(Place::Function, ALLOCATOR).is_none()
        {
            factors.iter().for_each(|&index| arguments[index] = arguments[index].ty().int(1));
            arguments[factors[0]] = b.call_symbol("malloc_usable_size", arguments[factors[0]].ty(), &[block]);
        }
        let bytes = allocated_bytes(b, block, &arguments, factors);
        match (context.homes[self.analysis.origins.of(call)[0]], context.workspaces) {
            (Home::Tape, _) => return self.lanes(|_| context.tape.reserve_shadow(b, self.tape(), bytes)),
            (Home::Listed, Some(workspaces)) => return self.lanes(|_| workspaces.allocate(b, bytes)),
            _ => {}
        }
        self.lanes(|_| {
            let shadow = b.call_as(block.call_type(), block.callee(), &arguments);
            let has_failed = b.binary(Op::And, b.equal(shadow, shadow.ty().zero()), b.unequal(bytes, b.i64(0)));
            b.when(has_failed, || runtime::fail(b, runtime::OUT_OF_MEMORY));
            if context.is_reverse() && self.analysis.request.split && !self.analysis.is_visible(call) {
                context.tape.note_shadow(b, self.tape(), shadow, bytes);
            }
            self.log_birth(call, shadow, bytes);
            runtime::zero_shadow(b, shadow, bytes)
        })
    }

    pub(super) fn visit_free(&mut self, call: Value) {
        let (pointer, context) = (call.operand(0), self.context);
        let (b, objects) = (&self.b, self.analysis.origins.of(pointer));
        let home = homes::freed(self.analysis, call).first().map_or(Home::Tape, |&object| context.homes[object]);
        if let Some(access) = self.reach(pointer, true).filter(|_| home != Home::Tape) {
            let mut arguments: Vec<Value> =
                call.arguments().into_iter().map(|argument| self.copy_of(argument)).collect();
            let (block, null) = (arguments[0], pointer.ty().zero());
            let is_block = |shadow: Value| b.binary(Op::And, b.unequal(block, null), b.unequal(shadow, null));
            let mut free = |shadow: Value| {
                arguments[0] = shadow;
                match context.workspaces.filter(|_| home == Home::Listed) {
                    Some(workspaces) => b.when(is_block(shadow), || workspaces.free(b, shadow)),
                    None if self.log_death(call, &arguments) => {}
                    None if context.is_reverse() => {
                        context.tape.defer(b, self.tape(), call.callee(), call.call_type(), &arguments)
                    }
                    None => _ = b.call_as(call.call_type(), call.callee(), &arguments),
                }
            };
            access.unless_constant(b, || {
                let workspaces = context.workspaces.filter(|_| self.analysis.has_workspace(objects));
                let is_allocated = workspaces.map_or(b.bool(true), |it| b.not(it.is_mapped(b, access.shadows[0])));
                b.when(is_allocated, || {
                    for &shadow in &access.shadows {
                        b.when(
                            if self.analysis.buffers.may_dangle { has_block(b, shadow) } else { b.bool(true) },
                            || free(shadow),
                        );
                    }
                });
            });
        }
        let copy = self.place(call);
        self.frees.push((copy, pointer));
    }
}
