//! The commands about the merge, and about the record that it rests on.

pub mod merge;
mod recover;

use clap::Subcommand;

use super::{options::Options, output::Status};
use crate::domain::error::Result;

#[derive(Subcommand)]
pub enum Command {
    /// Say whether this may merge, and print what is missing or a receipt; runs nothing
    Gate(merge::Arguments),
    /// Set a damaged journal aside, keep what is sound, and list what must be decided again
    Recover,
}

pub fn run(command: Command, options: &Options) -> Result<Status> {
    match command {
        Command::Gate(arguments) => merge::run(&arguments, options),
        Command::Recover => recover::run(options),
    }
}
