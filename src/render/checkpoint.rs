//! Checkpoints: their list, what differs between two, and the Markdown form that harnesses use.

use serde::Serialize;
use serde_json::{Value, json};

use super::{clock::Clock, json::document, markup, text, verify};
use crate::{
    domain::{
        checkpoint::{Checkpoint, Phase, PhaseStatus},
        coverage::{self, Measures},
        verification::Delta,
    },
    review::snapshot::Snapshot,
};

const MOST_NAMED: usize = 10;

/// Each with a label. Empty if nothing differs.
pub fn changes(checkpoint: &Checkpoint, earlier: &Checkpoint) -> Vec<(String, String)> {
    let delta = checkpoint.delta_since(earlier);
    // Between two of ours, the delta says more than the details do.
    let describe = |phase: &Phase| match delta {
        Some(_) => phase.status.name().to_owned(),
        None => format!("{} ({})", phase.status.name(), phase.details),
    };
    let phases = checkpoint.changes_since(earlier).into_iter().filter_map(|(before, now)| {
        let (before, after) = (before.map_or("absent".to_owned(), describe), describe(now));
        (before != after).then(|| (now.name.clone(), format!("{before} → {after}")))
    });
    phases.chain(delta.iter().flat_map(delta_lines)).collect()
}

fn delta_lines(delta: &Delta) -> Vec<(String, String)> {
    let mut lines = Vec::new();
    if let [Some(before), Some(now)] = delta.test_count
        && before != now
    {
        lines.push(("tests run".to_owned(), format!("{before} → {now}")));
    }
    let measured = |measures: &Measures| {
        if measures.is_empty() { "not measured".to_owned() } else { coverage::describe(measures) }
    };
    let [before, now] = &delta.coverage;
    lines.extend(
        (before != now)
            .then(|| ("coverage".to_owned(), format!("{} → {}", measured(before), measured(now)))),
    );
    let lists = [
        ("test added", &delta.tests_added),
        ("test removed", &delta.tests_removed),
        ("new issue", &delta.new_issues),
        ("resolved", &delta.resolved_issues),
    ];
    for (label, all) in lists {
        let more = (all.len() > MOST_NAMED).then(|| format!("and {} more", all.len() - MOST_NAMED));
        lines.extend(
            all.iter().take(MOST_NAMED).cloned().chain(more).map(|text| (label.to_owned(), text)),
        );
    }
    lines
}

/// dawnwatch itself changes no worktree, so the person's own git does it.
pub fn restore_command(checkpoint: &Checkpoint, snapshot: &Snapshot) -> String {
    let root = snapshot.worktree.root.to_string_lossy();
    let root = shlex::try_quote(&root).unwrap_or_default();
    format!("cd {root} && dawnwatch checkpoints {} --patch | git apply", checkpoint.short_id())
}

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
    let mut lines = text::table(snapshot.checkpoints.iter().map(row));
    if lines.is_empty() {
        lines.push("No checkpoints on this branch yet. `dawnwatch verify` saves one.".to_owned());
    }
    let good = snapshot.verified.last_good().map(|good| restore_command(good, snapshot));
    lines.extend(text::section("To restore the last good one", good.into_iter().collect()));
    lines
}

pub(super) fn fields(checkpoint: &Checkpoint, earlier: Option<&Checkpoint>) -> Value {
    let mut fields = json!(checkpoint);
    fields["id"] = checkpoint.short_id().into();
    fields["source"] = if checkpoint.own.is_some() { "dawnwatch" } else { "harness" }.into();
    if let (Some(fields), Value::Object(own)) =
        (fields.as_object_mut(), verify::fields(checkpoint, earlier))
    {
        fields.extend(own);
    }
    fields
}

pub fn list_json(snapshot: &Snapshot) -> impl Serialize {
    let all = snapshot
        .checkpoints
        .iter()
        .map(|checkpoint| fields(checkpoint, snapshot.before(checkpoint)));
    let restore = snapshot.verified.last_good().map(|good| restore_command(good, snapshot));
    document(json!({ "checkpoints": all.collect::<Value>(), "restore": restore }))
}

pub fn json(checkpoint: &Checkpoint, earlier: Option<&Checkpoint>) -> impl Serialize {
    let mut fields = fields(checkpoint, earlier);
    let changes = earlier.map(|earlier| changes(checkpoint, earlier)).unwrap_or_default();
    fields["changes"] =
        changes.iter().map(|(label, text)| json!({ "label": label, "text": text })).collect();
    document(fields)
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
