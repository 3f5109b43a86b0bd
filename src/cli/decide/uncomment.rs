//! `dawnwatch uncomment`

use clap::Args;

use super::record::record;
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    workflows::decide::{UserAction, select},
};

#[derive(Args)]
pub struct Arguments {
    /// As `comments` prints them
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
}

pub fn run(Arguments { ids }: &Arguments, options: &Options) -> Result<Status> {
    record(options, "", |snapshot| {
        ids.iter()
            .map(|id| Ok(UserAction::Uncomment(select::comment(snapshot, id)?.comment.id)))
            .collect()
    })
}
