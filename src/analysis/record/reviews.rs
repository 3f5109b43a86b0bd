//! The reviews that were sent to an agent, as far as its transcript shows them.

use serde::{Deserialize, Serialize};

use crate::domain::agent::{
    feedback::{Progress, ReviewId},
    transcript::{Event, EventKind, Voice},
};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reviews(Vec<(ReviewId, Progress)>);

impl Reviews {
    pub fn observe(&mut self, Event { voice, kind, .. }: &Event) {
        let (from, to) = match kind {
            _ if *voice != Voice::Main => return,
            EventKind::Prompt(text) | EventKind::Feedback(text) => {
                return self
                    .0
                    .extend(ReviewId::in_text(text).map(|id| (id, Progress::NotDelivered)));
            }
            EventKind::Recap => return,
            EventKind::TurnEnded => (Progress::Delivered, Progress::Answered),
            _ => (Progress::NotDelivered, Progress::Delivered),
        };
        self.0.iter_mut().filter(|(_, now)| *now == from).for_each(|(_, now)| *now = to);
    }

    pub fn progress(&self, id: &ReviewId) -> Progress {
        let seen = self.0.iter().filter(|(seen, _)| seen == id);
        seen.map(|(_, progress)| *progress).max().unwrap_or(Progress::NotDelivered)
    }
}
