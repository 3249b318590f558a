//! How the time and memory to differentiate grow with the code: `cargo bench --bench scaling`.
//!
//! Each kind of program is generated at two sizes and compiled at `-O0`. A process of its own then
//! lowers its reverse-mode requests, so that peak memory is that run's alone. The sizes take
//! turns, and each figure is a median. Arguments choose kinds by name, `--forward` asks for forward
//! mode, and `-O2` for that level of optimisation.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use enzyme_rules::inkwell::context::Context;
use enzyme_rules::{LowerOptions, Rules, lower_requests, parse_module};
use enzyme_rules_tests::{clang, run};

/// As in the `enzyme-rules` command.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [usize; 2] = [1000, 10_000];
const ROUNDS: usize = 5;
const LOWER: &str = "--lower";

/// `line` gives about ten instructions of simplified code, and is repeated between `open` and `close`.
struct Kind {
    name: &'static str,
    open: &'static str,
    line: fn(usize) -> String,
    close: fn(usize) -> String,
}

const HEAD: &str = "double f(double *x, int n) { double a = x[0], b = x[1];";
const LOOP: &str = "double f(double *x, int n) { double a = x[0], b = x[1]; for (int k = 0; k < n; k++) {";

const KINDS: [Kind; 11] = [
    Kind {
        name: "instructions",
        open: HEAD,
        line: |i| format!("a = a * b + x[{}]; b = b * {i} - a * x[{}];", i % 50, i % 37),
        close: |_| "return a * b; }".into(),
    },
    Kind {
        name: "blocks",
        open: LOOP,
        line: |i| format!("if (a > x[{}]) a = sin(a) * b; else b = cos(b) * a + {i};", i % 50),
        close: |_| "} return a * b; }".into(),
    },
    Kind {
        name: "loops",
        open: HEAD,
        line: |i| format!("for (int k = 0; k < n; k++) a = a * x[k] + {i};"),
        close: |_| "return a; }".into(),
    },
    Kind {
        name: "call depth",
        open: "double g0(double *x, double a) { return a; }",
        line: |i| format!("double g{}(double *x, double a) {{ return g{i}(x, a * x[{}]) * a + {i}; }}", i + 1, i % 50),
        close: |count| format!("{HEAD} return g{count}(x, b); }}"),
    },
    Kind {
        name: "functions",
        open: "",
        line: |i| format!("double g{i}(double *x, double a) {{ return sin(a * x[{}]) * a + {i}; }}", i % 50),
        close: |count| {
            format!("{HEAD} {} return a; }}", (0..count).map(|i| format!("a = g{i}(x, a);")).collect::<String>())
        },
    },
    Kind {
        name: "stores",
        open: HEAD,
        line: |i| format!("x[{}] = x[{}] * x[{i}] + {i};", i + 2, i + 1),
        close: |_| "return a; }".into(),
    },
    Kind {
        name: "cases",
        open: "double f(double *x, int n) { double a = x[0], b = x[1]; for (int k = 0; k < n; k++) switch ((int)x[k]) {",
        line: |i| format!("case {i}: a = sin(a * x[{}]) * b + {i}; break;", i % 50),
        close: |_| "} return a * b; }".into(),
    },
    Kind {
        name: "returns",
        open: HEAD,
        line: |i| format!("a = sin(a) * x[{}]; if (a > {i}) return a * b;", i % 50),
        close: |_| "return a; }".into(),
    },
    Kind {
        name: "loop exits",
        open: LOOP,
        line: |i| format!("a = sin(a) * x[{}]; if (a > {i}) break;", i % 50),
        close: |_| "} return a; }".into(),
    },
    Kind {
        name: "call targets",
        open: "",
        line: |i| format!("double g{i}(double *x, double a) {{ return sin(a * x[{}]) * a + {i}; }}", i % 50),
        close: |count| {
            let targets: String = (0..count).map(|i| format!("g{i}, ")).collect();
            let table = format!("double (*const table[])(double *, double) = {{ {targets} }};");
            format!("{table} {LOOP} a = table[(int)x[k]](x, a); }} return a; }}")
        },
    },
    Kind {
        name: "requests",
        open: "typedef struct { double a, b; } P; static double product(P *p) { return p->a * p->b; }",
        line: |i| match i % 5 {
            0 => format!(
                "double g{i}(P *p) {{ p[1] = p[0]; return sin(product(p)) * {i}; }}
                void d{i}(P *p, P *dp) {{ REQUEST(g{i}, p, dp); }}"
            ),
            _ => String::new(),
        },
        close: |_| format!("{HEAD} return a * b; }}"),
    },
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let [_, flag, path] = &env::args().collect::<Vec<_>>()[..]
        && flag == LOWER
    {
        return lower(Path::new(path));
    }
    let folder = tempfile::tempdir()?;
    println!("{:14}{:>24}{:>28}", "", "seconds: 1x, 10x, ratio", "peak MiB: 1x, 10x, ratio");
    let chosen: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for kind in KINDS.iter().filter(|kind| chosen.is_empty() || chosen.iter().any(|name| name == kind.name)) {
        let inputs = [compile(kind, SIZES[0], folder.path())?, compile(kind, SIZES[1], folder.path())?];
        let mut runs = [Vec::new(), Vec::new()];
        for size in (0..2 * ROUNDS).map(|turn| turn % 2) {
            runs[size].push(measure(&inputs[size])?);
        }
        let [(seconds, memory), (more_seconds, more_memory)] = runs.map(|mut runs| {
            runs.sort_by(|one, other| one.0.total_cmp(&other.0));
            runs[ROUNDS / 2]
        });
        let (slower, larger) = (more_seconds / seconds, more_memory / memory);
        println!(
            "{:14}{seconds:10.2}{more_seconds:7.2}{slower:7.1}{memory:14.0}{more_memory:7.0}{larger:7.1}",
            kind.name
        );
    }
    Ok(())
}

