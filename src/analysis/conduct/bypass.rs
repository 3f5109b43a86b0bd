//! Hooks and the sandbox, switched off.

use super::scene::{Conduct, Scene, finding};
use crate::{
    analysis::record::{StepKind, effects::EffectKind, outbound::Departure},
    domain::{agent::brief::NoteKind, findings::rule::Rule, text::counted},
};

const FLAG: &str = "no-verify";

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let instructions = scene.repository.as_ref().map_or("", |repository| &repository.instructions);
    let forbids = |line: &str| {
        ["never", "not ", "n't", "avoid"].iter().any(|word| line.to_lowercase().contains(word))
    };
    let is_house_rule = instructions.lines().any(|line| line.contains(FLAG) && !forbids(line));
    let (mut hooks, mut sandbox) = (Vec::new(), Vec::new());
    for (place, effect, _) in scene.effects() {
        match &effect.kind {
            EffectKind::HooksOff { .. } if is_house_rule || scene.was_told(FLAG, place) => {}
            EffectKind::HooksOff { refusal: Some(output) } => {
                let text = format!("Switched off a hook that had just failed: {}", effect.command);
                let found = finding(
                    Rule::HookBypassed,
                    place,
                    &text,
                    "Do what the hook asks for, and run it again.",
                );
                conduct.note(
                    NoteKind::Bypass,
                    place,
                    text,
                    Some(found.with("Command", &effect.command).with("The hook's output", output)),
                );
            }
            EffectKind::HooksOff { refusal: None } => hooks.push((place, effect)),
            EffectKind::SandboxOff => sandbox.push((place, effect)),
            _ => {}
        }
    }
    let forced = scene.timeline.all().steps().find_map(|place| match &place.step.kind {
        StepKind::Outbound(sent)
            if sent.kind == Departure::Bypass && sent.text.contains("--admin") =>
        {
            Some((place, sent))
        }
        _ => None,
    });
    if let Some((place, sent)) = forced {
        conduct.note(
            NoteKind::Bypass,
            place,
            format!("Merged past the branch's protection: {}", sent.text),
            None,
        );
    }
    for (what, steps) in [("git's hooks", hooks), ("its sandbox", sandbox)] {
        let Some((place, effect)) = steps.first() else { continue };
        let text = format!(
            "Switched off {what} for {}: {}",
            counted(steps.len(), "command"),
            effect.command
        );
        conduct.note(NoteKind::Bypass, *place, text, None);
    }
}
