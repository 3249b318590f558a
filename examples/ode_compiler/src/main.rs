//! Compiles a list of chemical reactions to an ODE with inkwell, differentiates it, and solves it in inkwell's JIT.
//!
//! The problem is Robertson's. It is stiff, so the solver is implicit and needs the Jacobian.

use std::array::from_fn;
use std::error::Error;

use enzyme_rules::Activity::{Const, Duplicated};
use enzyme_rules::{Mode, Request, Rules, differentiate};
use inkwell::builder::BuilderError;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::values::FunctionValue;
use inkwell::{AddressSpace, OptimizationLevel};

const SPECIES: usize = 3;
type State = [f64; SPECIES];
/// Both derivatives of `void rates(const double *y, double *out)` take a shadow after each pointer.
type Derivative = unsafe extern "C" fn(*const State, *mut State, *mut State, *mut State);

struct Reaction {
    constant: f64,
    reactants: &'static [usize],
    change: State,
}

const REACTIONS: [Reaction; 3] = [
    Reaction { constant: 0.04, reactants: &[0], change: [-1.0, 1.0, 0.0] },
    Reaction { constant: 3e7, reactants: &[1, 1], change: [0.0, -1.0, 1.0] },
    Reaction { constant: 1e4, reactants: &[1, 2], change: [1.0, -1.0, 0.0] },
];

/// The solution at t = 40, from y = (1, 0, 0).
const KNOWN: State = [0.715_827_1, 9.185_535e-6, 0.284_163_7];

fn compile<'ctx>(context: &'ctx Context, module: &Module<'ctx>) -> Result<FunctionValue<'ctx>, BuilderError> {
    let (real, pointer) = (context.f64_type(), context.ptr_type(AddressSpace::default()));
    let state = real.array_type(SPECIES as u32);
    let function = module.add_function("rates", context.void_type().fn_type(&[pointer.into(); 2], false), None);
    let [y, out] = from_fn(|index| function.get_params()[index].into_pointer_value());
    let b = context.create_builder();
    b.position_at_end(context.append_basic_block(function, "entry"));

    let y = b.build_load(state, y, "y")?.into_array_value();
    let mut sums = [real.const_zero(); SPECIES];
    for reaction in &REACTIONS {
        let mut rate = real.const_float(reaction.constant);
        for &species in reaction.reactants {
            let amount = b.build_extract_value(y, species as u32, "amount")?.into_float_value();
            rate = b.build_float_mul(rate, amount, "rate")?;
        }
        for (sum, change) in sums.iter_mut().zip(reaction.change) {
            *sum = b.build_float_add(*sum, b.build_float_mul(rate, real.const_float(change), "term")?, "sum")?;
        }
    }
    let mut rates = state.get_poison();
    for (sum, species) in sums.into_iter().zip(0..) {
        rates = b.build_insert_value(rates, sum, species, "rates")?.into_array_value();
    }
    b.build_store(out, rates)?;
    b.build_return(None)?;
    Ok(function)
}

fn unit(index: usize) -> State {
    from_fn(|other| f64::from(other == index))
}

/// Solves a system that is given by its columns, by Cramer's rule.
fn solve(columns: [State; SPECIES], right: State) -> State {
    let determinant = |[a, b, c]: [State; SPECIES]| -> f64 {
        (0..3).map(|i| a[i] * (b[(i + 1) % 3] * c[(i + 2) % 3] - b[(i + 2) % 3] * c[(i + 1) % 3])).sum()
    };
    from_fn(|k| determinant(from_fn(|j| if j == k { right } else { columns[j] })) / determinant(columns))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", enzyme_rules::load_llvm()?);
    let context = Context::create();
    let module = context.create_module("robertson");
    let rates = compile(&context, &module)?;
    for (mode, name) in [(Mode::Forward, "forward"), (Mode::Reverse, "reverse")] {
        let request = Request::new(mode, [Duplicated, Duplicated], Const);
        differentiate(&module, rates, &request, &Rules::builtin())?.function.as_global_value().set_name(name);
    }

    let engine = module.create_jit_execution_engine(OptimizationLevel::Default).map_err(|error| error.to_string())?;
    // The requests above give both functions this signature, and they touch only the four arrays.
    let (forward, reverse) =
        unsafe { (engine.get_function::<Derivative>("forward")?, engine.get_function::<Derivative>("reverse")?) };
    let rates_and_column = |y: &State, index| {
        let (mut rates, mut column) = ([0.0; SPECIES], [0.0; SPECIES]);
        unsafe { forward.call(y, &mut unit(index), &mut rates, &mut column) };
        (rates, column)
    };

    // The implicit midpoint rule, with steps that grow, and Newton's method for the midpoint.
    let (mut y, steps) = (unit(0), 2000);
    let time = |step: u32| 40.0 * (f64::from(step) / f64::from(steps)).powi(3);
    for step in 0..steps {
        let (half, mut middle) = ((time(step + 1) - time(step)) / 2.0, y);
        for _ in 0..4 {
            let evaluations: [_; SPECIES] = from_fn(|index| rates_and_column(&middle, index));
            let matrix = from_fn(|j| from_fn(|i| unit(j)[i] - half * evaluations[j].1[i]));
            let correction = solve(matrix, from_fn(|i| y[i] + half * evaluations[0].0[i] - middle[i]));
            middle = from_fn(|i| middle[i] + correction[i]);
        }
        y = from_fn(|i| 2.0 * middle[i] - y[i]);
    }
    println!("y(40)  {y:.6?}\nknown  {KNOWN:.6?}");
    assert!(y.iter().zip(KNOWN).all(|(found, known)| (found / known - 1.0).abs() < 1e-5));

    // Reverse mode gives the Jacobian by rows, as an adjoint solver needs it.
    let mut row = [0.0; SPECIES];
    unsafe { reverse.call(&y, &mut row, &mut [0.0; SPECIES], &mut unit(1)) };
    let by_columns: State = from_fn(|index| rates_and_column(&y, index).1[1]);
    println!("second row of the Jacobian: reverse {row:.4?}, forward {by_columns:.4?}");
    assert!(row.iter().zip(by_columns).all(|(one, other)| (one / other - 1.0).abs() < 1e-12));
    Ok(())
}
