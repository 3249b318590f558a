//! Tells LLVM that the program's memory, the shadows and the tape are apart from each other.

use crate::llvm::{Metadata, Module, Value};

/// Past this many arrays in a loop, the lists that keep them apart cost more than they gain.
const MOST_ARRAYS: usize = 48;

pub(super) struct Scopes {
    module: Module,
    pub shadow: Metadata,
    tape: Metadata,
    /// Tangents of different lanes are apart where they are written. Adjoints may be summed in one place.
    lanes: Vec<ArrayScope>,
}

/// The scope of one tape array or lane, and those of its neighbours.
#[derive(Clone, Copy)]
pub(super) struct ArrayScope {
    own: Metadata,
    others: Metadata,
}

impl Scopes {
    pub fn new(module: Module, lanes: usize) -> Scopes {
        let both = scopes(module, 2);
        let mut new = Scopes { module, shadow: both[0], tape: both[1], lanes: Vec::new() };
        new.lanes = new.family(lanes, new.shadow, new.tape).into_iter().flatten().collect();
        new
    }

    fn list(&self, scopes: &[Metadata]) -> Metadata {
        Metadata::node(self.module, scopes)
    }

    pub fn mark_primal(&self, access: Value) {
        let known = access.metadata("noalias").map(Metadata::operands).unwrap_or_default();
        let apart: Vec<Metadata> = known.into_iter().flatten().chain([self.shadow, self.tape]).collect();
        access.set_metadata("noalias", Some(self.list(&apart)));
    }

    /// Takes from a repeated load what it may no longer claim: the scopes of a `restrict` have ended.
    pub fn mark_repeated(&self, load: Value) {
        let is_primal = load.metadata("noalias").is_some_and(|list| list.operands().contains(&Some(self.shadow)));
        ["alias.scope", "noalias", "invariant.load", "invariant.group"]
            .into_iter()
            .for_each(|name| load.set_metadata(name, None));
        if is_primal {
            self.mark_primal(load);
        }
    }

    pub fn mark_shadow(&self, access: Value) {
        access.set_metadata("alias.scope", Some(self.list(&[self.shadow])));
        access.set_metadata("noalias", Some(self.list(&[self.tape])));
    }

    /// Adds the lane to what an access of shadow memory says of itself, if it says anything.
    pub fn mark_lane(&self, access: Value, lane: usize) -> Value {
        if let Some(scope) = self.lanes.get(lane).filter(|_| access.metadata("alias.scope").is_some()) {
            access.set_metadata("alias.scope", Some(scope.own));
            access.set_metadata("noalias", Some(scope.others));
        }
        access
    }

    pub fn mark_tape(&self, access: Value, array: Option<ArrayScope>) {
        access.set_metadata("alias.scope", Some(array.map_or_else(|| self.list(&[self.tape]), |array| array.own)));
        access.set_metadata("noalias", Some(array.map_or_else(|| self.list(&[self.shadow]), |array| array.others)));
    }

    pub fn is_on_tape(&self, access: Value) -> bool {
        access.metadata("alias.scope").is_some_and(|list| list.operands().contains(&Some(self.tape)))
    }

    /// Scopes for the arrays that one loop fills.
    pub fn arrays(&self, count: usize) -> Vec<Option<ArrayScope>> {
        self.family(count, self.tape, self.shadow)
    }

    fn family(&self, count: usize, within: Metadata, apart: Metadata) -> Vec<Option<ArrayScope>> {
        if !(2..=MOST_ARRAYS).contains(&count) {
            return vec![None; count];
        }
        let all = scopes(self.module, count);
        let others =
            |own: Metadata| all.iter().copied().filter(|&other| other != own).chain([apart]).collect::<Vec<_>>();
        all.iter()
            .map(|&own| Some(ArrayScope { own: self.list(&[within, own]), others: self.list(&others(own)) }))
            .collect()
    }
}

fn scopes(module: Module, count: usize) -> Vec<Metadata> {
    let domain = Metadata::unique(module, &[]);
    (0..count).map(|_| Metadata::unique(module, &[domain])).collect()
}
