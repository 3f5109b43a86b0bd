//! Architectural constraints, which are prose. Each kind answers only to wording that it is sure
//! of, and the rest is left to the judge.

mod imports;
mod naming;
mod placement;
mod reuse;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use regex::regex;

use crate::{
    analysis::slice::envelope::covers,
    domain::{
        change::{Change, FileChange, FileStatus},
        location::Location,
        path::Ecosystem,
    },
    syntax::{
        Source,
        model::{Span, Symbol},
    },
};

/// A place where a constraint is broken.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Breach {
    pub at: Location,
    pub how: String,
}

/// `None` from a kind that does not understand the sentence, or cannot tell.
type Kind = fn(&Sentence, &Work) -> Option<Vec<Breach>>;

const KINDS: [Kind; 4] = [imports::check, naming::check, reuse::check, placement::check];

/// The changed source files, parsed.
pub struct Work<'a> {
    change: &'a Change,
    files: Vec<Changed<'a>>,
}

struct Changed<'a> {
    change: &'a Arc<FileChange>,
    old: Source,
    new: Source,
}

impl<'a> Work<'a> {
    pub fn of(change: &'a Change) -> Self {
        let sources = change
            .files
            .iter()
            .filter(|file| file.path.kind().is_source() && file.status != FileStatus::Deleted);
        let parse = |change: &'a Arc<FileChange>| Changed {
            change,
            old: Source::parse(&change.path, &change.old_text),
            new: Source::parse(&change.path, &change.new_text),
        };
        Self { change, files: sources.map(parse).collect() }
    }

    /// Every breach, or `None` if there is none and some part could not be checked.
    pub fn check(&self, constraint: &str) -> Option<Vec<Breach>> {
        let clauses = regex!(r"(?:;|\. | — )\s*")
            .split(constraint)
            .filter(|clause| !clause.trim().is_empty());
        let checked: Vec<_> = clauses
            .map(Sentence::new)
            .map(|clause| KINDS.iter().find_map(|kind| kind(&clause, self)))
            .collect();
        let breaches: Vec<_> = checked.iter().flatten().flatten().cloned().collect();
        (!breaches.is_empty() || checked.iter().all(Option::is_some)).then_some(breaches)
    }

    /// With no places, all of them.
    fn within<'w>(&'w self, places: &'w [&str]) -> impl Iterator<Item = &'w Changed<'a>> {
        self.files.iter().filter(move |file| places.is_empty() || is_in(&file.change.path, places))
    }
}

fn is_in(path: &str, places: &[&str]) -> bool {
    places.iter().any(|place| {
        covers(place, path)
            || path.ends_with(&format!("/{place}"))
            || path.contains(&format!("/{}/", place.trim_matches('/')))
    })
}

impl Changed<'_> {
    fn is_new(&self) -> bool {
        self.change.status != FileStatus::Modified
    }

    /// Those of the new text.
    fn added_lines(&self) -> impl Iterator<Item = Span> {
        self.change
            .hunks
            .iter()
            .flat_map(|hunk| hunk.added())
            .map(|line| self.new.line(line.new_number))
    }

    fn new_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.new
            .symbols
            .iter()
            .filter(|symbol| self.old.symbols.iter().all(|old| old.name != symbol.name))
    }

    fn breach(&self, line: u32, how: String) -> Breach {
        Breach { at: self.change.path.at(line), how }
    }
}

/// One clause of a constraint.
struct Sentence<'a> {
    text: &'a str,
    /// In lower case, with each name blanked by `#`. Offsets are those of the text.
    prose: String,
    /// Code spans and bare paths, each with its offset.
    names: Vec<(usize, &'a str)>,
}

impl<'a> Sentence<'a> {
    fn new(text: &'a str) -> Self {
        let (mut prose, mut names) = (text.to_ascii_lowercase(), Vec::new());
        for found in
            regex!(r"`[^`]+`|[\w.@*-]+(?:/[\w.@*-]+)*/(?:\s|$|[,.])|[\w.@*-]+(?:/[\w.@*-]+)+")
                .find_iter(text)
        {
            let name = found.as_str().trim_matches(['`', ' ']).trim_end_matches([',', '.']);
            if name != "and/or" {
                prose.replace_range(
                    found.start()..found.start() + found.as_str().trim_end().len(),
                    &"#".repeat(found.as_str().trim_end().len()),
                );
                names.push((found.start(), name));
            }
        }
        Self { text, prose, names }
    }

    fn names_in(&self, range: impl std::ops::RangeBounds<usize>) -> Vec<&'a str> {
        self.names.iter().filter(|(at, _)| range.contains(at)).map(|(_, name)| *name).collect()
    }

    fn places_in(&self, range: impl std::ops::RangeBounds<usize>) -> Vec<&'a str> {
        self.names_in(range).into_iter().filter(|name| is_place(name)).collect()
    }

    fn is_negative_before(&self, offset: usize) -> bool {
        regex!(r"\b(?:not?|never|nothing|none|cannot|avoid|without)\b|n['’]t\b")
            .is_match(&self.prose[..offset])
    }

    /// An exception or a condition takes a reader to apply.
    fn is_qualified(&self) -> bool {
        regex!(
            r"\b(?:except|unless|other than|apart from|outside|only if|if|when|where possible)\b"
        )
        .is_match(&self.prose)
    }
}

fn is_place(name: &str) -> bool {
    !name.contains(' ')
        && (name.contains('/')
            || Ecosystem::of(name).is_some()
            || name.ends_with(".json")
            || name.ends_with(".toml"))
}
