//! `dawnwatch grade`

use std::{ops::ControlFlow, path::PathBuf};

use clap::Args;

use super::{
    options::{Options, cancel_on_signals, via},
    output::{self, Reader, Status},
};
use crate::{
    domain::error::Result,
    render::{json, text::grade},
    system::git::Git,
    workflows::grade::{Graded, OldNote, note, watch},
};

#[derive(Args)]
pub struct Arguments {
    /// The note that the agent leaves when it pauses
    #[arg(long, value_name = "FILE")]
    signal: PathBuf,
    /// Go on, and grade each new signal
    #[arg(long)]
    pub follow: bool,
    /// Run the tests and grade, even if this signal was graded on this content
    #[arg(long, conflicts_with = "follow")]
    again: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let grader = || {
        let cancel = cancel_on_signals()?;
        options.grader(&arguments.signal, options.directory()?, via(), cancel)
    };
    if !arguments.follow {
        let Some(pause) = note::read(&options.locate_new(&arguments.signal)?)? else {
            return Ok(Status::Clear);
        };
        let old_note = if arguments.again { OldNote::GradeAfresh } else { OldNote::GradeIfChanged };
        let graded = grader()?.grade(&pause, old_note)?;
        print(&graded, options)?;
        return Ok(graded.grade.verdict.into());
    }
    let grader = grader()?;
    // Better said now than at the first signal, hours from now.
    Git::discover(&grader.folder)?;
    let mut status = Status::Clear;
    watch::follow(&grader, |graded| {
        let printed = graded.and_then(|graded| {
            status = graded.grade.verdict.into();
            print(&graded, options)
        });
        match printed {
            Ok(Reader::Gone) => return ControlFlow::Break(()),
            Ok(Reader::Present) => {}
            Err(error) => status = output::failure(&error),
        }
        ControlFlow::Continue(())
    });
    Ok(status)
}

fn print(Graded { grade, is_repeat }: &Graded, options: &Options) -> Result<Reader> {
    options.print(|| json::slice::grade(grade, *is_repeat), || grade::lines(grade))
}
