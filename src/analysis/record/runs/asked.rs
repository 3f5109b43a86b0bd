//! A check that a command line asks for, and what the line's shape says of how it ended.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::view::View;
use crate::{
    analysis::intent::Invocation,
    domain::{
        agent::transcript::{Exit, Run},
        checks::report::Outcome,
    },
    formats::shell::{Command, FIRST_STATUS, Link, STATUS, Script},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Asked {
    pub invocation: Invocation,
    pub folder: String,
    /// By its exit status alone.
    pub status: Outcome,
    pub view: View,
    pub part: Part,
    /// Whether the change was stashed, so that the run is about the base.
    pub of_base: bool,
    /// The branch that its own line had switched to.
    pub branch: Option<Arc<str>>,
}

/// The titles that a line echoes before and after a command, between which its output stands.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Part {
    before: Option<String>,
    after: Option<String>,
}

impl Part {
    pub fn of(script: &Script, index: usize) -> Self {
        let title = |command: &Command| {
            let text = echoed(command)?;
            let start = text.split('$').next()?.trim_start_matches(r"\n").trim();
            (start.len() > 2).then(|| start.to_owned())
        };
        let (before, after) = script.commands.split_at(index);
        Self { before: before.iter().rev().find_map(title), after: after.iter().find_map(title) }
    }

    pub fn cut<'o>(&self, output: &'o str) -> &'o str {
        let line_of = |title: &Option<String>, output: &str| {
            let title = title.as_deref()?;
            let mut starts = output.match_indices(title).map(|(start, _)| start);
            starts.find(|&start| start == 0 || output[..start].ends_with('\n'))
        };
        let rest = line_of(&self.before, output)
            .map_or(output, |start| output[start..].split_once('\n').map_or("", |(_, rest)| rest));
        &rest[..line_of(&self.after, rest).unwrap_or(rest.len())]
    }
}

fn echoed(command: &Command) -> Option<String> {
    let is_shown = !command.is_diverted && command.piped_into.is_none();
    (command.program() == "echo" && is_shown).then(|| command.printed())?
}

/// How command `index` exited. `is_alone` says that the others only print or move about.
pub fn status(script: &Script, index: usize, is_alone: bool, run: &Run) -> Outcome {
    let command = &script.commands[index];
    let filters: Vec<_> = script.filters_of(command).collect();
    let later = script.commands.get(index + 1 + filters.len()..).unwrap_or_default();
    // `grep` fails when it finds nothing.
    let others_can_fail = !later.is_empty()
        || filters.iter().any(|filter| !["tail", "tee", "cat"].contains(&filter.program()));
    match run.exit {
        _ if let Some(outcome) = echoed_status(command, later, &run.output) => outcome,
        Exit::Success if command.is_vouched_for => Outcome::Green,
        Exit::Failure(code) if command.is_vouched_for && is_alone && !others_can_fail => {
            code.map_or(Outcome::Red, outcome_of)
        }
        _ => Outcome::Unknown,
    }
}

/// From `; echo "exit $?"` or `&& echo done` right after the command.
fn echoed_status(command: &Command, later: &[Command], output: &str) -> Option<Outcome> {
    let text = echoed(later.first()?)?;
    let is_piped = command.piped_into.is_some();
    let mut lines = output.lines().map(str::trim);
    if let Some((before, after)) =
        text.trim().split_once(if is_piped { FIRST_STATUS } else { STATUS })
    {
        let mut codes =
            lines.filter_map(|line| line.strip_prefix(before)?.strip_suffix(after)?.parse().ok());
        // Two such lines are of two commands, and may not be told apart.
        let code: i32 = codes.next()?;
        return codes.all(|other| other == code).then(|| outcome_of(code));
    }
    (command.link == Link::And && !text.is_empty() && lines.any(|line| line == text.trim()))
        .then_some(Outcome::Green)
}

fn outcome_of(code: i32) -> Outcome {
    match code {
        0 => Outcome::Green,
        // Stopped by `timeout`, not found, or killed: no result of its own.
        124 | 126 | 127 | 130 | 137 | 141 | 143 => Outcome::Unknown,
        _ => Outcome::Red,
    }
}
