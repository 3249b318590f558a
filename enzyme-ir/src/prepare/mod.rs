//! Makes private copies of a function and of all that it calls, inlined, simplified and with loops
//! in canonical form. The user's own functions are left as they were.
//!
//! Inlining is what gives the analyses calling context, so it ignores `noinline`. A function with a
//! rule is never copied or inlined. Nothing is vectorised or unrolled.

mod addresses;
mod assembly;
pub(crate) mod atomics;
mod choices;
mod closures;
mod copy;
mod dispatch;
mod exceptions;
mod forwarding;
mod futex;
mod library;
mod loops;
pub(crate) mod marks;
mod members;
pub(crate) mod openmp;
pub(crate) mod passes;
mod promote;
pub(crate) mod records;
mod rewrite;
mod rounding;
mod routines;
mod rustc;
mod strict;
mod tables;
pub(crate) mod twins;
mod unbox;
mod variadic;
mod vectors;
mod x86;

use std::cell::LazyCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::dispatch::Dispatcher;
pub(crate) use self::dispatch::is_guess;
pub(crate) use self::exceptions::{caught_function, is_throw};
use self::library::Library;
pub(crate) use self::library::{is_allocatable, is_from_flang, obstacle, reads_no_floats};
use self::records::{Note, Records};
pub(crate) use self::routines::{describe_declarations, has_communication};
pub(crate) use self::rustc::{ALIGNED_COPY, NEW_CAPACITY};
use crate::analysis::activity::Activity;
use crate::analysis::cells::Cells;
use crate::analysis::cfg::Cfg;
use crate::analysis::externals;
use crate::analysis::graph;
use crate::analysis::origins::Origins;
use crate::analysis::program::{Program, rule_symbol};
use crate::llvm::{Function, Op, Place, Value};
use crate::request::{Mode, Request};
use crate::rule::{Rules, Site};
use crate::survey::Survey;

/// Metadata on a call that names the function in which it was written, for modules without debug info.
pub(crate) const INLINED_FROM: &str = "enzyme.origin";

/// Metadata on a load or store of an element of an array that is a member of a record.
pub(crate) const IN_MEMBER_ARRAY: &str = "enzyme.member";

/// The metadata that only the analyses read.
pub(crate) const NOTES: [&str; 4] = [INLINED_FROM, IN_MEMBER_ARRAY, ALIGNED_COPY, NEW_CAPACITY];

/// A callee is inlined if it has at most this many instructions, its own inlined callees included.
const SMALL: usize = 40;
/// Or if all its inlined copies together have at most this many. Both keep the growth linear.
const BUDGET: usize = 4000;
/// LLVM inlines from the bottom up, which copies the deepest callee once for each level.
const LEVELS_PER_ROUND: usize = 10;
/// Simplifying can turn an indirect call into a direct one, whose target then gets its turn.
const ROUNDS: usize = 5;

/// The copies. Dropping this removes them from the module.
pub(crate) struct Prepared {
    top: Function,
    /// In the order in which they were made.
    copies: Vec<Function>,
    originals: FxHashMap<Function, Function>,
    copy_of: FxHashMap<Function, Function>,
    /// Those that have changed since they were last simplified.
    untidy: FxHashSet<Function>,
    /// These are still being built, so no pass may touch them.
    dispatchers: FxHashSet<Function>,
    library: Library,
    records: Option<Rc<Records>>,
    /// Whether the `String`s that Rust formats get blocks with shadows.
    owns_text: bool,
    /// Whether the analyses [look for the ends](crate::analysis::cells) of the arrays in records.
    pub keeps_arrays_apart: bool,
}

/// Whether calls of the function are understood without its body.
pub(crate) fn has_rule(rules: &Rules, function: Function) -> bool {
    let is_named = || function.value().string_attribute(Place::Function, "enzyme_math").is_some();
    let symbol = rule_symbol(function);
    let Some(rule) = rules.find(&symbol) else { return false };
    // Old C programs bring a `daxpy` of their own, with another signature.
    let misfits = |call: Value| {
        call.called_function() == Some(function) && rule.effects(&Site::new(symbol.clone(), call)).is_err()
    };
    let is_namesake = || {
        rule.info().fallback
            || [symbol.clone(), format!("{symbol}_")].iter().any(|name| crate::blas::looks_like_library_routine(name))
                && function.value().users().any(misfits)
    };
    !function.has_body() || is_named() || !is_namesake()
}

