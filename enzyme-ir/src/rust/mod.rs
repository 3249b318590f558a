//! Differentiating a Rust crate that rustc is about to compile.
//!
//! The input is the unoptimised IR of the whole crate, in which each derivative is a request behind an
//! exported entry. The output is assembly that defines the entries and nothing else that can be seen. It has
//! private copies of the crate's functions, and shares the allocator, panics and statics with the program.

mod assembly;
pub(crate) mod fixed;
mod imports;
mod rlib;
mod statics;

use rustc_hash::FxHashMap;

pub use self::imports::Missing;
pub use self::rlib::Rlib;
use crate::analysis::program::rule_symbol;
use crate::analysis::{Analysis, Findings, externals};
use crate::error::{Diagnostic, Error, Problem};
use crate::interface::{LowerOptions, lower_requests};
use crate::llvm::{Attribute, Function, Module, Place, Value};
use crate::pinning::Pinned;
use crate::prepare::{has_rule, marks};
use crate::rule::Rules;

/// The names by which the macros' expansions speak to us.
const ENTRY: &str = "enzyme_rules_entry_";
const ANNOUNCE: &str = "enzyme_rules_announce";
const ANY_INDEX: &str = "enzyme_rules_any_index";
const HINTS: [&str; 3] = ["__enzyme_double", "__enzyme_float", "__enzyme_integer"];

/// What the entries of a crate can reach.
pub struct RustCrate<'a, 'ctx> {
    module: inkwell::module::Module<'ctx>,
    rules: &'a Rules,
    /// The names that `crate` stands for in a rule's symbol.
    own_names: &'a [String],
    /// The paths within the crate of the statics that are shared by name, by their symbols.
    paths: FxHashMap<String, String>,
    /// The functions of libraries that are left as calls, each with the private static that it uses.
    stateful: FxHashMap<String, String>,
}

/// A diagnostic, and the number of the derivative that it is about.
pub type Remark = (Option<u64>, Diagnostic);

/// The derivatives of a crate.
pub struct Compiled {
    /// For `global_asm!`.
    pub assembly: String,
    /// What it refers to in Rust code.
    pub externals: Vec<External>,
    /// The number of each derivative, and the digest of its types.
    pub layouts: Vec<(u64, u64)>,
    /// What is allowed, but probably not meant.
    pub warnings: Vec<Remark>,
    /// If the options asked for them.
    pub plans: Vec<String>,
}

/// A symbol that the compiler must be told to keep.
pub enum External {
    /// A function, by its symbol.
    Function(String),
    /// A static or a thread-local variable, by its symbol.
    Variable(String),
    /// A static of the crate, by its path from the root.
    Own(String),
}

/// What an expansion says about its request.
struct Announcement {
    id: u64,
    layout: u64,
    /// The note with which the core will place a diagnostic of that request.
    note: Option<String>,
}

fn entries(module: Module) -> impl Iterator<Item = (Function, u64)> {
    module.functions().filter(|function| function.has_body()).filter_map(|function| {
        let id = function.name().strip_prefix(ENTRY)?.rsplit_once('_')?.1.parse().ok()?;
        Some((function, id))
    })
}

fn calls_of(module: Module, name: &str) -> Vec<Value> {
    module
        .function(name)
        .into_iter()
        .flat_map(|function| function.value().users())
        .filter(|user| user.is_call())
        .collect()
}

impl RustCrate<'_, '_> {
    /// Bytes that change whenever the derivatives may.
    pub fn fingerprint(&self) -> Vec<u8> {
        let copy = self.module.clone();
        Module::from_inkwell(&copy).strip_debug_info();
        copy.write_bitcode_to_memory().as_slice().to_vec()
    }

