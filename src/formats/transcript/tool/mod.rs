//! A tool that is not the agent's own, such as an MCP server's. Anyone can write one, so what it
//! does is told from the shape of its input and the words of its name.

use serde::{Deserialize, Serialize};

mod input;
mod name;
mod result;
#[cfg(test)]
mod tests;

pub use self::input::Input;
use self::name::Name;
use crate::domain::{
    agent::transcript::{Edit, EventId, EventKind, Exit, Moment, Run},
    digest::Digest,
    path,
};

/// A call that awaits its result.
#[derive(Clone, Serialize, Deserialize)]
pub enum Call {
    Shell {
        run: Run,
        /// The tool's name, if that leaves open whether the command is a shell's.
        doubted: Option<String>,
        /// The result is what a search of the output found, and may quote other runs.
        is_searched: bool,
    },
    Edit(Edit),
    PullRequest(String),
    Unread(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Done,
    /// The tool reported an error, which need not be its command's.
    Failed,
    Refused,
}

/// A run of which nothing is known yet, under the id of its tool call.
pub fn started(id: &str, at: Moment, command: String, folder: &str) -> Run {
    Run {
        call: EventId(Digest::of(id).short()),
        started: at,
        command,
        folder: Some(folder.to_owned()).filter(|folder| !folder.is_empty()),
        output: String::new(),
        exit: Exit::Unknown,
        is_unsandboxed: false,
    }
}

/// As [`started`], from the input of an agent's own shell tool.
pub fn shell(id: &str, at: Moment, input: &Input, cwd: &str) -> Option<Run> {
    let folder = path::resolve(cwd, &input.folder().unwrap_or_default());
    Some(started(id, at, input.text(&["command"])?, &folder))
}

/// Whether a tool of this name might have run a check.
pub fn may_check(name: &str) -> bool {
    Name::new(name).may_check()
}

impl Call {
    /// `None` for a tool that plainly ran no check and changed no file.
    pub fn new(id: &str, tool: &str, input: &Input, at: Moment, cwd: &str) -> Option<Self> {
        let name = Name::new(tool);
        if name.opens_pull_request() {
            return Some(Self::PullRequest(input.text(&["body"]).unwrap_or_default()));
        }
        let writes = input.replaces_text() || name.writes();
        if let Some(edit) = writes.then(|| input.edit(cwd)).flatten() {
            return (!input.is_remote() && !input.is_dry_run()).then_some(Self::Edit(edit));
        }
        let is_shell = name.is_shell() || input.is_shell_code();
        let command = input.command(is_shell).filter(|_| name.may_check() || !name.reads());
        match command {
            Some(_) if input.is_remote() => Some(Self::Unread(tool.to_owned())),
            Some(command) => {
                let folder = path::resolve(cwd, &input.folder().unwrap_or_default());
                Some(Self::Shell {
                    run: started(id, at, command, &folder),
                    doubted: (!is_shell).then(|| tool.to_owned()),
                    is_searched: input.searches(),
                })
            }
            None => name.may_check().then(|| Self::Unread(tool.to_owned())),
        }
    }

    pub fn finish(self, ending: Ending, result: &str) -> Vec<EventKind> {
        let refused = |kind: EventKind| vec![EventKind::Refused(kind.into())];
        match (self, ending) {
            (Self::Shell { run, .. }, Ending::Refused) => refused(EventKind::Run(run)),
            (Self::Shell { run, doubted, is_searched }, _) => {
                let (output, exit) = result::read(if is_searched { "" } else { result });
                let run = EventKind::Run(Run { output, exit, ..run });
                doubted.map(EventKind::UnreadTool).into_iter().chain([run]).collect()
            }
            (Self::Edit(edit), Ending::Done) => vec![EventKind::Edit(edit)],
            (Self::Edit(edit), _) => refused(EventKind::Edit(edit)),
            (Self::PullRequest(body), Ending::Done) => vec![EventKind::PullRequest(body)],
            (Self::Unread(name), Ending::Done | Ending::Failed) => {
                vec![EventKind::UnreadTool(name)]
            }
            (Self::PullRequest(_) | Self::Unread(_), _) => Vec::new(),
        }
    }
}
