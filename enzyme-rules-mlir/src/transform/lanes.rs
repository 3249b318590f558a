//! Between the lanes of a derivative and the form in which a request passes them: in a row, or stacked in a tensor.

use super::Lanes;
use crate::ir::arrays::Position;
use crate::ir::{Builder, Value};
use crate::mlir::{Attribute, Type, TypeKind};
use crate::request::Request;

/// Adds the parameters for a derivative of `model`.
pub fn accept(builder: &mut Builder, request: &Request, model: Value, parameters: &mut Vec<Value>) -> Lanes {
    let ty = builder.ty(model);
    let given: Vec<_> = request.derivative_types(ty).into_iter().map(|ty| builder.fresh(ty)).collect();
    parameters.extend(&given);
    if given.len() == request.width {
        return given;
    }
    let sizes = builder.dynamic_sizes(given[0]);
    let lane = |lane: usize| {
        if ty.kind() != TypeKind::Tensor {
            let lane = builder.index(lane as i64);
            return builder.extract(given[0], &Position::InTensor(&[lane]));
        }
        let attributes = slice(builder, ty, lane, &[1, 0, sizes.len(), 0]);
        builder.pure_with("tensor.extract_slice", &[&given, &sizes[..]].concat(), &attributes, ty)
    };
    (0..request.width).map(lane).collect()
}

/// The results for a derivative.
pub fn deliver(builder: &mut Builder, request: &Request, lanes: Lanes) -> Vec<Value> {
    let ty = builder.ty(lanes[0]);
    let stacked = match request.derivative_types(ty)[..] {
        [stacked] if stacked != ty => stacked,
        _ => return lanes,
    };
    if ty.kind() != TypeKind::Tensor {
        return vec![builder.pure("tensor.from_elements", &lanes, stacked)];
    }
    let sizes = builder.dynamic_sizes(lanes[0]);
    let empty = builder.pure("tensor.empty", &sizes, stacked);
    let insert = |whole, (lane, part)| {
        let attributes = slice(builder, ty, lane, &[1, 1, 0, sizes.len(), 0]);
        builder.pure_with("tensor.insert_slice", &[&[part, whole], &sizes[..]].concat(), &attributes, stacked)
    };
    vec![lanes.into_iter().enumerate().fold(empty, insert)]
}

/// The attributes that select one lane, of type `ty`.
fn slice(builder: &Builder, ty: Type, lane: usize, segments: &[usize]) -> [(&'static str, Attribute); 4] {
    let sizes = ty.shape().unwrap_or_default().into_iter().map(|size| size.unwrap_or(Type::DYNAMIC));
    let sizes: Vec<_> = [1].into_iter().chain(sizes).collect();
    let mut offsets = vec![0; sizes.len()];
    offsets[0] = lane as i64;
    [
        builder.segments(segments),
        ("static_offsets", builder.context.i64_array(&offsets)),
        ("static_sizes", builder.context.i64_array(&sizes)),
        ("static_strides", builder.context.i64_array(&vec![1; sizes.len()])),
    ]
}
