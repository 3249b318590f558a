//! The prepared functions of one request, and what each of their instructions means.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::cfg::Cfg;
use super::externals::{self, External};
use super::induction::Evolution;
use crate::error::{Diagnostic, Problem};
use crate::llvm::{Function, Module, Op, Place, Value};
use crate::prepare::{INLINED_FROM, Prepared, has_rule, obstacle};
use crate::rule::{Effects, Role, Rule, Rules, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct FunctionId(pub usize);

impl FunctionId {
    /// The function of the request. Nothing calls it: recursion goes to a second copy.
    pub const TOP: FunctionId = FunctionId(0);
}

pub(crate) struct Body {
    pub function: Function,
    /// The user's function that it is a copy of.
    pub original: Function,
    pub cfg: Cfg,
    pub evolution: Evolution,
    /// The calls of it. The first is in a function with a lower id.
    pub callers: Vec<Value>,
    /// The values that it returns.
    pub results: Vec<Value>,
}

pub(crate) struct Application<'r> {
    pub rule: &'r dyn Rule,
    pub site: Site,
    pub effects: Effects,
}

/// The meaning of a call, or of an instruction that computes with floats.
#[derive(Clone)]
pub(crate) enum Operation<'r> {
    Rule(Rc<Application<'r>>),
    Call(FunctionId),
    External(External),
    /// Nothing is known but the attributes. The text says what is missing, if there is more to say.
    Unknown(Option<String>),
}

pub(crate) struct Program<'r> {
    pub module: Module,
    pub rules: &'r Rules,
    pub bodies: Vec<Body>,
    /// Whether it calls `malloc_usable_size`, and so may use more of a block than it asked for.
    pub asks_block_sizes: bool,
    pub keeps_arrays_apart: bool,
    ids: FxHashMap<Function, FunctionId>,
    operations: FxHashMap<Value, Operation<'r>>,
}

/// The symbol under which the rule for a function is looked up.
pub(crate) fn rule_symbol(function: Function) -> String {
    let declared = function.value().string_attribute(Place::Function, "enzyme_math");
    declared.or_else(|| function.intrinsic_name()).unwrap_or_else(|| function.name())
}

