//! The whole spec folder, arranged for looking hunks up in it.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use crate::{
    domain::{
        location::Location,
        path::file_name,
        spec::requirement::{HintKind, PassageKind, RequirementId, Spec},
    },
    syntax::words,
};

/// Work of this many words has a subject of its own.
pub const WORDS_OF_A_SUBJECT: usize = 6;
/// How well work must [fit](Index::fit) the spec not to be plainly about something else.
pub const PLAUSIBLE: f32 = 0.25;
/// A further requirement is shown if it matches nearly as well as the best.
const RUNNER_UP: f32 = 0.8;
const MOST_TRACES: usize = 3;
const DISCUSSED: f32 = 0.6;
/// A match that chance would give more often than this shows nothing.
const LUCK: f32 = 0.02;
/// A spec with this many different words has about half of any code's.
const HALF_OF_ALL_WORDS: f32 = 700.0;
/// And one with this many has about half of the words of the code that it asks for.
const HALF_OF_OWN_WORDS: f32 = 50.0;

/// A place where the spec's folder names a file or a symbol.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub location: &'a Location,
    /// Empty if it speaks of the change as a whole.
    pub requirements: &'a [RequirementId],
    /// The words around it.
    pub context: &'a str,
    /// Whether the agent wrote it after the work.
    pub is_report: bool,
}

pub struct Match<'a> {
    pub id: &'a RequirementId,
    /// As the hunk spells them, the most telling first.
    pub words: Vec<String>,
    score: f32,
}

pub struct Index<'a> {
    pub spec: &'a Spec,
    /// Paths by their last part.
    files: HashMap<&'a str, Vec<Mention<'a>>>,
    /// Every identifier of several words.
    identifiers: HashMap<&'a str, Vec<Mention<'a>>>,
    /// Each stem of the requirements, scenarios and tasks, with the requirements that have it.
    postings: HashMap<String, Vec<usize>>,
    lengths: Vec<f32>,
    /// The stems of the rest of the folder.
    discussed: HashSet<String>,
    /// The share of unrelated code's words that a spec of this size has.
    chance: f32,
    /// The share of its own code's words. A short spec leaves most of them unsaid.
    expected: f32,
}

