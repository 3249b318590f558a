//! Tests for rules, in MLIR's JIT.

mod kernel;

use enzyme_rules::kit::foreign::{self, Compiled, Variant};
use enzyme_rules::kit::{Failure, Report, ScalarCheck};
use enzyme_rules::rule::{Precision, Rule};
use enzyme_rules::{Error, Pattern, Problem};
use melior::ir::Module;

use crate::mlir::{self, Jit, Operation, Type, TypeKind};
use crate::{Dialects, context, lower_requests, parse_module};
use kernel::{Form, Shape};

const BUFFERIZE: &str = "convert-elementwise-to-linalg,\
    one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops \
    function-boundary-type-conversion=identity-layout-map},convert-bufferization-to-memref";
const LOWER: &str = "convert-linalg-to-loops,expand-strided-metadata,scf-forall-to-for,lower-affine,\
    convert-complex-to-standard,math-expand-ops{ops=clampf,fpowi,rsqrt},arith-expand,convert-math-to-llvm,\
    convert-math-to-libm,convert-vector-to-llvm,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts";

/// Lowers a module of upstream dialects to the LLVM dialect, for melior's `ExecutionEngine`.
///
/// It optimises nothing and does not free the memory of tensors, so it is for tests rather than for production.
pub fn lower_to_llvm(module: &mut Module<'_>) -> Result<(), Error> {
    let module = Operation::of(module);
    let values = module.nested().into_iter().flat_map(|operation| [operation.operands(), operation.results()].concat());
    if values.map(|value| value.ty().kind()).any(|kind| kind == TypeKind::Tensor) {
        module.run_passes(BUFFERIZE)?;
    }
    module.run_passes("expand-realloc")?;
    module.nested().into_iter().filter(|operation| operation.name() == "memref.copy").for_each(avoid_library);
    module.run_passes(LOWER)?;
    module.verify(Problem::Unsupported)
}

/// A copy with strides would become a call into MLIR's run-time library.
fn avoid_library(copy: Operation) {
    let types: Vec<_> = copy.operands().iter().map(|operand| operand.ty()).collect();
    let is_plain = |ty: &Type| ty.shape().is_some_and(|shape| *ty == ty.contiguous(&shape));
    if types.iter().all(is_plain) || types.iter().any(|ty| ty.shape().is_none()) {
        return;
    }
    let segments = [("operandSegmentSizes".to_owned(), copy.context().i32_array(&[1, 1]))];
    let loops = Operation::new("linalg.copy", copy.location(), &segments, &[], &[], 1);
    let body = loops.add_block(0, &[types[0].element(); 2]);
    let end = Operation::new("linalg.yield", copy.location(), &[], &[], &[], 0);
    end.set_operands(&body.arguments()[..1]);
    body.append(end);
    copy.replace_with(loops);
}

/// Checks a rule on the operations that it claims, as [`ScalarCheck`] does on functions: both modes against finite
/// differences and against each other, for every subset of active operands, and once more with three lanes.
///
/// It tries an upstream operation in `f64` and `f32`, and unless it is complex, also on a vector of `f16` and on a
/// tensor of dynamic size. It tries an operation that is given by [`function`](Self::function) in `f64`.
///
/// ```
/// use enzyme_rules::patterns;
/// use enzyme_rules_mlir::kit::OperationCheck;
///
/// patterns! { tanh(x) => d(x) / (cosh(x) * cosh(x)); }
///
/// let report = OperationCheck::new(tanh).run().unwrap();
/// assert_eq!(report.symbols[0], "`math.tanh` (f64)");
/// ```
#[must_use = "a check does nothing until it is run"]
pub struct OperationCheck {
    rule: Pattern,
    check: ScalarCheck,
    functions: Vec<(String, *const ())>,
}

impl OperationCheck {
    /// A check of `rule`. It need not be registered, and it overrides a built-in rule for the same operation.
    pub fn new(rule: Pattern) -> OperationCheck {
        OperationCheck { rule, check: ScalarCheck::new(rule), functions: Vec::new() }
    }

    /// Supplies a function with the C calling convention: under an operation's name, such as `toy.softplus`, one that
    /// computes it from `double`s and `int`s; under any other name, one that the formula calls.
    pub fn function(mut self, name: &str, address: *const ()) -> OperationCheck {
        self.functions.push((name.to_owned(), address));
        self
    }

    /// Tries this point instead of the check's own, as [`ScalarCheck::at`] does.
    pub fn at(mut self, point: impl Into<Vec<f64>>) -> OperationCheck {
        self.check = self.check.at(point);
        self
    }

    /// Runs the check. A failure names the operand, the point and both numbers.
    pub fn run(self) -> Result<Report, Failure> {
        let (context, mut report) = (context(), Report::default());
        for symbol in self.rule.symbols() {
            let Some(operation) = symbol.strip_prefix("mlir.") else { continue };
            let is_supplied = self.functions.iter().any(|(name, _)| name == operation);
            if !is_supplied && !mlir::Context::of(&context).is_registered(operation) {
                continue;
            }
            for form in Form::all(self.rule, operation, is_supplied) {
                let lanes = if form.shape == Shape::Scalar { 1 } else { kernel::LANES };
                let function = || self.compile(&context, &Form { precision: Precision::Double, ..form }, &[]);
                let derivatives = |variants: &[Variant]| self.compile(&context, &form, variants);
                let about = (symbol.as_str(), form.precision, lanes);
                foreign::check(&self.check, about, &form.to_string(), function, derivatives, &mut report)?;
            }
        }
        if report.symbols.is_empty() {
            let message = format!("the rule `{}` claims no operation that can be run", self.rule.info().name);
            let mut diagnostic = enzyme_ir::shared::diagnostic(Problem::InvalidRule, message);
            diagnostic.help =
                Some("give it a symbol such as `mlir.toy.sin`, and supply `.function(\"toy.sin\", ..)`".to_owned());
            return Err(Error::from(diagnostic).into());
        }
        Ok(report)
    }

    fn compile(&self, context: &melior::Context, form: &Form, variants: &[Variant]) -> Result<Compiled, Error> {
        let mut module = parse_module(context, form.module(variants).as_bytes(), "the kit's module")?;
        let mut dialects = Dialects::builtin();
        dialects.favourite = Some(self.rule);
        lower_requests(&mut module, &dialects)?;
        let mut functions = self.functions.clone();
        for (name, _) in functions.iter_mut().filter(|(name, _)| name == form.operation) {
            let uses = Operation::of(&module).nested().into_iter().filter(|operation| operation.name() == *name);
            uses.for_each(|operation| operation.replace_with_call(kernel::SUPPLIED));
            *name = kernel::SUPPLIED.to_owned();
        }
        lower_to_llvm(&mut module)?;
        let jit = Jit::new(&module, &functions)?;
        Ok(Box::new(move |name, buffers| jit.call(&format!("kit_{name}"), buffers)))
    }
}
