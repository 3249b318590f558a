//! Small graph tools on dense indices. None recurses, so depth costs no stack.

/// The nodes that `root` reaches, each after all that it leads to (but for cycles).
pub(crate) fn postorder(successors: &[Vec<usize>], root: usize) -> Vec<usize> {
    let (mut order, mut seen, mut stack) = (Vec::new(), vec![false; successors.len()], vec![(root, 0)]);
    seen[root] = true;
    while let Some((node, next)) = stack.last_mut() {
        match successors[*node].get(*next) {
            Some(&successor) => {
                *next += 1;
                if !std::mem::replace(&mut seen[successor], true) {
                    stack.push((successor, 0));
                }
            }
            None => order.extend(stack.pop().map(|(node, _)| node)),
        }
    }
    order
}

pub(crate) fn reversed(successors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut predecessors = vec![Vec::new(); successors.len()];
    for (node, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&target| predecessors[target].push(node));
    }
    predecessors
}

/// For each node, the first of `roots` that reaches it.
pub(crate) fn reach(successors: &[Vec<usize>], roots: impl IntoIterator<Item = usize>) -> Vec<Option<usize>> {
    let mut reached = vec![None; successors.len()];
    for root in roots {
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            if reached[node].is_none() {
                reached[node] = Some(root);
                stack.extend(&successors[node]);
            }
        }
    }
    reached
}

/// For each node that `root` reaches, one that stands for all on a cycle with it.
pub(crate) fn components(successors: &[Vec<usize>], root: usize) -> Vec<Option<usize>> {
    reach(&reversed(successors), postorder(successors, root).into_iter().rev())
}

/// Which of the nodes that `root` reaches lie on a cycle.
pub(crate) fn on_cycle(successors: &[Vec<usize>], root: usize) -> Vec<bool> {
    let components = components(successors, root);
    (0..successors.len())
        .map(|node| successors[node].iter().any(|&next| components[next] == components[node]))
        .collect()
}

/// A rooted tree that tells in constant time whether one node is above another.
pub(crate) struct Tree {
    parent: Vec<usize>,
    /// The interval that a node's subtree takes in a depth-first numbering.
    span: Vec<(usize, usize)>,
}

impl Tree {
    /// The root is its own parent. A node that does not lead up to it is above nothing.
    pub fn new(parent: Vec<usize>, root: usize) -> Tree {
        let mut children = vec![Vec::new(); parent.len()];
        (0..parent.len()).filter(|&node| node != root).for_each(|node| children[parent[node]].push(node));
        let mut span = vec![(usize::MAX, usize::MAX); parent.len()];
        for (number, node) in postorder(&children, root).into_iter().enumerate() {
            span[node] = (children[node].first().map_or(number, |&first| span[first].0), number);
        }
        Tree { parent, span }
    }

    pub fn parent(&self, node: usize) -> usize {
        self.parent[node]
    }

    /// The numbers of a node's subtree; its own is the last.
    pub fn span(&self, node: usize) -> std::ops::Range<usize> {
        self.span[node].0..self.span[node].1 + 1
    }

    /// True for `above == below` too.
    pub fn is_above(&self, above: usize, below: usize) -> bool {
        (self.span[above].0..=self.span[above].1).contains(&self.span[below].1)
    }
}

/// Disjoint sets.
pub(crate) struct Classes(Vec<usize>);

impl Classes {
    pub fn new(count: usize) -> Classes {
        Classes((0..count).collect())
    }

    pub fn add(&mut self) -> usize {
        self.0.push(self.0.len());
        self.0.len() - 1
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// `find`, without shortening the way for the next time.
    pub fn peek(&self, mut member: usize) -> usize {
        while self.0[member] != member {
            member = self.0[member];
        }
        member
    }

    pub fn flatten(&mut self, member: usize) {
        self.0[member] = self.find(member);
    }

    /// The class of `kept` keeps its representative.
    pub fn join(&mut self, kept: usize, other: usize) {
        let (kept, other) = (self.find(kept), self.find(other));
        self.0[other] = kept;
    }
}

#[cfg(test)]
pub(crate) mod tests {
    /// Draws numbers below a bound.
    pub(crate) fn seeded(mut state: u64) -> impl FnMut(usize) -> usize {
        move |bound| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        }
    }
}
