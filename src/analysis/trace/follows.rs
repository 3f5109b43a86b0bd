//! A traced hunk needs this one: an import, a helper, a manifest or lock entry, its test, its docs.

use std::collections::{HashMap, HashSet};

use super::Subject;
use crate::{
    domain::{
        change::FileStatus,
        path::{FileKind, within},
        trace::{Basis, Trace},
    },
    syntax::{outline, words},
};

/// A helper's helper follows too, but a longer chain says little.
const LONGEST_CHAIN: usize = 3;

/// The names by which a hunk is tied to others.
struct Names<'a> {
    /// What it defines, brings in, or is a part of.
    offers: HashSet<&'a str>,
    uses: HashSet<&'a str>,
}

impl<'a> Names<'a> {
    fn of(subject: &'a Subject) -> Self {
        let lines = || subject.hunk.changed().map(|line| &*line.text);
        let defined =
            lines().filter_map(outline::defined_name).chain(subject.hunk.symbol.as_deref());
        let mut offers: HashSet<&str> = defined.collect();
        if subject.file.status == FileStatus::Added && subject.file.path.kind().is_source() {
            offers.extend(subject.file.path.file_name().split('.').next());
        }
        offers.retain(|name| {
            name.len() > 3
                && !matches!(*name, "main" | "test" | "tests" | "init" | "__init__" | "index")
        });
        Self { offers, uses: lines().flat_map(words::identifiers).collect() }
    }
}

pub fn extend(subjects: &[Subject], traces: &mut [Vec<Trace>]) {
    let names: Vec<Names> = subjects.iter().map(Names::of).collect();
    for _ in 0..LONGEST_CHAIN {
        let traced: Vec<usize> =
            (0..subjects.len()).filter(|&index| !traces[index].is_empty()).collect();
        let leaders = Leaders::new(subjects, &names, traced);
        let untraced = (0..subjects.len()).filter(|&index| traces[index].is_empty());
        let found: Vec<_> =
            untraced.filter_map(|index| Some((index, leaders.leader_of(index)?))).collect();
        if found.is_empty() {
            break;
        }
        for (index, (leader, why)) in found {
            let place = subjects[leader].file.path.at(subjects[leader].hunk.first_changed_line());
            let follow = |trace: &Trace| Trace {
                id: trace.id.clone(),
                basis: Basis::Follows,
                reason: format!("{why} {place}"),
            };
            traces[index] = traces[leader].iter().map(follow).collect();
        }
    }
}

/// The traced hunks, indexed by name.
struct Leaders<'a> {
    subjects: &'a [Subject<'a>],
    names: &'a [Names<'a>],
    traced: Vec<usize>,
    offering: HashMap<&'a str, usize>,
    using: HashMap<&'a str, usize>,
}

impl<'a> Leaders<'a> {
    fn new(subjects: &'a [Subject<'a>], names: &'a [Names<'a>], traced: Vec<usize>) -> Self {
        let index = |pick: fn(&'a Names<'a>) -> &'a HashSet<&'a str>| {
            let code = traced.iter().rev().filter(|&&at| subjects[at].file.path.kind().is_source());
            code.flat_map(|&at| pick(&names[at]).iter().map(move |name| (*name, at))).collect()
        };
        let (offering, using) = (index(|names| &names.offers), index(|names| &names.uses));
        Self { subjects, names, traced, offering, using }
    }

    /// The traced hunk that this one goes with, and the words that lead up to its place.
    fn leader_of(&self, index: usize) -> Option<(usize, String)> {
        let (subject, names) = (&self.subjects[index], &self.names[index]);
        let path = &subject.file.path;
        let first = |names: &HashSet<&'a str>, known: &HashMap<&str, usize>| {
            names.iter().filter_map(|name| Some((*known.get(name)?, *name))).min()
        };
        let any = |is_it: &dyn Fn(&Subject) -> bool| {
            self.traced.iter().copied().find(|&at| is_it(&self.subjects[at]))
        };
        let nearby = |why: &str| {
            Some((
                any(&|other| within(&other.file.path, package_of(path.folder())).is_some())?,
                why.to_owned(),
            ))
        };

        if let Some((leader, name)) = first(&names.offers, &self.using) {
            return Some((leader, format!("{name} is used by")));
        }
        if let Some((leader, name)) = first(&names.uses, &self.offering) {
            let why = if path.kind() == FileKind::Test { "tests" } else { "refers to" };
            return Some((leader, format!("{why} {name}, changed at")));
        }
        let is_plumbing =
            |line: &str| outline::is_import(line) || !line.contains(char::is_alphanumeric);
        match path.kind() {
            FileKind::Lock => Some((
                any(&|other| other.file.path.kind() == FileKind::Manifest)?,
                "locks the manifest entry at".into(),
            )),
            FileKind::Manifest
                if subject.hunk.changed().all(|line| line.text.contains("version")) =>
            {
                nearby("raises the version for")
            }
            FileKind::Manifest => {
                let added =
                    subject.hunk.changed().filter_map(|line| words::identifiers(&line.text).next());
                first(&added.collect(), &self.using)
                    .map(|(leader, name)| (leader, format!("{name} is used by")))
            }
            FileKind::Docs if path.file_name().to_lowercase().starts_with("change") => {
                nearby("records the change at")
            }
            _ if subject.hunk.changed().all(|line| is_plumbing(&line.text)) => {
                Some((any(&|other| other.file.path == *path)?, "imports and layout for".into()))
            }
            _ => None,
        }
    }
}

/// A manifest kept in a dot-folder belongs to the folder above it.
fn package_of(folder: &str) -> &str {
    let (above, name) = folder.rsplit_once('/').unwrap_or(("", folder));
    if name.starts_with('.') { above } else { folder }
}
