//! `dawnwatch` with no command.

use std::{
    env,
    io::{self, IsTerminal},
    path::PathBuf,
};

use clap::Args;

use super::{
    options::{Options, clock},
    output::Status,
    status,
};
use crate::{
    domain::error::Result,
    render::theme::{Colours, Theme},
    review::{Context, repo::RepoReview},
    tui::{self, Setup},
};

#[derive(Args)]
pub struct Arguments {
    /// Repositories to watch, each with all its worktrees [default: the present one]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    if options.json || !io::stdout().is_terminal() {
        return status::run(
            &status::Arguments { paths: arguments.paths.clone(), follow: false },
            options,
        );
    }
    let context = options.context()?;
    open(options.repositories(&context, &arguments.paths)?, &context, options, false)
}

pub fn open(
    repos: Vec<RepoReview>,
    context: &Context,
    options: &Options,
    is_demo: bool,
) -> Result<Status> {
    let config = repos.first().map(RepoReview::config).transpose()?.unwrap_or_default();
    let start = repos.first().map(RepoReview::start);
    let setup = Setup {
        theme: Theme::named(options.theme.as_deref().or(config.theme.as_deref()), colours())?,
        screen: options.screen,
        clock: clock(context),
        worktree: start.map(|start| start.root.clone()),
        last_looked: start.and_then(|start| start.state.last_looked()),
        is_demo,
    };
    tui::run(repos, setup)?;
    Ok(Status::Clear)
}

fn colours() -> Colours {
    let variable = |name| env::var(name).unwrap_or_default();
    match variable("COLORTERM").as_str() {
        _ if !variable("NO_COLOR").is_empty() => Colours::None,
        "truecolor" | "24bit" => Colours::True,
        _ => Colours::Indexed,
    }
}
