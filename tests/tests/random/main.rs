//! Random programs, whose derivatives are compared with those of the same source on dual numbers.
//!
//! `RANDOM_SEEDS=1000..20000` chooses other seeds. One seed, as in `RANDOM_SEEDS=1234`, replays
//! that program, and if it fails prints it cut down to what still fails. `RANDOM_QUICK=1` leaves the
//! derivatives unoptimised, which halves the time.

mod generator;
mod tree;

use std::ops::Range;
use std::process::ExitCode;

use enzyme_rules::Rules;
use enzyme_rules_tests::{Level, Program, clang, run};
use libtest_mimic::{Arguments, Trial};

use crate::tree::Node;

const SEEDS: Range<u64> = 0..240;
/// From this seed on, programs are built around the loops that the planner has special shapes for.
const FIRST_SHAPED: u64 = 1_000_000;
const SHAPED_SEEDS: Range<u64> = FIRST_SHAPED..FIRST_SHAPED + 80;
/// Each batch of those must have a loop of each shape, and one that only looks as if it could have.
const SHAPES: [&str; 5] = ["fused:", "replayed: the", "checkpoints:", "in ascending order", "not replayed, because"];
/// Programs share a module, because starting the compiler costs more than compiling one.
const BATCH: u64 = 20;

const SUBJECT_HEAD: &str = "\
// flags: -w -ffp-contract=off
// may warn: the memory budget does not hold
typedef double real;
typedef float single;
static single narrowed(real x) { return x; }
double sin(double), cos(double), exp(double), sqrt(double), tanh(double), fmax(double, double), fmin(double, double);
double __enzyme_autodiff(void *, ...), __enzyme_fwddiff(void *, ...);
typedef struct { void *tape; double value; } Recorded;
Recorded __enzyme_augmentfwd(void *, ...);
extern int enzyme_checkpoint, enzyme_nofree, enzyme_const, enzyme_dupv, enzyme_width, enzyme_primal_return;
double point[25], shadows[3][25], data[12];
int length = 8;
";
const PRELUDE: &str = include_str!("prelude.h");

fn generate(seed: u64) -> Node {
    if seed < FIRST_SHAPED { generator::generate(seed) } else { generator::shapes::generate(seed) }
}

/// A budget forces replay or checkpoints wherever they are legal.
fn budget(seed: u64) -> &'static str {
    ["", "enzyme_checkpoint, 0, ", "", "enzyme_checkpoint, 10000, "][(seed % 4) as usize]
}

fn level(seed: u64) -> Level {
    [Level::O0, Level::O2, Level::O0, Level::Debug][(seed / BATCH % 4) as usize]
}

fn lanes(seed: u64) -> usize {
    if seed % 7 == 3 { 3 } else { 1 }
}

/// Where `y` begins: mostly after `x`, but the two may overlap or be the same.
fn y_offset(seed: u64) -> usize {
    [12, 0, 12, 12, 3][(seed % 5) as usize]
}

fn is_nested(seed: u64) -> bool {
    seed % 3 == 1
}

fn is_split(seed: u64) -> bool {
    seed % 3 == 2
}

/// The tape is used twice, while the arguments hold NaNs.
fn split_request(seed: u64) -> String {
    let (lanes, offset) = (lanes(seed), y_offset(seed));
    let arguments = format!(
        "f{seed}, enzyme_width, {lanes}, enzyme_dupv, 200, point, shadows[0], enzyme_dupv, 200, point + {offset}, shadows[0] + {offset},
        enzyme_const, data, s, length"
    );
    let seeds = "1.0, ".repeat(lanes);
    format!(
        "struct Lanes{seed} {{ double of[{lanes}]; }} __enzyme_reverse{seed}(void *, ...);
void split{seed}(void) {{
    double s = point[24], saved[25 + 12 + 75];
    Recorded recorded = __enzyme_augmentfwd({arguments});
    point[24] = recorded.value;
    __builtin_memcpy(saved, point, 200), __builtin_memcpy(saved + 25, data, 96), __builtin_memcpy(saved + 37, shadows, 600);
    __builtin_memset(point, 255, 200), __builtin_memset(data, 255, 96);
    __enzyme_reverse{seed}({arguments}, enzyme_nofree, {seeds}recorded.tape);
    __builtin_memcpy(shadows, saved + 37, 600);
    struct Lanes{seed} r = __enzyme_reverse{seed}({arguments}, {seeds}recorded.tape);
    __builtin_memcpy(point, saved, 200), __builtin_memcpy(data, saved + 25, 96);
    for (int lane = 0; lane < {lanes}; lane++) shadows[lane][24] = r.of[lane];
}}\n"
    )
}

