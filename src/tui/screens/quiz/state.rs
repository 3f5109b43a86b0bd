//! The state of the quiz in one worktree.

use std::sync::Arc;

use super::attempt::QuizAttempt;
use crate::{
    domain::{digest::Digest, error::Error, quiz::briefing::Briefing},
    tui::widgets::page::Scroll,
};

#[derive(Default)]
pub struct QuizState {
    /// The content that the briefing is of, or is being made for.
    pub content: Option<Digest>,
    pub is_briefing: bool,
    pub briefing: Arc<Briefing>,
    pub is_generating: bool,
    /// Why there is no briefing, or no quiz.
    pub error: Option<Error>,
    pub attempt: Option<QuizAttempt>,
    pub scroll: Scroll,
}
