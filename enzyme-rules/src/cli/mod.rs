//! The command line.

mod cache;
mod cc;
mod check;
mod diff;
mod listing;
mod opt;
mod plugin;
mod prototype;
mod subject;
mod switches;
mod terminal;

use std::ffi::OsString;
use std::fmt::Display;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::terminal::show;
use crate::compiler::{HEADER, Language, Stopped, on_deep_stack};
use crate::{Error, Rules};

const EXAMPLES: &str = "\
Examples:
  enzyme-rules cc -O2 fit.c -lm -o fit               compile a program that calls __enzyme_autodiff
  make CC='enzyme-rules cc' CFLAGS='-O2 -flto'       the same for a project of several files
  enzyme-rules check loss.c --function loss          compare a gradient with finite differences
  enzyme-rules diff loss.c --function loss -o loss.o --header loss.h
  clang-22 -O2 -fpass-plugin=\"$(enzyme-rules plugin)\" fit.c -lm -o fit
  enzyme-rules opt fit.ll -o fit.diff.ll
  enzyme-rules rules gemm";

const COMPILER_HELP: &str = "\
The arguments go to clang 22 or flang 22, which CLANG and FLANG may name. C and C++ can include <enzyme_rules.h>.
With -flto, derivatives are made when the program is linked, and reach into other files and static libraries.
These are ours: --enzyme-explain, --enzyme-runtime-activity, --enzyme-strong-zero, --enzyme-nan-check,
--enzyme-deferred-errors and --enzyme-strict-math. `enzyme-rules opt --help` describes them.

Examples:
  enzyme-rules cc -O2 fit.c -lm -o fit
  enzyme-rules c++ -O2 -flto main.cpp model.cpp -o fit
  CC='enzyme-rules cc' CXX='enzyme-rules c++' FC='enzyme-rules fc' cmake -B build";

const DIFF_EXAMPLES: &str = "\
Examples:
  enzyme-rules diff loss.c --function loss --const data -o loss.o --header loss_gradient.h
  enzyme-rules diff model.f90 --function energy --mode forward --header -
  enzyme-rules diff model.cpp --function physics::energy --name force -o model.o -- -std=c++20 -Iinclude";

const CHECK_EXAMPLES: &str = "\
Each array is as long as the function needs. The status is 1 if a derivative is wrong.

Examples:
  enzyme-rules check loss.c --function loss
  enzyme-rules check loss.c --function loss --const data --at n=1000 --at weights=-1..1 -- -lopenblas";

const PLUGIN_EXAMPLES: &str = "\
Building it needs clang 22 and LLVM's headers (llvm-22-dev). The plugin runs this command, or the one in ENZYME_RULES.

Examples:
  clang-22 -O2 -fpass-plugin=\"$(enzyme-rules plugin)\" fit.c -lm -o fit
  opt-22 -load-pass-plugin=\"$(enzyme-rules plugin)\" -passes=enzyme fit.ll -S -o fit.diff.ll
  enzyme-rules plugin -o LLVMEnzyme-22.so";

const OPT_EXAMPLES: &str = "\
Example:
  clang-22 -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -S -emit-llvm fit.c -o fit.ll
  enzyme-rules opt fit.ll -o fit.diff.ll
  clang-22 -O2 fit.diff.ll -lm -o fit";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  source <(enzyme-rules completions bash)
  enzyme-rules completions fish > ~/.config/fish/completions/enzyme-rules.fish";

