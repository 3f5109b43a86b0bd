//! Several runs of the same checks, folded into one result for each phase and a rate for each test.

use std::collections::{BTreeMap, BTreeSet};

use super::outcome::Shown;
use crate::domain::checks::{
    phase_status::PhaseStatus,
    reliability::{FlakyTest, Rate, Reliability, Tally, Target},
    verification::{Step, StepResult},
};

pub const OVERALL: &str = "overall";

/// The phases that ran in one round. A failed build leaves the rest out.
pub type Round = Vec<(Shown, StepResult)>;

/// `scanned` are the results of our own rules, which are the same in every run.
pub fn reliability(
    rounds: &[Round],
    scanned: &[StepResult],
    target: impl Fn(&str) -> Option<Target>,
) -> Reliability {
    let is_good = |result: &StepResult| !result.status.is_failure();
    let mut tallies: BTreeMap<Step, Tally> = BTreeMap::new();
    let all = |round: &'_ Round| -> Vec<(Step, bool)> {
        let ran = round.iter().map(|(_, result)| result).chain(scanned);
        ran.filter(|result| result.status != PhaseStatus::Skipped)
            .map(|result| (result.name, is_good(result)))
            .collect()
    };
    rounds
        .iter()
        .flat_map(all)
        .for_each(|(step, passed)| tallies.entry(step).or_default().add(passed));
    let overall = rounds.iter().map(|round| all(round).iter().all(|(_, passed)| *passed)).collect();
    let named =
        tallies.into_iter().map(|(step, tally)| (step.name(), tally)).chain([(OVERALL, overall)]);
    Reliability {
        runs: rounds.len() as u32,
        rates: named
            .map(|(name, tally)| Rate { name: name.to_owned(), tally, target: target(name) })
            .collect(),
        flaky: flaky(rounds),
    }
}

fn test_runs(rounds: &[Round]) -> impl Iterator<Item = &Shown> {
    rounds.iter().flatten().filter(|(_, result)| result.name == Step::Tests).map(|(shown, _)| shown)
}

/// The record of each test that any round named.
pub fn tests(rounds: &[Round]) -> Vec<(&str, Tally)> {
    let runs: Vec<(&Shown, BTreeSet<&str>)> =
        test_runs(rounds).map(|shown| (shown, shown.failed_tests().collect())).collect();
    let named = runs.iter().flat_map(|(shown, failed)| {
        shown.passed.iter().map(String::as_str).chain(failed.iter().copied())
    });
    let record = |name: &str| -> Tally {
        let passed = |(shown, failed): &(&Shown, BTreeSet<&str>)| match () {
            () if failed.contains(name) => Some(false),
            () if shown.passed.contains(name) => Some(true),
            // A runner that names no passing test has passed those that it does not name.
            () => (shown.passed.is_empty() && shown.breakdown.is_none() && shown.vacuity.is_none())
                .then_some(true),
        };
        runs.iter().filter_map(passed).collect()
    };
    named.collect::<BTreeSet<_>>().into_iter().map(|name| (name, record(name))).collect()
}

fn flaky(rounds: &[Round]) -> Vec<FlakyTest> {
    let test = |(name, tally): (&str, Tally)| {
        let output = test_runs(rounds).find_map(|shown| shown.failure_of(name)).unwrap_or_default();
        FlakyTest { name: name.to_owned(), tally, output }
    };
    tests(rounds).into_iter().filter(|(_, tally)| tally.is_flaky()).map(test).collect()
}

/// A phase that failed now and then passes with a warning if it meets its target.
pub fn fold(step: Step, rounds: &[Round], rate: Option<&Rate>) -> Option<StepResult> {
    let results: Vec<_> = rounds
        .iter()
        .flatten()
        .map(|(_, result)| result)
        .filter(|result| result.name == step)
        .collect();
    let mut folded =
        (*results.iter().find(|result| result.status.is_failure()).or(results.last())?).clone();
    folded.output = results.iter().flat_map(|result| result.output.clone()).collect();
    folded.milliseconds = results.iter().map(|result| result.milliseconds).sum();
    let Some(rate @ Rate { tally: Tally { runs: runs @ 2.., passes }, .. }) = rate else {
        return Some(folded);
    };
    let which = if rate.tally.is_flaky() { "; one that failed" } else { "" };
    folded.details = format!("{passes} of {runs} runs passed{which}: {}", folded.details);
    if rate.tally.is_flaky() && rate.meets_target() == Some(true) {
        folded.status = PhaseStatus::Warn;
    }
    Some(folded)
}
