//! `dawnwatch undo`

use super::{record::record, selection::Selection};
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    workflows::decide::{self, UserAction},
};

pub fn run(selection: &Selection, options: &Options) -> Result<Status> {
    record(options, "", |snapshot| {
        let chosen = selection.required(snapshot, |found| decide::can_undo(found, snapshot))?;
        Ok(chosen.iter().map(|found| UserAction::Undo(found.id)).collect())
    })
}
