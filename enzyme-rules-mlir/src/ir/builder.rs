//! Emits operations of the upstream dialects.

use enzyme_rules::{Diagnostic, Problem};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, BlockId, Kind, Op, Value};
use crate::Role;
use crate::mlir::{Attribute, Context, Location, Operation, Type, TypeKind};

pub type Attributes<'a> = &'a [(&'a str, Attribute)];

pub struct Builder {
    pub context: Context,
    /// That of all that is emitted.
    pub location: Location,
    /// What cannot be emitted. Building goes on with stand-ins, and the result is dropped.
    pub errors: Vec<Diagnostic>,
    /// The functions and globals that are to join the module.
    pub additions: Vec<Op>,
    /// The module's symbols.
    pub symbols: FxHashMap<String, Operation>,
    new_names: FxHashSet<String>,
    types: Vec<Type>,
    constants: FxHashMap<Value, Attribute>,
    blocks: usize,
    ops: Vec<Op>,
}

/// Values, blocks and symbols.
impl Builder {
    pub fn new(symbols: FxHashMap<String, Operation>, at: Operation) -> Builder {
        Builder {
            context: at.context(),
            location: at.location(),
            errors: Vec::new(),
            additions: Vec::new(),
            symbols,
            new_names: FxHashSet::default(),
            types: Vec::new(),
            constants: FxHashMap::default(),
            blocks: 0,
            ops: Vec::new(),
        }
    }

    pub fn fresh(&mut self, ty: Type) -> Value {
        self.types.push(ty);
        Value(self.types.len() - 1)
    }

    /// New values with the types of these.
    pub fn fresh_like(&mut self, values: &[Value]) -> Vec<Value> {
        values.iter().map(|&value| self.fresh(self.ty(value))).collect()
    }

    pub fn value_count(&self) -> usize {
        self.types.len()
    }

    pub fn ty(&self, value: Value) -> Type {
        self.types[value.0]
    }

    pub fn types(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.ty(value)).collect()
    }

    /// The attribute of an `arith.constant` that has been emitted.
    pub fn known(&self, value: Value) -> Option<Attribute> {
        self.constants.get(&value).copied()
    }

    pub fn known_integer(&self, value: Value) -> Option<i64> {
        self.known(value)?.as_integer()
    }

    pub fn block_id(&mut self) -> BlockId {
        self.blocks += 1;
        BlockId(self.blocks)
    }

    /// Starts a block, and gives what [`close`](Self::close) needs to go back to the present one.
    pub fn open(&mut self) -> Vec<Op> {
        std::mem::take(&mut self.ops)
    }

    pub fn close(&mut self, outer: Vec<Op>, id: Option<BlockId>, arguments: Vec<Value>) -> Block {
        Block { id, arguments, ops: std::mem::replace(&mut self.ops, outer) }
    }

    /// A name that no symbol has.
    pub fn new_name(&mut self, wish: &str) -> String {
        let numbered = (1..).map(|number| if number == 1 { wish.to_owned() } else { format!("{wish}.{number}") });
        let mut free = numbered.filter(|name| !self.symbols.contains_key(name) && !self.new_names.contains(name));
        let name = free.next().unwrap_or_default();
        self.new_names.insert(name.clone());
        name
    }

    pub fn unsupported(&mut self, message: String, help: &str) {
        self.report(self.location.advise(Problem::Unsupported, message, help));
    }

    pub fn report(&mut self, error: Diagnostic) {
        self.errors.extend((!self.errors.contains(&error)).then_some(error));
    }

    /// Adds a private function to the module; without a body, its declaration.
    pub fn add_function(&mut self, name: &str, signature: Type, body: Option<Block>) {
        let attributes = [
            ("sym_name", self.context.string(name)),
            ("function_type", signature.as_attribute()),
            ("sym_visibility", self.context.string("private")),
        ];
        let mut function = self.op(Kind::Effect, "func.func", &[], &attributes, &[]);
        function.regions = vec![body.into_iter().collect()];
        self.new_names.insert(name.to_owned());
        self.additions.push(function);
    }

    pub fn define_function(&mut self, name: &str, body: Block) {
        let signature = self.context.function(&self.types(&body.arguments), &self.types(&body.terminator().operands));
        self.add_function(name, signature, Some(body));
    }
}

/// Operations of any kind.
impl Builder {
    /// An operation that is not emitted yet.
    pub fn op(&mut self, kind: Kind, name: &str, operands: &[Value], attributes: Attributes, results: &[Type]) -> Op {
        Op {
            name: name.to_owned(),
            kind,
            operands: operands.to_vec(),
            results: results.iter().map(|&ty| self.fresh(ty)).collect(),
            attributes: attributes.iter().map(|&(name, value)| (name.to_owned(), value)).collect(),
            regions: Vec::new(),
            successors: Vec::new(),
            location: self.location,
            template: None,
        }
    }

    pub fn push(&mut self, op: Op) -> Vec<Value> {
        if op.name == "arith.constant" {
            self.constants.extend(op.results.first().copied().zip(op.attribute("value")));
        }
        let results = op.results.clone();
        self.ops.push(op);
        results
    }

    pub fn pure(&mut self, name: &str, operands: &[Value], result: Type) -> Value {
        self.pure_with(name, operands, &[], result)
    }

    pub fn pure_with(&mut self, name: &str, operands: &[Value], attributes: Attributes, result: Type) -> Value {
        let op = self.op(Kind::Pure, name, operands, attributes, &[result]);
        self.push(op)[0]
    }

    pub fn effect(&mut self, name: &str, operands: &[Value], attributes: Attributes, results: &[Type]) -> Vec<Value> {
        let op = self.op(Kind::Effect, name, operands, attributes, results);
        self.push(op)
    }

    /// The result has the type of the left operand.
    pub fn binary(&mut self, name: &str, left: Value, right: Value) -> Value {
        self.pure(name, &[left, right], self.ty(left))
    }

    pub fn select(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        self.pure("arith.select", &[condition, yes, no], self.ty(yes))
    }

    /// `predicate` is the number of one of `arith.cmpi` or `arith.cmpf`.
    pub fn compare(&mut self, name: &str, predicate: i64, left: Value, right: Value) -> Value {
        let predicate = self.context.integer(self.context.int(64), predicate);
        let ty = self.ty(left).with_element(self.context.int(1));
        self.pure_with(name, &[left, right], &[("predicate", predicate)], ty)
    }

    /// For unsigned integers.
    pub fn is_greater(&mut self, left: Value, right: Value) -> Value {
        const UGT: i64 = 8;
        self.compare("arith.cmpi", UGT, left, right)
    }

    pub fn segments(&self, sizes: &[usize]) -> (&'static str, Attribute) {
        ("operandSegmentSizes", self.context.i32_array(&sizes.iter().map(|&size| size as i32).collect::<Vec<_>>()))
    }
}

/// Integers.
impl Builder {
    pub fn constant(&mut self, value: Attribute, ty: Type) -> Value {
        self.pure_with("arith.constant", &[], &[("value", value)], ty)
    }

    pub fn integer(&mut self, ty: Type, value: i64) -> Value {
        self.constant(self.context.integer(ty, value), ty)
    }

    pub fn index(&mut self, value: i64) -> Value {
        self.integer(self.context.index(), value)
    }

    /// `arith.addi`, `subi`, `muli` or `divui`, unless a neutral operand makes it needless.
    pub fn count(&mut self, name: &str, left: Value, right: Value) -> Value {
        match (name, self.known_integer(left), self.known_integer(right)) {
            ("addi" | "subi", _, Some(0)) | ("muli" | "divui", _, Some(1)) => left,
            ("addi", Some(0), _) | ("muli", Some(1), _) => right,
            _ => self.binary(&format!("arith.{name}"), left, right),
        }
    }

    /// Between `index` and an unsigned integer.
    pub fn cast_count(&mut self, count: Value, to: Type) -> Value {
        if self.ty(count) == to { count } else { self.pure("arith.index_castui", &[count], to) }
    }
}

/// Control flow.
impl Builder {
    pub fn terminate(&mut self, name: &str, operands: &[Value]) {
        let op = self.op(Kind::Is(Role::Yield), name, operands, &[], &[]);
        self.push(op);
    }

    pub fn jump(&mut self, to: usize, operands: &[Value]) {
        let op = self.op(Kind::Is(Role::Branch), "cf.br", operands, &[], &[]);
        self.push(Op { successors: vec![to], ..op });
    }

    /// An `scf.for` from 0 to `count`, with this body.
    pub fn count_up(&mut self, count: Value, carried: &[Value], body: Block) -> Vec<Value> {
        let operands = [&[self.index(0), count, self.index(1)], carried].concat();
        let op = self.op(Kind::Is(Role::For), "scf.for", &operands, &[], &self.types(carried));
        self.push(Op { regions: vec![vec![body]], ..op })
    }

    /// Runs `body` for each index below `count`. It is given what the iteration before it gave.
    pub fn repeat(
        &mut self,
        count: Value,
        carried: &[Value],
        body: impl FnOnce(&mut Builder, Value, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let (outer, index, arguments) = (self.open(), self.fresh(self.context.index()), self.fresh_like(carried));
        let results = body(self, index, &arguments);
        self.terminate("scf.yield", &results);
        let body = self.close(outer, None, [vec![index], arguments].concat());
        self.count_up(count, carried, body)
    }

    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Builder)) {
        let outer = self.open();
        body(self);
        self.terminate("scf.yield", &[]);
        let regions = vec![vec![self.close(outer, None, Vec::new())], Vec::new()];
        let op = self.op(Kind::Is(Role::Choice), "scf.if", &[condition], &[], &[]);
        self.push(Op { regions, ..op });
    }
}

