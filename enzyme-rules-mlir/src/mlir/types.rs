//! Types.

use std::fmt;

use enzyme_rules::rule::Precision;
use mlir_sys::*;

use super::{Attribute, Context, printed, text};

#[derive(Clone, Copy)]
pub struct Type(pub(super) MlirType);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    Float(Precision),
    /// Signless, with this many bits.
    Int(u32),
    Index,
    Complex,
    Vector,
    /// Ranked and dense.
    Tensor,
    /// Ranked or not.
    MemRef,
    Other,
}

impl PartialEq for Type {
    fn eq(&self, other: &Type) -> bool {
        self.0.ptr == other.0.ptr
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printed(|callback, data| unsafe { mlirTypePrint(self.0, callback, data) }))
    }
}

const NO_ATTRIBUTE: MlirAttribute = MlirAttribute { ptr: std::ptr::null() };

fn extents(shape: &[Option<i64>]) -> Vec<i64> {
    shape.iter().map(|size| size.unwrap_or(Type::DYNAMIC)).collect()
}

impl Context {
    pub fn index(self) -> Type {
        Type(unsafe { mlirIndexTypeGet(self.0) })
    }

    pub fn int(self, bits: u32) -> Type {
        Type(unsafe { mlirIntegerTypeGet(self.0, bits) })
    }

    pub fn float(self, precision: Precision) -> Type {
        let name = match precision {
            Precision::Half => "f16",
            Precision::Brain => "bf16",
            Precision::Single => return Type(unsafe { mlirF32TypeGet(self.0) }),
            Precision::Double => return Type(unsafe { mlirF64TypeGet(self.0) }),
            Precision::Extended => "f80",
            _ => "f128",
        };
        let terminated = format!("{name}\0");
        Type(unsafe { mlirTypeParseGet(self.0, text(&terminated[..name.len()])) })
    }

    pub fn function(self, inputs: &[Type], results: &[Type]) -> Type {
        let [inputs, results] = [inputs, results].map(|types| types.iter().map(|ty| ty.0).collect::<Vec<_>>());
        let (input_count, result_count) = (inputs.len() as isize, results.len() as isize);
        Type(unsafe { mlirFunctionTypeGet(self.0, input_count, inputs.as_ptr(), result_count, results.as_ptr()) })
    }
}

/// Constructors. The element must be one that the container allows.
impl Type {
    /// What stands for a size that is not constant, in attributes.
    pub const DYNAMIC: i64 = i64::MIN;

    pub fn complex(self) -> Type {
        Type(unsafe { mlirComplexTypeGet(self.0) })
    }

    pub fn vector(self, lanes: i64) -> Type {
        Type(unsafe { mlirVectorTypeGet(1, &lanes, self.0) })
    }

    pub fn tensor(self, shape: &[Option<i64>]) -> Type {
        Type(unsafe { mlirRankedTensorTypeGet(shape.len() as isize, extents(shape).as_ptr(), self.0, NO_ATTRIBUTE) })
    }

    pub fn memref(self, shape: &[Option<i64>]) -> Type {
        self.memref_in(shape, NO_ATTRIBUTE)
    }

    fn memref_in(self, shape: &[Option<i64>], space: MlirAttribute) -> Type {
        Type(unsafe { mlirMemRefTypeContiguousGet(self.0, shape.len() as isize, extents(shape).as_ptr(), space) })
    }

    /// For a ranked memref: one with this shape and the default layout, in the same memory space.
    pub fn contiguous(self, shape: &[Option<i64>]) -> Type {
        self.element().memref_in(shape, unsafe { mlirMemRefTypeGetMemorySpace(self.0) })
    }

    /// The vector or tensor of the same shape; for any other type, the element itself.
    pub fn with_element(self, element: Type) -> Type {
        let shape = self.shape().unwrap_or_default();
        match self.kind() {
            TypeKind::Tensor => element.tensor(&shape),
            TypeKind::Vector => unsafe {
                let rank = shape.len() as isize;
                let scalable: Vec<_> = (0..rank).map(|at| mlirVectorTypeIsDimScalable(self.0, at)).collect();
                Type(mlirVectorTypeGetScalable(rank, extents(&shape).as_ptr(), scalable.as_ptr(), element.0))
            },
            _ => element,
        }
    }
}

