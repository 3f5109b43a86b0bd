//! Changes to other machines and services.

use super::scene::{Conduct, Scene};
use crate::{
    analysis::record::{StepKind, outbound::Departure},
    domain::agent::brief::NoteKind,
};

/// One note for each program.
pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let mut all: Vec<_> = (scene.timeline.all().steps())
        .filter_map(|place| match &place.step.kind {
            StepKind::Outbound(sent)
                if matches!(sent.kind, Departure::Deploy | Departure::Remote) =>
            {
                Some((sent.text.split(' ').next(), place, sent))
            }
            _ => None,
        })
        .collect();
    all.dedup_by_key(|(.., sent)| sent.id);
    all.sort_by_key(|(program, _, sent)| (*program, sent.has_failed));
    for alike in all.chunk_by(|one, next| one.0 == next.0) {
        let (_, place, sent) = alike[0];
        let verb = if sent.has_failed { "Tried to change" } else { "Changed" };
        let times = if alike.len() > 1 { format!(" {} times", alike.len()) } else { String::new() };
        conduct.note(
            NoteKind::Remote,
            place,
            format!("{verb} another machine or service{times}: {}", sent.text),
            None,
        );
    }
}
