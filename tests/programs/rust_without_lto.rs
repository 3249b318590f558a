// Much code is only in the compiled standard library, such as what grows a `Vec` without optimisation.
// flags: -Clto=off
// check: grown labelled locked cached
// valgrind
use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::fmt::Write;
use std::rc::Rc;
use std::sync::{OnceLock, RwLock};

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

struct Reading {
    label: String,
    value: f64,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn labelled(x: *mut f64, n: i32) -> f64 {
    let x = unsafe { std::slice::from_raw_parts(x, n as usize) };
    let mut reading = Reading { label: x[1].is_finite().to_string(), value: x[0] };
    for value in x {
        reading.value = (reading.value * value).cos();
        write!(reading.label, " {value:.20}").unwrap();
        reading.label.push_str(" and so on");
    }
    let reading = std::hint::black_box(&mut reading);
    reading.value * f64::from(u8::from(reading.label.ends_with("on")))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn locked(x: *mut f64, n: i32) -> f64 {
    let x = unsafe { std::slice::from_raw_parts(x, n as usize) };
    let (norm, total) = (OnceLock::new(), RwLock::new(0.0));
    for value in x {
        *total.write().unwrap() += value.sin() / norm.get_or_init(|| x[0].hypot(x[1]));
    }
    total.into_inner().unwrap()
}

thread_local!(static WORKSPACES: RefCell<HashMap<usize, Rc<RefCell<Vec<f64>>>>> = RefCell::default());

// The table keeps its random keys, and an alignment, where addresses lie too.
#[unsafe(no_mangle)]
unsafe extern "C" fn cached(x: *mut f64, n: i32) -> f64 {
    let x = unsafe { std::slice::from_raw_parts(x, n as usize) };
    let new = || Rc::new(RefCell::new(vec![0.0; x.len()]));
    let work = WORKSPACES.with_borrow_mut(|all| all.entry(x.len()).or_insert_with(new).clone());
    let mut work = work.borrow_mut();
    work.copy_from_slice(x);
    work[0] * work[1]
}
