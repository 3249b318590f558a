//! The type of a parameter as the source has it.

use crate::llvm::{Described, Precision, Type, TypeKind};

/// Types are followed this deep, since damaged debug information may run in a circle.
const DEEPEST: usize = 32;

/// A type, as far as a C prototype needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// No value.
    Void,
    /// A float.
    Real(Precision),
    /// Two floats.
    Complex(Precision),
    /// An integer, by its name in C.
    Integer(&'static str),
    /// An address, with whether what lies there is `const`.
    Pointer(Box<Shape>, bool),
    /// An array of known length.
    Array(Box<Shape>),
    /// Code.
    Function,
    /// A struct, a Fortran descriptor, or what `void *` points to.
    Opaque,
}

impl Shape {
    /// What the IR alone shows of a value. None if C cannot pass it as one argument.
    pub(super) fn of_value(ty: Type, is_unsigned: bool) -> Option<Shape> {
        Some(match ty.kind() {
            TypeKind::Void => Shape::Void,
            TypeKind::Float(precision) => Shape::Real(precision),
            TypeKind::Int(bits) => Shape::integer(bits.into(), is_unsigned)?,
            TypeKind::Pointer => Shape::Pointer(Box::new(Shape::Opaque), false),
            _ => return None,
        })
    }

    pub(super) fn integer(bits: u64, is_unsigned: bool) -> Option<Shape> {
        let names = match bits {
            1 => ["bool", "bool"],
            8 => ["signed char", "unsigned char"],
            16 => ["short", "unsigned short"],
            32 => ["int", "unsigned"],
            64 => ["long", "unsigned long"],
            _ => return None,
        };
        Some(Shape::Integer(names[usize::from(is_unsigned)]))
    }

    /// The shape of a type of debug information, and whether it is `const`.
    pub(super) fn described(ty: Option<Described>, depth: usize) -> (Shape, bool) {
        let Some(ty) = ty.filter(|_| depth < DEEPEST) else { return (Shape::Opaque, false) };
        let base = || Shape::described(ty.base_type(), depth + 1);
        let shape = match ty.field("tag").as_deref().and_then(|tag| tag.strip_prefix("DW_TAG_")) {
            Some("const_type") => return (base().0, true),
            Some("typedef" | "restrict_type" | "volatile_type" | "atomic_type" | "enumeration_type") => return base(),
            Some("pointer_type" | "reference_type" | "rvalue_reference_type") => {
                let (target, is_const) = base();
                Shape::Pointer(Box::new(target), is_const)
            }
            Some("array_type") if ty.field("dataLocation").is_none() => {
                let (element, is_const) = base();
                return (Shape::Array(Box::new(element)), is_const);
            }
            None if ty.field("types").is_some() => Shape::Function,
            _ => Shape::basic(ty).unwrap_or(Shape::Opaque),
        };
        (shape, false)
    }

    fn basic(ty: Described) -> Option<Shape> {
        let (name, bits) = (ty.name()?, ty.field("size")?.parse::<u64>().ok()?);
        let precision = |bits| match bits {
            16 if name.contains("bf16") => Some(Precision::Brain),
            16 => Some(Precision::Half),
            32 => Some(Precision::Single),
            64 => Some(Precision::Double),
            128 if name.contains("128") || name.contains("kind=16") => Some(Precision::Quad),
            80 | 128 => Some(Precision::Extended),
            _ => None,
        };
        // C tells these from others of the same size.
        let distinct = ["char", "long long", "unsigned long long"].into_iter().find(|&known| known == name);
        match ty.field("encoding")?.strip_prefix("DW_ATE_")? {
            "float" => precision(bits).map(Shape::Real),
            "complex_float" => precision(bits / 2).map(Shape::Complex),
            "boolean" if bits == 8 => Shape::integer(1, true),
            encoding => distinct.map(Shape::Integer).or(Shape::integer(bits, encoding.starts_with("unsigned"))),
        }
    }

    /// Whether floats are in it, or may be reached through it.
    pub fn may_vary(&self) -> bool {
        match self {
            Shape::Real(_) | Shape::Complex(_) | Shape::Opaque => true,
            Shape::Pointer(inner, _) | Shape::Array(inner) => inner.may_vary(),
            Shape::Void | Shape::Integer(_) | Shape::Function => false,
        }
    }

    /// Its name in C. A pointer to what has no simple name is a `void *`.
    pub fn spelled(&self) -> String {
        match self {
            Shape::Real(precision) => match precision {
                Precision::Half => "_Float16",
                Precision::Brain => "__bf16",
                Precision::Single => "float",
                Precision::Double => "double",
                Precision::Quad if cfg!(target_arch = "x86_64") => "__float128",
                Precision::Extended | Precision::Quad => "long double",
            }
            .into(),
            Shape::Complex(precision) => format!("{} _Complex", Shape::Real(*precision).spelled()),
            Shape::Integer(name) => (*name).into(),
            Shape::Pointer(target, is_const) => match (&**target, target.spelled(), is_const) {
                (Shape::Pointer(..), inner, true) if !inner.contains("void") => format!("{inner}const *"),
                (Shape::Pointer(..), inner, false) if !inner.contains("void") => format!("{inner}*"),
                (Shape::Pointer(..), ..) => format!("{}void *", if *is_const { "const " } else { "" }),
                (_, inner, _) => format!("{}{inner} *", if *is_const { "const " } else { "" }),
            },
            Shape::Void | Shape::Array(_) | Shape::Function | Shape::Opaque => "void".into(),
        }
    }
}
