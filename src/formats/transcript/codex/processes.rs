//! Joins the calls and polls of a command into one run.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::output::{self, Answer, Piece, ScriptState};
use crate::{
    domain::{
        agent::transcript::{EventId, EventKind, Exit, Moment, Run},
        path,
    },
    formats::transcript::reader::keep_end,
};

/// A run that never reports its end is forgotten once this many newer ones are open.
const MOST_OPEN: usize = 32;

/// One thing that a call does.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Start {
        command: String,
        workdir: Option<String>,
    },
    /// `None` where the script computed the id.
    Poll(Option<String>),
    Patch,
}

/// Codex's own record of a command's end.
pub struct Ended<'a> {
    pub call: &'a str,
    pub session: Option<String>,
    pub run: Run,
}

#[derive(Serialize, Deserialize)]
struct Process {
    run: Run,
    started_by: String,
    session: Option<String>,
    /// The patches that its script makes first, less those that have landed.
    patches_due: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Processes {
    /// Whether each command of a script leaves a record when it ends. Then those say what ran,
    /// and the script's text only helps to follow what is still running.
    pub are_all_recorded: bool,
    /// Whether one has done so since the last answer.
    any_ended: bool,
    /// Oldest first.
    open: Vec<Process>,
    /// The runs that each unanswered call will bring news of.
    awaited: HashMap<String, Vec<EventId>>,
    /// The same, for scripts that are still running.
    cells: HashMap<String, Vec<EventId>>,
    /// The commands that ended lately, whose end may be told a second time.
    ended: Vec<String>,
}

pub fn run(call: EventId, started: Moment, command: String, folder: String) -> Run {
    Run {
        call,
        started,
        command,
        folder: Some(folder),
        output: String::new(),
        exit: Exit::Unknown,
        is_unsandboxed: false,
    }
}

impl Processes {
    pub fn begin(&mut self, call: &str, steps: Vec<Step>, id: EventId, at: Moment, cwd: &str) {
        let (mut runs, mut patches_due) = (Vec::new(), 0);
        for (step, index) in steps.into_iter().zip(0..) {
            let ordinal = (index - patches_due) as u64;
            match step {
                Step::Patch => patches_due += 1,
                Step::Start { command, workdir } => {
                    let run = run(
                        EventId(id.0 ^ (ordinal << 16)),
                        at,
                        command,
                        path::resolve(cwd, &workdir.unwrap_or_default()),
                    );
                    runs.push(run.call);
                    let started_by = call.to_owned();
                    self.open.push(Process { run, started_by, session: None, patches_due });
                }
                Step::Poll(session) => {
                    // A script need not have printed the id in a form that we know.
                    let by_id = self
                        .open
                        .iter()
                        .rfind(|process| session.is_some() && process.session == session);
                    let unnamed = || {
                        self.open
                            .iter()
                            .rfind(|process| session.is_none() || process.session.is_none())
                    };
                    runs.extend(
                        by_id
                            .or_else(unnamed)
                            .map(|process| process.run.call)
                            .filter(|run| !runs.contains(run)),
                    );
                }
            }
        }
        self.open.drain(..self.open.len().saturating_sub(MOST_OPEN));
        if !runs.is_empty() {
            self.awaited.insert(call.to_owned(), runs);
        }
    }

    pub fn wait(&mut self, call: &str, cell: &str) {
        if let Some(runs) = self.cells.remove(cell) {
            self.awaited.insert(call.to_owned(), runs);
        }
    }

    /// A command that comes after a patch in its script starts no sooner than that lands.
    pub fn note_patch(&mut self, at: Moment) {
        for process in self.open.iter_mut().filter(|process| process.patches_due > 0) {
            (process.run.started, process.patches_due) = (at, process.patches_due - 1);
        }
    }

