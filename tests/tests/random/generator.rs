//! Random programs in the common subset of C and C++, over a type `real`.
//!
//! Every program ends and has no undefined behaviour: loops have bounds, and each pointer leads to
//! at least `VIEW` initialised numbers that outlive it. Each program uses only some of the kinds
//! of statement, so that rare combinations are not drowned.

pub mod shapes;

use fastrand::Rng;

use crate::tree::Node;

/// The numbers that may be reached through any pointer. The parameter `n` has this value.
const VIEW: usize = 8;
/// The length of whole arrays, which views may enter at an offset.
const WHOLE: usize = 12;
/// A bound on how often a statement runs.
const MAX_TURNS: usize = 600;

#[derive(Clone)]
struct Array {
    name: String,
    length: usize,
    is_writable: bool,
}

/// What a statement may refer to.
#[derive(Clone, Default)]
struct Scope {
    /// Variables and fields of type `real`.
    scalars: Vec<String>,
    /// Expressions of type `real` that are only read.
    values: Vec<String>,
    arrays: Vec<Array>,
    /// Loop counters, which are never negative, with their largest values.
    counters: Vec<(String, usize)>,
    /// Arrays of `VIEW` indices.
    tables: Vec<String>,
    items: Vec<String>,
    unions: Vec<String>,
    /// Arrays of two structs of mixed precision.
    records: Vec<String>,
    in_loop: bool,
    turns: usize,
    depth: usize,
}

type Kind = fn(&mut Generator, &mut Scope) -> Node;

const SIMPLE: &[Kind] = &[
    Generator::declare_scalar,
    Generator::choose_pointer,
    Generator::move_bytes,
    Generator::call,
    Generator::call,
    Generator::leave,
    Generator::use_item,
    Generator::use_table,
    Generator::use_union,
    Generator::use_record,
];
const COMPOUND: &[Kind] = &[
    Generator::counted_loop,
    Generator::counted_loop,
    Generator::array_loop,
    Generator::array_loop,
    Generator::independent_loop,
    Generator::independent_loop,
    Generator::data_dependent_loop,
    Generator::branch,
    Generator::switch,
    Generator::local_array,
    Generator::local_array,
    Generator::alternating_buffers,
    Generator::linked_list,
];

pub struct Generator {
    random: Rng,
    simple: Vec<Kind>,
    compound: Vec<Kind>,
    /// The functions so far, each with the turns that one call may take.
    helpers: Vec<(String, usize)>,
    most_turns: usize,
    names: usize,
    budget: usize,
}