impl Prepared {
    pub fn new(
        function: Function,
        request: &Request,
        rules: &Rules,
        survey: &Survey,
        records: Option<Rc<Records>>,
        owns_text: bool,
    ) -> Prepared {
        let top = if has_rule(rules, function) { copy::caller_of(function) } else { copy::duplicate(function) };
        let mut prepared = Prepared {
            top,
            copies: vec![top],
            originals: [(top, function)].into_iter().collect(),
            copy_of: FxHashMap::default(),
            untidy: [top].into_iter().collect(),
            dispatchers: FxHashSet::default(),
            library: Library::default(),
            records,
            owns_text,
            keeps_arrays_apart: false,
        };
        prepared.records.iter().for_each(|records| records.add_notes(top));
        prepared.gather(rules);
        prepared.resolve_indirect_calls(request, rules, survey);
        if request.has_tape() {
            prepared.return_exceptions(rules);
        }
        prepared.pass_shared_by_value();
        let originals: Vec<Function> = prepared.originals.values().copied().collect();
        library::describe_data(&prepared.reachable(), &originals, function);
        for copy in prepared.reachable() {
            prepared.canonicalise(copy, request, rules);
        }
        // Only a callee has two separate sweeps, so a split gradient's function is made one.
        if request.split && request.mode == Mode::Reverse {
            prepared.top = copy::caller_of(top);
            prepared.copies.insert(0, prepared.top);
            prepared.originals.insert(prepared.top, function);
        }
        prepared
    }

    /// Copies, inlines and simplifies until every direct call leads to a copy or has no use for one.
    fn gather(&mut self, rules: &Rules) {
        for round in 0.. {
            if !self.copy_callees(rules) && self.untidy.is_empty() {
                break;
            }
            if round < ROUNDS {
                self.inline();
            }
            let untidy = std::mem::take(&mut self.untidy);
            for copy in self.reachable().into_iter().filter(|copy| untidy.contains(copy)) {
                self.drop_local_notes(copy);
                passes::simplify(copy);
            }
        }
    }

    fn resolve_indirect_calls(&mut self, request: &Request, rules: &Rules, survey: &Survey) {
        let mut dispatchers: Vec<Dispatcher> = Vec::new();
        loop {
            self.reachable().into_iter().for_each(closures::expose);
            let callers = self.reachable().into_iter().filter(|copy| !self.dispatchers.contains(copy));
            for call in
                callers.flat_map(Function::instructions).filter(|&call| dispatch::is_indirect(call)).collect::<Vec<_>>()
            {
                let (original, dispatcher) = (self.originals[&call.function()], Dispatcher::new(call));
                self.copies.push(dispatcher.function);
                self.originals.insert(dispatcher.function, original);
                self.dispatchers.insert(dispatcher.function);
                dispatchers.push(dispatcher);
            }
            let calls_rust =
                || self.reachable().into_iter().flat_map(Function::instructions).any(library::may_be_standard);
            if dispatchers.is_empty() && !calls_rust() {
                return;
            }
            let program = Program::new(self, rules);
            let cells = Cells::new(&program, &request.hints, &[]);
            let origins = Origins::new(&program, &cells, request);
            let activity = Activity::new(&program, &cells, &origins, request);
            let is_varied = |value: Value| {
                activity.varied_by(value).is_some()
                    || origins.reachable(&cells, value).into_iter().any(|object| activity.is_varied(object))
            };
            let has_varied_global = survey.communicates(self.top.module(), rules)
                || cells
                    .globals
                    .iter()
                    .flat_map(|&global| origins.of(global))
                    .any(|&object| activity.is_varied(object));
            let is_at_risk = |&&global: &&Value| !global.is_read_only_global() && is_varied(global);
            let readers = LazyCell::new(|| tables::reaching(cells.globals.iter().filter(is_at_risk).copied()));
            let beyond_unions = cells.nodes_beyond_unions();
            let is_retyped = |cast: Value| cast.is(Op::IntToPtr) && cast.operand(0).is(Op::BitCast);
            let has_retyped = program.instructions().any(is_retyped);
            // LLVM may read a union as a `double`, and origins follow those only when all code is there.
            let is_lost = |pointer: Value| {
                (has_retyped || origins.of(pointer).is_empty())
                    && cells.nodes_behind(pointer).iter().any(|it| beyond_unions.contains(it))
            };
            // Guessing brings in much code, and is of no use for a call that can see nothing varied.
            let extend = |dispatcher: &mut Dispatcher| {
                dispatcher.extend(
                    &cells,
                    &origins,
                    has_varied_global
                        || dispatcher
                            .function
                            .parameters()
                            .split_last()
                            .is_some_and(|(_, arguments)| arguments.iter().copied().any(is_varied)),
                    &is_lost,
                    &readers,
                )
            };
            let needs_bodies = self.library.crates.demand(&program, &cells, &activity);
            if dispatchers.iter_mut().map(extend).filter(|&grew| grew).count() == 0 && !needs_bodies {
                break;
            }
            self.gather(rules);
        }
        dispatchers.iter().for_each(|dispatcher| dispatcher.close(&self.originals[&dispatcher.function].source_name()));
        let calls: Vec<Value> = dispatchers.iter().flat_map(|dispatcher| dispatcher.function.value().users()).collect();
        self.untidy.extend(calls.iter().map(|call| call.function()));
        self.top.module().inline_only(&calls);
        self.gather(rules);
    }

