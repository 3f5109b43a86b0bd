//! Where a spec is, and which files are its own. A place is a folder, or a single file.

use super::{che, dialect::Dialect, easyharness, kiro, lsa, openspec, spec_kit};
use crate::domain::path::{file_name, within};

pub(super) const DIALECTS: &[Dialect] = &[
    openspec::DIALECT,
    spec_kit::DIALECT,
    che::DIALECT,
    lsa::DIALECT,
    kiro::DIALECT,
    easyharness::DIALECT,
];

/// Kept in a spec's folder by the tool that made it.
const TOOL_FILES: [&str; 4] = ["spec.json", ".config.kiro", ".openspec.yaml", "tasks.meta.json"];

/// The place of the spec whose requirements a file at this path would define.
pub fn marked_by(path: &str) -> Option<&str> {
    DIALECTS.iter().find_map(|dialect| (dialect.place)(path))
}

pub fn is_marker(path: &str) -> bool {
    marked_by(path).is_some()
}

/// Whether the spec at `place` is read from this file. A spec at the root does not own the
/// project's other documents.
pub fn is_read_for(place: &str, path: &str) -> bool {
    let Some(inner) = within(path, place).map(str::to_ascii_lowercase) else {
        return easyharness::is_companion(place, path);
    };
    let is_document = if place.is_empty() {
        is_marker(path) && !inner.contains('/')
    } else {
        inner.is_empty() || inner.ends_with(".md")
    };
    is_document || inner.ends_with(".feature")
}

/// Whether a file is part of the spec at `place`, as opposed to code kept beside it.
pub fn belongs_to(place: &str, path: &str) -> bool {
    let is_attached = |inner: &str| TOOL_FILES.contains(&inner) || is_contract(inner);
    is_read_for(place, path)
        || (!place.is_empty() && within(path, place).is_some_and(is_attached))
        || openspec::is_copy(place, path)
        || openspec::was_archived_from(place, path)
}

/// spec-kit describes interfaces in `contracts/`.
fn is_contract(inner: &str) -> bool {
    inner.starts_with("contracts/") && [".yaml", ".yml", ".json"].iter().any(|e| inner.ends_with(e))
}

/// What a spec or branch is called, less its number or date: `invoice-export`.
pub fn bare_name(place: &str) -> String {
    let name = file_name(easyharness::stem(place).unwrap_or(place));
    name.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-')
        .to_lowercase()
        .replace('_', "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_archived_change_owns_its_copies_and_its_former_folder() {
        let change = "openspec/changes/archive/2026-03-02-export";
        assert!(belongs_to(change, "openspec/specs/csv/spec.md"));
        assert!(belongs_to(change, "openspec/changes/export/tasks.md"));
        assert!(!belongs_to(change, "openspec/changes/import/tasks.md"));
        assert!(!is_read_for(change, "openspec/specs/csv/spec.md"));
    }

    #[test]
    fn a_contract_owns_the_files_of_its_stem() {
        let contract = "docs/plans/2026-03-02-export-contract.md";
        assert!(belongs_to(contract, "docs/plans/2026-03-02-export.md"));
        assert!(!belongs_to(contract, "docs/plans/2026-03-02-export-pdf.md"));
        assert_eq!(bare_name(contract), bare_name("feature/export"));
        assert!(!is_marker("docs/api-contract.md"));
    }
}