/// The program `real f<seed>(real *x, real *y, const real *c, real s, int n)`, with its helpers.
pub fn generate(seed: u64) -> Node {
    let mut random = Rng::with_seed(seed);
    let mut some_of = |kinds: &[Kind]| kinds.iter().copied().filter(|_| random.bool()).collect::<Vec<_>>();
    let (simple, compound) = (some_of(SIMPLE), some_of(COMPOUND));
    let mut generator = Generator { random, simple, compound, helpers: Vec::new(), most_turns: 1, names: 0, budget: 0 };
    let mut functions: Vec<_> = (0..generator.random.usize(..3)).map(|index| generator.helper(seed, index)).collect();
    let body = generator.function_body(WHOLE, if seed % 11 == 5 { 60 } else { 16 });
    functions.push(Node { head: format!("real f{seed}(real *x, real *y, const real *c, real s, int n) {{"), ..body });
    Node::block(String::new(), functions, "")
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn helper(&mut self, seed: u64, index: usize) -> Node {
        let name = format!("h{seed}_{index}");
        let mut node = self.function_body(VIEW, 6);
        if self.random.u8(..3) == 0 {
            let arguments = self.pick(&["x, y, c, s * 0.5", "y, x, c, sin(s)", "x, x, y, x[1]"]);
            let again = Node::line(format!("if (depth > 0) s = sin({name}({arguments}, n, depth - 1));"));
            node.body.insert(self.random.usize(..=node.body.len()), again);
            self.most_turns *= 3;
        } else if self.random.bool() {
            // It never happens, but keeps the function from being inlined before it is differentiated.
            node.body.insert(0, Node::line(format!("if (depth > n) s = {name}(y, x, c, s, n, 0) * x[0];")));
        }
        let attribute = self.pick(&["", "__attribute__((noinline)) ", "__attribute__((noinline)) "]);
        node.head =
            format!("static {attribute}real {name}(real *x, real *y, const real *c, real s, int n, int depth) {{");
        self.helpers.push((name, self.most_turns));
        node
    }

    fn function_body(&mut self, length: usize, budget: usize) -> Node {
        let array = |name: &str, is_writable| Array { name: name.into(), length, is_writable };
        let arrays = vec![array("x", true), array("y", true), array("c", false)];
        let mut scope = Scope { scalars: vec!["s".into()], arrays, turns: 1, ..Scope::default() };
        let result = format!("    return s + {};\n}}", self.expression(&scope, 2));
        (self.budget, self.most_turns) = (self.random.usize(2..=budget), 1);
        let mut body = Vec::new();
        while self.budget > 0 {
            body.push(self.statement(&mut scope));
        }
        Node::block(String::new(), body, result)
    }

    fn statement(&mut self, scope: &mut Scope) -> Node {
        self.budget = self.budget.saturating_sub(1);
        let may_nest = self.budget > 0 && scope.depth < 4 && scope.turns * WHOLE <= MAX_TURNS;
        let kinds = match self.random.u8(..10) {
            0..4 if may_nest => self.compound.clone(),
            4..7 => self.simple.clone(),
            _ => Vec::new(),
        };
        if kinds.is_empty() { self.assign(scope) } else { self.pick(&kinds)(self, scope) }
    }

    fn block(&mut self, mut scope: Scope) -> Vec<Node> {
        scope.depth += 1;
        (0..self.random.usize(1..=3)).map(|_| self.statement(&mut scope)).collect()
    }

    fn inside_loop(&mut self, scope: &Scope, counter: &str, largest: usize) -> Scope {
        let mut inner = Scope { in_loop: true, turns: scope.turns * (largest + 1), ..scope.clone() };
        inner.counters.push((counter.into(), largest));
        self.most_turns = self.most_turns.max(inner.turns);
        inner
    }
}

/// Expressions, none of which has a side effect.
impl Generator {
    fn array(&mut self, scope: &Scope, to_write: bool) -> Array {
        let fitting: Vec<_> = scope.arrays.iter().filter(|array| array.is_writable || !to_write).cloned().collect();
        // The newest array is the one under test.
        if self.random.u8(..3) == 0 { fitting[fitting.len() - 1].clone() } else { self.pick(&fitting) }
    }

    fn view(&mut self, scope: &Scope, to_write: bool) -> String {
        let array = self.array(scope, to_write);
        match self.random.usize(..=array.length - VIEW) {
            offset if offset > 0 && self.random.bool() => format!("({} + {offset})", array.name),
            _ => array.name,
        }
    }

    fn index(&mut self, scope: &Scope, length: usize) -> String {
        let counter = (!scope.counters.is_empty()).then(|| self.pick(&scope.counters));
        match (self.random.u8(..12), counter) {
            (0, _) if !scope.tables.is_empty() => format!("{}[{}]", self.pick(&scope.tables), self.index(scope, VIEW)),
            (1, _) if !scope.items.is_empty() => format!("{}.index", self.pick(&scope.items)),
            (0..6, Some((counter, _))) => counter,
            (6..8, Some((counter, largest))) => format!("{counter} + {}", self.random.usize(..length - largest)),
            (8, Some((counter, largest))) => format!("{largest} - {counter}"),
            (9, Some((counter, _))) => format!("({counter} * 3 + {}) % n", self.pick(&scope.counters).0),
            (10, Some((counter, _))) => format!("{counter} / 2"),
            _ => self.random.usize(..length).to_string(),
        }
    }

    fn place(&mut self, scope: &Scope, to_write: bool) -> String {
        if !to_write && !scope.values.is_empty() && self.random.u8(..5) == 0 {
            return self.pick(&scope.values);
        } else if self.random.u8(..5) < 2 {
            return self.pick(&scope.scalars);
        }
        let array = self.array(scope, to_write);
        format!("{}[{}]", array.name, self.index(scope, array.length))
    }

    fn constant(&mut self) -> String {
        format!("{:.3}", f64::from(self.random.i16(-1200..1200)) / 1000.0)
    }

