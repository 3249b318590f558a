//! The predefined datatypes and operations, as far as the program shows them at differentiation time.
//!
//! MPICH's handles are numbers. Open MPI's are addresses of globals in C, and small numbers in Fortran.

use crate::rule::Precision::{Double, Single};
use crate::rule::{Constant, Precision};

/// What a datatype says of its buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Datatype {
    /// This many floats in each element.
    Floats(Precision, u32),
    /// Integers of this size, which have no derivatives.
    Integers(u32),
    /// The datatype of this name may hold floats, but carries no derivatives.
    Opaque(&'static str),
    /// The helpers will find out.
    Unknown,
}

use Datatype::*;

/// The handle in MPICH, the name after `ompi_mpi_`, and the handle in Open MPI's Fortran. Fortran's default kinds are
/// those of a library that was built without flags that widen them.
const DATATYPES: &[(i64, &str, i64, Datatype)] = &[
    (0x4c00_080b, "double", 46, Floats(Double, 1)),
    (0x4c00_081f, "dblprec", 17, Floats(Double, 1)),
    (0x4c00_0829, "real8", 15, Floats(Double, 1)),
    (0x4c00_040a, "float", 45, Floats(Single, 1)),
    (0x4c00_041c, "real", 13, Floats(Single, 1)),
    (0x4c00_0427, "real4", 14, Floats(Single, 1)),
    (0x4c00_1041, "c_double_complex", 70, Floats(Double, 2)),
    (0x4c00_1035, "cxx_dblcplex", 56, Floats(Double, 2)),
    (0x4c00_1022, "dblcplex", 22, Floats(Double, 2)),
    (0x4c00_0840, "c_float_complex", 69, Floats(Single, 2)),
    (0x4c00_0834, "cxx_cplex", 55, Floats(Single, 2)),
    (0x4c00_081e, "cplex", 18, Floats(Single, 2)),
    (0x4c00_0203, "short", 37, Integers(2)),
    (0x4c00_0405, "int", 39, Integers(4)),
    (0x4c00_0406, "unsigned", 40, Integers(4)),
    (0x4c00_0439, "int32_t", 62, Integers(4)),
    (0x4c00_043d, "uint32_t", 63, Integers(4)),
    (0x4c00_041b, "integer", 7, Integers(4)),
    (0x4c00_0430, "integer4", 10, Integers(4)),
    (0x4c00_041d, "logical", 6, Integers(4)),
    (0x4c00_0807, "long", 41, Integers(8)),
    (0x4c00_0808, "unsigned_long", 42, Integers(8)),
    (0x4c00_0809, "long_long_int", 43, Integers(8)),
    (0x4c00_0819, "unsigned_long_long", 44, Integers(8)),
    (0x4c00_083a, "int64_t", 64, Integers(8)),
    (0x4c00_083e, "uint64_t", 65, Integers(8)),
    (0x4c00_0831, "integer8", 11, Integers(8)),
    (0x4c00_010d, "byte", 1, Opaque("MPI_BYTE")),
    (0x4c00_0101, "char", 34, Opaque("MPI_CHAR")),
    (0x4c00_0102, "unsigned_char", 35, Opaque("MPI_UNSIGNED_CHAR")),
    (0x4c00_011a, "character", 5, Opaque("MPI_CHARACTER")),
    (0x4c00_100c, "long_double", 47, Opaque("MPI_LONG_DOUBLE")),
    (0x8c00_0000, "float_int", 48, Opaque("MPI_FLOAT_INT")),
    (0x8c00_0001, "double_int", 49, Opaque("MPI_DOUBLE_INT")),
];

/// As above, with the name in programs.
const OPERATIONS: &[(i64, &str, i64, &str)] = &[
    (0x5800_0001, "op_max", 1, "MPI_MAX"),
    (0x5800_0002, "op_min", 2, "MPI_MIN"),
    (0x5800_0004, "op_prod", 4, "MPI_PROD"),
    (0x5800_000c, "op_maxloc", 11, "MPI_MAXLOC"),
    (0x5800_000b, "op_minloc", 12, "MPI_MINLOC"),
];

fn look_up<T: Copy>(table: &[(i64, &str, i64, T)], handle: Option<&Constant>) -> Option<T> {
    let found = table.iter().find(|&&(mpich, global, fortran, _)| match handle {
        Some(Constant::Int(number)) => number & 0xffff_ffff == mpich,
        Some(Constant::Reference(number)) => [mpich, fortran].contains(&(number & 0xffff_ffff)),
        Some(Constant::Address(symbol)) => symbol.strip_prefix("ompi_mpi_") == Some(global),
        _ => false,
    });
    found.map(|entry| entry.3)
}

impl Datatype {
    pub fn of(handle: Option<&Constant>) -> Datatype {
        look_up(DATATYPES, handle).unwrap_or(Unknown)
    }
}

/// The name of an operation that is known not to be a sum.
pub(super) fn other_operation(handle: Option<&Constant>) -> Option<&'static str> {
    look_up(OPERATIONS, handle)
}
