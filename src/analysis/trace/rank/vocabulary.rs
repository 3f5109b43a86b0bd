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

pub struct Vocabulary {
    /// For each stem, the requirements that have it. One requirement's weights have length 1.
    weights: HashMap<String, Vec<(usize, f32)>>,
    rarity: HashMap<String, f32>,
    /// The stems of each requirement's own text.
    own: Vec<Vec<String>>,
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
        let own = stems.chunks(2).take(count).map(<[_]>::concat).collect();
        Self { weights, rarity, own }
    }

    /// For each requirement, the cosine between its words and these, and the words that count most.
    pub fn likeness<'w>(
        &self,
        words: &'w BTreeMap<String, (f32, String)>,
    ) -> Vec<(f32, Vec<&'w str>)> {
        let known = words.iter().filter_map(|(stem, (count, word))| {
            Some((count.sqrt() * self.rarity.get(stem)?, &self.weights[stem], word))
        });
        let mut known: Vec<_> = known.collect();
        known.sort_by(|one, other| other.0.total_cmp(&one.0));
        // One word in common is no likeness, however rare.
        let length = (known.iter().map(|(weight, ..)| weight * weight).sum::<f32>()
            + (self.own.len() as f32 + 1.0).ln().powi(2) * 2.0)
            .sqrt();
        let mut all = vec![(0.0, Vec::new()); self.own.len()];
        for (weight, holders, word) in known {
            for &(index, theirs) in holders {
                let (likeness, shared) = &mut all[index];
                *likeness += weight * theirs / length;
                shared.extend((shared.len() < 5).then_some(word.as_str()));
            }
        }
        all
    }

    /// The share of a requirement's own words that `has` holds, with rare ones counting more.
    pub fn coverage(&self, requirement: usize, has: impl Fn(&str) -> bool) -> f32 {
        let own = || self.own[requirement].iter().filter(|stem| stem.is_ascii());
        let found: f32 = own().filter(|stem| has(stem)).map(|stem| self.rarity[stem]).sum();
        found / own().map(|stem| self.rarity[stem]).sum::<f32>().max(f32::EPSILON)
    }
}
