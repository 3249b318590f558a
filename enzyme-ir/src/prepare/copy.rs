//! Private copies of functions. The C API cannot clone one, so it is done instruction by instruction.

use rustc_hash::FxHashMap;

use super::INLINED_FROM;
use super::forwarding::Forwarding;
use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Block, Builder, Function, Metadata, Op, Place, Type, Value};
use crate::runtime;

/// Attributes that would keep LLVM from simplifying the copy, or that a derivative would break.
const DROPPED: &[&str] = &["optnone", "noinline", "alwaysinline", "optsize", "minsize", "cold", "naked"];

/// An internal function with the same type, attributes and debug scope, but no body.
pub(super) fn shell(original: Function) -> Function {
    shell_as(original, original.ty())
}

/// As [`shell`], but a parameter or result whose type differs from the original's has no attributes.
pub(super) fn shell_as(original: Function, ty: Type) -> Function {
    let copy = original.module().add_function("enzyme.copy", ty);
    copy.make_internal();
    copy.copy_calling_convention(original);
    let pairs = original.ty().parameters().into_iter().zip(ty.parameters()).enumerate();
    let parameters = pairs.filter(|(_, (old, new))| old == new).map(|(index, _)| Place::Parameter(index));
    let result = (original.ty().result() == ty.result()).then_some(Place::Result);
    for place in std::iter::once(Place::Function).chain(result).chain(parameters) {
        let kept = original
            .value()
            .attributes(place)
            .into_iter()
            .filter(|attribute| !DROPPED.iter().any(|name| attribute.is(name)));
        kept.for_each(|attribute| copy.value().add_attribute(place, attribute));
    }
    copy
}

/// A function that only calls the original, for one that has a rule in place of a body.
pub(super) fn caller_of(original: Function) -> Function {
    let (copy, builder) = (shell(original), Builder::new(original.module()));
    let call = builder.at_end(copy.add_block("entry")).call(original, &copy.parameters());
    builder.ret(Some(call).filter(|call| !call.ty().is_void()));
    copy
}

pub(super) fn duplicate(original: Function) -> Function {
    with_body_of(original, original)
}

/// A copy of `declared` with the body of a function of the same type, which may be another module's.
pub(super) fn with_body_of(declared: Function, original: Function) -> Function {
    let (module, copy) = (declared.module(), clone(declared, original));
    let origin = Metadata::node(module, &[Metadata::string(module, &original.source_name())]);
    copy.instructions().filter(|it| it.is_call()).for_each(|call| call.set_metadata(INLINED_FROM, Some(origin)));
    super::library::note_new_string(copy, &original.name());
    super::rustc::mark(copy, original);
    super::strict::relax(copy);
    super::marks::apply(copy);
    super::tables::mark_virtual_calls(copy);
    super::assembly::dissolve(copy);
    super::vectors::take_apart(copy);
    copy
}

/// A second copy of a copy.
pub(super) fn twin(copy: Function) -> Function {
    clone(copy, copy)
}

