//! The changed files that a constraint is held against.

use std::sync::Arc;

use crate::{
    analysis::slice::envelope::covers,
    domain::{
        change::{Change, FileChange, FileStatus},
        location::Location,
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

/// The changed source files, parsed.
pub struct Work<'a> {
    pub(super) change: &'a Change,
    pub(super) files: Vec<Changed<'a>>,
}

pub(super) struct Changed<'a> {
    pub(super) change: &'a Arc<FileChange>,
    pub(super) old: Source,
    pub(super) new: Source,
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

    /// With no places, all of them.
    pub(super) fn within<'w>(
        &'w self,
        places: &'w [&str],
    ) -> impl Iterator<Item = &'w Changed<'a>> {
        self.files.iter().filter(move |file| places.is_empty() || is_in(&file.change.path, places))
    }
}

pub fn is_in(path: &str, places: &[&str]) -> bool {
    places.iter().any(|place| {
        covers(place, path)
            || path.ends_with(&format!("/{place}"))
            || path.contains(&format!("/{}/", place.trim_matches('/')))
    })
}

impl Changed<'_> {
    pub(super) fn is_new(&self) -> bool {
        self.change.status != FileStatus::Modified
    }

    /// Those of the new text.
    pub(super) fn added_lines(&self) -> impl Iterator<Item = Span> {
        self.change
            .hunks
            .iter()
            .flat_map(|hunk| hunk.added())
            .map(|line| self.new.line(line.new_number))
    }

    pub(super) fn new_symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.new
            .symbols
            .iter()
            .filter(|symbol| self.old.symbols.iter().all(|old| old.name != symbol.name))
    }

    pub(super) fn breach(&self, line: u32, how: String) -> Breach {
        Breach { at: self.change.path.at(line), how }
    }
}
