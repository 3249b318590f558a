//! Random types of Rust, and the code that makes and walks their values.

use fastrand::Rng;

use crate::generator::Item;

enum Type {
    /// `Real` or `Single`.
    Float(&'static str),
    Integer(&'static str),
    String,
    Struct(String, Vec<Type>),
    /// The fields of each variant.
    Enum(String, Vec<Vec<Type>>),
    Tuple(Vec<Type>),
    Array(Box<Type>, usize),
    Vec(Box<Type>),
    Option(Box<Type>),
    /// With a small error.
    Result(Box<Type>, &'static str),
    Box(Box<Type>),
}

pub fn item(rng: &mut Rng, index: usize) -> Item {
    let mut chooser = Chooser { rng, prefix: format!("Named{index}"), declarations: Vec::new() };
    let item = chooser.with_float(|chooser| match chooser.rng.u8(..4) {
        0 => chooser.structure(2),
        1 => chooser.enumeration(2),
        _ => chooser.compound(2),
    });
    let declarations = chooser.declarations.concat();
    let mut peek = |leaf: &Type, place: &str| if rng.bool() { weigh(leaf, place) } else { String::new() };
    Item {
        declarations,
        spelling: item.spelling(),
        construction: item.construction(),
        weighing: item.walk("(*item)", "&", &mut weigh),
        peeking: item.walk("(*item)", "&", &mut peek),
        changing: item.walk("(*item)", "&mut ", &mut |leaf, place| match leaf {
            Type::Float("Real") => format!("{place} *= by;\n"),
            Type::Float(_) => format!("{place} *= narrow(by);\n"),
            _ => String::new(),
        }),
        is_copyable: true,
    }
}

fn weigh(leaf: &Type, place: &str) -> String {
    match leaf {
        Type::Float("Real") => format!("s $absorb {place};\n"),
        Type::Float(_) => format!("s $absorb wide({place});\n"),
        Type::String => format!("s += real(0.01 * {place}.len() as f64);\n"),
        _ => format!("s *= real(1.0 + 0.01 * {place} as i32 as f64);\n"),
    }
}

struct Chooser<'a> {
    rng: &'a mut Rng,
    prefix: String,
    declarations: Vec<String>,
}

impl Chooser<'_> {
    fn any(&mut self, depth: usize) -> Type {
        match self.rng.u8(..if depth == 0 { 14 } else { 20 }) {
            0..5 => Type::Float("Real"),
            5..8 => Type::Float("Single"),
            8..13 => Type::Integer(["u8", "bool", "u16", "i32", "usize"][self.rng.usize(..5)]),
            13 => Type::String,
            _ => self.compound(depth),
        }
    }

    fn compound(&mut self, depth: usize) -> Type {
        let inner = |chooser: &mut Self| Box::new(chooser.any(depth - 1));
        match self.rng.u8(..12) {
            0 => self.structure(depth),
            1..3 => self.enumeration(depth),
            3..5 => Type::Tuple(self.several(2, 3, depth)),
            5 => Type::Array(inner(self), self.rng.usize(2..=3)),
            6 => Type::Vec(inner(self)),
            7..9 => Type::Option(inner(self)),
            9..11 => Type::Result(inner(self), ["u8", "u16", "i32"][self.rng.usize(..3)]),
            _ => Type::Box(inner(self)),
        }
    }

    fn several(&mut self, least: usize, most: usize, depth: usize) -> Vec<Type> {
        (0..self.rng.usize(least..=most)).map(|_| self.any(depth - 1)).collect()
    }

    fn structure(&mut self, depth: usize) -> Type {
        let fields = self.several(2, 5, depth);
        let declared = list(&fields, |index, field| format!("m{index}: {}", field.spelling()));
        self.declare("struct", &declared, |name| Type::Struct(name, fields))
    }

    fn enumeration(&mut self, depth: usize) -> Type {
        let variants: Vec<_> = (0..self.rng.usize(2..=4)).map(|_| self.several(0, 2, depth)).collect();
        let declared = list(&variants, |index, fields| format!("V{index}({})", spellings(fields)));
        self.declare("enum", &declared, |name| Type::Enum(name, variants))
    }

    fn declare(&mut self, keyword: &str, body: &str, named: impl FnOnce(String) -> Type) -> Type {
        let name = format!("{}_{}", self.prefix, self.declarations.len());
        let declared = named(name.clone());
        // The library clones in bulk what is `Copy`.
        let owns_memory = declared.contains(|part| matches!(part, Type::String | Type::Vec(_) | Type::Box(_)));
        let traits = if owns_memory { "Clone" } else { "Clone, Copy" };
        self.declarations.push(format!("#[derive({traits})]\n{keyword} {name} {{ {body} }}\n"));
        declared
    }

    fn with_float(&mut self, choose: impl Fn(&mut Self) -> Type) -> Type {
        loop {
            let chosen = choose(self);
            if chosen.contains(|part| matches!(part, Type::Float(_))) {
                return chosen;
            }
            self.declarations.clear();
        }
    }
}

fn list<T>(parts: &[T], mut text: impl FnMut(usize, &T) -> String) -> String {
    parts.iter().enumerate().map(|(index, part)| text(index, part)).collect::<Vec<_>>().join(", ")
}

fn spellings(parts: &[Type]) -> String {
    list(parts, |_, part| part.spelling())
}

fn constructions(parts: &[Type]) -> String {
    list(parts, |_, part| part.construction())
}

impl Type {
    fn contains(&self, test: fn(&Type) -> bool) -> bool {
        test(self)
            || match self {
                Type::Float(_) | Type::Integer(_) | Type::String => false,
                Type::Struct(_, parts) | Type::Tuple(parts) => parts.iter().any(|part| part.contains(test)),
                Type::Enum(_, variants) => variants.iter().flatten().any(|part| part.contains(test)),
                Type::Array(part, _) | Type::Result(part, _) => part.contains(test),
                Type::Vec(part) | Type::Option(part) | Type::Box(part) => part.contains(test),
            }
    }

