// warning: a queue of a duplicated argument may move on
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

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let (mut window, mut shadow) = (VecDeque::from(vec![2.0, 3.0, 4.0]), VecDeque::from(vec![1.0, 0.0, 0.0]));
    unsafe { __enzyme_fwddiff(step as *const (), &mut window, &mut shadow) };
    assert_eq!(shadow, [0.0, 0.0, 3.0]);
    // A clone begins at the start of its block.
    let mut shadow = shadow.clone();
    unsafe { __enzyme_autodiff(step as *const (), &mut window, &mut shadow) };
    0
}
