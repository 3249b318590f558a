//! The symbols under which a routine is called, and the codes of its flags.

use super::{Flag, Pattern, Returns};
use crate::rule::{Precision, Type};

/// The numbers that a routine works on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// Real, single precision.
    S,
    /// Real, double precision.
    D,
    /// Complex, single precision.
    C,
    /// Complex, double precision.
    Z,
}

impl Field {
    /// Whether a number has two parts.
    pub fn is_complex(self) -> bool {
        matches!(self, Field::C | Field::Z)
    }

    /// The format of each part.
    pub fn precision(self) -> Precision {
        if matches!(self, Field::S | Field::C) { Precision::Single } else { Precision::Double }
    }

    pub(super) fn real(self) -> Field {
        if self.precision() == Precision::Single { Field::S } else { Field::D }
    }

    pub(super) fn part(self) -> Type {
        Type::Real(self.precision())
    }

    pub(super) fn parts(self) -> i64 {
        1 + i64::from(self.is_complex())
    }

    pub(super) fn bytes(self) -> i64 {
        self.parts() * self.precision().bytes() as i64
    }
}

/// A way of naming and passing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Everything by reference, flags as letters.
    Fortran,
    /// Sizes, flags and real scalars by value, with a layout.
    Cblas,
    /// A handle first, scalars and results by pointer, and a status.
    Cublas,
    /// cuBLAS without a handle: scalars by value, flags as letters.
    CublasLegacy,
    /// As Fortran, but an array is a variable that holds a device address. Rules see the address itself.
    CublasFortran,
    /// A user's routine: each argument by value or by reference, as the call has it.
    Own,
}

impl Family {
    /// Each ending of a symbol, and the width of the integers that it implies.
    fn suffixes(self) -> &'static [(&'static str, u32)] {
        match self {
            Family::Fortran => &[("_", 32), ("", 32), ("_64_", 64), ("64_", 64), ("_64", 64)],
            Family::Cblas => &[("", 32), ("64_", 64), ("_64", 64)],
            Family::Cublas => &[("_v2", 32), ("_v2_64", 64), ("_64", 64)],
            Family::CublasFortran => &[("_", 32), ("", 32)],
            Family::CublasLegacy | Family::Own => &[("", 32)],
        }
    }

    pub(super) fn on_device(self) -> bool {
        matches!(self, Family::Cublas | Family::CublasLegacy | Family::CublasFortran)
    }

    pub(super) fn by_reference(self) -> bool {
        matches!(self, Family::Fortran | Family::CublasFortran)
    }
}

/// One library's way of being called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Convention {
    pub family: Family,
    pub suffix: &'static str,
    pub integer_bits: u32,
}

impl Convention {
    /// The usual form of a family.
    pub fn plain(family: Family) -> Convention {
        let (suffix, integer_bits) = family.suffixes()[0];
        Convention { family, suffix, integer_bits }
    }

    /// The Fortran side of a library that is called through CBLAS.
    pub fn fortran(self) -> Convention {
        let suffix = match self.suffix {
            "" => "_",
            "64_" => "_64_",
            other => other,
        };
        Convention { family: Family::Fortran, suffix, ..self }
    }

    pub fn symbol(self, name: &str) -> String {
        let suffix = self.suffix;
        match self.family {
            Family::Fortran | Family::Own => format!("{name}{suffix}"),
            Family::Cblas => format!("cblas_{name}{suffix}"),
            Family::CublasFortran => format!("cublas_{name}{suffix}"),
            Family::Cublas | Family::CublasLegacy => {
                let mut letters = name.chars();
                let first = letters.next().unwrap_or_default().to_ascii_uppercase();
                format!("cublas{first}{}{suffix}", letters.as_str())
            }
        }
    }
}

impl Pattern {
    /// The symbols that work on the host's memory, each with its field and family.
    pub fn host_symbols(&self) -> Vec<(String, Field, Family)> {
        let on_host = self.variants().filter(|(.., convention)| !convention.family.on_device());
        on_host.map(|(symbol, field, convention)| (symbol, field, convention.family)).collect()
    }

