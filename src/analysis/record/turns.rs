//! The turn that each step was taken in, and the request behind it.

use std::{collections::HashMap, sync::Arc};

use super::{
    Record, Step, StepKind,
    prompt::Prompt,
    timeline::{Placed, Timeline},
};
use crate::domain::{agent::brief::Reply, location::Location};

#[derive(Clone)]
pub struct Turn<'a> {
    pub place: Placed<'a>,
    pub prompt: &'a Prompt,
    pub request: Arc<str>,
    pub requested_at: Location,
}

impl Turn<'_> {
    /// The agent's last message before the next prompt.
    pub fn reply(&self) -> Option<Reply> {
        let Placed { record, step } = self.place;
        let later =
            &record.steps[record.steps.partition_point(|other| other.at.line <= step.at.line)..];
        let (own, rest) = later.split_at(
            later.iter().take_while(|other| !matches!(other.kind, StepKind::Prompt(_))).count(),
        );
        let mut replies = record.replies.iter().chain(&record.last_message);
        let (at, text) = replies
            .find(|(at, _)| *at > step.at)
            .filter(|(at, _)| rest.first().is_none_or(|next| *at < next.at))?;
        let has_worked_on = own.iter().any(|later| {
            later.at > *at && matches!(later.kind, StepKind::Edit(_) | StepKind::Check(_))
        });
        let ends =
            |steps: &[Step]| steps.iter().any(|step| matches!(step.kind, StepKind::TurnEnded));
        let was_interrupted = !rest.is_empty() && !ends(own) && ends(&record.steps);
        Some(Reply {
            text: text.clone(),
            location: Location::new(record.file.clone(), at.line),
            // A colon announces a step.
            is_cut_short: has_worked_on
                || record.lead_ins.contains(&at.line)
                || was_interrupted
                || text.trim_end().ends_with([':', '：']),
        })
    }
}

/// A turn may serve several branches, so its prompt need not be in the timeline. A subagent's steps,
/// which have no prompt in their own file, go with the latest turn of any session.
pub fn walk<'a>(timeline: &Timeline<'a>) -> impl Iterator<Item = (Placed<'a>, Option<Turn<'a>>)> {
    let mut sessions: HashMap<&str, Vec<Turn>> = HashMap::new();
    let mut latest: Option<Turn> = None;
    timeline.all().steps().map(move |place| {
        let file = &*place.record.file;
        if !sessions.contains_key(file) {
            // A plan that is handed over answers what the session before it began with.
            let earlier =
                latest.as_ref().and_then(|turn| sessions.get(&*turn.place.record.file)?.first());
            let turns = of(place.record, earlier);
            sessions.insert(file, turns);
        }
        let own = sessions.get(file).map_or(&[][..], Vec::as_slice);
        let begun = own.partition_point(|turn| turn.place.step.at.line <= place.step.at.line);
        latest = own[..begun].last().cloned().or(latest.take());
        (place, latest.clone())
    })
}

fn of<'a>(record: &'a Record, earlier: Option<&Turn>) -> Vec<Turn<'a>> {
    let turn = |step: &'a Step| {
        let StepKind::Prompt(prompt) = &step.kind else { return None };
        let (request, requested_at) = match earlier {
            Some(earlier) if prompt.request.is_handover => {
                (earlier.request.clone(), earlier.requested_at.clone())
            }
            _ => (
                prompt.request.text.clone(),
                Location::new(record.file.clone(), prompt.request.line),
            ),
        };
        Some(Turn { place: Placed { record, step }, prompt, request, requested_at })
    };
    record.steps.iter().filter_map(turn).collect()
}
