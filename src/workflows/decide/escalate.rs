//! A person's choice at a stop.

use jiff::Timestamp;

use super::select;
use crate::{
    domain::{
        error::{Error, Result},
        findings::{finding::Finding, ruling::Justification},
        journal::entry::{Act, Entry, Via},
        reviews::{
            pair::{Choice, Escalation},
            slice::Slice,
        },
    },
    review::{history::History, results::assessments, snapshot::Snapshot},
    syntax::secrets,
    system::{command::Cancel, state::Work},
    workflows::record,
};

/// `snapshot` is what the person saw. A blank `reason` is none, which only B needs.
pub fn escalate(
    snapshot: &Snapshot,
    id: &str,
    choice: Choice,
    reason: &str,
    via: Via,
    now: Timestamp,
) -> Result<Vec<Entry>> {
    let worktree = &snapshot.worktree;
    record::require_person(worktree)?;
    let seen = named(&snapshot.slices, id)?;
    // The journal is read again under the lock, so that of two who choose A only one does.
    let _turn =
        worktree.state.store(&worktree.root).lock(Work::ReviewingSlice, &Cancel::default())?;
    let history = History::of(worktree.state.journal().read());
    let ledger = snapshot.code.ledger(&history.decisions, &worktree.context.environment.zone);
    let present = assessments::slices(&history, &snapshot.code, &ledger);
    let slice = named(&present, id)?;
    slice.check(choice)?;
    if slice.time != seen.time {
        return Err(Error::usage(
            format!("slice {id} has had another pass"),
            "look at it again before choosing",
        ));
    }
    let (id, reason) =
        (slice.id().to_owned(), Justification::try_from(secrets::mask(reason).into_owned()));
    let mut acts = Vec::new();
    if choice == Choice::Override {
        let reason = reason.clone()?;
        let waive = |finding: &Finding| Act::PairOverride {
            slice: id.clone(),
            covers: select::covered(finding, snapshot),
            reason: reason.clone(),
        };
        acts.extend(slice.blocking().map(waive));
    }
    acts.push(Act::PairEscalation(Escalation { slice: id, choice, reason: reason.ok() }));
    record::append(snapshot, acts, via, now)
}

fn named<'a>(all: &'a [Slice], id: &str) -> Result<&'a Slice> {
    all.iter().find(|slice| slice.is_named(id)).ok_or_else(|| {
        let known: Vec<_> = all.iter().map(Slice::id).collect();
        let next_step = match known.as_slice() {
            [] => format!("run `dawnwatch pair --slice {id}` first"),
            _ => format!("name one of {}", known.join(", ")),
        };
        Error::usage(format!("no slice {id} has been reviewed on this branch"), next_step)
    })
}
