//! `dawnwatch evaluate`

use std::path::PathBuf;

use clap::Args;

use crate::{
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::evaluation as render,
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
        evaluate(super::verifier(options)?, &options.locate(contract)?, *task, &mut super::tell)?;
    if options.json {
        output::json(&render::json(&evaluation))
    } else {
        output::lines(render::lines(&evaluation))
    }?;
    Ok(evaluation.verdict().into())
}
