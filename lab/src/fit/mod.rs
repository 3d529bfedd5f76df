//! Fits linear models that choose one of several candidates.

pub mod lines;
pub mod ranking;
pub mod threads;

use std::{collections::BTreeMap, fs, ops::RangeInclusive, path::Path};

pub type Features = BTreeMap<String, f32>;

/// One decision. A yes-or-no question is a choice between its features and none.
#[derive(Clone)]
pub struct Choice {
    /// Choices of one group are held out together.
    pub group: String,
    pub weight: f32,
    /// Each with whether it is a right one.
    pub candidates: Vec<(Features, bool)>,
}

#[derive(Clone, Default)]
pub struct Model(pub Features);

impl Choice {
    pub fn has_answer(&self) -> bool {
        self.candidates.iter().any(|(_, right)| *right)
    }
}

impl Model {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Ok(Self(toml::from_str(&fs::read_to_string(path)?)?))
    }

    pub fn write(&self, path: &Path, purpose: &str, command: &str) -> anyhow::Result<()> {
        let weights: String = self.0.iter().map(|(name, weight)| format!("{name} = {weight:.3}\n")).collect();
        Ok(fs::write(
            path,
            format!("# {purpose}\n# Written by `seenit-lab {command}`; see docs/measurements.md.\n{weights}"),
        )?)
    }

    pub fn score(&self, features: &Features) -> f32 {
        features.iter().filter_map(|(name, value)| Some(self.0.get(name)? * value)).sum()
    }

    /// The positions of the candidates, best first.
    pub fn order(&self, choice: &Choice) -> Vec<usize> {
        let mut scored: Vec<_> =
            choice.candidates.iter().map(|(features, _)| self.score(features)).enumerate().collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        scored.into_iter().map(|(position, _)| position).collect()
    }

    /// From 1, the place of the first right candidate.
    pub fn rank(&self, choice: &Choice) -> Option<usize> {
        self.order(choice).into_iter().position(|at| choice.candidates[at].1).map(|position| position + 1)
    }

    /// Maximises the softmax probability of the right candidates, less `stiffness` times the squared distance from
    /// these weights. Uses Adam on the whole batch, and so gives the same result each time.
    pub fn fitted<'a>(&self, choices: impl IntoIterator<Item = &'a Choice>, stiffness: f32) -> Self {
        self.fitted_within(choices, stiffness, |_| f32::MIN..=f32::MAX)
    }

    /// The same, with each weight kept within the range that `allowed` gives for its name.
    pub fn fitted_within<'a>(
        &self,
        choices: impl IntoIterator<Item = &'a Choice>,
        stiffness: f32,
        allowed: fn(&str) -> RangeInclusive<f32>,
    ) -> Self {
        const STEPS: i32 = 200;
        let choices: Vec<_> = choices.into_iter().filter(|choice| choice.has_answer()).collect();
        let seen = choices.iter().flat_map(|choice| &choice.candidates).flat_map(|(features, _)| features.keys());
        let names: Vec<&String> =
            seen.chain(self.0.keys()).collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        let index = |features: &Features| -> Vec<(usize, f32)> {
            features.iter().filter_map(|(name, value)| Some((names.binary_search(&name).ok()?, *value))).collect()
        };
        let rows: Vec<Vec<_>> = choices
            .iter()
            .map(|choice| choice.candidates.iter().map(|(features, _)| index(features)).collect())
            .collect();
        let prior: Vec<f32> = names.iter().map(|name| self.0.get(*name).copied().unwrap_or(0.0)).collect();
        let (mut weights, mut moments) = (prior.clone(), vec![(0.0f32, 0.0f32); names.len()]);
        for step in 1..=STEPS {
            let mut gradient: Vec<f32> =
                weights.iter().zip(&prior).map(|(weight, prior)| stiffness * (weight - prior)).collect();
            for (choice, rows) in choices.iter().zip(&rows) {
                let scores: Vec<f32> =
                    rows.iter().map(|row| row.iter().map(|&(at, value)| weights[at] * value).sum()).collect();
                let best = scores.iter().copied().fold(f32::MIN, f32::max);
                let odds: Vec<_> = scores
                    .iter()
                    .zip(&choice.candidates)
                    .map(|(score, (_, right))| ((score - best).exp() + 1e-30, *right))
                    .collect();
                let sum = |only_right: bool| {
                    odds.iter().filter(|(_, right)| *right || !only_right).map(|(odds, _)| odds).sum::<f32>()
                };
                let (all, right) = (sum(false), sum(true));
                for (row, (odds, is_right)) in rows.iter().zip(&odds) {
                    let excess = choice.weight * (odds / all - if *is_right { odds / right } else { 0.0 });
                    row.iter().for_each(|&(at, value)| gradient[at] += excess * value);
                }
            }
            let rate = 0.2 * (1.0 - step as f32 / STEPS as f32) + 0.002;
            for ((weight, (mean, square)), slope) in weights.iter_mut().zip(&mut moments).zip(gradient) {
                (*mean, *square) = (0.9 * *mean + 0.1 * slope, 0.99 * *square + 0.01 * slope * slope);
                *weight -=
                    rate * (*mean / (1.0 - 0.9f32.powi(step))) / ((*square / (1.0 - 0.99f32.powi(step))).sqrt() + 1e-6);
            }
            for (weight, range) in weights.iter_mut().zip(names.iter().map(|name| allowed(name))) {
                *weight = weight.clamp(*range.start(), *range.end());
            }
        }
        Self(names.into_iter().cloned().zip(weights).collect())
    }
}

/// Which of `folds` parts a group falls in, whatever the other groups are.
pub fn fold_of(group: &str, folds: usize) -> usize {
    usize::from(seenit_kb::id::digest(&[group])[0]) % folds
}

#[test]
fn fitting_learns_the_telling_feature_and_keeps_the_prior_elsewhere() {
    let features = |name: &str| Features::from([(name.to_owned(), 1.0)]);
    let choice = Choice {
        group: String::new(),
        weight: 1.0,
        candidates: vec![(features("noise"), false), (features("sign"), true)],
    };
    let model = Model(features("unseen")).fitted([&choice], 0.1);
    assert_eq!((model.rank(&choice), model.0["unseen"]), (Some(1), 1.0));
}
