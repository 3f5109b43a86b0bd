//! `dawnwatch evaluate`

use std::path::PathBuf;

use clap::Args;

use super::verify::show_progress;
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    render::{json, text::evaluation as render},
    workflows::evaluate::evaluate,
};

#[derive(Args)]
pub struct Arguments {
    /// The contract: tasks, each with its criteria, constraints and regression guards
    #[arg(long, value_name = "FILE")]
    contract: PathBuf,
    /// Only this task [default: all of them]
    #[arg(long, value_name = "N")]
    task: Option<u32>,
}

pub fn run(Arguments { contract, task }: &Arguments, options: &Options) -> Result<Status> {
    let evaluation =
        evaluate(options.verifier()?, &options.locate(contract)?, *task, &mut show_progress)?;
    options.print(|| json::evaluation::evaluation(&evaluation), || render::lines(&evaluation))?;
    Ok(evaluation.verdict().into())
}
