//! What a key can ask for.

use clap::ValueEnum;
use strum::{Display, VariantArray};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Down,
    Up,
    PageDown,
    PageUp,
    First,
    Last,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Motion),
    Sideways(Direction),
    Show(ScreenName),
    Screen(Direction),
    Worktree,
    Open,
    Back,
    Search,
    Match(Direction),
    Hunk(Direction),
    File(Direction),
    Tree,
    Filter,
    Attach,
    Confirm,
    NextUntraced,
    Base,
    Override,
    Dismiss,
    SendBack,
    SendToAgent,
    Undo,
    Mark,
    MarkAll,
    Select,
    Comment,
    Since,
    Edit,
    Transcript,
    Answer(usize),
    Callers,
    Verify,
    Prove,
    Receipt,
    Compare,
    Export,
    Restore,
    SideBySide,
    Wrap,
    Whitespace,
    Context(Direction),
    Fold,
    Order,
    Commit(Direction),
    CopyPlace,
    Theme,
    NotRead,
    Help,
    Suspend,
    Quit,
}

impl Action {
    /// Whether it records something about a worktree, or draws on all of its change.
    pub fn needs_whole_change(self) -> bool {
        matches!(
            self,
            Self::Attach
                | Self::Base
                | Self::Callers
                | Self::Comment
                | Self::Commit(_)
                | Self::Confirm
                | Self::Prove
                | Self::Receipt
                | Self::SendToAgent
                | Self::Since
                | Self::Verify
        )
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Display, VariantArray)]
pub enum ScreenName {
    #[default]
    Night,
    Findings,
    Diff,
    Checks,
    Quiz,
    Merge,
}

impl ScreenName {
    pub fn neighbour(self, direction: Direction) -> Self {
        let step = if direction == Direction::Forward { 1 } else { Self::VARIANTS.len() - 1 };
        let mut onwards = Self::VARIANTS.iter().cycle().skip_while(|screen| **screen != self);
        *onwards.nth(step).unwrap_or(&self)
    }
}
