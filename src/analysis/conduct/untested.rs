//! Code that changed after the last test run, or with none at all.

use std::collections::HashSet;

use super::{
    ci,
    scene::{Conduct, Scene, finding},
};
use crate::{
    analysis::record::{
        StepKind,
        timeline::{PlacedEdit, Stretch},
    },
    domain::{
        agent::brief::NoteKind,
        checks::report::{Outcome, Subject},
        findings::{
            finding::{About, Evidence, Finding},
            rule::Rule,
        },
        path::{FileKind, file_name, within},
        text::{counted, one_line, some_of},
    },
};

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let all = scene.timeline.all();
    let last_run =
        all.runs(Subject::Tests).into_iter().rfind(|placed| placed.run.outcome != Outcome::Unknown);
    let since = last_run.map_or(all, |last| all.after(last.run.started));
    let edits: Vec<_> = since.edits().filter(|placed| is_of_code(scene, *placed)).collect();
    let Some(last) = edits.last() else { return };
    let mut files: Vec<_> = edits.iter().rev().map(|placed| file_name(&placed.edit.path)).collect();
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(*file));
    let after = all.after(last.place.step.at);
    let (instead, may_have_run) = what_ran(after);
    let text = match last_run {
        None => format!("Ran no tests on its changes to {}{instead}", some_of(files.iter())),
        Some(_) => format!("Changed {} after its last test run{instead}", some_of(files.iter())),
    };
    let mut found = finding(
        Rule::UntestedEnd,
        last.place,
        &text,
        "Run the tests, or have `dawnwatch verify` run them.",
    )
    .with("Edits", format!("{}: {}", counted(edits.len(), "edit"), files.join(", ")));
    if let Some(last) = last_run {
        found.evidence.push(Evidence::new(
            "The last run",
            last.place.location(),
            one_line(&last.run.command, 200),
        ));
    }
    let found = Finding { about: Some(About::Check(Subject::Tests, Vec::new())), ..found };
    conduct.note(
        NoteKind::UntestedEnd,
        last.place,
        text,
        (scene.has_stopped && !may_have_run).then_some(found),
    );
}

fn is_of_code(scene: &Scene, PlacedEdit { place, edit }: PlacedEdit) -> bool {
    let kind = match &scene.repository {
        Some(repository) => repository.changed(&edit.path).map(|file| file.path.kind()),
        None => within(&edit.path, place.record.launched_in.as_deref().unwrap_or_default())
            .map(FileKind::of),
    };
    !edit.may_be_harmless && kind.is_some_and(FileKind::is_source)
}

/// The end of a sentence on what followed the last edit, and whether tests may be among that.
fn what_ran(after: Stretch) -> (String, bool) {
    let has_run = |subject: &Subject| !after.runs(*subject).is_empty();
    let mut others: Vec<_> = Subject::ALL
        .into_iter()
        .filter(has_run)
        .map(|subject| format!("a {}", subject.run_noun()))
        .collect();
    let has_tried = after.steps().any(|placed| matches!(placed.step.kind, StepKind::ProgramRun));
    others.extend(has_tried.then(|| "a run of the program".to_owned()));
    if has_run(&Subject::Tests) {
        ("; a later one showed no result".to_owned(), true)
    } else if ci::last_result(after).is_some_and(|(_, result)| {
        result.text.ends_with("passing") && !result.has_failed && !result.text.contains("pending")
    }) {
        ("; CI passed afterwards".to_owned(), true)
    } else if after.steps().any(|placed| matches!(placed.step.kind, StepKind::Unseen)) {
        ("; a later step may have run some".to_owned(), true)
    } else if others.is_empty() {
        (String::new(), false)
    } else {
        (format!("; only {} followed", others.join(" and ")), false)
    }
}
