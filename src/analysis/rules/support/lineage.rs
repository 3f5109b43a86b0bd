//! What became of each test that the change touched.

use std::collections::{HashMap, HashSet};

use super::{
    File, Side,
    tokens::{self, Words, likeness},
};
use crate::syntax::model::{Span, Test};

/// The share of a test's telling words that must turn up in new test code for it to live on there.
const ABSORBED_NEARBY: f32 = 0.55;
const ABSORBED_ELSEWHERE: f32 = 0.75;

#[derive(Clone, Copy)]
pub struct PlacedTest<'a> {
    pub file: &'a File,
    pub test: &'a Test,
}

pub enum Fate<'a> {
    /// Edited, renamed or moved.
    Became(PlacedTest<'a>),
    /// Split, merged, parametrised or rewritten, or a duplicate of a test that stays.
    Absorbed,
    Gone,
}

pub struct Lineage<'a> {
    /// The old tests that did not stay exactly as they were.
    pub fates: Vec<(PlacedTest<'a>, Fate<'a>)>,
}

/// A test that has no namesake on the other side of its file.
struct Stray<'a> {
    placed: PlacedTest<'a>,
    name: HashSet<String>,
    body: Words<'a>,
}

impl<'a> Stray<'a> {
    fn new(file: &'a File, side: &'a Side, test: &'a Test) -> Self {
        let body = tokens::words(side.uncommented_of(test.body.span));
        Self { placed: PlacedTest { file, test }, name: tokens::name_parts(&test.name), body }
    }

    fn kinship(&self, other: &Self) -> Option<f32> {
        let (name, body) = (likeness(&self.name, &other.name), likeness(&self.body, &other.body));
        let is_nearby = std::ptr::eq(self.placed.file, other.placed.file);
        let is_kin = name > 0.99 && (is_nearby || body > 0.3)
            || body > 0.85
            || name >= 0.5 && body >= 0.5
            || is_nearby && name + body > 0.9;
        is_kin.then_some(name + body)
    }
}

impl<'a> Lineage<'a> {
    pub fn of(files: &[&'a File]) -> Self {
        let (mut fates, mut left, mut arrived) = (Vec::new(), Vec::new(), Vec::new());
        for &file in files {
            let mut unclaimed: Vec<_> = file.new.tests.iter().collect();
            let mut pending: Vec<_> = file.old.tests.iter().collect();
            // Titles repeat, so untouched tests claim their own first.
            for must_be_same in [true, false] {
                pending.retain(|&old| {
                    let is_same =
                        |new: &Test| file.old.text_of(old.span) == file.new.text_of(new.span);
                    let found = unclaimed.iter().position(|new| {
                        new.name == old.name
                            && if must_be_same { is_same(new) } else { new.suite == old.suite }
                    });
                    let Some(test) = found.map(|index| unclaimed.remove(index)) else {
                        return true;
                    };
                    if !must_be_same {
                        fates.push((
                            PlacedTest { file, test: old },
                            Fate::Became(PlacedTest { file, test }),
                        ));
                    }
                    false
                });
            }
            left.extend(pending.into_iter().map(|test| Stray::new(file, &file.old, test)));
            arrived.extend(unclaimed.into_iter().map(|test| Stray::new(file, &file.new, test)));
        }
        let successors = successors(&left, &arrived);
        let written: Vec<_> = files
            .iter()
            .filter(|_| successors.len() < left.len())
            .map(|f| (*f, new_test_words(f)))
            .collect();
        let mut commonness = HashMap::new();
        for (index, stray) in left.iter().enumerate() {
            let file = stray.placed.file;
            let fate = successors.get(&index).map_or_else(
                || {
                    let counts =
                        commonness.entry(&file.change.path).or_insert_with(|| word_counts(file));
                    if is_absorbed(stray, counts, &written) || is_rewritten(stray, &arrived) {
                        Fate::Absorbed
                    } else {
                        Fate::Gone
                    }
                },
                |successor| Fate::Became(arrived[*successor].placed),
            );
            fates.push((stray.placed, fate));
        }
        Self { fates }
    }

    /// The test that this one of the new side used to be, if it was edited, renamed or moved.
    pub fn ancestor(&self, test: &Test) -> Option<PlacedTest<'a>> {
        let became =
            |fate: &Fate| matches!(fate, Fate::Became(new) if std::ptr::eq(new.test, test));
        self.fates.iter().find(|(_, fate)| became(fate)).map(|(old, _)| *old)
    }
}

