//! `dawnwatch claims`

use std::{collections::HashSet, path::PathBuf};

use clap::Args;
use jiff::tz::TimeZone;
use rayon::prelude::*;

use super::{options::Options, output::Status};
use crate::{
    domain::{agent::claim::Claim, error::Result},
    render::{json, text},
    review::sessions::transcripts::{self, Reading},
    system::environment::Environment,
};

#[derive(Args)]
pub struct Arguments {
    /// Transcripts of any agent, or OpenCode's database; subagents are found beside them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let zone = TimeZone::system();
    // It needs no home folder, which only the cache has a use for.
    let cache = Environment::of_process().map(|found| found.cache()).unwrap_or_default();
    let sessions: Vec<_> =
        arguments.files.iter().flat_map(|file| transcripts::sessions_in(file)).collect();
    let read: Result<Vec<_>> =
        sessions.par_iter().map(|file| transcripts::read_alone(file, &zone, &cache)).collect();
    let Reading { mut claims, mut notes, mut not_read } = Reading::default();
    for session in read? {
        claims.extend(session.claims);
        notes.extend(session.notes);
        not_read.extend(session.not_read);
    }
    // A subagent's file may have been both named and found.
    let mut seen = HashSet::new();
    claims.retain(|claim| seen.insert((claim.location.clone(), claim.subject)));
    let mut seen = HashSet::new();
    notes.retain(|note| seen.insert((note.location.clone(), note.text.clone())));

    options.print(
        || json::review::Claims { claims: &claims, notes: &notes, not_read: &not_read },
        || text::review::claims(&claims, &notes, &not_read),
    )?;
    Ok(if claims.iter().any(Claim::is_unsupported) {
        Status::Block
    } else if not_read.iter().any(|input| input.decisive) {
        Status::Undecided
    } else {
        Status::Clear
    })
}
