//! The one way into the journal.

use jiff::Timestamp;

use crate::{
    domain::{
        error::{Error, Result},
        journal::entry::{Act, Entry, Via},
    },
    review::{snapshot::Snapshot, worktree::Worktree},
};

pub fn append(snapshot: &Snapshot, acts: Vec<Act>, via: Via, now: Timestamp) -> Result<Vec<Entry>> {
    let worktree = &snapshot.worktree;
    if acts.iter().any(Act::is_decision) {
        require_person(worktree)?;
    }
    let entry = |act| Entry {
        time: now,
        who: worktree.person.clone(),
        via,
        worktree: worktree.root.to_string_lossy().into_owned(),
        branch: snapshot.code.lineage.name().to_owned(),
        branch_id: snapshot.code.lineage.id,
        act,
    };
    let entries: Vec<Entry> = acts.into_iter().map(entry).collect();
    worktree.state.journal().append(snapshot.history.sound.as_ref(), &entries)?;
    worktree.state.remember_place();
    Ok(entries)
}

/// The graded cannot grade.
pub fn require_person(worktree: &Worktree) -> Result<()> {
    refuse_agent(worktree.agent_variable)
}

pub fn refuse_agent(variable: Option<&str>) -> Result<()> {
    let Some(variable) = variable else { return Ok(()) };
    Err(Error::usage(
        format!(
            "{variable} is set, so this is a coding agent's shell, and only a person may decide"
        ),
        "ask the person who reviews this work to do it in a terminal of their own",
    ))
}

/// Long work asks first, and not when it has a result to lose.
pub fn require_sound_journal(snapshot: &Snapshot) -> Result<()> {
    let Some(damage) = &snapshot.history.damage else { return Ok(()) };
    Err(Error::unavailable(
        format!("{}: {}", damage.what, damage.why),
        "nothing was run; fix the journal first",
    ))
}
