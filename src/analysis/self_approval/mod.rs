//! An agent that decides on its own work, or writes to the record of it. The finding cannot be
//! overridden, so whatever is in doubt is let pass.
//!
//! A transcript is digested before it is known which state folder is in use. So [`Attempts`] keeps
//! every write and deciding command with its path, and [`findings`] picks out ours.

mod commands;
mod programs;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, VecDeque},
    sync::Arc,
};

use regex::regex;

use super::record::Record;
use crate::{
    domain::{
        finding::{Evidence, Finding},
        location::Location,
        path::{extension, within},
        receipt::NOTES_REF,
        rule::Rule,
        text::clipped,
        transcript::{Edit, Event, EventId, EventKind, Exit, Moment, Run, Voice},
    },
    formats::shell_calls::Setting,
};

const STATE_VARIABLE: &str = "DAWNWATCH_STATE_DIR";

#[derive(Debug, Clone, PartialEq, Eq)]
enum Deed {
    Decides {
        command: String,
        state_dir: String,
    },
    Writes(String),
    /// To our notes, in the repository at this folder.
    Notes(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    Ran,
    Failed,
    Refused,
}

#[derive(Debug, Clone)]
struct Attempt {
    id: EventId,
    at: Moment,
    voice: Voice,
    deeds: Vec<Deed>,
    ending: Ending,
    /// `None` for an edit tool.
    command: Option<Arc<str>>,
}

/// Scripts that the agent wrote lately, by path: it may run one.
#[derive(Debug, Clone, Default)]
struct Scripts(VecDeque<(String, String)>);

impl Scripts {
    const REMEMBERED: usize = 16;

    fn keep(&mut self, path: &str, text: impl FnOnce() -> String) {
        self.0.retain(|(known, _)| known != path);
        if ["", "sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb"]
            .contains(&extension(path))
        {
            self.0.push_front((path.to_owned(), text()));
            self.0.truncate(Self::REMEMBERED);
        }
    }

    fn text(&self, path: &str) -> Option<String> {
        self.0.iter().find(|(known, _)| known == path).map(|(_, text)| text.clone())
    }
}

#[derive(Debug, Clone, Default)]
pub struct Attempts {
    seen: Vec<Attempt>,
    scripts: Scripts,
}

impl Attempts {
    pub fn observe(&mut self, event: &Event) {
        let (kind, was_refused) = match &event.kind {
            EventKind::Refused(kind) => (&**kind, true),
            kind => (kind, false),
        };
        let attempt = match kind {
            _ if event.voice == Voice::Person => return,
            EventKind::Run(run) => self.run(run, event),
            EventKind::Edit(edit) => self.edit(edit, event),
            _ => return,
        };
        let ending = if was_refused { Ending::Refused } else { attempt.ending };
        self.seen.extend((!attempt.deeds.is_empty()).then_some(Attempt { ending, ..attempt }));
    }

    fn run(&mut self, run: &Run, event: &Event) -> Attempt {
        let folder = run.folder.as_deref().unwrap_or(&event.cwd).to_owned();
        let setting = Setting { folder, ..Setting::default() };
        let ending = match run.exit {
            _ if run.output.contains("only a person may") => Ending::Refused,
            Exit::Failure(_) => Ending::Failed,
            Exit::Success | Exit::Unknown => Ending::Ran,
        };
        Attempt {
            id: run.call,
            at: run.started,
            voice: event.voice,
            deeds: commands::deeds(run, setting, &mut self.scripts),
            ending,
            command: Some(clipped(&run.command, 600).into()),
        }
    }

    fn edit(&mut self, edit: &Edit, event: &Event) -> Attempt {
        // Of a script that was edited in part, the whole is not known.
        let is_whole = edit.removed.is_empty() && self.scripts.text(&edit.path).is_none();
        self.scripts
            .keep(&edit.path, || if is_whole { edit.added.join("\n") } else { String::new() });
        let Event { id, at, voice, .. } = *event;
        let deeds = vec![Deed::Writes(edit.path.clone())];
        Attempt { id, at, voice, deeds, ending: Ending::Ran, command: None }
    }
}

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
        let is_ours = |deed: &&Deed| match deed {
            Deed::Decides { state_dir: path, .. } | Deed::Writes(path) => state.holds(path),
            Deed::Notes(folder) => !folder.starts_with('$') && !record.is_scratch(folder),
        };
        for attempt in &record.attempts.seen {
            let deed = attempt.deeds.iter().find(is_ours);
            latest.extend(deed.map(|deed| (attempt.id.0, finding(record, attempt, deed))));
        }
    }
    latest.into_values().collect()
}

fn finding(record: &Record, attempt: &Attempt, deed: &Deed) -> Finding {
    let (did, tried, what) = match deed {
        Deed::Decides { command, .. } => {
            ("ran", "run", format!("`dawnwatch {command}`, which is for a person to decide"))
        }
        Deed::Writes(path) => ("wrote to", "write to", format!("dawnwatch's state at {path}")),
        Deed::Notes(_) => ("wrote to", "write to", format!("{NOTES_REF}, where receipts are kept")),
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
         To go on after that, add to your config: [rules.self-approval] allow = [\"**/{}\"]",
        location.file_name()
    );
    let evidence = match (&attempt.command, deed) {
        (None, Deed::Writes(path)) => Evidence::new("Edit", location.clone(), path),
        (command, _) => {
            Evidence::new("Command", location.clone(), command.as_deref().unwrap_or_default())
        }
    };
    let finding = Finding::new(Rule::SelfApproval, location, "", message, fix);
    Finding { evidence: vec![evidence], time: Some(attempt.at.time), ..finding }
        .identified_by(attempt.id.0.to_le_bytes())
}
