//! What happened, in order of time.

use std::{cmp::Reverse, sync::Arc};

use jiff::Timestamp;

use super::night::Night;
use crate::{
    analysis::record::{outbound::Outbound, runs::CheckRun},
    domain::{
        agent::state::{Hold, Holdup},
        checks::checkpoint::Checkpoint,
        digest::Digest,
        findings::{finding::Finding, rule::Severity},
        harness::{che::CheRecord, verdict::HarnessVerdict},
        journal::entry::{Act, Entry},
    },
    review::snapshot::{Sighting, Snapshot},
};

const MOST_ITEMS: usize = 500;

#[derive(Debug, Clone)]
pub struct FeedItem<'a> {
    pub snapshot: &'a Arc<Snapshot>,
    pub time: Timestamp,
    pub happening: Happening<'a>,
    /// The repeats that it stands for, newest first.
    pub earlier: Vec<Happening<'a>>,
}

#[derive(Debug, Clone, Copy)]
pub enum Happening<'a> {
    Finding(&'a Finding),
    Checkpoint(&'a Checkpoint),
    TestRun(&'a CheckRun),
    Outbound(&'a Outbound),
    Entry(&'a Entry),
    HarnessVerdict(&'a HarnessVerdict),
    Che(&'a CheRecord),
    Sighting(&'a Sighting),
    Held(&'a Holdup),
}

impl FeedItem<'_> {
    /// Stays the same from one snapshot to the next.
    pub fn id(&self) -> Digest {
        let own = match self.happening {
            Happening::Finding(finding) => finding.id.to_string(),
            Happening::Checkpoint(checkpoint) => checkpoint.id.to_string(),
            Happening::TestRun(run) => run.id.0.to_string(),
            Happening::Outbound(left) => format!("left {}", left.id.0),
            Happening::Entry(entry) => serde_json::to_string(entry).unwrap_or_default(),
            Happening::HarnessVerdict(said) => said.id.to_string(),
            Happening::Che(record) => record.id.to_string(),
            Happening::Held(holdup) if holdup.kind == Hold::Looping => "looping".to_owned(),
            Happening::Held(holdup) => format!("{} {}", self.time, holdup.why),
            Happening::Sighting(Sighting::Verdict(verdict)) => format!("{} {verdict}", self.time),
            Happening::Sighting(Sighting::Rewrite(text)) => format!("{} {text}", self.time),
        };
        Digest::of_parts([
            self.snapshot.worktree.root.as_os_str().as_encoded_bytes(),
            own.as_bytes(),
        ])
    }
}

/// Newest first.
pub fn of(night: &Night) -> Vec<FeedItem<'_>> {
    let mut items: Vec<_> = night.worktrees.iter().flat_map(items_of).collect();
    items.reverse();
    items.sort_by_key(|item| Reverse(item.time));
    items.truncate(MOST_ITEMS);
    items
}

/// As [`of`], with the findings of one row as one item, and so with test runs, pushes or CI results
/// that follow one another in a worktree.
pub fn folded(night: &Night) -> Vec<FeedItem<'_>> {
    let mut items: Vec<FeedItem> = Vec::new();
    for item in of(night) {
        let mut own =
            items.iter_mut().rev().filter(|later| Arc::ptr_eq(later.snapshot, item.snapshot));
        let repeat = match item.happening {
            Happening::Finding(finding) => own.find(|later| matches!(later.happening, Happening::Finding(other) if other.row_key().is_some() && other.row_key() == finding.row_key())),
            // A finding that is written between two runs does not part them.
            _ => own.find(|later| !matches!(later.happening, Happening::Finding(_))).filter(|later| later.happening.repeats(item.happening)),
        };
        match repeat {
            Some(later) => later.earlier.push(item.happening),
            None => items.push(item),
        }
    }
    items
}

impl Happening<'_> {
    fn repeats(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::TestRun(_), Self::TestRun(_)) => true,
            (Self::Outbound(one), Self::Outbound(other)) => {
                (one.kind, one.has_failed) == (other.kind, other.has_failed)
            }
            _ => false,
        }
    }
}

fn items_of(snapshot: &Arc<Snapshot>) -> impl Iterator<Item = FeedItem<'_>> {
    let notable = snapshot.findings.iter().filter(|finding| finding.severity > Severity::Low);
    let findings = notable.filter_map(|finding| Some((finding.time?, Happening::Finding(finding))));
    let checkpoints =
        snapshot.checkpoints.iter().map(|found| (found.time, Happening::Checkpoint(found)));
    let runs = snapshot.agent.iter().flat_map(|agent| &agent.test_runs);
    let runs = runs.map(|(time, run)| (*time, Happening::TestRun(run)));
    let outbound = snapshot.agent.iter().flat_map(|agent| &agent.outbound);
    let outbound = outbound.map(|(time, left)| (*time, Happening::Outbound(left)));
    let entries = snapshot
        .entries()
        .filter(|entry| !matches!(entry.act, Act::Reviewed { .. } | Act::Verify(_)));
    let entries = entries.map(|entry| (entry.time, Happening::Entry(entry)));
    let sightings =
        snapshot.sightings.iter().map(|(time, seen)| (*time, Happening::Sighting(seen)));
    let said = snapshot.harness_verdicts.iter();
    let said = said.map(|said| (said.time, Happening::HarnessVerdict(said)));
    let all =
        runs.chain(outbound)
            .chain(checkpoints)
            .chain(findings)
            .chain(said)
            .chain(snapshot.che.iter().map(|record| (record.time, Happening::Che(record))))
            .chain(entries)
            .chain(sightings)
            .chain(snapshot.agent.iter().filter_map(|agent| {
                Some((agent.last_heard, Happening::Held(agent.state.holdup()?)))
            }));
    all.map(move |(time, happening)| FeedItem { snapshot, time, happening, earlier: Vec::new() })
}
