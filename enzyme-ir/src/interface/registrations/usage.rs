//! What a function's body does with its parameters. A registration itself states none of that.

use rustc_hash::FxHashSet;

use crate::llvm::{Function, Op, Place, TypeKind, Value};
use crate::prepare::Prepared;
use crate::request::{Activity, Mode, Request};
use crate::rule::Rules;
use crate::survey::Survey;

#[derive(Clone)]
pub(crate) struct Usage {
    pub is_used: bool,
    pub may_write: bool,
    /// The types that are loaded and stored through it.
    pub accessed: Vec<TypeKind>,
}

/// One entry for each parameter.
pub(crate) fn of(function: Function) -> Vec<Usage> {
    let is_read_only = |index| function.value().has_attribute(Place::Parameter(index), "readonly");
    if !function.has_body() {
        let unknown = |index| Usage { is_used: true, may_write: !is_read_only(index), accessed: Vec::new() };
        return (0..function.parameters().len()).map(unknown).collect();
    }
    let request = Request::new(Mode::Forward, vec![Activity::Const; function.parameters().len()], Activity::Const);
    let simplified = Prepared::new(function, &request, &Rules::empty(), &Survey::default(), None, false);
    let parameters = simplified.top().parameters().into_iter().map(follow).enumerate();
    parameters.map(|(index, usage)| Usage { may_write: usage.may_write && !is_read_only(index), ..usage }).collect()
}

fn follow(parameter: Value) -> Usage {
    let mut usage = Usage { is_used: parameter.is_used(), may_write: false, accessed: Vec::new() };
    let (mut seen, mut work) = (FxHashSet::default(), Vec::from_iter(parameter.ty().is_pointer().then_some(parameter)));
    while let Some(pointer) = work.pop() {
        for user in pointer.users() {
            match user.op() {
                Some(Op::Gep | Op::Phi | Op::Select) => work.extend(seen.insert(user).then_some(user)),
                Some(Op::ICmp) => {}
                Some(Op::Load) => usage.accessed.push(user.ty().scalar().kind()),
                other => {
                    usage.may_write = true;
                    let is_written = other == Some(Op::Store) && user.operand(1) == pointer;
                    usage.accessed.extend(is_written.then(|| user.operand(0).ty().scalar().kind()));
                }
            }
        }
    }
    usage
}
