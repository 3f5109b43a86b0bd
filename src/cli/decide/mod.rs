//! The triage commands, and the steps that those which decide have in common.

mod attach;
mod comment;
mod comments;
mod findings;
mod place;
mod reviewed;
mod rule;
mod selection;
mod send_back;
mod since;
mod uncomment;
mod undo;

use std::io::{self, IsTerminal};

use clap::Subcommand;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::{
        decision::Ruling,
        error::{Error, Result},
        journal::Via,
    },
    render::triage,
    review::snapshot::Snapshot,
    workflows::{
        decide::{self, Deed},
        record,
    },
};

#[derive(Subcommand)]
pub enum Command {
    /// List findings, one on each line, by severity, rule, lens, state or requirement
    Findings(selection::Filters),
    /// Accept findings that are real
    Override(rule::Arguments),
    /// Close findings that are false alarms
    Dismiss(rule::Arguments),
    /// Take back an override, a dismissal or a sending back; the journal keeps both
    Undo(selection::Selection),
    /// Write findings and line comments as Markdown for the agent to act on
    SendBack(send_back::Arguments),
    /// Mark hunks as reviewed, until they change
    Reviewed(reviewed::Arguments),
    /// Print what has changed since you last marked a hunk reviewed or sent something back
    Since(since::Arguments),
    /// Comment on a line of the change
    Comment(comment::Arguments),
    /// List this branch's line comments
    Comments,
    /// Remove line comments
    Uncomment(uncomment::Arguments),
    /// Say which requirement a hunk serves
    Attach(attach::Arguments),
}

pub fn run(command: Command, options: &Options) -> Result<Status> {
    match command {
        Command::Findings(filters) => findings::run(&filters, options),
        Command::Override(arguments) => rule::run(Ruling::Override, &arguments, options),
        Command::Dismiss(arguments) => rule::run(Ruling::Dismiss, &arguments, options),
        Command::Undo(selection) => undo::run(&selection, options),
        Command::SendBack(arguments) => send_back::run(&arguments, options),
        Command::Reviewed(arguments) => reviewed::run(&arguments, options),
        Command::Since(arguments) => since::run(&arguments, options),
        Command::Comment(arguments) => comment::run(&arguments, options),
        Command::Comments => comments::run(options),
        Command::Uncomment(arguments) => uncomment::run(&arguments, options),
        Command::Attach(arguments) => attach::run(&arguments, options),
    }
}

pub fn via() -> Via {
    if io::stdin().is_terminal() { Via::Terminal } else { Via::Script }
}

/// Refuses an agent without making it wait for the review.
pub fn require_person(options: &Options) -> Result<()> {
    record::refuse_agent(options.context()?.environment.agent_variable)
}

/// Records what `choose` picks from the review, and prints the entries.
pub fn record(
    options: &Options,
    typed: &str,
    choose: impl FnOnce(&Snapshot) -> Result<Deed>,
) -> Result<Status> {
    require_person(options)?;
    let recorded = options.snapshot().and_then(|(snapshot, clock)| {
        decide::record(&snapshot, choose(&snapshot)?, via(), clock.now)
    });
    let entries = recorded.map_err(|error| keeping(typed, error))?;
    if options.json {
        output::json(&triage::recorded_json(&entries))
    } else {
        output::lines(triage::recorded(&entries))
    }?;
    Ok(Status::Clear)
}

/// Hands the typed text back with the error, since a script may have no other copy.
pub fn keeping(typed: &str, error: Error) -> Error {
    if typed.trim().is_empty() {
        return error;
    }
    Error { next_step: format!("{}. You wrote: {typed}", error.next_step), ..error }
}