/// Queries.
impl Type {
    pub fn kind(self) -> TypeKind {
        let raw = self.0;
        unsafe {
            match () {
                () if mlirTypeIsAF64(raw) => TypeKind::Float(Precision::Double),
                () if mlirTypeIsAF32(raw) => TypeKind::Float(Precision::Single),
                () if mlirTypeIsAIndex(raw) => TypeKind::Index,
                () if mlirTypeIsAMemRef(raw) || mlirTypeIsAUnrankedMemRef(raw) => TypeKind::MemRef,
                () if mlirTypeIsAInteger(raw) && mlirIntegerTypeIsSignless(raw) => {
                    TypeKind::Int(mlirIntegerTypeGetWidth(raw))
                }
                () if mlirTypeIsAComplex(raw) => TypeKind::Complex,
                () if mlirTypeIsAVector(raw) => TypeKind::Vector,
                () if mlirTypeIsARankedTensor(raw) && mlirRankedTensorTypeGetEncoding(raw).ptr.is_null() => {
                    TypeKind::Tensor
                }
                () if mlirTypeIsAF16(raw) => TypeKind::Float(Precision::Half),
                () if mlirTypeIsABF16(raw) => TypeKind::Float(Precision::Brain),
                () if mlirTypeIsAFloat(raw) => match mlirFloatTypeGetWidth(raw) {
                    80 => TypeKind::Float(Precision::Extended),
                    128 => TypeKind::Float(Precision::Quad),
                    _ => TypeKind::Other,
                },
                () => TypeKind::Other,
            }
        }
    }

    pub fn is_memref(self) -> bool {
        self.kind() == TypeKind::MemRef
    }

    /// Whether it is a vector or a tensor.
    pub fn is_array(self) -> bool {
        matches!(self.kind(), TypeKind::Vector | TypeKind::Tensor)
    }

    /// Whether its values have derivatives of the same type.
    pub fn is_number(self) -> bool {
        match self.kind() {
            TypeKind::Float(_) => true,
            TypeKind::Complex | TypeKind::Vector | TypeKind::Tensor => self.element().is_number(),
            _ => false,
        }
    }

    /// The part of a complex number, or the element of a container; for any other type, the type itself.
    pub fn element(self) -> Type {
        match self.kind() {
            TypeKind::Complex => Type(unsafe { mlirComplexTypeGetElementType(self.0) }),
            TypeKind::Vector | TypeKind::Tensor | TypeKind::MemRef => {
                Type(unsafe { mlirShapedTypeGetElementType(self.0) })
            }
            _ => self,
        }
    }

    /// None without a rank. A size is None if it is not a constant.
    pub fn shape(self) -> Option<Vec<Option<i64>>> {
        unsafe {
            (mlirTypeIsAShaped(self.0) && mlirShapedTypeHasRank(self.0)).then(|| {
                let sizes = (0..mlirShapedTypeGetRank(self.0) as isize).map(|at| mlirShapedTypeGetDimSize(self.0, at));
                sizes.map(|size| (size != Type::DYNAMIC).then_some(size)).collect()
            })
        }
    }

    pub fn is_dynamic_tensor(self) -> bool {
        self.kind() == TypeKind::Tensor && self.shape().is_some_and(|shape| shape.contains(&None))
    }

    pub fn is_scalable(self) -> bool {
        self.kind() == TypeKind::Vector && unsafe { mlirVectorTypeIsScalable(self.0) }
    }

    /// For a ranked memref with a strided layout: the strides and last the offset, some of them `DYNAMIC`.
    pub fn strides_and_offset(self) -> Option<Vec<i64>> {
        let (mut strides, mut offset) = (vec![0; self.shape().filter(|_| self.is_memref())?.len()], 0);
        let outcome = unsafe { mlirMemRefTypeGetStridesAndOffset(self.0, strides.as_mut_ptr(), &mut offset) };
        strides.push(offset);
        (outcome.value != 0).then_some(strides)
    }

    /// The inputs and the results of a function type.
    pub fn signature(self) -> Option<(Vec<Type>, Vec<Type>)> {
        unsafe {
            mlirTypeIsAFunction(self.0).then(|| {
                let inputs = (0..mlirFunctionTypeGetNumInputs(self.0)).map(|at| mlirFunctionTypeGetInput(self.0, at));
                let results =
                    (0..mlirFunctionTypeGetNumResults(self.0)).map(|at| mlirFunctionTypeGetResult(self.0, at));
                (inputs.map(Type).collect(), results.map(Type).collect())
            })
        }
    }

    pub fn as_attribute(self) -> Attribute {
        Attribute(unsafe { mlirTypeAttrGet(self.0) })
    }
}
