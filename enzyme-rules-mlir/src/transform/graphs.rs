//! Both sweeps of a region of blocks and branches. One block is the simplest case.
//!
//! A branch is never rewritten, since only its dialect knows how. It leads to a block on each edge, which adds the
//! shadows and says which edge was taken. The reverse has the same graph with its edges turned round, and passes
//! the adjoints of the live values along them.

use std::collections::BTreeSet;

use enzyme_ir::shared::cost::TRIPS;
use enzyme_ir::shared::{reached, reversed};

use super::{Adjoints, Lanes, Transform};
use crate::Role;
use crate::ir::{Block, Kind, Op, Value};

/// For each block, the edges that lead to it: their block, and their position among its successors.
fn arrivals(region: &[Block]) -> Vec<Vec<(usize, usize)>> {
    let mut arrivals = vec![Vec::new(); region.len()];
    for (from, block) in region.iter().enumerate() {
        block.terminator().successors.iter().enumerate().for_each(|(edge, &to)| arrivals[to].push((from, edge)));
    }
    arrivals
}

impl Transform<'_> {
    /// `yielded` are the positions of the results that have shadows.
    pub(super) fn forward_graph(&mut self, region: &[Block], yielded: &[usize]) -> Vec<Block> {
        let (arrivals, edge_type) = (arrivals(region), self.builder.context.int(32));
        let is_noted = |this: &Self, to: usize| this.is_reverse() && arrivals[to].len() > 1;
        let mut starts = vec![0];
        region.iter().for_each(|block| starts.push(starts[starts.len() - 1] + 1 + block.terminator().successors.len()));
        let loops =
            region.iter().enumerate().any(|(at, block)| block.terminator().successors.iter().any(|&to| to <= at));

        let mut blocks = Vec::new();
        for (at, block) in region.iter().enumerate() {
            let mut arguments = self.receive(&block.arguments, &self.shadowed(&[&block.arguments]));
            if is_noted(self, at) {
                arguments.push(self.builder.fresh(edge_type));
                self.notes.decisions.insert(block.id, arguments[arguments.len() - 1]);
            }
            let trips = if loops && at != 0 && at + 1 != region.len() { TRIPS } else { 1 };
            blocks.push(self.forward_block(block, arguments, (region[0].id, trips), |this, terminator| {
                if at + 1 == region.len() {
                    let operands = this.send(&terminator.operands, yielded);
                    return this.end_with(terminator, operands);
                }
                let successors = (1..=terminator.successors.len()).map(|edge| starts[at] + edge).collect();
                this.builder.push(Op { successors, ..terminator.clone() });
            }));
            for (edge, (to, passed)) in block.edges(region).into_iter().enumerate() {
                let (outer, arguments) = (self.builder.open(), self.builder.fresh_like(passed));
                let mut operands = self.send(passed, &self.shadowed(&[&region[to].arguments]));
                operands[..arguments.len()].copy_from_slice(&arguments);
                if let Some(number) =
                    arrivals[to].iter().position(|&it| it == (at, edge)).filter(|_| is_noted(self, to))
                {
                    operands.push(self.builder.integer(edge_type, number as i64));
                }
                self.builder.jump(starts[to], &operands);
                blocks.push(self.builder.close(outer, None, arguments));
            }
        }
        blocks
    }

    /// For each block, the values with adjoints that are used after its start, and after its end.
    fn live_values(&self, region: &[Block], captured: &[Value]) -> [Vec<BTreeSet<Value>>; 2] {
        let mut at_start: Vec<BTreeSet<_>> =
            region.iter().map(|block| self.captured([block].into_iter()).into_iter().collect()).collect();
        at_start[region.len() - 1].extend(captured);
        let defined: Vec<BTreeSet<_>> = region
            .iter()
            .map(|block| block.ops.iter().flat_map(|op| &op.results).chain(&block.arguments).copied().collect())
            .collect();
        let mut at_end = vec![BTreeSet::new(); region.len()];
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, block) in region.iter().enumerate().rev() {
                for (to, passed) in block.edges(region) {
                    at_end[at].extend(passed.iter().filter(|&&value| self.has_adjoint(value)).chain(&at_start[to]));
                }
                for &value in at_end[at].difference(&defined[at]) {
                    has_grown |= at_start[at].insert(value);
                }
            }
        }
        [at_start, at_end]
    }

    /// `outside` has the adjoints of `captured` so far, and the region yields them as they are afterwards.
    pub(super) fn reverse_graph(
        &mut self,
        region: &[Block],
        mut outside: Adjoints,
        seeds: Vec<(Value, Lanes)>,
        captured: &[Value],
    ) -> Vec<Block> {
        let (last, arrivals) = (region.len() - 1, arrivals(region));
        let successors: Vec<_> = region.iter().map(|block| block.terminator().successors.clone()).collect();
        // A path that never comes to the end has no reverse.
        let ends = reached(&reversed(&successors), [last]);
        let order: Vec<_> = (0..region.len()).rev().filter(|&at| ends[at]).collect();
        let mut positions = vec![0; region.len()];
        order.iter().zip(0..).for_each(|(&at, position)| positions[at] = position);
        let [at_start, at_end] = self.live_values(region, captured);
        let at_end: Vec<Vec<_>> = at_end.into_iter().map(Vec::from_iter).collect();
        if at_end
            .iter()
            .flatten()
            .any(|&value| self.builder.ty(value).is_dynamic_tensor() && !captured.contains(&value))
        {
            let message = "in reverse mode, an active tensor of dynamic shape cannot live across a branch".to_owned();
            self.builder.unsupported(message, "use `scf`, or run `mlir-opt --lift-cf-to-scf` first");
        }

        let (mut blocks, mut seeds) = (Vec::new(), Some(seeds));
        for at in order {
            let (block, outer) = (&region[at], self.builder.open());
            let (mut adjoints, arguments) = (std::mem::take(&mut outside), self.fresh_row(&at_end[at]));
            // Any of them may come from a path on which the value is not used.
            self.masked.extend(&arguments);
            self.give(&mut adjoints, &at_end[at], &arguments);
            seeds.take().into_iter().flatten().for_each(|(value, lanes)| self.accumulate(&mut adjoints, value, lanes));
            self.reverse_all(block.body(), &mut adjoints);
            let mut edges = Vec::new();
            for &(from, edge) in &arrivals[at] {
                let mut passed: Adjoints =
                    at_start[at].iter().filter_map(|&it| Some((it, adjoints.get(&it)?.clone()))).collect();
                for (&value, argument) in region[from].edges(region)[edge].1.iter().zip(&block.arguments) {
                    if let Some(lanes) = adjoints.get(argument) {
                        self.accumulate(&mut passed, value, lanes.clone());
                    }
                }
                edges.push((positions[from], self.take(&mut passed, &at_end[from])));
            }
            match &edges[..] {
                [] => {
                    let row = self.take(&mut adjoints, captured);
                    self.end_with(region[last].terminator(), row);
                }
                [(to, row)] => self.builder.jump(*to, row),
                _ => self.switch(self.notes.decisions[&block.id], &edges),
            }
            blocks.push(self.builder.close(outer, block.id, arguments));
        }
        blocks
    }

    /// Takes the edge at position `number`.
    fn switch(&mut self, number: Value, edges: &[(usize, Vec<Value>)]) {
        let (context, cases) = (self.builder.context, &edges[1..]);
        let lengths: Vec<_> = cases.iter().map(|(_, row)| row.len() as i32).collect();
        let attributes = [
            self.builder.segments(&[1, edges[0].1.len(), cases.iter().map(|(_, row)| row.len()).sum()]),
            ("case_values", context.i32_vector(&(1..=cases.len() as i32).collect::<Vec<_>>())),
            ("case_operand_segments", context.i32_array(&lengths)),
        ];
        let operands: Vec<_> =
            [number].into_iter().chain(edges.iter().flat_map(|(_, row)| row.iter().copied())).collect();
        let op = self.builder.op(Kind::Is(Role::Branch), "cf.switch", &operands, &attributes, &[]);
        self.builder.push(Op { successors: edges.iter().map(|&(to, _)| to).collect(), ..op });
    }
}
