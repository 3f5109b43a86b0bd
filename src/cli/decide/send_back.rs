//! `dawnwatch send-back`

use std::{
    fs::{self, OpenOptions},
    path::PathBuf,
};

use clap::Args;
use crossterm::{clipboard::CopyToClipboard, execute};

use super::{record::with_typed_text, selection::Selection};
use crate::{
    cli::{
        options::{Options, via},
        output::{self, Status},
    },
    domain::{
        error::{Error, Result},
        findings::finding::Finding,
    },
    render::{json, markdown, text::triage},
    system::platform::TERMINAL,
    workflows::decide::{self, send_back},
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
    #[command(flatten)]
    selection: Selection,
}

pub fn run(arguments: &Arguments, options: &Options) -> Result<Status> {
    let note = arguments.comment.as_deref().unwrap_or_default();
    send(arguments, note, options).map_err(|error| with_typed_text(note, error))?;
    Ok(Status::Clear)
}

fn send(arguments: &Arguments, note: &str, options: &Options) -> Result<()> {
    let (snapshot, clock) = options.snapshot()?;
    let named = arguments.selection.given(&snapshot, Finding::is_open)?;
    let findings = named.unwrap_or_else(|| send_back::usual(&snapshot));
    findings.iter().copied().try_for_each(decide::check_open)?;
    let parcel = send_back::parcel(&snapshot, &findings, note);
    let text = markdown::send_back(&parcel);

    // The journal is written last, so that it never records something that was not sent.
    let destinations = deliver(&text, arguments, options)?;
    if !options.json && destinations.is_empty() {
        output::lines(text.lines().map(str::to_owned))?;
    }
    let entries = if parcel.is_empty() || snapshot.worktree.agent_variable.is_some() {
        Vec::new()
    } else {
        decide::record(&snapshot, send_back::action(findings, note, &parcel), via(), clock.now)?
    };
    let sent = |place| format!("Sent {} to {place}", triage::contents(&parcel));
    let document = || json::triage::send_back(&parcel, &text, &entries);
    options.print(document, || destinations.iter().map(sent)).map(drop)
}

/// Returns where it went, other than to standard output.
fn deliver(text: &str, arguments: &Arguments, options: &Options) -> Result<Vec<String>> {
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
