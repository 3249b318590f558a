//! Copies the function and all that it calls, and brings the copies into the form that later stages assume:
//!
//! - Every operation has its [`Kind`], and has the operands and regions that its role needs.
//! - A function has one block. A region of several blocks belongs to a `Choice`; each of its blocks can be reached
//!   and comes after those that dominate it, and only the last one yields.
//! - Small callees are inlined, which gives the analyses their context.

mod fit;
mod graphs;
mod rewrite;

use enzyme_rules::{Diagnostic, Problem, Rules};
use rustc_hash::FxHashMap;

use crate::ir::tidy::rename;
use crate::ir::{Block, Builder, Kind, MAX_DEPTH, Op, Value, import};
use crate::mlir::{Operation, Owned};
use crate::transform::elementwise;
use crate::{Dialects, Role};

/// Inlining stops when it has added this many operations, or at this many enclosing calls and regions.
const INLINING_BUDGET: usize = 20_000;
const INLINING_DEPTH: usize = 24;

pub struct Function {
    pub name: String,
    pub body: Block,
    /// A value that stands for each result.
    pub results: Vec<Value>,
}

/// The first function is the one to differentiate. Nothing calls it: if it is recursive, it has a second copy.
pub struct Program {
    pub functions: Vec<Function>,
    /// What the templates of some operations belong to.
    _simplified: FxHashMap<String, Owned>,
}

impl Program {
    pub fn new(builder: &mut Builder, dialects: &Dialects, name: &str) -> Result<Program, Diagnostic> {
        let mut loader = Loader {
            builder,
            dialects,
            simplified: FxHashMap::default(),
            names: vec![name.to_owned()],
            renamed: FxHashMap::default(),
            stack: Vec::new(),
            budget: INLINING_BUDGET,
        };
        let mut functions = Vec::new();
        while let Some(name) = loader.names.get(functions.len()).cloned() {
            let mut body = loader.import(&name)?;
            loader.stack = vec![name.clone()];
            loader.block(&mut body, 0)?;
            let results = loader.builder.fresh_like(&body.terminator().operands);
            functions.push(Function { name, body, results });
        }
        Ok(Program { functions, _simplified: loader.simplified })
    }
}

pub fn has_body(function: Operation) -> bool {
    function.name() == "func.func" && function.regions().iter().any(|region| !region.is_empty())
}

struct Loader<'a> {
    builder: &'a mut Builder,
    dialects: &'a Dialects,
    simplified: FxHashMap<String, Owned>,
    /// The functions of the program.
    names: Vec<String>,
    /// What stands for the parameters and results of inlined calls.
    renamed: FxHashMap<Value, Value>,
    /// The function in hand, and those that are being inlined into it.
    stack: Vec<String>,
    budget: usize,
}

