//! The six screens, and what they have in common.

mod attaching;
pub mod checks;
pub mod details;
pub mod diff;
pub mod findings;
pub mod merge;
pub mod night;
pub mod quiz;
mod story;

use std::{path::PathBuf, sync::Arc};

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use super::{
    keymap::{Action, Direction, ScreenName},
    messages::{Effect, RunKind},
    overlay::{Overlay, prompt::Purpose},
    view::View,
};
use crate::{
    domain::{
        digest::Digest,
        error::Error,
        findings::{
            finding::{Finding, FindingId, FindingState},
            rule::Severity,
        },
        location::Location,
    },
    render::view::phrases::Phrase,
    review::{since_review::Interval, snapshot::Snapshot},
};

/// Something in a worktree that another screen shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Finding(FindingId),
    Line(Location),
    /// The first hunk that is not marked as reviewed.
    Unread,
    Screen(ScreenName),
    /// The checks that could be run now.
    Plan(RunKind),
    /// A checkpoint or a test run.
    Check(Digest),
    /// The diff between two kept trees.
    Span(Box<Interval>),
}

/// What a screen wants done about an action.
pub enum Reply {
    Handled,
    /// The action means nothing here, and the app may act on it.
    Ignored,
    Go(PathBuf, Target),
    Open(Overlay),
    Do(Effect),
    /// What it is, and the text for the clipboard.
    Copy(&'static str, String),
    /// Asks for text, unless the answer could not be recorded.
    Ask(Purpose),
    Refuse(Error),
}

impl Reply {
    pub fn refuse(why: &str, next_step: &str) -> Self {
        Self::Refuse(Error::usage(why, next_step))
    }

    pub fn still_reading() -> Self {
        Self::refuse("still reading this worktree", "try again in a moment")
    }
}

pub type Hints = Vec<(Action, &'static str)>;

pub trait Screen {
    /// The data or the current worktree has changed. The selection stays on what it was on.
    fn sync(&mut self, view: &View);

    fn act(&mut self, action: Action, view: &View) -> Reply;

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer);

    /// The most useful keys now, the most useful first.
    fn hints(&self, view: &View) -> Hints;

    /// How far the person has got, for the end of the status line.
    fn progress(&self, _view: &View) -> Option<Phrase> {
        None
    }

    fn point(&mut self, at: Position, view: &View);

    /// Moves to the next match, and returns whether there is one.
    fn seek(&mut self, _query: &Regex, _direction: Direction, _view: &View) -> bool {
        false
    }

    /// The worktree of what is selected or shown, where that need not be the current one.
    fn worktree(&self) -> Option<PathBuf> {
        None
    }

    /// The finding, of the current worktree, that a decision would be about.
    fn finding<'v>(&self, _view: &'v View) -> Option<&'v Finding> {
        None
    }

    /// What one decision is about, where that need not be the whole row of [`Self::finding`].
    fn marked(&self, _view: &View) -> Option<(Arc<Snapshot>, Vec<Finding>)> {
        None
    }

    /// These have just been decided, though the view may not show that yet.
    fn decided(&mut self, _ids: &[FindingId], _view: &View) {}

    /// The decision on these has just been undone.
    fn reopened(&mut self, _ids: &[FindingId]) {}

    /// The step of a transcript that the selection came from.
    fn step(&self, view: &View) -> Option<Location> {
        let (finding, agent) = (self.finding(view)?, view.current()?.agent.as_ref()?);
        match finding.hunk {
            Some(hunk) => Some(agent.authors.get(&hunk)?.step.clone()),
            None => {
                Some(finding.location.clone()).filter(|at| agent.transcripts.contains(&at.file))
            }
        }
    }

    /// What an editor would open.
    fn location(&self, view: &View) -> Option<Location> {
        self.finding(view).map(|finding| finding.location.clone())
    }
}

pub const DECISIONS: [(Action, &str); 3] = [
    (Action::Override, "override"),
    (Action::Dismiss, "false alarm"),
    (Action::SendBack, "send back"),
];

pub fn decision_hints(finding: Option<&Finding>) -> Hints {
    match finding.map(|finding| (&finding.state, finding.severity)) {
        Some((FindingState::Open, Severity::Critical)) => vec![(Action::SendBack, "send back")],
        Some((FindingState::Open, _)) => DECISIONS.into(),
        Some((FindingState::Decided(_), _)) => vec![(Action::Undo, "undo")],
        Some((FindingState::Resolved(_), _)) | None => Vec::new(),
    }
}
