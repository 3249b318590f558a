//! Notes what is known of Rust's code only while its functions still have their names.

use crate::analysis::induction::base_and_offset;
use crate::llvm::{Block, Function, Metadata, Op, Place, Value};

/// Metadata on a copy whose ranges are apart, and whose alignment is that of its elements.
pub(crate) const ALIGNED_COPY: &str = "enzyme.aligned";

/// Metadata on the store that gives a `Vec` or a `VecDeque` the capacity of its new block. The pointer is the next word.
pub(crate) const NEW_CAPACITY: &str = "enzyme.capacity";

pub(super) fn mark(copy: Function, original: Function) {
    if !is_from_rustc(original) {
        return;
    }
    let mark = Some(Metadata::node(copy.module(), &[]));
    let is_copy = |call: &Value| call.called_function().is_some_and(|it| it.name().starts_with("llvm.memcpy."));
    copy.instructions().filter(is_copy).for_each(|call| call.set_metadata(ALIGNED_COPY, mark));
    let name = original.source_name();
    let sets_buffer = ["set_ptr_and_cap", "grow_one", "grow_amortized", "grow_exact", "reserve"];
    if name.contains("alloc::raw_vec::") && sets_buffer.iter().any(|method| name.contains(method)) {
        copy.blocks().flat_map(capacity_stores).for_each(|store| store.set_metadata(NEW_CAPACITY, mark));
    }
}

/// Other compilers probe the stack only when asked to.
fn is_from_rustc(function: Function) -> bool {
    function.value().string_attribute(Place::Function, "probe-stack").is_some()
        && function.module().has_code_from("rustc")
}

/// The order of a struct's fields is not promised, so the pointer has to show.
fn capacity_stores(block: Block) -> Vec<Value> {
    let place = |store: Value| base_and_offset(store.function().module(), store.operand(1));
    let stores = || block.instructions().filter(|store| store.is(Op::Store));
    let has_pointer = |capacity: &Value| {
        let (base, offset) = place(*capacity);
        !base.is(Op::Alloca) && stores().any(|it| it.operand(0).ty().is_pointer() && place(it) == (base, offset + 8))
    };
    stores().filter(|store| store.operand(0).ty().int_bits() == Some(64)).filter(has_pointer).collect()
}
