//! IR files that hold their own expectations, run through the library call and the JIT.
//!
//! ```text
//! ; request: f reverse (dup, const, out) -> out, primal, width 1
//! ; call: [1, 2] [0, 0] 2 0.5 1
//! ; returns: 2.5 5
//! ; leaves: [1, 2] [1, 2]
//! ```
//!
//! A `request` names a function, a mode, activities and options (`primal`, `width N`,
//! `runtime-activity`, `strong-zero`, `differentiable`). Then come any of:
//!
//! - `call`: runs the derivative. A list in brackets is a pointer to doubles.
//! - `returns`: the scalars of its result. `leaves`: each list after the call.
//! - `plan: TEXT`, `no plan: TEXT`: the plan must, or must not, contain the text.
//! - `error: PROBLEM TEXT`: the request must fail in this way, and leave the module as it was.
//! - `name: NEW`: renames the derivative, so that a later request can differentiate it.

use enzyme_rules::inkwell::builder::Builder;
use enzyme_rules::inkwell::context::Context;
use enzyme_rules::inkwell::module::Module;
use enzyme_rules::inkwell::types::BasicTypeEnum;
use enzyme_rules::inkwell::values::{BasicMetadataValueEnum, BasicValueEnum, FloatValue, FunctionValue};
use enzyme_rules::{Activity, Derivative, Jit, JitOptions, Mode, Request, Rules, differentiate, parse_module};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Checks every expectation in the text of an IR file.
pub fn check_ir(text: &str, rules: &Rules) -> Result<(), String> {
    let context = Context::create();
    let module = parse_module(&context, text.as_bytes(), "test.ll").map_err(|error| error.to_string())?;
    let mut state =
        State { context: &context, module, derivative: None, refusal: None, returned: vec![], lists: vec![] };
    let mut checked = 0;
    for (number, line) in (1..).zip(text.lines()) {
        let Some((key, rest)) = line.strip_prefix("; ").and_then(|line| line.split_once(':')) else { continue };
        checked += usize::from(matches!(key, "returns" | "leaves" | "plan" | "no plan" | "error"));
        state.step(key, rest.trim(), rules).map_err(|error| format!("line {number}, `{line}`: {error}"))?;
    }
    match state.refusal {
        Some(error) => Err(error.to_string()),
        None if checked == 0 => Err("the file expects nothing".into()),
        None => Ok(()),
    }
}

struct State<'ctx> {
    context: &'ctx Context,
    module: Module<'ctx>,
    derivative: Option<Derivative<'ctx>>,
    /// The error of the last request, until a line expects it.
    refusal: Option<enzyme_rules::Error>,
    returned: Vec<f64>,
    lists: Vec<Vec<f64>>,
}

impl<'ctx> State<'ctx> {
    fn step(&mut self, key: &str, rest: &str, rules: &Rules) -> Outcome {
        if key == "error" {
            let error = self.refusal.take().ok_or("the request succeeded")?;
            let (problem, text) = rest.split_once(' ').unwrap_or((rest, ""));
            let fits = format!("{:?}", error.diagnostics()[0].problem) == problem && error.to_string().contains(text);
            return if fits { Ok(()) } else { Err(format!("{error:?}").into()) };
        }
        if let Some(error) = self.refusal.take() {
            return Err(error.into());
        }
        let derivative = self.derivative.as_ref().ok_or("no request comes before this");
        match key {
            "request" => self.request(rest, rules),
            "call" => self.call(derivative?.function, rest),
            "returns" => compare(&self.returned, &numbers(rest)?),
            "leaves" => compare(&self.lists.concat(), &numbers(rest)?),
            "name" => derivative.map(|made| made.function.as_global_value().set_name(rest)).map_err(Into::into),
            "plan" | "no plan" => {
                let plan = derivative?.plan.as_deref().ok_or("there is no plan")?;
                if plan.contains(rest) == (key == "plan") { Ok(()) } else { Err(plan.into()) }
            }
            _ => Ok(()),
        }
    }

    fn request(&mut self, text: &str, rules: &Rules) -> Outcome {
        let (name, request) = parse_request(text).ok_or("cannot read the request")?;
        let function = self.module.get_function(name).ok_or("no such function")?;
        let before = self.module.to_string();
        match differentiate(&self.module, function, &request, rules) {
            Ok(derivative) => self.derivative = Some(derivative),
            Err(_) if self.module.to_string() != before => return Err("a failed request changed the module".into()),
            Err(error) => self.refusal = Some(error),
        }
        Ok(self.module.verify().map_err(|report| report.to_string())?)
    }

