//! Types.

use std::fmt;

use inkwell::llvm_sys::LLVMTypeKind::*;
use inkwell::llvm_sys::core::*;
use inkwell::llvm_sys::prelude::LLVMTypeRef;

use super::{Value, owned_text};

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Precision {
    /// IEEE binary16.
    Half,
    /// The upper half of a binary32.
    Brain,
    /// IEEE binary32: C's `float`.
    Single,
    /// IEEE binary64: C's `double`.
    Double,
    /// The x87 format of 80 bits: `long double` on x86-64.
    Extended,
    /// IEEE binary128: `long double` on AArch64.
    Quad,
}

impl Precision {
    /// The distance between neighbours in an array.
    pub fn bytes(self) -> u64 {
        match self {
            Self::Half | Self::Brain => 2,
            Self::Single => 4,
            Self::Double => 8,
            Self::Extended | Self::Quad => 16,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TypeKind {
    Void,
    Int(u32),
    Float(Precision),
    Pointer,
    Vector,
    Array,
    Struct,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Type(pub(super) LLVMTypeRef);

impl Type {
    pub fn kind(self) -> TypeKind {
        match unsafe { LLVMGetTypeKind(self.0) } {
            LLVMVoidTypeKind => TypeKind::Void,
            LLVMIntegerTypeKind => TypeKind::Int(unsafe { LLVMGetIntTypeWidth(self.0) }),
            LLVMHalfTypeKind => TypeKind::Float(Precision::Half),
            LLVMBFloatTypeKind => TypeKind::Float(Precision::Brain),
            LLVMFloatTypeKind => TypeKind::Float(Precision::Single),
            LLVMDoubleTypeKind => TypeKind::Float(Precision::Double),
            LLVMX86_FP80TypeKind => TypeKind::Float(Precision::Extended),
            LLVMFP128TypeKind => TypeKind::Float(Precision::Quad),
            LLVMPointerTypeKind => TypeKind::Pointer,
            LLVMVectorTypeKind => TypeKind::Vector,
            LLVMArrayTypeKind => TypeKind::Array,
            LLVMStructTypeKind => TypeKind::Struct,
            _ => TypeKind::Other,
        }
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::Void
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::Pointer
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self.kind(), TypeKind::Array | TypeKind::Struct)
    }

    pub fn is_sized(self) -> bool {
        unsafe { LLVMTypeIsSized(self.0) != 0 }
    }

    /// Scalable vectors and the double-double of PowerPC may hold numbers that we cannot lay out.
    pub fn is_unsupported(self) -> bool {
        matches!(unsafe { LLVMGetTypeKind(self.0) }, LLVMScalableVectorTypeKind | LLVMPPC_FP128TypeKind)
    }

    pub fn int_bits(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The type of a vector's lanes, or the type itself.
    pub fn scalar(self) -> Type {
        if self.kind() == TypeKind::Vector { self.member(0) } else { self }
    }

    /// The format of a float or of a vector of floats.
    pub fn precision(self) -> Option<Precision> {
        match self.scalar().kind() {
            TypeKind::Float(precision) => Some(precision),
            _ => None,
        }
    }

    /// How many members a struct, array or vector has.
    pub fn count(self) -> u64 {
        unsafe {
            match self.kind() {
                TypeKind::Vector => LLVMGetVectorSize(self.0).into(),
                TypeKind::Array => LLVMGetArrayLength2(self.0),
                TypeKind::Struct => LLVMCountStructElementTypes(self.0).into(),
                _ => 0,
            }
        }
    }

    pub fn member(self, index: u64) -> Type {
        match self.kind() {
            TypeKind::Struct if index < self.count() => Type(unsafe { LLVMStructGetTypeAtIndex(self.0, index as u32) }),
            TypeKind::Array | TypeKind::Vector => Type(unsafe { LLVMGetElementType(self.0) }),
            _ => panic!("{self} has no member {index}"),
        }
    }

    /// Whether some scalar inside the type passes `test`.
    pub fn contains(self, test: &impl Fn(TypeKind) -> bool) -> bool {
        match self.kind() {
            TypeKind::Struct => (0..self.count()).any(|index| self.member(index).contains(test)),
            TypeKind::Array | TypeKind::Vector => self.count() > 0 && self.member(0).contains(test),
            kind => test(kind),
        }
    }

    pub fn has_float(self) -> bool {
        self.contains(&|kind| matches!(kind, TypeKind::Float(_)))
    }

    pub fn has_pointer(self) -> bool {
        self.contains(&|kind| kind == TypeKind::Pointer)
    }

    pub fn vector(self, lanes: u32) -> Type {
        Type(unsafe { LLVMVectorType(self.0, lanes) })
    }

    /// A structure that is packed if this one is.
    pub fn with_members(self, members: &[Type]) -> Type {
        assert!(self.kind() == TypeKind::Struct, "{self} is no structure");
        let mut raw: Vec<_> = members.iter().map(|member| member.0).collect();
        let (context, packed) = unsafe { (LLVMGetTypeContext(self.0), LLVMIsPackedStruct(self.0)) };
        Type(unsafe { LLVMStructTypeInContext(context, raw.as_mut_ptr(), raw.len() as u32, packed) })
    }

    pub fn array(self, count: u64) -> Type {
        Type(unsafe { LLVMArrayType2(self.0, count) })
    }

    /// `scalar` in the shape of this type: a vector of as many lanes, or itself.
    pub fn with_scalar(self, scalar: Type) -> Type {
        if self.kind() == TypeKind::Vector { scalar.vector(self.count() as u32) } else { scalar }
    }

    /// The type of a function that returns this type.
    pub fn function(self, parameters: &[Type]) -> Type {
        let mut raw: Vec<_> = parameters.iter().map(|ty| ty.0).collect();
        Type(unsafe { LLVMFunctionType(self.0, raw.as_mut_ptr(), raw.len() as u32, 0) })
    }

    pub fn variadic_function(self, parameters: &[Type]) -> Type {
        let mut raw: Vec<_> = parameters.iter().map(|ty| ty.0).collect();
        Type(unsafe { LLVMFunctionType(self.0, raw.as_mut_ptr(), raw.len() as u32, 1) })
    }

    fn expect_function(self) {
        assert!(unsafe { LLVMGetTypeKind(self.0) } == LLVMFunctionTypeKind, "{self} is no function type");
    }

    pub fn result(self) -> Type {
        self.expect_function();
        Type(unsafe { LLVMGetReturnType(self.0) })
    }

    pub fn parameters(self) -> Vec<Type> {
        self.expect_function();
        let mut raw = vec![std::ptr::null_mut(); unsafe { LLVMCountParamTypes(self.0) } as usize];
        unsafe { LLVMGetParamTypes(self.0, raw.as_mut_ptr()) };
        raw.into_iter().map(Type).collect()
    }

    pub fn is_variadic(self) -> bool {
        self.expect_function();
        unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    pub fn zero(self) -> Value {
        Value(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value {
        Value(unsafe { LLVMGetPoison(self.0) })
    }

    pub fn undef(self) -> Value {
        Value(unsafe { LLVMGetUndef(self.0) })
    }

    /// An integer constant, in every lane if the type is a vector.
    pub fn int(self, value: i64) -> Value {
        let bits = self.scalar().int_bits().unwrap_or_else(|| panic!("{self} is no integer type"));
        let fitted = if bits < 64 { value as u64 & ((1 << bits) - 1) } else { value as u64 };
        self.splat(Value(unsafe { LLVMConstInt(self.scalar().0, fitted, (bits > 64).into()) }))
    }

    /// A floating-point constant, in every lane if the type is a vector.
    pub fn real(self, value: f64) -> Value {
        assert!(self.precision().is_some(), "{self} is no floating-point type");
        self.splat(Value(unsafe { LLVMConstReal(self.scalar().0, value) }))
    }

    /// A decimal number, rounded once to this type. None if it is no such number: LLVM would abort.
    pub fn decimal(self, digits: &str) -> Option<Value> {
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
        (plain && digits.parse::<f64>().is_ok() && self.precision().is_some()).then(|| {
            let (text, length) = (digits.as_ptr().cast(), digits.len() as u32);
            self.splat(Value(unsafe { LLVMConstRealOfStringAndSize(self.scalar().0, text, length) }))
        })
    }

    fn splat(self, scalar: Value) -> Value {
        if self.kind() == TypeKind::Vector { Value::vector(&vec![scalar; self.count() as usize]) } else { scalar }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&unsafe { owned_text(LLVMPrintTypeToString(self.0)) })
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
