//! `dawnwatch` with no command.

use std::{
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
    domain::{
        error::{Error, Result},
        journal::entry::Via,
        text::nearest,
    },
    render::style::theme::Gallery,
    review::{Context, watch::repo::RepoReview},
    system::command::Cancel,
    tui::{self, Setup, capabilities::Capabilities, keymap::Keymap},
    workflows::grade::Grader,
};

#[derive(Args, Default)]
pub struct Arguments {
    /// Repositories to watch, each with all its worktrees [default: the present one]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Grade each signal in this note, which runs the tests of the first repository
    #[arg(long, value_name = "FILE")]
    signal: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    if options.json || !io::stdout().is_terminal() {
        if arguments.signal.is_some() {
            let message = "--signal is for the dashboard, which needs a terminal";
            return Err(Error::usage(message, "run `dawnwatch grade --signal FILE --follow`"));
        }
        return status::run(
            &status::Arguments { paths: arguments.paths.clone(), follow: false },
            options,
        );
    }
    let folder = options.directory()?.join(arguments.paths.first().unwrap_or(&PathBuf::new()));
    let grader = (arguments.signal.as_deref())
        .map(|note| options.grader(note, folder, Via::Dashboard, Cancel::default()))
        .transpose()?;
    let context =
        grader.as_ref().map_or_else(|| options.context(), |grader| Ok(grader.context.clone()))?;
    open(options.repositories(&context, &arguments.paths)?, &context, options, grader, false)
}

pub fn open(
    repos: Vec<RepoReview>,
    context: &Context,
    options: &Options,
    grader: Option<Grader>,
    is_demo: bool,
) -> Result<Status> {
    let config = repos.first().map(RepoReview::config).transpose()?.unwrap_or_default();
    let start = repos.first().map(RepoReview::start);
    let (keys, screen) = (Keymap::with(&config.keys)?, Capabilities::of_terminal());
    let gallery = Gallery::with_own(&context.environment.themes_folder(), screen.colours);
    let setup = Setup {
        theme: gallery.named(
            options.theme.as_deref().or(config.theme.as_deref()).unwrap_or_else(|| screen.theme()),
        )?,
        gallery,
        keys,
        is_ascii: options.ascii || config.ascii.unwrap_or(screen.is_ascii),
        screen: options.screen,
        clock: clock(context),
        worktree: start.map(|start| start.root.clone()),
        last_looked: start.and_then(|start| start.state.last_looked()),
        is_demo,
    };
    tui::run(repos, setup, grader)?;
    Ok(Status::Clear)
}

pub fn refuse_mistyped_command(
    arguments: &Arguments,
    grammar: &clap::Command,
    options: &Options,
) -> Result<()> {
    let folder = options.directory()?;
    let Some(word) = arguments.paths.first().filter(|path| !folder.join(path).exists()) else {
        return Ok(());
    };
    let word = word.to_string_lossy();
    let Some(meant) = nearest(&word, grammar.get_subcommands().map(clap::Command::get_name)) else {
        return Ok(());
    };
    Err(Error::usage(
        format!("{word} is not a folder or a command"),
        format!("did you mean `dawnwatch {meant}`?"),
    ))
}
