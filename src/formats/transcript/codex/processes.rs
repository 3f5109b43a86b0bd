//! Joins the calls and polls of a command into one run.

use std::collections::HashMap;

use super::output::{self, Answer, Piece};
use crate::domain::{
    agent::transcript::{EventId, EventKind, Exit, Moment, Run},
    path,
};

/// Of a long run's output, the end is what holds its summary.
const MOST_OUTPUT: usize = 256 << 10;
/// A run that never reports its end is forgotten once this many newer ones are open.
const MOST_OPEN: usize = 32;

/// What a call does about one process.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Step {
    Start {
        command: String,
        workdir: Option<String>,
    },
    /// `None` where the script computed the id.
    Poll(Option<String>),
}

struct Process {
    run: Run,
    started_by: String,
    session: Option<String>,
}

#[derive(Default)]
pub struct Processes {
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
    Run { call, started, command, folder: Some(folder), output: String::new(), exit: Exit::Unknown }
}

impl Processes {
    pub fn begin(&mut self, call: &str, steps: Vec<Step>, id: EventId, at: Moment, cwd: &str) {
        let mut runs = Vec::new();
        for (step, ordinal) in steps.into_iter().zip(0_u64..) {
            match step {
                Step::Start { command, workdir } => {
                    let run = run(
                        EventId(id.0 ^ (ordinal << 16)),
                        at,
                        command,
                        path::resolve(cwd, &workdir.unwrap_or_default()),
                    );
                    runs.push(run.call);
                    self.open.push(Process { run, started_by: call.to_owned(), session: None });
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

    /// The runs that this result has news of.
    pub fn answer(&mut self, call: &str, blocks: impl FnOnce() -> Vec<String>) -> Vec<EventKind> {
        let Some(runs) = self.awaited.remove(call) else { return Vec::new() };
        let pieces = match output::read(blocks()) {
            Answer::Pieces(pieces) => pieces,
            Answer::Pending(cell, pieces) => {
                self.cells.insert(cell, runs.clone());
                pieces
            }
            Answer::NeverRan => {
                let refused = self.open.extract_if(.., |process| process.started_by == call);
                return refused
                    .map(|process| EventKind::Refused(EventKind::Run(process.run).into()))
                    .collect();
            }
        };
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

    fn advance(&mut self, run: EventId, piece: Piece, call: &str) -> Option<Run> {
        let position = self.open.iter().position(|process| process.run.call == run)?;
        let process = &mut self.open[position];
        let is_news =
            !piece.output.is_empty() || piece.exit != Exit::Unknown || process.started_by == call;
        let output = &mut process.run.output;
        output.push_str(&piece.output);
        output.drain(..output.ceil_char_boundary(output.len().saturating_sub(MOST_OUTPUT)));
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

    /// Codex's own record of a command's end. `fresh` stands in where its start was not seen.
    pub fn end(&mut self, call: &str, fresh: Run, output: String, code: i32) -> Option<Run> {
        let by_call = self.open.iter().position(|process| process.started_by == call);
        let known = by_call
            .or_else(|| self.open.iter().rposition(|process| process.run.command == fresh.command));
        let told = self.ended.iter().position(|command| *command == fresh.command);
        let run = match (known, told) {
            (Some(position), _) => self.open.remove(position).run,
            (None, Some(position)) => {
                self.ended.remove(position);
                return None;
            }
            (None, None) => fresh,
        };
        Some(Run { output, exit: Exit::from_text(&code.to_string()), ..run })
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
