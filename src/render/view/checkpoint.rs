//! What differs between two checkpoints, and how to go back to one.

use crate::{
    domain::checks::{
        checkpoint::{Checkpoint, Phase},
        coverage::{self, Measures},
        observed::Delta,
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
