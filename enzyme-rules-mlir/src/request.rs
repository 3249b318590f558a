//! Reads `enzyme.fwddiff` and `enzyme.autodiff`.

use enzyme_rules::{Diagnostic, MAX_WIDTH, Mode, Problem};
use rustc_hash::FxHashMap;

use crate::mlir::{Attribute, Operation, Type, TypeKind};
use crate::prepare::has_body;

/// Enzyme's activities. Those that end in `NoNeed` leave a result out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Const,
    ConstNoNeed,
    Active,
    ActiveNoNeed,
    Dup,
    DupNoNeed,
}

const ACTIVITIES: [(&str, Activity); 6] = [
    ("enzyme_const", Activity::Const),
    ("enzyme_constnoneed", Activity::ConstNoNeed),
    ("enzyme_active", Activity::Active),
    ("enzyme_activenoneed", Activity::ActiveNoNeed),
    ("enzyme_dup", Activity::Dup),
    ("enzyme_dupnoneed", Activity::DupNoNeed),
];

impl Activity {
    /// From `#enzyme<activity NAME>`, or `#enzyme.activity<NAME>`.
    fn parse(attribute: Attribute) -> Option<Activity> {
        let text = attribute.to_string();
        let inner = text.strip_prefix("#enzyme<activity").or_else(|| text.strip_prefix("#enzyme.activity<"))?;
        let name = inner.strip_suffix('>')?.trim();
        ACTIVITIES.iter().find(|(known, _)| *known == name).map(|&(_, activity)| activity)
    }

    pub fn varies(self) -> bool {
        !matches!(self, Activity::Const | Activity::ConstNoNeed)
    }

    pub fn has_shadow(self) -> bool {
        matches!(self, Activity::Dup | Activity::DupNoNeed)
    }

    pub fn is_returned(self) -> bool {
        matches!(self, Activity::Const | Activity::Active | Activity::Dup)
    }

