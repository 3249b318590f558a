//! The handlers of a rule: what happens before the call, after it, and in the reverse sweep.

use rustc_hash::FxHashMap;

use super::arguments::{Frame, Slot, operand, pointer};
use super::binding::{Binding, Passing};
use super::code::{Bit, Code, Int, NO, YES, with_code};
use super::convention::Convention;
use super::library::{self, Library};
use super::number::{Number, Register, ZERO};
use super::triangular::Pivots;
use super::view::View;
use super::{
    Expr, Family, Field, Kind, Pattern, Returns, Root, Statement, Structure, Symmetry, device, elementwise, prune,
};
use crate::rule::{Emitter, Lane, Precision, Pullback, RuleError, Type, Value};

/// For each value that a program reads, when it does.
pub(super) type Needs = FxHashMap<Root, Bit>;

/// What each lane has to do.
struct Work {
    program: Vec<Statement>,
    /// Whether the routine has done anything.
    runs: Bit,
    in_loops: Bit,
}

impl Work {
    fn sweep(&self, c: &Code, body: impl Fn(&Code)) {
        c.when(self.runs, |c| {
            c.branch(
                self.in_loops,
                |c, in_loops| if in_loops { c.in_loops(&body) } else { device::with_host_scalars(c, &body) },
            )
        });
    }
}

impl Pattern {
    /// Computes tangents.
    pub(super) fn forward(&'static self, emitter: &mut Emitter<'_>) -> Result<(), RuleError> {
        let (binding, library, program) = self.prepare(emitter, self.forward)?;
        with_code(emitter, binding.field, library, |c| {
            let mut frame = Frame::read(c, self, binding);
            let needs = frame.needs(c, &program);
            // The tangents come first where they can, since the old values are then still there.
            let mut runs = frame.may_run(c);
            if frame.depends_on_outcome(&program, &needs) {
                for (index, wanted) in
                    frame.needed(&needs, Root::Old).into_iter().filter(|&(index, _)| self.parameters[index].written)
                {
                    frame.save(c, Root::Old(index), wanted, &mut |c, bytes| c.temporary(wanted, bytes));
                }
                runs = frame.make_call(c, &needs);
            }
            frame.push_tangents(c, &Work { runs, in_loops: frame.needs_loops(c, &program, &needs, runs), program });
        })
    }

    /// Saves what the reverse sweep needs and would not find, and returns that sweep.
    pub(super) fn reverse(&'static self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        self.postponed(emitter, self.reverse, Frame::pull_adjoints)
    }

    /// Saves what the tangents need, and returns the sweep that computes them.
    pub(super) fn split(&'static self, emitter: &mut Emitter<'_>) -> Result<Pullback, RuleError> {
        self.postponed(emitter, self.forward, Frame::push_tangents)
    }

    fn postponed(
        &'static self,
        emitter: &mut Emitter<'_>,
        program: fn() -> Vec<Statement>,
        sweep: fn(&Frame, &Code, &Work),
    ) -> Result<Pullback, RuleError> {
        let (binding, library, program) = self.prepare(emitter, program)?;
        let field = binding.field;
        let (frame, work) = with_code(emitter, field, library, |c| {
            let mut frame = Frame::read(c, self, binding);
            let needs = frame.needs(c, &program);
            let mut copied = Vec::new();
            for (index, wanted) in frame.needed(&needs, Root::Old) {
                let is_twin =
                    |&&(earlier, when): &&(usize, Bit)| when == wanted && frame.is_same_array(c, earlier, index);
                if let Some(&(earlier, _)) = copied.iter().find(is_twin) {
                    frame.share_copy(earlier, index);
                } else if self.parameters[index].written || !frame.retain(c, index) {
                    frame.tape_old(c, index, wanted);
                    copied.push((index, wanted));
                }
            }
            let runs = frame.make_call(c, &needs);
            for (index, wanted) in frame.needed(&needs, Root::New) {
                if !frame.retain(c, index) {
                    frame.tape(c, Root::New(index), c.and(wanted, runs));
                }
            }
            let in_loops = frame.needs_loops(c, &program, &needs, runs);
            (frame, Work { program, runs, in_loops })
        })?;
        Ok(Box::new(move |emitter| with_code(emitter, field, library, |c| sweep(&frame, c, &work))))
    }

