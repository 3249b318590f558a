//! The rule for `sgemm` and `dgemm` of the crate matrixmultiply, which nalgebra and ndarray call.
//!
//! They compute C = α A B + β C. A matrix has a stride for its rows and one for its columns, of any sign or zero,
//! which BLAS cannot express. So the rule is written by hand, and its derivative calls the same routine.

use crate::rule::{
    Access, Comparison, Effects, Element, Emitter, Lane, Pullback, Purity, Role, Rule, RuleError, RuleInfo, Site, Type,
    Value,
};

pub(super) struct Gemm;

/// The places of the arguments. Each matrix is followed by its two strides.
const ALPHA: usize = 3;
const A: usize = 4;
const B: usize = 7;
const BETA: usize = 10;
const C: usize = 11;

const WORD: Type = Type::Int(64);

type Emitted = Result<(), RuleError>;

impl Rule for Gemm {
    fn info(&self) -> RuleInfo {
        let mut info = RuleInfo::new("matrixmultiply::gemm");
        (info.formula, info.origin) = ("c = alpha * a * b + beta * c", "built in");
        info
    }

    fn symbols(&self) -> Vec<String> {
        ["s", "d"].map(|letter| format!("matrixmultiply::gemm::{letter}gemm")).into()
    }

    fn effects(&self, site: &Site) -> Result<Effects, RuleError> {
        let misfit = || RuleError::new("its parameters are not those of matrixmultiply 0.3");
        let precision = site.operands.get(ALPHA).and_then(Type::precision).ok_or_else(misfit)?;
        let memory = |access| Role::Memory { element: Element::Real(precision), count: None, access };
        let expected = |index| match index {
            ALPHA | BETA => (Type::Real(precision), Role::Number),
            A | B => (Type::Pointer, memory(Access::Read)),
            C => (Type::Pointer, memory(Access::Update)),
            _ => (WORD, Role::Inert),
        };
        let (types, roles): (Vec<_>, Vec<_>) = (0..C + 3).map(expected).unzip();
        if types == site.operands { Ok(Effects::new(roles, false)) } else { Err(misfit()) }
    }

    /// The tangent comes first, while C has its old value.
    fn forward(&self, e: &mut Emitter<'_>) -> Emitted {
        let call = Call::read(e);
        for lane in e.lanes() {
            with_shadow(e, C, lane, call.c, |e, dc| {
                call.scale(e, dc)?;
                if let Some(dbeta) = e.shadow(BETA, lane) {
                    add_multiple(e, dc, dbeta, call.c)?;
                }
                if let Some(dalpha) = e.shadow(ALPHA, lane) {
                    multiply(e, dalpha, call.a, call.b, 1, dc)?;
                }
                with_shadow(e, A, lane, call.a, |e, da| multiply(e, call.alpha, da, call.b, 1, dc))?;
                with_shadow(e, B, lane, call.b, |e, db| multiply(e, call.alpha, call.a, db, 1, dc))
            })?;
        }
        Ok(())
    }

    fn reverse(&self, e: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        let call = Call::read(e);
        let mut saved = |index, matrix, users: [usize; 2]| {
            let is_copied = users.iter().any(|&user| e.is_active(user)) && (index == C || !e.retain(index));
            if is_copied { copy_to_tape(e, matrix) } else { Ok(matrix) }
        };
        let (a, b) = (saved(A, call.a, [B, ALPHA])?, saved(B, call.b, [A, ALPHA])?);
        let old = saved(C, call.c, [BETA, BETA])?;
        Ok(Box::new(move |e| {
            for lane in e.lanes() {
                let zero = e.zero(&real(e));
                let (dalpha, dbeta) = (e.variable(zero), e.variable(zero));
                with_shadow(e, C, lane, call.c, |e, dc| {
                    if e.is_active(ALPHA) {
                        let one = e.int(&real(e), 1);
                        let sum = with_product(e, one, a, b, |e, product| inner_product(e, product, dc))?;
                        e.set(&dalpha, sum);
                    }
                    if e.is_active(BETA) {
                        let sum = inner_product(e, old, dc)?;
                        e.set(&dbeta, sum);
                    }
                    with_shadow(e, A, lane, call.a, |e, da| add_product(e, call.alpha, dc, b.transposed(), da))?;
                    with_shadow(e, B, lane, call.b, |e, db| add_product(e, call.alpha, a.transposed(), dc, db))?;
                    call.scale(e, dc)
                })?;
                for (index, adjoint) in [(ALPHA, dalpha), (BETA, dbeta)] {
                    let adjoint = e.get(&adjoint);
                    e.accumulate(index, lane, adjoint);
                }
            }
            Ok(())
        }))
    }
}

