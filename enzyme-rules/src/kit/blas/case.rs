//! The sizes, flags and numbers with which a routine is called.

use enzyme_ir::blas::{Condition, Extent, Family, Flag, Kind, Layout, Returns, Size, Structure};

use super::Subject;

/// The reals after the end of each array, which nothing may touch.
const GUARD: usize = 4;

/// The reals of each operand.
pub(super) type State = Vec<Vec<f64>>;

pub(super) struct Case {
    /// For each parameter its value, its code, or its increment or leading dimension.
    pub integers: Vec<i64>,
    /// The most row interchanges that a parameter has.
    pub pivots: usize,
    pub point: State,
    /// Whether each real is varied and judged. The diagonal of a Cholesky factor must stay real.
    pub free: Vec<Vec<bool>>,
    pub description: String,
}

/// A repeatable sequence of numbers of either sign, from 1/2 to 1 in size, that are exact in single precision.
pub(super) struct Numbers(pub u32);

impl Numbers {
    pub fn draw(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let size = f64::from(128 + (self.0 >> 25)) / 256.0;
        if self.0 >> 24 & 1 == 0 { size } else { -size }
    }
}

impl Subject<'_> {
    pub(super) fn cases(&self) -> impl Iterator<Item = Case> {
        let parameters = &self.pattern.parameters;
        let fixed = |index: usize| {
            self.check.sizes.iter().find(|(name, _)| name == parameters[index].name).map(|&(_, size)| size)
        };
        let lengths: Vec<_> =
            (0..parameters.len()).filter(|&index| matches!(parameters[index].kind, Kind::Len)).collect();
        let empties = lengths.iter().filter(|&&index| fixed(index).is_none()).map(|&index| ([3, 2, 4], Some(index)));
        let mut settings = Vec::new();
        for (turn, (cycle, empty)) in [([4, 3, 2], None), ([2, 3, 4], None)].into_iter().chain(empties).enumerate() {
            let mut values = vec![0; parameters.len()];
            for (&index, size) in lengths.iter().zip(cycle.into_iter().cycle()) {
                values[index] = fixed(index).unwrap_or(if empty == Some(index) { 0 } else { size });
            }
            settings.push((turn, values));
        }
        for (index, parameter) in parameters.iter().enumerate() {
            let Kind::Flag(flag) = parameter.kind else { continue };
            let allowed = self.check.flags.iter().find(|(name, _)| name == parameter.name);
            let is_tried = |&(choice, (letter, _)): &(i64, (u8, i64))| match allowed {
                _ if flag == Flag::Layout && !self.has_layout() => choice == 0,
                Some((_, letters)) => letters.as_bytes().contains(&letter),
                None => true,
            };
            let choices: Vec<_> = (0..).zip(flag.choices()).filter(is_tried).map(|(choice, _)| choice).collect();
            let with = |(turn, values): &(usize, Vec<i64>), choice| {
                (*turn, [&values[..index], &[choice], &values[index + 1..]].concat())
            };
            settings =
                settings.iter().flat_map(|setting| choices.iter().map(move |&choice| with(setting, choice))).collect();
        }
        settings.into_iter().zip(1..).map(|((turn, values), seed)| self.case(turn, values, &mut Numbers(seed)))
    }

    pub(super) fn has_layout(&self) -> bool {
        self.family == Family::Cblas || self.pattern.families == [Family::Own]
    }

    fn case(&self, turn: usize, mut values: Vec<i64>, numbers: &mut Numbers) -> Case {
        let parameters = &self.pattern.parameters;
        let mut increments = [[2, 1], [-1, 3], [1, -2]][turn % 3].into_iter().cycle();
        let (mut point, mut free) = (Vec::new(), Vec::new());
        for &index in &self.operands {
            let kind = parameters.get(index).map(|parameter| &parameter.kind);
            let is_real = matches!((kind, self.pattern.returns), (Some(Kind::Real), _) | (None, Returns::Real));
            let parts = if self.field.is_complex() && !is_real { 2 } else { 1 };
            let (reals, diagonal) = match kind {
                Some(Kind::Array(extent)) if extent.columns.is_some() => {
                    self.matrix(index, extent, &mut values, numbers)
                }
                Some(Kind::Array(extent)) => {
                    values[index] = increments.next().filter(|_| extent.strided).unwrap_or(1);
                    let entries = (size(&extent.rows, &values).max(0) * values[index].abs()) as usize;
                    ((0..entries * parts + GUARD).map(|_| numbers.draw()).collect(), Vec::new())
                }
                _ => ((0..parts).map(|_| numbers.draw()).collect(), Vec::new()),
            };
            free.push((0..reals.len()).map(|at| !diagonal.contains(&at)).collect());
            point.push(reals);
        }
        let (mut words, mut integers, mut pivots) = (Vec::new(), values.clone(), 0);
        for (index, parameter) in parameters.iter().enumerate() {
            let (name, value) = (parameter.name, values[index]);
            match &parameter.kind {
                Kind::Flag(flag) => {
                    let (letter, code) = flag.choices()[value as usize];
                    integers[index] = if self.family == Family::Fortran { letter.into() } else { code };
                    words.push(format!("{name} = {}", char::from(letter)));
                }
                Kind::Len => words.push(format!("{name} = {value}")),
                Kind::Array(Extent { strided: true, columns, .. }) => {
                    words.push(format!("{}{name} = {value}", if columns.is_some() { "ld" } else { "inc" }));
                }
                Kind::Pivots(count) => pivots = pivots.max(size(count, &values).max(0) as usize),
                _ => {}
            }
        }
        Case { integers, pivots, point, free, description: words.join(", ") }
    }

    /// The reals of a matrix, and those that must stay zero. Also sets the leading dimension.
    fn matrix(
        &self,
        index: usize,
        extent: &Extent,
        values: &mut [i64],
        numbers: &mut Numbers,
    ) -> (Vec<f64>, Vec<usize>) {
        let length = |of: &Size| size(of, values).max(0) as usize;
        let (rows, columns) = (length(&extent.rows), extent.columns.as_ref().map_or(1, length));
        let band = match (&extent.layout, &extent.structure) {
            (Layout::Band(below, above), _) | (_, Structure::Storage(_, below, above)) => {
                2 * length(below) + length(above) + 1
            }
            _ => 0,
        };
        let (order, parts) = (rows.max(columns), if self.field.is_complex() { 2 } else { 1 });
        let lead = if extent.strided { order.max(band) + 1 } else { order.max(band) };
        values[index] = lead as i64;
        let mut reals: Vec<_> = (0..lead * order * parts + GUARD).map(|_| numbers.draw()).collect();
        if !matches!(extent.layout, Layout::Full) || !extent.strided && rows != columns {
            // The diagonal is somewhere among these, and must be far from zero.
            return (reals.into_iter().map(|real| real + real.signum()).collect(), Vec::new());
        }
        let swaps = self
            .pattern
            .parameters
            .iter()
            .any(|parameter| parameter.written && matches!(parameter.kind, Kind::Pivots(_)));
        let mut real_only = Vec::new();
        reals.iter_mut().for_each(|real| *real /= order.next_power_of_two() as f64);
        for j in 0..rows.min(columns) {
            let at = (j * lead + if swaps && j < 2 && rows > 1 { 1 - j } else { j }) * parts;
            reals[at] = 2.0 + numbers.draw().abs();
            if parts == 2 && matches!(extent.structure, Structure::Lower(_)) {
                reals[at + 1] = 0.0;
                real_only.push(at + 1);
            }
        }
        (reals, real_only)
    }
}

fn size(of: &Size, values: &[i64]) -> i64 {
    match of {
        Size::Constant(known) => *known,
        Size::Parameter(index) | Size::Increment(index) => values[*index],
        Size::Counter(_) => 0,
        Size::Sum(a, b) => size(a, values) + size(b, values),
        Size::Product(a, b) => size(a, values) * size(b, values),
        Size::Min(a, b) => size(a, values).min(size(b, values)),
        Size::Max(a, b) => size(a, values).max(size(b, values)),
        Size::If(test, a, b) => size(if holds(test, values) { a } else { b }, values),
    }
}

fn holds(condition: &Condition, values: &[i64]) -> bool {
    match condition {
        Condition::Is(flag, choice) => values[*flag] == *choice,
        Condition::Less(a, b) => size(a, values) < size(b, values),
        Condition::Equal(a, b) => size(a, values) == size(b, values),
        Condition::Same(..) | Condition::ResultIsZero => false,
        Condition::Not(a) => !holds(a, values),
        Condition::And(a, b) => holds(a, values) && holds(b, values),
        Condition::Or(a, b) => holds(a, values) || holds(b, values),
    }
}
