//! Split derivatives, error estimates, batches and type hints through the library call.

use enzyme_rules::Activity::{Active, Const, Duplicated};
use enzyme_rules::inkwell::context::Context;
use enzyme_rules::inkwell::values::FunctionValue;
use enzyme_rules::rule::Precision;
use enzyme_rules::{Batched, Content, Error, Jit, JitOptions, Mode, Problem, Request, Rules, TypeHint};
use enzyme_rules::{batch, differentiate, parse_module};

const MODULE: &str = "
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 16, i1 false)
  ret void
}
define double @difference(double %x, double %y) {
  %d = fsub double %x, %y
  ret double %d
}
define double @power(double %x, i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %last, label %more
more:
  %fewer = sub i32 %n, 1
  %rest = call double @power(double %x, i32 %fewer)
  %square = fmul double %rest, %x
  %y = fadd double %square, %x
  ret double %y
last:
  ret double %x
}";

fn name(function: FunctionValue<'_>) -> String {
    function.get_name().to_string_lossy().into_owned()
}

/// The module's text and the compiled derivative.
fn derive(function: &str, request: &Request) -> Result<(String, Jit, String), Error> {
    let context = Context::create();
    let module = parse_module(&context, MODULE.as_bytes(), "test.ll")?;
    let derivative = differentiate(&module, module.get_function(function).unwrap(), request, &Rules::builtin())?;
    Ok((module.to_string(), Jit::new(&module, &JitOptions::default())?, name(derivative.function)))
}

fn power() -> Request {
    Request::new(Mode::Reverse, [Active, Const], Active)
}

#[test]
fn a_tape_is_rerun_used_up_or_discarded() -> Result<(), Error> {
    type Tape = *mut u8;
    type Reverse = unsafe extern "C" fn(f64, i32, f64, Tape) -> f64;
    let (context, mut request) = (Context::create(), power());
    let module = parse_module(&context, MODULE.as_bytes(), "test.ll")?;
    request.split = true;
    let derivative = differentiate(&module, module.get_function("power").unwrap(), &request, &Rules::builtin())?;
    let (split, jit) = (derivative.split.unwrap(), Jit::new(&module, &JitOptions::default())?);
    unsafe {
        let forward = jit.function::<unsafe extern "C" fn(f64, i32) -> Tape>(&name(derivative.function))?;
        let (first, second) = (forward(2.0, 2), forward(3.0, 1));
        assert_eq!(jit.function::<Reverse>(&name(split.rerun.unwrap()))?(2.0, 2, 1.0, first), 17.0);
        assert_eq!(jit.function::<Reverse>(&name(split.finish))?(2.0, 2, 2.0, first), 34.0);
        jit.function::<unsafe extern "C" fn(Tape)>(&name(split.discard))?(second);
    }
    Ok(())
}

#[test]
fn one_tape_gives_tangents_in_several_directions() -> Result<(), Error> {
    type Tangent = unsafe extern "C" fn(f64, f64, i32, *mut u8) -> f64;
    let (context, mut request) = (Context::create(), Request::new(Mode::Forward, [Duplicated, Const], Duplicated));
    let module = parse_module(&context, MODULE.as_bytes(), "test.ll")?;
    request.split = true;
    let derivative = differentiate(&module, module.get_function("power").unwrap(), &request, &Rules::builtin())?;
    let (split, jit) = (derivative.split.unwrap(), Jit::new(&module, &JitOptions::default())?);
    unsafe {
        let record = jit.function::<unsafe extern "C" fn(f64, i32) -> *mut u8>(&name(derivative.function))?;
        let (first, second) = (record(2.0, 2), record(3.0, 1));
        assert_eq!(jit.function::<Tangent>(&name(split.rerun.unwrap()))?(2.0, 1.0, 2, first), 17.0);
        assert_eq!(jit.function::<Tangent>(&name(split.finish))?(2.0, -2.0, 2, first), -34.0);
        jit.function::<unsafe extern "C" fn(*mut u8)>(&name(split.discard))?(second);
    }
    Ok(())
}

#[test]
fn errors_are_estimated() -> Result<(), Error> {
    let mut request = Request::new(Mode::Forward, [Duplicated, Const], Duplicated);
    request.error_estimate = true;
    let (_, jit, name) = derive("difference", &request)?;
    assert_eq!(unsafe { jit.function::<unsafe extern "C" fn(f64, f64, f64) -> f64>(&name)?(5.0, 0.5, 4.0) }, 2.5);
    Ok(())
}

#[test]
fn a_batch_returns_each_result() -> Result<(), Error> {
    #[repr(C)]
    struct Pair(f64, f64);
    let context = Context::create();
    let module = parse_module(&context, MODULE.as_bytes(), "test.ll")?;
    let difference = module.get_function("difference").unwrap();
    assert!(batch(&module, difference, &[Batched::Scalar], 2).is_err());
    let both = name(batch(&module, difference, &[Batched::Scalar, Batched::Vector], 2)?);
    let jit = Jit::new(&module, &JitOptions::default())?;
    let Pair(first, second) =
        unsafe { jit.function::<unsafe extern "C" fn(f64, f64, f64) -> Pair>(&both)?(9.0, 1.0, 2.0) };
    assert_eq!((first, second), (8.0, 7.0));
    Ok(())
}

#[test]
fn a_hint_types_memory_that_is_only_copied() -> Result<(), Error> {
    let mut request = Request::new(Mode::Reverse, [Duplicated, Duplicated], Const);
    assert_eq!(derive("copy", &request).err().unwrap().diagnostics()[0].problem, Problem::UnknownType);
    request.hints =
        vec![TypeHint::new(1, 0, Content::Real(Precision::Double)), TypeHint::new(1, 8, Content::Integer(8))];
    let (_, jit, name) = derive("copy", &request)?;
    let mut all = [[0.0, 0.0], [1.0, 1.0], [2.0, 2.0], [10.0, 10.0]];
    let [to, seed, from, gradient] = all.each_mut().map(|pair| pair.as_mut_ptr());
    unsafe {
        jit.function::<unsafe extern "C" fn(*mut f64, *mut f64, *mut f64, *mut f64)>(&name)?(to, seed, from, gradient)
    };
    assert_eq!(all[3], [11.0, 10.0]);

    request.hints[0].argument = 2;
    assert_eq!(derive("copy", &request).err().unwrap().diagnostics()[0].problem, Problem::InvalidRequest);
    Ok(())
}

#[test]
fn strict_math_leaves_no_fast_math_flag() -> Result<(), Error> {
    let has_flags = |request: &Request| {
        derive("power", request).map(|(text, ..)| ["reassoc", "nsz", "contract"].iter().any(|flag| text.contains(flag)))
    };
    for mut request in [power(), Request::new(Mode::Forward, [Duplicated, Const], Duplicated)] {
        assert!(has_flags(&request)?);
        request.strict_math = true;
        assert!(!has_flags(&request)?);
    }
    Ok(())
}

#[test]
fn undefined_values_can_be_zeros() -> Result<(), Error> {
    let has_undefined = |request: &Request| {
        derive("power", request).map(|(text, ..)| text.contains(" poison") || text.contains(" undef"))
    };
    let mut request = power();
    request.primal_result = true;
    assert!(has_undefined(&request)?);
    request.hooks.zero_undefined = true;
    assert!(!has_undefined(&request)?);
    Ok(())
}
