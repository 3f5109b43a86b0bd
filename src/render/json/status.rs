//! What `status` prints, and each event that it follows.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Serialize;

use super::{checks::CheckpointJson, review::Worktree};
use crate::{
    domain::{
        findings::{row::FindingRow, verdict::Verdict},
        harness::{che::CheRecord, verdict::HarnessVerdict},
        journal::entry::Entry,
        not_read::NotRead,
        path::RepoPath,
    },
    render::view::{finding::FindingView, phrases},
    review::overview::{
        feed::{FeedItem, Happening},
        night::{Cause, Need, Night},
        overlaps,
        removed::Removed,
    },
    system::state::LastSeen,
};

#[derive(Serialize)]
struct Status<'a> {
    verdict: Verdict,
    removed: Vec<&'a LastSeen>,
    overlaps: Vec<Overlap<'a>>,
    worktrees: Vec<Worktree<'a>>,
    needs_you: Vec<NeedJson<'a>>,
    not_read: Vec<NotRead>,
}

#[derive(Serialize)]
struct Overlap<'a> {
    worktrees: Vec<Cow<'a, str>>,
    files: Vec<&'a RepoPath>,
}

#[derive(Serialize)]
struct NeedJson<'a> {
    path: Cow<'a, str>,
    time: Option<Timestamp>,
    message: String,
    finding: Option<FindingView<'a>>,
}

pub fn status(night: &Night) -> impl Serialize {
    let overlaps = overlaps::overlaps(night).into_iter().map(|overlap| Overlap {
        worktrees: overlap
            .worktrees
            .iter()
            .map(|one| one.worktree.root.to_string_lossy())
            .collect(),
        files: overlap.files,
    });
    Status {
        verdict: night.verdict(),
        removed: night.removed.iter().map(|removed| &removed.row).collect(),
        overlaps: overlaps.collect(),
        worktrees: night.worktrees.iter().map(|snapshot| Worktree::of(snapshot)).collect(),
        needs_you: night.needs_you().into_iter().map(need).collect(),
        not_read: night.not_read(),
    }
}

fn need(Need { snapshot, time, cause }: Need) -> NeedJson {
    let (finding, message) = match cause {
        Cause::Findings(FindingRow { lead: found, .. }) | Cause::Blocked(_, found) => {
            (Some(found), found.message.clone())
        }
        Cause::Held(holdup) => (None, holdup.why.clone()),
        Cause::Stopped(slice) => (slice.blocking().next(), phrases::need(&cause).1),
    };
    let path = snapshot.worktree.root.to_string_lossy();
    NeedJson { path, time, message, finding: finding.map(FindingView::of) }
}

#[derive(Serialize)]
struct Event<'a> {
    time: Option<Timestamp>,
    path: Cow<'a, str>,
    message: String,
    #[serde(flatten)]
    detail: Detail<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "detail", rename_all = "kebab-case")]
enum Detail<'a> {
    Finding(Box<FindingView<'a>>),
    Checkpoint(Box<CheckpointJson<'a>>),
    Entry(&'a Entry),
    /// Without the `()`, `detail` would be absent and not null.
    TestRun(()),
    Outbound {
        kind: &'static str,
    },
    HarnessVerdict(&'a HarnessVerdict),
    Che(&'a CheRecord),
    Notice(Option<Held>),
    Removed(&'a LastSeen),
}

#[derive(Serialize)]
struct Held {
    condition: &'static str,
}

pub fn feed_item(&FeedItem { snapshot, time, happening, .. }: &FeedItem) -> impl Serialize {
    let detail = match happening {
        Happening::Finding(found) => Detail::Finding(FindingView::of(found).into()),
        Happening::Checkpoint(found) => Detail::Checkpoint(CheckpointJson::of(found, None).into()),
        Happening::Entry(entry) => Detail::Entry(entry),
        Happening::TestRun(_) => Detail::TestRun(()),
        Happening::Outbound(sent) => Detail::Outbound { kind: sent.kind.name() },
        Happening::HarnessVerdict(verdict) => Detail::HarnessVerdict(verdict),
        Happening::Che(record) => Detail::Che(record),
        Happening::Held(holdup) => Detail::Notice(Some(Held { condition: holdup.kind.name() })),
        Happening::Sighting(_) => Detail::Notice(None),
    };
    let path = snapshot.worktree.root.to_string_lossy();
    Event { time: Some(time), path, message: phrases::happening(happening).1, detail }
}

pub fn removed(Removed { row, .. }: &Removed, message: String) -> impl Serialize {
    let path = row.path.to_string_lossy();
    Event { time: row.removed, path, message, detail: Detail::Removed(row) }
}
