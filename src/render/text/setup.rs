//! What `hook install` and `doctor` print.

use std::path::Path;

use serde::Serialize;

use super::layout::not_read_section;
use crate::{
    analysis::diff,
    domain::{change::FileStatus, not_read::NotRead},
};

/// The edit as a unified diff, with any secret in the lines around it masked.
pub fn edit(file: &Path, old: &str, new: &str) -> Vec<String> {
    let name = file.to_string_lossy();
    let change =
        diff::compare((&*name).into(), FileStatus::Modified, old.to_owned(), new.to_owned());
    let change = diff::masked(&change).unwrap_or(change);
    let state = match (old, new) {
        _ if old == new => "is as it should be",
        ("", _) => "is created:",
        (_, "") => "is deleted:",
        _ => "is edited:",
    };
    let hunks = change.hunks.iter().flat_map(|hunk| {
        let lines = hunk.lines.iter().map(|line| format!("{} {}", line.kind.sign(), line.text));
        [format!("@@ line {}", hunk.new.start.max(1))].into_iter().chain(lines)
    });
    [format!("{name} {state}")].into_iter().chain(hunks).chain([String::new()]).collect()
}

/// One thing that dawnwatch reads or uses.
#[derive(Debug, Serialize)]
pub struct Source {
    pub name: &'static str,
    pub looked_in: Vec<String>,
    pub found: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Diagnosis {
    pub sources: Vec<Source>,
    pub not_read: Vec<NotRead>,
}

impl Diagnosis {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("dawnwatch {}", env!("CARGO_PKG_VERSION"))];
        for Source { name, looked_in, found } in &self.sources {
            lines.extend([String::new(), (*name).to_owned()]);
            let found = if found.is_empty() { &["nothing".to_owned()][..] } else { found };
            for (label, items) in [("looked", &looked_in[..]), ("found", found)] {
                let labels = [label].into_iter().chain(std::iter::repeat(""));
                lines.extend(labels.zip(items).map(|(label, item)| format!("  {label:8}{item}")));
            }
        }
        if self.not_read.is_empty() {
            lines.extend([String::new(), "All that was found could be read.".to_owned()]);
        }
        lines.extend(not_read_section(&self.not_read));
        lines
    }
}
