//! What the triage commands print.

use jiff::Timestamp;
use serde::Serialize;

use super::review::HunkRange;
use crate::{
    domain::{
        agent::feedback::Progress,
        change::Size,
        decision::comment::{PlacedComment, Side},
        findings::finding::Finding,
        journal::entry::Entry,
        location::Location,
        not_read::NotRead,
        path::RepoPath,
    },
    render::view::sent_review::SentReview,
    render::{
        markdown::Parcel,
        text::triage::is_before_merge,
        view::{finding::FindingView, phrases},
    },
    review::snapshot::Snapshot,
};

#[derive(Serialize)]
pub struct Recorded<'a> {
    pub entry: Option<&'a Entry>,
    pub entries: &'a [Entry],
}

#[derive(Serialize)]
struct Findings<'a> {
    findings: Vec<Listed<'a>>,
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    finding: FindingView<'a>,
    before_merge: bool,
    sent_back: bool,
}

pub fn findings<'a>(listed: &'a [&'a Finding], snapshot: &'a Snapshot) -> impl Serialize {
    let findings = listed.iter().map(|found| Listed {
        finding: FindingView::of(found),
        before_merge: is_before_merge(found, snapshot),
        sent_back: snapshot.history.decisions.sent_back(found).is_some(),
    });
    Findings { findings: findings.collect(), not_read: &snapshot.not_read }
}

#[derive(Serialize)]
struct Comments<'a> {
    comments: Vec<Comment<'a>>,
}

#[derive(Serialize)]
struct Comment<'a> {
    id: &'a str,
    #[serde(flatten)]
    at: &'a Location,
    end_line: u32,
    side: Side,
    code: String,
    text: &'a str,
    who: &'a str,
    outdated: bool,
    sent: bool,
}

pub fn comments(placed: &[PlacedComment]) -> impl Serialize {
    Comments { comments: placed.iter().map(comment).collect() }
}

fn comment(placed @ PlacedComment { comment, at, is_outdated }: &PlacedComment) -> Comment<'_> {
    Comment {
        id: &comment.id,
        at,
        side: comment.anchor.side,
        end_line: *placed.lines().end(),
        code: comment.anchor.code().join("\n"),
        text: comment.text.as_str(),
        who: &comment.who,
        outdated: *is_outdated,
        sent: comment.is_sent,
    }
}

#[derive(Serialize)]
struct SentBack<'a> {
    markdown: &'a str,
    findings: Vec<FindingView<'a>>,
    comments: Vec<Comment<'a>>,
    entries: &'a [Entry],
    #[serde(skip_serializing_if = "Option::is_none")]
    delivery: Option<Delivery>,
}

#[derive(Serialize)]
pub struct Delivery {
    pub program: &'static str,
    pub way: &'static str,
    pub command: Option<String>,
    pub progress: Progress,
}

pub fn send_back<'a>(
    parcel: &'a Parcel,
    markdown: &'a str,
    entries: &'a [Entry],
    delivery: Option<Delivery>,
) -> impl Serialize {
    let findings = FindingView::all(parcel.findings.iter().map(|(found, _)| found));
    let comments = parcel.comments.iter().map(comment).collect();
    SentBack { markdown, findings, comments, entries, delivery }
}

#[derive(Serialize)]
struct Since<'a> {
    since: Timestamp,
    sent_review: Option<SentReview<'a>>,
    files: Vec<File<'a>>,
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct File<'a> {
    file: &'a RepoPath,
    size: Size,
    notes: &'a [String],
    hunks: Vec<Patch>,
}

#[derive(Serialize)]
struct Patch {
    #[serde(flatten)]
    range: HunkRange,
    lines: Vec<String>,
}

pub fn since<'a>(
    since: Timestamp,
    span: &'a Snapshot,
    sent_review: Option<SentReview<'a>>,
) -> impl Serialize {
    let patch =
        |hunk| Patch { range: HunkRange::of(hunk), lines: phrases::hunk_lines(hunk).collect() };
    let files = span.code.change.files.iter().map(|file| File {
        file: &file.path,
        size: file.size,
        notes: &file.notes,
        hunks: file.hunks.iter().map(patch).collect(),
    });
    Since { since, sent_review, files: files.collect(), not_read: &span.code.not_read }
}
