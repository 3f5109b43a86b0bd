//! `dawnwatch quiz`

use std::io::{self, IsTerminal};

use clap::Args;

use super::{
    dashboard,
    decide::record,
    options::{Options, via},
    output::Status,
};
use crate::{
    domain::error::{Error, Result},
    render::{json, text::quiz as render},
    tui::ScreenName,
    workflows::quiz,
};

#[derive(Args)]
pub struct Arguments {
    /// Print a practice quiz with its answers, and record nothing
    #[arg(long)]
    sample: bool,
    /// Which practice quiz [default: any]
    #[arg(long, value_name = "N", requires = "sample")]
    seed: Option<u64>,
    /// Grade the code that a report's page gave, once
    #[arg(long, value_name = "CODE", conflicts_with = "sample")]
    code: Option<String>,
}

pub fn run(arguments: &Arguments, mut options: Options) -> Result<Status> {
    if arguments.sample {
        return sample(arguments.seed.unwrap_or_else(|| fastrand::u64(..100_000)), &options);
    }
    record::require_person(&options)?;
    if let Some(code) = &arguments.code {
        return grade(code, &options);
    }
    if options.json || !io::stdout().is_terminal() {
        let next_step = "run it in one, or take the quiz in `dawnwatch report`; --sample prints a practice quiz";
        return Err(Error::usage("the quiz needs a terminal", next_step));
    }
    options.screen = ScreenName::Quiz;
    dashboard::run(&dashboard::Arguments::default(), &options)
}

fn sample(seed: u64, options: &Options) -> Result<Status> {
    let (snapshot, _) = options.snapshot()?;
    let questions = quiz::study(&snapshot, |study| Ok(study.practice(seed)))?;
    let too_small = "This change is too small for a fair practice quiz.";
    let (questions, why_none) = (questions.as_deref(), questions.is_none().then_some(too_small));
    options.print(
        || json::quiz::sample(questions.unwrap_or_default(), seed, why_none),
        || {
            questions.map_or(vec![too_small.to_owned()], |questions| {
                render::sample(questions, &snapshot.code.change)
            })
        },
    )?;
    Ok(Status::Clear)
}

fn grade(code: &str, options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let (quiz, attempt) = quiz::code::grade(&snapshot, code, via(), clock.now)?;
    let is_current = quiz.content == snapshot.code.digest;
    options.print(
        || json::quiz::result(&quiz, &attempt, is_current),
        || render::result(&quiz, &attempt, is_current),
    )?;
    Ok(if attempt.passed { Status::Clear } else { Status::Block })
}
