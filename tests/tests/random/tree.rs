//! A generated program as a tree of lines, so that a failing one can be cut down.

/// A statement, or a block with what opens and closes it. Taking out a whole node never leaves
/// memory uninitialised: a declaration, its first values and its release share one node.
#[derive(Clone, Default)]
pub struct Node {
    pub head: String,
    pub body: Vec<Node>,
    pub tail: String,
}

impl Node {
    pub fn line(head: String) -> Node {
        Node { head, ..Node::default() }
    }

    pub fn block(head: String, body: Vec<Node>, tail: impl Into<String>) -> Node {
        Node { head, body, tail: tail.into() }
    }

    pub fn render(&self, depth: usize) -> String {
        let indented =
            |text: &str| text.lines().map(|line| format!("{}{line}\n", "    ".repeat(depth))).collect::<String>();
        let inner = depth + usize::from(!self.head.is_empty());
        let body: String = self.body.iter().map(|node| node.render(inner)).collect();
        indented(&self.head) + &body + &indented(&self.tail)
    }

    /// The trees that lack one node, or have its body in its place. Large cuts come first.
    fn cuts(&self) -> Vec<Node> {
        let with = |index: usize, nodes: Vec<Node>| {
            let mut tree = self.clone();
            tree.body.splice(index..=index, nodes);
            tree
        };
        let children = || self.body.iter().enumerate().rev();
        let removed = children().map(|(index, _)| with(index, Vec::new()));
        let blocks = children().filter(|(_, child)| !child.body.is_empty());
        let inner = blocks.flat_map(|(index, child)| {
            let deeper = child.cuts().into_iter().map(move |cut| with(index, vec![cut]));
            std::iter::once(with(index, child.body.clone())).chain(deeper)
        });
        removed.chain(inner).collect()
    }

    /// Cuts as long as the result still fails.
    pub fn reduced(mut self, fails: impl Fn(&Node) -> bool) -> Node {
        loop {
            let (mut next, mut has_changed) = (0, false);
            while let Some(cut) = self.cuts().into_iter().nth(next) {
                if fails(&cut) {
                    (self, has_changed) = (cut, true);
                } else {
                    next += 1;
                }
            }
            if !has_changed {
                return self;
            }
        }
    }
}
