//! Puts questions to the user's judge. Only a command that says that it asks one comes here.

use std::collections::{HashMap, HashSet};

pub use crate::analysis::judge::Judged;
use crate::{analysis::judge::blind, domain::quiz::question::Question as QuizQuestion};
use crate::{
    analysis::judge::{
        self, Diff, Limits, Prompt, Question, lenses::Lenses, second_look::SecondLook,
    },
    domain::{
        change::{Change, HunkId},
        findings::finding::Finding,
        journal::entry::Act,
        not_read::NotRead,
        spec::{
            envelope::Envelope,
            requirement::Spec,
            trace::{Attachment, Basis, Tracing, Tracings},
        },
        text::counted,
    },
    review::snapshot::Snapshot,
    system::{command::Cancel, judge::JudgeCommand},
};

pub struct Judge {
    command: JudgeCommand,
    /// A person has taken back a trace of these, so the judge has no say on them.
    detached: HashSet<HunkId>,
    is_afresh: bool,
}

impl Judge {
    /// `None` unless the user has configured one.
    pub fn of(snapshot: &Snapshot, cancel: &Cancel) -> Option<Self> {
        let command = JudgeCommand::new(
            &snapshot.code.config.judge,
            &snapshot.worktree.state,
            &snapshot.worktree.context.environment,
            cancel,
        )?;
        let detached = snapshot.history.entries.iter().filter_map(|entry| match entry.act {
            Act::Attach { hunk, requirement: None, .. } => Some(hunk),
            _ => None,
        });
        Some(Self { command, detached: detached.collect(), is_afresh: false })
    }

    /// One that asks again what it has answers to.
    #[must_use]
    pub fn afresh(self) -> Self {
        Self { is_afresh: true, ..self }
    }

    /// Differs whenever the judge's config does.
    pub fn setting(&self) -> String {
        self.command.settings().fingerprint()
    }

    /// What stands in for an answer where there is no judge.
    pub fn absent(what: impl std::fmt::Display) -> NotRead {
        NotRead::minor(what, "not judged: no `command` is set under [judge]")
    }

    /// In the order of the lenses. `known` are the findings that it need not repeat.
    pub fn lenses(
        &self,
        change: &Change,
        spec: Option<&Spec>,
        envelope: &Envelope,
        known: &[Finding],
    ) -> Judged<Vec<Finding>> {
        self.ask(&Lenses::new(spec, envelope, known), &Diff::whole(change)).map(Lenses::settle)
    }

    /// An [`Act::Judged`] for each untraced hunk that serves a requirement after all. The caller
    /// journals them, and may [`apply`] them at once.
    pub fn second_look(
        &self,
        change: &Change,
        spec: &Spec,
        tracings: &Tracings,
    ) -> Judged<Vec<Act>> {
        let diff = Diff::of(change, |hunk| {
            let parts =
                tracings.parts(hunk.id).iter().filter(|part| part.tracing == Tracing::Untraced);
            *tracings.of(hunk.id) == Tracing::Untraced
                && parts.map(|part| part.id).chain([hunk.id]).all(|id| !self.detached.contains(&id))
        });
        let mut looked = self.ask(&SecondLook { spec }, &diff);
        let mut seen = HashSet::new();
        // What it says of a hunk's traced part says nothing for the rest.
        let is_traced = |hunk, line| {
            tracings.part_at(hunk, line).is_some_and(|part| part.tracing != Tracing::Untraced)
        };
        looked.value.retain(|act| {
            matches!(act, Act::Judged { hunk, at, .. } if !is_traced(*hunk, at.line) && seen.insert(*hunk))
        });
        looked
    }

    /// Those of its own questions that it cannot answer without the code. An error says why it
    /// could not be asked.
    pub fn unanswerable(&self, questions: Vec<QuizQuestion>) -> Result<Vec<QuizQuestion>, String> {
        let prompt = blind::prompt(&questions);
        let entries = self.command.recall(&prompt).map_or_else(|| self.command.ask(&prompt), Ok)?;
        let left = blind::unanswered(questions, &entries);
        self.command.keep(&prompt, entries);
        Ok(left)
    }

    /// In as many parts as the diff needs. After a failure the rest is not asked, since a judge
    /// that hangs once would be waited for each time.
    pub fn ask<Q: Question>(&self, question: &Q, diff: &Diff) -> Judged<Vec<Q::Answer>> {
        let settings = self.command.settings();
        let limits = Limits { bytes: settings.prompt_bytes(), prompts: settings.prompts() };
        let Judged { value: prompts, mut not_read } = judge::prompts(question, diff, limits);
        let mut value = Vec::new();
        for (done, prompt) in prompts.iter().enumerate() {
            match self.answer(question, prompt) {
                Ok(answered) => {
                    value.extend(answered.value);
                    not_read.extend(answered.not_read);
                }
                Err(why) => {
                    let extent = match prompts.len() {
                        1 => String::new(),
                        all => format!(" in {} of {all}", counted(all - done, "part")),
                    };
                    let why = format!("not judged{extent}: {why}");
                    not_read.push(NotRead::decisive(judge::subject::<Q>(), why));
                    break;
                }
            }
        }
        let unknown = settings.unknown_keys().filter(|_| !prompts.is_empty());
        not_read.extend(unknown.map(|key| {
            NotRead::minor(
                format!("`{key}` under [judge]"),
                "no such key; docs/judge.md lists them",
            )
        }));
        Judged { value, not_read }
    }

    fn answer<Q: Question>(
        &self,
        question: &Q,
        prompt: &Prompt,
    ) -> Result<Judged<Vec<Q::Answer>>, String> {
        let read = |entries: &[_]| judge::read(question, entries, &prompt.shown);
        if self.is_afresh {
            self.command.forget(prompt);
        }
        if let Some(Ok(answered)) = self.command.recall(prompt).map(|entries| read(&entries)) {
            return Ok(answered);
        }
        let entries = self.command.ask(prompt)?;
        let answered = read(&entries)?;
        self.command.keep(prompt, entries);
        Ok(answered)
    }
}

/// Traces the hunks that a second look placed, as reading the journal will once it has `acts`.
pub fn apply(acts: &[Act], spec: &Spec, tracings: &mut Tracings) {
    let attachment = |act: &Act| match act {
        Act::Judged { hunk, requirement, reason, .. } => {
            Some((*hunk, Attachment::new(requirement, Basis::Judged, reason.clone())))
        }
        _ => None,
    };
    tracings.attach(spec, &acts.iter().filter_map(attachment).collect::<HashMap<_, _>>());
}
