//! The table of kernels: every routine that a derivative may call of its own accord.
//!
//! Each exists in the reference BLAS, in CBLAS and in every interface of cuBLAS, and has a built-in
//! rule. Targets are as they are stored. Other operands are conjugated only if they are transposed.

use super::code::{Bit, Code, Int};
use super::library::Argument::{self, Matrix, Size, Vector};
use super::number::{Number, ONE};
use super::view::{Form, Run, Storage, View};
use super::{Family, Field, Flag};

const COLUMN_MAJOR: Argument = Argument::Flag(Flag::Layout, Int::Known(0));

fn call_for(c: &Code, field: Field, stem: &str, arguments: &[Argument], result: Option<Field>) -> Number {
    let convention = c.library.convention.expect("kernels are chosen only where there is a library");
    let name = format!("{field:?}{stem}").to_lowercase();
    super::library::call(c, convention, &name, arguments, result)
}

fn call(c: &Code, stem: &str, arguments: &[Argument]) {
    call_for(c, c.field, stem, arguments, None);
}

fn scalar(c: &Code, number: Number) -> Argument {
    Argument::Scalar(c.field, number)
}

fn flag(c: &Code, flag: Flag, second_choice: Bit) -> Argument {
    Argument::Flag(flag, c.pick(second_choice, 1, 0))
}

fn trans(c: &Code, a: View) -> Argument {
    Argument::Flag(Flag::Trans, c.pick(a.transposed, c.pick(a.conjugated, 2, 1), 0))
}

/// The letter of a triangle's storage, its order and bandwidth, and its flags.
fn triangle(c: &Code, a: View) -> (Option<char>, Vec<Argument>, Vec<Argument>) {
    let flags = match a.form {
        Form::Triangle { upper, unit, .. } => vec![flag(c, Flag::Uplo, upper), trans(c, a), flag(c, Flag::Diag, unit)],
        Form::Mirrored { upper, .. } => vec![flag(c, Flag::Uplo, upper)],
        Form::General | Form::Region => unreachable!("the caller has seen a triangle"),
    };
    match a.storage {
        Storage::Band { below, above } => (Some('b'), vec![Size(a.rows), Size(c.add(below, above))], flags),
        Storage::Packed { .. } => (Some('p'), vec![Size(a.rows)], flags),
        Storage::Full | Storage::Vector => (None, vec![Size(a.rows)], flags),
    }
}

/// x = alpha x, for a positive step.
pub(super) fn scale(c: &Code, alpha: Number, x: Run) {
    call_for(c, x.field, "scal", &[Size(x.length), Argument::Scalar(x.field, alpha), Vector(x)], None);
}

/// y = x.
pub(super) fn copy(c: &Code, y: Run, x: Run) {
    call_for(c, y.field, "copy", &[Size(y.length), Vector(x), Vector(y)], None);
}

/// y += alpha x.
pub(super) fn add_multiple(c: &Code, y: Run, alpha: Number, x: Run) {
    call_for(c, y.field, "axpy", &[Size(y.length), Argument::Scalar(y.field, alpha), Vector(x), Vector(y)], None);
}

/// Host libraries disagree on how Fortran returns anything but a double.
pub(super) fn has_dot(c: &Code) -> bool {
    let agreed = |family| c.field == Field::D || c.field == Field::S && family == Family::Cblas;
    c.library.exists()
        && c.library.convention.is_some_and(|convention| convention.family.on_device() || agreed(convention.family))
}

/// The sum of x y, or of conj(x) y.
pub(super) fn dot(c: &Code, conjugate: bool, x: Run, y: Run) -> Number {
    let stem = match (x.field.is_complex(), conjugate) {
        (false, _) => "dot",
        (true, false) => "dotu",
        (true, true) => "dotc",
    };
    call_for(c, x.field, stem, &[Size(x.length), Vector(x), Vector(y)], Some(x.field))
}

