//! `dawnwatch check`

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::error::Result,
    render::{json, text},
};

pub fn run(options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    if options.json {
        output::json(&json::check(&snapshot))
    } else {
        output::lines(text::check(&snapshot, &clock))
    }?;
    Ok(snapshot.verdict.into())
}
