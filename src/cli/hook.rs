//! `dawnwatch hook`

use std::{
    env,
    io::{self, IsTerminal, Read},
    path::Path,
    process,
    sync::Arc,
};

use clap::{Args, Subcommand};
use jiff::Timestamp;

use super::{
    gate::merge,
    options::{Options, clock},
    output::{self, Status},
};
use crate::{
    domain::{
        agent::program::Program,
        error::{Error, Result},
    },
    formats::text,
    render::{
        json::{
            self,
            setup::{Edits, StopReply},
        },
        text::setup,
    },
    review::Context,
    system::{environment::Environment, git::Git, platform},
    workflows::{
        gate,
        hook::{
            self, Call,
            host::{Holding, Host},
            install::Edit,
            push,
            stop::{self, Answer},
        },
        prove::automatic,
        record,
    },
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Show the edit that adds the hooks, and make it
    Install(Arguments),
    /// Show the edit that removes them, and make it
    Uninstall(Arguments),
    /// For the agent's program to run: hand a false claim or a BLOCK back to the agent
    Stop,
    /// For the agent's program to run: note that the agent waits for a permission
    Notification,
    /// Started by the stop hook: prove the change, if config asks for that
    #[command(hide = true)]
    Prove,
    /// For git to run: gate a push to the default branch
    PrePush {
        /// The remote's name and address, which git passes
        #[arg(hide = true)]
        remote: Vec<String>,
    },
}

#[derive(Debug, Args)]
pub struct Arguments {
    /// Whose hooks [default: claude, codex, and each other agent that you have used]
    #[arg(value_enum, ignore_case = true, value_name = "HOST")]
    hosts: Vec<Host>,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
    /// Only show the edit
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

pub fn run(command: &Command, options: &Options) -> Result<Status> {
    let answered = match command {
        Command::Install(arguments) => return edit(arguments, Some(&program()?), options),
        Command::Uninstall(arguments) => return edit(arguments, None, options),
        Command::PrePush { .. } => return pre_push(options),
        Command::Prove => options.verifier().and_then(|verifier| verifier.prove_automatically()),
        Command::Stop => stop(options),
        Command::Notification => notification(),
    };
    // An agent takes status 2 as an order to go on working, so our failure must never give it.
    if let Err(error) = answered {
        output::failure(&error);
    }
    Ok(Status::Clear)
}

fn input() -> Result<String> {
    let mut bytes = Vec::new();
    if !io::stdin().is_terminal() {
        io::stdin()
            .read_to_end(&mut bytes)
            .map_err(|error| Error::unreadable("standard input".as_ref(), &error))?;
    }
    Ok(text::decode(&bytes))
}

fn stop(options: &Options) -> Result<()> {
    let (call, context, folder) =
        (Call::parse(&input()?)?, options.context()?, options.directory()?);
    let answer = stop::answer(&call, &context, &folder, Timestamp::now())?;
    let folder = call.cwd.unwrap_or(folder);
    if !matches!(answer, Answer::HandBack(_)) && automatic::is_asked_for(&context, &folder) {
        start_proof(&folder, options)?;
    }
    let reply = match answer {
        Answer::LetGo => return Ok(()),
        Answer::HandBack(reason) => StopReply::Block { decision: "block", reason },
        Answer::GiveUp(system_message) => StopReply::Message { system_message },
    };
    output::json(&reply).map(drop)
}

/// It goes on by itself, since the agent's program waits for the hook and ends it after a while.
fn start_proof(folder: &Path, options: &Options) -> Result<()> {
    let cannot = |error| {
        Error::unavailable(
            format!("cannot start the proof: {error}"),
            "run `dawnwatch verify --prove`",
        )
    };
    let mut command = process::Command::new(env::current_exe().map_err(cannot)?);
    command.args(["hook", "prove", "-C"]).arg(folder);
    command
        .args(options.config_file()?.iter().flat_map(|file| ["--config".as_ref(), file.as_path()]));
    platform::detach(&mut command).map_err(cannot)
}

fn notification() -> Result<()> {
    hook::notification(&Call::parse(&input()?)?, &Environment::of_process()?, Timestamp::now())
}

fn pre_push(options: &Options) -> Result<Status> {
    let (usual, folder) = (options.context()?, options.directory()?);
    let Some(request) = push::request(&Git::discover(&folder)?, &input()?, &usual.request)? else {
        return Ok(Status::Clear);
    };
    let context = Arc::new(Context { request, ..Context::clone(&usual) });
    let clock = clock(&context);
    let gated = gate::review(&context, &folder, clock.now)?;
    let answer = merge::answer(&gated);
    output::lines(answer.lines(&clock))?;
    Ok(answer.verdict.into())
}

/// By its whole path, since an agent's program may have been started with another `PATH`.
fn program() -> Result<String> {
    let path = env::current_exe().ok();
    path.as_deref().and_then(Path::to_str).map(Into::into).ok_or_else(|| {
        Error::unavailable(
            "cannot name this program's own file",
            "move it to a path that is plain text",
        )
    })
}

fn edit(arguments: &Arguments, program: Option<&str>, options: &Options) -> Result<Status> {
    let (environment, folder) = (Environment::of_process()?, options.directory()?);
    if program.is_none() && !arguments.dry_run {
        record::refuse_agent(environment.agent_variable)?;
    }
    let mut hosts = if arguments.hosts.is_empty() {
        Host::usual(&environment)
    } else {
        arguments.hosts.clone()
    };
    hosts.dedup();
    let files: Result<Vec<_>> =
        hosts.iter().map(|host| host.files(&environment, &folder)).collect();
    let planned =
        files?.into_iter().flatten().map(|(file, holding)| Edit::plan(holding, file, program));
    let mut edits: Vec<Edit> = planned.collect::<Result<_>>()?;
    edits.retain(|edit| edit.holding != Holding::DoomedGate || edit.old != edit.new);
    if !options.json {
        output::lines(edits.iter().flat_map(|edit| setup::edit(&edit.file, &edit.old, &edit.new)))?;
    }
    let due: Vec<_> = edits.iter().filter(|edit| edit.old != edit.new).collect();
    let is_made = !due.is_empty() && !arguments.dry_run && (arguments.yes || is_agreed());
    if is_made {
        due.iter().try_for_each(|edit| edit.apply())?;
    }
    let advice =
        due.iter().filter(|_| is_made && program.is_some()).filter_map(|edit| match edit.holding {
            Holding::Settings(Program::Codex) => {
                Some("Codex runs a new hook only once you have trusted it: type /hooks there.")
            }
            Holding::CallToGate => Some(
                "Commit Husky's script. It does nothing for those who have not installed the gate.",
            ),
            _ => None,
        });
    let outcome = if is_made { "Done." } else { "Nothing was changed." };
    let edits = due.iter().map(|edit| json::setup::edit(&edit.file, &edit.old, &edit.new));
    options.print(
        || Edits { changed: is_made, edits: edits.collect() },
        || [outcome].into_iter().chain(advice).map(str::to_owned),
    )?;
    Ok(Status::Clear)
}

/// A script that runs this command has said what it wants.
fn is_agreed() -> bool {
    !io::stdin().is_terminal() || output::is_agreed("Make this edit?")
}