    /// `key` makes the local labels differ from those of every other crate.
    pub fn differentiate(&self, options: &LowerOptions, is_release: bool, key: &str) -> Result<Compiled, Vec<Remark>> {
        let copy = self.module.clone();
        let module = Module::from_inkwell(&copy);
        let alone = |diagnostic| vec![(None, diagnostic)];
        let mut refused = imports::private_statics(module);
        let machine = assembly::machine(module).map_err(alone)?;
        let pinned = self.pin(module);
        assembly::optimise(&copy, "thinlto-pre-link<O2>", &machine);
        let compared = statics::compared_copies(module);
        refused.extend(compared.into_iter().map(|(id, diagnostic)| (id, self.in_terms_of_rust(diagnostic))));
        if !refused.is_empty() {
            return Err(refused);
        }
        let announcements = take_announcements(module);
        let ids: Vec<u64> = entries(module).map(|(_, id)| id).collect();
        let assign = |diagnostic: Diagnostic| {
            let is_about =
                |each: &&Announcement| each.note.as_ref().is_some_and(|note| diagnostic.notes.contains(note));
            let id = announcements.iter().filter(is_about).map(|each| each.id).find(|id| ids.contains(id));
            (id, self.in_terms_of_rust(diagnostic))
        };
        let lowered = lower_requests(&copy, self.rules, options)
            .map_err(|Error(errors)| errors.into_iter().map(assign).collect::<Vec<_>>())?;
        pinned.release(&copy);
        remove_scaffolding(module).map_err(alone)?;
        assembly::isolate(module, key);
        assembly::optimise(&copy, if is_release { "default<O3>" } else { "default<O2>" }, &machine);
        let classify = |symbol: Value| match symbol.as_function() {
            Some(function) => External::Function(function.name()),
            None => {
                self.paths.get(&symbol.name()).cloned().map_or_else(|| External::Variable(symbol.name()), External::Own)
            }
        };
        Ok(Compiled {
            externals: assembly::externals(module).into_iter().map(classify).collect(),
            assembly: assembly::write(&copy, &machine, key).map_err(alone)?,
            layouts: announcements
                .iter()
                .filter(|each| ids.contains(&each.id))
                .map(|each| (each.id, each.layout))
                .collect(),
            warnings: lowered.warnings.into_iter().map(assign).collect(),
            plans: lowered.plans,
        })
    }

    fn is_understood(&self, function: Function) -> bool {
        has_rule(self.rules, function) || externals::look_up(self.rules, function).is_some()
    }

    /// Keeps the optimiser from dissolving what has a rule, and from being hindered by the hints.
    fn pin(&self, module: Module) -> Pinned {
        let is_kept = |&function: &Function| function.has_body() && self.is_understood(function);
        let kept: Vec<_> = module.functions().filter(is_kept).collect();
        kept.iter().for_each(|function| function.make_external());
        let pinned = Pinned::of(kept.into_iter().map(Function::value));
        // Two panics or prints that became one call would tie together the types of all that they format.
        let is_opaque =
            |function: &Function| !function.has_body() || function.value().has_attribute(Place::Function, "noreturn");
        for function in module.functions().filter(|function| is_opaque(function) && function.intrinsic_name().is_none())
        {
            function.value().mark(Place::Function, &["nomerge"]);
        }
        let touch = |function: Function, effects| {
            function.value().mark(Place::Function, &["nounwind", "willreturn"]);
            function.value().add_attribute(Place::Function, Attribute::new(module, "memory", effects));
        };
        const OWN_MEMORY: u64 = 0b1100;
        const READS_ARGUMENTS: u64 = 0b01;
        for hint in HINTS.into_iter().filter_map(|name| module.function(name)) {
            touch(hint, OWN_MEMORY | READS_ARGUMENTS);
            hint.value().mark(Place::Parameter(0), &["readonly", "captures"]);
        }
        module.function(ANNOUNCE).into_iter().for_each(|function| touch(function, OWN_MEMORY));
        if let Some(function) = module.function(ANY_INDEX) {
            touch(function, 0);
            marks::make_inactive(function);
        }
        pinned
    }

