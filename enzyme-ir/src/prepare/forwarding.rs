//! Finds the accesses of stack slots that a copy of a function can leave out.
//!
//! Most of unoptimised code is loads of what the same block has just stored. Copying those only to erase
//! them would scatter the rest over the heap, and each later pass over a long function would miss the cache.

use rustc_hash::{FxHashMap, FxHashSet};

use super::marks::INACTIVE;
use super::promote::is_promotable;
use crate::llvm::{Block, Function, Op, Value};

pub(super) struct Forwarding {
    slots: FxHashSet<Value>,
    /// The loads that are left out, each with the value that it would give.
    loaded: FxHashMap<Value, Value>,
}

impl Forwarding {
    pub fn new(function: Function) -> Forwarding {
        let slots = function.entry().instructions().filter(|&slot| is_promotable(slot)).collect();
        Forwarding { slots, loaded: FxHashMap::default() }
    }

    /// The instructions of a block, without loads of known values and stores that nothing reads.
    pub fn needed(&mut self, block: Block) -> Vec<Value> {
        let (mut needed, mut last_stores) = (Vec::new(), FxHashMap::default());
        for instruction in block.instructions() {
            let is_store = instruction.is(Op::Store);
            let address = (is_store || instruction.is(Op::Load)).then(|| instruction.operand(is_store.into()));
            match address.filter(|address| self.slots.contains(address)) {
                Some(slot) if instruction.metadata(INACTIVE).is_some() => _ = last_stores.remove(&slot),
                Some(slot) if is_store => {
                    let earlier = last_stores.insert(slot, (needed.len(), instruction.operand(0)));
                    earlier.into_iter().for_each(|(place, _)| needed[place] = None);
                }
                // In unreachable code a load may give its own result.
                Some(slot) => match last_stores.get(&slot).map(|&(_, stored)| self.source(stored)) {
                    Some(stored) if stored != instruction => {
                        self.loaded.insert(instruction, stored);
                        continue;
                    }
                    _ => _ = last_stores.remove(&slot),
                },
                None => {}
            }
            needed.push(Some(instruction));
        }
        needed.into_iter().flatten().collect()
    }

    /// The value itself, unless it is a load that is left out.
    pub fn source(&self, value: Value) -> Value {
        std::iter::successors(Some(value), |load| self.loaded.get(load).copied()).last().unwrap_or(value)
    }
}
