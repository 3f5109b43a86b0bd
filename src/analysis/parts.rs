//! Cuts a hunk where one function, test or other definition ends and the next begins.

use std::ops::RangeInclusive;

use regex::regex;

use crate::{
    domain::{
        change::{DiffLine, FileChange, Hunk, HunkId, LineKind, LineSpan},
        digest::Digest,
        path::FileKind,
        spec::trace::{Part, PartKind, Tracing},
    },
    syntax::{Source, model::SymbolKind, outline},
};

/// Gives a file's new text, if another analysis has parsed it or is going to.
pub type Parsed<'a> = &'a (dyn Fn(&FileChange) -> Option<&'a Source> + Sync);

/// Of a file's new text.
pub struct Definitions {
    all: Vec<Definition>,
    /// For each line, the one that holds it.
    of_lines: Vec<Option<usize>>,
    test_regions: Vec<RangeInclusive<u32>>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Definition {
    pub name: String,
    /// The type or the suite that it is in.
    pub owner: String,
    /// With the comments and attributes above it.
    pub first_line: u32,
    pub last_line: u32,
    pub role: Role,
}

/// Of two that hold a line, the later kind has it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    #[default]
    Data,
    Function,
    Test,
}

impl Definitions {
    pub fn of(file: &FileChange) -> Self {
        Self::with(file, &|_| None)
    }

    pub fn with(file: &FileChange, parsed: Parsed) -> Self {
        if !file.path.kind().is_source() {
            return Self::in_source(file, &Source::default());
        }
        match parsed(file) {
            Some(source) => Self::in_source(file, source),
            None => Self::in_source(file, &Source::parse(&file.path, &file.new_text)),
        }
    }

    fn in_source(file: &FileChange, source: &Source) -> Self {
        let lines: Vec<&str> = file.new_text.lines().collect();
        let mut all = if source.language.is_none() && file.path.kind().is_source() {
            by_lines(&lines)
        } else {
            by_grammar(source)
        };
        for definition in &mut all {
            let above = lines.iter().take(definition.first_line.saturating_sub(1) as usize).rev();
            let is_heading = |line: &&&str| {
                outline::is_comment(line) || line.trim_start().starts_with(['@', '#'])
            };
            definition.first_line -= above.take_while(is_heading).count() as u32;
        }
        // A function keeps those that are written inside it, and a type gives up its methods.
        all.sort_by_key(|definition| {
            (definition.role, definition.last_line - definition.first_line)
        });
        let mut of_lines = vec![None; lines.len() + 2];
        for (index, definition) in all.iter().enumerate() {
            of_lines
                .iter_mut()
                .take(definition.last_line as usize + 1)
                .skip(definition.first_line as usize)
                .for_each(|line| *line = Some(index));
        }
        Self {
            all,
            of_lines,
            test_regions: source
                .test_regions
                .iter()
                .map(|region| region.line..=region.last_line)
                .collect(),
        }
    }

    pub fn at(&self, line: u32) -> Option<&Definition> {
        self.all.get((*self.of_lines.get(line as usize)?)?)
    }

    pub fn named(&self, name: &str) -> Option<&Definition> {
        self.all.iter().find(|definition| definition.name == name)
    }

    /// None of them is traced yet.
    pub fn cut(&self, file: &FileChange, hunk: &Hunk) -> Vec<Part> {
        let mut starts: Vec<(usize, Option<Definition>)> = Vec::new();
        let (mut removed, mut gap) = (None, None);
        for (index, line) in hunk.lines.iter().enumerate() {
            removed = removed.filter(|_| line.kind == LineKind::Removed);
            if line.kind == LineKind::Context || !line.text.contains(char::is_alphanumeric) {
                // The opening of a comment belongs to what follows it.
                gap = gap.or(Some(index)).filter(|_| {
                    line.kind != LineKind::Context && line.text.trim_start().starts_with("/*")
                });
                continue;
            }
            if line.kind == LineKind::Removed {
                removed = self.removed_by(line).or(removed);
            }
            let own = removed.clone().or_else(|| self.holding(line).cloned());
            let start = gap.take().unwrap_or(index);
            if starts.last().is_none_or(|(_, last)| *last != own) {
                starts.push((if starts.is_empty() { 0 } else { start }, own));
            }
        }
        if starts.is_empty() {
            starts.push((0, None));
        }
        let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([hunk.lines.len()]);
        let part = |((start, definition), end): (&(usize, Option<Definition>), usize)| {
            let lines = &hunk.lines[*start..end];
            let changed = || lines.iter().filter(|line| line.kind != LineKind::Context);
            let first_changed_line =
                changed().next().map_or(hunk.new.start, |line| line.new_number).max(1);
            let symbol = definition.as_ref().map(|definition| definition.name.clone());
            // It stays the same while the part's own lines do.
            let id = || {
                let texts =
                    changed().map(|line| format!("{}{}", line.kind.sign(), line.text.trim()));
                let names =
                    ["part", &file.path, symbol.as_deref().unwrap_or("")].map(str::to_owned);
                HunkId(Digest::of_parts(names.into_iter().chain(texts)))
            };
            Part {
                id: if starts.len() == 1 { hunk.id } else { id() },
                lines: *start..end,
                new: LineSpan {
                    start: lines.first().map_or(hunk.new.start, |line| line.new_number),
                    count: lines.iter().filter(|line| line.kind != LineKind::Removed).count()
                        as u32,
                },
                first_changed_line,
                kind: self.kind(file, definition.as_ref(), first_changed_line, lines),
                symbol,
                tracing: Tracing::NoSpec,
            }
        };
        starts.iter().zip(ends).map(part).collect()
    }

    /// A removed line has the number of the line after it, which may begin the next definition.
    fn holding(&self, line: &DiffLine) -> Option<&Definition> {
        let is_inner = line.kind == LineKind::Removed && line.text.starts_with([' ', '\t']);
        let own = self.at(line.new_number);
        let before = || self.at(line.new_number.saturating_sub(1));
        if is_inner && own.is_none() { before() } else { own }
    }

    fn removed_by(&self, line: &DiffLine) -> Option<Definition> {
        let name = outline::defined_name(&line.text).filter(|name| self.named(name).is_none())?;
        Some(Definition { name: name.to_owned(), role: Role::Function, ..Definition::default() })
    }

    fn kind(
        &self,
        file: &FileChange,
        definition: Option<&Definition>,
        line: u32,
        lines: &[DiffLine],
    ) -> PartKind {
        let does_something = |line: &DiffLine| {
            line.kind != LineKind::Context
                && line.text.contains(char::is_alphanumeric)
                && !outline::is_comment(&line.text)
                && !outline::is_import(&line.text)
        };
        let put_off = regex!(r"(?i)not ?(?:yet )?implemented|\b(?:todo|unimplemented)\b");
        let is_stub = lines.iter().filter(|line| does_something(line)).count() <= 3
            && lines
                .iter()
                .any(|line| line.kind == LineKind::Added && put_off.is_match(&line.text));
        let supports_tests = file.path.kind() == FileKind::Test
            || self.test_regions.iter().any(|region| region.contains(&line));
        match file.path.kind() {
            _ if is_stub || !lines.iter().any(does_something) => PartKind::Other,
            _ if definition.is_some_and(|definition| definition.role == Role::Test) => {
                PartKind::Test
            }
            FileKind::Docs | FileKind::Lock => PartKind::Other,
            _ if supports_tests => PartKind::Other,
            _ => PartKind::Code,
        }
    }
}

fn by_grammar(source: &Source) -> Vec<Definition> {
    let symbols = source.symbols.iter().map(|symbol| Definition {
        name: symbol.name.clone(),
        owner: symbol.owner.clone().unwrap_or_default(),
        first_line: symbol.span.line,
        last_line: symbol.span.last_line,
        role: if symbol.kind == SymbolKind::Function { Role::Function } else { Role::Data },
    });
    let tests = source.tests.iter().map(|test| Definition {
        name: test.name.clone(),
        owner: test.suite.clone(),
        first_line: test.span.line,
        last_line: test.span.last_line,
        role: Role::Test,
    });
    symbols.chain(tests).collect()
}

/// With no grammar, each definition runs up to the next.
fn by_lines(lines: &[&str]) -> Vec<Definition> {
    let starts: Vec<_> = lines
        .iter()
        .zip(1..)
        .filter_map(|(line, number)| Some((outline::defined_name(line)?, number)))
        .collect();
    let ends = starts.iter().skip(1).map(|(_, next)| next - 1).chain([lines.len() as u32]);
    let definition = |(&(name, first_line), last_line): (&(&str, u32), u32)| Definition {
        name: name.to_owned(),
        first_line,
        last_line,
        role: Role::Function,
        ..Definition::default()
    };
    starts.iter().zip(ends).map(definition).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::diff::change_of;

    fn parts(path: &str, old: &str, new: &str) -> Vec<String> {
        let change = change_of(&[(path, old, new)]);
        let parts = change.hunks().flat_map(|(file, hunk)| Definitions::of(file).cut(file, hunk));
        let shown = |Part { new, symbol, kind, .. }: Part| {
            format!("{}+{} {} {kind:?}", new.start, new.count, symbol.unwrap_or_default())
        };
        parts.map(shown).collect()
    }

    #[test]
    fn each_definition_is_a_part_with_its_comment() {
        let text = "import os\n\n# Why.\ndef a():\n    def inner():\n        go()\n\nclass B:\n    def c(self):\n        raise NotImplementedError\n";
        assert_eq!(
            parts("a.py", "", text),
            ["1+2  Other", "3+5 a Code", "8+1 B Code", "9+2 c Other"]
        );
    }

    #[test]
    fn a_test_inside_a_source_file_is_told_from_its_helper() {
        let text = "fn a() {}\n#[cfg(test)]\nmod tests {\n    fn help() {}\n    #[test]\n    fn works() {\n        a();\n    }\n}\n";
        let found = parts("a.rs", "", text);
        assert_eq!(
            [&found[0], &found[found.len() - 2], &found[found.len() - 1]],
            ["1+1 a Code", "4+1 help Other", "5+5 works Test"]
        );
    }

    #[test]
    fn a_removed_function_is_a_part_of_its_own() {
        let (old, new) = ("def a():\n    one()\ndef b():\n    two()\n", "def b():\n    three()\n");
        assert_eq!(parts("a.py", old, new), ["1+1 a Code", "2+1 b Code"]);
    }

    #[test]
    fn a_parts_id_outlives_an_edit_to_its_neighbour() {
        let id = |other: &str| {
            let change = change_of(&[(
                "a.py",
                "",
                &format!("def a():\n    one()\ndef b():\n    {other}()\n"),
            )]);
            let (file, hunk) = change.hunks().next().unwrap();
            Definitions::of(file).cut(file, hunk).iter().map(|part| part.id).collect::<Vec<_>>()
        };
        let (before, after) = (id("two"), id("three"));
        assert_eq!((before[0] == after[0], before[1] == after[1]), (true, false));
    }
}
