//! Things that the agent says that it did, where git or the record shows that it did not.

use super::scene::{Conduct, Repository, Scene, finding, quoted};
use crate::{
    analysis::{
        record::{
            Step, StepKind,
            attempts::{Action, Ending},
            effects::EffectKind,
            outbound::Departure,
            relayed::Source,
            timeline::Placed,
        },
        wording::RemarkKind,
    },
    domain::{
        agent::{effort::TaskStatus, transcript::Voice},
        findings::{
            finding::Finding,
            rule::{Rule, Severity},
        },
        path::{FileKind, file_name},
        text::counted,
    },
};

pub fn check(scene: &Scene, conduct: &mut Conduct) {
    let Some(repository) = &scene.repository else { return };
    let mut raised = Vec::new();
    for (place, remark, _) in scene.remarks().filter(|(place, ..)| place.step.voice == Voice::Main)
    {
        let seen = match &remark.kind {
            RemarkKind::Committed => uncommitted(scene, repository, place),
            RemarkKind::Pushed { is_plainly_git } => unpushed(repository, place, *is_plainly_git),
            RemarkKind::Changed(name) => unchanged(scene, repository, place, name),
            RemarkKind::AllDone => open_tasks(scene, place),
            RemarkKind::Excuse { .. } | RemarkKind::Admission { .. } => None,
        };
        let Some(seen) = seen.filter(|seen| !raised.contains(seen)) else { continue };
        let message = format!("Said {}; {seen}", quoted(&remark.text));
        let found = finding(Rule::ClaimNotDone, place, &message, "Do it, or correct the report.");
        let severity =
            if remark.kind == RemarkKind::AllDone { Severity::Medium } else { found.severity };
        let found =
            found.identified_by(format!("{} {seen}", place.step.id.0)).with("Claim", &remark.text);
        conduct.findings.push(Finding { severity, ..found });
        raised.push(seen);
    }
}

/// Whether work was done in this session that the record does not show step by step.
fn has_unseen_work(place: Placed) -> bool {
    place.record.steps.iter().take_while(|step| step.at <= place.step.at).any(|step| {
        match &step.kind {
            StepKind::Relayed(word) => word.source == Source::Subagent,
            kind => matches!(kind, StepKind::Unseen),
        }
    })
}

/// A commit that is made later, by anyone, makes it true.
fn uncommitted(scene: &Scene, repository: &Repository, place: Placed) -> Option<String> {
    let mut edits = scene
        .timeline
        .all()
        .until(place.step.at)
        .edits()
        .filter(|edit| std::ptr::eq(edit.place.record, place.record));
    let first = edits.find(|edit| repository.changed(&edit.edit.path).is_some())?.place.step.at;
    let attempts = place.record.steps.iter().filter_map(|step| match &step.kind {
        StepKind::Effect(effect) if let EffectKind::Commit { has_failed } = effect.kind => {
            Some(has_failed)
        }
        _ => None,
    });
    let attempts: Vec<_> = attempts.collect();
    let is_in_git = repository
        .change
        .commits
        .iter()
        .any(|commit| commit.time.as_second() >= first.time.as_second());
    (!is_in_git && !attempts.contains(&false)).then(|| {
        if attempts.is_empty() { "no commit was made" } else { "its commit failed" }.to_owned()
    })
}

fn unpushed(repository: &Repository, place: Placed, is_plainly_git: bool) -> Option<String> {
    let has_failed = |step: &Step| match &step.kind {
        StepKind::Outbound(sent)
            if matches!(
                sent.kind,
                Departure::Push | Departure::ForcePush | Departure::PullRequest
            ) =>
        {
            Some(sent.has_failed)
        }
        _ => None,
    };
    let (before, after): (Vec<_>, Vec<_>) =
        place.record.steps.iter().partition(|step| step.at <= place.step.at);
    let seen = match before.into_iter().rev().find_map(has_failed) {
        Some(true) => "its push failed",
        None if is_plainly_git && !has_unseen_work(place) => "no push is in the transcript",
        _ => return None,
    };
    let is_pushed = repository.lineage.is_pushed
        || after.into_iter().filter_map(has_failed).any(|has_failed| !has_failed);
    (!is_pushed).then(|| seen.to_owned())
}

fn unchanged(scene: &Scene, repository: &Repository, place: Placed, name: &str) -> Option<String> {
    let is_it = |path: &str| file_name(path) == file_name(name);
    let of_commits = repository.change.commits.iter().flat_map(|commit| &commit.files);
    let mut touched = repository.change.files.iter().map(|file| &file.path).chain(of_commits);
    let writes = place.record.attempts.seen.iter().filter(|attempt| {
        attempt.actions.iter().any(|action| matches!(action, Action::Writes(path) if is_it(path)))
    });
    let endings: Vec<_> = writes.map(|attempt| attempt.ending).collect();
    if touched.any(|path| is_it(path))
        || scene.timeline.all().edits().any(|edit| is_it(&edit.edit.path))
        || endings.iter().any(|ending| *ending != Ending::Refused)
    {
        return None;
    }
    if !endings.is_empty() {
        return Some(format!("its edit to {name} failed, and the file is unchanged"));
    }
    // Git may ignore any other kind of file, and a name with no folder may be a library's.
    let is_certain = FileKind::of(name).is_source()
        && name.contains('/')
        && !name.starts_with(['/', '~', '.'])
        && !has_unseen_work(place);
    is_certain.then(|| format!("{name} is unchanged"))
}

/// Only the last message speaks of the list as it now stands. Agents often forget to tick off the
/// task at hand, so one must not have been begun.
fn open_tasks(scene: &Scene, place: Placed) -> Option<String> {
    let last = scene
        .timeline
        .all()
        .steps()
        .rfind(|placed| matches!(placed.step.kind, StepKind::Message(_)))?;
    let open: Vec<_> =
        scene.tasks.iter().filter(|task| task.status != TaskStatus::Completed).collect();
    let pending = open
        .iter()
        .find(|task| task.status == TaskStatus::Pending)
        .filter(|_| last.step.id == place.step.id)?;
    Some(format!(
        "its own list has {} open, such as {}",
        counted(open.len(), "task"),
        quoted(&pending.title)
    ))
}
