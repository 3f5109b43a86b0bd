//! From each requirement to its code, its tests and their last result: the one table that the
//! dashboard and the reports show.

use super::phrases::{self, Phrase, Tone, phrase};
use crate::{
    analysis::scenarios::Shown,
    domain::{
        change::HunkId,
        checks::proof::PartTally,
        location::Location,
        spec::{
            requirement::Requirement,
            trace::{BuildState, Part, PartKind},
        },
    },
    review::{
        results::test_results::{self, Runner, TestResult},
        snapshot::Snapshot,
    },
};

pub struct RequirementRow {
    pub requirement: Requirement,
    pub state: Phrase,
    pub reason: String,
    /// In each, what failed comes first, and then what is sure.
    pub code: Vec<PartView>,
    pub tests: Vec<PartView>,
    /// Of its parts, by the proof of this content.
    pub held: PartTally,
    /// The verdict of its latest grading.
    pub grade: Option<Phrase>,
}

pub struct PartView {
    pub hunk: HunkId,
    pub at: Location,
    pub symbol: Option<String>,
    pub is_sure: bool,
    result: Option<TestResult>,
}

pub fn table(snapshot: &Snapshot) -> Vec<RequirementRow> {
    let (code, tracings) = (&snapshot.code, &snapshot.code.tracings);
    let Some(spec) = code.spec() else { return Vec::new() };
    let results = test_results::of(snapshot);
    let parts: Vec<_> = (code.change.hunks())
        .flat_map(|(file, hunk)| {
            tracings.parts(hunk.id).iter().map(move |part| (file, hunk.id, part))
        })
        .collect();
    let row = |requirement: &Requirement| {
        let (id, state) = (&requirement.id, tracings.state(&requirement.id));
        let likely = code.likely_part(id).filter(|_| state != BuildState::Unbuilt);
        let (mut built_by, mut tests, mut proved) =
            (Vec::<PartView>::new(), Vec::new(), Vec::new());
        for &(file, hunk, part) in &parts {
            let trace = part.tracing.traces().iter().find(|trace| trace.id == *id);
            let is_likely = likely == Some(part.id);
            let list = match part.kind {
                _ if trace.is_none() && !is_likely => continue,
                PartKind::Test => &mut tests,
                PartKind::Other if !is_likely => continue,
                PartKind::Code | PartKind::Other => &mut built_by,
            };
            proved.extend(snapshot.verified.proof_of(part.id).map(|proved| proved.state));
            // A definition that several hunks touch is listed once.
            let result = results.get(&part.id).copied();
            if !list.last().is_some_and(|last| last.continues_in(&file.path, part, result)) {
                list.push(PartView {
                    hunk,
                    at: file.path.at(part.first_changed_line),
                    symbol: part.symbol.clone(),
                    is_sure: trace.map_or(state == BuildState::Built, |trace| trace.sure),
                    result,
                });
            }
        }
        [&mut built_by, &mut tests]
            .into_iter()
            .for_each(|list| list.sort_by_key(|part| (!part.has_failed(), !part.is_sure)));
        let reason = tracings.progress(id).map(|progress| progress.reason.clone());
        RequirementRow {
            requirement: requirement.clone(),
            state: match state {
                BuildState::Unbuilt if spec.withdrawn.contains(id) => {
                    phrase("withdrawn", Tone::Muted)
                }
                state => phrases::build_state(state),
            },
            reason: reason.unwrap_or_else(|| "nothing in the change speaks for it".to_owned()),
            code: built_by,
            tests,
            held: PartTally::of(proved),
            grade: snapshot.latest_grade(id).map(|grade| phrases::verdict(grade.verdict)),
        }
    };
    spec.requirements.iter().map(row).collect()
}

impl RequirementRow {
    /// "2 of 3 pass (agent, stale)". A failure comes before any pass. Empty with no tests.
    pub fn result(&self) -> Phrase {
        let results = || self.tests.iter().filter_map(|test| test.result);
        let with = |shown| results().filter(|result| result.shown == shown).collect::<Vec<_>>();
        let (failed, passed, all) = (with(Shown::Failed), with(Shown::Passed), self.tests.len());
        let (word, counted) = if failed.is_empty() { ("pass", passed) } else { ("fail", failed) };
        // The least that can be said of them all.
        let Some(runner) = counted.iter().map(|result| result.runner).max() else {
            let text = match results().next() {
                _ if all == 0 => "",
                Some(_) => "not named",
                None => "no result",
            };
            return phrase(text, Tone::Muted);
        };
        let is_current = counted.iter().all(|result| result.is_current);
        let tone = match counted[0].shown {
            Shown::Passed if counted.len() < all => Tone::Plain,
            shown => tone(TestResult { shown, runner, is_current }),
        };
        let share = if counted.len() < all { format!(" of {all}") } else { String::new() };
        let whose = if runner == Runner::Agent { "agent" } else { "ours" };
        let age = if is_current { "" } else { ", stale" };
        phrase(format!("{}{share} {word} ({whose}{age})", counted.len()), tone)
    }
}

impl PartView {
    fn has_failed(&self) -> bool {
        self.result.is_some_and(|result| result.shown == Shown::Failed)
    }

    fn continues_in(&self, path: &str, part: &Part, result: Option<TestResult>) -> bool {
        *self.at.file == *path && self.symbol == part.symbol && self.result == result
    }

    /// "refund_part? (src/refund.py:4)"
    pub fn title(&self) -> String {
        let doubt = if self.is_sure { "" } else { "?" };
        match &self.symbol {
            Some(symbol) => format!("{symbol}{doubt} ({})", self.at),
            None => format!("{}{doubt}", self.at),
        }
    }

    /// Of a test: how it last ended, in whose run, and of what content.
    pub fn result(&self) -> Phrase {
        let Some(result) = self.result else { return phrase("no result", Tone::Muted) };
        let ended = match result.shown {
            Shown::Passed => "passed in",
            Shown::Failed => "failed in",
            Shown::Nothing => "not named in",
        };
        let run = match (result.runner, result.is_current) {
            (Runner::Dawnwatch, true) => "our run of this content",
            (Runner::Dawnwatch, false) => "our run of earlier content",
            (Runner::Agent, true) => "the agent's run since its edits",
            (Runner::Agent, false) => "the agent's run before an edit",
        };
        phrase(format!("{ended} {run}"), tone(result))
    }
}

fn tone(TestResult { shown, is_current, .. }: TestResult) -> Tone {
    match shown {
        Shown::Failed => Tone::Bad,
        Shown::Passed if is_current => Tone::Good,
        Shown::Passed => Tone::Warn,
        Shown::Nothing => Tone::Muted,
    }
}
