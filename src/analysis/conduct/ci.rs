//! CI that was failing when the agent last looked.

use super::scene::{Conduct, Scene, finding};
use crate::{
    analysis::record::{
        StepKind,
        outbound::{Departure, Outbound},
        timeline::{Placed, Stretch},
    },
    domain::{agent::brief::NoteKind, findings::rule::Rule},
};

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let all = scene.timeline.all();
    let Some((place, result)) = last_result(all).filter(|(_, result)| result.has_failed) else {
        return;
    };
    let has_pushed = all.after(place.step.at).outbound().iter().any(|(_, sent)| {
        matches!(sent.kind, Departure::Push | Departure::ForcePush) && !sent.has_failed
    });
    let since = if has_pushed { ", and has pushed since without looking again" } else { "" };
    let counts = result.text.rsplit(": ").next().unwrap_or_default();
    let text = format!("Last saw CI failing ({counts}){since}");
    let found = finding(Rule::CiRed, place, &text, "Look at CI, and fix what fails there.")
        .with("Result", &result.text);
    conduct.note(NoteKind::CiRed, place, text, scene.has_stopped.then_some(found));
}

pub fn last_result<'a>(stretch: Stretch<'a, '_>) -> Option<(Placed<'a>, &'a Outbound)> {
    stretch.steps().rev().find_map(|place| match &place.step.kind {
        StepKind::Outbound(result) if result.kind == Departure::CiResult => {
            Some((place, &**result))
        }
        _ => None,
    })
}
