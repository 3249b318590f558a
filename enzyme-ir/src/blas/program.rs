//! The programs that `#[blas_pattern]` derives. The macro has checked their kinds and shapes.

use super::{BlasPattern, Flag};

/// An integer.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Size {
    Constant(i64),
    Parameter(usize),
    /// The increment of a vector parameter.
    Increment(usize),
    /// The counter of the loop at this depth.
    Counter(usize),
    Sum(Box<Size>, Box<Size>),
    Product(Box<Size>, Box<Size>),
    Min(Box<Size>, Box<Size>),
    Max(Box<Size>, Box<Size>),
    If(Box<Condition>, Box<Size>, Box<Size>),
}

/// A truth value.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Condition {
    /// A flag parameter has this choice.
    Is(usize, i64),
    Less(Size, Size),
    Equal(Size, Size),
    /// Two array parameters are the same entries.
    Same(usize, usize),
    ResultIsZero,
    Not(Box<Condition>),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
}

/// Something with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    /// A parameter before the call.
    Old(usize),
    /// A parameter after the call.
    New(usize),
    /// A parameter's tangent or adjoint.
    Shadow(usize),
    /// The returned value.
    Result,
    /// Its tangent or adjoint.
    ResultShadow,
    /// A temporary.
    Local(usize),
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Expr {
    /// Zero of any shape.
    Zero,
    Number(f64),
    Whole(Root),
    /// The first row, the number of rows, the first column and the number of columns.
    Block(Root, Box<[Size; 4]>),
    /// One column of a matrix, as a vector.
    Column(Root, Box<Size>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
}

/// An operation on one value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Unary {
    Neg,
    Conj,
    /// The real part of a scalar.
    Re,
    Transpose,
    /// What a `Trans` parameter says.
    Op(usize),
    /// The inverse of a triangle, as a factor of a product.
    Inverse,
    /// The signs of a vector's real and imaginary parts.
    Sign,
    Mask(Mask),
    /// The whole matrix that a triangle stands for.
    Mirror(Symmetry),
    /// The transpose of `Mirror`. It is only ever added to a triangle.
    Fold(Symmetry),
}

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Binary {
    /// The sum of two values of one shape.
    Add,
    /// A scalar times any value.
    Times,
    /// The quotient of two scalars.
    Divide,
    /// The product of two arrays, which is an array.
    Product,
    /// The sum of conj(left) times right over all entries.
    Inner,
}

/// A triangle of a square matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Mask {
    Lower,
    Upper,
    StrictLower,
    StrictUpper,
    UnitLower,
    UnitUpper,
    /// The lower triangle with its diagonal halved.
    LowerHalf,
}

/// How one triangle gives the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Symmetry {
    Symmetric,
    Hermitian,
}

/// One step of a sweep.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Statement {
    /// A temporary: a scalar if `shape` is empty, else a vector or a matrix. If it is `movable`,
    /// nothing that `value` reads changes before its last use.
    Let {
        local: usize,
        shape: Vec<Size>,
        value: Expr,
        movable: bool,
    },
    /// Places and their values, which are all computed before any is assigned.
    Assign(Vec<(Expr, Expr)>),
    If(Condition, Vec<Statement>, Vec<Statement>),
    For {
        start: Size,
        end: Size,
        step: i64,
        descending: bool,
        body: Vec<Statement>,
    },
    Call(BlasPattern, Vec<Actual>),
}

/// An argument of a [`Statement::Call`].
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Actual {
    /// A flag parameter of the rule.
    Flag(usize),
    /// A fixed choice, for any of these kinds of flag.
    Choice(Vec<(Flag, i64)>),
    Size(Size),
    Scalar(Expr),
    Array(Expr),
    /// A status that nothing reads.
    Ignored,
}

impl Expr {
    /// Applies an operation; of zero it gives zero.
    pub fn unary(self, op: Unary) -> Expr {
        if self == Expr::Zero { self } else { Expr::Unary(op, Box::new(self)) }
    }

    /// Applies an operation, unless a zero makes it needless.
    pub fn binary(self, op: Binary, right: Expr) -> Expr {
        match (op, self, right) {
            (Binary::Add, Expr::Zero, other) | (Binary::Add, other, Expr::Zero) => other,
            (_, Expr::Zero, _) | (Binary::Times | Binary::Product | Binary::Inner, _, Expr::Zero) => Expr::Zero,
            (_, left, right) => Expr::Binary(op, Box::new(left), Box::new(right)),
        }
    }

    /// What a place is part of.
    pub(super) fn root(&self) -> Option<Root> {
        match self {
            Expr::Whole(root) | Expr::Block(root, _) | Expr::Column(root, _) => Some(*root),
            _ => None,
        }
    }

    /// Every place that it reads.
    pub(super) fn places(&self) -> Vec<&Expr> {
        match self {
            Expr::Zero | Expr::Number(_) => Vec::new(),
            Expr::Whole(_) | Expr::Block(..) | Expr::Column(..) => vec![self],
            Expr::Unary(_, operand) => operand.places(),
            Expr::Binary(_, left, right) => [left.places(), right.places()].concat(),
        }
    }

    pub(super) fn roots(&self) -> impl Iterator<Item = Root> {
        self.places().into_iter().filter_map(Expr::root)
    }

    pub(super) fn reads(&self, root: Root) -> bool {
        self.roots().any(|read| read == root)
    }

    /// A copy in which `replace` has had its say on every place.
    pub(super) fn substitute(&self, replace: &impl Fn(&Expr) -> Option<Expr>) -> Expr {
        match self {
            Expr::Unary(op, operand) => operand.substitute(replace).unary(*op),
            Expr::Binary(op, left, right) => left.substitute(replace).binary(*op, right.substitute(replace)),
            leaf => replace(leaf).unwrap_or_else(|| leaf.clone()),
        }
    }
}

impl Condition {
    /// Whether it can be decided before the call and outside every loop.
    pub(super) fn is_early(&self, is_status: &impl Fn(usize) -> bool) -> bool {
        match self {
            Condition::Is(..) | Condition::Same(..) => true,
            Condition::ResultIsZero => false,
            Condition::Less(a, b) | Condition::Equal(a, b) => a.is_early(is_status) && b.is_early(is_status),
            Condition::Not(a) => a.is_early(is_status),
            Condition::And(a, b) | Condition::Or(a, b) => a.is_early(is_status) && b.is_early(is_status),
        }
    }
}

impl Size {
    fn is_early(&self, is_status: &impl Fn(usize) -> bool) -> bool {
        match self {
            Size::Constant(_) | Size::Increment(_) => true,
            Size::Parameter(index) => !is_status(*index),
            Size::Counter(_) => false,
            Size::Sum(a, b) | Size::Product(a, b) | Size::Min(a, b) | Size::Max(a, b) => {
                a.is_early(is_status) && b.is_early(is_status)
            }
            Size::If(test, a, b) => test.is_early(is_status) && a.is_early(is_status) && b.is_early(is_status),
        }
    }
}
