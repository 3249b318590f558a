//! Emits operations on whole numbers, vectors and tensors, and on their elements.

use super::{Builder, Value};
use crate::mlir::{Attribute, Type, TypeKind};

/// The place of an element.
pub enum Position<'a> {
    InTensor(&'a [Value]),
    InVector(&'a [i64]),
}

type Step<'a, P> = dyn FnMut(&mut Builder, &P, &[Value]) -> Vec<Value> + 'a;

/// The indices of the element that comes at `position` in row-major order.
pub fn unravel(mut position: i64, shape: &[i64]) -> Vec<i64> {
    let mut indices = vec![0; shape.len()];
    for (index, size) in indices.iter_mut().zip(shape).rev() {
        (*index, position) = (position % size, position / size);
    }
    indices
}

/// Sizes.
impl Builder {
    /// The size of a tensor or memref in each dimension.
    pub fn sizes(&mut self, value: Value) -> Vec<Value> {
        let ty = self.ty(value);
        if ty.is_memref() && ty.shape().is_none() {
            let message = format!("the derivative must visit the elements of a `{ty}`, which has no rank");
            self.unsupported(message, "cast it to a ranked memref first");
        }
        let dynamic = self.dynamic_sizes(value);
        self.all_sizes(ty, &dynamic)
    }

    pub fn all_sizes(&mut self, ty: Type, dynamic: &[Value]) -> Vec<Value> {
        let mut dynamic = dynamic.iter().copied();
        let size = |size: Option<i64>| size.map(|size| self.index(size)).or_else(|| dynamic.next());
        ty.shape().unwrap_or_default().into_iter().filter_map(size).collect()
    }

    /// The sizes that the value's type leaves open.
    pub fn dynamic_sizes(&mut self, value: Value) -> Vec<Value> {
        let name = if self.ty(value).is_memref() { "memref.dim" } else { "tensor.dim" };
        let open = (0..).zip(self.ty(value).shape().unwrap_or_default()).filter(|(_, size)| size.is_none());
        let size = |(dimension, _)| {
            let dimension = self.index(dimension);
            self.pure(name, &[value, dimension], self.context.index())
        };
        open.map(size).collect()
    }
}

/// Elements.
impl Builder {
    /// Nested loops over all indices below `sizes`.
    pub fn each_index(&mut self, sizes: &[Value], carried: &[Value], step: &mut Step<[Value]>) -> Vec<Value> {
        let Some((&size, inner)) = sizes.split_first() else { return step(self, &[], carried) };
        self.repeat(size, carried, |builder, index, carried| {
            let mut step = |builder: &mut Builder, rest: &[Value], carried: &[Value]| {
                step(builder, &[&[index], rest].concat(), carried)
            };
            builder.each_index(inner, carried, &mut step)
        })
    }

    /// Visits the elements of a vector or tensor.
    pub fn each_element(
        &mut self,
        array: Value,
        carried: &[Value],
        mut step: impl FnMut(&mut Builder, &Position, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let ty = self.ty(array);
        if ty.kind() == TypeKind::Tensor {
            let sizes = self.sizes(array);
            return self.each_index(&sizes, carried, &mut |builder, indices, carried| {
                step(builder, &Position::InTensor(indices), carried)
            });
        }
        if ty.is_scalable() {
            let message = format!("the derivative must visit each lane of a `{ty}`, which is scalable");
            self.unsupported(message, "use a vector of fixed length");
        }
        let shape: Vec<_> = ty.shape().unwrap_or_default().into_iter().flatten().collect();
        let visit = |carried: Vec<_>, lane| step(self, &Position::InVector(&unravel(lane, &shape)), &carried);
        (0..shape.iter().product()).fold(carried.to_vec(), visit)
    }

    fn at(&mut self, verb: &str, operands: &[Value], position: &Position, result: Type) -> Value {
        match position {
            Position::InTensor(indices) => self.pure(&format!("tensor.{verb}"), &[operands, indices].concat(), result),
            Position::InVector(indices) => {
                let attributes = [("static_position", self.context.i64_array(indices))];
                self.pure_with(&format!("vector.{verb}"), operands, &attributes, result)
            }
        }
    }

    pub fn extract(&mut self, array: Value, position: &Position) -> Value {
        self.at("extract", &[array], position, self.ty(array).element())
    }

    pub fn insert(&mut self, element: Value, array: Value, position: &Position) -> Value {
        self.at("insert", &[element, array], position, self.ty(array))
    }

    /// Applies a function of scalars to operands of one shape, giving elements of type `result`.
    pub fn map_elements(
        &mut self,
        operands: &[Value],
        result: Type,
        mut function: impl FnMut(&mut Builder, &[Value]) -> Value,
    ) -> Value {
        let Some(&model) = operands.first().filter(|&&first| self.ty(first).is_array()) else {
            return function(self, operands);
        };
        let sizes = self.dynamic_sizes(model);
        let start = self.zero(self.ty(model).with_element(result), &sizes);
        self.each_element(model, &[start], |builder, position, carried| {
            let elements: Vec<_> = operands.iter().map(|&operand| builder.extract(operand, position)).collect();
            let element = function(builder, &elements);
            vec![builder.insert(element, carried[0], position)]
        })[0]
    }

    pub fn sum_of_elements(&mut self, array: Value) -> Value {
        let zero = self.zero(self.ty(array).element(), &[]);
        self.each_element(array, &[zero], |builder, position, sum| {
            let element = builder.extract(array, position);
            vec![builder.add(sum[0], element)]
        })[0]
    }
}

/// Whole values.
impl Builder {
    /// A scalar, or a vector or tensor that is filled with it.
    pub fn filled(&mut self, scalar: Attribute, ty: Type, dynamic_sizes: &[Value]) -> Value {
        if ty.is_dynamic_tensor() {
            let scalar = self.constant(scalar, ty.element());
            return self.pure("tensor.splat", &[&[scalar], dynamic_sizes].concat(), ty);
        }
        self.constant(if ty.is_array() { scalar.splat(ty) } else { scalar }, ty)
    }

    pub fn zero(&mut self, ty: Type, dynamic_sizes: &[Value]) -> Value {
        let scalar = if ty.is_array() { ty.element() } else { ty };
        match scalar.kind() {
            TypeKind::Float(_) => self.filled(self.context.real(scalar, 0.0), ty, dynamic_sizes),
            TypeKind::Int(_) | TypeKind::Index => self.filled(self.context.integer(scalar, 0), ty, dynamic_sizes),
            TypeKind::Complex | TypeKind::Vector if ty.is_array() => {
                let scalar = self.zero(scalar, &[]);
                self.pure("tensor.splat", &[&[scalar], dynamic_sizes].concat(), ty)
            }
            TypeKind::Complex if ty.is_number() => {
                let parts = self.context.array(&[self.context.real(ty.element(), 0.0); 2]);
                self.pure_with("complex.constant", &[], &[("value", parts)], ty)
            }
            _ => {
                self.unsupported(format!("the derivative needs a zero of type `{ty}`"), "keep it out of active memory");
                self.pure("ub.poison", &[], ty)
            }
        }
    }

    pub fn zero_like(&mut self, model: Value) -> Value {
        let sizes = self.dynamic_sizes(model);
        self.zero(self.ty(model), &sizes)
    }

    /// The sum of two numbers of any one type.
    pub fn add(&mut self, left: Value, right: Value) -> Value {
        let ty = self.ty(left);
        match (ty.kind(), ty.element().kind()) {
            (TypeKind::Complex, _) => self.binary("complex.add", left, right),
            (_, TypeKind::Float(_)) => self.binary("arith.addf", left, right),
            _ => self.map_elements(&[left, right], ty.element(), |builder, pair| builder.add(pair[0], pair[1])),
        }
    }
}