    fn prepare(
        &self,
        e: &mut Emitter<'_>,
        program: fn() -> Vec<Statement>,
    ) -> Result<(Binding, Library, Vec<Statement>), RuleError> {
        let binding = self.bind(e.site())?;
        let library = match binding.convention.family {
            Family::Own => Library { convention: self.library.map(Convention::plain), ..Library::default() },
            family => Library {
                convention: Some(binding.convention),
                handle: (family == Family::Cublas).then(|| e.operand(0)),
                is_shunned: false,
            },
        };
        // Memory that holds active numbers elsewhere may still have no shadow through this pointer.
        let lane = e.lanes().next();
        let has_shadow: Vec<_> =
            (0..e.site().operands.len()).map(|at| lane.and_then(|lane| e.shadow(at, lane)).is_some()).collect();
        let active = |root| match root {
            Root::Shadow(index) if let Passing::Reference(at) = binding.passings[index].0 => has_shadow[at],
            Root::Shadow(index) => binding.passings[index].0.operands().any(|at| e.is_active(at)),
            Root::ResultShadow => binding.result_place.map_or(e.is_result_active(), |at| has_shadow[at]),
            _ => true,
        };
        let program = prune::prune(&program(), &active);
        Ok((binding, library, program))
    }
}

fn shadow(c: &Code, at: usize, lane: Lane) -> Option<Value> {
    c.emit(|e| e.shadow(at, lane))
}

fn is_active_now(c: &Code, at: usize) -> Bit {
    c.bit(c.emit(|e| e.is_active_now(at)))
}

/// Before and after the call.
impl Frame {
    /// False only if the call is known beforehand to do nothing.
    fn may_run(&self, c: &Code) -> Bit {
        self.pattern
            .unless
            .as_ref()
            .filter(|unless| self.is_early(unless))
            .map_or(YES, |unless| c.not(self.holds(c, unless)))
    }

    fn needs(&self, c: &Code, program: &[Statement]) -> Needs {
        let mut needs = Needs::default();
        self.gather_needs(c, program, self.may_run(c), &mut needs);
        needs
    }

    fn gather_needs(&self, c: &Code, program: &[Statement], reached: Bit, needs: &mut Needs) {
        for statement in program {
            if let Statement::If(test, yes, no) = statement
                && self.is_early(test)
            {
                let holds = self.holds(c, test);
                let mut arms = [Needs::default(), Needs::default()];
                self.gather_needs(c, yes, reached, &mut arms[0]);
                self.gather_needs(c, no, reached, &mut arms[1]);
                prune::visit(std::slice::from_ref(statement), &mut |_, value| {
                    for root in value.roots() {
                        let [yes, no] = arms.each_mut().map(|arm| arm.remove(&root).unwrap_or(NO));
                        let need = needs.entry(root).or_insert(NO);
                        *need = c.or(*need, c.pick_bit(holds, yes, no));
                    }
                });
            } else {
                prune::visit(std::slice::from_ref(statement), &mut |_, value| {
                    needs.extend(value.roots().map(|root| (root, reached)))
                });
            }
        }
    }

    /// The arrays that may be read, in the order of the parameters.
    fn needed(&self, needs: &Needs, root: fn(usize) -> Root) -> Vec<(usize, Bit)> {
        let is_array = |index: &usize| matches!(self.slots.get(&root(*index)), Some(Slot::View(_) | Slot::Pivots(_)));
        let wanted = |index| Some((index, *needs.get(&root(index)).filter(|&&wanted| wanted != NO)?));
        (0..self.integers.len()).filter(is_array).filter_map(wanted).collect()
    }

