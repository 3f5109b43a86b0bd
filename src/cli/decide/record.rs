//! The steps that the commands which decide have in common.

use crate::{
    cli::{
        options::{Options, via},
        output::Status,
    },
    domain::error::{Error, Result},
    render::{json::triage::Recorded, text::triage},
    review::snapshot::Snapshot,
    workflows::{
        decide::{self, UserAction},
        record,
    },
};

/// Refuses an agent without making it wait for the review.
pub fn require_person(options: &Options) -> Result<()> {
    record::refuse_agent(options.context()?.environment.agent_variable)
}

/// Records what `choose` picks from the review, and prints the entries.
pub fn record(
    options: &Options,
    typed: &str,
    choose: impl FnOnce(&Snapshot) -> Result<UserAction>,
) -> Result<Status> {
    require_person(options)?;
    let recorded = options.snapshot().and_then(|(snapshot, clock)| {
        decide::record(&snapshot, choose(&snapshot)?, via(), clock.now)
    });
    let entries = recorded.map_err(|error| with_typed_text(typed, error))?;
    options.print(
        || Recorded { entry: entries.last(), entries: &entries },
        || triage::recorded(&entries),
    )?;
    Ok(Status::Clear)
}

/// Hands the typed text back with the error, since a script may have no other copy.
pub fn with_typed_text(typed: &str, error: Error) -> Error {
    if typed.trim().is_empty() {
        return error;
    }
    Error { next_step: format!("{}. You wrote: {typed}", error.next_step), ..error }
}