impl Loader<'_> {
    /// A new copy of a function's body, as one block.
    fn import(&mut self, name: &str) -> Result<Block, Diagnostic> {
        let original = self.builder.symbols[name];
        if !self.simplified.contains_key(name) {
            self.simplified.extend(rewrite::simplify(original)?.map(|copy| (name.to_owned(), copy)));
        }
        let source = self.simplified.get(name).map_or(original, |copy| copy.0);
        let mut function = import(self.builder, source).ok_or_else(|| {
            let message = format!("the regions of `@{name}` are nested more than {MAX_DEPTH} deep");
            original.location().diagnostic(Problem::Unsupported, message)
        })?;
        self.builder.location = function.location;
        graphs::function_body(self.builder, self.dialects, function.regions.remove(0))
    }

    fn block(&mut self, block: &mut Block, depth: usize) -> Result<(), Diagnostic> {
        let mut pending = std::mem::take(&mut block.ops);
        pending.reverse();
        while let Some(mut op) = pending.pop() {
            rename(&mut op.operands, &self.renamed);
            self.builder.location = op.location;
            op.kind = match self.kind(&op) {
                Kind::Rule(rule) if elementwise::effects(self.builder, rule, &op).is_err() => Kind::Unfit(rule),
                kind => kind,
            };
            if matches!(op.kind, Kind::Unknown)
                && let Some((ops, results)) = rewrite::take_apart(self.builder, &op)
            {
                self.renamed.extend(op.results.iter().copied().zip(results));
                pending.extend(ops.into_iter().rev());
                continue;
            }
            if op.role() == Some(Role::Choice) {
                for region in op.regions.iter_mut().filter(|region| !region.is_empty()) {
                    graphs::order(self.builder, self.dialects, region, Role::Yield)?;
                }
            }
            fit::check(self.builder, self.dialects, &op, pending.is_empty())?;
            if op.is_structured() {
                op.regions.iter_mut().flatten().try_for_each(|inner| self.block(inner, depth + 1))?;
            } else if !op.regions.is_empty() {
                op.walk_mut(&mut |inner| rename(&mut inner.operands, &self.renamed));
            }
            if let (Kind::Call(_), Some(callee)) = (op.kind, op.symbol()) {
                if let Some(ops) = self.inline(&op, &callee, depth)? {
                    block.ops.extend(ops);
                    continue;
                }
                let known = self.names.iter().skip(1).position(|name| *name == callee).map(|at| at + 1);
                op.kind = Kind::Call(known.unwrap_or(self.names.len()));
                self.names.extend(known.is_none().then_some(callee));
            }
            block.ops.push(op);
        }
        Ok(())
    }

    fn kind(&self, op: &Op) -> Kind {
        if let Some(role) = self.dialects.role(&op.title()) {
            return Kind::Is(role);
        }
        match op.symbol() {
            None => self.dialects.rule(&format!("mlir.{}", op.name)).map_or(Kind::Unknown, Kind::Rule),
            Some(_) if op.name == "memref.get_global" => Kind::Global,
            Some(callee) => {
                let is_defined = self.builder.symbols.get(&callee).is_some_and(|&function| has_body(function));
                // MLIR reserves no names, so a function `@y0` with a body need not be the C library's.
                let is_builtin = |name| Rules::builtin().find(&callee).is_some_and(|rule| rule.info().origin == name);
                match self.dialects.rule(&callee) {
                    Some(rule) if !is_defined => Kind::Rule(rule),
                    Some(rule) if !rule.definition.fallback && !is_builtin(rule.definition.origin) => Kind::Rule(rule),
                    _ if is_defined => Kind::Call(0),
                    _ => Kind::Unknown,
                }
            }
        }
    }

    fn inline(&mut self, call: &Op, callee: &str, depth: usize) -> Result<Option<Vec<Op>>, Diagnostic> {
        let function = self.builder.symbols[callee];
        let is_refused = [function.attribute("no_inline"), call.attribute("no_inline")].iter().any(Option::is_some);
        if is_refused || depth >= INLINING_DEPTH || self.stack.iter().any(|name| name == callee) {
            return Ok(None);
        }
        let ops = function.nested();
        // Inlined into a loop, these would pile up on the stack.
        let uses_stack = |op: &Operation| self.dialects.role(&op.name()) == Some(Role::AllocateOnStack);
        if ops.len() > self.budget || ops.iter().any(uses_stack) {
            return Ok(None);
        }
        self.budget -= ops.len();
        let mut body = self.import(callee)?;
        self.renamed.extend(body.arguments.iter().copied().zip(call.operands.iter().copied()));
        for op in &mut body.ops {
            op.walk_mut(&mut |inner| inner.location = inner.location.called_from(call.location));
        }
        self.stack.push(callee.to_owned());
        self.block(&mut body, depth + 1)?;
        self.stack.pop();
        self.renamed.extend(call.results.iter().copied().zip(body.terminator().operands.iter().copied()));
        body.ops.pop();
        Ok(Some(body.ops))
    }
}
