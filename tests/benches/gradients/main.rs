//! What gradients cost: `cargo bench --bench gradients -- --help`. docs/benchmarks.md gives the method.

mod report;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{LowerOptions, Rules, lower_requests, parse_module};
use enzyme_rules_tests::{clang, run};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/kernels");
const KERNELS: [&str; 11] = [
    "attention",
    "chebyshev",
    "closest",
    "gravity",
    "heat",
    "heat_long",
    "kmeans",
    "logistic",
    "recurrent",
    "recursion",
    "reservoir",
];
const FLAGS: [&str; 6] = ["-O3", "-march=native", "-ffast-math", "-fno-finite-math-only", "-fveclib=libmvec", "-w"];
const TOLERANCE: f64 = 1e-8;

/// Times generated gradients against the functions, gradients by hand and Enzyme's.
#[derive(Parser)]
struct Options {
    /// The kernels to run; all if none is named.
    #[arg(value_parser = KERNELS)]
    kernels: Vec<String>,
    /// Enzyme's plugin for `opt` (LLVMEnzyme-22.so). `$OPT` names `opt`, if it is not `opt-22`.
    #[arg(long, value_name = "PLUGIN")]
    enzyme: Option<PathBuf>,
    /// Multiplies the work of each kernel.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=100))]
    scale: u32,
    /// How often the versions are taken in turn.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Writes the plot to this SVG file.
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    peak_kib: f64,
}

struct Row {
    kernel: &'static str,
    function: Cost,
    by_hand: Cost,
    ours: Cost,
    enzyme: Option<Cost>,
}

fn numbers(program: &Path, version: &str, options: &Options) -> Result<Vec<f64>, String> {
    let printed =
        run(Command::new(program).env("OPENBLAS_NUM_THREADS", "1").arg(version).arg(options.scale.to_string()))?;
    printed.split_whitespace().map(|word| word.parse().map_err(|_| format!("unexpected output: {printed}"))).collect()
}

fn lower(input: &Path, output: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let context = Context::create();
    let module = parse_module(&context, &std::fs::read(input)?, "kernel")?;
    lower_requests(&module, &Rules::builtin(), &LowerOptions::default())?;
    Ok(std::fs::write(output, module.write_bitcode_to_memory().as_slice())?)
}

/// Builds a kernel with the plugin, or without one with enzyme-rules, and checks its gradient.
fn build(kernel: &str, plugin: Option<&Path>, folder: &Path, options: &Options) -> Result<PathBuf, String> {
    let program = folder.join(if plugin.is_some() { "enzyme" } else { "ours" });
    let [simplified, lowered] = ["in.bc", "out.bc"].map(|ending| program.with_extension(ending));
    // The first half of a link-time optimisation simplifies, but does not vectorise.
    let mut compile = clang();
    compile.args(FLAGS).args(["-c", "-flto=thin"]).args(plugin.map(|_| "-DENZYME"));
    run(compile.arg(format!("{FOLDER}/{kernel}.c")).arg("-o").arg(&simplified))?;
    match plugin {
        None => lower(&simplified, &lowered).map_err(|error| error.to_string())?,
        Some(plugin) => {
            let mut opt = Command::new(std::env::var_os("OPT").unwrap_or_else(|| "opt-22".into()));
            opt.arg("-load-pass-plugin").arg(plugin).args(["-passes=enzyme", "-enzyme-postopt=1"]);
            run(opt.arg(&simplified).arg("-o").arg(&lowered))?;
        }
    }
    let driver = folder.join("measure.o");
    run(clang().args(["-O2", "-c", &format!("{FOLDER}/measure.c"), "-o"]).arg(&driver))?;
    run(clang()
        .args(FLAGS)
        .args([&lowered, &driver])
        .args(["-Wl,--as-needed", "-lopenblas", "-lmvec", "-lm", "-o"])
        .arg(&program))?;
    match numbers(&program, "check", options)?[..] {
        [error] if error < TOLERANCE => Ok(program),
        ref error => Err(format!("the gradient differs from the one by hand: {error:?}")),
    }
}

fn measure(kernel: &'static str, options: &Options) -> Result<Row, String> {
    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let ours = build(kernel, None, folder.path(), options)?;
    let theirs = options.enzyme.as_deref().map(|plugin| build(kernel, Some(plugin), folder.path(), options));
    let theirs = theirs.and_then(|built| built.inspect_err(|error| eprintln!("{kernel}, with Enzyme: {error}")).ok());
    let mut versions = vec![(&ours, "function"), (&ours, "by_hand"), (&ours, "generated")];
    versions.extend(theirs.iter().map(|program| (program, "generated")));
    let mut costs = vec![Cost { seconds: f64::INFINITY, peak_kib: 0.0 }; versions.len()];
    for _ in 0..options.rounds {
        for (&(program, version), cost) in versions.iter().zip(&mut costs) {
            let [seconds, peak_kib] = numbers(program, version, options)?[..] else { return Err("no figures".into()) };
            *cost = Cost { seconds: cost.seconds.min(seconds), peak_kib: cost.peak_kib.max(peak_kib) };
        }
    }
    Ok(Row { kernel, function: costs[0], by_hand: costs[1], ours: costs[2], enzyme: costs.get(3).copied() })
}

fn main() -> Result<(), String> {
    let (options, start) = (Options::parse(), Instant::now());
    let chosen =
        KERNELS.into_iter().filter(|it| options.kernels.is_empty() || options.kernels.iter().any(|name| name == it));
    let measured = chosen.map(|kernel| measure(kernel, &options).map_err(|error| format!("{kernel}: {error}")));
    let rows: Vec<Row> = measured.collect::<Result<_, _>>()?;
    print!("{}", report::table(&rows));
    eprintln!("measured in {:.0?}", start.elapsed());
    let Some(path) = &options.plot else { return Ok(()) };
    std::fs::write(path, report::plot(&rows)).map_err(|error| format!("{}: {error}", path.display()))
}
