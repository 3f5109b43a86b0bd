//! Hunks that are plainly one piece of work, whatever it serves.

use std::collections::{BTreeMap, HashMap};

use super::subject::Subject;
use crate::{
    domain::{digest::Digest, path::FileKind},
    syntax::words,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tie<'a> {
    /// Both have a name that the change introduces or retires.
    Novelty(&'a str),
    SameEdit(Digest),
    /// Both lie in one function of one file.
    SameSymbol(&'a str, &'a str),
}

pub struct Links<'a> {
    ties: Vec<Vec<Tie<'a>>>,
    holders: HashMap<Tie<'a>, Vec<usize>>,
}

impl<'a> Links<'a> {
    pub fn between(subjects: &[Subject<'a>]) -> Self {
        let defined: std::collections::HashSet<&str> =
            subjects.iter().flat_map(|subject| subject.symbols.iter().copied()).collect();
        let ties_of = |subject: &Subject<'a>| -> Vec<Tie<'a>> {
            if subject.file.path.kind() == FileKind::Lock {
                return Vec::new();
            }
            // A library's name is new to these files without being this change's own.
            let is_own = |name: &&&str| defined.contains(**name) || !words::is_everyday(name);
            let novelties = subject.novelties.iter().filter(is_own).map(|name| Tie::Novelty(name));
            let symbol = subject
                .hunk
                .symbol
                .as_deref()
                .map(|symbol| Tie::SameSymbol(&subject.file.path, symbol));
            novelties.chain(subject.edit.map(Tie::SameEdit)).chain(symbol).collect()
        };
        let ties: Vec<_> = subjects.iter().map(ties_of).collect();
        let mut holders: HashMap<_, Vec<_>> = HashMap::new();
        for (index, own) in ties.iter().enumerate() {
            own.iter().for_each(|tie| holders.entry(*tie).or_default().push(index));
        }
        Self { ties, holders }
    }

    pub fn of(&self, index: usize) -> impl Iterator<Item = (Tie<'a>, usize)> {
        let others = move |tie: &Tie<'a>| {
            let tie = *tie;
            self.holders[&tie]
                .iter()
                .filter(move |other| **other != index)
                .map(move |other| (tie, *other))
        };
        self.ties[index].iter().flat_map(others)
    }

    /// The hunks that `is_wanted`, in groups that hang together.
    pub fn groups(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
        let mut is_placed = vec![false; self.ties.len()];
        let mut followed = std::collections::HashSet::new();
        let mut groups = Vec::new();
        for start in (0..self.ties.len()).filter(|&index| is_wanted(index)) {
            if std::mem::replace(&mut is_placed[start], true) {
                continue;
            }
            let (mut group, mut next) = (vec![start], 0);
            while let Some(&member) = group.get(next) {
                next += 1;
                let tied = self.ties[member]
                    .iter()
                    .filter(|tie| followed.insert(**tie))
                    .flat_map(|tie| &self.holders[tie]);
                group.extend(tied.filter(|&&other| {
                    is_wanted(other) && !std::mem::replace(&mut is_placed[other], true)
                }));
            }
            groups.push(group);
        }
        groups
    }
}

/// The words of a group of hunks.
pub fn pooled(subjects: &[Subject], group: &[usize]) -> BTreeMap<String, String> {
    group.iter().flat_map(|&index| subjects[index].stems.clone()).collect()
}
