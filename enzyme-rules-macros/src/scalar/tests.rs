//! No input makes a macro panic, hang or emit broken syntax.

use proc_macro2::{Group, TokenStream, TokenTree};

const SEED: &str = r#"
    group all;
    extern { fn other(z: Complex, n: &Int) -> f32; }
    pub fn half(x) -> Real { x / 2 }
    fn pick(c: bool, a, b) { if c { a } else { b } }
    #[pattern(symbol = "a", aliases = ["b"], overrides)]
    a(x, #[zero] y, n: Int) => pick(x > y && !active(x), half(d(x)), ldexp(d(x), n % 2)) * other(I, n) * a(x, y, 1);
    b(z: Complex, p: (Real, Int), s: &mut [Real; 2]) -> (Complex, Int) => {
        let (u, k) = p;
        d(s) = (re(conj(z) * d(z)), k * d(u));
        adj(z) += z * adj(ret.0) + complex(adj(s[0]), 0);
        adj(p) += (new(s).1 * adj(s).1, 0);
        (if constant(u) { no_derivative("no") } else { d(z) / exp(z) }, 0)
    }
    c(x, v: Lanes, t: &str) => lane_sum(if first_lane(v == ret) { d(v) * m::h(x) } else { d(x) });
"#;

fn expand(text: &str) -> String {
    super::patterns(text.parse().unwrap()).to_string()
}

fn all_tokens(stream: TokenStream, found: &mut Vec<TokenTree>) {
    for token in stream {
        if let TokenTree::Group(group) = &token {
            all_tokens(group.stream(), found);
        }
        found.push(token);
    }
}

/// Drops, adds or replaces a few tokens.
fn mutate(stream: TokenStream, pool: &[TokenTree], random: &mut impl FnMut(usize) -> usize) -> TokenStream {
    let mutated = stream.into_iter().flat_map(|token| match (random(pool.len()), token) {
        (0, _) => vec![],
        (1, token) => vec![token, pool[random(pool.len())].clone()],
        (2 | 3, _) => vec![pool[random(pool.len())].clone()],
        (4..12, TokenTree::Ident(_)) => {
            Vec::from_iter(pool.iter().skip(random(pool.len())).find(|it| matches!(it, TokenTree::Ident(_))).cloned())
        }
        (_, TokenTree::Group(group)) => {
            vec![Group::new(group.delimiter(), mutate(group.stream(), pool, random)).into()]
        }
        (_, token) => vec![token],
    });
    mutated.collect()
}

#[test]
fn mutated_rules_give_items_or_errors() {
    let (seed, mut pool) = (SEED.parse::<TokenStream>().unwrap(), Vec::new());
    assert!(!expand(SEED).contains("compile_error"), "{}", expand(SEED));
    all_tokens(seed.clone(), &mut pool);
    let mut state = 1_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for _ in 0..600 {
        let input = mutate(seed.clone(), &pool, &mut random);
        let output = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| super::patterns(input.clone())));
        assert!(output.is_ok_and(|output| syn::parse2::<syn::File>(output).is_ok()), "{input}");
    }
}

#[test]
fn every_way_of_nesting_meets_the_limit() {
    for (before, after) in [("(", ")"), ("-", ""), ("x + ", ""), ("|a, b| ", ""), ("if x { 0 } else ", ""), ("", ".0")]
    {
        let text = format!("f(x) => {} d(x) {};", before.repeat(500), after.repeat(500).replace('.', " . "));
        assert!(expand(&text).contains("nests more than 128"), "{before}{after}");
    }
}

#[test]
fn helpers_cannot_blow_a_formula_up() {
    let doubling: String = (1..60).map(|n| format!("fn h{n}(x) {{ h{0}(x) + h{0}(x) }}", n - 1)).collect();
    let chain: String = (1..300).map(|n| format!("fn h{n}(x) {{ h{}(x) }}", n - 1)).collect();
    for helpers in [doubling, chain] {
        assert!(expand(&format!("fn h0(x) {{ x }} {helpers} f(x) => h59(x) * d(x);")).contains("nests deeper than"));
    }
}
