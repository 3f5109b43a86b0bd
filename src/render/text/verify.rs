//! A run of the checks, its plan and a baseline, as text.

use super::layout::{not_read_section, section, table};
use crate::{
    domain::{
        checks::{
            baseline::BaselineMark,
            checkpoint::Checkpoint,
            coverage::Percent,
            phase_status::PhaseStatus,
            reliability::{FlakyTest, Metric, Rate, Reliability, Tally},
            verification::{Step, StepResult, Verification},
        },
        findings::finding::Finding,
        not_read::NotRead,
        text::one_line,
    },
    render::view::{checkpoint, phrases},
    review::code::commands::Plan,
};

const NO_BASELINE: &str = "There is no baseline, so every failure counts. If the base fails too, \
    run `dawnwatch baseline` and check again. For tests, `--prove` finds that out by itself.";

/// A phase, a command and its source, for each command and each phase that has none.
pub fn plan_rows(plan: &Plan) -> Vec<[String; 3]> {
    let rows = |step: Step| {
        let mut rows: Vec<_> = plan
            .of_step(step)
            .map(|check| [step.to_string(), check.command.clone(), check.source.clone()])
            .collect();
        rows.extend(
            rows.is_empty().then(|| [step.to_string(), "(none)".to_owned(), "skipped".to_owned()]),
        );
        rows
    };
    Step::COMMANDS.into_iter().flat_map(rows).collect()
}

pub fn plan(plan: &Plan) -> Vec<String> {
    table(plan_rows(plan).into_iter().map(|row| row.map(|cell| one_line(&cell, 200))))
}

pub fn duration(milliseconds: u64) -> String {
    match milliseconds {
        0 => String::new(),
        1..60_000 => format!("{:.1} s", milliseconds as f64 / 1000.0),
        _ => format!("{} min", milliseconds / 60_000),
    }
}

fn phase_row(result: &StepResult) -> Vec<String> {
    let status = format!("{} {}", phrases::phase_mark(result.status), result.status.name());
    vec![result.name.to_string(), status, duration(result.milliseconds), result.details.clone()]
}

pub fn lines(
    checkpoint: &Checkpoint,
    earlier: Option<&Checkpoint>,
    not_read: &[NotRead],
    still_open: &[Finding],
) -> Vec<String> {
    let Some(run) = checkpoint.run() else { return Vec::new() };
    let mut lines = table(run.phases.iter().map(phase_row));
    for result in run.phases.iter().filter(|result| result.status != PhaseStatus::Pass) {
        let output = result.output.first().map(|path| format!("Whole output: {path}"));
        lines.extend(section(
            result.name.name(),
            result.excerpt.lines().map(str::to_owned).chain(output),
        ));
    }
    if let Some(reliability) = &run.reliability {
        lines.extend(section(&format!("Over {} runs", reliability.runs), rates(reliability)));
        let flaky = reliability.flaky.iter().flat_map(|test| {
            [flaky_line(test)]
                .into_iter()
                .chain(test.output.lines().map(|line| format!("  {line}")))
        });
        lines.extend(section("Flaky tests", flaky));
    }
    if let Some(earlier) = earlier {
        let changes = checkpoint::changes(checkpoint, earlier).into_iter().map(<[_; 2]>::from);
        lines.extend(section(&format!("Since “{}”", earlier.name), table(changes)));
    }
    lines.extend(not_read_section(not_read));
    let earlier = still_open.iter().flat_map(|found| {
        [format!("{}  {}", found.id, found.message), format!("  {}", found.suggested_fix)]
    });
    lines.extend(section("Still open from an earlier run", earlier));
    lines.push(String::new());
    lines.extend(remarks(run));
    lines.push(format!(
        "{}  checkpoint “{}” ({})",
        run.overall(),
        checkpoint.name,
        checkpoint.short_id()
    ));
    lines
}

/// What bears on the result and belongs to no phase.
pub fn remarks(run: &Verification) -> Vec<String> {
    let could_be_old =
        |result: &StepResult| result.name.subject().is_some() && result.status == PhaseStatus::Fail;
    let baseline = match &run.baseline {
        Some(commit) => {
            Some(format!("Only what is new against the baseline of {commit:.7} fails."))
        }
        None => run.phases.iter().any(could_be_old).then(|| NO_BASELINE.to_owned()),
    };
    let changed = (!run.tree_changed.is_empty() && !run.is_disturbed()).then(|| {
        format!(
            "The tree changed during the run, though in no source or tracked file: {}.",
            one_line(&run.tree_changed.join(", "), 120)
        )
    });
    baseline
        .into_iter()
        .chain(changed)
        .chain(run.doubts.iter().map(|why| format!("Not READY: {why}.")))
        .collect()
}

fn figure(metric: Metric, tally: Tally) -> String {
    metric
        .of(tally)
        .map_or("too few runs".to_owned(), |chance| Percent::of_chance(chance).to_string())
}

pub fn rates(reliability: &Reliability) -> Vec<String> {
    let header = ["", "passed"].into_iter().chain(Metric::ALL.map(Metric::name)).chain(["target"]);
    let row = |rate: &Rate| {
        let target = rate.target.map(|target| {
            let mark = rate.meets_target().map_or("?", |is_met| if is_met { "✔" } else { "✖" });
            format!("{mark} {} {}", target.metric.name(), target.least)
        });
        let lead = [rate.name.clone(), format!("{}/{}", rate.tally.passes, rate.tally.runs)];
        lead.into_iter()
            .chain(Metric::ALL.map(|metric| figure(metric, rate.tally)))
            .chain(target)
            .collect()
    };
    table(
        [header.map(str::to_owned).collect::<Vec<_>>()]
            .into_iter()
            .chain(reliability.rates.iter().map(row)),
    )
}

pub fn flaky_line(FlakyTest { name, tally, .. }: &FlakyTest) -> String {
    let figures = Metric::ALL.map(|metric| format!("{} {}", metric.name(), figure(metric, *tally)));
    format!("{name}: {} of {} passed; {}", tally.passes, tally.runs, figures.join(", "))
}

pub fn baseline(mark: &BaselineMark) -> Vec<String> {
    let place = if mark.in_place { "in place" } else { "in an exported copy" };
    let mut lines =
        table(mark.phases.iter().map(|phase| vec![phase.name.to_string(), phase.details.clone()]));
    lines.push(format!(
        "Baseline of {:.7} recorded, {place}. From now on only what is new fails.",
        mark.commit
    ));
    lines
}