    fn depends_on_outcome(&self, program: &[Statement], needs: &Needs) -> bool {
        fn tests_outcome(frame: &Frame, program: &[Statement]) -> bool {
            program.iter().any(|statement| match statement {
                Statement::If(test, yes, no) => {
                    !frame.is_early(test) || tests_outcome(frame, yes) || tests_outcome(frame, no)
                }
                Statement::For { body, .. } => tests_outcome(frame, body),
                _ => false,
            })
        }
        needs.keys().any(|root| matches!(root, Root::New(_) | Root::Result))
            || self.binding.convention.family == Family::Cublas
            || self.pattern.parameters.iter().any(|parameter| matches!(parameter.kind, Kind::Info))
            || self.pattern.unless.as_ref().is_some_and(|unless| !self.is_early(unless))
            || tests_outcome(self, program)
    }

    fn retain(&self, c: &Code, index: usize) -> bool {
        c.emit(|e| e.retain(self.binding.passings[index].0.operands().start))
    }

    /// Makes `root` stand for a copy, which exists if it is `wanted`.
    fn save(&mut self, c: &Code, root: Root, wanted: Bit, memory: &mut dyn FnMut(&Code, Int) -> Value) {
        match self.slots.get_mut(&root) {
            Some(Slot::View(view)) => {
                let (compact, bytes) = view.compact(c);
                let copy = View { base: memory(c, bytes), ..compact };
                c.when(wanted, |c| elementwise::copy(c, copy.raw(), view.raw()));
                *view = copy;
            }
            Some(Slot::Pivots(pivots)) => {
                let base = memory(c, pivots.bytes(c));
                c.when(wanted, |c| pivots.copy_to(c, base));
                *pivots = Pivots { base, ..*pivots };
            }
            _ => {}
        }
    }

    fn tape(&mut self, c: &Code, root: Root, wanted: Bit) {
        self.save(c, root, wanted, &mut |c, bytes| {
            if c.library.on_device() {
                return device::reserve(c, wanted, bytes);
            }
            let bytes = c.index(c.pick(wanted, bytes, 0));
            c.emit(|e| e.reserve(bytes))
        });
    }

    /// As `tape`, but a copy that an earlier call has made serves if it has the same entries.
    fn tape_old(&mut self, c: &Code, index: usize, wanted: Bit) {
        let (root, at) = (Root::Old(index), self.binding.passings[index].0.operands().start);
        let Some(view) = self.arrays[index].filter(|view| view.is_dense()) else { return self.tape(c, root, wanted) };
        let kind = [c.field.part() == Type::Real(Precision::Double), c.field.is_complex(), view.is_vector()];
        let kind = kind.into_iter().fold(0, |all, one| 2 * all + i64::from(one));
        let extent = [view.rows, view.columns, view.lead];
        let earlier = c.emit(|e| e.earlier_copy(at)).map(|(address, known)| {
            let pairs = known.into_iter().zip([Int::Known(kind)].into_iter().chain(extent));
            (address, pairs.fold(YES, |all, (known, own)| c.and(all, c.equal(c.int(known), own))))
        });
        let is_known = earlier.map_or(NO, |(_, is_same)| is_same);
        self.tape(c, root, c.and(wanted, c.not(is_known)));
        let Some(Slot::View(copy)) = self.slots.get_mut(&root) else { return };
        copy.base = earlier.map_or(copy.base, |(address, _)| c.pick_value(is_known, address, copy.base));
        let noted = [c.pick(c.or(wanted, is_known), kind, -1)].into_iter().chain(extent).map(|it| c.index(it));
        let (noted, address) = (noted.collect::<Vec<_>>(), copy.base);
        c.emit(|e| e.note_copy(at, address, &noted));
    }

    fn share_copy(&mut self, from: usize, to: usize) {
        if let Some(&Slot::View(copy)) = self.slots.get(&Root::Old(from))
            && let Some(Slot::View(view)) = self.slots.get_mut(&Root::Old(to))
        {
            (view.base, view.lead) = (copy.base, copy.lead);
        }
    }

