//! `dawnwatch pair`

use std::path::PathBuf;

use clap::Args;

use super::{
    options::{Options, cancel_on_signals, clock, via},
    output::Status,
};
use crate::{
    domain::error::Result,
    render::{json, text},
    workflows::pair::Review,
};

#[derive(Args)]
pub struct Arguments {
    /// The slice: a task or slice id of the spec, or any name
    #[arg(long, value_name = "ID")]
    slice: String,
    /// Start here [default: where the last cleared slice ended, else the base]
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// The task envelope [default: tasks/ID/envelope.md, in che's workspace or beside the spec]
    #[arg(long, value_name = "FILE")]
    envelope: Option<PathBuf>,
}

pub fn run(Arguments { slice, since, envelope }: Arguments, options: &Options) -> Result<Status> {
    let review = Review {
        context: options.context()?,
        folder: options.directory()?,
        slice,
        since,
        envelope: envelope.map(|path| options.locate(&path)).transpose()?,
        via: via(),
        cancel: cancel_on_signals()?,
    };
    let slice = review.run()?;
    options.print(
        || json::slice::pair(&slice),
        || text::pair::lines(&slice, &clock(&review.context)),
    )?;
    Ok(slice.pass.verdict.into())
}
