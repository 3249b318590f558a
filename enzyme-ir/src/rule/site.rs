//! The signature of the operation that a rule is applied to.

use super::Precision;
use crate::llvm::{self, Module, Place, TypeKind, ValueKind};

/// The type of a value, as rules see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// No value.
    Void,
    /// An integer of this many bits; one bit is a condition.
    Int(u32),
    /// A float.
    Real(Precision),
    /// An address.
    Pointer,
    /// A SIMD vector with this many lanes.
    Vector(Box<Type>, u32),
    /// An array with this many members.
    Array(Box<Type>, u64),
    /// A struct.
    Struct(Vec<Type>),
    /// Something that rules cannot work with.
    Other,
}

impl Type {
    /// The format of a float or of a vector of floats.
    pub fn precision(&self) -> Option<Precision> {
        match self {
            Type::Real(precision) => Some(*precision),
            Type::Vector(lane, _) => lane.precision(),
            _ => None,
        }
    }

    pub(crate) fn from_llvm(ty: llvm::Type) -> Type {
        let first = || Box::new(Type::from_llvm(ty.member(0)));
        match ty.kind() {
            TypeKind::Void => Type::Void,
            TypeKind::Int(bits) => Type::Int(bits),
            TypeKind::Float(precision) => Type::Real(precision),
            TypeKind::Pointer => Type::Pointer,
            TypeKind::Vector => Type::Vector(first(), ty.count() as u32),
            TypeKind::Array => Type::Array(first(), ty.count()),
            TypeKind::Struct => Type::Struct((0..ty.count()).map(|index| Type::from_llvm(ty.member(index))).collect()),
            TypeKind::Other => Type::Other,
        }
    }

    /// None for what no value can have as its type, `Void` included.
    pub(crate) fn to_llvm(&self, module: Module) -> Option<llvm::Type> {
        Some(match self {
            Type::Int(bits @ 1..=1024) => module.int(*bits),
            Type::Real(precision) => module.float(*precision),
            Type::Pointer => module.pointer(),
            Type::Vector(lane, lanes @ 1..) => {
                lane.to_llvm(module).filter(|lane| lane.count() == 0 && !lane.is_aggregate())?.vector(*lanes)
            }
            Type::Array(member, count) => member.to_llvm(module)?.array(*count),
            Type::Struct(members) => {
                module.structure(&members.iter().map(|member| member.to_llvm(module)).collect::<Option<Vec<_>>>()?)
            }
            _ => return None,
        })
    }
}

/// An argument that is known at differentiation time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// An integer.
    Int(i64),
    /// The address of an integer that never changes, as Fortran passes it.
    Reference(i64),
    /// The address of any other global variable, by its symbol.
    Address(String),
}

impl Constant {
    fn of(value: llvm::Value) -> Option<Constant> {
        if value.kind() != ValueKind::Global {
            return value.as_int().map(Constant::Int);
        }
        let fixed = value.initializer().filter(|_| value.is_read_only_global() && !value.is_replaceable());
        Some(fixed.and_then(llvm::Value::as_int).map_or_else(|| Constant::Address(value.name()), Constant::Reference))
    }
}

/// A call or an instruction, after the C calling convention has been applied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The one of [`Rule::symbols`](super::Rule::symbols) that matched.
    pub symbol: String,
    /// The types of the operands.
    pub operands: Vec<Type>,
    /// For each operand that points to a value passed in memory (`byval`) or to the place for the
    /// result (`sret`), the type of that value.
    pub pointees: Vec<Option<Type>>,
    /// For each operand, its value if that is known.
    pub constants: Vec<Option<Constant>>,
    /// Whether the first operand is the place for the result.
    pub returns_in_memory: bool,
    /// The type of the result.
    pub result: Type,
    /// The module's target triple, which may be empty.
    pub triple: String,
}

impl Site {
    pub(crate) fn new(symbol: String, instruction: llvm::Value) -> Site {
        let operands = operands_of(instruction);
        let attribute =
            |index, name| instruction.is_call().then(|| instruction.attribute(Place::Parameter(index), name)).flatten();
        let pointee = |index| attribute(index, "byval").or_else(|| attribute(index, "sret"))?.ty().map(Type::from_llvm);
        Site {
            symbol,
            pointees: (0..operands.len()).map(pointee).collect(),
            operands: operands.iter().map(|operand| Type::from_llvm(operand.ty())).collect(),
            constants: operands.iter().copied().map(Constant::of).collect(),
            returns_in_memory: attribute(0, "sret").is_some(),
            result: Type::from_llvm(instruction.ty()),
            triple: instruction.function().module().triple(),
        }
    }
}

impl llvm::Value {
    /// The operands that a rule sees: the arguments of a call, or all those of an instruction.
    pub(crate) fn inputs(self) -> Vec<llvm::Value> {
        operands_of(self)
    }
}

fn operands_of(instruction: llvm::Value) -> Vec<llvm::Value> {
    if instruction.is_call() { instruction.arguments() } else { instruction.operands().collect() }
}
