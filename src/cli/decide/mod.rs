//! The triage commands.

mod attach;
mod comment;
mod comments;
mod findings;
mod place;
pub mod record;
mod reviewed;
mod rule;
mod selection;
mod send_back;
mod since;
mod uncomment;
mod undo;

use clap::Subcommand;

use super::{options::Options, output::Status};
use crate::domain::{error::Result, findings::ruling::Ruling};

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
