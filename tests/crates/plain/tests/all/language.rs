//! What a differentiated function may use.

use std::collections::{BTreeMap, HashMap};
use std::ops::{Add, Mul};
use std::sync::{OnceLock, RwLock};

use enzyme_rules_autodiff::{autodiff_forward, autodiff_reverse};
use helper::{Disc, Shape, both_modes};

fn horner<T: Copy + Add<Output = T> + Mul<Output = T>>(coefficients: impl Iterator<Item = T>, x: T) -> Option<T> {
    coefficients.reduce(|sum, next| sum * x + next)
}

both_modes!(iterators_and_generic_callees, 8, |x| {
    let pairs = x.chunks_exact(2).map(|pair| pair[0].hypot(pair[1])).filter(|length| *length > 0.3);
    horner(pairs.chain(x.iter().rev().skip(3).copied()), x[0]).unwrap() + x.iter().copied().fold(f64::MIN, f64::max)
});

both_modes!(functions_of_the_standard_library, 5, |x| {
    let smooth = x[0].tanh() + x[1].exp_m1() + x[2].abs().ln() + x[3].atan2(x[4]) + x[0].abs().powf(x[1]) + x[2].cbrt();
    smooth + x[3].mul_add(x[4], x[0].sin_cos().1) + x[1].clamp(-2.0, 2.0).asinh() + x[2].recip() + x[4].rem_euclid(3.0)
});

both_modes!(vectors_that_grow_and_are_sorted, 24, |x| {
    let mut kept = Vec::new();
    for (index, value) in x.iter().enumerate() {
        kept.push((value * x[0], index));
    }
    kept.sort_by(|one, other| one.0.total_cmp(&other.0));
    let mut rows = vec![x.to_vec(); 3];
    rows[1].extend(kept.iter().map(|(value, index)| value * *index as f64));
    rows.swap(0, 1);
    rows.concat().iter().zip(1..).map(|(value, rank)| value.sin() / f64::from(rank)).sum()
});

both_modes!(maps_and_printing, 6, |x| {
    let (mut hashed, mut ordered) = (HashMap::new(), BTreeMap::new());
    for index in 0..12 {
        *hashed.entry(index % 5).or_insert(0.5) *= x[index % x.len()];
        *ordered.entry(index % 5).or_insert(0.0) += x[index / 2].sin();
    }
    if x[0] > 100.0 {
        println!("{x:?}");
    }
    (0..5).map(|key| hashed[&key] * ordered[&key]).sum()
});

both_modes!(cells_and_locks, 4, |x| {
    let (norm, total) = (OnceLock::new(), RwLock::new(0.0));
    for value in x {
        *total.write().unwrap() += value.sin() / norm.get_or_init(|| x.iter().map(|it| it * it).sum::<f64>());
    }
    total.into_inner().unwrap()
});

struct Square(f64);

impl Shape for Square {
    fn area(&self) -> f64 {
        self.0 * self.0
    }
}

both_modes!(trait_objects_of_a_dependency, 6, |x| {
    let shape =
        |&size: &f64| -> Box<dyn Shape> { if size > 0.0 { Box::new(Disc(size)) } else { Box::new(Square(size)) } };
    let shapes: Vec<_> = x.iter().map(shape).collect();
    shapes.iter().map(|shape| shape.area()).sum()
});

both_modes!(functions_of_other_crates, 7, |x| plain::waves(x) * helper::products(x)[4]);

static TABLE: [f64; 3] = [2.0, 3.0, 5.0];

fn tree(x: &[f64]) -> f64 {
    let (left, right) = x.split_at(x.len() / 2);
    if left.is_empty() { x[0] } else { tree(left).sin() * tree(right) + TABLE[x.len() % 3] }
}

both_modes!(recursion_and_constant_statics, 7, |x| tree(x));