impl<'r> Program<'r> {
    pub fn new(prepared: &Prepared, rules: &'r Rules) -> Program<'r> {
        let top = prepared.top();
        let mut program = Program {
            module: top.module(),
            rules,
            bodies: Vec::new(),
            asks_block_sizes: false,
            keeps_arrays_apart: prepared.keeps_arrays_apart,
            ids: FxHashMap::default(),
            operations: FxHashMap::default(),
        };
        let mut externals = FxHashMap::default();
        program.add_body(top, prepared);
        let mut next = 0;
        while next < program.bodies.len() {
            for instruction in program.bodies[next].cfg.instructions().collect::<Vec<_>>() {
                let operation = match instruction.called_function() {
                    Some(callee)
                        if prepared.original_of(callee).is_some() && callee.ty() == instruction.call_type() =>
                    {
                        let id =
                            program.ids.get(&callee).copied().unwrap_or_else(|| program.add_body(callee, prepared));
                        program.bodies[id.0].callers.push(instruction);
                        Operation::Call(id)
                    }
                    Some(callee) => has_rule(rules, callee)
                        .then(|| apply_rule(rules, rule_symbol(callee), instruction))
                        .flatten()
                        .unwrap_or_else(|| {
                            let external =
                                *externals.entry(callee).or_insert_with(|| externals::look_up(rules, callee));
                            external
                                .filter(|_| callee.ty() == instruction.call_type())
                                .map_or_else(|| Operation::Unknown(obstacle(instruction)), Operation::External)
                        }),
                    None => match instruction.op() {
                        Some(
                            op @ (Op::FNeg
                            | Op::FAdd
                            | Op::FSub
                            | Op::FMul
                            | Op::FDiv
                            | Op::FRem
                            | Op::FpExt
                            | Op::FpTrunc),
                        ) => apply_rule(rules, format!("llvm.instruction.{}", op.name()), instruction)
                            .unwrap_or(Operation::Unknown(None)),
                        Some(Op::AtomicRmw | Op::CmpXchg) if crate::prepare::atomics::part(instruction).is_some() => {
                            Operation::External(External::Inert { writes: &[] })
                        }
                        Some(Op::AtomicRmw | Op::CmpXchg) if super::counters::counts(instruction) => {
                            Operation::External(External::Count { writes: &[0] })
                        }
                        Some(Op::AtomicRmw | Op::CmpXchg) if instruction.operand(1).ty().int_bits().is_some() => {
                            Operation::External(External::Inert { writes: &[0] })
                        }
                        Some(
                            Op::Call | Op::Invoke | Op::CallBr | Op::VaArg | Op::AtomicRmw | Op::CmpXchg | Op::Other,
                        ) => Operation::Unknown(None),
                        _ => continue,
                    },
                };
                program.operations.insert(instruction, operation);
            }
            next += 1;
        }
        program.asks_block_sizes = externals.keys().any(|callee| callee.name() == "malloc_usable_size");
        program
    }

    fn add_body(&mut self, function: Function, prepared: &Prepared) -> FunctionId {
        let cfg = Cfg::new(function);
        let returns = (0..cfg.blocks.len()).map(|block| cfg.terminator(block)).filter(|last| last.is(Op::Ret));
        let results = returns.flat_map(Value::operands).collect();
        let original = prepared.original_of(function).expect("a prepared function");
        self.bodies.push(Body {
            function,
            original,
            evolution: Evolution::new(&cfg),
            cfg,
            callers: Vec::new(),
            results,
        });
        *self.ids.entry(function).or_insert(FunctionId(self.bodies.len() - 1))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = FunctionId> + use<> {
        (0..self.bodies.len()).map(FunctionId)
    }

    pub fn top(&self) -> &Body {
        &self[FunctionId::TOP]
    }

    /// The function of an instruction or an argument.
    pub fn owner(&self, value: Value) -> FunctionId {
        self.ids[&value.function()]
    }

    /// The user's function in place of a copy, and any other value as it is.
    pub fn original_of(&self, value: Value) -> Value {
        value.as_function().and_then(|function| self.ids.get(&function)).map_or(value, |&id| self[id].original.value())
    }

    pub fn instructions(&self) -> impl Iterator<Item = Value> {
        self.bodies.iter().flat_map(|body| body.cfg.instructions())
    }

    pub fn operation(&self, instruction: Value) -> Option<&Operation<'r>> {
        self.operations.get(&instruction)
    }

    pub fn external(&self, instruction: Value) -> Option<External> {
        match self.operation(instruction)? {
            Operation::External(external) => Some(*external),
            _ => None,
        }
    }

    /// The values that a call hands over, each with the one that takes it: arguments, then results.
    pub fn passed(&self, call: Value, callee: FunctionId) -> impl Iterator<Item = (Value, Value)> {
        let arguments = call.arguments().into_iter().zip(self[callee].function.parameters());
        arguments.chain(self[callee].results.iter().map(move |&result| (result, call)))
    }

    /// Whether the function can still return after the instruction.
    pub fn returns_after(&self, instruction: Value) -> bool {
        let cfg = &self[self.owner(instruction)].cfg;
        cfg.returns[cfg.block_of(instruction)]
    }

    /// The library's own objects that a call may change, each with its size.
    pub fn managed_objects(&self, call: Value) -> Vec<(Value, u64)> {
        let Some(External::Manage { objects, .. }) = self.external(call) else { return Vec::new() };
        let sized = |(index, object)| Some((object, externals::managed_bytes(call, objects, index)?));
        call.arguments().into_iter().enumerate().filter_map(sized).collect()
    }

    /// The pointers behind which an instruction may write, apart from what a called body does.
    pub fn written_pointers(&self, instruction: Value) -> Vec<Value> {
        let written = |index: usize| match self.operation(instruction) {
            Some(Operation::Rule(applied)) => {
                matches!(applied.effects.operands[index], Role::Memory { access, .. } if access.writes())
            }
            Some(Operation::External(External::Copy { .. } | External::Fill)) => index == 0,
            Some(Operation::External(External::Inert { writes } | External::Count { writes })) => {
                writes.contains(&index)
            }
            Some(Operation::External(External::Manage { writes, objects, .. })) => {
                writes.contains(&index) || externals::managed_bytes(instruction, objects, index).is_some()
            }
            Some(Operation::External(External::Scan { first })) => {
                index >= *first && !instruction.has_attribute(Place::Parameter(index), "readonly")
            }
            Some(Operation::Unknown(_)) if instruction.is_call() => {
                let has = |name| instruction.has_attribute(Place::Parameter(index), name);
                instruction.memory_effects().writes_arguments()
                    && !["readonly", "readnone", "byval"].into_iter().any(has)
            }
            Some(Operation::Unknown(_)) => index == 0,
            Some(_) => false,
            None => index == 1 && instruction.is(Op::Store),
        };
        let by_rule = matches!(self.operation(instruction), Some(Operation::Rule(_)));
        let inputs = instruction.inputs().into_iter().enumerate();
        inputs
            .filter(|&(index, input)| (by_rule || input.ty().has_pointer()) && written(index))
            .map(|(_, input)| input)
            .collect()
    }

    /// A diagnostic with the instruction's source line and the calls that lead to it.
    pub fn diagnose(&self, problem: Problem, message: impl Into<String>, mut instruction: Value) -> Diagnostic {
        let (mut diagnostic, mut lead) = (Diagnostic::new(problem, message), "in");
        loop {
            let body = &self[self.owner(instruction)];
            let written_in = instruction.metadata(INLINED_FROM).and_then(|node| node.operand(0)?.as_string());
            if let Some(name) =
                written_in.filter(|name| instruction.location().is_none() && *name != body.original.source_name())
            {
                diagnostic = diagnostic.note(format!("{lead} `{name}`"));
                lead = "called from";
            }
            diagnostic = diagnostic.at(lead, body.original, instruction);
            match body.callers.first() {
                Some(&caller) => (instruction, lead) = (caller, "called from"),
                None => break,
            }
        }
        // The body of a loop may have been made a function of its own, which the user knows nothing of.
        diagnostic.notes.dedup_by(|caller, callee| {
            let place = |note: &str| note.split_once('`').map(|(_, place)| place.to_owned());
            // A split gradient's outermost function has no line.
            place(caller)
                .zip(place(callee))
                .is_some_and(|(outer, inner)| inner == outer || inner.starts_with(&format!("{outer} at ")))
        });
        shorten(&mut diagnostic.notes);
        diagnostic
    }
}

/// Leaves out the middle of a chain of calls, so that a message fits on a screen.
fn shorten(calls: &mut Vec<String>) {
    const MOST_BYTES: usize = 640;
    let hidden = |shown: usize| shown / 2..calls.len() - shown.div_ceil(2);
    let fits = |&shown: &usize| {
        let kept = calls.iter().enumerate().filter(|(place, _)| !hidden(shown).contains(place));
        kept.map(|(_, call)| call.len()).sum::<usize>() <= MOST_BYTES
    };
    let hidden = hidden((3..=calls.len().min(8)).rfind(fits).unwrap_or(calls.len().min(3)));
    if hidden.len() > 1 {
        calls.splice(hidden.clone(), [format!("({} more calls)", hidden.len())]);
    }
}

impl std::ops::Index<FunctionId> for Program<'_> {
    type Output = Body;
    fn index(&self, id: FunctionId) -> &Body {
        &self.bodies[id.0]
    }
}

/// A rule that does not fit the call leaves it unknown, which is an error only if it is active.
fn apply_rule<'r>(rules: &'r Rules, symbol: String, instruction: Value) -> Option<Operation<'r>> {
    let (rule, site) = (rules.find(&symbol)?, Site::new(symbol, instruction));
    let misfit = |why: &dyn std::fmt::Display| {
        Operation::Unknown(Some(format!("the rule `{}` does not fit: {why}", rule.info().name)))
    };
    Some(match rule.effects(&site) {
        Ok(effects) if effects.operands.len() == site.operands.len() => {
            Operation::Rule(Rc::new(Application { rule, site, effects }))
        }
        Ok(effects) => misfit(&format_args!(
            "it has {} operands, but the call has {}",
            effects.operands.len(),
            site.operands.len()
        )),
        Err(error) => misfit(&error),
    })
}
