//! What is known of each operation: a rule for its derivative, or its part in the structure of a program.

use enzyme_rules::rule::Rule;
use enzyme_rules::{Pattern, Rules};
use rustc_hash::FxHashMap;

/// The part that an operation plays, if it computes no number that needs a rule.
///
/// Operands and results must be in the order of the upstream operation that each variant names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// No derivative flows through it, and it writes no memory that the program reads. It runs once, in the forward
    /// sweep, as `vector.print` does.
    Inactive,
    /// Its results have derivative zero and it has no effects, so it may be repeated or dropped, as `arith.cmpf` may.
    Constant,
    /// It has no effects and no derivative, which is an error if one is needed, as for `arith.bitcast`.
    Bits,
    /// It gives its second or third operand, as its first decides, like `arith.select`.
    Select,
    /// It runs one of its regions once, as its operands decide, and gives what that yields, like `scf.if`.
    Choice,
    /// A counted loop, like `scf.for`.
    For,
    /// A loop of two regions, like `scf.while`.
    While,
    /// It ends a region of a `Choice`, `For` or `While`, like `scf.yield` and `scf.condition`.
    Yield,
    /// It jumps to one of its successors, whose arguments are its last operands, like `cf.cond_br`.
    Branch,
    /// It ends a function, like `func.return`.
    Return,
    /// It gives new memory, like `memref.alloc`.
    Allocate {
        /// The operation that frees it.
        free: &'static str,
    },
    /// It gives new memory that is freed without being asked, like `memref.alloca`.
    AllocateOnStack,
    /// It frees its operand, like `memref.dealloc`.
    Free,
    /// It reads from its first operand, like `memref.load`.
    Load {
        /// The operation that writes the same place, given a value before the same operands.
        store: &'static str,
    },
    /// It writes its first operand to its second, like `memref.store`.
    Store {
        /// The operation that reads the same place, given the other operands.
        load: &'static str,
    },
    /// It copies the elements of its first operand to its second, like `memref.copy`.
    Copy,
    /// The memrefs that it gives lie in the memory of its first operand, like that of `memref.subview`.
    View,
    /// It gives a part of a vector or tensor, like `tensor.extract`.
    Extract {
        /// The operation that replaces the same part, given a value before the same operands.
        insert: &'static str,
    },
    /// It gives its second operand with a part replaced by its first, like `tensor.insert`.
    Insert {
        /// The operation that gives the same part, given the other operands.
        extract: &'static str,
    },
    /// It gives its operand in another type, and can also convert back, like `tensor.cast`.
    Reshape,
    /// It fills a vector or tensor with its first operand, like `tensor.splat`.
    Splat,
}

