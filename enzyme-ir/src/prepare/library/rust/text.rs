//! Formatting into a `String` that goes to the caller, whose shadow needs a block of its own.
//!
//! The library writes into an empty `String`, and ordinary code appends that to the program's.

use std::cell::LazyCell;

use crate::analysis::externals::{allocator_symbol, rust_string_bytes};
use crate::llvm::{Attribute, Builder, Function, IntPredicate::LLVMIntULT, Metadata, Module, Op, Place, Value};
use crate::prepare::{ALIGNED_COPY, NEW_CAPACITY, copy};
use crate::runtime;

/// The attribute of a call that writes into such an empty `String`.
const SET_APART: &str = "enzyme.set_apart";

#[derive(Clone, Copy)]
enum Allocator {
    Rust {
        allocate: Function,
        free: Function,
    },
    /// Link-time optimisation has left only the C library's.
    System,
}

/// The words of a `String`.
struct Text {
    capacity: Value,
    start: Value,
    length: Value,
}

pub(crate) fn own_formatted_text(function: Function) {
    let b = Builder::new(function.module());
    let allocator = LazyCell::new(|| Allocator::of(b.module));
    for call in function.instructions().filter(|&call| formats_string(call)).collect::<Vec<_>>() {
        let (Some(callee), Some(allocator)) = (call.called_function(), *allocator) else { return };
        let appender = appender(call, callee, allocator);
        call.replace_uses(copy::call_instead(b.before(call), call, appender, &call.arguments()));
        call.erase();
    }
}

fn formats_string(call: Value) -> bool {
    let Some(callee) = call.called_function().filter(|it| it.ty() == call.call_type() && it.name().contains("3fmt"))
    else {
        return false;
    };
    let is_known =
        makes_string(callee) || callee.source_name() == "core::fmt::write" && rust_string_bytes(call).is_some();
    is_known && call.string_attribute(Place::Function, SET_APART).is_none()
}

fn makes_string(callee: Function) -> bool {
    callee.source_name() == "alloc::fmt::format::format_inner"
}

fn appender(call: Value, callee: Function, allocator: Allocator) -> Function {
    let (body, b) = (copy::shell(callee), Builder::new(callee.module()));
    let (target, word) = (body.first_parameter(), b.module.int(64));
    let added = b.at_end(body.add_block("entry")).slot(word.array(3)).aligned(8);
    let empty = Text { capacity: b.i64(0), start: b.offset(target.ty().zero(), b.i64(1)), length: b.i64(0) };
    empty.write(&b, added);
    // The table of `String`'s methods must stay in sight.
    let given = call.arguments().into_iter().zip(body.parameters()).skip(1);
    let rest = given.map(|(argument, parameter)| if argument.is_constant() { argument } else { parameter });
    let result = b.call(callee, &std::iter::once(added).chain(rest).collect::<Vec<_>>());
    result.add_attribute(Place::Function, Attribute::string(b.module, SET_APART, ""));
    let returned = callee.value().attribute(Place::Parameter(0), "sret");
    returned.into_iter().for_each(|sret| result.add_attribute(Place::Parameter(0), sret));

    makes_string(callee).then(|| empty.write(&b, target));
    let [old, added] = [target, added].map(|string| Text::read(&b, string));
    let length = b.add(old.length, added.length);
    b.when(b.icmp(LLVMIntULT, old.capacity, length), || {
        let capacity = b.call_intrinsic("llvm.umax", &[word], &[length, b.mul(old.capacity, b.i64(2))]);
        let start = allocator.allocate(&b, capacity);
        b.when(b.equal(start, start.ty().zero()), || runtime::fail(&b, runtime::OUT_OF_MEMORY));
        old.move_to(&b, start, allocator);
        b.store(start, b.offset(target, b.i64(8)));
        b.store(capacity, target).set_metadata(NEW_CAPACITY, Some(Metadata::node(b.module, &[])));
    });
    added.move_to(&b, b.offset(Text::read(&b, target).start, old.length), allocator);
    b.store(length, b.offset(target, b.i64(16)));
    b.ret(Some(result).filter(|result| !result.ty().is_void()));
    body
}

impl Text {
    fn read(b: &Builder, string: Value) -> Text {
        let [capacity, length] = [0, 16].map(|offset| b.load(b.module.int(64), b.offset(string, b.i64(offset))));
        // That is how rustc shows an integer that is only moved.
        length.set_metadata("noundef", Some(Metadata::node(b.module, &[])));
        Text { capacity, start: b.load(string.ty(), b.offset(string, b.i64(8))), length }
    }

    fn move_to(&self, b: &Builder, place: Value, allocator: Allocator) {
        b.copy_bytes(place, self.start, self.length).set_metadata(ALIGNED_COPY, Some(Metadata::node(b.module, &[])));
        b.when(b.unequal(self.capacity, b.i64(0)), || allocator.free(b, self.start, self.capacity));
    }

    fn write(&self, b: &Builder, string: Value) {
        for (value, offset) in [(self.capacity, 0), (self.start, 8), (self.length, 16)] {
            b.store(value, b.offset(string, b.i64(offset)));
        }
    }
}

impl Allocator {
    fn of(module: Module) -> Option<Allocator> {
        let (pointer, word) = (module.pointer(), module.int(64));
        let sibling = module.functions().find(|it| it.name().contains("7___rustc") && it.name().ends_with("alloc"));
        let own = |name: &str, ty| {
            let (sibling, symbol) = (sibling?, allocator_symbol(sibling?, name)?);
            let found = if sibling.has_body() { module.function(&symbol)? } else { module.declare(&symbol, ty) };
            (found.ty() == ty).then_some(found)
        };
        let pair = own("alloc", pointer.function(&[word, word]))
            .zip(own("dealloc", module.void().function(&[pointer, word, word])));
        let grows = |function: &Function| ["finish_grow", "realloc"].iter().any(|part| function.name().contains(part));
        let is_system = || {
            let mut calls = module.functions().filter(grows).flat_map(Function::instructions);
            // An allocator with a header gives the C library other addresses than its own.
            let is_plain = |call: Value| !call.operand(0).is(Op::Gep) && !call.users().any(|user| user.is(Op::Gep));
            calls.any(|call| call.called_function().is_some_and(|callee| callee.name() == "realloc") && is_plain(call))
        };
        pair.map(|(allocate, free)| Allocator::Rust { allocate, free })
            .or_else(|| is_system().then_some(Allocator::System))
    }

    fn allocate(self, b: &Builder, bytes: Value) -> Value {
        match self {
            Allocator::Rust { allocate, .. } => b.call(allocate, &[bytes, b.i64(1)]),
            Allocator::System => b.call_symbol("malloc", b.module.pointer(), &[bytes]),
        }
    }

    fn free(self, b: &Builder, block: Value, bytes: Value) {
        match self {
            Allocator::Rust { free, .. } => _ = b.call(free, &[block, bytes, b.i64(1)]),
            Allocator::System => runtime::free(b, block),
        }
    }
}
