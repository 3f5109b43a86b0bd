//! `dawnwatch comment`

use clap::Args;

use super::{place::Place, record::record};
use crate::{
    cli::{options::Options, output::Status},
    domain::{
        decision::comment::{LineAnchor, Side, numbers},
        error::{Error, Result},
    },
    workflows::decide::UserAction,
};

#[derive(Args)]
pub struct Arguments {
    /// A line, or a range of lines such as src/cart.py:10-14
    #[arg(value_name = "FILE:LINE[-LINE]")]
    place: Place,
    /// What you have to say; it is stored with any token masked
    #[arg(long, allow_hyphen_values = true)]
    text: String,
    /// The lines are ones that the change removes, numbered as they were
    #[arg(long)]
    removed: bool,
}

pub fn run(Arguments { place, text, removed }: &Arguments, options: &Options) -> Result<Status> {
    record(options, text, |snapshot| {
        let file = place.file(snapshot, options)?;
        let lines = place.lines.clone().ok_or_else(|| {
            Error::usage("no line is named", format!("write it as {}:LINE", file.path))
        })?;
        let (side, sort) = if *removed { (Side::Old, "removed line") } else { (Side::New, "line") };
        let anchor = LineAnchor::new(file, side, lines.clone())
            .filter(|anchor| anchor.find(&snapshot.code.change).is_some())
            .ok_or_else(|| {
                let plural = if lines.start() == lines.end() { "" } else { "s" };
                let message = format!("{} has no {sort}{plural} {}", file.path, numbers(lines));
                Error::usage(message, format!("check the number{plural}"))
            })?;
        Ok(UserAction::Comment { anchor, text: text.clone() })
    })
}