    fn spelling(&self) -> String {
        match self {
            Type::Float(name) | Type::Integer(name) => (*name).into(),
            Type::String => "String".into(),
            Type::Struct(name, _) | Type::Enum(name, _) => name.clone(),
            Type::Tuple(parts) => format!("({})", spellings(parts)),
            Type::Array(part, length) => format!("[{}; {length}]", part.spelling()),
            Type::Vec(part) => format!("Vec<{}>", part.spelling()),
            Type::Option(part) => format!("Option<{}>", part.spelling()),
            Type::Result(part, error) => format!("Result<{}, {error}>", part.spelling()),
            Type::Box(part) => format!("Box<{}>", part.spelling()),
        }
    }

    fn construction(&self) -> String {
        match self {
            Type::Float("Real") => "$number".into(),
            Type::Float(_) => "narrow($number)".into(),
            Type::Integer("bool") => "i % 3 == $3".into(),
            Type::Integer(name) => format!("((i + $9) % 11) as {name}"),
            Type::String => "$string".into(),
            Type::Struct(name, fields) => {
                format!("{name} {{ {} }}", list(fields, |index, field| format!("m{index}: {}", field.construction())))
            }
            Type::Enum(name, variants) => {
                let arms = list(variants, |index, fields| {
                    let pattern = if index + 1 == variants.len() { "_".into() } else { index.to_string() };
                    format!("{pattern} => {name}::V{index}({})", constructions(fields))
                });
                format!("match i % {} {{ {arms} }}", variants.len())
            }
            Type::Tuple(parts) => format!("({})", constructions(parts)),
            Type::Array(part, length) => format!("[{}]", vec![part.construction(); *length].join(", ")),
            Type::Vec(part) => format!("(i..=i + i % 3).map(|i| {}).collect()", part.construction()),
            Type::Option(part) => format!("if i % 4 == $4 {{ None }} else {{ Some({}) }}", part.construction()),
            Type::Result(part, error) => {
                format!("if i % 4 == $4 {{ Err(i as {error}) }} else {{ Ok({}) }}", part.construction())
            }
            Type::Box(part) => format!("Box::new({})", part.construction()),
        }
    }

    /// Statements that visit each number and string of the value at `place`, which they `borrow` with `&` or `&mut`.
    fn walk(&self, place: &str, borrow: &str, visit: &mut dyn FnMut(&Type, &str) -> String) -> String {
        let mut walk_all = |parts: &[Type], place_of: &dyn Fn(usize) -> String| -> String {
            parts.iter().enumerate().map(|(index, part)| part.walk(&place_of(index), borrow, visit)).collect()
        };
        let mut bound = |part: &Type| walk_all(std::slice::from_ref(part), &|_| "(*v)".into());
        match self {
            Type::Float(_) | Type::Integer(_) | Type::String => visit(self, place),
            Type::Struct(_, fields) => walk_all(fields, &|index| format!("{place}.m{index}")),
            Type::Tuple(parts) => walk_all(parts, &|index| format!("({place}.{index})")),
            Type::Enum(name, variants) => {
                let arms = list(variants, |index, fields| {
                    let names = list(fields, |index, _| format!("v{index}"));
                    format!("{name}::V{index}({names}) => {{\n{}}}", walk_all(fields, &|index| format!("(*v{index})")))
                });
                format!("match {borrow}{place} {{ {arms} }}\n")
            }
            Type::Array(part, _) | Type::Vec(part) => format!("for v in {borrow}{place} {{\n{}}}\n", bound(part)),
            Type::Option(part) => format!("if let Some(v) = {borrow}{place} {{\n{}}}\n", bound(part)),
            Type::Result(part, error) => {
                let (ok, error) = (bound(part), bound(&Type::Integer(error)));
                format!("match {borrow}{place} {{ Ok(v) => {{\n{ok}}}, Err(v) => {{\n{error}}} }}\n")
            }
            Type::Box(part) => part.walk(&format!("(*{place})"), borrow, visit),
        }
    }
}
