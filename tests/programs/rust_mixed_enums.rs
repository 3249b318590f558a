// Enums and maps whose bytes are an `f32` now, and an `f64`, an integer or a pointer then. LLVM moves them in halves.
// flags: -Clto=off
use std::collections::BTreeMap;
use std::hint::black_box;

unsafe extern "C" {
    fn __enzyme_autodiff(function: Subject, ...);
    fn __enzyme_fwddiff(function: Subject, ...) -> f64;
}

type Subject = extern "C" fn(&[f64; 6]) -> f64;

#[derive(Clone, Copy)]
enum Number {
    Narrow(f32),
    Wide(f64),
    Pair(f32, f32),
    Cell(u32, u32),
}

impl Number {
    #[inline(never)]
    fn new(kind: usize, x: f64) -> Number {
        match kind % 4 {
            0 => Number::Narrow(x as f32),
            1 => Number::Wide(x * 3.0),
            2 => Number::Pair(x as f32, 1.5 - x as f32),
            _ => Number::Cell(2, kind as u32),
        }
    }

    fn value(self) -> f64 {
        match self {
            Number::Narrow(x) => x.into(),
            Number::Wide(x) => x,
            Number::Pair(x, y) => (x + 4.0 * y).into(),
            Number::Cell(row, column) => (row * column).into(),
        }
    }
}

fn weighted(values: impl Iterator<Item = f64>) -> f64 {
    values.zip(1..).map(|(value, weight)| value * value * f64::from(weight)).sum()
}

fn numbers(x: &[f64]) -> Vec<Number> {
    x.iter().enumerate().map(|(kind, &x)| Number::new(kind, x)).collect()
}

extern "C" fn reordered(x: &[f64; 6]) -> f64 {
    let mut all = numbers(x);
    all.reverse();
    all.swap(0, 3);
    all.insert(1, Number::Wide(x[3]));
    weighted(all.into_iter().map(Number::value))
}

extern "C" fn cloned(x: &[f64; 6]) -> f64 {
    let first = numbers(x);
    let mut second = first.clone();
    second.rotate_left(2);
    first.iter().zip(&second).map(|(a, b)| a.value() * b.value()).sum()
}

enum Tree {
    Leaf(f64),
    Small(f32, f32),
    Index(u32, u32),
    Scaled(Box<Tree>),
}

fn evaluate(tree: &Tree, x: &[f64]) -> f64 {
    match tree {
        Tree::Leaf(value) => *value,
        Tree::Small(first, second) => (first - 2.0 * second).into(),
        Tree::Index(first, second) => x[*first as usize] + x[*second as usize],
        Tree::Scaled(inner) => 2.0 * evaluate(inner, x),
    }
}

extern "C" fn boxed(x: &[f64; 6]) -> f64 {
    let mut trees = vec![Tree::Leaf(x[0]), Tree::Small(x[1] as f32, x[2] as f32), Tree::Index(3, 4), Tree::Leaf(x[5])];
    for place in 0..black_box(5) {
        let tree = trees.remove(place % 3);
        trees.push(if place == 2 { tree } else { Tree::Scaled(Box::new(tree)) });
    }
    weighted(trees.iter().map(|tree| evaluate(tree, x)))
}

extern "C" fn narrow_map(x: &[f64; 6]) -> f64 {
    let mut map = BTreeMap::new();
    (0..30u32).for_each(|key| _ = map.insert(key * 7 % 31, x[key as usize % 6] as f32));
    map.remove(&14);
    weighted(map.values().map(|&value| value.into()))
}

extern "C" fn record_map(x: &[f64; 6]) -> f64 {
    let mut map = BTreeMap::new();
    (0..30usize).for_each(|key| _ = map.insert(key * 7 % 31, (x[key % 6] as f32, x[key % 5])));
    weighted(map.values().map(|&(narrow, wide)| f64::from(narrow) + wide))
}

/// Each subject is quadratic, so central differences of short binary fractions are exact, in `f32` too.
fn compare(name: &str, subject: Subject, gradient: fn(&[f64; 6], &mut [f64; 6]), slope: fn(&[f64; 6], &[f64; 6]) -> f64) {
    let (x, mut dx) = ([0.75, -1.25, 0.375, 1.5, -0.5, 2.25], [0.0; 6]);
    gradient(&x, &mut dx);
    for index in 0..6 {
        let along = |by: f64, from: [f64; 6]| std::array::from_fn(|at| from[at] + if at == index { by } else { 0.0 });
        let difference = subject(&along(0.5, x)) - subject(&along(-0.5, x));
        assert_eq!((dx[index], slope(&x, &along(1.0, [0.0; 6]))), (difference, difference), "{name} by {index}");
    }
}

#[derive(Clone, Copy)]
enum Value {
    Whole(i64),
    Real(f64),
}

// The sum of the integers is checked for overflow.
extern "C" fn summed(x: &[f64; 6]) -> f64 {
    use Value::{Real, Whole};
    let real = |number| match number {
        Whole(whole) => whole as f64,
        Real(real) => real,
    };
    let add = |one, other| match (one, other) {
        (Whole(one), Whole(other)) => Whole(i64::checked_add(one, other).unwrap()),
        _ => Real(real(one) + real(other)),
    };
    real(black_box(vec![Whole(2), Whole(3), Real(x[1])]).into_iter().reduce(add).unwrap())
}

macro_rules! check {
    ($($subject:ident)*) => {$(compare(
        stringify!($subject),
        $subject,
        |x, dx| unsafe { __enzyme_autodiff($subject, x.as_ptr(), dx.as_mut_ptr()) },
        |x, dx| unsafe { __enzyme_fwddiff($subject, x.as_ptr(), dx.as_ptr()) },
    );)*};
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    check!(reordered cloned boxed narrow_map record_map summed);
    0
}
