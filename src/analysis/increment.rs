//! Whether an increment holds only what was asked for, and whether `since` left anything out.

use super::trace;
use crate::domain::{
    change::{Change, FileChange},
    findings::{finding::Finding, rule::Rule},
    location::Location,
    reviews::grade::Reason,
    spec::trace::{Tracing, Tracings},
};

pub fn untraced(change: &Change, tracings: &Tracings) -> Vec<Reason> {
    let reason = |finding: Finding| {
        Reason::new(format!("only: untraced hunk {}", finding.location), finding)
    };
    trace::untraced_findings(change, tracings).into_iter().map(reason).collect()
}

/// Those of the whole change's `findings` that reword or remove something in a file of this increment.
pub fn spec_edits(change: &Change, findings: &[Finding]) -> Vec<Reason> {
    let is_own = |finding: &&Finding| {
        finding.rule == Rule::SpecEdited
            && change.files.iter().any(|file| *file.path == *finding.location.file)
    };
    let reason = |finding: &Finding| {
        Reason::new(format!("only: spec edited {}", finding.location), finding.clone())
    };
    findings.iter().filter(is_own).map(reason).collect()
}

/// Ticking a box in the spec is no work.
fn is_work(file: &FileChange, tracings: &Tracings) -> bool {
    file.hunks.is_empty() || file.hunks.iter().any(|hunk| *tracings.of(hunk.id) != Tracing::Exempt)
}

pub fn empty(
    change: &Change,
    tracings: &Tracings,
    note: &str,
    target: &str,
    since: &str,
) -> Option<Reason> {
    if change.files.iter().any(|file| is_work(file, tracings)) {
        return None;
    }
    let finding = Finding::new(
        Rule::IncrementEmpty,
        Location::new(note, 1),
        format!("{target}\n{since}"),
        format!("{target}: nothing outside the spec changed since {since}"),
        "Set `since` to where the work on this requirement began.",
    );
    Some(Reason::new(format!("does: empty increment since {since}"), finding))
}

/// One reason for each file that changed after the grading of `last` and before `since`.
pub fn ungraded(gap: &Change, tracings: &Tracings, last: &str, since: &str) -> Vec<Reason> {
    let reason = |file: &FileChange| {
        let first = file.hunks.first();
        let location = file.path.at(first.map_or(1, |hunk| hunk.first_changed_line()));
        let summary = format!("only: ungraded change {location}");
        let message = format!(
            "{} changed ({}) between the grading of {last} and {since}, so in no increment",
            file.path, file.size
        );
        let fix = "Set `since` to `last`, so that the increment takes it in.";
        let finding = Finding::new(Rule::UngradedChange, location, file.digest, message, fix);
        Reason::new(summary, Finding { hunk: first.map(|hunk| hunk.id), ..finding })
    };
    gap.files.iter().filter(|file| is_work(file, tracings)).map(|file| reason(file)).collect()
}