    fn canonicalise(&self, copy: Function, request: &Request, rules: &Rules) {
        let mode = request.mode;
        rewrite::drop_lifetimes(copy);
        exceptions::assume_no_unwinding(copy, rules);
        routines::expose_addresses(copy, rules);
        routines::expose_constants(copy, rules);
        rounding::cut_derivatives(copy);
        rewrite::widen_shuffles(copy);
        if rewrite::picks_lanes(copy) {
            passes::scalarise(copy);
            members::retype_lanes(copy);
        }
        passes::canonicalise(copy);
        if mode == Mode::Reverse && !Cfg::new(copy).is_reducible() {
            passes::make_reducible(copy);
        }
        passes::simplify_loops(copy);
        if mode == Mode::Reverse {
            loops::improve(copy, request, rules);
        }
        rewrite::define_lanes(copy);
        rewrite::expand_masked_merges(copy);
        rewrite::uncheck_results(copy);
        choices::spell_out(copy);
        members::load_by_type(copy);
        members::join_stores(copy);
        if !request.is_split_forward() {
            atomics::spell_out(copy);
        }
    }

    fn drop_local_notes(&self, copy: Function) {
        self.records.iter().for_each(|_| records::drop_local_notes(copy));
    }

    pub fn notes(&self) -> Vec<Note> {
        let read = |records: &Records| {
            self.reachable().into_iter().flat_map(Function::instructions).filter_map(|it| records.read(it)).collect()
        };
        self.records.as_deref().map(read).unwrap_or_default()
    }

    pub fn top(&self) -> Function {
        self.top
    }

    pub fn original_of(&self, copy: Function) -> Option<Function> {
        self.originals.get(&copy).copied()
    }

    /// For each copy, the places in `copies` of those that it calls, once for each call.
    fn call_graph(&self) -> Vec<Vec<usize>> {
        let places: FxHashMap<Function, usize> = self.copies.iter().copied().zip(0..).collect();
        let callees = |copy: &Function| {
            copy.instructions().filter_map(|call| places.get(&call.called_function()?).copied()).collect()
        };
        self.copies.iter().map(callees).collect()
    }

    fn reachable(&self) -> Vec<Function> {
        graph::postorder(&self.call_graph(), 0).into_iter().map(|place| self.copies[place]).collect()
    }

    /// Redirects calls to copies, and says whether there was any to redirect.
    fn copy_callees(&mut self, rules: &Rules) -> bool {
        let (mut pending, mut found, mut opaque) = (self.reachable(), false, FxHashMap::default());
        while let Some(caller) = pending.pop() {
            if self.untidy.contains(&caller) {
                rewrite::mark_member_arrays(caller);
                rewrite::drop_lifetimes(caller);
                rewrite::expand_allocators(caller, rules);
                pending.extend(self.rewrite_openmp(caller));
                library::hide_inert_fields(caller);
                library::make_flags_inert(caller);
                if caller != self.top {
                    library::confine_alias_tags(caller);
                }
                library::buffer_input(caller, rules);
                self.owns_text.then(|| library::own_formatted_text(caller));
                futex::make_inert(caller);
                routines::describe_calls(caller, rules);
                self.drop_local_notes(caller);
                passes::tidy(caller);
                addresses::follow_moved_blocks(caller, rules);
            }
            for call in caller.instructions().collect::<Vec<_>>() {
                let Some(callee) = call.called_function().filter(|callee| callee.ty() == call.call_type()) else {
                    continue;
                };
                let callee = twins::or_itself(callee);
                let is_opaque = || {
                    let never_returns = callee.value().has_attribute(Place::Function, "noreturn");
                    !callee.has_body()
                        || variadic::reads_arguments(callee) && !variadic::is_supported(callee)
                        || never_returns
                        || twins::fault(callee).is_some()
                        || has_rule(rules, callee)
                        || externals::look_up(rules, callee).is_some()
                };
                if self.originals.contains_key(&callee) || *opaque.entry(callee).or_insert_with(is_opaque) {
                    continue;
                }
                found = true;
                let copy = *self.copy_of.entry(callee).or_insert_with(|| {
                    let copy = copy::duplicate(callee);
                    let copy = if variadic::reads_arguments(copy) { variadic::with_buffer(copy) } else { copy };
                    self.records.iter().for_each(|records| records.add_notes(copy));
                    self.copies.push(copy);
                    self.originals.insert(copy, callee);
                    self.untidy.insert(copy);
                    pending.push(copy);
                    copy
                });
                if copy.ty() == callee.ty() { call.set_callee(copy) } else { variadic::redirect(call, copy) }
            }
        }
        self.supply_library(rules) || found
    }

