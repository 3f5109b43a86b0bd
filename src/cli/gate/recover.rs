//! `dawnwatch recover`

use crate::{
    cli::{
        options::{Options, via},
        output::Status,
    },
    domain::error::Result,
    render::{json, text::gate},
    workflows::recover,
};

pub fn run(options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let recovery = recover::recover(&snapshot, via(), clock.now)?;
    options.print(
        || json::gate::recovery(recovery.as_ref()),
        || gate::recovery(recovery.as_ref(), &clock),
    )?;
    Ok(Status::Clear)
}