/// Memory.
impl Builder {
    pub fn allocate(&mut self, name: &str, ty: Type, dynamic_sizes: &[Value]) -> Value {
        self.effect(name, dynamic_sizes, &[self.segments(&[dynamic_sizes.len(), 0])], &[ty])[0]
    }

    pub fn free(&mut self, name: &str, memory: Value) {
        self.effect(name, &[memory], &[], &[]);
    }

    pub fn load(&mut self, memory: Value, indices: &[Value]) -> Value {
        let (kind, element) = (Kind::Is(Role::Load { store: "memref.store" }), self.ty(memory).element());
        let op = self.op(kind, "memref.load", &[&[memory], indices].concat(), &[], &[element]);
        self.push(op)[0]
    }

    pub fn store(&mut self, value: Value, memory: Value, indices: &[Value]) {
        self.effect("memref.store", &[&[value, memory], indices].concat(), &[], &[]);
    }

    /// Sets all elements to zero, unless they are memrefs.
    pub fn clear(&mut self, memory: Value) {
        let element = self.ty(memory).element();
        if element.kind() != TypeKind::MemRef {
            let (zero, sizes) = (self.zero(element, &[]), self.sizes(memory));
            self.each_index(&sizes, &[], &mut |builder, indices, _| {
                builder.store(zero, memory, indices);
                Vec::new()
            });
        }
    }

