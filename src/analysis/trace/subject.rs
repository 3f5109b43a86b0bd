//! A hunk, reduced to what it brings in or takes away.

use std::collections::{BTreeMap, HashSet};

use crate::{
    domain::{
        change::{FileChange, FileStatus, Hunk},
        digest::Digest,
        location::Location,
    },
    syntax::{outline, words},
};

/// Every identifier that the changed files had before, and has now.
pub struct Known<'a> {
    before: HashSet<&'a str>,
    after: HashSet<&'a str>,
}

impl<'a> Known<'a> {
    pub fn in_files(files: impl Iterator<Item = &'a FileChange> + Clone) -> Self {
        let side = |text: fn(&'a FileChange) -> &'a str| {
            files.clone().flat_map(|file| words::identifiers(text(file))).collect()
        };
        Self { before: side(|file| &file.old_text), after: side(|file| &file.new_text) }
    }
}

pub struct Subject<'a> {
    pub file: &'a FileChange,
    pub hunk: &'a Hunk,
    /// The identifiers of its changed lines.
    pub uses: HashSet<&'a str>,
    /// Names of several words that the change as a whole introduces or retires. Hunks that share
    /// one are almost surely about the same thing.
    pub novelties: Vec<&'a str>,
    /// What it defines, or is a part of.
    pub symbols: Vec<&'a str>,
    /// The words that differ between its two sides and those of its symbols, each stem with a spelling.
    pub stems: BTreeMap<String, String>,
    /// Equal for hunks that make the same small edit.
    pub edit: Option<Digest>,
}

impl<'a> Subject<'a> {
    pub fn new(file: &'a FileChange, hunk: &'a Hunk, known: &Known) -> Self {
        let added: HashSet<&str> =
            hunk.added().flat_map(|line| words::identifiers(&line.text)).collect();
        let removed: HashSet<&str> =
            hunk.removed().flat_map(|line| words::identifiers(&line.text)).collect();
        let sorted = |names: &mut dyn Iterator<Item = &&'a str>| {
            let mut names: Vec<&str> = names.copied().collect();
            names.sort_unstable();
            names
        };
        let (came, went) =
            (sorted(&mut added.difference(&removed)), sorted(&mut removed.difference(&added)));
        let new = came.iter().filter(|name| !known.before.contains(*name));
        let retired = went.iter().filter(|name| !known.after.contains(*name));
        let differing = [&came[..], &went].concat();

        let defined = hunk.changed().filter_map(|line| outline::defined_name(&line.text));
        let mut symbols: Vec<&str> = hunk.symbol.as_deref().into_iter().chain(defined).collect();
        if file.status == FileStatus::Added {
            symbols.push(file_stem(file));
        }
        symbols
            .retain(|name| name.len() > 3 && file.path.kind().is_source() && !is_commonplace(name));
        Self {
            file,
            hunk,
            novelties: new
                .chain(retired)
                .copied()
                .filter(|name| words::is_compound(name))
                .collect(),
            stems: words::stems(&[&differing[..], &symbols].concat().join(" ")),
            symbols,
            edit: (1..=6)
                .contains(&differing.len())
                .then(|| Digest::of_parts([came.join(" "), went.join(" ")])),
            uses: &added | &removed,
        }
    }

    pub fn location(&self) -> Location {
        self.file.path.at(self.hunk.first_changed_line())
    }

    /// Imports, layout and punctuation have no subject of their own.
    pub fn is_plumbing(&self) -> bool {
        self.hunk.changed().all(|line| {
            outline::is_import(&line.text) || !line.text.contains(char::is_alphanumeric)
        })
    }
}

pub fn file_stem(file: &FileChange) -> &str {
    file.path.file_name().split('.').next().unwrap_or_default()
}

fn is_commonplace(name: &str) -> bool {
    matches!(
        name,
        "main"
            | "test"
            | "tests"
            | "init"
            | "__init__"
            | "index"
            | "types"
            | "utils"
            | "default"
            | "setUp"
            | "setup"
    )
}
