//! Dependency trees, and how they are read off the parser's scores.

/// An alternative arc must be at least this likely (as a log) against the best one.
const LEAST_LIKELY: f32 = -5.0;

/// How one word hangs in a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arc {
    /// The position of the word's head; none for the root.
    pub head: Option<usize>,
    /// The Universal Dependencies relation, such as `nsubj:pass`.
    pub relation: String,
    /// The universal part of speech, except that participles are `VBN` and `VBG`.
    pub tag: String,
}

/// A parse of one sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// One arc for each word.
    pub arcs: Vec<Arc>,
    /// How much less likely than the best tree this one is, as a log.
    pub cost: f32,
}

/// Log-probabilities of each head for each position. Position 0 is the root.
pub(crate) struct ArcScores {
    pub(crate) size: usize,
    pub(crate) scores: Vec<f32>,
}

impl ArcScores {
    fn of(&self, dependent: usize, head: usize) -> f32 {
        self.scores[dependent * self.size + head]
    }

    /// Every arc between two words that could replace one of `heads`, with what it would cost.
    fn changes<'a>(&'a self, heads: &'a [usize]) -> impl Iterator<Item = (f32, usize, usize)> + 'a {
        (1..self.size).filter(|&word| heads[word] != 0).flat_map(move |word| {
            (1..self.size)
                .filter(move |&head| head != word && head != heads[word])
                .map(move |head| (self.of(word, heads[word]) - self.of(word, head), word, head))
        })
    }

    /// Takes each word's best head, then breaks cycles where that costs least.
    fn best_heads(&self) -> Vec<usize> {
        let words = 1..self.size;
        let root = words.clone().max_by(|&a, &b| self.of(a, 0).total_cmp(&self.of(b, 0)));
        let mut heads = vec![0; self.size];
        for word in words.clone().filter(|&word| Some(word) != root) {
            let others = words.clone().filter(|&head| head != word);
            heads[word] = others.max_by(|&a, &b| self.of(word, a).total_cmp(&self.of(word, b))).unwrap_or(0);
        }
        loop {
            let rooted: Vec<bool> = (0..self.size).map(|word| descends(&heads, word, 0)).collect();
            let repairs = self.changes(&heads).filter(|&(_, word, head)| !rooted[word] && rooted[head]);
            let in_cycle = repairs.filter(|&(_, word, _)| descends(&heads, heads[word], word));
            match in_cycle.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, word, head)) => heads[word] = head,
                None => return heads,
            }
        }
    }
}

fn descends(heads: &[usize], word: usize, ancestor: usize) -> bool {
    std::iter::successors(Some(word), |&at| Some(heads[at])).take(heads.len() + 1).any(|at| at == ancestor)
}

/// `describe` gives the relation and the tag for a dependent under a head.
pub(crate) fn likely_trees(
    scores: &ArcScores,
    alternatives: usize,
    describe: impl Fn(usize, usize) -> (String, String),
) -> Vec<Tree> {
    let heads = scores.best_heads();
    let arc = |word: usize, head: usize| {
        let (relation, tag) = describe(word, head);
        Arc { head: head.checked_sub(1), relation, tag }
    };
    let best = Tree { arcs: (1..scores.size).map(|word| arc(word, heads[word])).collect(), cost: 0.0 };
    let mut changes: Vec<_> = scores
        .changes(&heads)
        .filter(|&(cost, word, head)| {
            -cost > LEAST_LIKELY && best.arcs[word - 1].tag != "PUNCT" && !descends(&heads, head, word)
        })
        .collect();
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut trees = vec![best];
    for (cost, word, head) in changes.into_iter().take(alternatives) {
        let mut arcs = trees[0].arcs.clone();
        arcs[word - 1] = arc(word, head);
        trees.push(Tree { arcs, cost: cost.max(0.0) });
    }
    trees
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_broken_at_its_weakest_arc() {
        #[rustfmt::skip]
        let scores = vec![
            0.0, 0.0, 0.0, 0.0,
            0.0, -9.0, -9.0, -9.0,
            -9.0, -3.0, -9.0, -0.1,
            -9.0, -1.0, -0.5, -9.0,
        ];
        assert_eq!(ArcScores { size: 4, scores }.best_heads(), [0, 0, 3, 1]);
    }
}
