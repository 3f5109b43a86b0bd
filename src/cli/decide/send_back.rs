//! `dawnwatch send-back`

use std::{
    fs::{self, OpenOptions},
    io::{self, IsTerminal},
    path::PathBuf,
};

use clap::Args;
use crossterm::{clipboard::CopyToClipboard, execute};
use jiff::Timestamp;

use super::{record::with_typed_text, selection::Selection};
use crate::{
    cli::{
        options::{Options, cancel_on_signals, via},
        output::{self, Status},
    },
    domain::{
        agent::feedback::Progress,
        error::{Error, Result},
        findings::finding::Finding,
    },
    render::{json, markdown, text::triage},
    review::snapshot::Snapshot,
    system::platform::TERMINAL,
    workflows::{
        decide::{self, send_back},
        deliver::{
            Sending,
            route::{Route, Way},
        },
        record,
    },
};

#[derive(Args)]
#[command(
    after_help = "With no ids or filters it takes what blocks, and what was sent back before and is still open. Line comments always go along."
)]
pub struct Arguments {
    /// What you have to add
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Option<String>,
    /// Write it to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Put it on the terminal's clipboard (OSC 52)
    #[arg(long)]
    clipboard: bool,
    /// Send it to the agent: by its queue, a resume, or our stop hook
    #[arg(long, conflicts_with_all = ["output", "clipboard"])]
    to_agent: bool,
    /// Start the agent's program without asking first
    #[arg(long, short, requires = "to_agent")]
    yes: bool,
    /// Only show how it would get there
    #[arg(long, requires = "to_agent", conflicts_with = "yes")]
    dry_run: bool,
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let note = arguments.comment.as_deref().unwrap_or_default();
    let status = match arguments.to_agent {
        true => to_agent(arguments, note, options),
        false => send(arguments, note, options).map(|()| Status::Clear),
    };
    status.map_err(|error| with_typed_text(note, error))
}

fn chosen<'a>(arguments: &Arguments, snapshot: &'a Snapshot) -> Result<Vec<&'a Finding>> {
    let named = arguments.selection.given(snapshot, Finding::is_open)?;
    let findings = named.unwrap_or_else(|| send_back::usual(snapshot));
    findings.iter().copied().try_for_each(decide::check_open)?;
    Ok(findings)
}

fn to_agent(arguments: &Arguments, note: &str, options: &Options) -> Result<Status> {
    let (snapshot, _) = options.snapshot()?;
    record::require_person(&snapshot.worktree)?;
    let chosen = chosen(arguments, &snapshot)?.into_iter().cloned().collect();
    let sending = Sending { route: Route::find(&snapshot)?, chosen, note: note.to_owned() };
    let (parcel, route) = (sending.parcel(&snapshot)?, &sending.route);
    let place = snapshot.worktree.context.environment.abbreviate(&route.folder);
    output::aside(&format!("To send: {}. {}", triage::contents(&parcel), route.explanation()));
    route.command().iter().for_each(|line| output::aside(&format!("  In {place}: {line}")));
    let must_ask = route.command().is_some() && !arguments.yes && !arguments.dry_run;
    if must_ask && !io::stdin().is_terminal() {
        return Err(Error::usage(
            "there is no terminal to ask in",
            "add --yes to start that program",
        ));
    }
    if arguments.dry_run || (must_ask && !output::is_agreed("Start it?")) {
        let (text, delivery) =
            (markdown::send_back(&parcel), delivery(route, Progress::NotDelivered));
        let document = || json::triage::send_back(&parcel, &text, &[], Some(delivery));
        options.print(document, || ["Nothing was sent.".to_owned()])?;
        return Ok(Status::Clear);
    }
    let mut sent = sending.send(&snapshot, via(), Timestamp::now())?;
    let progress = sent.await_arrival(&cancel_on_signals()?)?;
    let delivery = Some(delivery(&sent.route, progress));
    let document =
        || json::triage::send_back(&sent.parcel, &sent.letter.text, &sent.entries, delivery);
    options.print(document, || [sent.outcome(progress)])?;
    let is_on_its_way =
        progress > Progress::NotDelivered || matches!(sent.route.way, Way::StopHook { .. });
    Ok(if is_on_its_way { Status::Clear } else { Status::Undecided })
}

fn delivery(route: &Route, progress: Progress) -> json::triage::Delivery {
    let program = route.session.program.command();
    json::triage::Delivery { program, way: route.name(), command: route.command(), progress }
}

fn send(arguments: &Arguments, note: &str, options: &Options) -> Result<()> {
    let (snapshot, clock) = options.snapshot()?;
    let findings = chosen(arguments, &snapshot)?;
    let parcel = send_back::parcel(&snapshot, &findings, note);
    let text = markdown::send_back(&parcel);

    // The journal is written last, so that it never records something that was not sent.
    let destinations = write_out(&text, arguments, options)?;
    if !options.json && destinations.is_empty() {
        output::lines(text.lines().map(str::to_owned))?;
    }
    let entries = if parcel.is_empty() || snapshot.worktree.agent_variable.is_some() {
        Vec::new()
    } else {
        decide::record(&snapshot, send_back::action(findings, note, &parcel), via(), clock.now)?
    };
    let sent = |place| format!("Sent {} to {place}", triage::contents(&parcel));
    let document = || json::triage::send_back(&parcel, &text, &entries, None);
    options.print(document, || destinations.iter().map(sent)).map(drop)
}

/// Returns where it went, other than to standard output.
fn write_out(text: &str, arguments: &Arguments, options: &Options) -> Result<Vec<String>> {
    let mut destinations = Vec::new();
    if let Some(path) = &arguments.output {
        fs::write(options.directory()?.join(path), text).map_err(|error| {
            Error::usage(format!("cannot write {}: {error}", path.display()), "name another file")
        })?;
        destinations.push(path.display().to_string());
    }
    if arguments.clipboard {
        let terminal = OpenOptions::new().write(true).open(TERMINAL);
        let copied =
            terminal.and_then(|mut out| execute!(out, CopyToClipboard::to_clipboard_from(text)));
        copied.map_err(|error| {
            let message = format!("there is no terminal whose clipboard could take it: {error}");
            Error::usage(message, "use --output FILE, or standard output")
        })?;
        destinations.push("the terminal's clipboard".to_owned());
    }
    Ok(destinations)
}
