//! What derivatives call, and how calls that do not fit a rule are refused.

use enzyme_rules::Activity::{Const, Duplicated};
use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Activity, Mode, Request, Rules, differentiate, parse_module};

/// The gradient of `void f(ptr %a, ptr %b, ptr %c)` with this body, as text.
fn gradient(declaration: &str, body: &str, activities: [Activity; 3]) -> Result<String, String> {
    let text = format!(
        "declare void {declaration}\ndefine void @f(ptr noalias %a, ptr noalias %b, ptr noalias %c) {{\n{body}\nret void\n}}"
    );
    let context = Context::create();
    let module = parse_module(&context, text.as_bytes(), "test.ll").unwrap();
    let (function, request) = (module.get_function("f").unwrap(), Request::new(Mode::Reverse, activities, Const));
    differentiate(&module, function, &request, &Rules::builtin()).map_err(|error| error.to_string())?;
    // SAFETY: nothing refers to the function any more.
    unsafe { function.delete() };
    Ok(module.to_string())
}

fn calls(text: &str) -> Vec<&str> {
    let callees = text.lines().filter(|line| line.contains("call ")).filter_map(|line| line.split(['@', '(']).nth(1));
    callees.filter(|name| !name.starts_with("llvm.") && !name.starts_with("f.")).collect()
}

const GEMM: &str = "@cblas_dgemm(i32, i32, i32, i32, i32, i32, double, ptr, i32, ptr, i32, double, ptr, i32)";
const PRODUCT: &str = "call void @cblas_dgemm(i32 101, i32 111, i32 112, i32 90, i32 80, i32 70, double 1.0, \
                       ptr %a, i32 70, ptr %b, i32 70, double 1.0, ptr %c, i32 80)";

#[test]
fn each_active_factor_costs_one_product_and_nothing_else() {
    for (first, products) in [(Duplicated, 3), (Const, 2)] {
        let text = gradient(GEMM, PRODUCT, [first, Duplicated, Duplicated]).unwrap();
        assert_eq!(calls(&text), vec!["cblas_dgemm"; products], "{text}");
        assert!(!text.contains("store double"), "{text}");
    }
}

#[test]
fn a_solve_with_a_constant_matrix_is_undone_in_place() {
    let call = "call void @cblas_dtrsv64_(i32 102, i32 122, i32 111, i32 131, i64 50, ptr %a, i64 50, ptr %b, i64 1)";
    let text =
        gradient("@cblas_dtrsv64_(i32, i32, i32, i32, i64, ptr, i64, ptr, i64)", call, [Const, Duplicated, Const])
            .unwrap();
    assert_eq!(calls(&text), ["cblas_dtrsv64_"; 2], "{text}");
}

#[test]
fn constants_passed_by_reference_are_known() {
    let body = "%n = alloca i32\n%one = alloca i32\n%alpha = alloca double\n\
                store i32 100, ptr %n\nstore i32 1, ptr %one\nstore double 2.0, ptr %alpha\n\
                call void @daxpy_(ptr %n, ptr %alpha, ptr %a, ptr %one, ptr %b, ptr %one)";
    let text = gradient("@daxpy_(ptr, ptr, ptr, ptr, ptr, ptr)", body, [Duplicated; 3]).unwrap();
    assert!(!text.contains("load i") && !text.contains("tape.take"), "{text}");
    let declaration = text.lines().find(|line| line.starts_with("declare void @daxpy_")).unwrap();
    assert_eq!(declaration.matches("readonly captures(none)").count(), 5, "{declaration}");
    assert!(text.contains("memory(read, argmem: readwrite"), "{text}");
}

#[test]
fn an_array_passed_twice_is_saved_once() {
    let body = "call void @cblas_dgemm(i32 102, i32 111, i32 112, i32 9, i32 9, i32 7, double 1.0, ptr %a, i32 9, \
                ptr %a, i32 9, double 1.0, ptr %c, i32 9)\nstore double 0.0, ptr %a";
    let text = gradient(GEMM, body, [Duplicated; 3]).unwrap();
    assert_eq!(text.matches("call ptr @enzyme.tape.take").count(), 1, "{text}");
}

#[test]
fn a_call_that_does_not_fit_is_refused() {
    for (parameters, arguments, expected) in [
        ("i32, double, ptr", "i32 3, double 2.0, ptr %a", "only 3 arguments, so `incx` is missing"),
        (
            "i32, float, ptr, i32",
            "i32 3, float 2.0, ptr %a, i32 1",
            "argument 2, but `alpha` must be a float of 64 bits",
        ),
        (
            "i32, double, ptr, i32, ptr",
            "i32 3, double 2.0, ptr %a, i32 1, ptr %b",
            "5 arguments, but its rule expects 4",
        ),
    ] {
        let (declaration, call) =
            (format!("@cblas_dscal({parameters})"), format!("call void @cblas_dscal({arguments})"));
        let message = gradient(&declaration, &call, [Duplicated; 3]).unwrap_err();
        assert!(message.contains("`cblas_dscal`") && message.contains(expected), "{message}");
    }
}
