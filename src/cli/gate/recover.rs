//! `dawnwatch recover`

use crate::{
    cli::{
        decide,
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::gate,
    workflows::recover,
};

pub fn run(options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let recovery = recover::recover(&snapshot, decide::via(), clock.now)?;
    if options.json {
        output::json(&gate::recovery_json(recovery.as_ref()))
    } else {
        output::lines(gate::recovery(recovery.as_ref(), &clock))
    }?;
    Ok(Status::Clear)
}
