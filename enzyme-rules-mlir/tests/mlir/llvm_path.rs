//! The other route to the same derivatives: lower the program first, and differentiate its LLVM IR.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{Jit, JitOptions, LowerOptions, Rules};
use enzyme_rules_mlir::kit::lower_to_llvm;

use crate::programs::{Jacobian, LENGTH, transposed, unit};

/// What a tool of MLIR prints for this input.
pub fn filter(tool: &str, arguments: &[&str], input: &str) -> String {
    let mut command = Command::new(Path::new(env!("MLIR_SYS_220_PREFIX")).join("bin").join(tool));
    let child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("these tests need {tool}, from mlir-22-tools: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{tool} refuses:\n{input}");
    String::from_utf8(output.stdout).unwrap()
}

pub struct Derivatives(Jit);

impl Derivatives {
    pub fn new(program: &str) -> Derivatives {
        let context = enzyme_rules_mlir::context();
        let mut module = enzyme_rules_mlir::parse_module(&context, program.as_bytes(), "program.mlir").unwrap();
        lower_to_llvm(&mut module).unwrap();
        // LLVM's rules would take `@y0` for the C library's.
        let mut text = filter("mlir-translate", &["--mlir-to-llvmir"], &module.as_operation().to_string())
            .replace("@y0", "@own_y0");
        let [x, y] = ["%x", "%y"].map(|it| format!("ptr {it}, ptr {it}, i64 0, i64 {LENGTH}, i64 1"));
        text += &format!("define void @plain(ptr %x, ptr %y) {{\n call void @f({x}, {y})\n ret void\n}}\n");
        for kind in ["fwddiff", "autodiff"] {
            text += &format!(
                "declare void @__enzyme_{kind}(...)\n\
                 define void @{kind}(ptr %x, ptr %dx, ptr %y, ptr %dy) {{\n\
                 call void (...) @__enzyme_{kind}(ptr @plain, ptr %x, ptr %dx, ptr %y, ptr %dy)\n ret void\n}}\n"
            );
        }
        let context = Context::create();
        let module = enzyme_rules::parse_module(&context, text.as_bytes(), "program.ll").unwrap();
        enzyme_rules::lower_requests(&module, &Rules::builtin(), &LowerOptions::default())
            .unwrap_or_else(|error| panic!("{error}"));
        Derivatives(Jit::new(&module, &JitOptions::default()).unwrap())
    }

    fn matrix(&self, name: &str, point: &[f64]) -> Jacobian {
        let row = |at| {
            let (mut values, mut shadows) = (point.to_vec(), unit(at, 1.0));
            let [(x, y), (dx, dy)] = [&mut values, &mut shadows].map(|all| all.split_at_mut(LENGTH));
            let [x, dx, y, dy] = [x, dx, y, dy].map(<[f64]>::as_mut_ptr);
            unsafe {
                self.0.function::<unsafe extern "C" fn(*mut f64, *mut f64, *mut f64, *mut f64)>(name).unwrap()(
                    x, dx, y, dy,
                )
            };
            shadows
        };
        (0..2 * LENGTH).map(row).collect()
    }

    pub fn forward(&self, point: &[f64]) -> Jacobian {
        self.matrix("fwddiff", point)
    }

    pub fn reverse(&self, point: &[f64]) -> Jacobian {
        transposed(&self.matrix("autodiff", point))
    }
}
