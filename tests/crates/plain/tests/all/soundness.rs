//! Shapes, panics, statics and threads.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use enzyme_rules_autodiff::{Differentiable, autodiff_forward, autodiff_reverse};

use crate::activities::Model;

struct Guard<'a>(&'a Cell<u32>);

impl Drop for Guard<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

#[autodiff_reverse(gradient, Duplicated, Const, Const, Active)]
#[autodiff_forward(tangent, Dual, Const, Const, DualOnly)]
fn chain(x: &[f64], steps: usize, drops: &Cell<u32>) -> f64 {
    let _guard = Guard(drops);
    (0..steps).fold(1.0, |state: f64, step| (state * x[step]).sin())
}

fn message_of<T>(work: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(work)).err().expect("a panic");
    payload.downcast_ref::<String>().cloned().expect("a formatted message")
}

#[test]
fn a_shadow_of_another_shape_panics() {
    let drops = Cell::new(0);
    assert_eq!(
        message_of(|| gradient(&[1.0; 3], &mut [0.0; 2], 3, &drops, 1.0)),
        "`x` has length 3, but its shadow has 2"
    );
    assert_eq!(message_of(|| tangent(&[1.0; 3], &[0.0; 4], 3, &drops)), "`x` has length 3, but its shadow has 4");
    let mut shadow = Model::filled(0.0);
    shadow.layers[1].weights.pop();
    let message = message_of(|| Model::filled(1.0).gradient(&mut shadow, 1.0, "", 1.0));
    assert_eq!(message, "`self.layers[1].weights` has length 2, but its shadow has 1");
}

#[test]
fn a_panic_reaches_the_caller_and_drops_run_once() {
    let (x, mut found, drops) = (helper::sample(4), [0.0; 4], Cell::new(0));
    let expected = "index out of bounds: the len is 4 but the index is 4";
    assert_eq!(message_of(|| gradient(&x, &mut found, 5, &drops, 1.0)), expected);
    assert_eq!(message_of(|| tangent(&x, &[1.0; 4], 5, &drops)), expected);
    gradient(&x, &mut found, 4, &drops, 1.0);
    assert_eq!(drops.get(), 3);
    helper::assert_gradient(&|x| chain(x, 4, &drops), &x, &found);
}

#[autodiff_forward(append_tangent, Dual, Dual)]
fn append(x: f64, list: &mut Vec<f64>) {
    let spare = list.spare_capacity_mut();
    let count = spare.len();
    spare.fill(std::mem::MaybeUninit::new(x * x));
    unsafe { list.set_len(list.len() + count) };
}

#[test]
fn a_shadow_gets_the_spare_capacity_of_its_value() {
    let (mut list, mut tangents) = (Vec::with_capacity(1000), Vec::new());
    append_tangent(3.0, 1.0, &mut list, &mut tangents);
    assert_eq!((list, tangents), (vec![9.0; 1000], vec![6.0; 1000]));
}

#[autodiff_reverse(counted_gradient, Active, ActiveOnly)]
fn counted(x: f64) -> f64 {
    x * helper::count() as f64
}

#[test]
fn statics_of_libraries_are_shared() {
    assert_eq!((helper::count(), counted_gradient(5.0, 1.0), helper::count()), (1, 2.0, 3));
    assert_eq!(plain::energy(&[1.0]), 1.0);
    plain::d_energy(&[1.0], &mut [0.0], 1.0);
    assert_eq!(plain::EVALUATIONS.load(Ordering::Relaxed), 2);
}

pub(crate) static WEIGHTS: OnceLock<Vec<f64>> = OnceLock::new();

#[autodiff_reverse(weighted_gradient, Active, ActiveOnly)]
fn weighted(x: f64) -> f64 {
    WEIGHTS.get_or_init(|| vec![1.0]).iter().map(|weight| weight * x).sum()
}

#[test]
fn statics_of_modules_are_shared() {
    WEIGHTS.set(vec![2.0, 3.0]).unwrap();
    assert_eq!(weighted_gradient(7.0, 1.0), 5.0);
}

#[autodiff_forward(identify, Dual, Const)]
fn identity(_: f64) -> TypeId {
    Model::filled(0.0).type_id()
}

#[test]
fn types_are_the_same_in_both_compilations() {
    assert_eq!(identify(0.0, 0.0), TypeId::of::<Model>());
}

#[test]
fn threads_may_share_a_derivative() {
    std::thread::scope(|scope| {
        for count in 3..7 {
            scope.spawn(move || {
                let (x, drops) = (helper::sample(count), Cell::new(0));
                for _ in 0..500 {
                    let mut found = vec![0.0; count];
                    gradient(&x, &mut found, count, &drops, 1.0);
                    helper::assert_gradient(&|x| chain(x, count, &drops), &x, &found);
                }
            });
        }
    });
}

#[autodiff_reverse(by_kind_gradient, Active, Const, Active)]
fn by_kind(x: f64, kind: &f64) -> f64 {
    let plain = if helper::is_unit(kind) { x } else { 0.0 };
    if std::ptr::eq(kind, &crate::SQUARE) { x * x } else { plain }
}

#[test]
fn constant_statics_keep_their_addresses() {
    let found = [&crate::SQUARE, &helper::UNIT, &5.0].map(|kind| by_kind_gradient(3.0, kind, 1.0));
    assert_eq!(found, [(9.0, 6.0), (3.0, 1.0), (0.0, 0.0)]);
}

#[derive(Differentiable)]
struct Named {
    name: String,
    values: Vec<f64>,
}

#[autodiff_reverse(shrink_gradient, Duplicated, Active)]
fn shrink(named: &mut Named) -> f64 {
    named.name.truncate(1);
    let first = named.values.remove(0);
    named.values.retain(|value| *value > 0.0);
    first * named.values[0]
}

#[test]
fn a_shadow_stays_whole_and_valid_when_its_value_shrinks() {
    let mut named = Named { name: "ab".into(), values: vec![2.0, -1.0, 3.0] };
    let mut shadow = Named { name: "é".into(), values: vec![0.0; 3] };
    assert_eq!(shrink_gradient(&mut named, &mut shadow, 1.0), 6.0);
    assert_eq!((named.values, shadow.values), (vec![3.0], vec![3.0, 0.0, 2.0]));
    assert!(str::from_utf8(shadow.name.as_bytes()).is_ok());
}
