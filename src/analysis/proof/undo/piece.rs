//! One part, held against the syntax of both sides of its file.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use regex::regex;

use crate::{
    domain::{
        change::{DiffLine, Hunk, HunkId, LineKind},
        spec::trace::Part,
    },
    syntax::{
        Language, Source,
        model::{Span, Symbol},
        outline,
        words::identifiers,
    },
};

pub struct Sources {
    pub old: Source,
    pub new: Source,
}

pub struct Piece<'a> {
    sources: &'a Sources,
    pub hunk: HunkId,
    pub part: Part,
    /// Those that changed.
    pub lines: Vec<&'a DiffLine>,
    /// Its definition in the new text.
    pub symbol: Option<&'a Symbol>,
}

impl<'a> Piece<'a> {
    pub fn new(sources: &'a Sources, hunk: &'a Hunk, part: Part) -> Self {
        let line = part.first_changed_line;
        let named =
            sources.new.symbols.iter().filter(|symbol| Some(&symbol.name) == part.symbol.as_ref());
        let symbol = named.min_by_key(|symbol| {
            line.clamp(symbol.span.line, symbol.span.last_line).abs_diff(line)
        });
        let lines =
            hunk.lines[part.lines.clone()].iter().filter(|line| line.kind != LineKind::Context);
        Self { sources, hunk: hunk.id, lines: lines.collect(), part, symbol }
    }

    /// Its definition in the old text. Overloads are paired from the last, which has the body.
    pub fn before(&self) -> Option<&'a Symbol> {
        let (symbol, Sources { old, new }) = (self.symbol?, self.sources);
        let is_same =
            |other: &&Symbol| (&other.name, &other.owner) == (&symbol.name, &symbol.owner);
        let place =
            new.symbols.iter().rev().filter(is_same).position(|other| other.span == symbol.span)?;
        old.symbols.iter().rev().filter(is_same).nth(place)
    }

    /// Putting back a definition that nothing uses any more can fail no test.
    pub fn is_removal(&self) -> bool {
        let was_there = self
            .sources
            .old
            .symbols
            .iter()
            .any(|symbol| Some(&symbol.name) == self.part.symbol.as_ref());
        self.symbol.is_none() && was_there && self.tokens(LineKind::Added).is_empty()
    }

    pub fn is_of_imports(&self) -> bool {
        let imports = |kind| {
            let (source, lines) = self.side(kind);
            lines.iter().any(|line| is_import(source, *line))
        };
        self.symbol.is_none() && (imports(LineKind::Added) || imports(LineKind::Removed))
    }

    /// The edits of the new text that put its lines back.
    pub fn reverted(&self) -> Vec<(Range<usize>, String)> {
        let Sources { old, new } = self.sources;
        let edit = |line: &&DiffLine| {
            let Span { start, end, .. } = new.line(line.new_number);
            match line.kind {
                LineKind::Added => (start..end, String::new()),
                _ => (
                    start..start,
                    format!("{}\n", old.text_of(old.line(line.old_number)).trim_end_matches('\n')),
                ),
            }
        };
        self.lines.iter().map(edit).collect()
    }

    /// False if it changes only comments, imports or layout.
    pub fn alters_code(&self) -> bool {
        let differs = |of: fn(&Self, LineKind) -> Vec<&'a str>| {
            of(self, LineKind::Removed) != of(self, LineKind::Added)
        };
        let is_python = self.sources.new.language == Some(Language::Python);
        differs(Self::tokens)
            || differs(Self::strings)
            || (is_python && differs(Self::first_indent))
    }

    /// Whether each name that differs gave way to one other name, throughout its definition.
    pub fn only_renames(&self) -> bool {
        let (removed, added) = (self.tokens(LineKind::Removed), self.tokens(LineKind::Added));
        let Some((after, before)) = self.symbol.zip(self.before()) else { return false };
        let Sources { old, new } = self.sources;
        let uses = |source: &Source, symbol: &Symbol, name: &str| {
            identifiers(source.code_of(symbol.span)).filter(|word| *word == name).count()
        };
        let mut renamed = HashMap::new();
        removed.len() == added.len()
            && removed != added
            && removed.iter().zip(&added).filter(|(from, to)| from != to).all(|(from, to)| {
                *renamed.entry(from).or_insert(to) == to
                    && from.starts_with(|c: char| c.is_alphabetic() || c == '_')
                    // Once where it is declared, and again where it is used.
                    && uses(old, before, from) > 1
                    && uses(new, after, from) + uses(old, before, to) == 0
            })
    }

    /// Its removed or its added lines, in the text that has them.
    fn side(&self, kind: LineKind) -> (&'a Source, Vec<Span>) {
        let source = if kind == LineKind::Added { &self.sources.new } else { &self.sources.old };
        let number = |line: &DiffLine| {
            if kind == LineKind::Added { line.new_number } else { line.old_number }
        };
        let lines = self.lines.iter().filter(|line| line.kind == kind);
        (source, lines.map(|line| source.line(number(line))).collect())
    }

    /// Those of its lines that have more than an import or a comment.
    fn code(&self, kind: LineKind) -> (&'a Source, Vec<Span>) {
        let (source, mut lines) = self.side(kind);
        lines.retain(|line| {
            !is_import(source, *line) && !source.uncommented_of(*line).trim().is_empty()
        });
        (source, lines)
    }

    /// The words and signs that a formatter would leave alone.
    fn tokens(&self, kind: LineKind) -> Vec<&'a str> {
        let (source, lines) = self.code(kind);
        let tokens = lines
            .into_iter()
            .flat_map(|line| regex!(r#"\w+|[^\s,;'"]"#).find_iter(source.uncommented_of(line)));
        tokens.map(|token| token.as_str()).collect()
    }

    /// In a string, a space or a comma counts.
    fn strings(&self, kind: LineKind) -> Vec<&'a str> {
        let (source, lines) = self.code(kind);
        let lines: HashSet<_> = lines.iter().map(|line| line.line).collect();
        let own = source
            .strings
            .iter()
            .filter(|text| (text.line..=text.last_line).any(|line| lines.contains(&line)));
        own.map(|text| source.text_of(*text).trim_matches(['"', '\''])).collect()
    }

    fn first_indent(&self, kind: LineKind) -> Vec<&'a str> {
        let (source, lines) = self.code(kind);
        let first = lines.first().map(|line| source.text_of(*line));
        Vec::from_iter(first.map(|text| &text[..text.len() - text.trim_start().len()]))
    }
}

fn is_import(source: &Source, line: Span) -> bool {
    let holds = |statement: Span| (statement.line..=statement.last_line).contains(&line.line);
    source.imports.iter().any(|import| holds(import.span))
        || outline::is_import(source.text_of(line))
}
