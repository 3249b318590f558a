//! Derivatives in a program with its own allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::collections::HashMap;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use enzyme_rules_autodiff::autodiff_reverse;

struct Counting;

static BLOCKS: AtomicIsize = AtomicIsize::new(0);
static BYTES_HELD: AtomicIsize = AtomicIsize::new(0);

unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BLOCKS.fetch_add(1, Relaxed);
        BYTES_HELD.fetch_add(layout.size().cast_signed(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BYTES_HELD.fetch_sub(layout.size().cast_signed(), Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[autodiff_reverse(d_loss, Duplicated, Active)]
fn loss(x: &[f64]) -> f64 {
    // A hash map takes its keys from a thread-local variable of the standard library.
    let scales = HashMap::from([(x.len(), x[0])]);
    plain::waves(&helper::products(x)) * scales[&x.len()]
}

fn main() {
    let (x, mut gradient) = (helper::sample(9), [0.0; 9]);
    let (blocks, held) = (BLOCKS.load(Relaxed), BYTES_HELD.load(Relaxed));
    d_loss(&x, &mut gradient, 1.0);
    assert!(BLOCKS.load(Relaxed) > blocks, "the derivative has another allocator");
    assert_eq!(BYTES_HELD.load(Relaxed), held);
    helper::assert_gradient(&loss, &x, &gradient);
    println!("{:?}", plain::d_rosenbrock(1.0, 3.0, 1.0));
}
