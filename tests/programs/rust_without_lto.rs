// Without optimisation, the code that grows a `Vec` is only in the compiled standard library.
// flags: -Clto=off
// check: grown
// valgrind
use std::collections::VecDeque;

#[unsafe(no_mangle)]
unsafe extern "C" fn grown(x: *mut f64, n: i32) -> f64 {
    let x = unsafe { std::slice::from_raw_parts_mut(x, n as usize) };
    let mut squares = Vec::new();
    for value in x.iter() {
        squares.push(value * value);
    }
    let mut kept: Vec<f64> = squares.iter().map(|square| square.sin()).filter(|sine| *sine > 0.2).collect();
    kept.extend_from_slice(x);
    kept.reserve_exact(30);
    kept.shrink_to_fit();
    kept.sort_by(f64::total_cmp);
    let mut queue: VecDeque<f64> = vec![0.5; 2].into();
    kept.iter().for_each(|value| queue.push_front(queue[1] * value));
    x[0] *= vec![kept; 2][1][3];
    queue.iter().sum()
}
