use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Error, Jit, JitOptions, parse_module};

const CALLER: &str = "
declare double @supplied(double)
declare double @llvm.cos.f64(double)
define double @f(double %x) {
  %y = call double @supplied(double %x)
  %z = call double @llvm.cos.f64(double %y)
  ret double %z
}";

fn compile(text: &str, options: &JitOptions) -> Result<Jit, Error> {
    let context = Context::create();
    Jit::new(&parse_module(&context, text.as_bytes(), "test.ll")?, options)
}

fn call(jit: &Jit, x: f64) -> f64 {
    unsafe { jit.function::<unsafe extern "C" fn(f64) -> f64>("f").unwrap()(x) }
}

#[test]
fn calls_supplied_symbols_and_libm_after_the_module_is_gone() {
    extern "C" fn triple(x: f64) -> f64 {
        3.0 * x
    }
    for optimize in [false, true] {
        let options = JitOptions::default().symbol("supplied", triple as *const ()).optimize(optimize);
        assert_eq!(call(&compile(CALLER, &options).unwrap(), 0.5), 1.5f64.cos());
    }
}

#[test]
fn a_missing_symbol_or_library_is_an_error() {
    assert!(compile(CALLER, &JitOptions::default()).unwrap_err().to_string().contains("supplied"));
    let error = compile(CALLER, &JitOptions::default().library("libabsent.so")).unwrap_err();
    assert!(error.to_string().contains("libabsent.so"), "{error}");
    let jit = compile("define void @g() { ret void }", &JitOptions::default()).unwrap();
    assert!(jit.address("absent").unwrap_err().to_string().contains("absent"));
}

#[test]
fn a_module_for_another_machine_is_an_error() {
    let error = compile("target triple = \"nvptx64-nvidia-cuda\"", &JitOptions::default()).unwrap_err();
    assert!(error.to_string().contains("nvptx64"), "{error}");
}

#[test]
fn finds_symbols_in_a_library() {
    let text = "
        @v = constant [2 x double] [double 3.0, double 4.0]
        declare double @cblas_dnrm2(i32, ptr, i32)
        define double @f(double %x) {
          %norm = call double @cblas_dnrm2(i32 2, ptr @v, i32 1)
          ret double %norm
        }";
    assert_eq!(call(&compile(text, &JitOptions::default().library("libopenblas.so.0")).unwrap(), 0.0), 5.0);
}

#[test]
fn the_first_call_of_a_function_of_llvm_keeps_its_float_arguments() {
    let context = Context::create();
    assert_eq!(context.f64_type().const_float(2.5).get_constant(), Some((2.5, false)));
}
