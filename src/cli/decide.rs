//! `dawnwatch override` and `dawnwatch dismiss`

use std::io::{self, IsTerminal};

use clap::{Args, Subcommand};

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::{decision::Ruling, error::Result, journal::Via},
    render::{entry, json},
    workflows::decide::{self, Deed},
};

#[derive(Args)]
pub struct Arguments {
    /// The finding's id, as `check` prints it
    id: String,
    /// Why; it is stored exactly as typed
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    reason: String,
}

#[derive(Subcommand)]
pub enum Command {
    /// Accept a finding that is real
    Override(Arguments),
    /// Close a finding that is a false alarm
    Dismiss(Arguments),
}

pub fn run(command: Command, options: &Options) -> Result<Status> {
    match command {
        Command::Override(arguments) => rule(Ruling::Override, arguments, options),
        Command::Dismiss(arguments) => rule(Ruling::Dismiss, arguments, options),
    }
}

fn rule(ruling: Ruling, Arguments { id, reason }: Arguments, options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let finding = decide::find(&snapshot, &id)?.id;
    let entry =
        decide::record(&snapshot, Deed::Rule { finding, ruling, reason }, via(), clock.now)?;
    let (label, text) = entry::summary(&entry);
    if options.json {
        output::json(&json::recorded(&entry))
    } else {
        output::lines([format!("{label} {text}")])
    }?;
    Ok(Status::Clear)
}

pub fn via() -> Via {
    if io::stdin().is_terminal() { Via::Terminal } else { Via::Script }
}
