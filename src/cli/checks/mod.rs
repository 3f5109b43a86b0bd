//! The commands that run a project's checks, and the one that lists what they saved.

mod baseline;
mod checkpoints;
mod evaluate;
mod verify;

use std::io::{self, IsTerminal};

use clap::Subcommand;

use super::{
    decide,
    options::{Options, cancel_on_signals},
    output::{self, Status},
};
use crate::{
    domain::{error::Result, text::one_line},
    workflows::verify::{Verifier, running::Progress},
};

#[derive(Subcommand)]
pub enum Command {
    /// Run build, types, lint, tests and our own rules, and save a checkpoint
    Verify(verify::Arguments),
    /// Record the errors and failing tests that the base already has; runs the checks there
    Baseline,
    /// List checkpoints, print one as Markdown, compare two, or go back to one
    Checkpoints(checkpoints::Arguments),
    /// Hold the work to a task's contract, in four layers; runs the checks
    Evaluate(evaluate::Arguments),
}

pub fn run(command: Command, options: &Options) -> Result<Status> {
    match command {
        Command::Verify(arguments) => verify::run(arguments, options),
        Command::Baseline => baseline::run(options),
        Command::Checkpoints(arguments) => checkpoints::run(&arguments, options),
        Command::Evaluate(arguments) => evaluate::run(&arguments, options),
    }
}

fn verifier(options: &Options) -> Result<Verifier> {
    let (context, folder) = (options.context()?, options.directory()?);
    Ok(Verifier { context, folder, via: decide::via(), cancel: cancel_on_signals()? })
}

/// Progress goes to standard error, and the commands' own output too if a person is watching.
fn tell(progress: Progress) {
    match progress {
        Progress::Round(_, 1) | Progress::Ended(_) => {}
        Progress::Round(number, all) => output::aside(&format!("Run {number} of {all}")),
        Progress::Began(check) => output::aside(&format!(
            "▸ {}: {}  ({})",
            check.phase,
            one_line(&check.command, 200),
            check.source
        )),
        Progress::Output(lines) if io::stderr().is_terminal() => {
            lines.lines().for_each(|line| output::aside(&format!("  │ {line}")))
        }
        Progress::Output(_) => {}
    }
}
