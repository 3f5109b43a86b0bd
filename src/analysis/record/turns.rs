//! The turn that each step was taken in, and the request behind it.

use std::{collections::HashMap, sync::Arc};

use super::{
    StepKind,
    prompt::Prompt,
    timeline::{Placed, Timeline},
};
use crate::domain::{agent::transcript::Moment, location::Location};

#[derive(Clone)]
pub struct Turn<'a> {
    pub place: Placed<'a>,
    pub prompt: &'a Prompt,
    pub request: Arc<str>,
    pub requested_at: Location,
}

impl Turn<'_> {
    /// The agent's last message before the next prompt.
    pub fn reply(&self) -> Option<&(Moment, Arc<str>)> {
        let Placed { record, step } = self.place;
        let mut later = record.steps.iter().skip_while(|other| other.id != step.id).skip(1);
        let next = later.find(|other| matches!(other.kind, StepKind::Prompt(_)));
        let mut replies = record.replies.iter().chain(&record.last_message);
        replies
            .find(|(at, _)| *at > step.at)
            .filter(|(at, _)| next.is_none_or(|next| *at < next.at))
    }
}

/// A subagent's steps, which have no prompt in their own file, go with the latest turn of any session.
pub fn walk<'a>(timeline: &Timeline<'a>) -> impl Iterator<Item = (Placed<'a>, Option<Turn<'a>>)> {
    // The first and the latest turn of each file.
    let mut turns: HashMap<&str, [Turn; 2]> = HashMap::new();
    let mut latest = "";
    timeline.all().steps().map(move |place| {
        let file = &*place.record.file;
        if let StepKind::Prompt(prompt) = &place.step.kind {
            let (request, requested_at) = match turns.get(latest) {
                Some([first, _]) if prompt.is_handover => {
                    (first.request.clone(), first.requested_at.clone())
                }
                _ => (
                    prompt.request.text.clone(),
                    Location::new(place.record.file.clone(), prompt.request.line),
                ),
            };
            let turn = Turn { place, prompt, request, requested_at };
            turns.entry(file).or_insert_with(|| [turn.clone(), turn.clone()])[1] = turn.clone();
            latest = file;
        }
        (place, turns.get(file).or(turns.get(latest)).map(|[_, turn]| turn.clone()))
    })
}
