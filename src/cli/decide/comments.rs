//! `dawnwatch comments`

use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    render::{json, text::triage},
    workflows::decide::select,
};

pub fn run(options: &Options) -> Result<Status> {
    let comments = select::comments(&options.snapshot()?.0);
    options.print(|| json::triage::comments(&comments), || triage::comments(&comments))?;
    Ok(Status::Clear)
}
