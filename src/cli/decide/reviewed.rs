//! `dawnwatch reviewed`

use clap::Args;

use super::{
    place::{self, Place},
    record::record,
};
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    workflows::decide::UserAction,
};

#[derive(Args)]
pub struct Arguments {
    /// The hunk at a line, or every hunk of a file
    #[arg(value_name = "FILE[:LINE]", required_unless_present = "all")]
    places: Vec<Place>,
    /// Every hunk of the change
    #[arg(long, conflicts_with = "places")]
    all: bool,
    /// Take the mark off
    #[arg(long)]
    undo: bool,
}

pub fn run(Arguments { places, all, undo }: &Arguments, options: &Options) -> Result<Status> {
    record(options, "", |snapshot| {
        let hunks = if *all {
            snapshot.code.change.hunks().map(|(_, hunk)| hunk.id).collect()
        } else {
            place::hunks(places, snapshot, options)?
        };
        Ok(hunks
            .into_iter()
            .map(|hunk| UserAction::MarkReviewed { hunk, reviewed: !undo })
            .collect())
    })
}
