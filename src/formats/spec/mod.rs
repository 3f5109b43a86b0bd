//! Specs. A dialect is one file and one entry in [`DIALECTS`].

mod feature;
mod lsa;

use crate::domain::{
    not_read::NotRead,
    path::{file_name, within},
    requirement::Spec,
};

pub struct SpecFile {
    /// Relative to the worktree's root if the spec is inside it.
    pub path: String,
    pub text: String,
}

impl SpecFile {
    fn is_named(&self, name: &str) -> bool {
        file_name(&self.path).eq_ignore_ascii_case(name)
    }
}

struct Dialect {
    /// A folder that holds a file of this name may be a spec.
    marker: &'static str,
    read: fn(&[SpecFile], &mut Spec, &mut Vec<NotRead>),
}

const DIALECTS: &[Dialect] = &[lsa::DIALECT];

pub fn is_marker(path: &str) -> bool {
    DIALECTS.iter().any(|dialect| file_name(path).eq_ignore_ascii_case(dialect.marker))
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
    let empty = || (Spec { folders: vec![folder.to_owned()], ..Spec::default() }, Vec::new());
    let mut readings = DIALECTS.iter().map(|dialect| {
        let (mut spec, mut not_read) = empty();
        (dialect.read)(files, &mut spec, &mut not_read);
        (spec, not_read)
    });
    readings.find(|(spec, _)| !spec.requirements.is_empty()).unwrap_or_else(empty)
}
