//! Strong zero. A library's kernels make a NaN of zero times an infinity, so they run only if all that the
//! derivative reads of the routine's own numbers is finite. Otherwise loops do the work, whose products keep a zero.

use super::arguments::{Frame, Slot};
use super::code::{Bit, Code, NO, YES};
use super::number::{Register, ZERO};
use super::sweeps::Needs;
use super::view::{Form, Storage, View};
use super::{Expr, Root, Statement, Unary, elementwise, prune, runs};

fn inverts(expr: &Expr) -> bool {
    match expr {
        Expr::Unary(op, operand) => *op == Unary::Inverse || inverts(operand),
        Expr::Binary(_, left, right) => inverts(left) || inverts(right),
        _ => false,
    }
}

impl Frame {
    /// Whether the derivative must do without kernels on this run. It `runs` at all only if that holds.
    pub fn needs_loops(&self, c: &Code, program: &[Statement], needs: &Needs, runs: Bit) -> Bit {
        if !c.is_strong() || !c.library.exists() || c.library.on_device() {
            return NO;
        }
        let mut divides = false;
        prune::visit(program, &mut |_, value| divides |= inverts(value));
        // Squares that overflow only cost time.
        let total = Register::new(c, c.field, ZERO);
        let parameters = 0..self.integers.len();
        for root in parameters.flat_map(|index| [Root::Old(index), Root::New(index)]).chain([Root::Result]) {
            match (self.slots.get(&root), needs.get(&root)) {
                (Some(&Slot::Number(number)), Some(_)) => total.add(c, c.product(number, number)),
                (Some(&Slot::View(view)), Some(&wanted)) => c.when(c.and(runs, wanted), |c| {
                    total.add(c, elementwise::inner(c, view.region(), view.region()));
                    if divides && !view.is_vector() {
                        add_reciprocals(c, &total, view);
                    }
                }),
                _ => {}
            }
        }
        c.not(c.is_finite(total.get(c)))
    }
}

/// A zero on a diagonal is an infinity in the inverse.
fn add_reciprocals(c: &Code, total: &Register, a: View) {
    let is_stored = match (a.form, a.storage) {
        (Form::Triangle { unit, strict, .. }, _) => c.not(c.or(unit, strict)),
        (Form::General, Storage::Full) => YES,
        _ => NO,
    };
    c.when(is_stored, |c| {
        let square = if a.is_plain() { View { rows: c.min(a.rows, a.columns), ..a } } else { a };
        square.each_diagonal_piece(c, |c, _, run| {
            c.repeat(run.length, |c, i| total.add(c, c.infinite_if(c.is_zero(runs::get(c, run, i)))));
        });
    });
}