    fn expression(&mut self, scope: &Scope, depth: usize) -> String {
        if depth == 0 {
            return if self.random.u8(..8) == 0 {
                format!("(real){}", self.constant())
            } else {
                self.place(scope, false)
            };
        }
        let right_depth = self.random.usize(..depth);
        let (left, right) = (self.expression(scope, depth - 1), self.expression(scope, right_depth));
        match self.random.u8(..14) {
            0..4 => format!("({left} * {right})"),
            4 | 5 => format!("({left} + {right})"),
            6 => format!("({left} - {right})"),
            7 => format!("({left} / (2.0 + cos({right})))"),
            8..11 => format!("{}({left})", self.pick(&["sin", "cos", "tanh"])),
            11 => format!("exp(-sqrt(1.5 + sin({left})))"),
            12 => format!("({} ? {left} : {right})", self.condition(scope)),
            _ => left,
        }
    }

    /// Floats are compared only with constants of their own: at a tie the optimiser may pick either side.
    fn condition(&mut self, scope: &Scope) -> String {
        match self.random.u8(..6) {
            0 => format!("({}) % 2 == 0", self.index(scope, VIEW)),
            1 => format!("({}) < n - {}", self.index(scope, VIEW), self.random.usize(..VIEW)),
            _ => format!("{} {} {}37", self.place(scope, false), self.pick(&["<", ">"]), self.constant()),
        }
    }
}

/// Simple statements.
impl Generator {
    fn assign(&mut self, scope: &mut Scope) -> Node {
        let depth = self.random.usize(..3);
        let (place, value) = (self.place(scope, true), self.expression(scope, depth));
        Node::line(match self.random.u8(..6) {
            0 | 1 => format!("{place} = {value};"),
            2 | 3 => format!("{place} += 0.25 * {value};"),
            4 => format!("{place} *= cos({value});"),
            _ => format!("{place} = sin({place} * {value}) + 0.5;"),
        })
    }

    fn declare_scalar(&mut self, scope: &mut Scope) -> Node {
        let (name, value) = (self.fresh("v"), self.expression(scope, 1));
        scope.scalars.push(name.clone());
        Node::line(format!("real {name} = {value};"))
    }

    /// A pointer that is only read may lead to constants.
    fn choose_pointer(&mut self, scope: &mut Scope) -> Node {
        let (name, is_writable, condition) = (self.fresh("p"), self.random.bool(), self.condition(scope));
        let first = self.view(scope, is_writable);
        let second =
            if !is_writable && self.random.u8(..3) == 0 { "CONSTANTS".into() } else { self.view(scope, is_writable) };
        let qualifier = if is_writable { "" } else { "const " };
        scope.arrays.push(Array { name: name.clone(), length: VIEW, is_writable });
        Node::line(format!("{qualifier}real *{name} = {condition} ? {first} : {second};"))
    }

    fn move_bytes(&mut self, scope: &mut Scope) -> Node {
        let (to, from) = (self.view(scope, true), self.view(scope, false));
        let count = match self.random.bool() {
            true => self.random.usize(1..=VIEW).to_string(),
            false => format!("({})", self.index(scope, VIEW)),
        };
        Node::line(match self.random.u8(..4) {
            0 => format!("memset({to}, 0, {count} * sizeof(real));"),
            1 => format!("move_bytes({to}, {from}, {count} * sizeof(real));"),
            _ => format!("memmove({to}, {from}, {count} * sizeof(real));"),
        })
    }

    fn call(&mut self, scope: &mut Scope) -> Node {
        let cheap: Vec<_> =
            self.helpers.iter().filter(|(_, turns)| turns * scope.turns <= MAX_TURNS).cloned().collect();
        if cheap.is_empty() {
            return self.assign(scope);
        }
        let ((mut name, turns), (other, other_turns)) = (self.pick(&cheap), self.pick(&cheap));
        if other != name && other_turns <= turns && self.random.bool() {
            name = format!("({} ? &{name} : &{other})", self.condition(scope));
        }
        self.most_turns = self.most_turns.max(turns * scope.turns);
        let pointers = [true, true, false].map(|to_write| self.view(scope, to_write)).join(", ");
        let call = format!("{name}({pointers}, {}, n, n / 4)", self.expression(scope, 0));
        Node::line(match self.random.u8(..4) {
            0 => format!("{call};"),
            _ => format!("{{ real result = {call}; {} = tanh(result); }}", self.place(scope, true)),
        })
    }

