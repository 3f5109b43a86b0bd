//! `dawnwatch doctor`

use jiff::Timestamp;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{domain::error::Result, system::environment::Environment, workflows::doctor};

pub fn run(options: &Options) -> Result<Status> {
    let (environment, context) = (Environment::of_process()?, options.context());
    let is_misconfigured = context.is_err();
    let checkup = doctor::examine(
        &environment,
        context,
        options.config_file()?,
        &options.directory()?,
        Timestamp::now(),
    );
    if options.json { output::json(&checkup.json()) } else { output::lines(checkup.lines()) }?;
    Ok(match checkup.not_read.iter().any(|input| input.decisive) {
        _ if is_misconfigured => Status::Usage,
        true => Status::Undecided,
        false => Status::Clear,
    })
}