/// Pairs indexes of `left` with those of `arrived`, the most alike first.
fn successors(left: &[Stray], arrived: &[Stray]) -> HashMap<usize, usize> {
    let mut same_named: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, new) in arrived.iter().enumerate() {
        same_named.entry(&new.placed.test.name).or_default().push(index);
    }
    let (mut successors, mut taken) = (HashMap::new(), HashSet::new());
    // Namesakes go first, so that moving a large suite does not compare every test with every other.
    for by_name in [true, false] {
        let free: Vec<_> = (0..arrived.len()).filter(|new| !taken.contains(new)).collect();
        let mut pairs = Vec::new();
        for (old, stray) in left.iter().enumerate().filter(|(old, _)| !successors.contains_key(old))
        {
            let candidates =
                if by_name { same_named.get(&*stray.placed.test.name) } else { Some(&free) };
            let scored = |&new: &usize| Some((stray.kinship(&arrived[new])?, old, new));
            pairs.extend(candidates.into_iter().flatten().filter_map(scored));
        }
        pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in pairs {
            if !successors.contains_key(&old) && taken.insert(new) {
                successors.insert(old, new);
            }
        }
    }
    successors
}

/// The words of the tests that the change wrote or added to, and of its other new test code.
fn new_test_words(file: &File) -> Words<'_> {
    let side = &file.new;
    let tests = side.tests.iter().map(|test| test.span).filter(|span| side.is_changed(*span));
    // A test that was only renamed out of the runner's sight is no new home for itself.
    let is_signature =
        |line: &Span| side.functions().any(|function| function.span.line == line.line);
    let lines = side.changed_lines().filter(|line| side.is_test_code(*line) && !is_signature(line));
    tests.chain(lines).flat_map(|span| tokens::words(side.uncommented_of(span))).collect()
}

/// In how many of the file's old tests each word stands.
fn word_counts(file: &File) -> HashMap<&str, u32> {
    let mut counts = HashMap::new();
    for test in &file.old.tests {
        for word in tokens::words(file.old.uncommented_of(test.body.span)) {
            *counts.entry(word).or_default() += 1;
        }
    }
    counts
}

fn is_absorbed(stray: &Stray, counts: &HashMap<&str, u32>, written: &[(&File, Words)]) -> bool {
    let PlacedTest { file, test } = stray.placed;
    // What its neighbours say too is scaffolding, and tells little about this test.
    let weight = |word: &&str| 1.0 / counts.get(*word).map_or(1.0, |count| *count as f32);
    let total: f32 = stray.body.iter().map(weight).sum();
    let body = tokens::fingerprint(file.old.uncommented_of(test.body.span));
    let has_duplicate = |home: &File| {
        let mut likely = home
            .new
            .tests
            .iter()
            .filter(|other| std::ptr::eq(home, file) || other.name == test.name);
        likely.any(|other| tokens::fingerprint(home.new.uncommented_of(other.body.span)) == body)
    };
    written.iter().any(|(home, words)| {
        let needed = if std::ptr::eq(*home, file) { ABSORBED_NEARBY } else { ABSORBED_ELSEWHERE };
        stray.body.intersection(words).map(weight).sum::<f32>() >= needed * total
            || has_duplicate(home)
    })
}

/// Whether a test much like it now stands in its place.
fn is_rewritten(stray: &Stray, arrived: &[Stray]) -> bool {
    let PlacedTest { file, test } = stray.placed;
    let hunk = file.old.first_changed(test.span).and_then(|line| file.old_hunk_at(line));
    arrived.iter().any(|new| {
        std::ptr::eq(new.placed.file, file)
            && hunk.is_some_and(|hunk| hunk.new.contains(new.placed.test.body.span.line))
            && likeness(&stray.name, &new.name) >= 0.3
            && likeness(&stray.body, &new.body) >= 0.35
    })
}
