//! Calls through pointers become tests against the functions that the pointer can name.
//!
//! Each such call first goes to a dispatcher of its own, which gains a case whenever the analysis of
//! origins finds a target. A new target brings new code, so this repeats until none is found.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::closures::Closure;
use super::library::{Resource, is_monotonic_table};
use super::{copy, tables};
use crate::analysis::cells::Cells;
use crate::analysis::origins::{Object, ObjectId, Origins};
use crate::llvm::{Attribute, Block, Builder, Function, Op, Place, Type, Value, ValueKind};
use crate::runtime;

const GUESS: &str = "enzyme.guess";
/// How many functions of the right type are tried for a pointer that comes from outside.
const MOST_GUESSES: usize = 1024;
/// The same where the type says little: in a large program, every destructor and most callbacks fit.
const MOST_VAGUE_GUESSES: usize = 64;

/// It takes the call's arguments and then the pointer.
pub(super) struct Dispatcher {
    pub function: Function,
    /// A copy of the call, in a block that nothing reaches. Each case is made from it.
    model: Value,
    /// The call's first constant integer, and its place.
    operation: Option<(usize, Value)>,
    /// Its place in the object's table, if it is virtual.
    slot: Option<tables::Slot>,
    /// The last block of the chain of tests.
    end: Block,
    targets: FxHashSet<Function>,
    is_open: bool,
    leads_somewhere: bool,
    has_guessed: bool,
}

/// Whether the instruction calls what a pointer from outside may, or may not, name, or what only prepares an exception.
pub(crate) fn is_guess(instruction: Value) -> bool {
    instruction.is_call() && instruction.string_attribute(Place::Function, GUESS).is_some()
}

/// What has no derivative in the call is then an error only if it runs.
pub(super) fn mark_as_guess(call: Value) {
    call.add_attribute(Place::Function, Attribute::string(call.function().module(), GUESS, ""));
}

pub(super) fn is_indirect(instruction: Value) -> bool {
    let is_computed = || instruction.called_function().is_none() && instruction.callee().kind() != ValueKind::InlineAsm;
    instruction.is_call() && is_computed() && !is_guess(instruction)
}

impl Dispatcher {
    /// Replaces the call.
    pub fn new(call: Value) -> Dispatcher {
        let (module, ty) = (call.function().module(), call.call_type());
        let parameters: Vec<Type> = call.arguments().into_iter().map(Value::ty).chain([module.pointer()]).collect();
        let function = module.add_function("enzyme.dispatch", ty.result().function(&parameters));
        function.make_internal();
        let b = Builder::new(module);
        b.at_end(function.add_block("entry")).unreachable();
        let given = function.parameters();
        let model =
            b.at_end(function.add_block("model")).call_as(ty, given[given.len() - 1], &given[..given.len() - 1]);
        b.unreachable();
        model.copy_call_convention(call);
        for place in [Place::Function, Place::Result].into_iter().chain((0..given.len() - 1).map(Place::Parameter)) {
            call.attributes(place).into_iter().for_each(|attribute| model.add_attribute(place, attribute));
        }
        model.set_metadata(super::INLINED_FROM, call.metadata(super::INLINED_FROM));

        let arguments = [call.arguments(), vec![call.callee()]].concat();
        let replacement = match call.is(Op::Invoke) {
            true => b.before(call).invoke(function, &arguments, call.successors()[0], call.successors()[1]),
            false => b.before(call).call(function, &arguments),
        };
        let operation = call.arguments().into_iter().enumerate().find(|(_, argument)| argument.as_int().is_some());
        let slot = tables::slot_of(call);
        call.replace_uses(replacement);
        call.erase();
        Dispatcher {
            function,
            model,
            operation,
            slot,
            end: function.entry(),
            targets: FxHashSet::default(),
            is_open: false,
            leads_somewhere: false,
            has_guessed: false,
        }
    }

