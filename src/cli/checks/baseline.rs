//! `dawnwatch baseline`

use crate::{
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::verify as render,
};

pub fn run(options: &Options) -> Result<Status> {
    let (mark, known) = super::verifier(options)?.baseline(&mut super::tell)?;
    if options.json {
        output::json(&render::baseline_json(&mark, &known))
    } else {
        output::lines(render::baseline(&mark))
    }?;
    Ok(Status::Clear)
}
