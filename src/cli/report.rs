//! `dawnwatch report`

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
};

use clap::{Args, ValueEnum};

use super::{
    options::{Options, cancel_on_signals},
    output::{self, Status},
};
use crate::{
    domain::error::Result,
    render::{json, report::Format},
    workflows::report,
};

#[derive(Args)]
pub struct Arguments {
    /// [default: by the ending of --output, else html]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,
    /// Write it here [default: standard output; for a page in a terminal, the state folder]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let ending = arguments.output.as_ref().and_then(|path| path.extension()?.to_str());
    let by_ending =
        ending.and_then(|ending| Format::from_str(&ending.replace("json", "sarif"), true).ok());
    let format = arguments.format.or(by_ending).unwrap_or(Format::Html);
    let (snapshot, clock) = options.snapshot()?;
    let text = report::text(&snapshot, format, &clock, &cancel_on_signals()?)?;
    let wants_file = (options.json && format != Format::Sarif)
        || (format == Format::Html && io::stdout().is_terminal());
    let path = match &arguments.output {
        Some(typed) => report::save(&options.directory()?.join(typed), &text)?,
        None if wants_file => {
            let store = snapshot.worktree.state.store(&snapshot.worktree.root);
            store
                .keep_output(text.as_bytes(), if format == Format::Html { "html" } else { "md" })?
        }
        None => return output::bytes(text.as_bytes()).map(|_| Status::Clear),
    };
    options.print(|| json::setup::Written { file: &path }, || [format!("Wrote {path}")])?;
    Ok(Status::Clear)
}
