//! A traced hunk needs this one: an import, a helper, a manifest or lock entry, its test, its docs.

use std::collections::HashMap;

use regex::regex;

use super::{
    links::{Links, Tie},
    subject::{Subject, file_stem},
};
use crate::{
    domain::{
        change::FileStatus,
        path::{FileKind, within},
        spec::trace::{Basis, Trace},
    },
    syntax::{outline, words},
};

/// A hunk of this few words is too slight to be about anything else than its file is.
const SLIGHT: usize = 6;

fn follow(leader: &Subject, traces: &[Trace], why: &str) -> Vec<Trace> {
    let reason = format!("{why} {}", leader.location());
    traces
        .iter()
        .map(|trace| Trace {
            sure: false,
            id: trace.id.clone(),
            basis: Basis::Follows,
            reason: reason.clone(),
        })
        .collect()
}

/// Spreads traces along ties, as far as they go. `own` may give a hunk a better reason than its tie.
pub fn along_ties(
    subjects: &[Subject],
    links: &Links,
    traces: &mut [Vec<Trace>],
    own: impl Fn(&Subject) -> Vec<Trace>,
) {
    let mut pending: std::collections::VecDeque<usize> =
        (0..subjects.len()).filter(|&index| !traces[index].is_empty()).collect();
    while let Some(leader) = pending.pop_front() {
        for (tie, other) in links.of(leader) {
            if !traces[other].is_empty() {
                continue;
            }
            let why = match tie {
                Tie::Novelty(name) => format!("shares the changed name {name} with"),
                Tie::SameEdit(_) => "makes the same edit as".to_owned(),
                Tie::SameSymbol(_, symbol) => format!("is in {symbol}, like"),
            };
            let own = own(&subjects[other]);
            traces[other] =
                if own.is_empty() { follow(&subjects[leader], &traces[leader], &why) } else { own };
            pending.push_back(other);
        }
    }
}

/// Traces what is needed by, or goes with, the hunks that are traced now. `is_plausible` says that
/// a hunk is not plainly about something else. Returns whether it traced any.
pub fn by_need(
    subjects: &[Subject],
    traces: &mut [Vec<Trace>],
    is_plausible: impl Fn(usize) -> bool,
) -> bool {
    let leaders = Leaders::new(
        subjects,
        (0..subjects.len()).filter(|&index| !traces[index].is_empty()).collect(),
    );
    let untraced = (0..subjects.len()).filter(|&index| traces[index].is_empty());
    let found: Vec<_> = untraced
        .filter_map(|index| {
            Some((index, leaders.leader_of(&subjects[index], is_plausible(index))?))
        })
        .collect();
    for (index, (leader, why)) in &found {
        traces[*index] = follow(&subjects[*leader], &traces[*leader], why);
    }
    !found.is_empty()
}

/// The traced hunks, by what can lead to them.
struct Leaders<'a> {
    subjects: &'a [Subject<'a>],
    traced: Vec<usize>,
    defining: HashMap<&'a str, usize>,
    using: HashMap<&'a str, usize>,
    in_file: HashMap<&'a str, usize>,
}

type Lead = (usize, String);

