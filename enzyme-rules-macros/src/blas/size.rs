//! Sizes as polynomials in normal form, and conditions.

use std::collections::BTreeMap;

/// Each product of atoms, with its coefficient. The empty product is the constant.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Size(pub BTreeMap<Vec<Atom>, i64>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Atom {
    Parameter(usize, String),
    Increment(usize, String),
    /// By the depth of its loop.
    Counter(usize, String),
    Min(Size, Size),
    Max(Size, Size),
    If(Box<Condition>, Size, Size),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Condition {
    /// A flag, a choice, and how that reads.
    Is(usize, i64, String),
    Less(Size, Size),
    Equal(Size, Size),
    Same(usize, usize),
    ResultIsZero,
    Not(Box<Condition>),
    And(Box<Condition>, Box<Condition>),
    Or(Box<Condition>, Box<Condition>),
}

/// What is known inside the arms of `if`s.
#[derive(Clone, Default)]
pub(super) struct Facts(Vec<(Condition, bool)>);

impl From<i64> for Size {
    fn from(constant: i64) -> Size {
        Size((constant != 0).then(|| (Vec::new(), constant)).into_iter().collect())
    }
}

impl From<Atom> for Size {
    fn from(atom: Atom) -> Size {
        Size(BTreeMap::from([(vec![atom], 1)]))
    }
}

impl Size {
    fn from_terms(terms: impl IntoIterator<Item = (Vec<Atom>, i64)>) -> Size {
        let mut sum = BTreeMap::<_, i64>::new();
        for (mut atoms, coefficient) in terms {
            atoms.sort();
            let entry = sum.entry(atoms).or_default();
            *entry = entry.wrapping_add(coefficient);
        }
        sum.retain(|_, coefficient| *coefficient != 0);
        Size(sum)
    }

    pub fn plus(&self, other: &Size) -> Size {
        Size::from_terms(self.0.clone().into_iter().chain(other.0.clone()))
    }

    pub fn minus(&self, other: &Size) -> Size {
        self.plus(&other.times(&Size::from(-1)))
    }

    pub fn times(&self, other: &Size) -> Size {
        let products = self
            .0
            .iter()
            .flat_map(|(a, x)| other.0.iter().map(move |(b, y)| ([&a[..], b].concat(), x.wrapping_mul(*y))));
        Size::from_terms(products)
    }

    pub fn extreme(make: fn(Size, Size) -> Atom, a: Size, b: Size) -> Size {
        if a == b { a } else { make(a.clone().min(b.clone()), a.max(b)).into() }
    }

    pub fn choose(condition: Condition, yes: Size, no: Size) -> Size {
        match condition {
            _ if yes == no => yes,
            Condition::Not(opposite) => Size::choose(*opposite, no, yes),
            _ => Atom::If(Box::new(condition), yes, no).into(),
        }
    }

    /// How many atoms it has, which bounds the work of everything done with it.
    pub fn weight(&self) -> usize {
        let atom = |atom: &Atom| match atom {
            Atom::Min(a, b) | Atom::Max(a, b) => 1 + a.weight() + b.weight(),
            Atom::If(test, a, b) => test.weight() + a.weight() + b.weight(),
            _ => 1,
        };
        self.0.keys().flatten().map(atom).sum()
    }

    /// With every choice made that the facts decide.
    pub fn given(&self, facts: &Facts) -> Size {
        let atom = |atom: &Atom| match atom {
            Atom::Min(a, b) => Size::extreme(Atom::Min, a.given(facts), b.given(facts)),
            Atom::Max(a, b) => Size::extreme(Atom::Max, a.given(facts), b.given(facts)),
            Atom::If(test, yes, no) => match facts.decide(test) {
                Some(holds) => if holds { yes } else { no }.given(facts),
                None => Size::choose((**test).clone(), yes.given(facts), no.given(facts)),
            },
            other => other.clone().into(),
        };
        let term = |(atoms, &coefficient): (&Vec<Atom>, &i64)| {
            atoms.iter().fold(Size::from(coefficient), |product, it| product.times(&atom(it)))
        };
        self.0.iter().map(term).fold(Size::default(), |sum, term| sum.plus(&term))
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let atom = |atom: &Atom| match atom {
            Atom::Parameter(_, name) | Atom::Counter(_, name) => name.clone(),
            Atom::Increment(_, name) => format!("inc({name})"),
            Atom::Min(a, b) => format!("min({a}, {b})"),
            Atom::Max(a, b) => format!("max({a}, {b})"),
            Atom::If(test, a, b) => match &**test {
                Condition::Is(.., text) => format!("({a} if {text}, else {b})"),
                _ => format!("({a} or {b})"),
            },
        };
        let mut terms: Vec<_> = self.0.iter().collect();
        terms.sort_by_key(|(atoms, coefficient)| (atoms.is_empty(), **coefficient < 0));
        let mut text = String::new();
        for (atoms, &coefficient) in terms {
            let number =
                (coefficient.unsigned_abs() != 1 || atoms.is_empty()).then(|| coefficient.unsigned_abs().to_string());
            text += [["", "-"], [" + ", " - "]][usize::from(!text.is_empty())][usize::from(coefficient < 0)];
            text += &number.into_iter().chain(atoms.iter().map(atom)).collect::<Vec<_>>().join(" * ");
        }
        f.write_str(if text.is_empty() { "0" } else { &text })
    }
}

impl Condition {
    pub fn opposite(self) -> Condition {
        if let Condition::Not(inner) = self { *inner } else { Condition::Not(Box::new(self)) }
    }

    fn weight(&self) -> usize {
        match self {
            Condition::Less(a, b) | Condition::Equal(a, b) => 1 + a.weight() + b.weight(),
            Condition::Not(a) => a.weight(),
            Condition::And(a, b) | Condition::Or(a, b) => a.weight() + b.weight(),
            _ => 1,
        }
    }
}

impl Facts {
    pub fn learn(&mut self, condition: &Condition, holds: bool) {
        match (condition, holds) {
            (Condition::Not(opposite), _) => self.learn(opposite, !holds),
            (Condition::And(a, b), true) | (Condition::Or(a, b), false) => {
                [a, b].into_iter().for_each(|part| self.learn(part, holds))
            }
            _ => self.0.push((condition.clone(), holds)),
        }
    }

    fn decide(&self, condition: &Condition) -> Option<bool> {
        self.0.iter().find_map(|(fact, holds)| match (fact, condition) {
            _ if fact == condition => Some(*holds),
            (Condition::Is(flag, ..), Condition::Is(asked, ..)) if flag == asked && *holds => Some(false),
            _ => None,
        })
    }
}