    /// Adds a case for each new target, and says whether the analyses have more to see. `readers` may use active
    /// globals, which no check of a call's arguments would show.
    pub fn extend(
        &mut self,
        cells: &Cells,
        origins: &Origins,
        sees_varied: bool,
        is_lost: &dyn Fn(Value) -> bool,
        readers: &LazyCell<Vec<Function>, impl FnOnce() -> Vec<Function>>,
    ) -> bool {
        let objects: Vec<Object> =
            origins.of(self.model.callee()).iter().map(|&object| origins.objects[object]).collect();
        let before = (self.targets.len(), self.is_open);
        let is_from_outside = |object: &Object| {
            matches!(object, Object::Foreign | Object::Workspace(_) | Object::Argument(_) | Object::Beyond(_))
        };
        let may_be_any = objects.iter().any(is_from_outside);
        if let Some(&this) = self.model.arguments().first().filter(|this| this.ty().is_pointer()) {
            let has =
                |set: &[ObjectId], test: &dyn Fn(&Object) -> bool| set.iter().any(|&it| test(&origins.objects[it]));
            let is_monotonic = |table: &Object| matches!(*table, Object::Global(table) if is_monotonic_table(table));
            if cells.pointer_cell_at(this, 0).is_some_and(|tables| has(&origins.sets[tables], &is_monotonic)) {
                self.add_resource(Resource::Monotonic);
            }
            if may_be_any && has(origins.of(this), &is_from_outside) {
                self.add_resource(Resource::NewDelete);
                self.add_resource(Resource::Null);
            }
        }
        // What an allocator or a factory hands out may get active values later.
        let makes_memory = self.model.ty().is_pointer() || self.model.has_attribute(Place::Parameter(0), "sret");
        let may_guess = sees_varied || makes_memory;
        for object in &objects {
            if let (Object::Function(target), true) = (*object, may_guess || !may_be_any) {
                self.add_case(target, may_be_any);
            }
        }
        // After the plain functions, so that their code is not read.
        for object in &objects {
            if let Object::Stack(slot) = *object {
                Closure::all_in(slot, self.model.call_type()).iter().for_each(|closure| self.add_closure(closure));
            }
        }
        // What is not from outside is a function that the code names.
        if is_lost(self.model.callee()) {
            for object in &origins.objects {
                if let Object::Function(target) = *object {
                    self.add_case(target, true);
                }
            }
        }
        if may_be_any && may_guess && !std::mem::replace(&mut self.has_guessed, true) {
            let functions = self.function.module().functions();
            let guesses =
                functions.filter(|&function| self.fits(function) && tables::may_be_called(function, self.slot));
            for guess in guesses.take(self.most_guesses()).collect::<Vec<_>>() {
                self.add_case(guess, true);
            }
        }
        if may_be_any {
            let is_possible = |reader: &Function| self.fits(*reader) && tables::may_be_called(*reader, self.slot);
            readers
                .iter()
                .copied()
                .filter(is_possible)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|it| self.add_case(it, true));
        }
        self.leads_somewhere = !objects.is_empty();
        self.is_open |= may_be_any;
        // What an unknown function does may show in other pointers that are called.
        if self.is_open {
            self.call_unknown();
        }
        (self.targets.len(), self.is_open) != before
    }

    fn most_guesses(&self) -> usize {
        let (result, parameters) = (self.model.ty(), self.model.call_type().parameters());
        let has_floats = result.has_float() || parameters.iter().any(|ty| ty.has_float());
        if has_floats || matches!(self.slot, Some(tables::Slot::Class(_))) && parameters.len() > 1 {
            MOST_GUESSES
        } else {
            MOST_VAGUE_GUESSES
        }
    }

    fn call_unknown(&self) {
        let b = Builder::new(self.function.module());
        self.reopen(&b);
        self.call_and_return(&b, None, true);
    }

    /// Stands the builder in place of what ends the chain of tests.
    fn reopen(&self, b: &Builder) {
        self.end.instructions().collect::<Vec<_>>().into_iter().rev().for_each(Value::erase);
        b.at_end(self.end);
    }

    fn call_and_return(&self, b: &Builder, target: Option<Function>, is_guess: bool) {
        let call = match target.filter(|target| target.ty() != self.model.call_type()) {
            Some(target) => b.call(target, &self.model.arguments()),
            None => b.insert(self.model.duplicate()),
        };
        target.into_iter().for_each(|target| call.set_callee(target));
        if is_guess {
            mark_as_guess(call);
        }
        b.ret(Some(call).filter(|call| !call.ty().is_void()));
    }

    /// Extends the chain by a test, and leaves the builder where it has succeeded.
    fn add_test(&mut self, b: &Builder, test: impl FnOnce(Value) -> Value) {
        let [hit, miss] = ["target", "other"].map(|name| self.function.add_block(name));
        self.reopen(b);
        b.branch(test(self.model.callee()), hit, miss);
        b.at_end(miss).unreachable();
        b.at_end(hit);
        self.end = miss;
    }

    /// Old C calls a function without a prototype as if it were variadic.
    fn fits(&self, target: Function) -> bool {
        let (ty, called_as) = (target.ty(), self.model.call_type());
        let given = || self.model.arguments().into_iter().map(Value::ty).collect::<Vec<_>>();
        (ty == called_as || called_as.is_variadic() && ty == called_as.result().function(&given()))
            && target.shares_convention_with(self.model)
    }

    fn add_case(&mut self, target: Function, is_guess: bool) {
        if self.fits(target) && self.targets.insert(target) {
            let b = Builder::new(self.function.module());
            self.add_test(&b, |pointer| b.equal(pointer, target.value()));
            self.call_and_return(&b, Some(self.specialised(target)), is_guess);
        }
    }

    /// libstdc++ has one manager for all that is done to a `std::function` or a `std::any`, and a constant says what.
    /// Its other cases would put the address of a `type_info` where the contents lie.
    fn specialised(&self, target: Function) -> Function {
        let is_manager = ["10_M_managerE", "9_S_manageE"].iter().any(|name| target.name().contains(name));
        let Some((place, operation)) = self.operation.filter(|_| is_manager) else { return target };
        let (special, module) = (copy::caller_of(target), target.module());
        special.parameters()[place].replace_uses(operation);
        special
            .value()
            .add_attribute(Place::Function, Attribute::string(module, Function::STANDS_FOR, &target.source_name()));
        special
    }

    fn add_resource(&mut self, resource: Resource) {
        let (b, ty) = (Builder::new(self.function.module()), self.model.call_type());
        for method in resource.methods(b.module, ty) {
            let body = method.body(b.module, ty);
            if body.shares_convention_with(self.model) && self.targets.insert(body) {
                self.add_test(&b, |pointer| method.is_at(&b, pointer));
                self.call_and_return(&b, Some(body), false);
            }
        }
    }

    fn add_closure(&mut self, closure: &Closure) {
        if self.targets.insert(closure.procedure) {
            let b = Builder::new(self.function.module());
            self.add_test(&b, |pointer| closure.is_at(&b, pointer));
            let call = closure.call(&b, self.model.callee(), self.model.arguments());
            b.ret(Some(call).filter(|call| !call.ty().is_void()));
        }
    }

    /// Ends the chain: a pointer from outside may name any function, which is fine if it is inactive.
    pub fn close(&self, caller: &str) {
        // Without this call the caller could look inactive, and would run as it is, with a derivative of zero.
        if self.is_open || self.leads_somewhere && self.targets.is_empty() {
            return self.call_unknown();
        }
        let b = Builder::new(self.function.module());
        self.reopen(&b);
        runtime::fail(&b, &format!("`{caller}` calls through a pointer to a function that is not of the call's type"));
        b.unreachable();
    }
}
