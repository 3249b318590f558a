//! Running modules in MLIR's JIT, with an allocator that shows leaks and the use of freed or fresh memory.

use std::cell::RefCell;
use std::collections::HashMap;

use enzyme_rules::Error;
use enzyme_rules_mlir::kit::lower_to_llvm;
use enzyme_rules_mlir::melior::ExecutionEngine;
use enzyme_rules_mlir::{Dialects, context, lower_requests, parse_module};

/// The module after differentiation, as text.
pub fn differentiate(text: &str, dialects: &Dialects) -> Result<String, Error> {
    let context = context();
    let mut module = parse_module(&context, text.as_bytes(), "test.mlir")?;
    lower_requests(&mut module, dialects)?;
    Ok(module.as_operation().to_string())
}

pub fn derived(text: &str) -> String {
    differentiate(text, &Dialects::builtin()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The attributes of a request. Activities are given without `enzyme_`, and apart by spaces.
pub fn attributes(function: &str, arguments: &str, results: &str) -> String {
    let list = |names: &str| -> Vec<_> {
        names.split_whitespace().map(|it| format!("#enzyme<activity enzyme_{it}>")).collect()
    };
    format!(
        "fn = @{function}, activity = [{}], ret_activity = [{}]",
        list(arguments).join(", "),
        list(results).join(", ")
    )
}

/// A function of so many buffers, `%b0` and on, that [`Engine::call`] can run.
pub fn entry(name: &str, buffers: usize, body: &str) -> String {
    let parameters: Vec<_> = (0..buffers).map(|at| format!("%b{at}: memref<?xf64>")).collect();
    format!(
        "func.func @{name}({}) attributes {{llvm.emit_c_interface}} {{\n{body}\nreturn\n}}\n",
        parameters.join(", ")
    )
}

const GUARD: usize = 4;
/// A NaN as a float, and far out of bounds as an index.
const POISON: u128 = 0x7ff8_7ff8_7ff8_7ff8_7ff8_7ff8_7ff8_7ff8;

thread_local! {
    static LIVE: RefCell<HashMap<usize, Vec<u128>>> = RefCell::default();
    static FREED: RefCell<Vec<Vec<u128>>> = RefCell::default();
}

extern "C" fn allocate(bytes: usize) -> *mut u128 {
    let mut block = vec![POISON; bytes.div_ceil(16) + GUARD];
    let start = block.as_mut_ptr();
    LIVE.with_borrow_mut(|live| live.insert(start as usize, block));
    start
}

extern "C" fn release(start: *mut u128) {
    let mut block = LIVE.with_borrow_mut(|live| live.remove(&(start as usize))).expect("only live memory is freed");
    assert!(block[block.len() - GUARD..] == [POISON; GUARD], "memory was written past its end");
    block.fill(POISON);
    FREED.with_borrow_mut(|freed| freed.push(block));
}

pub struct Engine {
    engine: ExecutionEngine,
    /// The kit's lowering does not free the memory of tensors.
    may_leak: bool,
}

#[repr(C)]
struct Descriptor(*mut f64, *mut f64, i64, i64, i64);

impl Engine {
    /// Compiles a module without requests.
    pub fn new(text: &str) -> Engine {
        let context = context();
        enzyme_rules_mlir::melior::utility::register_all_llvm_translations(&context);
        let mut module =
            parse_module(&context, text.as_bytes(), "derived.mlir").unwrap_or_else(|error| panic!("{error}\n{text}"));
        lower_to_llvm(&mut module).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let engine = ExecutionEngine::new(&module, 0, &[], false, false);
        unsafe {
            engine.register_symbol("malloc", allocate as *mut ());
            engine.register_symbol("free", release as *mut ());
        }
        Engine { engine, may_leak: text.contains("tensor<") }
    }

    pub fn call(&self, name: &str, buffers: &mut [Vec<f64>]) {
        let describe = |it: &mut Vec<f64>| Descriptor(it.as_mut_ptr(), it.as_mut_ptr(), 0, it.len() as i64, 1);
        let mut descriptors: Vec<_> = buffers.iter_mut().map(describe).collect();
        let mut pointers: Vec<_> = descriptors.iter_mut().map(|it| &raw mut *it).collect();
        let mut arguments: Vec<_> = pointers.iter_mut().map(|it| (&raw mut *it).cast()).collect();
        unsafe { self.engine.invoke_packed(name, &mut arguments) }.unwrap();
        let (leaked, freed) = (LIVE.take(), FREED.take());
        assert!(self.may_leak || leaked.is_empty(), "`{name}` leaks {} blocks", leaked.len());
        assert!(freed.iter().flatten().all(|&word| word == POISON), "`{name}` writes to freed memory");
    }
}

/// Within `tolerance` of the largest expected number, or of 1.
#[track_caller]
pub fn assert_close(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    let scale = expected.iter().fold(1.0, |largest: f64, value| largest.max(value.abs()));
    let is_close = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() <= tolerance * scale);
    assert!(is_close && found.len() == expected.len(), "{what}:\n   found {found:?}\nexpected {expected:?}");
}
