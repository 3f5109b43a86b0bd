//! `dawnwatch escalate`

use clap::Args;

use super::{decide::record::record, options::Options, output::Status};
use crate::{
    domain::{error::Result, reviews::pair::Choice},
    workflows::decide::UserAction,
};

#[derive(Args)]
pub struct Arguments {
    /// The slice that has stopped
    #[arg(long, value_name = "ID")]
    slice: String,
    /// A: fix and rerun, once. B: override what blocks, HIGH only. C: back to the spec
    #[arg(value_name = "A|B|C", value_parser = choice)]
    choice: Choice,
    /// Why; B needs it, and it is stored with any token masked
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, required_if_eq_any = [("choice", "B"), ("choice", "b")])]
    reason: Option<String>,
}

fn choice(typed: &str) -> Result<Choice, &'static str> {
    let is_typed = |choice: &Choice| typed.to_uppercase() == choice.letter().to_string();
    Choice::ALL.into_iter().find(is_typed).ok_or("choose A, B or C")
}

pub fn run(Arguments { slice, choice, reason }: Arguments, options: &Options) -> Result<Status> {
    let reason = reason.unwrap_or_default();
    record(options, &reason, |_| Ok(UserAction::Escalate { slice, choice, reason: reason.clone() }))
}
