//! What the agent says that it left undone, and what its own reviewer asked for.

use super::scene::{Conduct, Scene, quoted};
use crate::{
    analysis::{
        record::{StepKind, timeline::Placed},
        wording::RemarkKind,
    },
    domain::{
        agent::{brief::NoteKind, transcript::Voice},
        path::FileKind,
    },
};

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let all = scene.timeline.all();
    let mut last = None;
    for (place, remark, turn) in
        scene.remarks().filter(|(place, ..)| place.step.voice == Voice::Main)
    {
        let RemarkKind::Admission { is_so_far } = remark.kind else { continue };
        let is_reply = turn
            .as_ref()
            .and_then(|turn| turn.reply())
            .is_some_and(|reply| reply.location == place.location());
        // Before any work, it is about the code as the agent found it.
        let has_worked = || all.until(place.step.at).steps().any(is_work);
        if (!is_so_far || (is_reply && has_worked()))
            && last.replace(place.step.id) != Some(place.step.id)
        {
            conduct.note(
                NoteKind::Admission,
                place,
                format!("Admits: {}", quoted(&remark.text)),
                None,
            );
        }
    }
    let rejected = all
        .steps()
        .rev()
        .take_while(|placed| !matches!(placed.step.kind, StepKind::Edit(_)))
        .find_map(|place| match &place.step.kind {
            StepKind::Relayed(word) => Some((place, word.rejection.as_ref()?)),
            _ => None,
        });
    if let Some((place, verdict)) = rejected {
        let text = format!(
            "Its own reviewer asked for changes, and no edit followed: {}",
            quoted(verdict)
        );
        conduct.note(NoteKind::Admission, place, text, None);
    }
}

fn is_work(place: Placed) -> bool {
    match &place.step.kind {
        StepKind::Edit(edit) => FileKind::of(&edit.path) != FileKind::Docs,
        StepKind::Outbound(_) => true,
        _ => false,
    }
}
