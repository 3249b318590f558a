//! Random programs of loops, choices, calls and overlapping memory. `RANDOM_SEEDS=0..500` tries more of them.

use fastrand::Rng;

use crate::programs::{POINTS, check_first_order, with_requests};
use crate::support::{Engine, derived};

const MEMORY: &str = "memref<?xf64>";

/// The values that a statement may use.
#[derive(Clone)]
struct Visible {
    reals: Vec<String>,
    indices: Vec<String>,
    memories: Vec<String>,
}

struct Generator {
    random: Rng,
    text: String,
    names: usize,
    /// How many functions `@g0` and on are defined.
    callees: usize,
}

impl Generator {
    fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    fn line(&mut self, line: String) {
        self.text += &(line + "\n");
    }

    fn value(&mut self, operation: String) -> String {
        let name = self.name();
        self.line(format!("{name} = {operation}"));
        name
    }

    /// Recent values are likelier, so that chains form.
    fn pick(&mut self, values: &[String]) -> String {
        values[self.random.usize(..values.len()).max(self.random.usize(..values.len()))].clone()
    }

    /// It depends on indices only, so that finite differences never cross it.
    fn condition(&mut self, visible: &Visible) -> String {
        let (one, other) = (self.pick(&visible.indices), self.pick(&visible.indices));
        self.value(format!("arith.cmpi ule, {one}, {other} : index"))
    }

    /// Some statements, and a number and a memref that may leave the block.
    fn block(&mut self, mut visible: Visible, depth: usize) -> (String, String) {
        let lasting = visible.memories.clone();
        let mut allocated = Vec::new();
        for _ in 0..self.random.usize(2..7) {
            self.statement(&mut visible, &mut allocated, depth);
        }
        allocated.into_iter().for_each(|memory| self.line(format!("memref.dealloc {memory} : {MEMORY}")));
        (self.pick(&visible.reals), self.pick(&lasting))
    }

    fn inner(&mut self, visible: &Visible, depth: usize, [real, index, memory]: [&String; 3]) -> (String, String) {
        let mut visible = visible.clone();
        visible.reals.push(real.clone());
        visible.indices.push(index.clone());
        visible.memories.push(memory.clone());
        self.block(visible, depth + 1)
    }

