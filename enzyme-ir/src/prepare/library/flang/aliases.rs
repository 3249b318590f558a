//! flang's alias metadata says that a procedure's arguments and variables are apart, which holds within one call.
//!
//! Once the procedure is inlined twice, or in a loop, what one call writes as `y` the next may read as `x`.

use crate::llvm::{Function, Metadata};

/// Leaves of a callee's metadata only that data and descriptors are apart. Its `noalias` parameters
/// still say the rest, in a form that inlining keeps true.
pub(in crate::prepare) fn confine_alias_tags(callee: Function) {
    let module = callee.module();
    for access in callee.instructions() {
        let Some(leaf) = access.metadata("tbaa").and_then(|tag| tag.operand(1)) else { continue };
        let mut ancestors = std::iter::successors(leaf.operand(1), |ty| ty.operand(1)).take(16);
        let is_all_data =
            |ty: &Metadata| ty.operand(0).and_then(Metadata::as_string).as_deref() == Some("any data access");
        if let Some(data) = ancestors.find(is_all_data) {
            access.set_metadata(
                "tbaa",
                Some(Metadata::node(module, &[data, data, Metadata::constant(module.int(64).zero())])),
            );
        }
    }
}
