//! Specs. A dialect is one file and one entry in [`DIALECTS`].

mod che;
mod dialect;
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

use self::{dialect::Dialect, document::Document, layout::DIALECTS, reading::Reading};
pub use self::{
    document::SpecFile,
    layout::{bare_name, belongs_to, is_marker, is_read_for, marked_by},
    openspec::is_copy,
};
use crate::domain::{
    not_read::NotRead,
    spec::requirement::{Requirement, Spec},
};

impl SpecFile {
    /// An OpenSpec change keeps a `spec.md` for each capability, and none is a spec of its own.
    pub fn is_part_of_a_change(&self) -> bool {
        openspec::is_delta(self)
    }
}

/// Dialects share file names, so the one that finds the most requirements reads the spec. Plain
/// Markdown takes over only where it finds all of those and more.
pub fn parse(place: &str, files: &[SpecFile]) -> (Spec, Vec<NotRead>) {
    let current = files.iter().filter(|file| !che::is_superseded(file, files));
    let (features, markdown): (Vec<_>, Vec<_>) =
        current.partition(|file| file.path.to_lowercase().ends_with(".feature"));
    let documents: Vec<_> =
        markdown.into_iter().map(|file| Document::parse(file, is_marker(&file.path))).collect();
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
    let (mut reading, dialect) = best.unwrap_or(plain);
    let not_read = reading.finish(&documents, &features);
    for document in documents.iter().filter(|document| !document.is_report()) {
        passages::read(document, dialect, &mut reading);
    }
    let mut spec = reading.spec;
    spec.withdrawn = withdrawn::among(&documents, &spec);
    (spec, not_read)
}