#[derive(Clone, Copy)]
struct Matrix {
    start: Value,
    sizes: [Value; 2],
    strides: [Value; 2],
}

#[derive(Clone, Copy)]
struct Call {
    alpha: Value,
    a: Matrix,
    b: Matrix,
    beta: Value,
    c: Matrix,
}

impl Call {
    fn read(e: &mut Emitter<'_>) -> Call {
        let [m, k, n, alpha, beta] = [0, 1, 2, ALPHA, BETA].map(|index| e.operand(index));
        let mut matrix =
            |at, sizes| Matrix { start: e.operand(at), sizes, strides: [e.operand(at + 1), e.operand(at + 2)] };
        Call { alpha, a: matrix(A, [m, k]), b: matrix(B, [k, n]), beta, c: matrix(C, [m, n]) }
    }

    /// Multiplies by β. If that is zero, the routine does not read C, which may hold anything.
    fn scale(&self, e: &mut Emitter<'_>, matrix: Matrix) -> Emitted {
        let (zero, one) = (e.zero(&real(e)), e.int(&real(e), 1));
        let [is_zero, changes] =
            [(Comparison::Equal, zero), (Comparison::NotEqual, one)].map(|(test, to)| e.compare(test, self.beta, to));
        e.when(changes, |e| {
            update(e, matrix, |e, _, old| {
                let scaled = e.mul(old, self.beta);
                e.select(is_zero, zero, scaled)
            })
        })
    }
}

impl Matrix {
    fn transposed(self) -> Matrix {
        let ([rows, columns], [down, across]) = (self.sizes, self.strides);
        Matrix { start: self.start, sizes: [columns, rows], strides: [across, down] }
    }

    /// One of this shape, row by row, in memory that `obtain` gives for a number of bytes.
    fn dense(e: &mut Emitter<'_>, sizes: [Value; 2], obtain: fn(&mut Emitter<'_>, Value) -> Value) -> Matrix {
        let size = e.int(&WORD, if real(e) == Type::Real(crate::rule::Precision::Single) { 4 } else { 8 });
        let count = e.mul(sizes[0], sizes[1]);
        let bytes = e.mul(count, size);
        Matrix { start: obtain(e, bytes), sizes, strides: [sizes[1], e.int(&WORD, 1)] }
    }

    fn address(self, e: &mut Emitter<'_>, at: [Value; 2]) -> Value {
        let [down, across] = [0, 1].map(|axis| e.mul(at[axis], self.strides[axis]));
        let offset = e.add(down, across);
        e.element(&real(e), self.start, offset)
    }

    fn get(self, e: &mut Emitter<'_>, at: [Value; 2]) -> Value {
        let address = self.address(e, at);
        e.load(&real(e), address)
    }

    fn each(self, e: &mut Emitter<'_>, mut body: impl FnMut(&mut Emitter<'_>, [Value; 2])) -> Emitted {
        e.repeat(self.sizes[0], |e, row| {
            e.repeat(self.sizes[1], |e, column| {
                body(e, [row, column]);
                Ok(())
            })
        })
    }

    /// Whether its rows or its columns are sure to lie apart, as those of an output must. A broadcast view's do not.
    fn has_distinct_entries(self, e: &mut Emitter<'_>) -> Value {
        let zero = e.zero(&WORD);
        let steps = self.strides.map(|stride| {
            let (is_negative, negated) = (e.compare(Comparison::Less, stride, zero), e.neg(stride));
            e.select(is_negative, negated, stride)
        });
        let [by_rows, by_columns] = [(0, 1), (1, 0)].map(|(outer, inner)| {
            let span = e.mul(steps[inner], self.sizes[inner]);
            let (moves, clears) =
                (e.compare(Comparison::Greater, span, zero), e.compare(Comparison::GreaterOrEqual, steps[outer], span));
            e.and(moves, clears)
        });
        e.or(by_rows, by_columns)
    }
}