/// Each role with the operations that have it.
const BUILTIN: &[(Role, &str)] = &[
    (Role::Inactive, "cf.assert vector.print memref.prefetch ub.unreachable llvm.unreachable"),
    // The functions of `mlir_c_runner_utils` and `mlir_runner_utils` that print or tell the time.
    (Role::Inactive, "@printF32 @printF64 @printI64 @printU64 @printNewline @printComma @printOpen @printClose"),
    (Role::Inactive, "@printMemrefF32 @printMemrefF64 @printMemrefI32 @printMemrefI64 @rtclock"),
    (Role::Constant, "arith.constant complex.constant ub.poison tensor.empty"),
    (Role::Constant, "arith.cmpf arith.cmpi arith.fptosi arith.fptoui complex.eq complex.neq"),
    (Role::Constant, "math.isfinite math.isinf math.isnan math.isnormal"),
    (Role::Constant, "memref.dim memref.rank tensor.dim tensor.rank"),
    (Role::Constant, "vector.step vector.create_mask vector.constant_mask vector.vscale"),
    (Role::Constant, "index.constant index.bool.constant index.cmp index.sizeof"),
    (Role::Bits, "arith.bitcast complex.bitcast tensor.bitcast vector.bitcast arith.sitofp arith.uitofp"),
    (Role::Bits, "arith.addi arith.subi arith.muli arith.divsi arith.divui arith.remsi arith.remui"),
    (Role::Bits, "arith.ceildivsi arith.ceildivui arith.floordivsi arith.maxsi arith.maxui arith.minsi arith.minui"),
    (Role::Bits, "arith.andi arith.ori arith.xori arith.shli arith.shrsi arith.shrui"),
    (Role::Bits, "arith.extsi arith.extui arith.trunci arith.index_cast arith.index_castui"),
    (Role::Bits, "arith.addui_extended arith.mulsi_extended arith.mului_extended"),
    (Role::Bits, "math.absi math.ipowi math.ctlz math.cttz math.ctpop"),
    (Role::Bits, "index.add index.sub index.mul index.divs index.divu index.rems index.remu index.casts index.castu"),
    (Role::Bits, "index.ceildivs index.ceildivu index.floordivs index.maxs index.maxu index.mins index.minu"),
    (Role::Bits, "index.and index.or index.xor index.shl index.shrs index.shru"),
    (Role::Select, "arith.select"),
    (Role::Choice, "scf.if scf.index_switch scf.execute_region memref.alloca_scope"),
    (Role::For, "scf.for"),
    (Role::While, "scf.while"),
    (Role::Yield, "scf.yield scf.condition memref.alloca_scope.return"),
    (Role::Branch, "cf.br cf.cond_br cf.switch"),
    (Role::Return, "func.return"),
    (Role::Allocate { free: "memref.dealloc" }, "memref.alloc"),
    (Role::AllocateOnStack, "memref.alloca"),
    (Role::Free, "memref.dealloc"),
    (Role::Load { store: "memref.store" }, "memref.load"),
    (Role::Store { load: "memref.load" }, "memref.store"),
    (Role::Load { store: "vector.store" }, "vector.load"),
    (Role::Store { load: "vector.load" }, "vector.store"),
    (Role::Copy, "memref.copy"),
    (Role::View, "memref.subview memref.view memref.cast memref.reinterpret_cast memref.memory_space_cast"),
    (Role::View, "memref.expand_shape memref.collapse_shape memref.reshape memref.transpose"),
    (Role::View, "memref.extract_strided_metadata memref.assume_alignment"),
    (Role::Extract { insert: "vector.insert" }, "vector.extract"),
    (Role::Insert { extract: "vector.extract" }, "vector.insert"),
    (Role::Extract { insert: "tensor.insert" }, "tensor.extract"),
    (Role::Insert { extract: "tensor.extract" }, "tensor.insert"),
    (Role::Extract { insert: "tensor.insert_slice" }, "tensor.extract_slice"),
    (Role::Insert { extract: "tensor.extract_slice" }, "tensor.insert_slice"),
    (Role::Reshape, "tensor.cast vector.shape_cast"),
    (Role::Splat, "tensor.splat vector.broadcast"),
];

/// The rules and the roles that a differentiation may use.
///
/// ```
/// use enzyme_rules::{Rules, patterns};
/// use enzyme_rules_mlir::{Dialects, Role};
///
/// patterns! {
///     #[pattern(symbol = "mlir.toy.softplus")]
///     softplus(x) => d(x) / (1 + exp(-x));
/// }
///
/// let dialects = Dialects::new(Rules::builtin().with(softplus)).with("toy.print", Role::Inactive);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Dialects {
    pub(crate) rules: Rules,
    roles: FxHashMap<String, Role>,
    /// A rule that comes before all others, for the kit.
    pub(crate) favourite: Option<Pattern>,
}

impl Dialects {
    /// The built-in rules and roles.
    pub fn builtin() -> Dialects {
        Dialects::new(Rules::builtin())
    }

    /// These rules, and the built-in roles. The rule for the operation `toy.sin` has the symbol `mlir.toy.sin`.
    pub fn new(rules: Rules) -> Dialects {
        let roles = BUILTIN.iter().flat_map(|&(role, names)| names.split(' ').map(move |name| (name.to_owned(), role)));
        Dialects { rules, roles: roles.collect(), favourite: None }
    }

    /// Declares the role of an operation, or with a name such as `@log_value`, that of the calls of a function.
    /// It takes the place of any earlier role, and of any rule.
    pub fn with(mut self, operation: &str, role: Role) -> Dialects {
        self.roles.insert(operation.to_owned(), role);
        self
    }

    pub(crate) fn role(&self, operation: &str) -> Option<Role> {
        self.roles.get(operation).copied()
    }

    pub(crate) fn rule(&self, symbol: &str) -> Option<Pattern> {
        let favourite = self.favourite.filter(|rule| rule.symbols().iter().any(|it| it == symbol));
        favourite.or_else(|| self.rules.find(symbol)?.as_pattern())
    }
}
