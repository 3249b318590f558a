//! Declares the derivative of a routine of our own, differentiates a least-squares fit that calls
//! it, and prints the gradient beside finite differences. It needs nothing but Rust:
//!
//!     cargo run --example least_squares

use std::slice;

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Activity, Jit, JitOptions, Mode, Request, Rules, blas_pattern, differentiate, parse_module};

/// The rule: what the routine computes. Both modes of its derivative follow from this line.
#[blas_pattern(symbol = "my_matvec", row_major)]
fn matvec(m: Len, n: Len, #[shape(m, n)] a: Array, #[shape(n)] x: Array, #[shape(m)] y: &mut Array) {
    y = a * x;
}

/// The routine, which the differentiator never sees.
unsafe extern "C" fn my_matvec(m: usize, n: usize, a: *const f64, x: *const f64, y: *mut f64) {
    // SAFETY: the caller passes arrays of these sizes.
    let (a, x, y) =
        unsafe { (slice::from_raw_parts(a, m * n), slice::from_raw_parts(x, n), slice::from_raw_parts_mut(y, m)) };
    for (y, row) in y.iter_mut().zip(a.chunks(n)) {
        *y = row.iter().zip(x).map(|(a, x)| a * x).sum();
    }
}

/// |a x - b|² for a matrix of 5 by 3, as a compiler would give it to us.
const MISFIT: &str = "
declare void @my_matvec(i64, i64, ptr, ptr, ptr)

define double @misfit(ptr %a, ptr %x, ptr %b) {
start:
  %fitted = alloca [5 x double]
  call void @my_matvec(i64 5, i64 3, ptr %a, ptr %x, ptr %fitted)
  br label %row
row:
  %i = phi i64 [ 0, %start ], [ %next, %row ]
  %sum = phi double [ 0.0, %start ], [ %total, %row ]
  %fitted.at = getelementptr double, ptr %fitted, i64 %i
  %b.at = getelementptr double, ptr %b, i64 %i
  %fitted.i = load double, ptr %fitted.at
  %b.i = load double, ptr %b.at
  %miss = fsub double %fitted.i, %b.i
  %square = fmul double %miss, %miss
  %total = fadd double %sum, %square
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 5
  br i1 %more, label %row, label %end
end:
  ret double %total
}";

type Misfit = unsafe extern "C" fn(a: *const f64, x: *const f64, b: *const f64) -> f64;
type Gradient = unsafe extern "C" fn(a: *const f64, x: *const f64, dx: *mut f64, b: *const f64, seed: f64);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    enzyme_rules::load_llvm()?;
    let context = Context::create();
    let module = parse_module(&context, MISFIT.as_bytes(), "misfit.ll")?;
    let function = module.get_function("misfit").ok_or("the module has no `misfit`")?;
    let request =
        Request::new(Mode::Reverse, [Activity::Const, Activity::Duplicated, Activity::Const], Activity::Active);
    let derivative = differentiate(&module, function, &request, &Rules::builtin().with(matvec))?;

    let jit = Jit::new(&module, &JitOptions::default().symbol("my_matvec", my_matvec as *const ()))?;
    // SAFETY: these are the signatures of `misfit` and of the request, and `jit` outlives the calls.
    let (misfit, gradient): (Misfit, Gradient) =
        unsafe { (jit.function("misfit")?, jit.function(derivative.function.get_name().to_str()?)?) };

    // A parabola through five points.
    let a = [0.0, 0.5, 1.0, 1.5, 2.0].map(|t| [1.0, t, t * t]);
    let (a, b, x) = (a.as_flattened(), [1.1, 1.4, 2.9, 5.2, 9.1], [0.5, 1.0, 1.0]);
    let mut dx = [0.0; 3];
    // SAFETY: the arrays have the sizes that `misfit` reads.
    unsafe { gradient(a.as_ptr(), x.as_ptr(), dx.as_mut_ptr(), b.as_ptr(), 1.0) };

    println!("     {:>14} {:>20}", "gradient", "finite differences");
    for (index, slope) in dx.into_iter().enumerate() {
        let moved = |by: f64| {
            let mut x = x;
            x[index] += by;
            // SAFETY: as above.
            unsafe { misfit(a.as_ptr(), x.as_ptr(), b.as_ptr()) }
        };
        let difference = (moved(1e-5) - moved(-1e-5)) / 2e-5;
        println!("x[{index}] {slope:>14.8} {difference:>20.8}");
        assert!((slope - difference).abs() < 1e-6, "the gradient is wrong");
    }
    Ok(())
}
