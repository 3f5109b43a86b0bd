//! A file's added lines, grouped by the definition that holds them.

use crate::{
    domain::change::{DiffLine, FileChange, Hunk},
    syntax::outline,
};

pub struct Unit<'a> {
    pub file: &'a FileChange,
    /// `None` for lines outside any definition.
    pub name: Option<&'a str>,
    pub hunk: &'a Hunk,
    /// Never empty. Blank lines, comments and imports are left out.
    pub lines: Vec<&'a DiffLine>,
}

impl<'a> Unit<'a> {
    pub fn all_in(file: &'a FileChange) -> Vec<Self> {
        let text: Vec<&str> = file.new_text.lines().collect();
        let is_code = |line: &&DiffLine| {
            line.text.contains(char::is_alphanumeric)
                && !outline::is_comment(&line.text)
                && !outline::is_import(&line.text)
        };
        let mut units: Vec<Self> = Vec::new();
        for hunk in &file.hunks {
            for line in hunk.added().filter(is_code) {
                let name = outline::enclosing(&text, owner_of(&text, line.new_number as usize - 1));
                match units.last_mut() {
                    Some(last)
                        if last.name == name && (name.is_some() || last.hunk.id == hunk.id) =>
                    {
                        last.lines.push(line)
                    }
                    _ => units.push(Self { file, name, hunk, lines: vec![line] }),
                }
            }
        }
        units
    }

    /// The added line that begins its definition, if the file had none of that name.
    pub fn new_definition(&self) -> Option<&'a DiffLine> {
        let name = self.name?;
        let defines_it =
            |line: &str| line.contains(name) && outline::defined_name(line) == Some(name);
        let found = self.lines.iter().copied().find(|line| defines_it(&line.text));
        found.filter(|_| !self.file.old_text.lines().any(defines_it))
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|line| line.text.trim()).collect::<Vec<_>>().join("\n")
    }
}

/// A decorator or an attribute belongs to what follows it.
fn owner_of(text: &[&str], index: usize) -> usize {
    let is_decoration =
        |line: &&&str| ["@", "#["].iter().any(|mark| line.trim_start().starts_with(mark));
    index + text.iter().skip(index).take_while(is_decoration).count()
}
