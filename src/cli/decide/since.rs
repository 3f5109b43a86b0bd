//! `dawnwatch since`

use clap::Args;

use crate::{
    cli::{options::Options, output::Status},
    domain::error::{Error, Result},
    render::{json, text::triage, view::sent_review::SentReview},
    review::since_review::{self, Interval},
};

#[derive(Args)]
pub struct Arguments {
    /// Go back this many reviews further
    #[arg(long, value_name = "N", default_value_t = 0)]
    back: usize,
}

pub fn run(&Arguments { back }: &Arguments, options: &Options) -> Result<Status> {
    if options.context()?.request.head.is_some() {
        return Err(Error::usage("`since` compares with the working tree", "leave out --head"));
    }
    let (snapshot, clock) = options.snapshot()?;
    let (time, mark) = since_review::marks(&snapshot).nth(back).ok_or_else(|| {
        let which = if back == 0 { "" } else { " that far back" };
        Error::usage(
            format!("no review of {} is recorded{which}", snapshot.name()),
            "one is kept when you run `dawnwatch reviewed` or `dawnwatch send-back`",
        )
    })?;
    let span = Interval::kept(mark.tree, None, String::new()).read(&snapshot)?;
    let sent = || SentReview::of(&snapshot);
    options.print(
        || json::triage::since(time, &span, sent()),
        || triage::since(time, &span, sent(), &clock),
    )?;
    Ok(Status::Clear)
}
