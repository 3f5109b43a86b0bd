//! `dawnwatch override` and `dawnwatch dismiss`

use std::io::{self, IsTerminal};

use clap::Args;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::{decision::Ruling, error::Result, journal::Via},
    render::{json, phrases},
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

pub fn run(
    ruling: Ruling,
    Arguments { id, reason }: Arguments,
    options: &Options,
) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let finding = decide::find(&snapshot, &id)?.id;
    let entry =
        decide::record(&snapshot, Deed::Rule { finding, ruling, reason }, via(), clock.now)?;
    let (label, text) = phrases::entry(&entry);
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
