//! A routine as its rule declares it.

use super::{Condition, Family, Field, Size, Statement, Symmetry};
use crate::rule::{Effects, Emitter, Pullback, Rule, RuleError, RuleInfo, Site};

/// A rule that `#[blas_pattern]` has declared. Add it to a set of rules with `Rules::with`.
#[derive(Clone, Copy)]
pub struct BlasPattern {
    #[doc(hidden)]
    pub pattern: fn() -> &'static Pattern,
}

impl Rule for BlasPattern {
    fn info(&self) -> RuleInfo {
        (self.pattern)().info.clone()
    }

    fn symbols(&self) -> Vec<String> {
        (self.pattern)().variants().map(|(symbol, ..)| symbol).collect()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        (self.pattern)().effects(site)
    }

    fn forward(&self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        (self.pattern)().forward(emitter)
    }

    fn reverse(&self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        (self.pattern)().reverse(emitter)
    }

    fn split(&self, emitter: &mut Emitter<'_>) -> Result<Option<Pullback>, RuleError> {
        (self.pattern)().split(emitter).map(Some)
    }
}

/// A routine's symbols, signature and derivatives. Parameters are referred to by position.
pub struct Pattern {
    /// Its entry in listings.
    pub info: RuleInfo,
    /// Its name in each field that it comes in, without what a convention adds.
    pub names: Vec<(Field, &'static str)>,
    /// The conventions in which it is called. `Own` stands alone.
    pub families: Vec<Family>,
    /// The library that the derivative of an `Own` routine may call.
    pub library: Option<Family>,
    /// Whether matrices lie row by row, if no parameter says so.
    pub row_major: bool,
    /// In the order of the arguments.
    pub parameters: Vec<Parameter>,
    /// What it returns.
    pub returns: Returns,
    /// When it changes nothing and returns a constant.
    pub unless: Option<Condition>,
    /// Turns the tangents before the call into those after it.
    pub forward: fn() -> Vec<Statement>,
    /// Turns the adjoints after the call into those before it.
    pub reverse: fn() -> Vec<Statement>,
}

/// One parameter, with the increment or leading dimension that belongs to it.
pub struct Parameter {
    /// For messages.
    pub name: &'static str,
    /// What it is.
    pub kind: Kind,
    /// Whether the routine writes it.
    pub written: bool,
    /// Whether it may read what was there before the call.
    pub read: bool,
    /// Whether what it leaves there has no meaning.
    pub scratch: bool,
}

/// What a parameter is.
pub enum Kind {
    /// One of a few choices.
    Flag(Flag),
    /// An integer.
    Len,
    /// A number of the routine's field.
    Scalar,
    /// A real number, in every field.
    Real,
    /// A vector or a matrix.
    Array(Extent),
    /// This many row interchanges.
    Pivots(Size),
    /// A status that is zero on success.
    Info,
}

/// The size and storage of a vector or matrix.
pub struct Extent {
    /// The rows, after `op`.
    pub rows: Size,
    /// The columns, after `op`; None for a vector.
    pub columns: Option<Size>,
    /// Whether an increment or a leading dimension follows the pointer.
    pub strided: bool,
    /// The flag that transposes it.
    pub op: Option<usize>,
    /// Where the entries lie.
    pub layout: Layout,
    /// Which entries count.
    pub structure: Structure,
}

/// Where the entries of a matrix lie.
pub enum Layout {
    /// In a rectangle.
    Full,
    /// In band storage, with this many diagonals below and above. A triangle has those on its side.
    Band(Size, Size),
    /// One triangle, without gaps.
    Packed,
}

/// Which entries of a matrix count. Each `usize` is a flag.
pub enum Structure {
    /// All.
    General,
    /// One triangle, perhaps with a unit diagonal.
    Triangular(usize, Option<usize>),
    /// One triangle, which stands for both. Formulas see the triangle and mirror it themselves.
    Mirrored(usize, Symmetry),
    /// The lower triangle, or the conjugate transpose of the upper one.
    Lower(usize),
    /// A trapezoid, or all.
    Part(usize),
    /// As a [`Flag::Storage`] says, with two bandwidths.
    Storage(usize, Size, Size),
}

/// A kind of flag. Its choices are numbered in the order given here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    /// Column-major, row-major.
    Layout,
    /// As it is, transposed, conjugated and transposed, conjugated.
    Trans,
    /// Lower, upper.
    Uplo,
    /// Stored, unit.
    Diag,
    /// Left, right.
    Side,
    /// All, lower, upper.
    Part,
    /// General, lower, upper, Hessenberg, lower band, upper band, band with room for fill-in.
    Storage,
}

/// What a routine returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// Nothing that matters.
    Nothing,
    /// A number of its field.
    Scalar,
    /// A real number.
    Real,
    /// An integer.
    Index,
}

impl Parameter {
    /// None unless it is an array.
    pub fn extent(&self) -> Option<&Extent> {
        if let Kind::Array(extent) = &self.kind { Some(extent) } else { None }
    }
}
