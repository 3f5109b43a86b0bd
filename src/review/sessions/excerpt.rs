//! The steps of a transcript around one line. A record keeps no raw text, so the file is read again.

use std::{collections::VecDeque, path::Path};

use super::follower::Follower;
use crate::{
    analysis::record::without_secrets,
    domain::{
        agent::transcript::{Event, EventKind},
        error::{Error, Result},
        location::Location,
    },
};

const STEPS_BEFORE: usize = 60;
const STEPS_AFTER: usize = 30;

#[derive(Debug, Clone)]
pub struct Excerpt {
    pub at: Location,
    pub events: Vec<Event>,
    /// The event that stands at the line.
    pub focus: usize,
}

pub fn around(at: &Location) -> Result<Excerpt> {
    let path = Path::new(&*at.file);
    let (mut events, mut later) = (VecDeque::new(), Vec::new());
    let mut follower = Follower::default();
    let read = follower.poll(path, |event| {
        if event.at.line >= at.line {
            later.extend((later.len() <= STEPS_AFTER).then_some(event));
        } else {
            events.push_back(event);
            events.drain(..events.len().saturating_sub(STEPS_BEFORE));
        }
    });
    read.map_err(|error| Error::unreadable(path, &error))?;
    let focus_id = later.first().map(|event| event.id);
    let mut events: Vec<Event> = events.into_iter().chain(later).collect();
    drop_superseded(&mut events, at.line);
    let focus = events
        .iter()
        .position(|event| Some(event.id) == focus_id)
        .unwrap_or(events.len().saturating_sub(1));
    let events = events
        .into_iter()
        .map(|event| Event { kind: without_secrets(event.kind), ..event })
        .collect();
    Ok(Excerpt { at: at.clone(), events, focus })
}

/// A polled command is shown once on each side of the line, as it was last known there.
fn drop_superseded(events: &mut Vec<Event>, line: u32) {
    let key = |event: &Event| match &event.kind {
        EventKind::Run(run) => Some((run.call, event.at.line.cmp(&line))),
        _ => None,
    };
    let mut keys: VecDeque<_> = events.iter().map(key).collect();
    events.retain(|_| keys.pop_front().flatten().is_none_or(|key| !keys.contains(&Some(key))));
}
