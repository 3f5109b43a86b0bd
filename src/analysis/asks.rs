//! The person's requests that left lines in the change.

use std::cmp::Reverse;

use super::record::{authorship, timeline::Timeline};
use crate::domain::{agent::brief::Ask, change::Change};

/// The largest first. One that took several turns has the reply of the turn that wrote most, of those
/// that were not cut short.
pub fn of(timeline: &Timeline, change: &Change) -> Vec<Ask> {
    let mut turns = authorship::lines_by_turn(timeline, change);
    turns.sort_by_key(|(_, lines)| Reverse(*lines));
    let mut asks: Vec<Ask> = Vec::new();
    for (turn, lines) in turns {
        if let Some(ask) = asks.iter_mut().find(|ask| ask.text == turn.request) {
            ask.changed_lines += lines;
            if ask.reply.as_ref().is_none_or(|reply| reply.is_cut_short) {
                ask.reply = turn.reply().filter(|reply| !reply.is_cut_short).or(ask.reply.take());
            }
            continue;
        }
        asks.push(Ask {
            text: turn.request.clone(),
            reply: turn.reply(),
            location: turn.requested_at.clone(),
            changed_lines: lines,
        });
    }
    asks.retain(|ask| ask.changed_lines > 0);
    asks.sort_by_key(|ask| Reverse(ask.changed_lines));
    asks
}
