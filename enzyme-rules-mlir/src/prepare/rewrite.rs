//! Puts operations that have roles or rules in the place of some that have none.

use enzyme_rules::Diagnostic;

use crate::ir::arrays::{Position, unravel};
use crate::ir::{Builder, Op, Value};
use crate::mlir::{Operation, Owned, TypeKind};

/// The beginning of an operation's name, and the upstream passes that turn it into `scf` and `memref`.
const PASSES: [(&str, &str); 5] = [
    ("linalg.", "convert-linalg-to-loops,lower-affine"),
    ("scf.forall", "scf-forall-to-for"),
    ("scf.parallel", "scf-parallel-for-to-nested-fors"),
    ("affine.", "lower-affine,scf-parallel-for-to-nested-fors"),
    ("memref.realloc", "expand-realloc"),
];

/// A copy of the function after those passes, if it needs any.
pub fn simplify(function: Operation) -> Result<Option<Owned>, Diagnostic> {
    let ops = function.nested();
    let names: Vec<_> = ops.iter().map(|op| op.name()).collect();
    // The pass for `scf.forall` assumes that it works on memory.
    let works_on_tensors = ops.iter().zip(&names).any(|(op, name)| name == "scf.forall" && !op.results().is_empty());
    let is_needed = |start: &str| names.iter().any(|name| name.starts_with(start));
    let needed = PASSES.iter().filter(|(start, _)| is_needed(start) && !(*start == "scf.forall" && works_on_tensors));
    let passes: Vec<_> = needed.map(|&(_, passes)| passes).collect();
    if passes.is_empty() {
        return Ok(None);
    }
    let copy = function.duplicate();
    copy.0.run_passes(&passes.join(",")).map_err(|error| error.diagnostics()[0].clone())?;
    Ok(Some(copy))
}

/// The same work element by element, and what stands for the results.
pub fn take_apart(builder: &mut Builder, op: &Op) -> Option<(Vec<Op>, Vec<Value>)> {
    let whole = match op.name.as_str() {
        "vector.reduction" | "vector.to_elements" => op.operands[0],
        "vector.from_elements" | "tensor.from_elements" => op.results[0],
        _ => return None,
    };
    let ty = Some(builder.ty(whole)).filter(|ty| ty.is_number() && !ty.is_scalable())?;
    let step = match op.attribute("kind").map(|kind| kind.to_string()) {
        Some(kind) => match kind.trim_start_matches("#vector.kind<").trim_end_matches('>') {
            kind @ ("add" | "mul") => format!("arith.{kind}f"),
            kind => format!("arith.{kind}"),
        },
        None => String::new(),
    };
    let outer = builder.open();
    let results = if whole == op.results[0] {
        let shape: Vec<_> = ty.shape().unwrap_or_default().into_iter().flatten().collect();
        let start =
            if ty.kind() == TypeKind::Tensor { builder.pure("tensor.empty", &[], ty) } else { builder.zero(ty, &[]) };
        let insert = |whole, (at, &element)| {
            let indices = unravel(at, &shape);
            if ty.kind() == TypeKind::Vector {
                return builder.insert(element, whole, &Position::InVector(&indices));
            }
            let indices: Vec<_> = indices.into_iter().map(|index| builder.index(index)).collect();
            builder.insert(element, whole, &Position::InTensor(&indices))
        };
        vec![(0..).zip(&op.operands).fold(start, insert)]
    } else {
        let mut elements = op.operands[1..].to_vec();
        builder.each_element(whole, &[], |builder, position, _| {
            elements.push(builder.extract(whole, position));
            Vec::new()
        });
        match op.name.as_str() {
            "vector.reduction" => {
                elements.into_iter().reduce(|all, next| builder.binary(&step, all, next)).into_iter().collect()
            }
            _ => elements,
        }
    };
    Some((builder.close(outer, None, Vec::new()).ops, results))
}
