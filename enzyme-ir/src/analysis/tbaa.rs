//! What clang's type-based alias metadata says about an access.
//!
//! A tag is `(base type, access type, offset)`, and a scalar type is `(name, parent, 0)`.

use crate::llvm::{Metadata, Precision, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Real(Precision),
    Pointer,
    Integer,
}

pub(crate) fn access_type(instruction: Value) -> Option<Metadata> {
    instruction.metadata("tbaa")?.operand(1)
}

fn ancestors(ty: Metadata) -> impl Iterator<Item = Metadata> {
    std::iter::successors(Some(ty), |ty| ty.operand(1).filter(|parent| parent.as_value().is_none())).take(16)
}

fn classify(ty: Metadata) -> Option<Scalar> {
    ancestors(ty).find_map(|ty| match &*ty.operand(0)?.as_string()? {
        "float" => Some(Scalar::Real(Precision::Single)),
        "double" => Some(Scalar::Real(Precision::Double)),
        "any pointer" | "vtable pointer" => Some(Scalar::Pointer),
        "short" | "int" | "long" | "long long" | "bool" | "_Bool" => Some(Scalar::Integer),
        _ => None,
    })
}

/// The C type of an access, unless it is a character, a union or a record.
pub(crate) fn scalar(instruction: Value) -> Option<Scalar> {
    // A record's node lists its fields where a scalar's has its parent.
    let ty = access_type(instruction)?;
    let is_scalar = |ty: Metadata| ty.operands().len() <= 3;
    is_scalar(ty).then(|| classify(ty))?
}

/// The fields of a record that is copied: offset, size and type.
pub(crate) fn fields(instruction: Value) -> Vec<(i64, u64, Option<Scalar>)> {
    let operands = instruction.metadata("tbaa.struct").map(Metadata::operands).unwrap_or_default();
    let number = |operand: Option<Metadata>| operand?.as_value()?.as_int();
    let field = |field: &[Option<Metadata>]| {
        let ty = field[2].and_then(|tag| tag.operand(1));
        Some((number(field[0])?, number(field[1])? as u64, ty.filter(|ty| ty.operands().len() <= 3).and_then(classify)))
    };
    operands.chunks_exact(3).filter_map(field).collect()
}

/// Whether accesses of these types can touch the same bytes.
pub(crate) fn may_alias(first: Option<Metadata>, second: Option<Metadata>) -> bool {
    let (Some(first), Some(second)) = (first, second) else { return true };
    let are_scalars = [first, second].into_iter().all(|ty| ty.operands().len() <= 3 && classify(ty).is_some());
    !are_scalars || classify(first) == classify(second) || ancestors(first).last() != ancestors(second).last()
}

/// Whether a load reads as an integer what the source has as a float, and so never an address.
pub(crate) fn loads_floats(load: Value) -> bool {
    load.ty().int_bits().is_some()
        && matches!(scalar(load), Some(Scalar::Real(precision)) if Some(8 * precision.bytes() as u32) == load.ty().int_bits())
}

pub(crate) fn loads_class_table(load: Value) -> bool {
    access_type(load).and_then(|ty| ty.operand(0)?.as_string()).is_some_and(|name| name == "vtable pointer")
}

/// The mangled name of the record whose member is accessed, and where that member begins.
pub(crate) fn member(instruction: Value) -> Option<(String, i64)> {
    let tag = instruction.metadata("tbaa")?;
    Some((tag.operand(0)?.operand(0)?.as_string()?, tag.operand(2)?.as_value()?.as_int()?))
}

/// The mangled name of the record to which an accessed pointer leads.
pub(crate) fn pointee(instruction: Value) -> Option<String> {
    Some(access_type(instruction)?.operand(0)?.as_string()?.strip_prefix("p1 ")?.to_owned())
}
