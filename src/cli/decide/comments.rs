//! `dawnwatch comments`

use crate::{
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::triage,
    workflows::decide::select,
};

pub fn run(options: &Options) -> Result<Status> {
    let comments = select::comments(&options.snapshot()?.0);
    if options.json {
        output::json(&triage::comments_json(&comments))
    } else {
        output::lines(triage::comments(&comments))
    }?;
    Ok(Status::Clear)
}