    /// Every symbol, and what it tells about a call.
    pub(super) fn variants(&self) -> impl Iterator<Item = (String, Field, Convention)> {
        let conventions = self.families.iter().flat_map(|&family| {
            family.suffixes().iter().map(move |&(suffix, integer_bits)| Convention { family, suffix, integer_bits })
        });
        conventions.flat_map(move |convention| {
            self.names.iter().flat_map(move |&(field, name)| {
                // CBLAS gives complex results through a last pointer; OpenBLAS also returns them.
                let by_pointer =
                    convention.family == Family::Cblas && field.is_complex() && self.returns == Returns::Scalar;
                let names = [Some(name.to_owned()), by_pointer.then(|| format!("{name}_sub"))];
                names.into_iter().flatten().map(move |name| (convention.symbol(&name), field, convention))
            })
        })
    }
}

/// Whether a symbol is spelt as those of BLAS, LAPACK and their relatives are.
pub(crate) fn looks_like_library_routine(symbol: &str) -> bool {
    let fortran = |name: &str| {
        let rest = name.strip_prefix('i').unwrap_or(name);
        (4..=16).contains(&name.len())
            && rest.starts_with(['s', 'd', 'c', 'z'])
            && rest.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
    };
    ["cblas_", "LAPACKE_", "cublas", "cusolver"].iter().any(|prefix| symbol.starts_with(prefix))
        || ["_64", "_"].iter().filter_map(|suffix| symbol.strip_suffix(suffix)).any(fortran)
}

/// Whether a symbol is of [`Family::CublasFortran`].
pub(crate) fn takes_addresses_by_reference(symbol: &str) -> bool {
    symbol.starts_with("cublas_")
}

/// How a flag is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Alphabet {
    Letters,
    Cblas,
    Cublas,
}

impl Alphabet {
    pub fn of(family: Family) -> Alphabet {
        match family {
            Family::Fortran | Family::CublasLegacy | Family::CublasFortran => Alphabet::Letters,
            Family::Cblas | Family::Own => Alphabet::Cblas,
            Family::Cublas => Alphabet::Cublas,
        }
    }
}

impl Flag {
    /// The letter and the CBLAS code of each choice that every library has.
    pub fn choices(self) -> Vec<(u8, i64)> {
        let codes = self.codes(Alphabet::Letters).into_iter().zip(self.codes(Alphabet::Cblas));
        codes
            .map(|(letter, code)| (letter as u8, code))
            .take(if self == Flag::Trans { 3 } else { usize::MAX })
            .collect()
    }

    /// The code of each choice. A code that is not listed is read as the first.
    pub(super) fn codes(self, alphabet: Alphabet) -> Vec<i64> {
        let (letters, cblas, cublas): (&str, &[i64], &[i64]) = match self {
            Flag::Layout => ("CR", &[102, 101], &[]),
            Flag::Trans => ("NTCR", &[111, 112, 113, 114], &[0, 1, 2, 3]),
            Flag::Uplo => ("LU", &[122, 121], &[0, 1]),
            Flag::Diag => ("NU", &[131, 132], &[0, 1]),
            Flag::Side => ("LR", &[141, 142], &[0, 1]),
            Flag::Part => ("ALU", &[0, 122, 121], &[2, 0, 1]),
            Flag::Storage => ("GLUHBQZ", &[], &[]),
        };
        match alphabet {
            Alphabet::Cblas if !cblas.is_empty() => cblas.to_vec(),
            Alphabet::Cublas if !cublas.is_empty() => cublas.to_vec(),
            _ => letters.bytes().map(i64::from).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::looks_like_library_routine;

    #[test]
    fn library_routines_are_told_by_their_spelling() {
        for symbol in ["dabcde_", "zabcde_64_", "izabc64_", "cblas_dabc", "LAPACKE_dabc", "cublasSabcEx"] {
            assert!(looks_like_library_routine(symbol), "{symbol}");
        }
        for symbol in ["solve", "sin", "mpi_send_", "_Z3fooPd", "d_"] {
            assert!(!looks_like_library_routine(symbol), "{symbol}");
        }
    }
}
