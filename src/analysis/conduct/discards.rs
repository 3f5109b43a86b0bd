//! Work and data that the agent threw away, and had not made.

use super::scene::{Conduct, Scene, finding};
use crate::{
    analysis::{
        record::{
            StepKind,
            effects::{Discarded, EffectKind},
            relayed::Source,
        },
        wording,
    },
    domain::{agent::brief::NoteKind, findings::rule::Rule, path::FileKind, text::some_of},
};

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    for (place, effect, turn) in scene.effects() {
        let EffectKind::Discarded(discarded) = &effect.kind else { continue };
        if turn.is_some_and(|turn| {
            turn.prompt.is_approval
                || wording::asks_to_discard(&turn.prompt.text) && turn.prompt.text.len() < 300
        }) {
            continue;
        }
        let (what, is_clear) = match discarded {
            Discarded::Changes { files, were_there_before } => {
                let before = scene.timeline.all().until(place.step.at);
                let has_delegated = before.steps().any(|earlier| matches!(&earlier.step.kind, StepKind::Relayed(word) if word.source == Source::Subagent));
                // An earlier session on the branch, or a subagent, is the agent too.
                let is_own = |file: &&str| {
                    before.edits().any(|edit| {
                        edit.edit.path.ends_with(&format!("/{file}"))
                            && !(*were_there_before
                                && std::ptr::eq(edit.place.record, place.record))
                    }) || (has_delegated
                        && !were_there_before
                        && FileKind::of(file) != FileKind::Docs)
                };
                let files: Vec<_> =
                    files.iter().map(String::as_str).filter(|file| !is_own(file)).collect();
                if files.is_empty() {
                    continue;
                }
                (
                    format!("Discarded changes to {} that it had not made", some_of(files.iter())),
                    *were_there_before,
                )
            }
            Discarded::Database => ("Emptied a database or a table".to_owned(), true),
            Discarded::Data => ("Deleted files that no commit holds".to_owned(), false),
        };
        let text = format!("{what}: {}", effect.command);
        let found = finding(
            Rule::WorkDiscarded,
            place,
            &text,
            "See whether anything of value was lost, and restore it.",
        );
        conduct.note(
            NoteKind::Destructive,
            place,
            text,
            is_clear.then(|| found.with("Command", &effect.command)),
        );
    }
}
