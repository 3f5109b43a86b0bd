//! What `verify`, `baseline` and `checkpoints` print.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    domain::{
        checks::{
            baseline::{BaselineMark, Issue, Known, Recorded},
            checkpoint::Checkpoint,
            coverage::Measures,
            observed::Delta,
            reliability::{K, Metric, Reliability, Tally, Target},
            verification::{CheckCommand, StepResult},
        },
        digest::Digest,
        findings::finding::Finding,
        not_read::NotRead,
        path::RepoPath,
    },
    render::view::{
        checkpoint::{changes, restore_command},
        finding::FindingView,
    },
    review::snapshot::Snapshot,
};

#[derive(Serialize)]
struct Run<'a> {
    overall: &'static str,
    id: String,
    name: &'a str,
    time: Timestamp,
    phases: Vec<Phase<'a>>,
    phase: Option<&'a str>,
    trigger: &'a str,
    base: Option<&'a str>,
    content: Digest,
    baseline: Option<&'a str>,
    coverage: Option<&'a Measures>,
    tree_changed: bool,
    changed_files: &'a [String],
    doubts: &'a [String],
    repeat: Option<Repeat<'a>>,
    delta: Option<Delta>,
}

#[derive(Serialize)]
struct Phase<'a> {
    #[serde(flatten)]
    result: &'a StepResult,
    commands: Vec<Command<'a>>,
}

#[derive(Serialize)]
struct Command<'a> {
    command: &'a str,
    source: &'a str,
}

impl<'a> Run<'a> {
    fn of(checkpoint: &'a Checkpoint, earlier: Option<&Checkpoint>) -> Option<Self> {
        let run = checkpoint.run()?;
        let phase = |result: &'a StepResult| {
            let own = run.commands.iter().filter(|check| check.phase == result.name);
            let commands =
                own.map(|CheckCommand { command, source, .. }| Command { command, source });
            Phase { result, commands: commands.collect() }
        };
        Some(Self {
            overall: run.overall(),
            id: checkpoint.short_id(),
            name: &run.name,
            time: checkpoint.time,
            phases: run.phases.iter().map(phase).collect(),
            phase: run.stage.as_deref(),
            trigger: &run.trigger,
            base: run.binding.base.as_deref(),
            content: run.content,
            baseline: run.baseline.as_deref(),
            coverage: Some(&run.coverage).filter(|measures| !measures.is_empty()),
            tree_changed: !run.tree_changed.is_empty(),
            changed_files: &run.tree_changed,
            doubts: &run.doubts,
            repeat: run.reliability.as_ref().map(Repeat::of),
            delta: earlier.and_then(|earlier| checkpoint.delta_since(earlier)),
        })
    }
}

#[derive(Serialize)]
struct Repeat<'a> {
    runs: u32,
    too_few_runs: bool,
    phases: Vec<Rate<'a>>,
    flaky: Vec<Flaky<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tests: Option<Vec<Figures<'a>>>,
}

#[derive(Serialize)]
struct Rate<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    target: Option<Target>,
    met: Option<bool>,
}

#[derive(Serialize)]
struct Flaky<'a> {
    #[serde(flatten)]
    figures: Figures<'a>,
    output: &'a str,
}

#[derive(Serialize)]
struct Figures<'a> {
    name: &'a str,
    #[serde(flatten)]
    tally: Tally,
    #[serde(flatten)]
    metrics: BTreeMap<&'static str, Option<f64>>,
}

fn figures(name: &str, tally: Tally) -> Figures<'_> {
    Figures { name, tally, metrics: Metric::ALL.map(|one| (one.name(), one.of(tally))).into() }
}

impl<'a> Repeat<'a> {
    fn of(Reliability { runs, rates, flaky }: &'a Reliability) -> Self {
        let phases = rates
            .iter()
            .map(|rate| Rate {
                figures: figures(&rate.name, rate.tally),
                target: rate.target,
                met: rate.meets_target(),
            })
            .collect();
        let flaky = flaky
            .iter()
            .map(|test| Flaky { figures: figures(&test.name, test.tally), output: &test.output })
            .collect();
        Self { runs: *runs, too_few_runs: *runs < K, phases, flaky, tests: None }
    }
}