    /// Runs the derivative from a wrapper that has the arguments built in, and stores the result's scalars.
    fn call(&mut self, derivative: FunctionValue<'ctx>, text: &str) -> Outcome {
        let (context, builder) = (self.context, self.context.create_builder());
        let (double, pointer) = (context.f64_type(), context.ptr_type(Default::default()));
        let wrapper = self.module.add_function("test.run", context.void_type().fn_type(&[], false), None);
        builder.position_at_end(context.append_basic_block(wrapper, "entry"));
        let address = |place: *mut f64| context.i64_type().const_int(place as u64, false).const_to_pointer(pointer);

        let words = words(text);
        if words.len() != derivative.count_params() as usize {
            return Err(format!("the derivative is `{}`", derivative.get_type().print_to_string().to_string()).into());
        }
        self.lists =
            words.iter().filter(|word| word.starts_with('[')).map(|word| numbers(word)).collect::<Outcome<_>>()?;
        let mut lists = self.lists.iter_mut();
        let mut arguments: Vec<BasicMetadataValueEnum<'_>> = Vec::new();
        for (word, parameter) in words.iter().zip(derivative.get_param_iter()) {
            arguments.push(match parameter.get_type() {
                BasicTypeEnum::FloatType(ty) => ty.const_float(word.parse()?).into(),
                BasicTypeEnum::IntType(ty) => ty.const_int(word.parse()?, false).into(),
                _ => address(lists.next().ok_or("a pointer takes a list")?.as_mut_ptr()).into(),
            });
        }
        let mut scalars = Vec::new();
        if let Some(result) = builder.build_call(derivative, &arguments, "")?.try_as_basic_value().basic() {
            flatten(context, &builder, result, &mut scalars)?;
        }
        self.returned = vec![0.0; scalars.len()];
        for (place, scalar) in self.returned.iter_mut().zip(scalars) {
            builder.build_store(address(place), builder.build_float_cast(scalar, double, "")?)?;
        }
        builder.build_return(None)?;
        let jit = Jit::new(&self.module, &JitOptions::default())?;
        // The wrapper is unused, takes nothing, and touches only the vectors of `self`.
        unsafe {
            wrapper.delete();
            jit.function::<unsafe extern "C" fn()>("test.run")?();
        }
        Ok(())
    }
}

fn flatten<'ctx>(
    context: &'ctx Context,
    builder: &Builder<'ctx>,
    value: BasicValueEnum<'ctx>,
    scalars: &mut Vec<FloatValue<'ctx>>,
) -> Outcome {
    match value {
        BasicValueEnum::FloatValue(real) => scalars.push(real),
        BasicValueEnum::IntValue(int) => {
            scalars.push(builder.build_signed_int_to_float(int, context.f64_type(), "")?)
        }
        BasicValueEnum::StructValue(whole) => {
            for index in 0..whole.get_type().count_fields() {
                flatten(context, builder, builder.build_extract_value(whole, index, "")?, scalars)?;
            }
        }
        other => return Err(format!("cannot compare a result of type {}", other.get_type()).into()),
    }
    Ok(())
}

fn parse_request(text: &str) -> Option<(&str, Request)> {
    let activity = |word: &str| match word.trim() {
        "const" => Some(Activity::Const),
        "out" => Some(Activity::Active),
        "dup" => Some(Activity::Duplicated),
        "dupnoneed" => Some(Activity::DuplicatedOnly),
        _ => None,
    };
    let (head, tail) = text.split_once("->")?;
    let ((name, rest), mut options) = (head.split_once(' ')?, tail.split(','));
    let (mode, arguments) = rest.trim().strip_suffix(')')?.split_once(" (")?;
    let mode = [("forward", Mode::Forward), ("reverse", Mode::Reverse)].into_iter().find(|(name, _)| *name == mode)?.1;
    let arguments: Vec<_> = arguments.split_terminator(',').map(activity).collect::<Option<_>>()?;
    let mut request = Request::new(mode, arguments, activity(options.next()?)?);
    request.explain = true;
    for option in options {
        match option.trim() {
            "primal" => request.primal_result = true,
            "runtime-activity" => request.runtime_activity = true,
            "strong-zero" => request.strong_zero = true,
            "differentiable" => request.differentiable = true,
            other => request.width = other.strip_prefix("width ")?.parse().ok()?,
        }
    }
    Some((name, request))
}

/// Splits at the spaces outside brackets.
fn words(text: &str) -> Vec<String> {
    text.replace(", ", ",").split_whitespace().map(String::from).collect()
}

fn numbers(text: &str) -> Outcome<Vec<f64>> {
    let words = text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty());
    Ok(words.map(str::parse).collect::<Result<_, _>>()?)
}

fn compare(got: &[f64], want: &[f64]) -> Outcome {
    let close =
        |(got, want): (&f64, &f64)| got == want || want.is_finite() && (got - want).abs() <= 1e-12 * (1.0 + want.abs());
    if got.len() == want.len() && got.iter().zip(want).all(close) { Ok(()) } else { Err(format!("got {got:?}").into()) }
}