    /// Drops the frames of the standard library and of the expansion, and the advice that is meant for C.
    fn in_terms_of_rust(&self, mut diagnostic: Diagnostic) -> Diagnostic {
        let request = diagnostic.notes.iter().position(|note| note.starts_with("requested in "));
        let closure =
            request.and_then(|at| Some(format!("`{}::{{{{closure}}}}`", diagnostic.notes[at].split('`').nth(1)?)));
        diagnostic.notes.truncate(request.unwrap_or(usize::MAX));
        let is_noise = |note: &str| {
            let is_library =
                note.starts_with("called from ") && (note.contains(" at library/") || note.contains("/rust/library/"));
            is_library
                || note.ends_with(" more calls)")
                || closure.as_ref().is_some_and(|closure| note.contains(closure))
        };
        diagnostic.notes.retain(|note| !is_noise(note));
        let culprit = diagnostic.message.split('`').nth(1).and_then(|name| self.stateful.get(name));
        diagnostic
            .notes
            .extend(culprit.map(|name| format!("it uses the private static `{name}`, so it cannot be copied")));
        diagnostic.help = diagnostic.help.map(|help| match &*help {
            _ if help.contains("link its body") && diagnostic.message.contains("through a pointer") => {
                "make the closure or the trait object inside the function, or call it by name".into()
            }
            _ if help.contains("link its body") => {
                "give it a rule (`#[call_pattern]`, `#[blas_pattern]`) or declare it `Inactive`, in the build script"
                    .into()
            }
            _ => help.split(", and compile with").next().unwrap_or_default().to_owned(),
        });
        diagnostic
    }
}

/// In Rust a lost store is an error: cargo hides a dependency's warnings, and `collect` may store where no code shows it.
pub(crate) fn refuse_lost_stores(analysis: &Analysis<'_>, findings: &mut Findings) {
    const HELP: &str =
        "work on a copy that the function makes (`to_vec`, `clone`), or pass a `&mut` with a zeroed shadow";
    if fixed::is_demanded(analysis.program.top().original) {
        findings.errors.extend(findings.lost_stores.drain(..).map(|lost| lost.help(HELP)));
    }
}

fn take_announcements(module: Module) -> Vec<Announcement> {
    let read = |call: Value| {
        let word = |index| call.operand(index).as_int().map(i64::cast_unsigned);
        let (subject, place) = (call.operand(1).as_function()?, Diagnostic::new(Problem::Internal, ""));
        fixed::demand(subject, word(3)?);
        // Messages should speak of the derivative, not of the closure inside it.
        if let Some(frame) = call.frames().first() {
            subject.value().named(&format!("{}(..)", frame.function));
        }
        let note = place.at("requested in", call.function(), call).notes.into_iter().next();
        Some(Announcement { id: word(0)?, layout: word(2)?, note })
    };
    let calls = calls_of(module, ANNOUNCE);
    let announcements = calls.iter().copied().filter_map(read).collect();
    calls.into_iter().for_each(Value::erase);
    announcements
}

/// Takes out what only differentiation needed, and binds the paths that rules have called to their functions.
fn remove_scaffolding(module: Module) -> Result<(), Diagnostic> {
    for call in calls_of(module, ANY_INDEX) {
        call.replace_uses(call.ty().int(-1));
        call.erase();
    }
    let is_path = |function: &Function| !function.has_body() && function.name().contains("::");
    for path in module.functions().filter(is_path).collect::<Vec<_>>() {
        let is_meant =
            |&other: &Function| other != path && other.ty() == path.ty() && rule_symbol(other) == path.name();
        let Some(function) = module.functions().find(is_meant) else {
            let message =
                format!("a rule calls `{}`, but no differentiated code uses it with these types", path.name());
            return Err(Diagnostic::new(Problem::InvalidRule, message).help("write its value out in the rule"));
        };
        path.value().replace_uses(function.value());
        path.erase();
    }
    Ok(())
}
