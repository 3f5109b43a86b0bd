//! The command line. Each command is one file.

mod check;
mod checks;
mod claims;
mod dashboard;
mod decide;
mod demo;
mod doctor;
mod escalate;
mod examples;
mod gate;
mod grade;
mod groups;
mod hook;
mod log;
mod manual;
mod options;
mod output;
mod pair;
mod progress;
mod quiz;
mod report;
mod spec;
mod status;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{options::Options, output::Status};
use crate::domain::error::Result;

const EXIT_STATUS: &str =
    "Exit status: 0 CLEAR, 1 BLOCK, 2 wrong usage or config, 3 could not decide.";

/// Shows what a coding agent really did, and takes you through the review to the merge. With no
/// command, it opens the dashboard.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    dashboard: dashboard::Arguments,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Replay an invented night into a scratch repository, and open the dashboard on it
    Demo(demo::Arguments),
    /// Print the Night screen: one row for each worktree, and what needs you
    Status(status::Arguments),
    /// Print one worktree's brief, findings and verdict; runs nothing
    Check,
    /// Print the claims in transcripts, each with its verdict; needs no repository
    Claims(claims::Arguments),
    /// Grade the increment that a signal note names: CLEAR or BLOCK; runs the tests
    Grade(grade::Arguments),
    /// Review one slice through the six lenses; two rounds at most
    Pair(pair::Arguments),
    /// Choose how a stopped slice goes on
    Escalate(escalate::Arguments),
    /// Print the requirements, scenarios and tasks read from a spec; needs no repository
    Spec(spec::Arguments),
    #[command(flatten)]
    Checks(checks::Command),
    #[command(flatten)]
    Decide(decide::Command),
    /// Take the quiz on this change, practise, or have a report's code graded
    Quiz(quiz::Arguments),
    /// Write the report on this change, as HTML, Markdown or SARIF
    Report(report::Arguments),
    #[command(flatten)]
    Gate(gate::Command),
    /// Print the repository's decisions, reviews and quiz results, oldest first
    Log(log::Arguments),
    /// Add or remove the agents' hooks, and git's
    #[command(subcommand)]
    Hook(hook::Command),
    /// List each source: where it was looked for, what was found, and what could not be read
    Doctor,
    #[command(flatten)]
    Manual(manual::Command),
}

pub fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&grammar().get_matches()).unwrap_or_else(|error| error.exit());
    if cli.options.ascii {
        output::keep_to_ascii();
    }
    cli.command.iter().filter_map(Command::long_work).for_each(progress::begin);
    let status = run(cli).unwrap_or_else(|error| output::failure(&error));
    progress::end();
    status.into()
}

fn grammar() -> clap::Command {
    groups::added_to(examples::added_to(Cli::command()))
}

impl Command {
    /// What it does while it prints nothing. `None` for one that may take over the terminal, or ask.
    fn long_work(&self) -> Option<&'static str> {
        match self {
            Self::Demo(_) | Self::Quiz(_) | Self::Hook(_) | Self::Manual(_) => None,
            Self::Grade(arguments) if arguments.follow => None,
            Self::Grade(_) => Some("Grading"),
            Self::Pair(_) => Some("Reviewing"),
            Self::Checks(_) => Some("Working"),
            _ => Some("Reading"),
        }
    }
}

fn run(Cli { command, dashboard, options }: Cli) -> Result<Status> {
    let Some(command) = command else {
        dashboard::refuse_mistyped_command(&dashboard, &grammar(), &options)?;
        return dashboard::run(&dashboard, &options);
    };
    match command {
        Command::Demo(arguments) => demo::run(&arguments, &options),
        Command::Status(arguments) => status::run(&arguments, &options),
        Command::Hook(command) => hook::run(&command, &options),
        Command::Doctor => doctor::run(&options),
        Command::Manual(command) => manual::run(command, grammar(), &options),
        Command::Check => check::run(&options),
        Command::Claims(arguments) => claims::run(&arguments, &options),
        Command::Spec(arguments) => spec::run(&arguments, &options),
        Command::Checks(command) => checks::run(command, &options),
        Command::Decide(command) => decide::run(command, &options),
        Command::Quiz(arguments) => quiz::run(&arguments, options),
        Command::Report(arguments) => report::run(&arguments, &options),
        Command::Gate(command) => gate::run(command, &options),
        Command::Grade(arguments) => grade::run(&arguments, &options),
        Command::Pair(arguments) => pair::run(arguments, &options),
        Command::Escalate(arguments) => escalate::run(arguments, &options),
        Command::Log(arguments) => log::run(&arguments, &options),
    }
}