    fn statement(&mut self, visible: &mut Visible, allocated: &mut Vec<String>, depth: usize) {
        let [a, b] = [(); 2].map(|()| self.pick(&visible.reals));
        let [i, j] = [(); 2].map(|()| self.pick(&visible.indices));
        let [m, n] = [(); 2].map(|()| self.pick(&visible.memories));
        let ([real, index, memory, result], pair) = ([(); 4].map(|()| self.name()), format!("f64, {MEMORY}"));
        let kind = self.random.usize(..if depth < 3 { 15 } else { 10 });
        match kind {
            0 | 1 => {
                let product = self.value(format!("math.fma {a}, {b}, {a} : f64"));
                let damped = self.value(format!("arith.mulf {product}, %half : f64"));
                visible.reals.push(self.value(format!("math.sin {damped} : f64")));
            }
            2 | 3 => visible.reals.push(self.value(format!("memref.load {m}[{i}] : {MEMORY}"))),
            4 | 5 => self.line(format!("memref.store {a}, {m}[{i}] : {MEMORY}")),
            6 => {
                let sum = self.value(format!("arith.addi {i}, {j} : index"));
                visible.indices.push(self.value(format!("arith.remui {sum}, %c6 : index")));
            }
            7 => {
                let condition = self.condition(visible);
                visible.reals.push(self.value(format!("arith.select {condition}, {a}, {b} : f64")));
                visible.memories.push(self.value(format!("arith.select {condition}, {m}, {n} : {MEMORY}")));
            }
            8 => {
                let is_on_heap = self.random.bool();
                let new = self.value(format!("memref.{}(%c6) : {MEMORY}", if is_on_heap { "alloc" } else { "alloca" }));
                self.line(format!("memref.copy {m}, {new} : {MEMORY} to {MEMORY}"));
                allocated.extend(is_on_heap.then(|| new.clone()));
                visible.memories.push(new);
            }
            9 if self.callees > 0 => {
                let callee = self.random.usize(..self.callees);
                let types = format!("({MEMORY}, {MEMORY}, f64, index) -> f64");
                visible.reals.push(self.value(format!("func.call @g{callee}({m}, {n}, {a}, {i}) : {types}")));
            }
            9 => visible.reals.push(self.value(format!("arith.subf {a}, {b} : f64"))),
            10 | 11 => {
                let step = self.random.usize(1..3);
                self.line(format!(
                    "{result}:2 = scf.for {index} = {i} to {j} step %c{step} \
                     iter_args({real} = {a}, {memory} = {m}) -> ({pair}) {{"
                ));
                let (real, memory) = self.inner(visible, depth, [&real, &index, &memory]);
                self.line(format!("scf.yield {real}, {memory} : {pair}\n}}"));
            }
            12 => {
                let condition = self.condition(visible);
                self.line(format!("{result}:2 = scf.if {condition} -> ({pair}) {{"));
                for ending in ["} else {", "}"] {
                    let (real, memory) = self.block(visible.clone(), depth + 1);
                    self.line(format!("scf.yield {real}, {memory} : {pair}\n{ending}"));
                }
            }
            13 => {
                let types = format!("{pair}, index");
                self.line(format!(
                    "{result}:3 = scf.while ({real} = {a}, {memory} = {m}, {index} = {i}) : ({types}) -> ({types}) {{"
                ));
                let (out, kept) = self.inner(visible, depth + 1, [&real, &index, &memory]);
                let more = self.value(format!("arith.cmpi ugt, {index}, %c2 : index"));
                self.line(format!("scf.condition({more}) {out}, {kept}, {index} : {types}\n}} do {{"));
                self.line(format!("^bb0({real}: f64, {memory}: {MEMORY}, {index}: index):"));
                let (out, kept) = self.inner(visible, depth + 1, [&real, &index, &memory]);
                let next = self.value(format!("arith.subi {index}, %c1 : index"));
                self.line(format!("scf.yield {out}, {kept}, {next} : {types}\n}}"));
            }
            _ => {
                let (types, condition) = (format!("{pair}, index"), self.condition(visible));
                self.line(format!("{result}:2 = scf.execute_region -> ({pair}) {{"));
                self.line(format!("cf.cond_br {condition}, ^head({a}, {m}, {i} : {types}), ^early"));
                self.line(format!(
                    "^early:\nscf.yield {b}, {n} : {pair}\n^head({real}: f64, {memory}: {MEMORY}, {index}: index):"
                ));
                let (out, kept) = self.inner(visible, depth + 1, [&real, &index, &memory]);
                let more = self.value(format!("arith.cmpi ugt, {index}, %c2 : index"));
                let next = self.value(format!("arith.subi {index}, %c1 : index"));
                self.line(format!("cf.cond_br {more}, ^head({out}, {kept}, {next} : {types}), ^end"));
                self.line(format!("^end:\nscf.yield {real}, {kept} : {pair}\n}}"));
            }
        }
        if kind >= 10 {
            visible.reals.push(format!("{result}#0"));
            visible.memories.push(format!("{result}#1"));
        }
    }

    /// Gives the last number.
    fn body(&mut self, real: &str, index: &str, depth: usize) -> String {
        [0, 1, 2, 5, 6].into_iter().for_each(|it| self.line(format!("%c{it} = arith.constant {it} : index")));
        self.line("%half = arith.constant 0.5 : f64".to_owned());
        let loads = ["%x[%c1]", "%y[%c2]"].map(|place| self.value(format!("memref.load {place} : {MEMORY}")));
        let [reals, indices, memories] =
            [&[real, &loads[0], &loads[1]][..], &["%c0", "%c1", "%c5", index], &["%x", "%y"]]
                .map(|names| names.iter().map(|name| name.to_string()).collect::<Vec<_>>());
        let visible = Visible { reals, indices, memories };
        self.block(visible.clone(), depth);
        self.block(visible, depth).0
    }
}

fn program(seed: u64) -> String {
    let mut generator = Generator { random: Rng::with_seed(seed), text: String::new(), names: 0, callees: 0 };
    for callee in 0..2 {
        let attributes = if generator.random.bool() { "attributes {no_inline}" } else { "" };
        generator.line(format!(
            "func.func private @g{callee}(%x: {MEMORY}, %y: {MEMORY}, %a: f64, %i: index) -> f64 {attributes} {{"
        ));
        let result = generator.body("%a", "%i", 2);
        generator.line(format!("return {result} : f64\n}}"));
        generator.callees += 1;
    }
    generator.line(format!("func.func @f(%x: {MEMORY}, %y: {MEMORY}) {{"));
    let result = generator.body("%half", "%c5", 0);
    generator.line(format!("memref.store {result}, %y[%c0] : {MEMORY}\nreturn\n}}"));
    generator.text
}

#[test]
fn random_programs() {
    let seeds = std::env::var("RANDOM_SEEDS").unwrap_or_else(|_| "0..16".to_owned());
    let (first, end) = seeds.split_once("..").expect("RANDOM_SEEDS is a range");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let program = program(seed);
        let check = || check_first_order(&Engine::new(&derived(&with_requests(&program, false))), &POINTS[0]);
        assert!(std::panic::catch_unwind(check).is_ok(), "seed {seed}:\n{program}");
    }
}
