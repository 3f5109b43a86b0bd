//! `dawnwatch spec`

use std::path::PathBuf;

use clap::Args;

use super::{
    options::Options,
    output::{self, Status},
};
use crate::{
    domain::error::{Error, Result},
    render,
    review::spec_source,
};

#[derive(Args)]
pub struct Arguments {
    /// The spec's folder, or its Markdown file
    #[arg(value_name = "DIR")]
    path: PathBuf,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let unreadable = |error| Error::unreadable(&arguments.path, &error);
    let path = options.directory()?.join(&arguments.path).canonicalize().map_err(unreadable)?;
    if path.is_dir() {
        path.read_dir().map_err(unreadable)?;
    }
    let (spec, not_read) = spec_source::read_alone(&path)?;
    if options.json {
        output::json(&render::spec::json(&spec, &not_read))
    } else {
        output::lines(render::spec::text(&spec, &not_read))
    }?;
    Ok(if not_read.iter().any(|input| input.decisive) { Status::Undecided } else { Status::Clear })
}
