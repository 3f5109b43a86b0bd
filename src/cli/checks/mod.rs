//! The commands that run a project's checks, and the one that lists what they saved.

mod baseline;
mod checkpoints;
mod evaluate;
mod verify;

use clap::Subcommand;

use super::{options::Options, output::Status};
use crate::domain::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Run build, types, lint and tests; with --prove, test the tests too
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
