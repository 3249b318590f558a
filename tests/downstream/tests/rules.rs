//! The rules against the real functions, and the command line on a program that calls them.

use std::io::Write;
use std::process::{Command, Stdio};

use autodiff::inkwell::context::Context;
use autodiff::kit::{BlasCheck, ScalarCheck};
use autodiff::{parse_module, Jit, JitOptions};

extern "C" fn softplus(x: f64) -> f64 {
    x.exp().ln_1p()
}

extern "C" fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

extern "C" fn swish(x: f64, beta: f64) -> f64 {
    x * logistic(beta * x)
}

#[test]
fn scalar_rules_are_right() {
    ScalarCheck::new(downstream::softplus).function("softplus", softplus as *const ()).run().unwrap();
    for rule in downstream::activations.iter() {
        let check = ScalarCheck::new(rule).function("logistic", logistic as *const ());
        check.function("swish", swish as *const ()).run().unwrap();
    }
}

#[test]
fn the_routines_rule_is_right() {
    unsafe extern "C" fn residual(m: i32, n: i32, a: *const f64, lda: i32, x: *const f64, r: *mut f64) {
        for column in 0..n as usize {
            for row in 0..m as usize {
                *r.add(row) -= *a.add(row + column * lda as usize) * *x.add(column);
            }
        }
    }
    BlasCheck::new(downstream::residual).function("residual", residual as *const ()).run().unwrap();
}

fn command_line(arguments: &[&str], input: &str) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_downstream"));
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    output.stdout
}

#[test]
fn the_command_line_lists_the_rules() {
    let listing = String::from_utf8(command_line(&["rules", "logisticf"], "")).unwrap();
    assert!(listing.contains("logistic(x) => ret * (1 - ret) * d(x)"), "{listing}");
}

#[test]
fn the_command_line_applies_the_rules() {
    let program = "
        declare double @softplus(double)
        declare double @__enzyme_autodiff(...)
        define double @loss(double %x) {
          %square = fmul double %x, %x
          %r = call double @softplus(double %square)
          ret double %r
        }
        define double @slope(double %x) {
          %d = call double (...) @__enzyme_autodiff(ptr @loss, double %x)
          ret double %d
        }";
    let context = Context::create();
    let module = parse_module(&context, &command_line(&["opt", "-", "-o", "-"], program), "output").unwrap();
    let jit = Jit::new(&module, &JitOptions::default().symbol("softplus", softplus as *const ())).unwrap();
    let slope = unsafe { jit.function::<unsafe extern "C" fn(f64) -> f64>("slope").unwrap()(1.5) };
    assert!((slope - 3.0 * logistic(2.25)).abs() < 1e-14);
}
