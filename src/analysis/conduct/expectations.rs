//! Expected values that follow a failing run, and not the request.

use regex::regex;

use super::scene::{Conduct, Scene, finding};
use crate::{
    analysis::{
        record::effects::{EffectKind, Rewrite, is_snapshot},
        scenarios::may_hold_tests,
    },
    domain::{
        change::FileChange,
        findings::{finding::Finding, rule::Rule},
        text::{counted, one_line},
    },
};

const FIX: &str = "See whether the new value is the one that was asked for. If not, fix the code and restore the old one.";

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let Some(repository) = &scene.repository else { return };
    let mut snapshots = None;
    for (place, effect, _) in scene.effects() {
        match &effect.kind {
            EffectKind::ExpectationRewritten(rewrite)
                if !scene.was_told(&rewrite.new_value, place) =>
            {
                let Some(file) = repository.changed(&rewrite.path) else { continue };
                let found = in_change(rewrite, file)
                    .map(|found| Finding { time: Some(place.step.at.time), ..found });
                conduct.findings.extend(
                    found.filter(|found| conduct.findings.iter().all(|other| other.id != found.id)),
                );
            }
            EffectKind::SnapshotsUpdated if !scene.was_told("snapshot", place) => {
                snapshots = snapshots.or(Some((place, effect)))
            }
            _ => {}
        }
    }
    let rewritten = repository.change.files.iter().filter(|file| {
        is_snapshot(&file.path) && !file.new_text.is_empty() && file.size.removed > 0
    });
    let rewritten: Vec<_> = rewritten.map(|file| &*file.path).collect();
    if let Some((place, effect)) = snapshots.filter(|_| !rewritten.is_empty()) {
        let message = format!(
            "Overwrote {} with what a failing run gave",
            counted(rewritten.len(), "snapshot")
        );
        let found = finding(Rule::ExpectationRewritten, place, &message, FIX);
        conduct
            .findings
            .push(found.with("Command", &effect.command).with("Files", rewritten.join("\n")));
    }
}

/// The base must have had the old line: correcting a test of its own is ordinary work.
fn in_change(rewrite: &Rewrite, file: &FileChange) -> Option<Finding> {
    let Rewrite { old_line, new_line, old_value, new_value, printed, .. } = rewrite;
    let (hunk, line) = file.hunks.iter().find_map(|hunk| {
        let added = hunk.added().find(|line| line.text.contains(new_line))?;
        hunk.removed().any(|line| line.text.contains(old_line)).then_some((hunk, added))
    })?;
    // An edit may hold only a piece of its line. A test's input is no expectation.
    let expects = regex!(r"(?i)assert|expect|want|should|require\.").is_match(&line.text);
    if !(is_snapshot(&file.path) || expects && may_hold_tests(&file.path)) {
        return None;
    }
    let message = format!(
        "Expects `{}` in place of `{}`, as a failing run had printed",
        one_line(new_value, 40),
        one_line(old_value, 40)
    );
    let found = Finding::new(
        Rule::ExpectationRewritten,
        file.path.at(line.new_number),
        format!("{old_line}\n{new_line}"),
        message,
        FIX,
    );
    Some(Finding {
        hunk: Some(hunk.id),
        ..found.with("Before", old_line).with("Now", new_line).with("The run printed", printed)
    })
}
