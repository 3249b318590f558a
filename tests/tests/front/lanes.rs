//! The lanes of a wide derivative become SIMD instructions when it is optimised.

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{LowerOptions, Rules, lower_requests, parse_module};
use enzyme_rules_tests::{Level, Program, clang, run};

const HEAD: &str = "
// flags: --target=x86_64-linux-gnu -march=x86-64-v3 -ffp-contract=off -fno-math-errno -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
extern int enzyme_width, enzyme_dupv;
void __enzyme_fwddiff(void *, ...), __enzyme_autodiff(void *, ...);
";

/// The arithmetic of the block that does the most on vectors, in numbers: those in vectors, and those on their own.
fn busiest_block(function: &str, request: &str) -> (usize, usize) {
    let source = format!(
        "{HEAD}{function}
        void wide(double *x, double *dx, double *y, double *dy, int n, long row) {{
            {request}(f, enzyme_width, 8, enzyme_dupv, row, x, dx, enzyme_dupv, row, y, dy, n);
        }}"
    );
    let (context, folder) = (Context::create(), tempfile::tempdir().unwrap());
    let module = parse_module(&context, &Program::from_c(&source).compile(Level::O2).unwrap(), "in.bc").unwrap();
    lower_requests(&module, &Rules::builtin(), &LowerOptions::default()).unwrap();
    let lowered = folder.path().join("lowered.ll");
    std::fs::write(&lowered, module.to_string()).unwrap();
    let flags = ["--target=x86_64-linux-gnu", "-O2", "-fno-unroll-loops", "-S", "-emit-llvm", "-o", "-"];
    let text = run(clang().args(flags).arg(&lowered)).unwrap();

    let count = |block: &str| {
        let arithmetic = block.lines().filter(|line| ["= fadd", "= fsub", "= fmul"].iter().any(|op| line.contains(op)));
        let lanes = |line: &str| line.split_once('<')?.1.split_once(" x double>")?.0.parse::<usize>().ok();
        arithmetic
            .map(lanes)
            .fold((0, 0), |(wide, alone), lanes| (wide + lanes.unwrap_or(0), alone + usize::from(lanes.is_none())))
    };
    text.split("\n\n").filter(|block| block.contains(" phi ")).map(count).max().unwrap()
}

#[test]
fn lanes_in_registers_share_instructions() {
    let function = "
        static void f(const double *x, double *y, int n) {
            double prey = x[0], hunters = x[1], birth = x[2], meeting = x[3];
            for (int i = 0; i < n; i++) {
                double met = meeting * prey * hunters;
                prey += birth * prey - met, hunters += met - 0.1 * hunters;
            }
            y[0] = prey, y[1] = hunters;
        }";
    for request in ["__enzyme_fwddiff", "__enzyme_autodiff"] {
        // The function's own eight operations are done once, and each lane has at least as many.
        let (wide, alone) = busiest_block(function, request);
        assert!(wide >= 8 * 8 && alone <= 8, "{request}: {wide} numbers in vectors, {alone} alone");
    }
}

#[test]
fn lanes_in_arrays_are_vectorised_along_them() {
    let function = "
        static void f(const double *x, double *y, int n) {
            for (int i = 0; i < n; i++) y[i] = x[i] * x[i] * x[i];
        }";
    for request in ["__enzyme_fwddiff", "__enzyme_autodiff"] {
        let (wide, alone) = busiest_block(function, request);
        assert!(wide >= 4 * 8 * 4 && alone == 0, "{request}: {wide} numbers in vectors, {alone} alone");
    }
}

#[test]
fn lanes_share_partial_derivatives_where_products_may_be_regrouped() {
    let function = |pragma: &str| {
        format!(
            "static void f(const double *x, double *y, int n) {{ {pragma}
                for (int i = 0; i < n; i++) y[i] = 2 + 3 * __builtin_sqrt(4 / (5 + __builtin_fabs(x[i])));
            }}"
        )
    };
    let regrouping = "_Pragma(\"clang fp reassociate(on) reciprocal(on)\")";
    let [exact, regrouped] = ["", regrouping].map(|pragma| busiest_block(&function(pragma), "__enzyme_fwddiff").0);
    assert!(0 < regrouped && 3 * regrouped < 2 * exact, "{regrouped} operations against {exact}");
}
