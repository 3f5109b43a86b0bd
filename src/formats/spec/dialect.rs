//! What the reader of each dialect provides.

use super::{document::Document, reading::Reading};
use crate::domain::{
    path::file_name,
    spec::requirement::{RequirementId, Spec},
};

pub(super) struct Dialect {
    /// Where the spec is, if a file at this path defines its requirements.
    pub(super) place: fn(&str) -> Option<&str>,
    /// Defines requirements and scenarios. Tasks, non-goals and design are read alike for all.
    pub(super) read: fn(&[Document], &mut Reading),
    /// The requirements that a passage or a heading points to.
    pub(super) cited: fn(&Spec, &str) -> Vec<RequirementId>,
}

impl Dialect {
    pub(super) const fn new(
        place: fn(&str) -> Option<&str>,
        read: fn(&[Document], &mut Reading),
    ) -> Self {
        Self { place, read, cited: Spec::mentioned_in }
    }

    /// The documents that may define requirements. One that stands alone may have any name.
    pub(super) fn defining<'a>(
        &self,
        documents: &'a [Document],
    ) -> impl Iterator<Item = &'a Document<'a>> {
        let place = self.place;
        let is_alone = matches!(documents, [only] if !only.is_marker);
        documents.iter().filter(move |document| is_alone || place(document.path).is_some())
    }
}

/// The folder of a file that has this name.
pub(super) fn folder_of<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    (file_name(path).eq_ignore_ascii_case(name) && file_name(folder) != "checklists")
        .then_some(folder)
}