    /// Why a value of this type cannot have it.
    fn misfit(self, mode: Mode, ty: Type, is_result: bool) -> Option<&'static str> {
        let is_integer = matches!(ty.element().kind(), TypeKind::Int(_) | TypeKind::Index);
        match (self.has_shadow(), mode) {
            _ if !self.varies() => None,
            (false, Mode::Forward) => Some("forward mode takes a tangent; make it `enzyme_dup`"),
            (false, _) if ty.is_memref() => Some("memory comes with a shadow; make it `enzyme_dup`"),
            (true, Mode::Reverse) if is_result => Some("a result is `enzyme_active` or `enzyme_const` in reverse mode"),
            (true, Mode::Reverse) if ty.is_number() => Some("its adjoint is returned; make it `enzyme_active`"),
            (true, _) if ty.is_memref() || is_integer => None,
            _ if ty.is_number() => None,
            _ => Some("the type has no derivative; make it `enzyme_const`"),
        }
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Request {
    pub function: String,
    pub mode: Mode,
    pub arguments: Vec<Activity>,
    pub results: Vec<Activity>,
    pub width: usize,
    /// Whether the lanes of a derivative come as one tensor, with the lane as its first index, rather than in a row.
    pub stacks_lanes: bool,
    pub strong_zero: bool,
}

pub fn mode_of(operation: Operation) -> Option<Mode> {
    match operation.name().as_str() {
        "enzyme.fwddiff" => Some(Mode::Forward),
        "enzyme.autodiff" => Some(Mode::Reverse),
        _ => None,
    }
}

impl Request {
    pub fn read(
        operation: Operation,
        mode: Mode,
        symbols: &FxHashMap<String, Operation>,
    ) -> Result<Request, Diagnostic> {
        let invalid = |message: String, help: &str| operation.location().advise(Problem::InvalidRequest, message, help);
        let function = operation.attribute("fn").and_then(Attribute::as_name);
        let function =
            function.ok_or_else(|| invalid("the request names no function".to_owned(), "add `fn = @name`"))?;
        let target = symbols.get(&function).filter(|&&target| has_body(target));
        let (inputs, outputs) =
            target.and_then(|it| it.attribute("function_type")?.as_type()?.signature()).ok_or_else(|| {
                invalid(
                    format!("`@{function}` is not a `func.func` with a body"),
                    "define it in the module of the request",
                )
            })?;
        if !operation.regions().is_empty() || !operation.successors().is_empty() {
            return Err(invalid("a request has no regions and no successors".to_owned(), "put the code in a function"));
        }
        let activities = |key: &str, types: &[Type], noun: &str| {
            let list = operation.attribute(key).and_then(Attribute::as_array);
            let list = list.or_else(|| (types.is_empty() && operation.attribute(key).is_none()).then(Vec::new));
            let list = list.filter(|list| list.len() == types.len()).ok_or_else(|| {
                let message = format!(
                    "`{key}` must list one activity for each {noun} of `@{function}`, which has {}",
                    types.len()
                );
                invalid(message, &format!("write them as in `{key} = [#enzyme<activity enzyme_const>]`"))
            })?;
            let check = |(at, (attribute, &ty)): (usize, (Attribute, &Type))| {
                let names = ACTIVITIES.map(|(name, _)| name).join(", ");
                let unknown =
                    || invalid(format!("`{attribute}` is no activity"), &format!("the activities are {names}"));
                let activity = Activity::parse(attribute).ok_or_else(unknown)?;
                match activity.misfit(mode, ty, noun == "result") {
                    Some(why) => {
                        Err(invalid(format!("{noun} {at} of `@{function}`, a `{ty}`, cannot be `{attribute}`"), why))
                    }
                    None => Ok(activity),
                }
            };
            list.into_iter().zip(types).enumerate().map(check).collect::<Result<Vec<_>, _>>()
        };
        let (arguments, results) =
            (activities("activity", &inputs, "argument")?, activities("ret_activity", &outputs, "result")?);
        let width = operation.attribute("width").map_or(Some(1), |width| usize::try_from(width.as_integer()?).ok());
        let width = width.filter(|width| (1..=MAX_WIDTH).contains(width)).ok_or_else(|| {
            invalid(
                format!("`width` must be an integer from 1 to {MAX_WIDTH}"),
                "split the directions among several requests",
            )
        })?;
        let is_set = |key: &str| operation.attribute(key).is_some_and(|flag| flag.as_integer() != Some(0));
        if is_set("atomic_add") {
            return Err(invalid("`atomic_add` is not supported".to_owned(), "give each thread shadows of its own"));
        }

        let mut request = Request {
            function,
            mode,
            arguments,
            results,
            width,
            stacks_lanes: true,
            strong_zero: is_set("strong_zero"),
        };
        let [operands, given] = [operation.operands(), operation.results()]
            .map(|values| values.iter().map(|it| it.ty()).collect::<Vec<_>>());
        let context = operation.context();
        let (found, mut expected) = (context.function(&operands, &given), Vec::new());
        for stacks_lanes in [true, false] {
            request.stacks_lanes = stacks_lanes;
            let (takes, gives) = request.signature(&inputs, &outputs);
            if context.function(&takes, &gives) == found {
                return Ok(request);
            }
            expected.push(format!("`{}`", context.function(&takes, &gives)));
        }
        expected.dedup();
        let message =
            format!("the request has the type `{found}`, but its activities call for {}", expected.join(" or "));
        Err(invalid(message, "a shadow follows its argument, and the adjoints of the results come last"))
    }

    /// The types in which all lanes of a derivative are passed.
    pub fn derivative_types(&self, ty: Type) -> Vec<Type> {
        let lanes = Some(self.width as i64);
        match ty.kind() {
            _ if self.width == 1 || !self.stacks_lanes => vec![ty; self.width],
            TypeKind::MemRef | TypeKind::Other => vec![ty; self.width],
            TypeKind::Tensor => vec![ty.element().tensor(&[vec![lanes], ty.shape().unwrap_or_default()].concat())],
            _ => vec![ty.tensor(&[lanes])],
        }
    }

    fn signature(&self, inputs: &[Type], outputs: &[Type]) -> (Vec<Type>, Vec<Type>) {
        let (mut takes, mut gives, mut adjoints) = (Vec::new(), Vec::new(), Vec::new());
        for (&ty, activity) in inputs.iter().zip(&self.arguments) {
            takes.push(ty);
            if activity.varies() {
                if activity.has_shadow() { &mut takes } else { &mut adjoints }.extend(self.derivative_types(ty));
            }
        }
        for (&ty, activity) in outputs.iter().zip(&self.results) {
            gives.extend(activity.is_returned().then_some(ty));
            if activity.varies() {
                if activity.has_shadow() { &mut gives } else { &mut takes }.extend(self.derivative_types(ty));
            }
        }
        (takes, [gives, adjoints].concat())
    }
}
