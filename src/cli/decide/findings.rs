//! `dawnwatch findings`

use super::selection::Filters;
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    render::{json, text::triage},
    workflows::decide::select,
};

pub fn run(filters: &Filters, options: &Options) -> Result<Status> {
    let (snapshot, _) = options.snapshot()?;
    let filter = filters.on(&snapshot)?;
    let listed: Vec<_> =
        snapshot.decidable().filter(|found| select::admits(&filter, found, &snapshot)).collect();
    options.print(
        || json::triage::findings(&listed, &snapshot),
        || triage::findings(&listed, &snapshot),
    )?;
    Ok(Status::Clear)
}
