//! Which blocks can run after which.

use super::cfg::{BlockId, Cfg};

/// In a larger function, every block is taken to lead to every other.
const MOST_BLOCKS: usize = 2048;

/// For each block, one bit for each block that it leads to, itself included.
pub(super) struct Ways(Vec<Vec<u64>>);

impl Ways {
    pub fn new(cfg: &Cfg) -> Ways {
        let count = if cfg.blocks.len() <= MOST_BLOCKS && cfg.is_reducible() { cfg.blocks.len() } else { 0 };
        let mut rows = vec![vec![0u64; count.div_ceil(64)]; count];
        for block in (0..count).rev() {
            let (earlier, later) = rows.split_at_mut(block + 1);
            earlier[block][block / 64] |= 1 << (block % 64);
            for &next in cfg.successors[block].iter().filter(|&&next| next > block) {
                earlier[block].iter_mut().zip(&later[next - block - 1]).for_each(|(word, more)| *word |= more);
            }
        }
        // The only other edges lead back to headers, from which all of their loops can be reached.
        for span in cfg.loops.iter().filter(|span| count > 0 && span.parent.is_none()) {
            let row = rows[span.header].clone();
            rows[span.header..span.end].fill(row);
        }
        Ways(rows)
    }

    pub fn leads(&self, from: BlockId, to: BlockId) -> bool {
        self.0.get(from).is_none_or(|row| row[to / 64] >> (to % 64) & 1 == 1)
    }
}
