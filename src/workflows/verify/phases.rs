//! The phases that run commands, in their order.

use std::{num::NonZeroU32, time::Instant};

use super::{
    drift,
    running::{self, Progress, Runner},
};
use crate::{
    analysis::checks::{
        outcome::{last_lines, listed},
        repeat::Round,
    },
    domain::{
        checks::{
            phase_status::PhaseStatus,
            run::{Ending, OwnRun},
            verification::{Step, StepResult},
        },
        error::Result,
        text::{clipped, counted},
    },
    review::{code::commands::Plan, snapshot::Snapshot},
    system::{
        git::trees::{Capture, Trees},
        state::Store,
    },
};

/// Regenerates, and returns the tree that the other phases then check.
pub fn sync(
    runner: &mut Runner,
    plan: &Plan,
    trees: &Trees,
    snapshot: &Snapshot,
    delivered: &Capture,
) -> Result<(StepResult, Capture)> {
    let result = |status, details: &str| StepResult::new(Step::ContractSync, status, details);
    let Some(generator) = plan.of_step(Step::ContractSync).next() else {
        return Ok((
            result(PhaseStatus::Skipped, "no code generator is configured"),
            delivered.clone(),
        ));
    };
    let began = Instant::now();
    let run = runner.run(generator)?;
    let milliseconds = began.elapsed().as_millis() as u64;
    let synced = snapshot.capture(trees)?;
    let stale = drift::differing(trees, delivered, &synced)?;
    let failed = |details: &str| StepResult {
        excerpt: last_lines(&run.output),
        ..result(PhaseStatus::Fail, details)
    };
    let ended = match run.ending {
        Ending::Exited(0) if stale.is_empty() => {
            result(PhaseStatus::Pass, "generated code is up to date")
        }
        Ending::Exited(0) => {
            let (count, names) =
                (counted(stale.len(), "generated file"), clipped(&stale.join(", "), 80));
            StepResult {
                excerpt: listed(&stale),
                ..result(
                    PhaseStatus::Warn,
                    &format!("{count} out of date, and now regenerated: {names}"),
                )
            }
        }
        Ending::Exited(code) => failed(&format!("exit status {code}")),
        Ending::TimedOut => failed("ran out of time"),
        Ending::Killed | Ending::Cancelled => failed("was killed"),
    };
    let ended = StepResult { milliseconds, output: vec![keep(trees.state, &run)?], ..ended };
    (runner.tell)(Progress::Ended(ended.clone()));
    Ok((ended, synced))
}

pub fn rounds(
    runner: &mut Runner,
    plan: &Plan,
    store: &Store,
    snapshot: &Snapshot,
    repeat: NonZeroU32,
) -> Result<Vec<Round>> {
    let known = snapshot.verified.baseline.as_ref().map_or(&[][..], |baseline| &baseline.issues);
    if repeat.get() > 1 {
        // Go would replay its first result.
        runner.variables.push(running::extended("GOFLAGS", "-count=1"));
    }
    let mut rounds = Vec::new();
    for number in 1..=repeat.get() {
        (runner.tell)(Progress::Round(number, repeat.get()));
        let mut round = Round::new();
        for (step, subject) in
            Step::COMMANDS.into_iter().filter_map(|step| Some((step, step.subject()?)))
        {
            let Some((mut shown, milliseconds)) = runner.phase(subject, plan.of_step(step))? else {
                continue;
            };
            let output = shown.runs.iter().map(|run| keep(store, run)).collect::<Result<_>>()?;
            let result = StepResult {
                output,
                milliseconds,
                ..shown.judge(known, runner.checks.coverage_floor())
            };
            (runner.tell)(Progress::Ended(result.clone()));
            let stops = step == Step::Build && result.status.is_failure();
            // The output is in the store, and many runs of it would fill the memory.
            if number > 1 && shown.failed_tests().next().is_none() {
                shown.runs.clear();
            }
            round.push((shown, result));
            if stops {
                break;
            }
        }
        rounds.push(round);
    }
    Ok(rounds)
}

fn keep(store: &Store, run: &OwnRun) -> Result<String> {
    store.keep_output(format!("$ {}\n{}\n", run.command, run.output).as_bytes(), "txt")
}
