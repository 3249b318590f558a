//! Makes private copies of a function and of all that it calls, inlined, simplified and with loops
//! in canonical form. The user's own functions are left as they were.
//!
//! Inlining is what gives the analyses calling context, so it ignores `noinline`. A function with a
//! rule is never copied or inlined. Nothing is vectorised or unrolled.

mod copy;
mod rewrite;

use rustc_hash::FxHashMap;

use crate::analysis::cfg::Cfg;
use crate::analysis::externals::{self, External};
use crate::analysis::graph;
use crate::analysis::program::rule_symbol;
use crate::llvm::{Function, Place, Value};
use crate::request::Mode;
use crate::rule::Rules;

/// Metadata on a call that names the function in which it was written, for modules without debug info.
pub(crate) const INLINED_FROM: &str = "enzyme.origin";

/// A callee is inlined if it has at most this many instructions, its own inlined callees included.
const SMALL: usize = 40;
/// Or if all its inlined copies together have at most this many. Both keep the growth linear.
const BUDGET: usize = 4000;
/// Simplifying can turn an indirect call into a direct one, whose target then gets its turn.
const ROUNDS: usize = 4;

const TIDY: &str = "sroa,early-cse,simplifycfg";
const SIMPLIFY: &str = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,sroa,\
    loop-mssa(loop-rotate,licm),gvn<no-pre;no-load-pre>,instcombine<no-verify-fixpoint>,simplifycfg";
const CANONICALISE: &str = "loop(indvars),adce,simplifycfg,mergereturn";

/// The copies. Dropping this removes them from the module.
pub(crate) struct Prepared {
    top: Function,
    /// In the order in which they were made.
    copies: Vec<Function>,
    originals: FxHashMap<Function, Function>,
    copy_of: FxHashMap<Function, Function>,
}

/// Whether calls of the function are understood without its body.
pub(crate) fn has_rule(rules: &Rules, function: Function) -> bool {
    let is_named = || function.value().string_attribute(Place::Function, "enzyme_math").is_some();
    rules.find(&rule_symbol(function)).is_some_and(|rule| !(rule.info().fallback && function.has_body()) || is_named())
}

impl Prepared {
    pub fn new(function: Function, mode: Mode, rules: &Rules) -> Prepared {
        let top = if has_rule(rules, function) { copy::caller_of(function) } else { copy::duplicate(function) };
        let mut prepared = Prepared {
            top,
            copies: vec![top],
            originals: [(top, function)].into_iter().collect(),
            copy_of: FxHashMap::default(),
        };
        for round in 0.. {
            if !prepared.copy_callees(rules) && round > 0 {
                break;
            }
            if round < ROUNDS {
                prepared.inline(mode);
                prepared.reachable().into_iter().for_each(|copy| copy.run_passes(SIMPLIFY));
            }
        }
        for copy in prepared.reachable() {
            rewrite::drop_lifetimes(copy);
            rewrite::expand_allocators(copy);
            rewrite::assume_no_unwinding(copy, |callee| {
                has_rule(rules, callee) || externals::look_up(callee) == Some(External::Free)
            });
            if mode == Mode::Reverse && rewrite::catches(copy) {
                rewrite::stop_after_catches(copy, &prepared.originals[&copy].source_name());
            }
            copy.run_passes(CANONICALISE);
            if mode == Mode::Reverse && !Cfg::new(copy).is_reducible() {
                copy.run_passes("lower-switch,fix-irreducible");
            }
            copy.run_passes("loop-simplify,lcssa");
        }
        prepared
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
            rewrite::drop_lifetimes(caller);
            caller.run_passes(TIDY);
            for call in caller.instructions() {
                let Some(callee) = call.called_function().filter(|callee| callee.ty() == call.call_type()) else {
                    continue;
                };
                let is_opaque = || {
                    let never_returns = callee.value().has_attribute(Place::Function, "noreturn");
                    !callee.has_body()
                        || callee.ty().is_variadic()
                        || never_returns
                        || has_rule(rules, callee)
                        || externals::look_up(callee).is_some()
                };
                if self.originals.contains_key(&callee) || *opaque.entry(callee).or_insert_with(is_opaque) {
                    continue;
                }
                found = true;
                call.set_callee(*self.copy_of.entry(callee).or_insert_with(|| {
                    let copy = copy::duplicate(callee);
                    self.copies.push(copy);
                    self.originals.insert(copy, callee);
                    pending.push(copy);
                    copy
                }));
            }
        }
        found
    }

    fn inline(&self, mode: Mode) {
        let calls = self.call_graph();
        let (order, recursive) = (graph::postorder(&calls, 0), graph::on_cycle(&calls, 0));
        let mut sites = vec![0; calls.len()];
        order.iter().flat_map(|&caller| &calls[caller]).for_each(|&callee| sites[callee] += 1);
        let (mut sizes, mut chosen) = (vec![0; calls.len()], FxHashMap::default());
        for &place in &order {
            let copy = self.copies[place];
            let size = copy.instructions().count() + calls[place].iter().map(|&callee| sizes[callee]).sum::<usize>();
            // A catch is cut off in reverse mode, which an inactive function is spared if it stays a call.
            let is_inlined = (size <= SMALL || size * sites[place] <= BUDGET)
                && !recursive[place]
                && !(mode == Mode::Reverse && rewrite::catches(copy));
            sizes[place] = if is_inlined { size } else { 0 };
            chosen.insert(copy, is_inlined);
        }
        let is_chosen = |call: &Value| call.called_function().is_some_and(|callee| chosen.get(&callee) == Some(&true));
        let marked: Vec<Value> =
            order.iter().flat_map(|&place| self.copies[place].instructions()).filter(is_chosen).collect();
        for call in &marked {
            (0..call.arguments().len()).for_each(|index| call.remove_attribute(Place::Parameter(index), "byval"));
        }
        if !marked.is_empty() {
            self.top.module().inline_only(&marked);
        }
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        self.copies.iter().for_each(|copy| copy.erase());
    }
}
