//! Products of views. Each becomes the kernel that fits it, or else loops of the same order of cost.

use super::code::{Code, Int, NO, YES};
use super::elementwise::{self, combine, dense, dense_copy, expressible, scale};
use super::number::{Number, ONE, ZERO};
use super::view::{Form, Run, Storage, View};
use super::{Symmetry, gather, kernels, runs, triangular};

/// The width of the panels in which a product is added to a triangle.
const PANEL: i64 = 64;

/// target = beta target + alpha a b, on the entries that the target stores.
pub(super) fn add_product(c: &Code, target: View, beta: Number, alpha: Number, a: View, b: View) {
    if !a.is_vector() && !b.is_vector() {
        return matrix_matrix(c, target, beta, alpha, a, b);
    }
    // The kernels of level 2 skip their own scaling if the matrix is empty.
    scale(c, target, beta);
    match (a.is_vector(), b.is_vector()) {
        (true, true) => rank_one(c, target, alpha, a.run(c), b.run(c)),
        (true, false) => matrix_vector(c, target.run(c), alpha, b.t(c), a.run(c)),
        (false, _) => matrix_vector(c, target.run(c), alpha, a, b.run(c)),
    }
}

/// y += alpha a x.
pub(super) fn matrix_vector(c: &Code, y: Run, alpha: Number, a: View, x: Run) {
    // What no flag can express is a conjugation of the whole equation away.
    let flip = match a.form {
        _ if !c.library.exists() => return matrix_vector_by_columns(c, y, alpha, a, x),
        Form::General => c.and(a.conjugated, c.not(a.transposed)),
        Form::Mirrored { .. } if !c.field.is_complex() => NO,
        Form::Mirrored { symmetry: Symmetry::Hermitian, .. } => c.xor(a.conjugated, a.transposed),
        Form::Triangle { strict: NO, .. } => {
            let image = dense_copy(c, x.view());
            triangular::multiply(c, image, ONE, a);
            return runs::combine_vectors(c, y, ONE, alpha, image.run(c));
        }
        _ => return matrix_vector_by_columns(c, y, alpha, a, x),
    };
    let (alpha, a, x) = (c.conj_if(flip, alpha), a.conj_if(c, flip), runs::plain(c, x.conj_if(c, flip)));
    runs::unconjugated(c, y.conj_if(c, flip), |c, y| kernels::matrix_vector(c, y, alpha, a, x));
}

fn matrix_vector_by_columns(c: &Code, y: Run, alpha: Number, a: View, x: Run) {
    let (pieces, unit) = elementwise::pieces(c, a);
    c.when(unit, |c| runs::combine(c, y, ONE, alpha, x));
    for piece in pieces {
        c.branch(piece.transposed, |c, transposed| {
            piece.each_column(c, |c, j, start, column| {
                let stretch = |run: Run| run.part(c, start, column.length);
                let single = |run: Run| run.part(c, j, 1.into());
                match (c.library.on_device(), transposed) {
                    (true, false) => matrix_vector(c, stretch(y), alpha, column.matrix(c), single(x)),
                    (true, true) => matrix_vector(c, single(y), alpha, column.matrix(c).t(c), stretch(x)),
                    (false, false) => runs::add_multiple(c, stretch(y), c.product(alpha, runs::get(c, x, j)), column),
                    (false, true) => {
                        let term = c.product(alpha, runs::dot(c, column, stretch(x), false));
                        runs::put(c, y, j, c.sum(runs::get(c, y, j), term));
                    }
                }
            });
        });
    }
}

/// target += alpha x yᵀ.
fn rank_one(c: &Code, target: View, alpha: Number, x: Run, y: Run) {
    let pick =
        |yes: Run, no: Run| View::pick(c, target.transposed, yes.view(), no.view()).conj_if(c, target.conjugated);
    let (x, y) = (pick(y, x).run(c), pick(x, y).run(c));
    let (alpha, target) = (c.conj_if(target.conjugated, alpha), target.raw());
    gather::rank_one(c, target, alpha, [x, y], |c| stored_rank_one(c, target, alpha, x, y));
}

fn stored_rank_one(c: &Code, target: View, alpha: Number, x: Run, y: Run) {
    if c.library.exists() && target.is_plain() {
        kernels::rank_one(c, target, alpha, runs::plain(c, x), runs::plain(c, y));
    } else if c.library.on_device() {
        let (x, y) = (runs::plain(c, x), runs::plain(c, y));
        target.each_column(c, |c, j, start, column| {
            kernels::rank_one(c, column.matrix(c), alpha, x.part(c, start, column.length), y.part(c, j, 1.into()));
        });
    } else {
        target.each_column(c, |c, j, start, column| {
            runs::add_multiple(c, column, c.product(alpha, runs::get(c, y, j)), x.part(c, start, column.length));
        });
    }
}

