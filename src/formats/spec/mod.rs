//! Specs. A dialect is one file and one entry in [`DIALECTS`].

mod che;
mod document;
mod easyharness;
mod feature;
mod kiro;
mod labelled;
mod layout;
mod lsa;
mod names;
mod non_goals;
mod openspec;
mod passages;
mod plain;
mod reading;
mod spec_kit;
#[cfg(test)]
mod testing;
mod withdrawn;

use self::{document::Document, layout::folder_of, reading::Reading};
pub use self::{
    layout::{bare_name, belongs_to, is_marker, is_read_for, marked_by},
    openspec::is_copy,
};
use crate::domain::{
    not_read::NotRead,
    requirement::{Requirement, RequirementId, Spec},
};

pub struct SpecFile {
    /// Relative to the worktree's root if the spec is inside it.
    pub path: String,
    pub text: String,
}

impl SpecFile {
    /// An OpenSpec change keeps a `spec.md` for each capability, and none is a spec of its own.
    pub fn is_part_of_a_change(&self) -> bool {
        openspec::is_delta(self)
    }
}

struct Dialect {
    /// Where the spec is, if a file at this path defines its requirements.
    place: fn(&str) -> Option<&str>,
    /// Defines requirements and scenarios. Tasks, non-goals and design are read alike for all.
    read: fn(&[Document], &mut Reading),
    /// The requirements that a passage or a heading points to.
    cited: fn(&Spec, &str) -> Vec<RequirementId>,
}

impl Dialect {
    const fn new(place: fn(&str) -> Option<&str>, read: fn(&[Document], &mut Reading)) -> Self {
        Self { place, read, cited: Spec::mentioned_in }
    }

    /// The documents that may define requirements. One that stands alone may have any name.
    fn defining<'a>(&self, documents: &'a [Document]) -> impl Iterator<Item = &'a Document<'a>> {
        let place = self.place;
        let is_alone = matches!(documents, [only] if !is_marker(only.path));
        documents.iter().filter(move |document| is_alone || place(document.path).is_some())
    }
}

const DIALECTS: &[Dialect] = &[
    openspec::DIALECT,
    spec_kit::DIALECT,
    che::DIALECT,
    lsa::DIALECT,
    kiro::DIALECT,
    easyharness::DIALECT,
];

/// Dialects share file names, so the one that finds the most requirements reads the spec. Plain
/// Markdown takes over only where it finds all of those and more.
pub fn parse(place: &str, files: &[SpecFile]) -> (Spec, Vec<NotRead>) {
    let current = files.iter().filter(|file| !che::is_superseded(file, files));
    let (features, markdown): (Vec<_>, Vec<_>) =
        current.partition(|file| file.path.to_lowercase().ends_with(".feature"));
    let documents: Vec<_> = markdown.into_iter().map(Document::parse).collect();
    let read_as = |dialect: &'static Dialect| {
        let mut reading = Reading::of(place);
        (dialect.read)(&documents, &mut reading);
        (reading, dialect)
    };
    let count = |(reading, _): &(Reading, _)| reading.spec.requirements.len();
    let plain = read_as(&plain::DIALECT);
    let best = DIALECTS.iter().rev().map(read_as).max_by_key(count).filter(|best| {
        let is_missed = |found: &Requirement| plain.0.spec.requirement(&found.id).is_none();
        count(best) >= count(&plain) || best.0.spec.requirements.iter().any(is_missed)
    });
    let (reading, dialect) = best.unwrap_or(plain);
    let (mut spec, not_read) = reading.finish(&documents, &features, dialect);
    spec.withdrawn = withdrawn::among(&documents, &spec);
    (spec, not_read)
}