/// Half of these programs have a split gradient too, whose tape is then the same.
fn is_split_forward(seed: u64) -> bool {
    matches!(seed % 12, 0 | 2 | 3 | 5)
}

fn split_forward_request(seed: u64) -> String {
    let (lanes, offset) = (lanes(seed), y_offset(seed));
    let arguments = format!(
        "f{seed}, enzyme_width, {lanes}, enzyme_dupv, 200, point, shadows[0], enzyme_dupv, 200, point + {offset}, shadows[0] + {offset},
        enzyme_const, data, s"
    );
    let tangents: String = (0..lanes).map(|lane| format!("shadows[{lane}][24], ")).collect();
    format!(
        "struct Tangents{seed} {{ double of[{lanes}]; }} __enzyme_fwdsplit{seed}(void *, ...);
void halves{seed}(void) {{
    double s = point[24], saved[25 + 12 + 75];
    __builtin_memcpy(saved + 37, shadows, 600);
    Recorded recorded = __enzyme_augmentfwd({arguments}, length);
    point[24] = recorded.value;
    __builtin_memcpy(saved, point, 200), __builtin_memcpy(saved + 25, data, 96);
    __builtin_memset(point, 255, 200), __builtin_memset(data, 255, 96);
    __enzyme_fwdsplit{seed}({arguments}, {tangents}length, enzyme_nofree, recorded.tape);
    __builtin_memcpy(shadows, saved + 37, 600);
    struct Tangents{seed} r = __enzyme_fwdsplit{seed}({arguments}, {tangents}length, recorded.tape);
    __builtin_memcpy(point, saved, 200), __builtin_memcpy(data, saved + 25, 96);
    for (int lane = 0; lane < {lanes}; lane++) shadows[lane][24] = r.of[lane];
}}\n"
    )
}

fn nested_request(seed: u64) -> String {
    let offset = y_offset(seed);
    format!(
        "static void gradient{seed}(double *z, double *dz, const double *c, int n) {{
    dz[24] = __enzyme_autodiff(f{seed}, z, dz, z + {offset}, dz + {offset}, enzyme_const, c, z[24], n);
}}
void nested{seed}(void) {{
    __enzyme_fwddiff(gradient{seed}, point, shadows[1], shadows[0], shadows[2], enzyme_const, data, length);
}}\n"
    )
}

fn requests(seed: u64) -> String {
    let (lanes, offset, budget) = (lanes(seed), y_offset(seed), budget(seed));
    let tangents: String = (0..lanes).map(|lane| format!("shadows[{lane}][24], ")).collect();
    let request = |name: &str, entry: &str, tangents: &str| {
        format!(
            "Result{seed} __enzyme_{entry}{seed}(void *, ...);
void {name}{seed}(void) {{
    Result{seed} r = __enzyme_{entry}{seed}(f{seed}, {budget}enzyme_width, {lanes}, enzyme_primal_return, enzyme_dupv, 200, point, shadows[0],
        enzyme_dupv, 200, point + {offset}, shadows[0] + {offset}, enzyme_const, data, point[24], {tangents}length);
    point[24] = r.value;
    for (int lane = 0; lane < {lanes}; lane++) shadows[lane][24] = r.lanes[lane];
}}\n"
        )
    };
    let result = format!("typedef struct {{ double value, lanes[{lanes}]; }} Result{seed};\n");
    let nested = if is_nested(seed) { nested_request(seed) } else { String::new() };
    let split = if is_split(seed) { split_request(seed) } else { String::new() };
    let halves = if is_split_forward(seed) { split_forward_request(seed) } else { String::new() };
    [result, request("forward", "fwddiff", &tangents), request("reverse", "autodiff", ""), nested, split, halves]
        .concat()
}

fn subject(programs: &[(u64, Node)]) -> String {
    let functions: String = programs.iter().map(|(seed, program)| program.render(0) + &requests(*seed)).collect();
    let order = if programs[0].0 / BATCH % 3 == 1 { "#define REFERENCE_FIRST\n" } else { "" };
    let link = if std::env::var_os("RANDOM_QUICK").is_some() { "// libs: -O0\n" } else { "" };
    let is_usual = programs.len() == BATCH as usize && SHAPED_SEEDS.contains(&programs[0].0);
    let shapes: String = SHAPES.iter().filter(|_| is_usual).map(|shape| format!("// plan: {shape}\n")).collect();
    format!("{shapes}{link}{SUBJECT_HEAD}{order}{PRELUDE}{functions}")
}

