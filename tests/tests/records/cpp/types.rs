//! Random types of C++, and the code that makes and walks their values.

use fastrand::Rng;

use crate::generator::Item;

enum Type {
    /// `real` or `single`.
    Float(&'static str),
    Integer(&'static str),
    /// It leads to one of the inputs.
    Pointer,
    String,
    Record(String, Vec<Type>),
    Pair(Vec<Type>),
    Tuple(Vec<Type>),
    Variant(Vec<Type>),
    /// It holds one of these.
    Any(Vec<Type>),
    Array(Box<Type>, usize),
    Vector(Box<Type>),
    Optional(Box<Type>),
    Unique(Box<Type>),
    Shared(Box<Type>),
}

pub fn item(rng: &mut Rng, index: usize) -> Item {
    let mut chooser = Chooser { rng, prefix: format!("Record{index}"), records: Vec::new() };
    let item = chooser.with_float(|chooser| if chooser.rng.bool() { chooser.record(2) } else { chooser.compound(2) });
    let declarations = chooser.records.concat();
    Item {
        declarations,
        spelling: item.spelling(),
        construction: item.construction(),
        weighing: item.walk("item", 0, &mut weigh),
        peeking: item.walk("item", 0, &mut |leaf, place| if rng.bool() { weigh(leaf, place) } else { String::new() }),
        changing: item.walk("item", 0, &mut |leaf, place| match leaf {
            Type::Float(_) => format!("change({place});\n"),
            _ => String::new(),
        }),
        is_copyable: item.is_copyable(),
    }
}

fn weigh(leaf: &Type, place: &str) -> String {
    match leaf {
        Type::Float(_) => format!("s $absorb real({place});\n"),
        Type::Pointer => format!("if ({place}) s $absorb *{place};\n"),
        Type::String => format!("s += 0.01 * {place}.size();\n"),
        _ => format!("s *= 1 + 0.01 * {place};\n"),
    }
}

struct Chooser<'a> {
    rng: &'a mut Rng,
    prefix: String,
    records: Vec<String>,
}

impl Chooser<'_> {
    fn any(&mut self, depth: usize) -> Type {
        match self.rng.u8(..if depth == 0 { 15 } else { 21 }) {
            0..5 => Type::Float("real"),
            5..8 => Type::Float("single"),
            8..13 => Type::Integer(["int", "char", "bool", "short", "size_t"][self.rng.usize(..5)]),
            13 => Type::Pointer,
            14 => Type::String,
            _ => self.compound(depth),
        }
    }

    fn compound(&mut self, depth: usize) -> Type {
        let inner = |chooser: &mut Self| Box::new(chooser.with_float(|chooser| chooser.any(depth - 1)));
        match self.rng.u8(..15) {
            0..2 => self.record(depth),
            2..4 => Type::Pair(self.several(2, 2, depth)),
            4 => Type::Tuple(self.several(2, 4, depth)),
            5..7 => Type::Variant(self.several(2, 3, depth)),
            7 => {
                let mut parts: Vec<Type> = self.several(2, 2, depth).into_iter().filter(Type::is_copyable).collect();
                // One value would answer to both casts, and so be visited twice.
                parts.dedup_by_key(|part| part.spelling());
                Type::Any(parts)
            }
            8..10 => Type::Array(Box::new(self.any(depth - 1)), self.rng.usize(2..=3)),
            10 => Type::Vector(inner(self)),
            11..13 => Type::Optional(Box::new(self.any(depth - 1))),
            13 => Type::Unique(inner(self)),
            _ => Type::Shared(inner(self)),
        }
    }

    fn several(&mut self, least: usize, most: usize, depth: usize) -> Vec<Type> {
        (0..self.rng.usize(least..=most)).map(|_| self.any(depth - 1)).collect()
    }

    fn record(&mut self, depth: usize) -> Type {
        let members = self.several(2, 5, depth);
        let declare = |(index, member): (usize, &Type)| match member {
            Type::Array(element, length) => format!("{} m{index}[{length}]; ", element.spelling()),
            _ => format!("{} m{index}; ", member.spelling()),
        };
        let name = format!("{}_{}", self.prefix, self.records.len());
        let declared: String = members.iter().enumerate().map(declare).collect();
        self.records.push(format!("struct {name} {{ {declared}}};\n"));
        Type::Record(name, members)
    }

    fn with_float(&mut self, choose: impl Fn(&mut Self) -> Type) -> Type {
        let known = self.records.len();
        loop {
            let chosen = choose(self);
            if chosen.contains(|part| matches!(part, Type::Float(_))) {
                return chosen;
            }
            self.records.truncate(known);
        }
    }
}

fn list(parts: &[Type], text: impl Fn(&Type) -> String) -> String {
    parts.iter().map(text).collect::<Vec<_>>().join(", ")
}

/// One of the expressions, as `i` decides.
fn one_of(choices: impl ExactSizeIterator<Item = String>, last: &str) -> String {
    let count = choices.len() + 1;
    let tests: String =
        choices.enumerate().map(|(index, text)| format!("i % {count} == {index} ? {text} : ")).collect();
    format!("({tests}{last})")
}

