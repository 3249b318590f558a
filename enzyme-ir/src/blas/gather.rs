//! Rank-one updates of one shadow in a loop. Each would stream the whole matrix through the cache, so their
//! vectors are collected, and a batch of them becomes one matrix product.

use super::code::{Bit, Code, Int, NO, YES, with_code};
use super::number::{Number, ONE, ZERO};
use super::view::{Form, Run, Storage, View};
use super::{products, runs};
use crate::rule::{Comparison, Type, Value, Variable};

const LARGEST_BATCH: i64 = 32;
const SMALLEST_BATCH: i64 = 4;

/// The updates that are waiting. Its variables last from one iteration to the next, and are zero if there are none.
#[derive(Clone)]
struct Batch {
    /// The target as it was emitted. Of its `numbers`, those that are not constants are kept in `kept`.
    model: View,
    kept: Vec<Option<Variable>>,
    base: Variable,
    vectors: Variable,
    count: Variable,
}

/// All that may differ between two uses of one view, but for its address.
fn numbers(c: &Code, view: View) -> [Int; 8] {
    let flags = if let Form::Triangle { upper, unit, strict } = view.form { [upper, unit, strict] } else { [NO; 3] };
    let [upper, unit, strict] = flags.map(|flag| c.pick(flag, 1, 0));
    [view.rows, view.columns, view.lead, view.below, view.above, upper, unit, strict]
}

/// The vectors of a batch take no more room than the matrix.
fn capacity(c: &Code, target: View) -> Int {
    c.min(c.div(c.min(target.rows, target.columns), 2), LARGEST_BATCH)
}

/// target += alpha x yᵀ, for a target as it is stored, some time before the loop ends. `at_once` would do it now.
pub(super) fn rank_one(c: &Code, target: View, alpha: Number, [x, y]: [Run; 2], at_once: impl Fn(&Code)) {
    let has_kernel = target.storage == Storage::Full && matches!(target.form, Form::General | Form::Triangle { .. });
    let may_wait = has_kernel && c.library.exists() && !c.library.on_device() && c.emit(|e| e.may_wait(target.base));
    let is_large = if may_wait { c.less(SMALLEST_BATCH - 1, capacity(c, target)) } else { NO };
    if is_large == NO {
        return at_once(c);
    }
    let batch = Batch::new(c, target);
    c.branch(is_large, |c, is_large| match is_large {
        // As in BLAS, a factor of zero hides a NaN.
        true => c.when(c.not(c.is_zero(alpha)), |c| batch.add(c, target, alpha, [x, y])),
        false => at_once(c),
    });
    let (field, library) = (c.field, c.library);
    c.emit(|e| e.after_loop(Box::new(move |e| with_code(e, field, library, |c| batch.flush_if(c, YES)))));
}

impl Batch {
    fn new(c: &Code, model: View) -> Batch {
        let variable = |ty: &Type| c.emit(|e| e.lasting_variable(ty));
        let keep = |number: Int| matches!(number, Int::Computed(_)).then(|| variable(&Type::Int(64)));
        let [base, vectors, count] = [Type::Pointer, Type::Pointer, Type::Int(64)].each_ref().map(variable);
        Batch { model, kept: numbers(c, model).map(keep).into(), base, vectors, count }
    }

    fn get(c: &Code, variable: &Variable) -> Value {
        c.emit(|e| e.get(variable))
    }

    fn set(c: &Code, variable: &Variable, number: Int) {
        let value = c.index(number);
        c.emit(|e| e.set(variable, value));
    }

    /// The target of the waiting updates.
    fn target(&self, c: &Code) -> View {
        let (model, read) = (self.model, |at: usize| self.kept[at].as_ref().map(|it| c.int(Batch::get(c, it))));
        let flag = |at: usize, fixed: Bit| read(at).map_or(fixed, |number| c.equal(number, 1));
        let form = match model.form {
            Form::Triangle { upper, unit, strict } => {
                Form::Triangle { upper: flag(5, upper), unit: flag(6, unit), strict: flag(7, strict) }
            }
            other => other,
        };
        let fixed = [model.rows, model.columns, model.lead, model.below, model.above];
        let [rows, columns, lead, below, above] = std::array::from_fn(|at| read(at).unwrap_or(fixed[at]));
        View { base: Batch::get(c, &self.base), rows, columns, lead, below, above, form, ..model }
    }

    /// The first `count` of the left vectors, and of the right ones, as columns.
    fn factors(&self, c: &Code, target: View, count: Int) -> [View; 2] {
        let left = Batch::get(c, &self.vectors);
        let right = c.element(&c.field.part(), left, c.mul(c.mul(target.rows, capacity(c, target)), c.field.parts()));
        [(left, target.rows), (right, target.columns)].map(|(base, rows)| View::full(base, rows, count, rows))
    }

    fn flush_if(&self, c: &Code, condition: Bit) {
        let count = c.int(Batch::get(c, &self.count));
        c.when(c.and(condition, c.less(0, count)), |c| {
            let target = self.target(c);
            let [left, right] = self.factors(c, target, count);
            products::add_product(c, target, ONE, ONE, left, right.t(c));
            c.release(left.base);
            Batch::set(c, &self.count, 0.into());
        });
    }

    fn add(&self, c: &Code, target: View, alpha: Number, [x, y]: [Run; 2]) {
        let (room, base) = (capacity(c, target), Batch::get(c, &self.base));
        let kept = || self.kept.iter().zip(numbers(c, target)).filter_map(|(it, number)| Some((it.as_ref()?, number)));
        let kept: Vec<_> = kept().collect();
        let is_same = c.bit(c.emit(|e| e.compare(Comparison::Equal, base, target.base)));
        let is_same = kept.iter().fold(is_same, |all, &(it, now)| c.and(all, c.equal(c.int(Batch::get(c, it)), now)));
        self.flush_if(c, c.or(c.not(is_same), c.equal(c.int(Batch::get(c, &self.count)), room)));

        let count = c.int(Batch::get(c, &self.count));
        c.when(c.equal(count, 0), |c| {
            let vectors = c.acquire(YES, c.mul(c.mul(c.add(target.rows, target.columns), room), c.field.bytes()));
            c.emit(|e| [(&self.vectors, vectors), (&self.base, target.base)].map(|(it, value)| e.set(it, value)));
            kept.iter().for_each(|&(it, now)| Batch::set(c, it, now));
        });
        for (factor, (scale, vector)) in self.factors(c, target, room).into_iter().zip([(alpha, x), (ONE, y)]) {
            runs::combine(c, factor.column(c, count), ZERO, scale, vector);
        }
        Batch::set(c, &self.count, c.add(count, 1));
    }
}
