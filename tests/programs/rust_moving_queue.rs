// warning: a queue of a duplicated argument may move on
// warning: a container of a duplicated argument may grow
// aborts: both fit
// aborts: a `VecDeque` and its shadow lie differently
use std::collections::VecDeque;

unsafe extern "C" {
    fn __enzyme_autodiff(function: *const (), ...);
    fn __enzyme_fwddiff(function: *const (), ...);
}

#[inline(never)]
fn step(window: &mut VecDeque<f64>) {
    let oldest = window.pop_front().unwrap();
    window.push_back(oldest * window[0]);
}

/// It has a length before a pointer and a head behind it, but is no `VecDeque`.
struct Filter {
    taps: Vec<f64>,
    gain: Box<f64>,
    head: usize,
}

#[inline(never)]
fn apply(filter: &mut Filter) {
    let at = filter.head + std::hint::black_box(1);
    *filter.gain *= filter.taps[if at >= filter.taps.len() { at - filter.taps.len() } else { at }];
}

/// It never gives the `Vec` a new block.
#[inline(never)]
fn top_up(values: &mut Vec<f64>) {
    if values.len() < values.capacity() {
        let next = 2.0 * values[0];
        values.spare_capacity_mut()[0].write(next);
        unsafe { values.set_len(values.len() + 1) };
    }
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let mut filter = Filter { taps: vec![3.0, 4.0], gain: Box::new(2.0), head: 1 };
    let mut slope = Filter { taps: vec![0.0; 2], gain: Box::new(1.0), head: 0 };
    unsafe { __enzyme_fwddiff(apply as *const (), &mut filter, &mut slope) };
    assert_eq!(*slope.gain, 3.0);

    let (mut values, mut seeds) = (vec![1.0], vec![3.0]);
    unsafe { __enzyme_autodiff(top_up as *const (), &mut values, &mut seeds) };
    assert_eq!(seeds, [3.0]);

    let (mut window, mut shadow) = (VecDeque::from(vec![2.0, 3.0, 4.0]), VecDeque::from(vec![1.0, 0.0, 0.0]));
    unsafe { __enzyme_fwddiff(step as *const (), &mut window, &mut shadow) };
    assert_eq!(shadow, [0.0, 0.0, 3.0]);
    eprintln!("both fit");
    // A clone begins at the start of its block.
    let mut shadow = shadow.clone();
    unsafe { __enzyme_autodiff(step as *const (), &mut window, &mut shadow) };
    0
}
