//! Programs around one outer loop that writes only the function's own memory, so that it can be
//! fused, replayed or given checkpoints. Many only look independent: their scratch is filled in
//! part, or too late, or is read before or after the loop.

use fastrand::Rng;

use super::{Array, Generator, Kind, Scope, VIEW};
use crate::tree::Node;

const SIMPLE: &[Kind] = &[
    Generator::declare_scalar,
    Generator::choose_pointer,
    Generator::move_bytes,
    Generator::call,
    Generator::use_table,
];
const COMPOUND: &[Kind] = &[
    Generator::counted_loop,
    Generator::array_loop,
    Generator::data_dependent_loop,
    Generator::branch,
    Generator::switch,
    Generator::local_array,
    Generator::linked_list,
];

pub fn generate(seed: u64) -> Node {
    let mut random = Rng::with_seed(seed);
    let mut some_of = |kinds: &[Kind]| kinds.iter().copied().filter(|_| random.bool()).collect::<Vec<_>>();
    let (simple, compound) = (some_of(SIMPLE), some_of(COMPOUND));
    let mut generator = Generator { random, simple, compound, helpers: Vec::new(), most_turns: 1, names: 0, budget: 0 };
    let mut functions: Vec<_> = (0..generator.random.usize(..2)).map(|index| generator.helper(seed, index)).collect();
    let reorders = generator.pick(&["", "_Pragma(\"clang fp reassociate(on)\")"]);
    let head = format!("real f{seed}(real *x, real *y, const real *c, real s, int n) {{ {reorders} real total = 0;");
    let loops = (0..generator.random.usize(1..=2)).map(|_| generator.shaped_loop()).collect();
    let result = generator.pick(&["total", "total * 0.5 + s", "total * s", "sin(total)"]);
    let output = generator.mostly_first(&["", "y[1] = total / n;"]);
    functions.push(Node::block(head, loops, format!("    {output} return {result};\n}}")));
    Node::block(String::new(), functions, "")
}

impl Generator {
    /// The first choice keeps the iterations independent, and any other may not.
    fn mostly_first<T: Clone>(&mut self, choices: &[T]) -> T {
        if self.random.u8(..4) > 0 { choices[0].clone() } else { self.pick(choices) }
    }

    fn shaped_loop(&mut self) -> Node {
        let array = |name: &str, is_writable| Array { name: name.into(), length: VIEW, is_writable };
        let arrays = ["x", "y", "c"].map(|name| array(name, false)).into();
        let mut scope = Scope { scalars: vec!["s".into()], arrays, turns: 1, ..Scope::default() };
        scope.counters.push(("i".into(), VIEW - 1));
        let (head, first) = (self.pick(&["n", "n", "1", "3 * n - 1"]), self.expression(&scope, 1));
        let head = format!("for (int turn = 0; turn < {head}; turn++) {{ int i = turn % n; real t = {first};");
        (scope.scalars, scope.turns) = (vec!["t".into()], 3 * VIEW);
        if self.random.u8(..3) == 0 {
            let inner = self.pure_inner_loop(&scope);
            return Node::block(head, vec![inner], "    total += 0.1 * t;\n}");
        }

        let (declare, release) = self.pick(&[
            ("real one[8], two[8];", ""),
            ("real one[n], two[n];", ""),
            (
                "real *one = (real *)malloc(n * sizeof(real)), *two = (real *)malloc(n * sizeof(real));",
                "free(one); free(two);",
            ),
        ]);
        let (scratch, swap) = self.mostly_first(&[("one", ""), ("one", ""), ("p", "real *held = p; p = q; q = held;")]);
        let before = self.mostly_first(&["", "", "", "total += one[1] * one[2];"]);
        let after = self.mostly_first(&["", "", "total += sin(one[3]) * two[2];", "total *= cos(two[5]);"]);
        let range = self.mostly_first(&[
            "0; k < n",
            "0; k < n",
            "0; k < n",
            "1; k < n",
            "0; k < n - 1",
            "0; k < i",
            "0; k < 8",
        ]);
        let value = self.mostly_first(&["t * x[k]", "sin(t + y[k])", "sin(t + one[k])", "t * cos(two[7 - k])"]);
        let fill = Node::line(format!("for (int k = {range}; k++) {scratch}[k] = {value};"));

        scope.arrays.push(array(scratch, true));
        scope.scalars.extend((self.random.u8(..10) == 0).then(|| "s".into()));
        self.budget = self.random.usize(1..6);
        let mut body = self.block(scope.clone());
        body.insert(usize::from(self.random.u8(..10) == 0), fill);
        let term = self.expression(&scope, 2);
        let last = self.mostly_first(&["total +=", "total +=", "total = total -", "two[i] =", "total = sin(total) +"]);
        let start = "real *p = one, *q = two; for (int k = 0; k < n; k++) one[k] = y[k] * 0.5, two[k] = x[k];";
        let tail = format!("    {last} 0.1 * {scratch}[i] * {term}; {swap}\n}} {after} {release} }}");
        Node::block(format!("{{ {declare} {start} {before}\n    {head}"), body, tail)
    }

    /// A recurrence, a running extremum or a sum, any of which leaves its result in `t`.
    fn pure_inner_loop(&mut self, scope: &Scope) -> Node {
        let mut inner = Scope { scalars: vec!["x[k]".into(), "s".into()], ..scope.clone() };
        inner.counters.push(("k".into(), VIEW - 1));
        let (range, term) = (self.pick(&["0; k < n", "1; k < n", "0; k < i"]), self.expression(&inner, 1));
        let step = match self.random.u8(..7) {
            // A sum whose seed is often zero.
            4 => {
                let sum = format!("for (int k = {range}; k++) sum += x[k] * (y[k] - t) * c[i];");
                return Node::line(format!("{{ real sum = 0.1 * s; {sum} t = sum > 0.05 ? sum * t : t; }}"));
            }
            5 => format!("t = fmax(t, {term} + 0.0137 * (k + 1));"),
            6 => format!("t = fmin({term} + 0.0137 * (k + 1), t);"),
            0 => format!("t = t * c[i] * 0.5 + {term};"),
            1 => format!("total += 0.02 * t * {term};"),
            // The offset keeps two candidates from being equal.
            _ => format!("{{ real v = {term} + 0.0137 * (k + 1); if (v {} t) t = v; }}", self.pick(&["<", ">"])),
        };
        Node::line(format!("for (int k = {range}; k++) {step}"))
    }
}
