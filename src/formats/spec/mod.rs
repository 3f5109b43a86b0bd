//! Specs. A dialect is one file and one entry in [`DIALECTS`].

mod document;
mod feature;
mod kiro;
mod labelled;
mod lsa;
mod names;
mod non_goals;
mod openspec;
mod passages;
mod reading;
mod spec_kit;
#[cfg(test)]
mod testing;

use self::{document::Document, reading::Reading};
use crate::domain::{
    not_read::NotRead,
    path::{file_name, within},
    requirement::{RequirementId, Spec},
};

pub struct SpecFile {
    /// Relative to the worktree's root if the spec is inside it.
    pub path: String,
    pub text: String,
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

    fn is_marked_by(&self, document: &Document) -> bool {
        (self.place)(document.path).is_some()
    }
}

const DIALECTS: &[Dialect] = &[openspec::DIALECT, spec_kit::DIALECT, lsa::DIALECT, kiro::DIALECT];

/// The folder of a file that has this name.
fn folder_of<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    (file_name(path).eq_ignore_ascii_case(name) && file_name(folder) != "checklists")
        .then_some(folder)
}

/// Where the spec is whose requirements a file at this path would define.
pub fn marked_by(path: &str) -> Option<&str> {
    DIALECTS.iter().find_map(|dialect| (dialect.place)(path))
}

pub fn is_marker(path: &str) -> bool {
    marked_by(path).is_some()
}

/// Whether a file is part of the spec in `folder`, as opposed to code kept beside it. A spec at
/// the root does not own the project's other documents.
pub fn belongs_to(folder: &str, path: &str) -> bool {
    let Some(inner) = within(path, folder).map(str::to_ascii_lowercase) else { return false };
    let is_document = if folder.is_empty() {
        is_marker(path) && !inner.contains('/')
    } else {
        inner.ends_with(".md")
    };
    is_document || inner.ends_with(".feature")
}

/// Reads with the first dialect that finds a requirement. The spec has none if no dialect does.
pub fn parse(folder: &str, files: &[SpecFile]) -> (Spec, Vec<NotRead>) {
    let (features, markdown): (Vec<_>, Vec<_>) =
        files.iter().partition(|file| file.path.to_lowercase().ends_with(".feature"));
    let documents: Vec<_> = markdown.into_iter().map(Document::parse).collect();
    for dialect in DIALECTS {
        let mut reading = Reading::of(folder);
        (dialect.read)(&documents, &mut reading);
        if !reading.spec.requirements.is_empty() {
            return reading.finish(&documents, &features, dialect);
        }
    }
    (Reading::of(folder).spec, Vec::new())
}