fn reference(programs: &[(u64, Node)]) -> String {
    let (mut functions, mut checks) = (String::new(), String::new());
    for &(seed, ref program) in programs {
        functions += &format!(
            "{}extern \"C\" void forward{seed}(), reverse{seed}(), split{seed}(), halves{seed}(), nested{seed}();\n",
            program.render(0)
        );
        let nested = if is_nested(seed) { format!("nested{seed}") } else { "0".into() };
        let split = if is_split(seed) { format!("split{seed}") } else { "0".into() };
        let halves = if is_split_forward(seed) { format!("halves{seed}") } else { "0".into() };
        let (lanes, offset) = (lanes(seed), y_offset(seed));
        checks += &format!(
            "if (!check(f{seed}, forward{seed}, reverse{seed}, {split}, {halves}, {nested}, {lanes}, {offset})) return 1;\n"
        );
    }
    format!("{}{PRELUDE}{functions}int main() {{\n{checks}}}\n", include_str!("oracle.h"))
}

/// How many programs were tame enough to compare. The outer error means that they are no valid C++.
fn attempt(programs: &[(u64, Node)]) -> Result<Result<usize, String>, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let (source, object) = (folder.path().join("reference.cpp"), folder.path().join("reference.o"));
    std::fs::write(&source, reference(programs)).map_err(|error| error.to_string())?;
    let flags = ["-c", "-std=c++17", "-fno-exceptions", "-ffp-contract=off", "-Wno-everything"];
    run(clang().args(flags).arg(&source).arg("-o").arg(&object))?;
    let program = Program::from_c(&subject(programs)).linked_with(&object);
    let check = std::panic::AssertUnwindSafe(|| program.check(level(programs[0].0), &Rules::builtin()));
    let printed = std::panic::catch_unwind(check).unwrap_or_else(|_| Err("the lowering panicked".into()));
    Ok(printed.map(|printed| printed.matches("compared").count()))
}

fn check_batch(seeds: Range<u64>) -> Result<(), String> {
    let programs: Vec<_> = seeds.map(|seed| (seed, generate(seed))).collect();
    let together = match attempt(&programs)? {
        Ok(compared) if 2 * compared >= programs.len() => return Ok(()),
        Ok(compared) => return Err(format!("only {compared} programs were tame enough to compare")),
        Err(failure) => failure,
    };
    Err(blame(&programs, together))
}

/// Finds by halving the programs that fail on their own.
fn blame(programs: &[(u64, Node)], failure: String) -> String {
    if let [(seed, _)] = programs {
        return format!("RANDOM_SEEDS={seed}: {}\n", failure.trim_end());
    }
    let halves = programs.chunks(programs.len().div_ceil(2));
    let report: String = halves.filter_map(|half| Some(blame(half, attempt(half).flatten().err()?))).collect();
    if report.is_empty() { failure } else { report }
}

fn replay(seed: u64) -> Result<(), String> {
    let program = generate(seed);
    let failure = |program: &Node| attempt(&[(seed, program.clone())]).map(Result::err);
    let Some(first) = failure(&program)? else { return Ok(()) };
    // A cut must keep the kind of failure, which its first words tell.
    let kind = |failure: &str| failure.split_whitespace().take(2).map(|word| word.replace(char::is_numeric, "")).last();
    let small = program.reduced(|cut| failure(cut).is_ok_and(|now| now.is_some_and(|now| kind(&now) == kind(&first))));
    let message = failure(&small)?.unwrap_or(first);
    Err(format!("{}\nat {:?}: {message}", subject(&[(seed, small)]), level(seed)))
}

fn main() -> ExitCode {
    let chosen = std::env::var("RANDOM_SEEDS").unwrap_or_else(|_| format!("{SEEDS:?},{SHAPED_SEEDS:?}"));
    let number = |text: &str| text.parse::<u64>().expect("RANDOM_SEEDS is a number, or two with `..` between them");
    let trials_of = |chosen: &str| match chosen.split_once("..").map(|(first, end)| (number(first), number(end))) {
        Some((first, end)) => (first / BATCH..end.div_ceil(BATCH))
            .map(|batch| (batch * BATCH).max(first)..(batch * BATCH + BATCH).min(end))
            .map(|seeds| Trial::test(format!("seeds {seeds:?}"), move || Ok(check_batch(seeds)?)))
            .collect(),
        None => {
            let seed = number(chosen);
            vec![Trial::test(format!("seed {seed}"), move || Ok(replay(seed)?))]
        }
    };
    libtest_mimic::run(&Arguments::from_args(), chosen.split(',').flat_map(trials_of).collect()).exit_code()
}