fn clone(declared: Function, original: Function) -> Function {
    let (module, copy) = (declared.module(), shell(declared));
    copy.copy_personality(original);
    original.debug_scope().into_iter().for_each(|scope| copy.borrow_debug_scope(scope));
    let builder = Builder::new(module);
    let entry = copy.add_block("entry");
    let blocks: FxHashMap<_, _> = original.blocks().map(|block| (block, copy.add_block(&block.name()))).collect();
    let mut values: FxHashMap<Value, Value> = blocks.iter().map(|(old, new)| (old.value(), new.value())).collect();
    builder.at_end(entry);
    for (index, (old, new)) in original.parameters().into_iter().zip(copy.parameters()).enumerate() {
        values.insert(old, take_parameter(&builder, index, new.named(&old.name())));
    }
    // Stack slots are static only in the entry block, so the copy's first block is the old one's too.
    let first_jump = builder.jump(blocks[&original.entry()]);

    let mut forwarding = Forwarding::new(original);
    let needed: Vec<Value> = original.blocks().flat_map(|block| forwarding.needed(block)).collect();
    for &instruction in &needed {
        let is_static_slot = instruction.is(Op::Alloca)
            && instruction.block() == original.entry()
            && instruction.operand(0).is_constant();
        if is_static_slot {
            builder.before(first_jump)
        } else {
            builder.at_end(blocks[&instruction.block()])
        };
        builder.set_location(instruction.location());
        let new = match instruction.op() {
            Some(Op::Phi) => builder.phi(instruction.ty()).relaxed(instruction.fast_math()),
            _ => builder.insert(instruction.duplicate()),
        };
        if new.is_call() {
            new.remove_attribute(Place::Function, "noinline");
            new.clear_tail_call();
        }
        new.set_metadata("DIAssignID", None);
        values.insert(instruction, new.named(&instruction.name()));
    }
    let copy_of = |value: Value| {
        let source = forwarding.source(value);
        values.get(&source).copied().unwrap_or(source)
    };
    for instruction in needed {
        let new = values[&instruction];
        match instruction.op() {
            Some(Op::Phi) => instruction
                .incoming()
                .into_iter()
                .for_each(|(value, from)| new.add_incoming(copy_of(value), blocks[&from])),
            _ => {
                instruction.operands().enumerate().for_each(|(index, operand)| new.set_operand(index, copy_of(operand)))
            }
        }
    }
    let computed = original.blocks().filter_map(Block::terminator).filter(|last| last.is(Op::IndirectBr));
    computed.for_each(|jump| switch_by_address(&builder, values[&jump], jump));
    copy
}

/// The program's tables hold the addresses of the original's labels, so the copy compares with those.
fn switch_by_address(b: &Builder, jump: Value, original: Value) {
    let (targets, labels) = (jump.successors(), original.successors());
    let Some(&first) = targets.first() else { return };
    b.before(jump);
    let choose =
        |other, index: usize| b.select(b.equal(jump.operand(0), labels[index].address()), b.i32(index as i64), other);
    labels.iter().for_each(|label| _ = label.address());
    let index = (1..labels.len()).fold(b.i32(0), choose);
    keep_alive(b, original.function());
    let switch = b.switch(index, first);
    (1..targets.len()).for_each(|index| switch.add_case(b.i32(index as i64), targets[index]));
    jump.erase();
}

/// A label's address does not count as a use of its function, and all become equal if an optimiser deletes that.
fn keep_alive(b: &Builder, function: Function) {
    let ty = b.module.void().function(&[b.module.pointer()]);
    let keep = runtime::helper(b.module, &format!("{OWN_INERT}keep"), ty, |b, given| {
        b.store(given[0], b.slot(given[0].ty())).volatile();
        b.ret(None);
    });
    b.call(keep, &[function.value()]);
}

/// Moves a copy's body into a function of another type. The caller must replace the old parameters.
pub(super) fn move_body(old: Function, ty: Type) -> Function {
    let new = shell_as(old, ty);
    new.copy_personality(old);
    old.debug_scope().into_iter().for_each(|scope| new.borrow_debug_scope(scope));
    new.take_blocks(old);
    new
}

/// Builds a call or an invoke like `old`, for another callee.
pub(super) fn call_instead(b: &Builder, old: Value, callee: Function, arguments: &[Value]) -> Value {
    let new = match old.is(Op::Invoke) {
        true => b.invoke(callee, arguments, old.successors()[0], old.successors()[1]),
        false => b.call(callee, arguments),
    };
    new.copy_metadata(old);
    new
}

/// Spells out the copy that `byval` implies, so that the analyses and the shadows see it.
fn take_parameter(builder: &Builder, index: usize, parameter: Value) -> Value {
    let (function, place) = (builder.function().value(), Place::Parameter(index));
    let Some(ty) = function.attribute(place, "byval").and_then(|attribute| attribute.ty()) else { return parameter };
    let alignment = function.attribute(place, "align").and_then(|attribute| attribute.int()).unwrap_or(1) as u32;
    ["byval", "readnone", "writeonly", "initializes"]
        .into_iter()
        .for_each(|name| function.remove_attribute(place, name));
    function.remove_attribute(Place::Function, "memory");
    let own = builder.slot(ty).aligned(alignment.max(builder.module.align_of(ty)));
    builder.copy_bytes(own, parameter, builder.i64(builder.module.size_of(ty) as i64));
    own
}
