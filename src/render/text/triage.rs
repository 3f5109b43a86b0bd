//! What the triage commands print.

use super::layout::{not_read_section, section, table};
use crate::{
    domain::{
        change::FileStatus,
        decision::comment::PlacedComment,
        findings::{finding::Finding, row::FindingRow},
        journal::entry::Entry,
        text::counted,
    },
    render::view::sent_review::{SentFinding, SentReview},
    render::{
        clock::Clock,
        markdown::Parcel,
        view::{entry, phrases},
    },
    review::snapshot::Snapshot,
};

pub fn recorded(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(entry::summary).map(|(label, text)| format!("{label} {text}")).collect()
}

pub fn is_before_merge(finding: &Finding, snapshot: &Snapshot) -> bool {
    snapshot.before_merge.iter().any(|other| other.id == finding.id)
}

pub fn findings(listed: &[&Finding], snapshot: &Snapshot) -> Vec<String> {
    // The place comes last, so that a long path moves no message aside.
    let cells = |name: String, found: &Finding, text: String| {
        let state = snapshot.history.decisions.state_name(found).to_owned();
        [name, found.severity.to_string(), state, found.rule.to_string(), text]
    };
    let lines_of = |row: FindingRow| {
        let count = row.members.len();
        let heading = (count > 1).then(|| cells(format!("({count})"), row.lead, row.headline()));
        let indent = if heading.is_some() { "  " } else { "" };
        let members = row.members.iter().map(|found| {
            let text = format!("{indent}{}  ({})", found.summary(), found.location);
            cells(found.id.to_string(), found, text)
        });
        heading.into_iter().chain(members).collect::<Vec<_>>()
    };
    let rows = |findings| table(FindingRow::all(findings).into_iter().flat_map(lines_of));
    let (later, now): (Vec<&Finding>, Vec<_>) =
        listed.iter().partition(|found| is_before_merge(found, snapshot));
    let tally = format!("{} of {}", listed.len(), counted(snapshot.decidable().count(), "finding"));
    [
        vec![tally],
        section("Findings", rows(now)),
        section("Before merge", rows(later)),
        not_read_section(&snapshot.not_read),
    ]
    .concat()
}

pub fn comments(placed: &[PlacedComment]) -> Vec<String> {
    if placed.is_empty() {
        return vec!["No line comments on this branch.".to_owned()];
    }
    table(placed.iter().map(|placed @ PlacedComment { comment, is_outdated, .. }| {
        let state = if *is_outdated { "outdated" } else { "" };
        vec![comment.id.clone(), placed.place(), state.to_owned(), comment.text.as_str().to_owned()]
    }))
}

/// "2 findings and 1 line comment"
pub fn contents(Parcel { findings, comments, .. }: &Parcel) -> String {
    match (counted(findings.len(), "finding"), counted(comments.len(), "line comment")) {
        _ if findings.is_empty() && comments.is_empty() => "your comment".to_owned(),
        (only, _) if comments.is_empty() => only,
        (_, only) if findings.is_empty() => only,
        (findings, comments) => format!("{findings} and {comments}"),
    }
}

/// `span` is what `Interval::read` gave.
pub fn since(
    time: jiff::Timestamp,
    span: &Snapshot,
    sent: Option<SentReview>,
    clock: &Clock,
) -> Vec<String> {
    let (change, time) = (&span.code.change, clock.full(time));
    let mut lines = vec![match change.files.len() {
        0 => format!("Nothing has changed since your review at {time}"),
        _ => format!("Since your review at {time}: {}", phrases::size(change)),
    }];
    if let Some(sent) = sent {
        lines.push(sent.headline());
        let line = |found: &SentFinding| {
            format!("  {:<7}  {}  {}", <&str>::from(found.state), found.id, found.message)
        };
        lines.extend(sent.findings.iter().map(line));
    }
    for file in &change.files {
        let (old, new) = match &file.status {
            FileStatus::Added => ("/dev/null".to_owned(), format!("b/{}", file.path)),
            FileStatus::Deleted => (format!("a/{}", file.path), "/dev/null".to_owned()),
            FileStatus::Modified => (format!("a/{}", file.path), format!("b/{}", file.path)),
            FileStatus::Renamed { from } => (format!("a/{from}"), format!("b/{}", file.path)),
        };
        lines.extend([String::new(), format!("--- {old}"), format!("+++ {new}")]);
        lines.extend(file.notes.iter().map(|note| format!("({note})")));
        for hunk in &file.hunks {
            lines.push(phrases::hunk_range(hunk));
            lines.extend(phrases::hunk_lines(hunk));
        }
    }
    lines.extend(not_read_section(&span.code.not_read));
    lines
}
