//! `dawnwatch comment`

use clap::Args;

use super::{place::Place, record::record};
use crate::{
    cli::{options::Options, output::Status},
    domain::{
        decision::comment::{LineAnchor, Side},
        error::{Error, Result},
    },
    workflows::decide::UserAction,
};

#[derive(Args)]
pub struct Arguments {
    #[arg(value_name = "FILE:LINE")]
    place: Place,
    /// What you have to say; it is stored exactly as typed
    #[arg(long, allow_hyphen_values = true)]
    text: String,
    /// The line is one that the change removes, numbered as it was
    #[arg(long)]
    removed: bool,
}

pub fn run(Arguments { place, text, removed }: &Arguments, options: &Options) -> Result<Status> {
    record(options, text, |snapshot| {
        let file = place.file(snapshot, options)?;
        let line = place.line.ok_or_else(|| {
            Error::usage("no line is named", format!("write it as {}:LINE", file.path))
        })?;
        let (side, sort) = if *removed { (Side::Old, "removed line") } else { (Side::New, "line") };
        let anchor = LineAnchor::new(file, side, line)
            .filter(|anchor| anchor.find(&snapshot.code.change).is_some())
            .ok_or_else(|| {
                Error::usage(format!("{} has no {sort} {line}", file.path), "check the number")
            })?;
        Ok(UserAction::Comment { anchor, text: text.clone() })
    })
}
