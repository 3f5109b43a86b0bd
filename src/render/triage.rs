//! What the triage commands print.

use serde::Serialize;
use serde_json::{Value, json};

use super::{clock::Clock, entry, json, markdown::Parcel, text};
use crate::{
    domain::{
        change::{FileChange, FileStatus, Hunk},
        decision::comment::PlacedComment,
        finding::Finding,
        journal::Entry,
        text::counted,
    },
    review::snapshot::Snapshot,
};

pub fn recorded(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(entry::summary).map(|(label, text)| format!("{label} {text}")).collect()
}

pub fn recorded_json(entries: &[Entry]) -> impl Serialize {
    json::document(json!({ "entry": entries.last(), "entries": entries }))
}

fn is_before_merge(finding: &Finding, snapshot: &Snapshot) -> bool {
    snapshot.before_merge.iter().any(|other| other.id == finding.id)
}

pub fn findings(listed: &[&Finding], snapshot: &Snapshot) -> Vec<String> {
    let row = |found: &Finding| {
        vec![
            found.id.to_string(),
            found.severity.to_string(),
            snapshot.history.decisions.standing(found).to_owned(),
            found.rule.to_string(),
            found.location.to_string(),
            found.message.clone(),
        ]
    };
    let (later, now): (Vec<&Finding>, Vec<_>) =
        listed.iter().partition(|found| is_before_merge(found, snapshot));
    let tally = format!("{} of {}", listed.len(), counted(snapshot.decidable().count(), "finding"));
    [
        vec![tally],
        text::section("Findings", text::table(now.into_iter().map(row))),
        text::section("Before merge", text::table(later.into_iter().map(row))),
        text::not_read(&snapshot.not_read),
    ]
    .concat()
}

pub fn findings_json(listed: &[&Finding], snapshot: &Snapshot) -> impl Serialize {
    let finding = |found: &&Finding| {
        let mut fields = json::finding(found);
        fields["before_merge"] = is_before_merge(found, snapshot).into();
        fields["sent_back"] = snapshot.history.decisions.sent_back(found).is_some().into();
        fields
    };
    let findings: Value = listed.iter().map(finding).collect();
    json::document(json!({ "findings": findings, "not_read": snapshot.not_read }))
}

pub fn comments(placed: &[PlacedComment]) -> Vec<String> {
    if placed.is_empty() {
        return vec!["No line comments on this branch.".to_owned()];
    }
    text::table(placed.iter().map(|PlacedComment { comment, at, is_outdated }| {
        let state = if *is_outdated { "outdated" } else { "" };
        vec![comment.id.clone(), at.to_string(), state.to_owned(), comment.text.as_str().to_owned()]
    }))
}

pub fn comments_json(placed: &[PlacedComment]) -> impl Serialize {
    json::document(json!({ "comments": placed.iter().map(comment).collect::<Value>() }))
}

fn comment(PlacedComment { comment, at, is_outdated }: &PlacedComment) -> Value {
    json!({
        "id": comment.id,
        "file": at.file,
        "line": at.line,
        "side": comment.anchor.side,
        "code": comment.anchor.code,
        "text": comment.text,
        "who": comment.who,
        "outdated": is_outdated,
        "sent": comment.is_sent,
    })
}

/// "2 findings and 1 line comment"
pub fn contents(Parcel { findings, comments, .. }: &Parcel) -> String {
    match (counted(findings.len(), "finding"), counted(comments.len(), "line comment")) {
        (only, _) if comments.is_empty() => only,
        (_, only) if findings.is_empty() => only,
        (findings, comments) => format!("{findings} and {comments}"),
    }
}

pub fn send_back_json(parcel: &Parcel, markdown: &str, entries: &[Entry]) -> impl Serialize {
    json::document(json!({
        "markdown": markdown,
        "findings": parcel.findings.iter().map(|(found, _)| json::finding(found)).collect::<Value>(),
        "comments": parcel.comments.iter().map(comment).collect::<Value>(),
        "entries": entries,
    }))
}

/// `span` is what `Interval::read` gave.
pub fn since(time: jiff::Timestamp, span: &Snapshot, clock: &Clock) -> Vec<String> {
    let (change, time) = (&span.code.change, clock.full(time));
    let mut lines = vec![match change.files.len() {
        0 => format!("Nothing has changed since your review at {time}"),
        files => {
            format!("Since your review at {time}: {}, {}", counted(files, "file"), change.size())
        }
    }];
    for file in &change.files {
        let (old, new) = match &file.status {
            FileStatus::Added => ("/dev/null".to_owned(), format!("b/{}", file.path)),
            FileStatus::Deleted => (format!("a/{}", file.path), "/dev/null".to_owned()),
            FileStatus::Modified => (format!("a/{}", file.path), format!("b/{}", file.path)),
            FileStatus::Renamed { from } => (format!("a/{from}"), format!("b/{}", file.path)),
        };
        lines.extend([String::new(), format!("--- {old}"), format!("+++ {new}")]);
        lines.extend(file.notes.iter().map(|note| format!("({note})")));
        for hunk @ Hunk { old, new, .. } in &file.hunks {
            lines.push(format!("@@ -{},{} +{},{} @@", old.start, old.count, new.start, new.count));
            lines.extend(signed_lines(hunk));
        }
    }
    lines.extend(text::not_read(&span.code.not_read));
    lines
}

pub fn since_json(time: jiff::Timestamp, span: &Snapshot) -> impl Serialize {
    let hunk = |hunk: &Hunk| {
        json!({
            "old_start": hunk.old.start,
            "old_lines": hunk.old.count,
            "new_start": hunk.new.start,
            "new_lines": hunk.new.count,
            "lines": signed_lines(hunk).collect::<Value>(),
        })
    };
    let file = |file: &FileChange| {
        let hunks: Value = file.hunks.iter().map(hunk).collect();
        json!({ "file": file.path, "size": file.size, "notes": file.notes, "hunks": hunks })
    };
    let files: Value = span.code.change.files.iter().map(|one| file(one)).collect();
    json::document(json!({ "since": time, "files": files, "not_read": span.code.not_read }))
}

fn signed_lines(hunk: &Hunk) -> impl Iterator<Item = String> {
    hunk.lines.iter().map(|line| format!("{}{}", line.kind.sign(), line.text))
}