impl<'a> Index<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let passages =
            || spec.passages.iter().filter(|passage| passage.kind != PassageKind::NonGoal);
        let is_task = |kind| matches!(kind, PassageKind::Task { .. });
        let mention = |name, location, requirements, context| Mention {
            name,
            location,
            requirements,
            context,
            is_report: false,
        };
        let hinted = spec.hints.iter().map(|hint| Mention {
            is_report: hint.kind == HintKind::Report,
            ..mention(
                hint.names.as_str(),
                &hint.location,
                std::slice::from_ref(&hint.requirement),
                "",
            )
        });
        let named = passages().flat_map(|p| {
            p.names.iter().map(move |name| {
                mention(name.as_str(), &p.location, &p.requirements[..], p.text.as_str())
            })
        });
        let mut files: HashMap<_, Vec<_>> = HashMap::new();
        hinted.chain(named).for_each(|found| {
            files.entry(file_name(found.name.trim_end_matches('/'))).or_default().push(found)
        });

        let requirements = spec
            .requirements
            .iter()
            .map(|r| (r.text.as_str(), &r.location, std::slice::from_ref(&r.id)));
        let steps = spec.scenarios.iter().flat_map(|s| {
            s.steps
                .iter()
                .chain([&s.name])
                .map(move |step| (step.as_str(), &s.location, &s.requirements[..]))
        });
        let tasks = passages()
            .filter(|p| is_task(p.kind))
            .map(|p| (p.text.as_str(), &p.location, &p.requirements[..]));
        let design = passages()
            .filter(|p| !is_task(p.kind))
            .map(|p| (p.text.as_str(), &p.location, &p.requirements[..]));
        let (asked, discussed): (Vec<_>, Vec<_>) =
            (requirements.chain(steps).chain(tasks).collect(), design.collect());
        let mut identifiers: HashMap<_, Vec<_>> = HashMap::new();
        for &(text, location, ids) in asked.iter().chain(&discussed) {
            for name in words::identifiers(text).filter(|name| words::is_compound(name)) {
                identifiers.entry(name).or_default().push(mention(name, location, ids, text));
            }
        }

        let asked_stems: Vec<_> =
            asked.par_iter().map(|(text, _, ids)| (words::stems(text), *ids)).collect();
        let position: HashMap<_, _> =
            spec.requirements.iter().zip(0..).map(|(found, index)| (&found.id, index)).collect();
        let mut postings: HashMap<String, Vec<usize>> = HashMap::new();
        for (stems, ids) in &asked_stems {
            let indices = || ids.iter().filter_map(|id| position.get(id));
            stems
                .keys()
                .for_each(|stem| postings.entry(stem.clone()).or_default().extend(indices()));
        }
        let mut lengths = vec![1.0; spec.requirements.len()];
        for users in postings.values_mut() {
            users.sort_unstable();
            users.dedup();
            users.iter().for_each(|&user| lengths[user] += 1.0);
        }
        let discussed: HashSet<String> = discussed
            .par_iter()
            .flat_map_iter(|(text, ..)| words::stems(text).into_keys())
            .collect();

        let share = |words: usize, half: f32| words as f32 / (words as f32 + half);
        // Code is written in Latin letters, so words in other scripts do not meet it by chance.
        let in_asked = postings.keys().filter(|stem| stem.is_ascii()).count();
        let is_further = |stem: &&String| stem.is_ascii() && !postings.contains_key(*stem);
        let in_all = in_asked + discussed.iter().filter(is_further).count();
        let [of_asked, of_all] = [in_asked, in_all].map(|words| share(words, HALF_OF_ALL_WORDS));
        let expected = share(in_all.max(1), HALF_OF_OWN_WORDS);
        let chance = of_asked + (of_all - of_asked) * DISCUSSED;
        Self { spec, files, identifiers, postings, lengths, discussed, chance, expected }
    }

    /// A name with no folder in it can be any file of that name.
    pub fn mentions_of_file(&self, path: &str) -> Vec<Mention<'a>> {
        let is_it = |found: &&Mention| {
            let ends = |longer: &str, shorter: &str| {
                longer
                    .strip_suffix(shorter)
                    .is_some_and(|above| above.is_empty() || above.ends_with('/'))
            };
            ends(path, found.name) || ends(found.name, path)
        };
        self.files.get(file_name(path)).into_iter().flatten().filter(is_it).copied().collect()
    }

    pub fn mentions_of_symbol(&self, name: &str) -> Vec<Mention<'a>> {
        let listed = self.files.get(name).into_iter().flatten().filter(|found| found.name == name);
        listed.chain(self.identifiers.get(name).into_iter().flatten()).copied().collect()
    }

    /// How much more of these words the spec has than it would have of any code's: 0 by chance, 1
    /// for as many as its own code would share. A word that only its design or plan has counts for less.
    pub fn fit(&self, stems: &BTreeMap<String, String>) -> f32 {
        let worth =
            |stem: &String| match (self.postings.contains_key(stem), self.discussed.contains(stem))
            {
                (true, _) => 1.0,
                (false, true) => DISCUSSED,
                (false, false) => 0.0,
            };
        let found = stems.keys().map(worth).sum::<f32>() / stems.len().max(1) as f32;
        (found - self.chance) / (self.expected - self.chance)
    }

    /// Whether these are the words of some other subject than the spec's.
    pub fn is_foreign(&self, stems: &BTreeMap<String, String>) -> bool {
        stems.len() >= WORDS_OF_A_SUBJECT && self.fit(stems) < PLAUSIBLE
    }

    /// The longer the spec, the more words it takes to show that they were not met by chance.
    /// Three that stand in one requirement are enough in any spec.
    pub fn is_beyond_luck(&self, stems: &BTreeMap<String, String>) -> bool {
        let shared = stems.keys().filter(|stem| self.postings.contains_key(*stem)).count();
        let meet_in_one = || self.rank(stems, &[]).iter().any(|found| found.words.len() >= 3);
        shared >= stems.len().min(2) && (self.chance.powf(shared as f32) <= LUCK || meet_in_one())
    }

    /// The requirements, of those `among` if any are given, that these words fit best. A word
    /// counts for more the fewer requirements have it.
    pub fn rank(
        &self,
        stems: &BTreeMap<String, String>,
        among: &[&RequirementId],
    ) -> Vec<Match<'a>> {
        let requirements = &self.spec.requirements;
        let mut shared: Vec<_> = stems
            .iter()
            .filter_map(|(stem, word)| Some((self.postings.get(stem)?, word)))
            .collect();
        shared.sort_by_key(|(users, _)| users.len());
        let mut matches: Vec<_> = requirements
            .iter()
            .map(|found| Match { id: &found.id, words: Vec::new(), score: 0.0 })
            .collect();
        for (users, word) in shared {
            let weight = (1.0 + requirements.len() as f32 / users.len().max(1) as f32).ln();
            for &user in users {
                // A long requirement shares words with everything.
                matches[user].score += weight / self.lengths[user].powf(0.25);
                if matches[user].words.len() < 5 {
                    matches[user].words.push(word.clone());
                }
            }
        }
        matches.retain(|found| among.is_empty() || among.contains(&found.id));
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
        let best = matches.first().map_or(0.0, |best| best.score);
        // With no word to go by, those that were named are all that is known.
        matches.truncate(if best == 0.0 && among.is_empty() { 1 } else { MOST_TRACES });
        matches.retain(|found| found.score >= best * RUNNER_UP);
        matches
    }
}
