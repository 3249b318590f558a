// Rust's collections, enums and trait objects, with the standard library in the module.
// check: sorted_records boxed_tree maps trait_objects
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

macro_rules! subject {
    ($name:ident, |$x:ident| $body:block) => {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(x: *mut f64, n: i32) -> f64 {
            let $x = unsafe { std::slice::from_raw_parts_mut(x, n as usize) };
            $body
        }
    };
}

#[derive(Clone)]
struct Record {
    id: u8,
    value: f64,
    weight: f32,
    name: String,
}

subject!(sorted_records, |x| {
    let record = |(i, v): (usize, &f64)| Record { id: i as u8, value: v * x[0], weight: i as f32, name: "ab".repeat(i) };
    let mut records: Vec<Record> = x.iter().enumerate().map(record).collect();
    records.sort_by(|a, b| a.value.total_cmp(&b.value));
    let (total, mut recent) = (Rc::new(RefCell::new(0.0)), VecDeque::new());
    for r in records.clone() {
        *total.clone().borrow_mut() += r.value * (f64::from(r.weight) + f64::from(r.id) + r.name.len() as f64);
        recent.push_front(*total.borrow());
        recent.truncate(3);
    }
    recent.iter().product::<f64>() * 1e-3
});

enum Tree {
    Leaf(f64),
    Fork(Box<Tree>, Box<Tree>),
}

fn grow(x: &[f64]) -> Tree {
    let (left, right) = x.split_at(x.len() / 2);
    if left.is_empty() { Tree::Leaf(x[0]) } else { Tree::Fork(Box::new(grow(left)), Box::new(grow(right))) }
}

fn fold(tree: &Tree) -> f64 {
    match tree {
        Tree::Leaf(value) => *value,
        Tree::Fork(left, right) => fold(left).sin() * fold(right) + 0.3,
    }
}

subject!(boxed_tree, |x| { fold(&grow(x)) });

subject!(maps, |x| {
    let (mut hashed, mut ordered) = (HashMap::new(), BTreeMap::new());
    for i in 0..30 {
        *hashed.entry(i % 11).or_insert(0.5) *= x[i % x.len()];
        *ordered.entry(i * 7 % 17).or_insert(0.0) += x[i % x.len()].sin();
    }
    if x[0] > 100.0 {
        println!("{} {ordered:?}", x[1]);
    }
    (0..11).map(|key| hashed[&key] * ordered[&key]).sum()
});

subject!(trait_objects, |x| {
    let step = |&v: &f64| -> Box<dyn Fn(f64) -> f64> {
        if v > 0.0 { Box::new(move |t| (t * v).tanh()) } else { Box::new(move |t| t + v * v) }
    };
    let steps: Vec<_> = x.iter().map(step).collect();
    x[0] = steps.iter().fold(x[1], |t, step| step(t));
    x[0] * x[2]
});