/// Automatic differentiation for C, C++, Fortran and LLVM IR
#[derive(Parser)]
#[command(name = "enzyme-rules", after_help = EXAMPLES, arg_required_else_help = true, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// Print the version, and the LLVM in use
    #[arg(short = 'V', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Compile or link C as clang does, with derivatives in place of requests such as __enzyme_autodiff
    #[command(after_help = COMPILER_HELP)]
    Cc(cc::Options),
    /// The same for C++
    #[command(name = "c++", after_help = COMPILER_HELP)]
    Cpp(cc::Options),
    /// The same for Fortran, as flang does
    #[command(after_help = COMPILER_HELP)]
    Fc(cc::Options),
    /// Add a named derivative of a function that has no request, and write its C prototype
    #[command(after_help = DIFF_EXAMPLES)]
    Diff(diff::Options),
    /// Compare a function's derivatives with finite differences, and time them
    #[command(after_help = CHECK_EXAMPLES)]
    Check(check::Options),
    /// Build the pass plugin for clang and opt, unless that has been done, and print its path
    #[command(after_help = PLUGIN_EXAMPLES)]
    Plugin(plugin::Options),
    /// Put derivatives in place of the requests in a module of LLVM IR
    #[command(after_help = OPT_EXAMPLES)]
    Opt(opt::Options),
    /// Print enzyme_rules.h, which declares the requests and markers for C and C++
    #[command(after_help = "Example:\n  enzyme-rules header > enzyme_rules.h")]
    Header,
    /// List the rules with their symbols and formulas
    #[command(after_help = "Examples:\n  enzyme-rules rules\n  enzyme-rules rules cblas_dgemm")]
    Rules {
        /// Show only the rules with this name or symbol, in full
        name: Option<String>,
    },
    /// Print a script with which a shell completes our arguments
    #[command(after_help = COMPLETION_EXAMPLES)]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

/// How a command has failed.
enum Failure {
    Messages(Vec<String>),
    /// Another program has explained, and ended with this status.
    Status(u8),
}

impl Failure {
    fn new(message: impl Display) -> Failure {
        Failure::Messages(vec![message.to_string()])
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Messages(error.diagnostics().iter().map(ToString::to_string).collect())
    }
}

impl From<Stopped> for Failure {
    fn from(stopped: Stopped) -> Failure {
        match stopped {
            Stopped::Derivative(error) => error.into(),
            Stopped::Tool(_, status) if let Some(code @ 1..=255) = status.code() => Failure::Status(code as u8),
            other => Failure::new(other),
        }
    }
}

/// Runs the `enzyme-rules` command line, on this process's arguments, with a set of rules.
///
/// The status is 0 on success, 1 after an error, and 2 if the arguments are wrong.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     enzyme_rules::cli(enzyme_rules::Rules::builtin())
/// }
/// ```
pub fn cli(rules: Rules) -> ExitCode {
    let arguments = parse(std::env::args_os().collect());
    match on_deep_stack(|| run(arguments, &rules)).unwrap_or_else(|stopped| Err(stopped.into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Status(status)) => ExitCode::from(status),
        Err(Failure::Messages(messages)) => {
            messages.iter().for_each(terminal::error);
            ExitCode::FAILURE
        }
    }
}

/// A compiler's arguments bypass clap, which would take `--` and `--help` among them for its own.
fn parse(words: Vec<OsString>) -> Arguments {
    let compiler = match words.get(1).and_then(|word| word.to_str()) {
        _ if matches!(&words[..], [_, _, only] if only == "--help" || only == "-h") => None,
        Some("cc") => Some(Command::Cc as fn(cc::Options) -> Command),
        Some("c++") => Some(Command::Cpp as _),
        Some("fc") => Some(Command::Fc as _),
        _ => None,
    };
    match compiler {
        Some(command) => {
            Arguments { version: false, command: Some(command(cc::Options { arguments: words[2..].into() })) }
        }
        None => Arguments::parse_from(words),
    }
}

fn run(arguments: Arguments, rules: &Rules) -> Result<(), Failure> {
    match arguments.command {
        Some(Command::Cc(options)) => cc::run(Language::C, &options.arguments, rules),
        Some(Command::Cpp(options)) => cc::run(Language::Cpp, &options.arguments, rules),
        Some(Command::Fc(options)) => cc::run(Language::Fortran, &options.arguments, rules),
        Some(Command::Diff(options)) => diff::run(&options, rules),
        Some(Command::Check(options)) => check::run(&options, rules),
        Some(Command::Plugin(options)) => plugin::run(&options),
        Some(Command::Opt(options)) => opt::run(&options, rules),
        Some(Command::Header) => show(HEADER),
        Some(Command::Rules { name }) => show(listing::describe(rules, name.as_deref())?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "enzyme-rules", &mut script);
            // For bash, clap_complete spells the hyphen of our name in two ways that then do not match.
            show(String::from_utf8_lossy(&script).replace("enzyme__subcmd__rules", "enzyme__rules"))
        }
        None if arguments.version => {
            show(format!("enzyme-rules {}\n", env!("CARGO_PKG_VERSION")))?;
            show(format!("{}\n", crate::load_llvm()?))
        }
        None => show(Arguments::command().render_help().to_string()),
    }
}