    /// Redirects calls of declared functions to bodies of our own, and says whether there was any to redirect.
    fn supply_library(&mut self, rules: &Rules) -> bool {
        let (functions, mut lacking) = (self.reachable(), FxHashMap::default());
        let lacks_body = |call: &Value| {
            call.called_function().filter(|callee| !callee.has_body() && callee.ty() == call.call_type()).is_some_and(
                |callee| {
                    *lacking
                        .entry(callee)
                        .or_insert_with(|| !has_rule(rules, callee) && externals::look_up(rules, callee).is_none())
                },
            )
        };
        let calls: Vec<Value> = functions.iter().flat_map(|copy| copy.instructions()).filter(lacks_body).collect();
        let bodies = self.library.supply(&calls, &functions, self.originals[&self.top]);
        for &(body, declared) in &bodies {
            rewrite::expand_allocators(body, rules);
            passes::tidy(body);
            self.copies.push(body);
            self.originals.insert(body, declared);
            self.untidy.insert(body);
        }
        calls.iter().any(|call| call.called_function().is_some_and(Function::has_body))
    }

    fn inline(&mut self) {
        let calls = self.call_graph();
        let (order, recursive) = (graph::postorder(&calls, 0), graph::on_cycle(&calls, 0));
        let mut sites = vec![0; calls.len()];
        order.iter().flat_map(|&caller| &calls[caller]).for_each(|&callee| sites[callee] += 1);
        let (mut sizes, mut levels, mut chosen) = (vec![0; calls.len()], vec![0; calls.len()], FxHashMap::default());
        for &place in &order {
            let copy = self.copies[place];
            let size = copy.instructions().count() + calls[place].iter().map(|&callee| sizes[callee]).sum::<usize>();
            let level = 1 + calls[place].iter().map(|&callee| levels[callee]).max().unwrap_or(0);
            let budget = if library::erases_types(self.originals[&copy]) { 10 * BUDGET } else { BUDGET };
            let is_inlined = (size <= SMALL || size * sites[place] <= budget)
                && level <= LEVELS_PER_ROUND
                && !recursive[place]
                && !openmp::is_region(copy)
                && !self.dispatchers.contains(&copy);
            (sizes[place], levels[place]) = if is_inlined { (size, level) } else { (0, 0) };
            chosen.insert(copy, is_inlined);
        }
        let is_chosen = |call: &Value| {
            call.called_function().is_some_and(|callee| chosen.get(&callee) == Some(&true))
                && !is_guess(*call)
                && has_features_for(*call)
                && !self.dispatchers.contains(&call.function())
        };
        let marked: Vec<Value> =
            order.iter().flat_map(|&place| self.copies[place].instructions()).filter(is_chosen).collect();
        for call in &marked {
            (0..call.arguments().len()).for_each(|index| call.remove_attribute(Place::Parameter(index), "byval"));
        }
        self.untidy.extend(marked.iter().map(|call| call.function()));
        if !marked.is_empty() {
            self.top.module().inline_only(&marked);
        }
    }
}

/// Whether the caller is compiled for all the instructions that the callee may use. Forced inlining does not ask.
fn has_features_for(call: Value) -> bool {
    // Every x86-64 or AArch64 processor has these, and only some compilers list them.
    const BASELINE: &str = "+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87,+fp-armv8,+neon,+v8a";
    let features = |function: Value| function.string_attribute(Place::Function, "target-features").unwrap_or_default();
    let (wanted, given) = (features(call.callee()), features(call.function().value()));
    wanted
        .split(',')
        .filter(|name| name.starts_with('+'))
        .all(|name| given.split(',').chain(BASELINE.split(',')).any(|other| other == name))
}

impl Drop for Prepared {
    fn drop(&mut self) {
        self.copies.iter().for_each(|copy| copy.erase());
    }
}
