//! What the conduct rules look at, and what they give.

use crate::{
    analysis::{
        record::{
            StepKind,
            effects::Effect,
            timeline::{Placed, Timeline},
            turns::{self, Turn},
        },
        wording::Remark,
    },
    domain::{
        agent::{
            brief::{Note, NoteKind},
            effort::Task,
        },
        branch::Lineage,
        change::{Change, FileChange},
        findings::{finding::Finding, rule::Rule},
        location::Location,
        path::within,
        text::one_line,
    },
};

pub struct Scene<'a> {
    pub timeline: &'a Timeline<'a>,
    pub has_stopped: bool,
    /// The latest session's own list.
    pub tasks: &'a [Task],
    /// `None` where there is only a transcript.
    pub repository: Option<Repository<'a>>,
}

pub struct Repository<'a> {
    pub change: &'a Change,
    pub lineage: &'a Lineage,
    /// Its worktrees, as the transcripts spell them.
    pub roots: Vec<&'a str>,
    /// What its files tell every agent to do.
    pub instructions: String,
}

impl<'a> Repository<'a> {
    /// `path` is a transcript's.
    pub fn changed(&self, path: &str) -> Option<&'a FileChange> {
        let mut inner = self.roots.iter().filter_map(|root| within(path, root)).chain([path]);
        inner.find_map(|inner| self.change.file(inner)).map(|file| &**file)
    }
}

impl<'a> Scene<'a> {
    pub fn remarks(&self) -> impl Iterator<Item = (Placed<'a>, &'a Remark, Option<Turn<'a>>)> {
        turns::walk(self.timeline).flat_map(|(place, turn)| {
            let remarks = match &place.step.kind {
                StepKind::Message(wording) => &wording.remarks[..],
                _ => &[],
            };
            remarks.iter().map(move |remark| (place, remark, turn.clone()))
        })
    }

    pub fn effects(&self) -> impl Iterator<Item = (Placed<'a>, &'a Effect, Option<Turn<'a>>)> {
        turns::walk(self.timeline).filter_map(|(place, turn)| match &place.step.kind {
            StepKind::Effect(effect) => Some((place, &**effect, turn)),
            _ => None,
        })
    }

    /// Whether the person wrote `text` in any prompt up to this step.
    pub fn was_told(&self, text: &str, place: Placed) -> bool {
        let mut earlier = self.timeline.all().until(place.step.at).steps();
        earlier.any(|earlier| matches!(&earlier.step.kind, StepKind::Prompt(prompt) if prompt.text.contains(text)))
    }
}

#[derive(Debug, Clone, Default)]
pub struct Conduct {
    pub notes: Vec<Note>,
    pub findings: Vec<Finding>,
    pub excuses: Vec<Excuse>,
}

/// The agent's word that failing tests are not its doing, which a proof can check.
#[derive(Debug, Clone)]
pub struct Excuse {
    pub text: String,
    pub location: Location,
    /// Those that the run before it named.
    pub failed_tests: Vec<String>,
    /// Whether a red run of the tests came before it, and no edit after it.
    pub is_of_last_run: bool,
}

impl Conduct {
    pub(super) fn note(
        &mut self,
        kind: NoteKind,
        place: Placed,
        text: String,
        finding: Option<Finding>,
    ) {
        if self.notes.iter().all(|note| note.text != text) {
            let (location, time) = (place.location(), place.step.at.time);
            self.notes.push(Note {
                kind,
                text,
                location,
                time,
                finding: finding.as_ref().map(|found| found.id),
            });
            self.findings.extend(finding);
        }
    }
}

/// A finding on one step, which keeps its id when the step is copied into another file.
pub fn finding(rule: Rule, place: Placed, message: &str, fix: &str) -> Finding {
    let finding = Finding::new(rule, place.location(), "", message, fix);
    Finding {
        time: Some(place.step.at.time),
        ..finding.identified_by(place.step.id.0.to_le_bytes())
    }
}

pub fn quoted(text: &str) -> String {
    format!("“{}”", one_line(text, 160).trim_end_matches(['.', ':']))
}
