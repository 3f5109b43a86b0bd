//! The words of each requirement, weighed by how well they tell it from the others.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;

use crate::{
    domain::spec::requirement::{PassageKind, RequirementId, Spec},
    syntax::words,
};

/// How much a word counts, by where it stands.
const IN_TITLE: f32 = 2.0;
const IN_TEXT: f32 = 2.0;
const IN_SCENARIO: f32 = 1.0;
const IN_TASK: f32 = 1.0;
const IN_DESIGN: f32 = 0.5;

/// How much of a word's weight goes if every part has it, and of a requirement's usual likeness.
const COMMON: f32 = 0.7;
const HUB: f32 = 0.5;
const FEW_PARTS: f32 = 5.0;

/// Each stem with its weight and a spelling.
pub type Words = BTreeMap<String, (f32, String)>;

#[derive(Debug, Clone, Default)]
pub struct Likeness<'w> {
    /// The cosine between two sets of words.
    pub score: f32,
    /// Each with how much it counts.
    shared: Vec<(f32, &'w str)>,
}

impl Likeness<'_> {
    pub fn telling_words(mut self) -> String {
        self.shared.sort_by(|one, other| other.0.total_cmp(&one.0));
        self.shared.iter().take(4).map(|(_, word)| *word).collect::<Vec<_>>().join(", ")
    }
}

pub struct Vocabulary {
    /// For each stem, the requirements that have it. One requirement's weights have length 1.
    weights: HashMap<String, Vec<(usize, f32)>>,
    rarity: HashMap<String, f32>,
    /// The stems of each requirement's own text.
    own: Vec<Vec<String>>,
    is_latin: bool,
}

impl Vocabulary {
    pub fn of(spec: &Spec, position: &HashMap<&RequirementId, usize>) -> Self {
        let mut texts: Vec<(String, &[RequirementId], f32)> = Vec::new();
        for requirement in &spec.requirements {
            let id = std::slice::from_ref(&requirement.id);
            let title = Some(requirement.id.as_str()).filter(|id| id.contains(' ')).unwrap_or("");
            texts.extend([
                (title.to_owned(), id, IN_TITLE),
                (requirement.text.clone(), id, IN_TEXT),
            ]);
        }
        texts.extend(spec.scenarios.iter().map(|one| {
            (format!("{}\n{}", one.name, one.steps.join("\n")), &one.requirements[..], IN_SCENARIO)
        }));
        texts.extend(spec.passages.iter().filter(|one| !one.requirements.is_empty()).filter_map(
            |one| {
                let weight = match one.kind {
                    PassageKind::Task { .. } => IN_TASK,
                    PassageKind::Design => IN_DESIGN,
                    PassageKind::NonGoal => return None,
                };
                Some((one.text.clone(), &one.requirements[..], weight))
            },
        ));
        let stems: Vec<Vec<String>> =
            texts.par_iter().map(|(text, ..)| words::stems(text).into_keys().collect()).collect();

        let count = spec.requirements.len();
        let mut counts: Vec<BTreeMap<&str, f32>> = vec![BTreeMap::new(); count];
        for ((_, ids, weight), stems) in texts.iter().zip(&stems) {
            for &index in ids.iter().filter_map(|id| position.get(id)) {
                stems.iter().for_each(|stem| {
                    *counts[index].entry(stem).or_default() += weight / ids.len() as f32
                });
            }
        }
        // A word that a requirement has only in passing makes it little more common.
        let mut spread: HashMap<&str, f32> = HashMap::new();
        counts
            .iter()
            .flatten()
            .for_each(|(stem, count)| *spread.entry(stem).or_default() += count.min(1.0));
        let rarity: HashMap<String, f32> = spread
            .iter()
            .map(|(stem, spread)| {
                ((*stem).to_owned(), ((count as f32 + 1.0) / (spread.max(1.0) + 0.25)).ln())
            })
            .collect();
        let mut weights: HashMap<String, Vec<(usize, f32)>> = HashMap::new();
        for (index, counts) in counts.iter().enumerate() {
            let weight = |(stem, count): (&&str, &f32)| count.ln_1p() * rarity[*stem];
            let length = counts.iter().map(|entry| weight(entry).powi(2)).sum::<f32>().sqrt();
            counts.iter().for_each(|entry| {
                weights
                    .entry((*entry.0).to_owned())
                    .or_default()
                    .push((index, weight(entry) / length))
            });
        }
        let own: Vec<Vec<String>> = stems.chunks(2).take(count).map(<[_]>::concat).collect();
        let (latin, other): (Vec<_>, Vec<_>) =
            own.iter().flatten().partition(|stem| stem.is_ascii());
        Self { is_latin: latin.len() > other.len(), weights, rarity, own }
    }

    /// Of each part to each requirement. What all parts have in common tells nothing of any one: a
    /// word that many of them use counts for less, and so does a requirement that is like them all.
    pub fn likenesses<'w>(&self, parts: &[&'w Words]) -> Vec<Vec<Likeness<'w>>> {
        let mut users: HashMap<&str, f32> = HashMap::new();
        parts
            .iter()
            .flat_map(|words| words.keys())
            .for_each(|stem| *users.entry(stem).or_default() += 1.0);
        // A few parts are too few to show what is common.
        let many = parts.len() as f32 + FEW_PARTS;
        let scarcity = |stem: &str| 1.0 - COMMON * users[stem] / many;
        let mut all: Vec<_> =
            parts.par_iter().map(|words| self.likeness(words, scarcity)).collect();
        for requirement in 0..self.own.len() {
            let usual = all.iter().map(|part| part[requirement].score).sum::<f32>() / many;
            all.iter_mut().for_each(|part| part[requirement].score -= HUB * usual);
        }
        all
    }

    fn likeness<'w>(&self, words: &'w Words, scarcity: impl Fn(&str) -> f32) -> Vec<Likeness<'w>> {
        let known = words.iter().filter_map(|(stem, (count, word))| {
            Some((
                count.sqrt() * self.rarity.get(stem)? * scarcity(stem),
                &self.weights[stem],
                word,
            ))
        });
        let known: Vec<_> = known.collect();
        // One word in common is no likeness, however rare.
        let unshared = (self.own.len() as f32 + 1.0).ln().powi(2) * 2.0;
        let length =
            (known.iter().map(|(weight, ..)| weight * weight).sum::<f32>() + unshared).sqrt();
        let mut all = vec![Likeness::default(); self.own.len()];
        for (weight, holders, word) in known {
            for &(index, theirs) in holders {
                let Likeness { score, shared } = &mut all[index];
                *score += weight * theirs / length;
                shared.push((weight * theirs, word.as_str()));
            }
        }
        all
    }

    /// Whether these words are in the script that most of the requirements are written in. If not,
    /// only the few names that the two share can be compared.
    pub fn shares_script_with(&self, words: &Words) -> bool {
        self.is_latin || words.keys().any(|stem| !stem.is_ascii() && self.rarity.contains_key(stem))
    }

    /// The share of a requirement's own words that `has` holds, with rare ones counting more.
    pub fn coverage(&self, requirement: usize, has: impl Fn(&str) -> bool) -> f32 {
        let own = || self.own[requirement].iter().filter(|stem| stem.is_ascii());
        let found: f32 = own().filter(|stem| has(stem)).map(|stem| self.rarity[stem]).sum();
        found / own().map(|stem| self.rarity[stem]).sum::<f32>().max(f32::EPSILON)
    }
}