    fn leave(&mut self, scope: &mut Scope) -> Node {
        let condition = self.condition(scope);
        Node::line(match self.random.u8(..5) {
            0 | 1 if scope.in_loop => format!("if ({condition}) break;"),
            2 | 3 if scope.in_loop => format!("if ({condition}) continue;"),
            _ => format!("if ({condition} && {}) return {};", self.condition(scope), self.expression(scope, 1)),
        })
    }

    /// Items point only into parameters, so that a copy never outlives what it points to.
    fn use_item(&mut self, scope: &mut Scope) -> Node {
        if !scope.items.is_empty() && self.random.u8(..3) > 0 {
            let (to, from) = (self.pick(&scope.items), self.pick(&scope.items));
            return Node::line(match self.random.u8(..4) {
                0 => format!("{to} = {from};"),
                1 => format!("move_bytes(&{to}, &{from}, sizeof(Item));"),
                2 => format!("{to} = turned({from}, {});", self.expression(scope, 0)),
                _ => format!("{to}.target = {};", self.pick(&["x", "y"])),
            });
        }
        let (name, index) = (self.fresh("item"), self.index(scope, VIEW));
        let [first, second, weight] = [0, 1, 0].map(|depth| self.expression(scope, depth));
        let line = format!("Item {name} = {{{index}, {{{first}, {second}}}, {}, {weight}}};", self.pick(&["x", "y"]));
        scope.scalars.extend(["pair[0]", "pair[1]", "weight"].map(|field| format!("{name}.{field}")));
        scope.arrays.push(Array { name: format!("{name}.target"), length: VIEW, is_writable: true });
        scope.items.push(name);
        Node::line(line)
    }

    fn use_union(&mut self, scope: &mut Scope) -> Node {
        let (condition, number) = (self.condition(scope), self.expression(scope, 1));
        let contents = format!("{condition}, {number}, {} + {}", self.pick(&["x", "y", "c"]), self.index(scope, VIEW));
        if scope.unions.is_empty() || self.random.u8(..3) == 0 {
            let name = self.fresh("either");
            scope.values.push(format!("get(&{name})"));
            scope.unions.push(name.clone());
            return Node::line(format!("Either {name}; set(&{name}, {contents});"));
        }
        let (to, from) = (self.pick(&scope.unions), self.pick(&scope.unions));
        Node::line(match self.random.u8(..4) {
            0 => format!("{to} = {from};"),
            1 => format!("{to} = same({from});"),
            _ => format!("set(&{to}, {contents});"),
        })
    }

    fn use_record(&mut self, scope: &mut Scope) -> Node {
        let (value, at) = (self.expression(scope, 1), self.index(scope, VIEW));
        if scope.records.is_empty() {
            let name = self.fresh("records");
            scope.values.extend([format!("(real){name}[0].narrow[1]"), format!("(real){name}[1].narrow[2]")]);
            scope.scalars.push(format!("{name}[1].wide"));
            scope.records.push(name.clone());
            return Node::line(format!("Record {name}[2]; fill({name}, {value}); fill({name} + 1, x[{at}]);"));
        }
        let name = self.pick(&scope.records);
        Node::line(match self.random.u8(..5) {
            0 => format!("{name}[({at}) % 2] = {name}[1 - ({at}) % 2];"),
            1 => format!("move_bytes({name}[0].narrow + 1, {name}[({at}) % 2].narrow, 2 * sizeof(single));"),
            2 => format!("move_bytes({name} + 1, {name}, sizeof(Record));"),
            _ => format!("{name}[({at}) % 2].narrow[({at}) % 3] = narrowed({value});"),
        })
    }

    fn use_table(&mut self, scope: &mut Scope) -> Node {
        if !scope.tables.is_empty() && self.random.bool() {
            let (table, at, value) = (self.pick(&scope.tables), self.index(scope, VIEW), self.index(scope, VIEW));
            return Node::line(format!("{table}[{at}] = {} ? {value} : 5;", self.condition(scope)));
        }
        let name = self.fresh("table");
        let entries: Vec<_> = (0..VIEW).map(|_| self.random.usize(..VIEW).to_string()).collect();
        scope.tables.push(name.clone());
        Node::line(format!("int {name}[] = {{{}}};", entries.join(", ")))
    }
}

