//! Cuts a program down to what the active arguments need.

use rustc_hash::FxHashSet;

use super::{Actual, Expr, Root, Statement};

/// Drops the terms of shadows that are not `active`, and whatever only they needed. A temporary
/// that is then used once is put in the place of its use, where it may need no memory.
pub(super) fn prune(program: &[Statement], active: &impl Fn(Root) -> bool) -> Vec<Statement> {
    let mut nonzero = FxHashSet::default();
    let mut program = loop {
        let present = |root| if matches!(root, Root::Local(_)) { nonzero.contains(&root) } else { active(root) };
        let simplified = without_zeros(program, &present, active);
        let known = nonzero.len();
        visit(&simplified, &mut |target, value| {
            nonzero.extend(target.filter(|_| *value != Expr::Zero));
            nonzero.extend(value.roots().filter(|_| target.is_none()));
        });
        if nonzero.len() == known {
            break simplified;
        }
    };
    let mut live = FxHashSet::default();
    loop {
        let known = live.len();
        visit(&program, &mut |target, value| {
            if target.is_none_or(|root| !matches!(root, Root::Local(_)) || live.contains(&root)) {
                live.extend(value.roots());
            }
        });
        if live.len() == known {
            break;
        }
    }
    tidy(&mut program, &|root| !matches!(root, Root::Local(_)) || live.contains(&root));
    program
}

/// Calls `each` with every value and what it is assigned to; with None for the argument of a call.
pub(super) fn visit(program: &[Statement], each: &mut dyn FnMut(Option<Root>, &Expr)) {
    for statement in program {
        match statement {
            Statement::Let { local, value, .. } => each(Some(Root::Local(*local)), value),
            Statement::Assign(pairs) => pairs.iter().for_each(|(place, value)| each(place.root(), value)),
            Statement::If(_, yes, no) => [yes, no].into_iter().for_each(|arm| visit(arm, each)),
            Statement::For { body, .. } => visit(body, each),
            Statement::Call(_, actuals) => actuals.iter().filter_map(Actual::value).for_each(|value| each(None, value)),
        }
    }
}

impl Actual {
    fn value(&self) -> Option<&Expr> {
        if let Actual::Scalar(value) | Actual::Array(value) = self { Some(value) } else { None }
    }
}

fn without_zeros(
    program: &[Statement],
    present: &impl Fn(Root) -> bool,
    active: &impl Fn(Root) -> bool,
) -> Vec<Statement> {
    let simplify =
        |value: &Expr| value.substitute(&|place| place.root().filter(|&root| !present(root)).map(|_| Expr::Zero));
    let statement = |statement: &Statement| match statement {
        Statement::Let { local, shape, value, movable } => {
            Statement::Let { local: *local, shape: shape.clone(), value: simplify(value), movable: *movable }
        }
        Statement::Assign(pairs) => {
            let wanted = pairs.iter().filter(|(place, _)| place.root().is_some_and(active));
            let simplified = wanted.map(|(place, value)| (place.clone(), simplify(value)));
            Statement::Assign(simplified.filter(|(place, value)| place != value).collect())
        }
        Statement::If(test, yes, no) => {
            Statement::If(test.clone(), without_zeros(yes, present, active), without_zeros(no, present, active))
        }
        Statement::For { start, end, step, descending, body } => {
            let body = without_zeros(body, present, active);
            Statement::For { start: start.clone(), end: end.clone(), step: *step, descending: *descending, body }
        }
        Statement::Call(callee, actuals) => {
            let written = (callee.pattern)().parameters.iter().zip(actuals).filter(|(parameter, _)| parameter.written);
            let useful = written.filter_map(|(_, actual)| actual.value()?.root()).any(active);
            if useful { statement.clone() } else { Statement::Assign(Vec::new()) }
        }
    };
    program.iter().map(statement).collect()
}

fn tidy(program: &mut Vec<Statement>, live: &impl Fn(Root) -> bool) {
    program.retain_mut(|statement| match statement {
        Statement::Let { local, .. } => live(Root::Local(*local)),
        Statement::Assign(pairs) => {
            pairs.retain(|(place, _)| place.root().is_some_and(live));
            !pairs.is_empty()
        }
        Statement::If(_, yes, no) => {
            tidy(yes, live);
            tidy(no, live);
            !yes.is_empty() || !no.is_empty()
        }
        Statement::For { body, .. } => {
            tidy(body, live);
            !body.is_empty()
        }
        Statement::Call(..) => true,
    });
    let mut index = 0;
    while index < program.len() {
        if !move_to_use(program, index) {
            index += 1;
        }
    }
}

/// Removes the statement at `index` if it defines a movable temporary with one use.
fn move_to_use(program: &mut Vec<Statement>, index: usize) -> bool {
    let Statement::Let { local, value, movable: true, .. } = program[index].clone() else { return false };
    let (root, mut uses) = (Root::Local(local), Vec::new());
    visit(&program[index + 1..], &mut |_, read| {
        uses.extend(read.places().into_iter().filter(|place| place.root() == Some(root)).cloned());
    });
    if uses != [Expr::Whole(root)] {
        return false;
    }
    program.remove(index);
    let replace =
        |read: &mut Expr| *read = read.substitute(&|place| (place.root() == Some(root)).then(|| value.clone()));
    for statement in &mut program[index..] {
        match statement {
            Statement::Let { value, .. } => replace(value),
            Statement::Assign(pairs) => pairs.iter_mut().for_each(|(_, value)| replace(value)),
            _ => unreachable!("movable temporaries stand in straight-line code"),
        }
    }
    true
}