/// y += alpha a x, for a general or a mirrored matrix.
pub(super) fn matrix_vector(c: &Code, y: Run, alpha: Number, a: View, x: Run) {
    let operands = vec![scalar(c, alpha), Matrix(a), Vector(x), scalar(c, ONE), Vector(y)];
    let general = vec![trans(c, a), Size(a.rows), Size(a.columns)];
    let (stem, head) = match (a.form, a.storage) {
        (Form::General, Storage::Band { below, above }) => ("gb".to_owned(), [general, vec![Size(below), Size(above)]]),
        (Form::General, _) => ("ge".to_owned(), [general, Vec::new()]),
        _ => {
            let (letter, sizes, flags) = triangle(c, a);
            let [first, full] = if c.field.is_complex() { ['h', 'e'] } else { ['s', 'y'] };
            (format!("{first}{}", letter.unwrap_or(full)), [flags, sizes])
        }
    };
    call(c, &format!("{stem}mv"), &[vec![COLUMN_MAJOR], head.concat(), operands].concat());
}

/// a += alpha x yᵀ.
pub(super) fn rank_one(c: &Code, a: View, alpha: Number, x: Run, y: Run) {
    let stem = if c.field.is_complex() { "geru" } else { "ger" };
    call(c, stem, &[COLUMN_MAJOR, Size(a.rows), Size(a.columns), scalar(c, alpha), Vector(x), Vector(y), Matrix(a)]);
}

/// x = a x, or x = a⁻¹ x.
pub(super) fn triangle_vector(c: &Code, x: Run, a: View, solve: bool) {
    let (letter, sizes, flags) = triangle(c, a);
    let stem = format!("t{}{}", letter.unwrap_or('r'), if solve { "sv" } else { "mv" });
    call(c, &stem, &[vec![COLUMN_MAJOR], flags, sizes, vec![Matrix(a), Vector(x)]].concat());
}

/// target = alpha a b + beta target.
pub(super) fn general_product(c: &Code, target: View, beta: Number, alpha: Number, a: View, b: View) {
    let head = [COLUMN_MAJOR, trans(c, a), trans(c, b), Size(target.rows), Size(target.columns), Size(a.shape(c).1)];
    call(c, "gemm", &[&head[..], &[scalar(c, alpha), Matrix(a), Matrix(b), scalar(c, beta), Matrix(target)]].concat());
}

/// target = alpha a b + beta target, or with b a if `right`. `b` is as it is stored.
pub(super) fn mirrored_product(c: &Code, target: View, [beta, alpha]: [Number; 2], right: Bit, a: View, b: View) {
    let hermitian = matches!(a.form, Form::Mirrored { symmetry: super::Symmetry::Hermitian, .. });
    let sizes = [Size(target.rows), Size(target.columns)];
    let operands = [scalar(c, alpha), Matrix(a), Matrix(b), scalar(c, beta), Matrix(target)];
    let arguments = [&[COLUMN_MAJOR, flag(c, Flag::Side, right)], &triangle(c, a).2[..], &sizes, &operands].concat();
    call(c, if hermitian && c.field.is_complex() { "hemm" } else { "symm" }, &arguments);
}

/// b = alpha a b, with a⁻¹ if `solve`, and from the other side if `right`.
pub(super) fn triangle_matrix(c: &Code, b: View, alpha: Number, right: Bit, a: View, solve: bool) {
    let operands = [Size(b.rows), Size(b.columns), scalar(c, alpha), Matrix(a), Matrix(b)];
    let mut arguments = [&[COLUMN_MAJOR, flag(c, Flag::Side, right)], &triangle(c, a).2[..], &operands].concat();
    // With a handle, the product has an operand for its result.
    arguments.extend((!solve && c.library.handle.is_some()).then_some(Matrix(b)));
    call(c, if solve { "trsm" } else { "trmm" }, &arguments);
}