#[derive(Serialize)]
struct Verify<'a> {
    still_open: Vec<FindingView<'a>>,
    #[serde(flatten)]
    run: Option<Run<'a>>,
    uncovered: Vec<Uncovered<'a>>,
    not_read: &'a [NotRead],
}

/// The added lines that no test reached.
#[derive(Serialize)]
struct Uncovered<'a> {
    file: &'a RepoPath,
    lines: &'a [u32],
}

/// `tests` has each test's record over the runs.
pub fn verify<'a>(
    checkpoint: &'a Checkpoint,
    snapshot: &'a Snapshot,
    tests: Vec<(&'a str, Tally)>,
    not_read: &'a [NotRead],
    still_open: &'a [Finding],
) -> impl Serialize {
    let mut run = Run::of(checkpoint, snapshot.verified.checkpoints.last());
    if let Some(repeat) = run.as_mut().and_then(|run| run.repeat.as_mut()) {
        repeat.tests = Some(tests.into_iter().map(|(name, tally)| figures(name, tally)).collect());
    }
    let uncovered = snapshot.code.change.files.iter().filter_map(|file| {
        let lines = checkpoint.observed()?.uncovered.get(&file.digest)?;
        Some(Uncovered { file: &file.path, lines })
    });
    Verify {
        run,
        uncovered: uncovered.collect(),
        not_read,
        still_open: FindingView::all(still_open),
    }
}

#[derive(Serialize)]
pub(super) struct CheckpointJson<'a>(BySource<'a>);

#[derive(Serialize)]
#[serde(tag = "source", rename_all = "lowercase")]
enum BySource<'a> {
    Dawnwatch {
        file: &'a str,
        deleted: bool,
        #[serde(flatten)]
        run: Box<Run<'a>>,
    },
    Harness {
        id: String,
        #[serde(flatten)]
        checkpoint: &'a Checkpoint,
    },
}

impl<'a> CheckpointJson<'a> {
    pub(super) fn of(checkpoint: &'a Checkpoint, earlier: Option<&Checkpoint>) -> Self {
        let (file, deleted) = (&checkpoint.file, checkpoint.deleted);
        Self(match Run::of(checkpoint, earlier) {
            Some(run) => BySource::Dawnwatch { file, deleted, run: run.into() },
            None => BySource::Harness { id: checkpoint.short_id(), checkpoint },
        })
    }
}

#[derive(Serialize)]
struct Checkpoints<'a> {
    checkpoints: Vec<CheckpointJson<'a>>,
    restore: Option<String>,
}

pub fn checkpoints(snapshot: &Snapshot) -> impl Serialize {
    let all = snapshot.checkpoints.iter().map(|one| CheckpointJson::of(one, snapshot.before(one)));
    let restore = snapshot.verified.last_good().map(|good| restore_command(good, snapshot));
    Checkpoints { checkpoints: all.collect(), restore }
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    checkpoint: CheckpointJson<'a>,
    changes: Vec<Difference>,
}

pub fn checkpoint(checkpoint: &Checkpoint, earlier: Option<&Checkpoint>) -> impl Serialize {
    let changes = earlier.map(|earlier| changes(checkpoint, earlier)).unwrap_or_default();
    let changes = changes.into_iter().map(|(label, text)| Difference { label, text }).collect();
    Compared { checkpoint: CheckpointJson::of(checkpoint, earlier), changes }
}

#[derive(Serialize)]
struct Difference {
    label: String,
    text: String,
}

#[derive(Serialize)]
pub struct DryRun<'a> {
    pub commands: &'a [CheckCommand],
    pub not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct Baseline<'a> {
    commit: &'a str,
    in_place: bool,
    phases: &'a [Recorded],
    issues: &'a [Issue],
}

pub fn baseline<'a>(mark: &'a BaselineMark, Known { issues }: &'a Known) -> impl Serialize {
    Baseline { commit: &mark.commit, in_place: mark.in_place, phases: &mark.phases, issues }
}