impl<'a> Leaders<'a> {
    fn new(subjects: &'a [Subject<'a>], traced: Vec<usize>) -> Self {
        let all = || traced.iter().rev().map(|&index| (index, &subjects[index]));
        let code = || all().filter(|(_, subject)| subject.file.path.kind().is_source());
        Self {
            // Unrelated tests share fixtures, so only what the product defines can lead.
            defining: all()
                .filter(|(_, subject)| subject.file.path.kind() == FileKind::Code)
                .flat_map(|(index, subject)| subject.symbols.iter().map(move |name| (*name, index)))
                .collect(),
            using: code()
                .flat_map(|(index, subject)| subject.uses.iter().map(move |name| (*name, index)))
                .collect(),
            in_file: all().map(|(index, subject)| (&*subject.file.path, index)).collect(),
            subjects,
            traced,
        }
    }

    /// The traced hunk that this one goes with, and the words that lead up to its place.
    fn leader_of(&self, subject: &Subject, is_plausible: bool) -> Option<Lead> {
        let same_file = self.in_file.get(&*subject.file.path).copied();
        if let Some(leader) = same_file.filter(|_| subject.is_plumbing()) {
            return Some((leader, "imports and layout for".to_owned()));
        }
        if let Some(lead) = self.by_import(subject) {
            return Some(lead);
        }
        let beside = same_file.filter(|_| is_plausible || subject.stems.len() <= SLIGHT);
        (self.by_reference(subject, is_plausible).or_else(|| self.by_role(subject, is_plausible)))
            .or_else(|| Some((beside?, "goes with the change to the same file at".to_owned())))
    }

    /// One of the two is a new file, and the other imports it.
    fn by_import(&self, subject: &Subject) -> Option<Lead> {
        let imports = |user: &Subject, module: &Subject| {
            let name = file_stem(module.file);
            let names_it = |line: &str| {
                outline::is_import(line) && words::identifiers(line).any(|word| word == name)
            };
            module.file.status == FileStatus::Added
                && user.uses.contains(name)
                && user.hunk.added().any(|line| names_it(&line.text))
        };
        let imported = || self.first_that("imports", |other| imports(subject, other));
        (subject.is_plumbing().then(imported).flatten())
            .or_else(|| self.first_that("is imported at", |other| imports(other, subject)))
    }

    fn first_that(&self, why: &str, leads: impl Fn(&Subject) -> bool) -> Option<Lead> {
        let leader = self.traced.iter().copied().find(|&index| leads(&self.subjects[index]))?;
        Some((leader, why.to_owned()))
    }

    fn by_reference(&self, subject: &Subject, is_plausible: bool) -> Option<Lead> {
        let first = |names: &mut dyn Iterator<Item = &&str>, known: &HashMap<&str, usize>| {
            names.filter_map(|name| Some((*known.get(name)?, (*name).to_owned()))).min()
        };
        let is_called = |name: &str| {
            let call = format!("{name}(");
            self.using.get(name).is_some_and(|&user| {
                self.subjects[user].hunk.added().any(|line| line.text.contains(&call))
            })
        };
        // A plain word, or a function that was there before, is met by chance far more often.
        let is_sure = |name: &&&str| {
            is_plausible
                || !subject.file.old_text.contains(**name)
                    && (words::is_compound(name) || is_called(name))
        };
        if let Some((leader, name)) =
            first(&mut subject.symbols.iter().filter(is_sure), &self.using)
        {
            return Some((leader, format!("{name} is used by")));
        }
        let is_telling = |name: &&&str| {
            is_plausible && (words::is_compound(name) || subject.file.path.kind() == FileKind::Test)
        };
        let (leader, name) = first(&mut subject.uses.iter().filter(is_telling), &self.defining)?;
        let why = if subject.file.path.kind() == FileKind::Test { "tests" } else { "refers to" };
        Some((leader, format!("{why} {name}, changed at")))
    }

    fn by_role(&self, subject: &Subject, is_plausible: bool) -> Option<Lead> {
        let path = &subject.file.path;
        let nearby = |why: &str| {
            self.first_that(why, |other| {
                within(&other.file.path, package_of(path.folder())).is_some()
            })
        };
        let is_changelog =
            regex!(r"(?i)(?:^|/)(?:change(?:log|s)[^/]*|\.changeset/.*|history\.md|news\.md)$")
                .is_match(path);
        let is_agent_notes =
            regex!(r"(?i)(?:^|/)(?:claude|agents|gemini|copilot-instructions)\.md$").is_match(path);
        match path.kind() {
            FileKind::Lock => self
                .first_that("locks the manifest entry at", |other| {
                    other.file.path.kind() == FileKind::Manifest
                })
                .or_else(|| nearby("locks what is needed by")),
            FileKind::Manifest
                if subject
                    .hunk
                    .changed()
                    .all(|line| regex!(r#"^\s*[<"]?version\b"#).is_match(&line.text)) =>
            {
                nearby("raises the version for")
            }
            FileKind::Manifest => {
                let used = subject
                    .stems
                    .values()
                    .filter_map(|name| Some((*self.using.get(name.as_str())?, name)))
                    .min();
                used.map(|(leader, name)| (leader, format!("{name} is used by")))
            }
            _ if is_changelog || is_agent_notes => nearby("records the change at"),
            FileKind::Test if is_plausible => self.first_that("tests", |other| {
                other.file.path.kind() == FileKind::Code
                    && tested_name(subject) == tested_name(other)
            }),
            _ if subject.file.status == FileStatus::Added => {
                self.first_that("is new, in the same folder as", |other| {
                    other.file.status == FileStatus::Added
                        && other.file.path.folder() == path.folder()
                        && is_plausible
                })
            }
            _ => None,
        }
    }
}

/// `cart`, for both `cart.py` and `test_cart.py`.
fn tested_name(subject: &Subject) -> String {
    regex!(r"(?i)^test_?|[_-]?(?:tests?|spec)$")
        .replace_all(file_stem(subject.file), "")
        .to_lowercase()
}

/// A manifest kept in a dot-folder belongs to the folder above it.
fn package_of(folder: &str) -> &str {
    let (above, name) = folder.rsplit_once('/').unwrap_or(("", folder));
    if name.starts_with('.') { above } else { folder }
}
