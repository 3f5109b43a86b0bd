//! `dawnwatch spec`

use std::path::PathBuf;

use clap::Args;

use super::{options::Options, output::Status};
use crate::{
    domain::error::{Error, Result},
    render::{json, text},
    review::code::spec_source,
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
    options.print(|| json::spec::spec(&spec, &not_read), || text::spec::text(&spec, &not_read))?;
    Ok(if not_read.iter().any(|input| input.decisive) { Status::Undecided } else { Status::Clear })
}
