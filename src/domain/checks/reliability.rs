//! What repeated runs say of the next one: pass@k and pass^k.

use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::coverage::Percent;

/// The `k` of the figures beyond pass@1.
pub const K: u32 = 3;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub runs: u32,
    pub passes: u32,
}

impl Tally {
    pub fn add(&mut self, passed: bool) {
        self.runs += 1;
        self.passes += u32::from(passed);
    }

    pub fn is_flaky(self) -> bool {
        (1..self.runs).contains(&self.passes)
    }

    /// The chance that at least one of `k` runs passes. `None` with fewer than `k` runs.
    pub fn pass_at(self, k: u32) -> Option<f64> {
        self.all_among(self.runs.saturating_sub(self.passes), k).map(|all_fail| 1.0 - all_fail)
    }

    /// The chance that all of `k` runs pass. `None` with fewer than `k` runs.
    pub fn pass_all(self, k: u32) -> Option<f64> {
        self.all_among(self.passes, k)
    }

    /// C(some, k) / C(runs, k), as a product that cannot overflow.
    fn all_among(self, some: u32, k: u32) -> Option<f64> {
        let share = |drawn| f64::from(some.saturating_sub(drawn)) / f64::from(self.runs - drawn);
        (k <= self.runs).then(|| (0..k).map(share).product())
    }
}

impl FromIterator<bool> for Tally {
    fn from_iter<T: IntoIterator<Item = bool>>(results: T) -> Self {
        let mut tally = Self::default();
        results.into_iter().for_each(|passed| tally.add(passed));
        tally
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr)]
pub enum Metric {
    #[serde(rename = "pass@1")]
    #[strum(serialize = "pass@1")]
    Once,
    #[serde(rename = "pass@3")]
    #[strum(serialize = "pass@3")]
    AnyOfK,
    #[serde(rename = "pass^3")]
    #[strum(serialize = "pass^3")]
    AllOfK,
}

impl Metric {
    pub const ALL: [Self; 3] = [Self::Once, Self::AnyOfK, Self::AllOfK];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn of(self, tally: Tally) -> Option<f64> {
        match self {
            Self::Once => tally.pass_at(1),
            Self::AnyOfK => tally.pass_at(K),
            Self::AllOfK => tally.pass_all(K),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub metric: Metric,
    pub least: Percent,
}

/// One phase's record over the runs, or that of the whole.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    pub target: Option<Target>,
}

impl Rate {
    /// `None` with no target, or too few runs to tell.
    pub fn meets_target(&self) -> Option<bool> {
        let Target { metric, least } = self.target?;
        Some(Percent::of_chance(metric.of(self.tally)?) >= least)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FlakyTest {
    pub name: String,
    #[serde(flatten)]
    pub tally: Tally,
    /// From one run in which it failed.
    pub output: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reliability {
    pub runs: u32,
    /// The phases in order, then `overall`.
    pub rates: Vec<Rate>,
    pub flaky: Vec<FlakyTest>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_are_those_of_drawing_three_of_the_runs() {
        for runs in 3..=7_u32 {
            for passes in 0..=runs {
                let draws: Vec<u32> =
                    (0_u32..1 << runs).filter(|set| set.count_ones() == K).collect();
                let passed = |set: &u32| (set & ((1 << passes) - 1)).count_ones();
                let share = |least| {
                    draws.iter().filter(|set| passed(set) >= least).count() as f64
                        / draws.len() as f64
                };
                let tally = Tally { runs, passes };
                assert!((tally.pass_at(K).unwrap() - share(1)).abs() < 1e-12, "{tally:?}");
                assert!((tally.pass_all(K).unwrap() - share(K)).abs() < 1e-12, "{tally:?}");
            }
        }
    }

    #[test]
    fn too_few_runs_give_no_figure_and_a_target_is_met_exactly() {
        let rate = |runs, passes, metric| Rate {
            name: String::new(),
            tally: Tally { runs, passes },
            target: Some(Target { metric, least: Percent::whole(80) }),
        };
        assert_eq!(rate(2, 2, Metric::AnyOfK).meets_target(), None);
        assert_eq!(rate(5, 4, Metric::Once).meets_target(), Some(true));
        assert_eq!(rate(4, 3, Metric::Once).meets_target(), Some(false));
    }
}
