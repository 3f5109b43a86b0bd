//! The hunk's identifiers and strings match a requirement's words. A word counts for more the
//! fewer requirements use it.

use std::collections::{BTreeSet, HashMap};

use super::Subject;
use crate::{
    domain::{
        requirement::{RequirementId, Spec},
        trace::{Basis, Trace},
    },
    syntax::words,
};

/// A further requirement is shown if it matches nearly as well as the best.
const RUNNER_UP: f32 = 0.8;
const MOST_TRACES: usize = 3;
/// A hunk with this many words has a subject of its own, and a label cannot hide it.
const WORDS_OF_A_SUBJECT: usize = 8;

pub struct Vocabulary {
    requirements: Vec<(RequirementId, BTreeSet<String>)>,
    weights: HashMap<String, f32>,
}

struct Match<'a> {
    id: &'a RequirementId,
    /// As the hunk spells them, the most telling first.
    words: Vec<&'a str>,
    score: f32,
}

impl Vocabulary {
    pub fn of(spec: &Spec) -> Self {
        let requirements: Vec<_> = (spec.requirements.iter())
            .map(|requirement| {
                let scenarios = spec.scenarios_of(&requirement.id);
                let told =
                    scenarios.flat_map(|scenario| scenario.steps.iter().chain([&scenario.name]));
                let text = told.fold(requirement.text.clone(), |text, more| text + " " + more);
                (requirement.id.clone(), words::stems(&text).into_keys().collect::<BTreeSet<_>>())
            })
            .collect();
        let mut users: HashMap<String, f32> = HashMap::new();
        for stem in requirements.iter().flat_map(|(_, stems)| stems) {
            *users.entry(stem.clone()).or_default() += 1.0;
        }
        let total = requirements.len() as f32;
        let weights =
            users.into_iter().map(|(stem, users)| (stem, (1.0 + total / users).ln())).collect();
        Self { requirements, weights }
    }

    /// Every requirement that shares a word with the hunk, the best match first.
    fn matches<'a>(&'a self, subject: &'a Subject) -> Vec<Match<'a>> {
        let weighed = |(stem, word): (&'a String, &'a String)| {
            Some((stem, word.as_str(), *self.weights.get(stem)?))
        };
        let mut known: Vec<_> = subject.stems.iter().filter_map(weighed).collect();
        known.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut matches: Vec<_> = (self.requirements.iter())
            .filter_map(|(id, stems)| {
                let shared = || known.iter().filter(|(stem, ..)| stems.contains(*stem));
                // A long requirement shares words with everything.
                let score = shared().map(|(.., weight)| weight).sum::<f32>()
                    / (stems.len() as f32).powf(0.25);
                (score > 0.0).then(|| Match {
                    id,
                    words: shared().map(|(_, word, _)| *word).collect(),
                    score,
                })
            })
            .collect();
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        matches
    }

    pub fn traces(&self, subject: &Subject) -> Vec<Trace> {
        // A longer hunk meets more of a spec's words by chance, so more are asked of it.
        let needed = ((subject.stems.len() as f32).sqrt() * 0.6).ceil().clamp(1.0, 8.0) as usize;
        let mut matches = self.matches(subject);
        matches.retain(|found| found.words.len() >= needed);
        let best = matches.first().map_or(0.0, |best| best.score);
        let close =
            matches.iter().take(MOST_TRACES).filter(|found| found.score >= best * RUNNER_UP);
        let trace = |found: &Match| {
            let shown: Vec<_> = found.words.iter().take(5).copied().collect();
            let reason = format!("shares its words: {}", shown.join(", "));
            Trace { id: found.id.clone(), basis: Basis::Inferred, reason }
        };
        close.map(trace).collect()
    }

    /// Of the requirements that a label or a file's name offers, keeps those that fit this hunk
    /// at least `share` as well as the best, and none if it is plainly about something else.
    pub fn sift(&self, subject: &Subject, mut offered: Vec<Trace>, share: f32) -> Vec<Trace> {
        let matches = self.matches(subject);
        let score = |trace: &Trace| {
            matches.iter().find(|found| *found.id == trace.id).map_or(0.0, |found| found.score)
        };
        let best = offered.iter().map(score).fold(0.0, f32::max);
        if best == 0.0 && subject.stems.len() >= WORDS_OF_A_SUBJECT {
            return Vec::new();
        }
        offered.retain(|trace| score(trace) >= best * share);
        offered
    }
}