    /// The runs that this result has news of.
    pub fn answer(&mut self, call: &str, blocks: impl FnOnce() -> Vec<String>) -> Vec<EventKind> {
        let any_ended = std::mem::take(&mut self.any_ended);
        let Some(mut runs) = self.awaited.remove(call) else { return Vec::new() };
        let (mut pieces, state) = match output::read(blocks()) {
            Answer::Pieces(pieces) => return self.share_out(runs, pieces, call),
            Answer::NeverRan => return self.refuse(|process| process.started_by == call),
            Answer::Script(pieces, state) => (pieces, state),
        };
        let mut events = Vec::new();
        match &state {
            ScriptState::Running(cell) => drop(self.cells.insert(cell.clone(), runs.clone())),
            ScriptState::Failed(error) => {
                let is_alone = runs.len() == 1 && pieces.is_empty();
                let none_ran = error.starts_with("SyntaxError")
                    || (is_alone && error.starts_with("exec_command failed"));
                let is_at_patch = error.starts_with("apply_patch");
                events = self.refuse(|process| {
                    runs.contains(&process.run.call)
                        && process.session.is_none()
                        && (none_ran || (is_at_patch && process.patches_due > 0))
                });
                runs.retain(|run| self.position(*run).is_some());
            }
            ScriptState::Completed => {}
        }
        if !matches!(state, ScriptState::Running(_)) {
            let own = self.open.iter_mut().filter(|process| runs.contains(&process.run.call));
            own.for_each(|process| process.patches_due = 0);
        }
        if self.are_all_recorded {
            let may_be_output = !any_ended && !matches!(state, ScriptState::Failed(_));
            pieces.retain(|piece| {
                piece.exit == Exit::Unknown && (may_be_output || piece.session.is_some())
            });
            runs.retain(|run| !pieces.is_empty() && self.position(*run).is_some());
        }
        events.extend(self.share_out(runs, pieces, call));
        events
    }

    fn refuse(&mut self, never_ran: impl Fn(&Process) -> bool) -> Vec<EventKind> {
        let refused = self.open.extract_if(.., |process| never_ran(process));
        refused.map(|process| EventKind::Refused(EventKind::Run(process.run).into())).collect()
    }

    fn share_out(&mut self, runs: Vec<EventId>, pieces: Vec<Piece>, call: &str) -> Vec<EventKind> {
        let pieces = if pieces.len() == runs.len() {
            pieces
        } else {
            vec![pooled(pieces, runs.len()); runs.len()]
        };
        runs.into_iter()
            .zip(pieces)
            .filter_map(|(run, piece)| self.advance(run, piece, call))
            .map(EventKind::Run)
            .collect()
    }

    fn position(&self, run: EventId) -> Option<usize> {
        self.open.iter().position(|process| process.run.call == run)
    }

    fn advance(&mut self, run: EventId, piece: Piece, call: &str) -> Option<Run> {
        let position = self.position(run)?;
        let process = &mut self.open[position];
        let is_news =
            !piece.output.is_empty() || piece.exit != Exit::Unknown || process.started_by == call;
        process.run.output.push_str(&piece.output);
        keep_end(&mut process.run.output);
        process.session = piece.session.or(process.session.take());
        process.run.exit = piece.exit;
        if piece.exit == Exit::Unknown {
            return is_news.then(|| process.run.clone());
        }
        let run = self.open.remove(position).run;
        self.ended.drain(..self.ended.len().saturating_sub(MOST_OPEN));
        self.ended.push(run.command.clone());
        Some(run)
    }

    /// The run under the id and start by which it is known. `None` if its end has been told.
    pub fn end(&mut self, Ended { call, session, run }: Ended) -> Option<Run> {
        self.any_ended = true;
        let (open, is_same) = (&self.open, |process: &&Process| process.run.command == run.command);
        // Of a command that a script has twice, the first ends first.
        let by_command = || {
            let latest = open.iter().rfind(is_same)?;
            open.iter().filter(is_same).find(|process| process.started_by == latest.started_by)
        };
        let known = (open.iter().find(|process| process.started_by == call))
            .or_else(|| open.iter().find(|process| session.is_some() && process.session == session))
            .or_else(by_command);
        if let Some(position) = known.and_then(|process| self.position(process.run.call)) {
            let Run { call, started, .. } = self.open.remove(position).run;
            return Some(Run { call, started, ..run });
        }
        match self.ended.iter().position(|command| *command == run.command) {
            Some(told) => {
                self.ended.remove(told);
                None
            }
            None => Some(run),
        }
    }
}

/// Output that cannot be shared out goes to each of the runs, and a status to none but a lone one.
fn pooled(pieces: Vec<Piece>, runs: usize) -> Piece {
    let last = pieces.last().filter(|_| runs == 1);
    Piece {
        exit: last.map_or(Exit::Unknown, |last| last.exit),
        session: last.and_then(|last| last.session.clone()),
        output: pieces.into_iter().map(|piece| piece.output).collect::<Vec<_>>().join("\n"),
    }
}
