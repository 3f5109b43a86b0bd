//! Tells what a change brought in from what it moved, reformatted or edited around.

use std::collections::HashMap;

use rayon::prelude::*;

use super::{File, Side, hit::Hit, subject::Subject};
use crate::domain::findings::{finding::Finding, rule::Rule};

impl Hit {
    pub fn finding(&self, file: &File, rule: Rule, fix: &str) -> Finding {
        let finding = file.finding(rule, self.span, &self.message, fix);
        Finding { severity: self.severity.unwrap_or(finding.severity), ..finding }
    }

    fn identity(&self, side: &Side) -> (&str, String) {
        (&self.key, side.fingerprint_of_lines(self.span))
    }
}

/// From the text alone, and true wherever the rule's [`Spot`] could find something new. It saves a parse.
type Cue = fn(&File) -> bool;
/// Finds a rule's pattern on one side.
type Spot = fn(&Side) -> Vec<Hit>;

impl Subject<'_> {
    /// A finding for each hit that the change introduced.
    pub fn flag(&self, rule: Rule, cue: Cue, spot: Spot, fix: &str) -> Vec<Finding> {
        let hits = self.introduced(rule, cue, spot);
        hits.iter().map(|(file, hit)| hit.finding(file, rule, fix)).collect()
    }

    /// Hits are cached by rule, so a rule has only one `spot`.
    pub fn introduced(&self, rule: Rule, cue: Cue, spot: Spot) -> Vec<(&File, &Hit)> {
        let compared: Vec<_> = (self.files.par_iter())
            .map(|file| {
                let hits = &file.hits[rule as usize];
                let [old, new] = hits.get_or_init(|| {
                    let sides = cue(file).then(|| file.prepare()).map(|()| [&file.old, &file.new]);
                    sides.map(|sides| sides.map(spot)).unwrap_or_default()
                });
                (&**file, difference(file, old, new))
            })
            .collect();
        let mut moved: HashMap<_, usize> = HashMap::new();
        for (file, (gone, _)) in &compared {
            gone.iter().for_each(|hit| *moved.entry(hit.identity(&file.old)).or_default() += 1);
        }
        let fresh =
            compared.iter().flat_map(|(file, (_, new))| new.iter().map(|hit| (*file, *hit)));
        fresh.filter(|(file, hit)| !take(&mut moved, &hit.identity(&file.new))).collect()
    }
}

fn take<K: Eq + std::hash::Hash>(counts: &mut HashMap<K, usize>, key: &K) -> bool {
    counts.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

/// The hits that only the old side has, and those that only the new one has.
fn difference<'a>(file: &File, old: &'a [Hit], new: &'a [Hit]) -> (Vec<&'a Hit>, Vec<&'a Hit>) {
    let mut gone = unmatched((&file.old, old), (&file.new, new));
    let mut fresh = unmatched((&file.new, new), (&file.old, old));
    fresh.retain(|hit| {
        let hunk = file.change.hunk_at(file.new.first_changed(hit.span).unwrap_or(hit.span.line));
        let was_edited = |earlier: &&Hit| {
            let line = file.old.first_changed(earlier.span).unwrap_or(earlier.span.line);
            earlier.key == hit.key && hunk.is_none_or(|hunk| hunk.old.contains(line))
        };
        let edited = gone.iter().position(was_edited).map(|index| gone.remove(index));
        edited.is_none() && hunk.is_some()
    });
    (gone, fresh)
}

fn unmatched<'a>((side, hits): (&Side, &'a [Hit]), other: (&Side, &'a [Hit])) -> Vec<&'a Hit> {
    let mut counts = HashMap::new();
    other.1.iter().for_each(|hit| *counts.entry(hit.identity(other.0)).or_default() += 1);
    let mut hits: Vec<_> = hits.iter().collect();
    // Of several alike, those on untouched lines are the ones that both sides have.
    hits.sort_by_key(|hit| side.is_changed(hit.span));
    hits.retain(|hit| !take(&mut counts, &hit.identity(side)));
    hits
}
