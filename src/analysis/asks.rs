//! The person's requests that left lines in the change.

use std::cmp::Reverse;

use super::record::{authorship, timeline::Timeline};
use crate::domain::{agent::brief::Ask, change::Change, location::Location};

/// The largest first. One that took several turns has the reply of the turn that wrote most.
pub fn of(timeline: &Timeline, change: &Change) -> Vec<Ask> {
    let mut turns = authorship::lines_by_turn(timeline, change);
    turns.retain(|(_, lines)| *lines > 0);
    turns.sort_by_key(|(_, lines)| Reverse(*lines));
    let mut asks: Vec<Ask> = Vec::new();
    for (turn, lines) in turns {
        if let Some(ask) = asks.iter_mut().find(|ask| ask.text == turn.request) {
            ask.changed_lines += lines;
            continue;
        }
        let reply = turn.reply();
        asks.push(Ask {
            text: turn.request.clone(),
            reply: reply.map(|(_, text)| text.clone()),
            replied_at: reply.map(|(at, _)| Location::new(turn.place.record.file.clone(), at.line)),
            location: turn.requested_at.clone(),
            changed_lines: lines,
        });
    }
    asks.sort_by_key(|ask| Reverse(ask.changed_lines));
    asks
}