    fn result_field(&self) -> Option<Field> {
        match self.pattern.returns {
            Returns::Scalar => Some(self.binding.field),
            Returns::Real => Some(self.binding.field.real()),
            Returns::Nothing | Returns::Index => None,
        }
    }

    /// Runs the routine, reads its results, and tells whether it has done its work.
    fn make_call(&mut self, c: &Code, needs: &Needs) -> Bit {
        let returned = c.emit(|e| e.original());
        let has_status = c.library.handle.is_some() && c.emit(|e| e.site().result != Type::Void);
        let mut succeeded = if has_status { c.equal(c.int(returned), 0) } else { YES };
        for (index, parameter) in self.pattern.parameters.iter().enumerate() {
            if matches!(parameter.kind, Kind::Info) {
                self.integers[index] = self.integer(c, self.binding.passings[index].0);
                succeeded = c.and(succeeded, c.equal(self.integers[index], 0));
            }
        }
        // Fetching a result from the device makes the host wait.
        let is_free = self.scalars_on_device == NO;
        if let Some(field) = self
            .result_field()
            .filter(|_| is_free || needs.contains_key(&Root::Result) || self.pattern.unless.is_some())
        {
            let result = match self.binding.result_place {
                Some(at) => device::read_scalar(c, self.scalars_on_device, field, pointer(c, operand(c, at))),
                None => library::unpack(c, field, returned),
            };
            self.slots.insert(Root::Result, Slot::Number(result));
        }
        c.and(succeeded, self.pattern.unless.as_ref().map_or(YES, |unless| c.not(self.holds(c, unless))))
    }
}

/// The work of the lanes.
impl Frame {
    fn push_tangents(&self, c: &Code, work: &Work) {
        for lane in c.emit(|e| e.lanes()) {
            let frame = self.with_shadows(c, lane);
            frame.read_tangents(c, lane);
            work.sweep(c, |c| {
                frame.run(c, &work.program);
                frame.make_diagonals_real(c);
            });
            frame.write_result_tangent(c, lane);
        }
    }

    fn pull_adjoints(&self, c: &Code, work: &Work) {
        for lane in c.emit(|e| e.lanes()) {
            let frame = self.with_shadows(c, lane);
            frame.take_seed(c, lane);
            work.sweep(c, |c| {
                frame.make_diagonals_real(c);
                frame.run(c, &work.program);
            });
            frame.add_scalar_adjoints(c, lane);
        }
    }

    /// Adds the shadows of the arrays, and a register that starts at zero for each active scalar.
    fn with_shadows(&self, c: &Code, lane: Lane) -> Frame {
        let mut frame = self.clone();
        for (index, parameter) in self.pattern.parameters.iter().enumerate() {
            let (root, operands) = (Root::Shadow(index), self.binding.passings[index].0.operands());
            let is_active = match self.binding.passings[index].0 {
                Passing::Reference(at) => shadow(c, at, lane).is_some(),
                _ => operands.clone().any(|at| c.emit(|e| e.is_active(at))),
            };
            if !is_active {
                continue;
            }
            let slot = match &parameter.kind {
                Kind::Scalar | Kind::Real => Slot::Register(Register::new(c, self.field_of(index), ZERO)),
                Kind::Array(extent) => {
                    let (Some(address), Some(view)) = (shadow(c, operands.start, lane), self.arrays[index]) else {
                        continue;
                    };
                    Slot::View(view.shadow(self.array(c, extent, pointer(c, address), self.integers[index]).base))
                }
                _ => continue,
            };
            frame.slots.insert(root, slot);
            if let Passing::Reference(at) = self.binding.passings[index].0 {
                frame.guards.insert(root, is_active_now(c, at));
            }
        }
        if let Some(field) = self.result_field() {
            frame.slots.insert(Root::ResultShadow, Slot::Register(Register::new(c, field, ZERO)));
        }
        frame
    }