    /// New memory with the type, sizes and strides of `model`: the allocation, and the view to use.
    pub fn allocate_like(&mut self, model: Value) -> (Value, Value) {
        let ty = self.ty(model);
        let (Some(shape), Some(layout)) = (ty.shape(), ty.strides_and_offset()) else {
            let message = format!("no shadow can be allocated for a `{ty}`");
            self.unsupported(message, "give it a rank and a strided layout, or pass it as `enzyme_dup`");
            return (model, model);
        };
        let dynamic_sizes = self.dynamic_sizes(model);
        if ty == ty.contiguous(&shape) {
            let memory = self.allocate("memref.alloc", ty, &dynamic_sizes);
            return (memory, memory);
        }
        let types = [vec![ty.contiguous(&[])], vec![self.context.index(); 1 + 2 * shape.len()]].concat();
        let metadata = self.op(Kind::Pure, "memref.extract_strided_metadata", &[model], &[], &types);
        let metadata = self.push(metadata);
        let (offset, (sizes, strides)) = (metadata[1], metadata[2..].split_at(shape.len()));
        let (zero, one) = (self.index(0), self.index(1));
        let mut length = self.count("addi", offset, one);
        for (&size, &stride) in sizes.iter().zip(strides) {
            let last = self.count("subi", size, one);
            let reach = self.count("muli", last, stride);
            let reach = self.binary("arith.maxsi", reach, zero);
            length = self.count("addi", length, reach);
        }
        let memory = self.allocate("memref.alloc", ty.contiguous(&[None]), &[length]);
        let (fixed_strides, fixed_offset) = layout.split_at(shape.len());
        let open = |values: &[Value], fixed: &[i64]| -> Vec<Value> {
            values.iter().zip(fixed).filter(|&(_, &it)| it == Type::DYNAMIC).map(|(&value, _)| value).collect()
        };
        let groups = [vec![memory], open(&[offset], fixed_offset), dynamic_sizes, open(strides, fixed_strides)];
        let fixed_sizes: Vec<_> = shape.iter().map(|size| size.unwrap_or(Type::DYNAMIC)).collect();
        let attributes = [
            self.segments(&groups.each_ref().map(Vec::len)),
            ("static_offsets", self.context.i64_array(fixed_offset)),
            ("static_sizes", self.context.i64_array(&fixed_sizes)),
            ("static_strides", self.context.i64_array(fixed_strides)),
        ];
        (memory, self.pure_with("memref.reinterpret_cast", &groups.concat(), &attributes, ty))
    }
}
