//! `dawnwatch attach`

use std::collections::HashSet;

use clap::Args;

use super::{place::Place, record::record};
use crate::{
    cli::{options::Options, output::Status},
    domain::{
        error::{Error, Result},
        spec::requirement::RequirementId,
    },
    review::snapshot::Snapshot,
    workflows::decide::{UserAction, parts, select},
};

#[derive(Args)]
pub struct Arguments {
    /// The part or the untraced hunk at a line, or every hunk of a file
    #[arg(value_name = "FILE[:LINE]", required = true)]
    places: Vec<Place>,
    /// The requirement that it serves
    #[arg(long, value_name = "ID", required_unless_present = "undo")]
    to: Option<String>,
    /// Keep what it is attached to already
    #[arg(long, requires = "to")]
    also: bool,
    /// Take the attachment back
    #[arg(long, conflicts_with = "to")]
    undo: bool,
}

pub fn run(Arguments { places, to, also, undo }: &Arguments, options: &Options) -> Result<Status> {
    record(options, "", |snapshot| {
        let requirement = to.as_deref().map(|typed| only(snapshot, typed)).transpose()?;
        let (mut hunks, mut seen) = (Vec::new(), HashSet::new());
        for place in places {
            for hunk in select::hunks(place.file(snapshot, options)?, place.lines.as_ref())? {
                let named = parts::at(snapshot, hunk, place.lines.as_ref());
                hunks.extend(match undo {
                    true => parts::to_detach(snapshot, hunk, &named),
                    false => parts::to_attach(hunk, &named),
                });
            }
        }
        hunks.retain(|hunk| seen.insert(*hunk));
        if hunks.is_empty() {
            return Err(Error::usage(
                "no hunk there is attached",
                "run `dawnwatch log` for those that are",
            ));
        }
        let action = |hunk| match requirement.clone() {
            Some(requirement) if *also => UserAction::Confirm { part: hunk, requirement },
            requirement => UserAction::Attach { hunk, requirement },
        };
        Ok(hunks.into_iter().map(action).collect())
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
