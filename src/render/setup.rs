//! What `hook install` and `doctor` print.

use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::{json::document, text};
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

/// Each edit is a file, its old text and its new.
pub fn edits_json<'a>(
    edits: impl Iterator<Item = (&'a Path, &'a str, &'a str)>,
    is_made: bool,
) -> impl Serialize {
    let one = |(file, old, new): (&Path, _, _)| json!({ "file": file.to_string_lossy(), "diff": edit(file, old, new)[1..].join("\n") });
    document(json!({ "changed": is_made, "edits": edits.map(one).collect::<Value>() }))
}

/// One thing that dawnwatch reads or uses.
#[derive(Debug, Serialize)]
pub struct Source {
    pub name: &'static str,
    pub looked_in: Vec<String>,
    pub found: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Checkup {
    pub sources: Vec<Source>,
    pub not_read: Vec<NotRead>,
}

impl Checkup {
    pub fn lines(&self) -> Vec<String> {
        let mut lines = vec![format!("dawnwatch {}", env!("CARGO_PKG_VERSION"))];
        for Source { name, looked_in, found } in &self.sources {
            let found = if found.is_empty() { &["nothing".to_owned()][..] } else { found };
            let labelled = |label, items: &[String]| {
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| format!("{:8}{item}", if index == 0 { label } else { "" }))
                    .collect::<Vec<_>>()
            };
            lines.extend(text::section(
                name,
                [labelled("looked", looked_in), labelled("found", found)].concat(),
            ));
        }
        if self.not_read.is_empty() {
            lines.extend([String::new(), "All that was found could be read.".to_owned()]);
        }
        lines.extend(text::not_read(&self.not_read));
        lines
    }

    pub fn json(&self) -> impl Serialize {
        document(
            json!({ "dawnwatch": env!("CARGO_PKG_VERSION"), "sources": self.sources, "not_read": self.not_read }),
        )
    }
}
