//! Makes a damaged journal sound again, and errs towards asking twice.

use std::collections::HashMap;

use jiff::Timestamp;

use super::record;
use crate::{
    domain::{
        change::HunkId,
        error::Result,
        findings::finding::FindingId,
        journal::entry::{Act, Entry, Via},
    },
    review::snapshot::Snapshot,
    system::journal::salvage::{Rebuilt, Recovery, Salvage},
};

/// `None` if the journal is sound.
pub fn recover(snapshot: &Snapshot, via: Via, now: Timestamp) -> Result<Option<Recovery>> {
    let worktree = &snapshot.worktree;
    record::require_person(worktree)?;
    let signed = |act, place: &str, branch: &str, branch_id| Entry {
        time: now,
        who: worktree.person.clone(),
        via,
        worktree: place.to_owned(),
        branch: branch.to_owned(),
        branch_id,
        act,
    };
    let rebuilt =
        worktree.state.journal().rebuild(now, |Rebuilt { salvage, set_aside, .. }| {
            // What was lost may have taken any earlier decision back, so each is taken back here.
            let reopened = in_force(&salvage.before).into_iter().map(|(entry, reversal)| {
                signed(reversal, &entry.worktree, &entry.branch, entry.branch_id)
            });
            let act =
                Act::Recovered { set_aside: set_aside.display().to_string(), kept: kept(salvage) };
            let mark = signed(
                act,
                &worktree.root.to_string_lossy(),
                &snapshot.name(),
                snapshot.code.lineage.id,
            );
            let (before, after) = (salvage.before.iter().cloned(), salvage.after.iter().cloned());
            before.chain(reopened).chain(after).chain([mark]).collect()
        })?;
    Ok(rebuilt.map(|Rebuilt { damage, set_aside, salvage }| Recovery {
        damage,
        set_aside,
        kept: kept(&salvage),
        to_decide_again: to_decide_again(&salvage),
    }))
}

fn kept(salvage: &Salvage) -> usize {
    salvage.before.len() + salvage.after.len()
}

fn to_decide_again(Salvage { before, doubtful, after }: &Salvage) -> Vec<Entry> {
    let all = [&before[..], doubtful, after].concat();
    let holding = in_force(&all).into_iter().map(|(entry, _)| entry);
    holding.filter(|entry| !after.contains(entry)).cloned().collect()
}

/// What a decision is about. Of two on one subject, the later holds.
#[derive(PartialEq, Eq, Hash)]
enum Subject<'a> {
    Finding(FindingId),
    Review(HunkId),
    Trace(HunkId),
    Base(&'a str),
}

/// The decisions that hold after `entries`, oldest first, each with the act that takes it back.
fn in_force(entries: &[Entry]) -> Vec<(&Entry, Act)> {
    let mut latest = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        let (subject, reversal) = match &entry.act {
            Act::Override { covers, .. }
            | Act::Dismiss { covers, .. }
            | Act::PairOverride { covers, .. }
            | Act::Undo { covers } => {
                (Subject::Finding(covers.digest), Act::Undo { covers: covers.clone() })
            }
            Act::Reviewed { hunk, at, .. } => (
                Subject::Review(*hunk),
                Act::Reviewed { hunk: *hunk, at: at.clone(), reviewed: false, look: None },
            ),
            Act::Attach { hunk, at, .. } => (
                Subject::Trace(*hunk),
                Act::Attach { hunk: *hunk, at: at.clone(), requirement: None, also: false },
            ),
            Act::Base { .. } => (Subject::Base(&entry.branch), Act::Base { commit: None }),
            _ => continue,
        };
        latest.insert(subject, (index, entry, reversal));
    }
    let mut holding: Vec<_> = latest.into_values().collect();
    holding.retain(|(_, entry, reversal)| entry.act != *reversal);
    holding.sort_by_key(|(index, ..)| *index);
    holding.into_iter().map(|(_, entry, reversal)| (entry, reversal)).collect()
}