fn real(e: &Emitter<'_>) -> Type {
    e.site().operands[ALPHA].clone()
}

/// Runs `body` on an argument's shadow, if it has one.
fn with_shadow(
    e: &mut Emitter<'_>,
    index: usize,
    lane: Lane,
    shape: Matrix,
    body: impl FnOnce(&mut Emitter<'_>, Matrix) -> Emitted,
) -> Emitted {
    let Some(start) = e.shadow(index, lane) else { return Ok(()) };
    let is_active = e.is_active_now(index);
    e.when(is_active, |e| body(e, Matrix { start, ..shape }))
}

fn update(
    e: &mut Emitter<'_>,
    matrix: Matrix,
    mut new: impl FnMut(&mut Emitter<'_>, [Value; 2], Value) -> Value,
) -> Emitted {
    matrix.each(e, |e, at| {
        let (address, old) = (matrix.address(e, at), matrix.get(e, at));
        let value = new(e, at, old);
        e.store(value, address);
    })
}

fn add_multiple(e: &mut Emitter<'_>, sum: Matrix, factor: Value, term: Matrix) -> Emitted {
    update(e, sum, |e, at, old| {
        let entry = term.get(e, at);
        let scaled = e.mul(factor, entry);
        e.add(old, scaled)
    })
}

fn inner_product(e: &mut Emitter<'_>, left: Matrix, right: Matrix) -> Result<Value, RuleError> {
    let zero = e.zero(&real(e));
    let sum = e.variable(zero);
    left.each(e, |e, at| {
        let (first, second, before) = (left.get(e, at), right.get(e, at), e.get(&sum));
        let product = e.mul(first, second);
        let after = e.add(before, product);
        e.set(&sum, after);
    })?;
    Ok(e.get(&sum))
}

fn copy_to_tape(e: &mut Emitter<'_>, matrix: Matrix) -> Result<Matrix, RuleError> {
    let copy = Matrix::dense(e, matrix.sizes, |e, bytes| e.reserve(bytes));
    matrix.each(e, |e, at| {
        let (entry, address) = (matrix.get(e, at), copy.address(e, at));
        e.store(entry, address);
    })?;
    Ok(copy)
}

/// c = α a b + β c.
fn multiply(e: &mut Emitter<'_>, alpha: Value, a: Matrix, b: Matrix, beta: i64, c: Matrix) -> Emitted {
    let passed = |matrix: Matrix| [matrix.start, matrix.strides[0], matrix.strides[1]];
    let (symbol, beta) = (e.site().symbol.clone(), e.int(&real(e), beta));
    let arguments = [&[a.sizes[0], a.sizes[1], b.sizes[1], alpha][..], &passed(a), &passed(b), &[beta], &passed(c)];
    e.call(&symbol, &Type::Void, &arguments.concat(), Purity::Effectful);
    Ok(())
}

/// Runs `body` on α a b, in memory of its own.
fn with_product<T>(
    e: &mut Emitter<'_>,
    alpha: Value,
    a: Matrix,
    b: Matrix,
    body: impl FnOnce(&mut Emitter<'_>, Matrix) -> Result<T, RuleError>,
) -> Result<T, RuleError> {
    let product = Matrix::dense(e, [a.sizes[0], b.sizes[1]], |e, bytes| e.allocate(bytes));
    multiply(e, alpha, a, b, 0, product)?;
    let result = body(e, product);
    e.free(product.start);
    result
}

/// sum += α a b, also if entries of `sum` coincide.
fn add_product(e: &mut Emitter<'_>, alpha: Value, a: Matrix, b: Matrix, sum: Matrix) -> Emitted {
    let (is_direct, one) = (sum.has_distinct_entries(e), e.int(&real(e), 1));
    e.branch(is_direct, |e, is_direct| match is_direct {
        true => multiply(e, alpha, a, b, 1, sum),
        false => with_product(e, alpha, a, b, |e, product| add_multiple(e, sum, one, product)),
    })
}
