//! The outline of a program, which both languages share: types of items, containers of them, and operations.
//!
//! Rules may use the words `$T` for the type of items and `$t` for the suffix of its functions, `$c` for a container
//! and `$C` for its type, and `$o` for another container of the same items.

use fastrand::Rng;

use crate::grammar::{Context, Grammar};
use crate::language::Language;

/// A random type with at least one float in it, as text in which rules are still to be expanded.
pub struct Item {
    /// The named types that it needs.
    pub declarations: String,
    pub spelling: String,
    /// An expression that makes one from the inputs `x` and an integer `i`.
    pub construction: String,
    /// Statements that add all of an `item` to `s`.
    pub weighing: String,
    /// The same for only some members, so that nothing shows the types of the others.
    pub peeking: String,
    /// Statements that change each float of an `item`.
    pub changing: String,
    pub is_copyable: bool,
}

/// One function, twice.
pub struct Source {
    pub seed: u64,
    /// Over the machine's floats, with the requests `forward_SEED` and `reverse_SEED`.
    pub subject: String,
    /// Over dual numbers.
    pub oracle: String,
}

struct Generator<'a> {
    language: &'a Language,
    grammar: Grammar,
    rng: Rng,
    definitions: String,
}

pub fn generate(language: &Language, seed: u64) -> Source {
    let grammar = Grammar::parse(language.grammar);
    let mut generator = Generator { language, grammar, rng: Rng::with_seed(seed), definitions: String::new() };
    let shape = generator.rng.choice(language.shapes).expect("a shape");
    let program = Context { tags: vec![shape], words: vec![("seed", seed.to_string())] };
    let mut containers = generator.family(0, &program);
    if generator.rng.u8(..4) == 0 {
        containers.extend(generator.family(1, &program));
    }
    let body = generator.body(&containers);

    // What the caller gives is of the first container's type, or of its items'.
    let mut first = containers.swap_remove(0);
    first.words.extend([("definitions", generator.definitions.clone()), ("body", body)]);
    let function = generator.expand("$function", &first);
    first.words.push(("code", function));
    Source { seed, subject: generator.expand("$subject", &first), oracle: generator.expand("$oracle", &first) }
}

impl Generator<'_> {
    fn expand(&mut self, text: &str, context: &Context) -> String {
        self.grammar.expand(text, context, &mut self.rng) + "\n"
    }

    fn define(&mut self, text: &str, context: &Context) {
        let definition = self.expand(text, context);
        self.definitions += &definition;
    }

    /// Defines a type of items and one or two containers of it.
    fn family(&mut self, index: usize, program: &Context) -> Vec<Context> {
        let is_given = index == 0 && program.tags[0].starts_with("given");
        let mut context = program.clone();
        context.words.extend([("T", format!("Item{index}")), ("t", format!("item{index}"))]);
        context.tags.push(if is_given { "from_caller" } else { "own" });
        let is_copyable = self.define_item(index, is_given, &context);
        context.tags.extend(is_copyable.then_some("copy"));

        let count = self.rng.usize(1..=2);
        context.tags.extend((count == 2).then_some("two"));
        let name = |position: usize| format!("bag{}", 2 * index + position % count);
        let container = |position: usize| {
            // The shadow of a queue of the caller's would be in another order, and what is on top can only be copied.
            let is_possible = |kind: &&str| *kind != "priority_queue" || (is_copyable && !is_given);
            let kinds: Vec<_> = self.language.containers.iter().copied().filter(is_possible).collect();
            let mut context = context.clone();
            context.tags.extend(self.rng.choice(kinds));
            context.words.extend([("c", name(position)), ("o", name(position + 1))]);
            context.words.push(("C", name(position).replace("bag", "Bag")));
            self.define("$container", &context);
            context
        };
        (0..count).map(container).collect()
    }

    /// Tells whether the items can be copied.
    fn define_item(&mut self, index: usize, must_copy: bool, context: &Context) -> bool {
        let mut items = std::iter::repeat_with(|| (self.language.item)(&mut self.rng, index));
        let item = items.find(|item| item.is_copyable || !must_copy).expect("an endless supply");
        let mut context = context.clone();
        context.words.extend([("declarations", item.declarations), ("spelling", item.spelling)]);
        let parts = [
            ("construction", item.construction),
            ("weighing", item.weighing),
            ("peeking", item.peeking),
            ("changing", item.changing),
        ];
        for (name, text) in parts {
            let text = self.grammar.expand(&text, &context, &mut self.rng);
            context.words.push((name, text));
        }
        self.define("$item", &context);
        item.is_copyable
    }

    fn body(&mut self, containers: &[Context]) -> String {
        let mut steps: Vec<_> = containers.iter().map(|container| ("$begin", container)).collect();
        for _ in 0..self.rng.usize(2..=6) {
            steps.push(("$step", self.rng.choice(containers).expect("a container")));
        }
        steps.extend(containers.iter().map(|container| ("$end", container)));
        steps.into_iter().map(|(rule, container)| self.expand(rule, container)).collect()
    }
}
