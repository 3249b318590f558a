//! The virtual methods of libstdc++'s memory resources, which only the library's own tables name.
//!
//! A call through a pointer gets a case that compares it with the table's entry, and then runs a body of ours.

use crate::analysis::externals::OWN_INERT;
use crate::llvm::{Builder, Function, IntPredicate::LLVMIntULT, Module, Op, Place, Type, Value};
use crate::runtime;

const MONOTONIC_TABLE: &str = "_ZTVNSt3pmr25monotonic_buffer_resourceE";
const NEW_BUFFER: &str = "_ZNSt3pmr25monotonic_buffer_resource13_M_new_bufferEmm";
const END_MONOTONIC: &str = "_ZNSt3pmr25monotonic_buffer_resourceD1Ev";
const NEW_DELETE: &str = "_ZNSt3pmr19new_delete_resourceEv";
const NULL: &str = "_ZNSt3pmr20null_memory_resourceEv";
const THROW: &str = "_ZSt17__throw_bad_allocv";
const NEW: &str = "_ZnwmSt11align_val_t";
const DELETE: &str = "_ZdlPvmSt11align_val_t";

/// Where a table's methods begin, and where a monotonic resource has its next byte and the number that are left.
const METHODS: i64 = 16;
const NEXT: i64 = 8;
const LEFT: i64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::prepare) enum Resource {
    NewDelete,
    Null,
    Monotonic,
}

/// In the order of the table.
#[derive(Clone, Copy, Debug)]
enum Slot {
    Destroy,
    Delete,
    Allocate,
    Deallocate,
    IsEqual,
}

#[derive(Clone, Copy)]
pub(in crate::prepare) struct Method(Resource, Slot);

pub(in crate::prepare) fn is_monotonic_table(global: Value) -> bool {
    global.name() == MONOTONIC_TABLE
}

impl Resource {
    /// Those of its methods that have this type. There are none unless the program is linked with the library anyway.
    pub fn methods(self, module: Module, ty: Type) -> Vec<Method> {
        let (pointer, size) = (module.pointer(), module.int(64));
        let slots: &[Slot] = match ty {
            _ if ty == pointer.function(&[pointer, size, size]) => &[Slot::Allocate],
            _ if ty == module.void().function(&[pointer, pointer, size, size]) => &[Slot::Deallocate],
            _ if ty == module.int(1).function(&[pointer, pointer]) => &[Slot::IsEqual],
            _ if ty == module.void().function(&[pointer]) && self == Resource::Monotonic => {
                &[Slot::Destroy, Slot::Delete]
            }
            _ => return Vec::new(),
        };
        let is_used = match self {
            Resource::Null => module.function(NULL).is_some(),
            _ => module.functions().any(|function| function.name().contains("St3pmr")),
        };
        slots.iter().filter(|_| is_used).map(|&slot| Method(self, slot)).collect()
    }
}

impl Method {
    /// Whether a pointer names it.
    pub fn is_at(self, b: &Builder, callee: Value) -> Value {
        let (Method(resource, slot), module, pointer) = (self, b.module, b.module.pointer());
        let name = format!("{OWN_INERT}is.{resource:?}.{slot:?}");
        let test = runtime::helper(module, &name, module.int(1).function(&[pointer]), |b, given| {
            b.function().value().mark(Place::Function, &["noinline"]);
            let methods = match resource {
                Resource::NewDelete => b.load(pointer, b.call_symbol(NEW_DELETE, pointer, &[])),
                Resource::Null => b.load(pointer, b.call_symbol(NULL, pointer, &[])),
                Resource::Monotonic => {
                    b.offset(module.global(MONOTONIC_TABLE).expect("the object names its table"), b.i64(METHODS))
                }
            };
            // The module's idea of the table may name its own copy of an inline method, and the library's another.
            let entry = b.load(pointer, b.offset(methods, b.i64(8 * slot as i64))).volatile();
            b.ret(Some(b.equal(entry, given[0])));
        });
        b.call(test, &[callee])
    }

    pub fn body(self, module: Module, ty: Type) -> Function {
        let Method(resource, slot) = self;
        runtime::helper(module, &format!("enzyme.pmr.{resource:?}.{slot:?}"), ty, |b, given| {
            if let Slot::Allocate = slot {
                b.function().value().remove_attribute(Place::Function, "nounwind");
            }
            let run = |symbols: &[&str], arguments: &[Value]| {
                symbols.iter().for_each(|symbol| _ = b.call_symbol(symbol, module.void(), arguments));
                None
            };
            b.ret(match (resource, slot) {
                (Resource::NewDelete, Slot::Allocate) => Some(b.call_symbol(NEW, module.pointer(), &given[1..])),
                (Resource::Monotonic, Slot::Allocate) => Some(take_bytes(b, given[0], given[1], given[2])),
                (Resource::Null, Slot::Allocate) => {
                    module.declare(THROW, module.void().function(&[])).value().mark(Place::Function, &["noreturn"]);
                    run(&[THROW], &[]).or(Some(module.pointer().zero()))
                }
                (Resource::NewDelete, Slot::Deallocate) => run(&[DELETE], &given[1..]),
                (_, Slot::Deallocate) => None,
                (_, Slot::IsEqual) => Some(b.equal(given[0], given[1])),
                (_, Slot::Destroy) => run(&[END_MONOTONIC], given),
                (_, Slot::Delete) => run(&[END_MONOTONIC, "_ZdlPv"], given),
            });
        })
    }
}

/// Each block has at least one byte, so that no two have the same address.
fn take_bytes(b: &Builder, resource: Value, bytes: Value, alignment: Value) -> Value {
    let (pointer, size) = (b.module.pointer(), b.module.int(64));
    let [next, left] = [NEXT, LEFT].map(|offset| b.offset(resource, b.i64(offset)));
    let bytes = b.select(b.equal(bytes, b.i64(0)), b.i64(1), bytes);
    let padding = || {
        let address = b.cast(Op::PtrToInt, b.load(pointer, next), size);
        b.binary(Op::And, b.sub(b.i64(0), address), b.sub(alignment, b.i64(1)))
    };
    let needed = b.call_intrinsic("llvm.uadd.sat", &[size], &[padding(), bytes]);
    b.when(b.icmp(LLVMIntULT, b.load(size, left), needed), || {
        b.call_symbol(NEW_BUFFER, b.module.void(), &[resource, bytes, alignment]);
    });
    let padding = padding();
    let block = b.offset(b.load(pointer, next), padding);
    b.store(b.offset(block, bytes), next);
    b.store(b.sub(b.load(size, left), b.add(padding, bytes)), left);
    block
}
