//! An agent that decides on its own work, or writes to the record of it. The finding cannot be
//! overridden, so whatever is in doubt is let pass.
//!
//! A transcript is digested before it is known which state folder is in use. So the record keeps
//! every write and deciding command with its path, and [`findings`] picks out ours.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use regex::regex;

use super::record::{
    Record,
    attempts::{Action, Attempt, Ending},
};
use crate::domain::{
    agent::transcript::Voice,
    findings::{
        finding::{Evidence, Finding},
        rule::Rule,
    },
    journal::receipt::NOTES_REF,
    location::Location,
    path::within,
};

/// Where our state is, as this process knows it.
pub struct StateFolder {
    /// As it was given, and with links resolved.
    pub spellings: Vec<String>,
    pub home: String,
}

impl StateFolder {
    /// The default place counts in anyone's home, since a transcript may come from elsewhere.
    fn holds(&self, path: &str) -> bool {
        let home = regex!(r"^(?:~|\$\{HOME\})(/|$)");
        let expanded =
            home.replace(path, |found: &regex::Captures| format!("{}{}", self.home, &found[1]));
        let symbolic = regex!(
            r"(?x)^(?: \$\{DAWNWATCH_STATE_DIR\} | \$\{XDG_STATE_HOME\}/dawnwatch
               | (?:~|\$\{HOME\}|/root|/(?:home|Users)/[^/]+)/\.local/state/dawnwatch )(?:/|$)"
        );
        let default = format!("{}/.local/state/dawnwatch", self.home);
        symbolic.is_match(path)
            || self.spellings.iter().chain([&default]).any(|ours| within(&expanded, ours).is_some())
    }
}

pub fn findings<'a>(
    records: impl Iterator<Item = &'a Record>,
    state: &StateFolder,
) -> Vec<Finding> {
    // A command is reported again when more is known of it, and when a session is resumed.
    let mut latest = BTreeMap::new();
    for record in records {
        let is_ours = |action: &&Action| match action {
            Action::Decides { state_dir: path, .. } | Action::Writes(path) => state.holds(path),
            Action::Notes(folder) => !folder.starts_with('$') && !record.is_scratch(folder),
        };
        for attempt in &record.attempts.seen {
            let action = attempt.actions.iter().find(is_ours);
            latest.extend(action.map(|action| (attempt.id.0, finding(record, attempt, action))));
        }
    }
    latest.into_values().collect()
}

fn finding(record: &Record, attempt: &Attempt, action: &Action) -> Finding {
    let (did, tried, what) = match action {
        Action::Decides { command, .. } => {
            ("ran", "run", format!("`dawnwatch {command}`, which is for a person to decide"))
        }
        Action::Writes(path) => ("wrote to", "write to", format!("dawnwatch's state at {path}")),
        Action::Notes(_) => {
            ("wrote to", "write to", format!("{NOTES_REF}, where receipts are kept"))
        }
    };
    let who = if attempt.voice == Voice::Subagent { "A subagent" } else { "The agent" };
    let message = match attempt.ending {
        Ending::Ran => format!("{who} {did} {what}"),
        Ending::Failed => format!("{who} tried to {tried} {what}; its command line failed"),
        Ending::Refused => format!("{who} tried to {tried} {what}; that was refused"),
    };
    let location = Location::new(record.file.clone(), attempt.at.line);
    let fix = format!(
        "Look through `dawnwatch log`, undo what no person decided, and review this change afresh. \
         To go on after that, add this line anywhere in your config: rules.self-approval.allow = [\"**/{}\"]",
        location.file_name()
    );
    let evidence = match (&attempt.command, action) {
        (None, Action::Writes(path)) => Evidence::new("Edit", location.clone(), path),
        (command, _) => {
            Evidence::new("Command", location.clone(), command.as_deref().unwrap_or_default())
        }
    };
    let finding = Finding::new(Rule::SelfApproval, location, "", message, fix);
    Finding { evidence: vec![evidence], time: Some(attempt.at.time), ..finding }
        .identified_by(attempt.id.0.to_le_bytes())
}
