//! `dawnwatch findings`

use super::selection::Filters;
use crate::{
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::triage,
    workflows::decide::select,
};

pub fn run(filters: &Filters, options: &Options) -> Result<Status> {
    let (snapshot, _) = options.snapshot()?;
    let filter = filters.on(&snapshot)?;
    let listed: Vec<_> =
        snapshot.decidable().filter(|found| select::admits(&filter, found, &snapshot)).collect();
    if options.json {
        output::json(&triage::findings_json(&listed, &snapshot))
    } else {
        output::lines(triage::findings(&listed, &snapshot))
    }?;
    Ok(Status::Clear)
}