/// Statements with a body.
impl Generator {
    /// The head of a loop, and the scope inside it.
    fn loop_head(&mut self, scope: &Scope) -> (String, Scope) {
        let (i, ty) = (self.fresh("i"), self.pick(&["int", "int", "long"]));
        let (start, test, step, largest) = match self.random.u8(..8) {
            0 => ("n - 1".into(), ">= 0".into(), "--", VIEW - 1),
            1 => ("1".into(), "< n - 1".into(), " += 2", VIEW - 2),
            2 => ("0".into(), "< 3".into(), "++", 2),
            3 => ("0".into(), format!("< {}", self.index(scope, VIEW)), "++", VIEW - 2),
            4 => (self.index(scope, VIEW), "< n".into(), "++", VIEW - 1),
            5 => ("0".into(), "< n - 1".into(), "++", VIEW - 2),
            _ => ("0".into(), "< n".to_owned(), "++", VIEW - 1),
        };
        (format!("for ({ty} {i} = {start}; {i} {test}; {i}{step}) {{"), self.inside_loop(scope, &i, largest))
    }

    fn counted_loop(&mut self, scope: &mut Scope) -> Node {
        let (head, inner) = self.loop_head(scope);
        Node::block(head, self.block(inner), "}")
    }

    /// The loops for which a planner has special shapes: maps, sums, and ones that only look like them.
    fn array_loop(&mut self, scope: &mut Scope) -> Node {
        let (head, mut inner) = self.loop_head(scope);
        inner.counters.drain(..inner.counters.len() - 1);
        let (sum, to) = (self.pick(&scope.scalars), self.array(scope, true));
        if self.random.u8(..4) > 0 {
            inner.scalars = vec![format!("c[{}]", inner.counters[0].0)];
        }
        let value = self.expression(&inner, 2);
        let map =
            Node::line(format!("{}[{}] {} {value};", to.name, self.index(&inner, to.length), self.pick(&["=", "+="])));
        let add = Node::line(format!("{sum} += 0.25 * {};", self.expression(&inner, 2)));
        Node::block(head, self.pick(&[vec![map.clone()], vec![add.clone()], vec![map, add]]), "}")
    }

    /// A loop whose body writes only scratch memory, and then one sum or one element. The scratch
    /// may be declared outside, and now and then keeps something from one turn for the next.
    fn independent_loop(&mut self, scope: &mut Scope) -> Node {
        let (head, mut inner) = self.loop_head(scope);
        let (own, scratch, sum, to) =
            (self.fresh("t"), self.fresh("w"), self.pick(&scope.scalars), self.array(scope, true));
        let counter = inner.counters[inner.counters.len() - 1].0.clone();
        inner.values.extend(scope.scalars.iter().filter(|scalar| **scalar != sum).cloned());
        inner.arrays.iter_mut().for_each(|array| array.is_writable = false);
        (inner.scalars, inner.items, inner.unions) = (vec![format!("x[{counter}]")], Vec::new(), Vec::new());
        let (first, filled) = (self.expression(&inner, 1), self.pick(&["n", "n", "n", "n - 1"]));
        let fill =
            format!("for (int k = 0; k < {filled}; k++) {scratch}[k] = {own} * {}[k];", self.view(&inner, false));
        inner.scalars = vec![own.clone()];
        inner.arrays.push(Array { name: scratch.clone(), length: VIEW, is_writable: true });

        let declare = format!("real {scratch}[{VIEW}]; {scratch}[{}] = 0.5;", VIEW - 1);
        let (outside, inside) = if self.random.bool() { (&*declare, "") } else { ("", &*declare) };
        let value = format!("{own} * {}", self.expression(&inner, 1));
        let last = match self.random.u8(..4) {
            0 => format!("{}[{counter}] {} {value};", to.name, self.pick(&["=", "+="])),
            _ => format!("{sum} += 0.25 * {value};"),
        };
        let head = format!("{{ {outside} {head}\n    {inside} real {own} = {first};\n    {fill}");
        Node::block(head, self.block(inner), format!("    {last}\n}} }}"))
    }

