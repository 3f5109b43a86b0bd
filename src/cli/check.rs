//! `dawnwatch check`

use super::{options::Options, output::Status};
use crate::{
    domain::error::Result,
    render::{json, text},
};

pub fn run(options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    options.print(|| json::review::check(&snapshot), || text::review::check(&snapshot, &clock))?;
    Ok(snapshot.verdict.into())
}
