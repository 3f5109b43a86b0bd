//! Briefs a person on a change, and sets the quiz on it.

pub mod code;
mod deeper;

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;

use crate::{
    analysis::{
        briefing,
        quiz::{self, Material, Purpose, Selection, Wishes},
        reach::{self, Site},
    },
    domain::{
        change::FileChange,
        digest::Digest,
        error::{Error, Result},
        journal::entry::Act,
        not_read::NotRead,
        quiz::{
            briefing::Briefing,
            code::ID_LENGTH,
            question::{Question, Quiz},
        },
    },
    review::{
        results::quiz_status,
        since_review::{self, Interval},
        snapshot::Snapshot,
        sources,
    },
    system::{command::Cancel, state::IssuedQuiz},
};

/// A change, with the repository around it.
pub struct Study<'a> {
    snapshot: &'a Snapshot,
    codebase: &'a reach::Codebase,
    sites: &'a [Site<'a>],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Venue {
    Dashboard,
    Page,
}

pub fn study<T>(snapshot: &Snapshot, work: impl FnOnce(&Study) -> Result<T>) -> Result<T> {
    let codebase = sources::codebase(snapshot)?;
    work(&Study {
        snapshot,
        codebase: &codebase,
        sites: &reach::sites(&codebase, &snapshot.findings),
    })
}

pub fn too_small(snapshot: &Snapshot) -> Error {
    let what = if quiz_status::outdated_pass(snapshot).is_some() {
        "what changed since the last pass"
    } else {
        "this change"
    };
    let further = if quiz_status::is_required(&snapshot.code) {
        ", and then override `quiz-missing`"
    } else {
        ""
    };
    Error::usage(
        format!("{what} is too small for a fair quiz"),
        format!("read the diff instead{further}"),
    )
}

impl Study<'_> {
    pub fn briefing(&self) -> Briefing {
        let code = &self.snapshot.code;
        let prompt = self.snapshot.agent.as_ref().and_then(|agent| {
            agent.brief.asks.first().map(|ask| &*ask.text).or(agent.first_prompt.as_deref())
        });
        briefing::of(&code.change, code.spec(), &code.tracings, prompt, self.sites)
    }

    /// From facts that no real attempt asks about.
    pub fn practice(&self, seed: u64) -> Option<Vec<Question>> {
        let none = &HashSet::new();
        Some(
            self.generate(&Wishes {
                purpose: Purpose::Practice,
                seed,
                asked: none,
                faulty: &self.faulty(),
                fresh: None,
            })?
            .questions,
        )
    }

    /// `None` if there is too little to ask about. A page that is still unanswered is used again.
    pub fn set(
        &self,
        venue: Venue,
        now: Timestamp,
        cancel: &Cancel,
    ) -> Result<Option<(Quiz, Vec<NotRead>)>> {
        let (snapshot, content) = (self.snapshot, self.snapshot.code.digest);
        let (state, history) = (&snapshot.worktree.state, &snapshot.history);
        let mut issued = state.quizzes();
        let is_taken = |id: &str| issued.iter().any(|known| known.quiz.id == id);
        let mut ids = std::iter::repeat_with(|| {
            (0..ID_LENGTH).map(|_| fastrand::digit(16).to_ascii_uppercase()).collect::<String>()
        });
        let id = ids.find(|id| !is_taken(id)).unwrap_or_default();
        issued.retain(|known| {
            known.quiz.content == content
                && history
                    .attempts()
                    .all(|(_, attempt)| attempt.quiz.as_ref() != Some(&known.quiz.id))
        });
        if let Some(open) = issued.iter().find(|known| {
            venue == Venue::Page && known.is_page && code::check_open(known, history).is_ok()
        }) {
            return Ok(Some((open.quiz.clone(), Vec::new())));
        }
        // A dashboard that was killed may have shown answers that no entry reports on.
        let shown = issued
            .iter()
            .flat_map(|known| &known.quiz.questions)
            .map(|question| (Some(question.fact), &question.prompt));
        let answered = history
            .attempts()
            .flat_map(|(_, attempt)| &attempt.answers)
            .map(|answer| (answer.fact, &answer.prompt));
        let asked = shown
            .chain(answered)
            .flat_map(|(fact, prompt)| fact.into_iter().chain([Digest::of(prompt)]))
            .collect();
        let (faulty, fresh) = (self.faulty(), self.fresh_lines());
        let seed = Digest::of(format!("{now} {content} {}", history.entries.len())).short();
        let wishes = Wishes {
            purpose: Purpose::Attempt,
            seed,
            asked: &asked,
            faulty: &faulty,
            fresh: fresh.as_ref(),
        };
        let Some(Selection { mut questions, spares }) = self.generate(&wishes) else {
            return Ok(None);
        };
        let not_read = deeper::add(&mut questions, snapshot, &wishes, cancel);
        let quiz = Quiz {
            id,
            content,
            look: since_review::keep(snapshot),
            is_follow_up: fresh.is_some(),
            questions,
            spares,
        };
        state.keep_quiz(&IssuedQuiz {
            time: now,
            is_page: venue == Venue::Page,
            quiz: quiz.clone(),
        })?;
        Ok(Some((quiz, not_read)))
    }

    fn generate(&self, wishes: &Wishes) -> Option<Selection> {
        let (snapshot, no_authors) = (self.snapshot, HashMap::new());
        let material = Material {
            change: &snapshot.code.change,
            codebase: self.codebase,
            sites: self.sites,
            spec: snapshot.code.spec(),
            tracings: &snapshot.code.tracings,
            authors: snapshot.agent.as_ref().map_or(&no_authors, |agent| &agent.authors),
            findings: &snapshot.findings,
            parts: snapshot.verified.parts(),
            proof_findings: snapshot
                .verified
                .proof
                .iter()
                .flat_map(|proof| &proof.findings)
                .map(|found| found.finding.id)
                .collect(),
            uncovered: &|file| snapshot.verified.uncovered(file),
        };
        quiz::generate(&material, wishes)
    }

    fn faulty(&self) -> HashSet<Digest> {
        let flagged = self.snapshot.history.entries.iter().filter_map(|entry| match &entry.act {
            Act::QuizFlag(flag) => Some(flag.fact),
            _ => None,
        });
        flagged.collect()
    }

    /// What has changed since the last pass. If that cannot be told, everything is asked about.
    fn fresh_lines(&self) -> Option<HashMap<String, Vec<u32>>> {
        let look = quiz_status::outdated_pass(self.snapshot)?.1.look.as_ref()?;
        let is_comparable = self.snapshot.worktree.context.request.head.is_none()
            && look.base.as_ref() == self.snapshot.code.base_id();
        let since = is_comparable
            .then(|| Interval::kept(look.tree, None, String::new()).read(self.snapshot).ok())??;
        let lines = |file: &FileChange| {
            file.hunks.iter().flat_map(|hunk| hunk.changed()).map(|line| line.new_number).collect()
        };
        Some(
            since
                .code
                .change
                .files
                .iter()
                .map(|file| (file.path.to_string(), lines(file)))
                .collect(),
        )
    }
}