    fn data_dependent_loop(&mut self, scope: &mut Scope) -> Node {
        let (i, condition) = (self.fresh("i"), self.condition(scope));
        let inner = self.inside_loop(scope, &i, VIEW - 2);
        let body = self.block(inner);
        match self.random.bool() {
            true => Node::block(format!("for (int {i} = 0; {condition} && {i} < n - 1; {i}++) {{"), body, "}"),
            false => Node::block(
                format!("{{ int {i} = 0; do {{"),
                body,
                format!("}} while ({condition} && ++{i} < n - 1); }}"),
            ),
        }
    }

    fn branch(&mut self, scope: &mut Scope) -> Node {
        let (head, mut body) = (format!("if ({}) {{", self.condition(scope)), self.block(scope.clone()));
        if self.random.bool() {
            body.push(Node::block("} else {".into(), self.block(scope.clone()), ""));
        }
        Node::block(head, body, "}")
    }

    fn switch(&mut self, scope: &mut Scope) -> Node {
        let head = format!("switch (({}) % 3 + ({})) {{", self.index(scope, VIEW), self.condition(scope));
        let arms = ["case 0", "case 2", "default"].map(|label| {
            let body = self.block(Scope { in_loop: false, ..scope.clone() });
            Node::block(format!("{label}: {{"), body, self.pick(&["} break;", "} break;", "}"]))
        });
        Node::block(head, arms.into(), "}")
    }

    fn local_array(&mut self, scope: &mut Scope) -> Node {
        let (name, size) = (self.fresh("a"), "(n + 4) * sizeof(real)");
        let (declaration, release) = match self.random.u8(..7) {
            0 | 1 => (format!("real {name}[{WHOLE}];"), String::new()),
            6 => (format!("real *{name} = grown(x[0], n + 4);"), format!("    free({name});\n")),
            5 => (format!("static real {name}[{WHOLE}];"), String::new()),
            2 => (format!("real {name}[n + 4];"), String::new()),
            _ => (format!("real *{name} = (real *)malloc({size});"), format!("    free({name});\n")),
        };
        let mut filling = Scope { counters: Vec::new(), ..scope.clone() };
        filling.counters.push(("k".into(), VIEW - 1));
        let fill = match self.random.u8(..3) {
            0 => format!("memset({name}, 0, {size});"),
            1 => format!(
                "memcpy({name}, {}, n * sizeof(real)); memcpy({name} + n, x, 4 * sizeof(real));",
                self.view(scope, false)
            ),
            _ => format!(
                "for (int j = 0; j < n + 4; j++) {{ int k = j % n; {name}[j] = {}; }}",
                self.expression(&filling, 1)
            ),
        };
        let mut inner = scope.clone();
        inner.arrays.push(Array { name: name.clone(), length: WHOLE, is_writable: true });
        let read = format!("{} += 0.25 * {name}[{}];", self.place(scope, true), self.index(scope, WHOLE));
        Node::block(format!("{{   {declaration}\n    {fill}"), self.block(inner), format!("    {read}\n{release}}}"))
    }

    fn alternating_buffers(&mut self, scope: &mut Scope) -> Node {
        let (from, to, i) = (self.fresh("from"), self.fresh("to"), self.fresh("i"));
        let start = format!("real *{from} = {}, *{to} = {};", self.view(scope, true), self.view(scope, true));
        let mut inner = self.inside_loop(scope, &i, 2);
        inner.arrays.extend([&from, &to].map(|name| Array { name: name.clone(), length: VIEW, is_writable: true }));
        let head = format!("{{ {start} for (int {i} = 0; {i} < n - 5; {i}++) {{");
        Node::block(head, self.block(inner), format!("    real *held = {from}; {from} = {to}; {to} = held;\n}} }}"))
    }

    fn linked_list(&mut self, scope: &mut Scope) -> Node {
        let (top, link, (head, inner)) = (self.fresh("top"), self.fresh("link"), self.loop_head(scope));
        let build = format!("{head} {top} = pushed({top}, {}); }}", self.expression(&inner, 1));
        let walk = format!("for (Link *{link} = {top}; {link}; {link} = {link}->next) {{");
        let mut inner = Scope { in_loop: true, turns: inner.turns, ..scope.clone() };
        inner.scalars.extend(std::iter::repeat_n(format!("{link}->value"), 3));
        Node::block(
            format!("{{   Link *{top} = 0; {build}\n    {walk}"),
            self.block(inner),
            format!("    }}\n    release({top});\n}}"),
        )
    }
}
