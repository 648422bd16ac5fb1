//! The model that weighs a fact's signs. `training/train_chooser.py` makes its weights.

use std::sync::LazyLock;

/// Each layer has a row for each output: its weights, and then its bias. The last takes the signs too.
static LAYERS: LazyLock<Vec<Vec<Vec<f32>>>> = LazyLock::new(|| {
    let row = |line: &str| line.split(' ').filter_map(|number| number.parse().ok()).collect();
    let layer = |text: &str| text.lines().filter(|line| !line.starts_with('#')).map(row).collect();
    include_str!("../../data/chooser.txt").split("\n\n").map(layer).collect()
});

/// What a fact is, as probabilities.
pub(crate) struct Odds {
    pub(crate) holds: f32,
    pub(crate) fails: f32,
    /// The data does not say.
    pub(crate) absent: f32,
    /// Its passage states no fact.
    pub(crate) filler: f32,
}

impl Odds {
    pub(super) fn of(signs: &[f32]) -> Self {
        let output = |inputs: &[f32], row: &[f32]| {
            inputs.iter().chain([&1.0]).zip(row).map(|(a, b)| a * b).sum::<f32>()
        };
        let hidden = LAYERS[0].iter().map(|row| output(signs, row).tanh());
        let inputs = Vec::from_iter(hidden.chain(signs.iter().copied()));
        let scores: [f32; 4] = std::array::from_fn(|at| output(&inputs, &LAYERS[1][at]).exp());
        let [holds, fails, absent, filler] = scores.map(|score| score / scores.iter().sum::<f32>());
        Self { holds, fails, absent, filler }
    }
}