    fn scalar_register(&self, root: Root) -> Option<&Register> {
        if let Some(Slot::Register(register)) = self.slots.get(&root) { Some(register) } else { None }
    }

    /// A Hermitian output has a real diagonal whatever the input held.
    fn make_diagonals_real(&self, c: &Code) {
        for (index, parameter) in self.pattern.parameters.iter().enumerate() {
            let (root, structure) = (Root::Shadow(index), parameter.extent().map(|extent| &extent.structure));
            if parameter.written
                && matches!(structure, Some(Structure::Mirrored(_, Symmetry::Hermitian)))
                && self.slots.contains_key(&root)
            {
                let place = Expr::Whole(root);
                self.writing(c, &place, |c, frame| elementwise::make_diagonal_real(c, frame.view(c, &place)));
            }
        }
    }

    fn read_tangents(&self, c: &Code, lane: Lane) {
        for (index, (passing, _)) in self.binding.passings.iter().enumerate() {
            let Some(register) = self.scalar_register(Root::Shadow(index)) else { continue };
            let tangent =
                |at| shadow(c, at, lane).unwrap_or_else(|| c.emit(|e| e.zero(&e.site().operands[at].clone())));
            let shadows: Vec<_> = passing.operands().map(tangent).collect();
            let guard = self.guards.get(&Root::Shadow(index)).copied().unwrap_or(YES);
            c.when(guard, |c| register.set(c, self.scalar(c, index, &shadows)));
        }
    }

    /// Changes the number that the shadow of a pointer leads to, unless that is constant memory.
    fn update(&self, c: &Code, at: usize, lane: Lane, field: Field, change: impl FnOnce(&Code, Value) -> Number) {
        let Some(address) = shadow(c, at, lane).map(|address| pointer(c, address)) else { return };
        c.when(is_active_now(c, at), |c| {
            device::write_scalar(c, self.scalars_on_device, field, change(c, address), address)
        });
    }

    fn write_result_tangent(&self, c: &Code, lane: Lane) {
        let (Some(field), Some(register)) = (self.result_field(), self.scalar_register(Root::ResultShadow)) else {
            return;
        };
        if let Some(at) = self.binding.result_place {
            return self.update(c, at, lane, field, |c, _| register.get(c));
        }
        let tangent = library::pack(c, field, register.get(c), &c.emit(|e| e.site().result.clone()));
        c.emit(|e| e.set_tangent(lane, tangent));
    }

    fn take_seed(&self, c: &Code, lane: Lane) {
        let (Some(field), Some(register)) = (self.result_field(), self.scalar_register(Root::ResultShadow)) else {
            return;
        };
        if let Some(at) = self.binding.result_place {
            self.update(c, at, lane, field, |c, address| {
                register.set(c, device::read_scalar(c, self.scalars_on_device, field, address));
                ZERO
            });
        } else if let Some(seed) = c.emit(|e| e.seed(lane)) {
            register.set(c, library::unpack(c, field, seed));
        }
    }

    fn add_scalar_adjoints(&self, c: &Code, lane: Lane) {
        for (index, &(passing, _)) in self.binding.passings.iter().enumerate() {
            let Some(register) = self.scalar_register(Root::Shadow(index)) else { continue };
            let (field, adjoint) = (self.field_of(index), register.get(c));
            let adjoints = match passing {
                Passing::Value(at) => {
                    vec![library::pack(c, field, adjoint, &c.emit(|e| e.site().operands[at].clone()))]
                }
                Passing::Pair(_) | Passing::Absent => c.parts(field, adjoint),
                Passing::Reference(at) => {
                    let read = |c: &Code, address| device::read_scalar(c, self.scalars_on_device, field, address);
                    self.update(c, at, lane, field, |c, address| c.sum(read(c, address), adjoint));
                    continue;
                }
            };
            passing.operands().zip(adjoints).for_each(|(at, adjoint)| c.emit(|e| e.accumulate(at, lane, adjoint)));
        }
    }
}
