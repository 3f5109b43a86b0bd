//! `dawnwatch log`

use super::{
    options::{Options, clock},
    output::{self, Status},
};
use crate::{
    domain::error::Result,
    render::{json, text},
    review::repo,
};

pub fn run(options: &Options) -> Result<Status> {
    let context = options.context()?;
    let journal = repo::state_of(&context, &options.directory()?)?.journal();
    let contents = journal.read();
    let not_read = contents.damage.as_slice();
    if options.json {
        output::json(&json::log(&contents.entries, not_read))?;
    } else if contents.entries.is_empty() && not_read.is_empty() {
        output::lines([format!(
            "No decisions yet. They will be kept in {}",
            journal.path().display()
        )])?;
    } else {
        output::lines(
            [text::log(&contents.entries, &clock(&context)), text::not_read(not_read)].concat(),
        )?;
    }
    Ok(if not_read.is_empty() { Status::Clear } else { Status::Undecided })
}
