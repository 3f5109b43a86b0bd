//! `dawnwatch attach`

use clap::Args;

use super::{
    place::{self, Place},
    record::record,
};
use crate::{
    cli::{options::Options, output::Status},
    domain::{
        error::{Error, Result},
        spec::requirement::RequirementId,
    },
    review::snapshot::Snapshot,
    workflows::decide::{UserAction, select},
};

#[derive(Args)]
pub struct Arguments {
    /// The hunk at a line, or every hunk of a file
    #[arg(value_name = "FILE[:LINE]", required = true)]
    places: Vec<Place>,
    /// The requirement that it serves
    #[arg(long, value_name = "ID", required_unless_present = "undo")]
    to: Option<String>,
    /// Take the attachment back
    #[arg(long, conflicts_with = "to")]
    undo: bool,
}

pub fn run(Arguments { places, to, undo }: &Arguments, options: &Options) -> Result<Status> {
    record(options, "", |snapshot| {
        let requirement = to.as_deref().map(|typed| only(snapshot, typed)).transpose()?;
        let mut hunks = place::hunks(places, snapshot, options)?;
        hunks.retain(|hunk| !undo || snapshot.history.decisions.attachments().contains_key(hunk));
        if hunks.is_empty() {
            return Err(Error::usage(
                "no hunk there is attached",
                "run `dawnwatch log` for those that are",
            ));
        }
        Ok(hunks
            .into_iter()
            .map(|hunk| UserAction::Attach { hunk, requirement: requirement.clone() })
            .collect())
    })
}

fn only(snapshot: &Snapshot, typed: &str) -> Result<RequirementId> {
    match select::requirements(snapshot, typed)?.as_slice() {
        [only] => Ok(only.id.clone()),
        several => {
            let names: Vec<_> =
                several.iter().map(|one| format!("{}:{}", one.location.file, one.id)).collect();
            Err(Error::usage(
                format!("several specs define `{typed}`"),
                format!("write {}", names.join(" or ")),
            ))
        }
    }
}
