//! `dawnwatch baseline`

use super::verify::show_progress;
use crate::{
    cli::{options::Options, output::Status},
    domain::error::Result,
    render::{json, text::verify as render},
};

pub fn run(options: &Options) -> Result<Status> {
    let (mark, known) = options.verifier()?.baseline(&mut show_progress)?;
    options.print(|| json::checks::baseline(&mark, &known), || render::baseline(&mark))?;
    Ok(Status::Clear)
}