fn matrix_matrix(c: &Code, target: View, beta: Number, alpha: Number, a: View, b: View) {
    match (target.is_plain(), a.is_plain(), b.is_plain()) {
        (false, true, true) if a.shape(c).1 == Int::Known(1) && !c.library.on_device() => {
            scale(c, target, beta);
            rank_one(c, target, alpha, a.column(c, 0.into()), b.t(c).column(c, 0.into()));
        }
        (true, _, true) => into_rectangle(c, target, beta, alpha, a, b),
        (true, true, false) => into_rectangle(c, target.t(c), beta, alpha, b.t(c), a.t(c)),
        (true, false, false) => into_rectangle(c, target, beta, alpha, a, dense(c, b)),
        (false, true, true) => {
            scale(c, target, beta);
            if c.library.exists() && target.storage == Storage::Full && matches!(target.form, Form::Triangle { .. }) {
                return into_triangle(c, target, alpha, a, b);
            }
            c.repeat(a.shape(c).1, |c, k| rank_one(c, target, alpha, a.column(c, k), b.t(c).column(c, k)));
        }
        (false, ..) => {
            let product = target.blank(c);
            matrix_matrix(c, product, ZERO, alpha, a, b);
            combine(c, target, beta, ONE, product);
        }
    }
}

/// The product with a plain target and a plain right factor.
fn into_rectangle(c: &Code, target: View, beta: Number, alpha: Number, a: View, b: View) {
    if !c.library.exists() || a.storage != Storage::Full || target.shape(c).1 == Int::Known(1) {
        scale(c, target, beta);
        let along_rows = !c.library.exists() && a.is_plain() && target.transposed == YES;
        let (target, a, b) = if along_rows { (target.t(c), b.t(c), a.t(c)) } else { (target, a, b) };
        return c.repeat(target.shape(c).1, |c, j| matrix_vector(c, target.column(c, j), alpha, a, b.column(c, j)));
    }
    let factors = [beta, alpha].map(|factor| c.conj_if(target.conjugated, factor));
    match a.form {
        Form::General | Form::Region => {
            let (a, b) = stored_factors(c, target, dense(c, a), b);
            kernels::general_product(c, target.raw(), factors[0], factors[1], a, b);
        }
        Form::Mirrored { symmetry, .. } => {
            let a = a.relative_to(c, target);
            let mirrors = symmetry == Symmetry::Hermitian && c.field.is_complex();
            let a = elementwise::conjugated_copy_if(
                c,
                if mirrors { c.xor(a.conjugated, a.transposed) } else { a.conjugated },
                a,
            );
            let b = elementwise::upright(c, b.relative_to(c, target));
            kernels::mirrored_product(c, target.raw(), factors, target.transposed, a, b);
        }
        Form::Triangle { upper, unit, strict } => {
            // A strict triangle is a full one of one order less. Taking it as a unit triangle and
            // subtracting the identity would lose a small derivative to cancellation.
            let (shift, above) = (c.pick(c.and(strict, c.less(0, a.rows)), 1, 0), c.xor(upper, a.transposed));
            let (order, columns) = (c.sub(a.rows, shift), b.shape(c).1);
            let (row, column) = (c.pick(above, 0, shift), c.pick(above, shift, 0));
            let (part, source) =
                (target.block(c, [row, order, 0.into(), columns]), b.block(c, [column, order, 0.into(), columns]));
            let image = part.blank(c);
            combine(c, image, ZERO, ONE, source);
            triangular::multiply(c, image, alpha, a.block(c, [row, order, column, order]).triangle(c, upper, unit, NO));
            scale(c, target, beta);
            combine(c, part, ONE, ONE, image);
        }
    }
}

/// The factors whose product is added to the target as it is stored.
fn stored_factors(c: &Code, target: View, a: View, b: View) -> (View, View) {
    let (a, b) = (a.relative_to(c, target), b.relative_to(c, target));
    (expressible(c, View::pick(c, target.transposed, b, a)), expressible(c, View::pick(c, target.transposed, a, b)))
}

/// Adds one triangle of a product, at about half the cost of all of it. Of each panel, the block
/// on the diagonal goes through a temporary and the rest straight into the target.
fn into_triangle(c: &Code, target: View, alpha: Number, a: View, b: View) {
    let Form::Triangle { upper, .. } = target.form else { unreachable!("the caller has seen a triangle") };
    let ((a, b), alpha) = (stored_factors(c, target, a, b), c.conj_if(target.conjugated, alpha));
    let (target, order, depth) = (target.raw(), target.rows, a.shape(c).1);
    let room = target.diagonal_block(c, 0.into(), c.min(order, PANEL)).blank(c);
    c.repeat(c.pieces(order, PANEL), |c, panel| {
        let start = c.mul(panel, PANEL);
        let width = c.min(c.sub(order, start), PANEL);
        let end = c.add(start, width);
        let (row, rows) = (c.pick(upper, 0, end), c.pick(upper, start, c.sub(order, end)));
        let (left, right) =
            (|row, rows| a.block(c, [row, rows, 0.into(), depth]), b.block(c, [0.into(), depth, start, width]));
        kernels::general_product(c, target.block(c, [row, rows, start, width]), ONE, alpha, left(row, rows), right);
        let corner = room.diagonal_block(c, 0.into(), width);
        kernels::general_product(c, corner, ZERO, alpha, left(start, width), right);
        combine(c, target.diagonal_block(c, start, width), ONE, ONE, corner);
    });
}