impl Type {
    fn parts(&self) -> &[Type] {
        match self {
            Type::Float(_) | Type::Integer(_) | Type::Pointer | Type::String => &[],
            Type::Record(_, parts) | Type::Pair(parts) | Type::Tuple(parts) => parts,
            Type::Variant(parts) | Type::Any(parts) => parts,
            Type::Array(part, _) | Type::Vector(part) | Type::Optional(part) => std::slice::from_ref(part),
            Type::Unique(part) | Type::Shared(part) => std::slice::from_ref(part),
        }
    }

    fn contains(&self, test: fn(&Type) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.contains(test))
    }

    fn is_copyable(&self) -> bool {
        !self.contains(|part| matches!(part, Type::Unique(_)))
    }

    fn spelling(&self) -> String {
        let template = |name: &str| format!("std::{name}<{}>", list(self.parts(), Type::spelling));
        match self {
            Type::Float(name) | Type::Integer(name) => (*name).into(),
            Type::Pointer => "const real *".into(),
            Type::String => "std::string".into(),
            Type::Record(name, _) => name.clone(),
            Type::Pair(_) => template("pair"),
            Type::Tuple(_) => template("tuple"),
            Type::Variant(_) => template("variant"),
            Type::Any(_) => "std::any".into(),
            Type::Array(element, length) => format!("std::array<{}, {length}>", element.spelling()),
            Type::Vector(_) => template("vector"),
            Type::Optional(_) => template("optional"),
            Type::Unique(_) => template("unique_ptr"),
            Type::Shared(_) => template("shared_ptr"),
        }
    }

    /// An expression of exactly this type.
    fn construction(&self) -> String {
        let name = self.spelling();
        let repeated = |element: &Type, length: usize| vec![element.construction(); length].join(", ");
        match self {
            Type::Float("real") => "$number".into(),
            Type::Float(_) => "single($number)".into(),
            Type::Integer("bool") => "(i % 3 == $3)".into(),
            Type::Integer(_) => format!("{name}((i + $9) % 11)"),
            Type::Pointer => "&$input".into(),
            Type::String => "$string".into(),
            Type::Record(_, members) => {
                let initialiser = |member: &Type| match member {
                    Type::Array(element, length) => format!("{{{}}}", repeated(element, *length)),
                    _ => member.construction(),
                };
                format!("{name}{{{}}}", list(members, initialiser))
            }
            Type::Pair(parts) | Type::Tuple(parts) => format!("{name}({})", list(parts, Type::construction)),
            Type::Variant(parts) => {
                let holding =
                    |index: usize| format!("{name}(std::in_place_index<{index}>, {})", parts[index].construction());
                one_of((1..parts.len()).map(holding), &holding(0))
            }
            Type::Any(parts) => {
                one_of(parts.iter().map(|part| format!("{name}({})", part.construction())), "std::any()")
            }
            Type::Array(element, length) => format!("{name}{{{{{}}}}}", repeated(element, *length)),
            Type::Vector(element) => format!(
                "[&] {{ {name} made; for (int k = 0; k <= i % 3; k++) made.push_back({}); return made; }}()",
                element.construction()
            ),
            Type::Optional(part) => {
                format!("(i % 4 == $4 ? {name}() : {name}(std::in_place, {}))", part.construction())
            }
            Type::Unique(part) => format!("std::make_unique<{}>({})", part.spelling(), part.construction()),
            Type::Shared(part) => format!("std::make_shared<{}>({})", part.spelling(), part.construction()),
        }
    }

    /// Statements that visit each number, pointer and string of the value at `place`.
    fn walk(&self, place: &str, depth: usize, visit: &mut dyn FnMut(&Type, &str) -> String) -> String {
        if matches!(self, Type::Float(_) | Type::Integer(_) | Type::Pointer | Type::String) {
            return visit(self, place);
        }
        let name = format!("v{depth}");
        let walk_part = |(index, part): (usize, &Type)| {
            let pointee = format!("(*{name})");
            let (guard, inner) = match self {
                Type::Record(..) => (None, format!("{place}.m{index}")),
                Type::Pair(_) => (None, format!("{place}.{}", ["first", "second"][index])),
                Type::Tuple(_) => (None, format!("std::get<{index}>({place})")),
                Type::Variant(_) => (Some(format!("if (auto {name} = std::get_if<{index}>(&{place}))")), pointee),
                Type::Any(_) => {
                    (Some(format!("if (auto {name} = std::any_cast<{}>(&{place}))", part.spelling())), pointee)
                }
                Type::Array(..) | Type::Vector(_) => (Some(format!("for (auto &{name} : {place})")), name.clone()),
                _ => (Some(format!("if ({place})")), format!("(*{place})")),
            };
            match (guard, part.walk(&inner, depth + 1, visit)) {
                (Some(guard), body) if !body.is_empty() => format!("{guard} {{\n{body}}}\n"),
                (_, body) => body,
            }
        };
        self.parts().iter().enumerate().map(walk_part).collect()
    }
}
