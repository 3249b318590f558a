//! Functions of Rust's standard library, from its own bitcode.
//!
//! A crate has no code for those that are neither generic nor inline, nor, below `opt-level=2`, for those that the
//! library has instantiated already. A symbol names the very build by its hashes, so a match is the same code.
//! Reading a library takes time, so all but the memory of a `Vec` waits until a derivative is seen to go through it.

mod port;
mod text;

use std::fs;

use rustc_hash::{FxHashMap, FxHashSet};

use self::port::Port;
pub(crate) use self::text::own_formatted_text;
use crate::analysis::activity::Activity;
use crate::analysis::cells::Cells;
use crate::analysis::program::{Operation, Program};
use crate::llvm::{Function, Place, Sibling, Value, sysroots};
use crate::rust::Rlib;

/// Parts of the symbols of what makes and fills a `Vec`. Bytes show no floats until these are seen, and a cloned
/// `String` needs a block in its shadow.
const AT_ONCE: [&str; 4] = ["5alloc7raw_vec", "5alloc3vec", "copy_from_slice", "5alloc6stringNtB5_6StringNtNt"];

const NOT_FOUND: &str =
    "its code is in a standard library that is not installed here; compile with `-Copt-level=2` or `-Clto=fat`";
const NOT_PORTABLE: &str = "it uses a variable that is private to the standard library, so it cannot be copied";

#[derive(Default)]
pub(in crate::prepare) struct Crates {
    installed: Option<Vec<Rlib>>,
    /// The members that have been read, by their libraries and places. None stands for one that could not be.
    read: FxHashMap<(usize, u64), Option<Sibling>>,
    port: Port,
    demanded: FxHashSet<Function>,
    bodies: FxHashMap<Function, Result<Function, &'static str>>,
}

/// Whether the call may be of a function whose body can be had here.
pub(in crate::prepare) fn may_be_standard(call: Value) -> bool {
    call.called_function().is_some_and(|callee| {
        !callee.has_body()
            && callee.name().starts_with("_R")
            && !callee.value().has_attribute(Place::Function, "noreturn")
    })
}

/// Whether one copy of the function serves collections of all types. Unless it is inlined, they all look alike.
pub(in crate::prepare) fn erases_types(function: Function) -> bool {
    let symbol = function.name();
    ["raw_vec", "RawTableInner", "5alloc5alloc", "alloc..alloc..Global"].iter().any(|part| symbol.contains(part))
}

impl Crates {
    /// Notes the functions without which there is no derivative, and says whether any is new.
    pub fn demand(&mut self, program: &Program<'_>, cells: &Cells, activity: &Activity) -> bool {
        // A pointer that travels as a float has not been followed yet.
        let has_unions = cells.unions().next().is_some();
        let may_get_box =
            |call: Value| has_unions && call.arguments().iter().any(|it| it.is_local() && it.ty().is_pointer());
        let is_needed = |&call: &Value| {
            matches!(program.operation(call), Some(Operation::Unknown(_)))
                && may_be_standard(call)
                && (activity.passes_through(call).is_some() || may_get_box(call) && program.returns_after(call))
        };
        let known = self.demanded.len();
        for callee in program.instructions().filter(is_needed).filter_map(Value::called_function) {
            if self.place_of(callee).is_some() {
                self.demanded.insert(callee);
            }
        }
        self.demanded.len() > known
    }

    /// None for a call that needs no body from here. A body that is made now is added to `new`.
    pub(super) fn body(
        &mut self,
        call: Value,
        new: &mut Vec<(Function, Function)>,
    ) -> Option<Result<Function, &'static str>> {
        let callee = call.called_function().filter(|_| may_be_standard(call))?;
        (self.demanded.contains(&callee) || AT_ONCE.iter().any(|part| callee.name().contains(part))).then_some(())?;
        let body = self.bodies.get(&callee).copied().unwrap_or_else(|| {
            let source = self.definition(callee).ok_or(NOT_FOUND)?;
            self.port.body(callee, source).inspect(|&body| new.push((body, callee))).ok_or(NOT_PORTABLE)
        });
        Some(*self.bodies.entry(callee).or_insert(body))
    }

    /// Another build's bitcode may be another LLVM's, but it does not have the symbol and so is never read.
    fn place_of(&mut self, declared: Function) -> Option<(usize, u64)> {
        let (symbol, rlibs) = (declared.name(), self.installed.get_or_insert_with(installed));
        rlibs.iter().enumerate().find_map(|(index, rlib)| Some((index, rlib.member_with(&symbol)?)))
    }

    fn definition(&mut self, declared: Function) -> Option<Function> {
        let (index, member) = self.place_of(declared)?;
        let (symbol, rlib) = (declared.name(), &self.installed.as_ref()?[index]);
        let read = || Sibling::read(declared.module(), &rlib.bitcode(member).ok()??);
        let library = self.read.entry((index, member)).or_insert_with(read).as_ref()?.module();
        let merged = || library.aliases().find(|alias| alias.name() == symbol)?.unaliased().as_function();
        library.function(&symbol).or_else(merged).filter(|function| function.has_body())
    }
}

/// Those of every target, since a module that was linked with C may spell its own in another way than rustc does.
fn installed() -> Vec<Rlib> {
    let targets = sysroots().filter_map(|sysroot| fs::read_dir(sysroot.join("lib/rustlib")).ok()).flatten().flatten();
    targets.flat_map(|target| Rlib::standard(&target.path().join("lib"))).flatten().collect()
}
