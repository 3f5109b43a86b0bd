//! `dawnwatch checkpoints`

use clap::Args;

use crate::{
    cli::{
        options::Options,
        output::{self, Status},
    },
    domain::error::Result,
    render::{json, text::checkpoint as render},
    workflows::verify::checkpoints::{named, patch},
};

#[derive(Args)]
pub struct Arguments {
    /// Print this one as Markdown: its name or id, `latest`, or `good` for the last that was READY
    #[arg(value_name = "NAME")]
    name: Option<String>,
    /// Compare it with this one [default: the one before it]
    #[arg(long, value_name = "NAME", requires = "name")]
    against: Option<String>,
    /// Print the patch that turns the working tree into its content, for `git apply`
    #[arg(long, requires = "name", conflicts_with_all = ["against", "json"])]
    patch: bool,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let (snapshot, clock) = options.snapshot()?;
    let find =
        |typed: &Option<String>| typed.as_deref().map(|typed| named(&snapshot, typed)).transpose();
    let checkpoint = find(&arguments.name)?;
    let earlier = find(&arguments.against)?.or_else(|| snapshot.before(checkpoint?));
    match checkpoint {
        None => options
            .print(|| json::checks::checkpoints(&snapshot), || render::list(&snapshot, &clock)),
        Some(checkpoint) if arguments.patch => output::bytes(&patch(&snapshot, checkpoint)?),
        Some(checkpoint) => options.print(
            || json::checks::checkpoint(checkpoint, earlier),
            || render::markdown(checkpoint, earlier).lines().map(str::to_owned).collect::<Vec<_>>(),
        ),
    }?;
    Ok(Status::Clear)
}
