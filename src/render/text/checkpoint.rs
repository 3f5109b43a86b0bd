//! Checkpoints: their list, and the Markdown form that harnesses use.

use super::{
    layout::{section, table},
    verify,
};
use crate::{
    domain::checks::{
        checkpoint::{Checkpoint, Phase},
        phase_status::PhaseStatus,
    },
    render::{
        clock::Clock,
        style::markup,
        view::checkpoint::{changes, restore_command},
    },
    review::snapshot::Snapshot,
};

pub fn list(snapshot: &Snapshot, clock: &Clock) -> Vec<String> {
    let row = |checkpoint: &Checkpoint| {
        let result = checkpoint.run().map_or("harness", |run| run.overall());
        let is_current =
            checkpoint.run().is_some_and(|run| snapshot.code.is_bound_by(&run.binding));
        let current = if is_current { " (the present content)" } else { "" };
        vec![
            checkpoint.short_id(),
            clock.full(checkpoint.time),
            checkpoint.name.clone(),
            result.to_owned(),
            checkpoint.summary() + current,
        ]
    };
    let mut lines = table(snapshot.checkpoints.iter().map(row));
    if lines.is_empty() {
        lines.push("No checkpoints on this branch yet. `dawnwatch verify` saves one.".to_owned());
    }
    let good = snapshot.verified.last_good().map(|good| restore_command(good, snapshot));
    lines.extend(section("To restore the last good one", good));
    lines
}

pub fn markdown(checkpoint: &Checkpoint, earlier: Option<&Checkpoint>) -> String {
    let mut lines = vec![format!("# Checkpoint: {}\n", markup::plain(&checkpoint.name))];
    let stage = checkpoint.run().and_then(|run| run.stage.clone());
    let facts = [
        ("Timestamp", Some(format!("{:.0}", checkpoint.time))),
        ("Phase", stage),
        ("Trigger", checkpoint.trigger.clone()),
    ];
    lines.extend(
        facts
            .into_iter()
            .filter_map(|(name, value)| Some(format!("**{name}**: {}", markup::plain(&value?)))),
    );
    lines.push(
        "\n## Verification Results\n\n| Phase | Status | Details |\n|---|---|---|".to_owned(),
    );
    lines.extend(checkpoint.phases.iter().map(|Phase { name, status, details }| {
        format!("| {} | {} | {} |", title(name), mark(*status), markup::plain(details))
    }));
    if let Some(run) = checkpoint.run() {
        lines.push(format!("\n**Overall: {}**", run.overall()));
        lines.extend(
            verify::remarks(run).iter().map(|remark| format!("\n{}", markup::plain(remark))),
        );
        if let Some(reliability) = &run.reliability {
            let rows = verify::rates(reliability)
                .into_iter()
                .chain(reliability.flaky.iter().map(verify::flaky_line));
            lines.push(format!(
                "\n## Reliability\n\n{}",
                markup::fenced(&rows.collect::<Vec<_>>().join("\n"))
            ));
        }
    }
    if let Some(earlier) = earlier {
        lines.push(format!(
            "\n## Delta from Previous Checkpoint\n\nAgainst {}:\n",
            markup::plain(&earlier.name)
        ));
        let changes = changes(checkpoint, earlier);
        lines.extend(changes.is_empty().then(|| "- Nothing differs.".to_owned()));
        lines.extend(
            changes
                .iter()
                .map(|(label, text)| format!("- {}", markup::plain(&format!("{label}: {text}")))),
        );
    }
    lines.join("\n") + "\n"
}

fn title(phase: &str) -> String {
    let titles = [
        ("contract_sync", "Contract Sync"),
        ("build", "Build"),
        ("types", "Type Check"),
        ("lint", "Lint"),
        ("tests", "Tests"),
        ("security", "Security"),
        ("diff_review", "Diff Review"),
    ];
    titles
        .into_iter()
        .find(|(name, _)| *name == phase)
        .map_or_else(|| markup::plain(phase), |(_, title)| title.to_owned())
}

fn mark(status: PhaseStatus) -> &'static str {
    match status {
        PhaseStatus::Pass => "✅",
        PhaseStatus::Warn => "⚠️",
        PhaseStatus::Fail => "❌",
        PhaseStatus::Vacuous => "❌ vacuous",
        PhaseStatus::Skipped => "⏭️ skipped",
        PhaseStatus::Unknown => "?",
    }
}
