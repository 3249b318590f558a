//! A minimum cut, by Dinic's algorithm.

pub(crate) const SOURCE: usize = 0;
pub(crate) const SINK: usize = 1;
pub(crate) const UNCUTTABLE: u128 = u128::MAX / 2;

pub(crate) struct Network {
    /// Target and remaining capacity. Edges come in pairs: `edge ^ 1` is the way back.
    edges: Vec<(usize, u128)>,
    leaving: Vec<Vec<usize>>,
}

impl Network {
    pub fn new() -> Network {
        Network { edges: Vec::new(), leaving: vec![Vec::new(); 2] }
    }

    pub fn add_node(&mut self) -> usize {
        self.leaving.push(Vec::new());
        self.leaving.len() - 1
    }

    pub fn add_edge(&mut self, from: usize, to: usize, capacity: u128) {
        for (from, to, capacity) in [(from, to, capacity), (to, from, 0)] {
            self.leaving[from].push(self.edges.len());
            self.edges.push((to, capacity));
        }
    }

    /// For each node, whether it is on the source's side of the cheapest cut nearest to the source.
    /// Every path from the source to the sink must have an edge that can be cut.
    pub fn source_side(mut self) -> Vec<bool> {
        loop {
            let levels = self.levels();
            if levels[SINK].is_none() {
                return levels.iter().map(Option::is_some).collect();
            }
            self.saturate(&levels);
        }
    }

    fn levels(&self) -> Vec<Option<u32>> {
        let (mut levels, mut queue) = (vec![None; self.leaving.len()], std::collections::VecDeque::from([(SOURCE, 0)]));
        levels[SOURCE] = Some(0);
        while let Some((node, level)) = queue.pop_front() {
            for &(next, _) in self.leaving[node].iter().map(|&edge| &self.edges[edge]).filter(|(_, room)| *room > 0) {
                if levels[next].is_none() {
                    levels[next] = Some(level + 1);
                    queue.extend((next != SINK).then_some((next, level + 1)));
                }
            }
        }
        levels
    }

    /// Fills every path on which the levels rise. An edge into the sink counts at any level, so that
    /// a long chain with a small cost at each link takes one round rather than one for each link.
    fn saturate(&mut self, levels: &[Option<u32>]) {
        let mut tried = vec![0; self.leaving.len()];
        // For each node on the path: the edge that led to it, what it was offered, and what it has passed on.
        let mut path = vec![(SOURCE, usize::MAX, UNCUTTABLE, 0)];
        while let Some(&(node, arrival, offered, passed)) = path.last() {
            let onward = self.leaving[node].get(tried[node]).copied().filter(|_| node != SINK && passed < offered);
            if let Some(edge) = onward {
                let (next, room) = self.edges[edge];
                match room > 0 && (next == SINK || levels[next] == levels[node].map(|level| level + 1)) {
                    true => path.push((next, edge, room.min(offered - passed), 0)),
                    false => tried[node] += 1,
                }
                continue;
            }
            path.pop();
            let taken = if node == SINK { offered } else { passed };
            if let Some((parent, _, _, passed)) = path.last_mut() {
                *passed += taken;
                self.edges[arrival].1 -= taken;
                self.edges[arrival ^ 1].1 += taken;
                tried[*parent] += usize::from(taken < offered);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::graph::tests::seeded;

    #[test]
    fn the_cut_is_the_cheapest_of_all_on_random_networks() {
        for seed in 0..300 {
            let mut below = seeded(seed);
            let count = 3 + below(7);
            let edges: Vec<_> = (0..3 * count).map(|_| (below(count), below(count), below(9) as u128)).collect();
            let mut network = Network::new();
            (2..count).for_each(|_| _ = network.add_node());
            edges.iter().for_each(|&(from, to, capacity)| network.add_edge(from, to, capacity));
            let side = network.source_side();

            let cost = |inside: &dyn Fn(usize) -> bool| {
                edges.iter().filter(|edge| inside(edge.0) && !inside(edge.1)).map(|edge| edge.2).sum::<u128>()
            };
            let cheapest =
                (0..1usize << count).filter(|set| set & 3 == 1).map(|set| cost(&|node| set >> node & 1 == 1)).min();
            assert_eq!(Some(cost(&|node| side[node])), cheapest, "seed {seed}");
        }
    }
}
