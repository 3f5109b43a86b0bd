//! The five screens, and what they have in common.

pub mod checks;
pub mod details;
pub mod diff;
pub mod findings;
pub mod night;
pub mod quiz;

use std::{path::PathBuf, sync::Arc};

use clap::ValueEnum;
use jiff::Timestamp;
use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};
use regex::Regex;

use super::{
    Effect,
    keymap::{Action, Direction},
    overlay::{Overlay, prompt::Purpose},
    widgets::{code::Looks, page::Page},
};
use crate::{
    domain::{
        digest::Digest,
        error::Error,
        finding::{Finding, FindingId},
        location::Location,
    },
    render::{clock::Clock, theme::Theme},
    review::{night::Night, since_review::Interval, snapshot::Snapshot},
};
use crate::{render::theme::Gallery, tui::keymap::Keymap};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum ScreenName {
    #[default]
    Night,
    Findings,
    Diff,
    Checks,
    Quiz,
}

impl ScreenName {
    pub const ALL: [Self; 5] = [Self::Night, Self::Findings, Self::Diff, Self::Checks, Self::Quiz];

    pub fn title(self) -> &'static str {
        ["Night", "Findings", "Diff", "Checks", "Quiz"][self as usize]
    }

    pub fn neighbour(self, direction: Direction) -> Self {
        let step = if direction == Direction::Forward { 1 } else { Self::ALL.len() - 1 };
        Self::ALL[(self as usize + step) % Self::ALL.len()]
    }
}

/// What every screen may look at.
pub struct View {
    pub night: Night,
    /// The root of the worktree that Diff, Checks and Quiz are about.
    pub worktree: Option<PathBuf>,
    pub theme: Theme,
    pub gallery: Gallery,
    pub keys: Keymap,
    pub clock: Clock,
    pub query: Option<Regex>,
    pub last_looked: Option<Timestamp>,
    pub looks: Looks,
}

impl View {
    pub fn current(&self) -> Option<&Arc<Snapshot>> {
        self.worktree
            .as_ref()
            .and_then(|root| self.night.worktree(root))
            .or(self.night.worktrees.first())
    }

    /// Fills an area that has nothing to list with what would appear there.
    pub fn explain(
        &self,
        area: Rect,
        buffer: &mut Buffer,
        title: &str,
        write: impl FnOnce(&mut Page),
    ) {
        let area = area.inner(ratatui::layout::Margin::new(2, 1));
        let mut page = Page::new(area, &self.theme);
        page.heading(title, "");
        page.gap();
        write(&mut page);
        page.draw(area, buffer);
    }
}

/// Something in a worktree that another screen shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    Finding(FindingId),
    Line(Location),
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

pub type Hints = Vec<(Action, &'static str)>;

pub trait Screen {
    /// The data or the current worktree has changed. The selection stays on what it was on.
    fn sync(&mut self, view: &View);

    fn act(&mut self, action: Action, view: &View) -> Reply;

    fn draw(&mut self, view: &View, area: Rect, buffer: &mut Buffer);

    /// The most useful keys now, the most useful first.
    fn hints(&self, view: &View) -> Hints;

    fn point(&mut self, at: Position, view: &View);

    /// Moves to the next match, and returns whether there is one.
    fn seek(&mut self, _query: &Regex, _direction: Direction, _view: &View) -> bool {
        false
    }

    /// The worktree of the selection, on a screen that lists several.
    fn worktree(&self) -> Option<PathBuf> {
        None
    }

    /// The finding, of the current worktree, that a decision would be about.
    fn finding<'v>(&self, _view: &'v View) -> Option<&'v Finding> {
        None
    }

    /// The findings that are marked for one decision, if any are.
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

pub fn decision_hints(finding: Option<&Finding>) -> Hints {
    use crate::domain::{finding::FindingState, rule::Severity};
    match finding.map(|finding| (&finding.state, finding.severity)) {
        Some((FindingState::Open, Severity::Critical)) => vec![(Action::SendBack, "send back")],
        Some((FindingState::Open, _)) => {
            vec![
                (Action::Override, "override"),
                (Action::Dismiss, "false alarm"),
                (Action::SendBack, "send back"),
            ]
        }
        Some((FindingState::Decided(_), _)) => vec![(Action::Undo, "undo")],
        Some((FindingState::Resolved(_), _)) | None => Vec::new(),
    }
}