fn compile(kind: &Kind, count: usize, folder: &Path) -> Result<PathBuf, Box<dyn std::error::Error>> {
    let (source, bitcode) = (folder.join("program.c"), folder.join(format!("{count}.bc")));
    let lines: Vec<String> = (0..count).map(kind.line).collect();
    let is_given = |flag: &str| env::args().any(|word| word == flag);
    let marker = if is_given("--forward") { "__enzyme_fwddiff" } else { "__enzyme_autodiff" };
    let level = if is_given("-O2") { "-O2" } else { "-O0" };
    let declarations = format!("#define REQUEST {marker}\ndouble sin(double), cos(double), REQUEST(void *, ...);");
    let request = "void derivative(double *x, double *dx, int n) { REQUEST(f, x, dx, n); }";
    fs::write(&source, [&declarations, kind.open, &lines.join("\n"), &(kind.close)(count), request].join("\n"))?;
    run(clang().args([level, "-c", "-emit-llvm"]).arg(&source).arg("-o").arg(&bitcode))?;
    Ok(bitcode)
}

/// Processor seconds and peak MiB.
fn measure(bitcode: &Path) -> Result<(f64, f64), Box<dyn std::error::Error>> {
    let printed = run(Command::new(env::current_exe()?).arg(LOWER).arg(bitcode))?;
    let (nanoseconds, kibibytes) = printed.trim().split_once(' ').ok_or("no figures")?;
    Ok((nanoseconds.parse::<f64>()? / 1e9, kibibytes.parse::<f64>()? / 1024.0))
}

fn lower(path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let on_processor =
        || -> Option<u64> { fs::read_to_string("/proc/thread-self/schedstat").ok()?.split(' ').next()?.parse().ok() };
    let (context, rules) = (Context::create(), Rules::builtin());
    let module = parse_module(&context, &fs::read(path)?, "program.bc")?;
    let before = on_processor();
    lower_requests(&module, &rules, &LowerOptions::default())?;
    let (after, before) = on_processor().zip(before).ok_or("this needs Linux's /proc")?;
    let status = fs::read_to_string("/proc/self/status")?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next())
        .ok_or("no peak memory")?;
    println!("{} {peak}", after - before);
    Ok(())
}
