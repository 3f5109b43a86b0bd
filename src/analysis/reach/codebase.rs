//! A repository's source files. Each is parsed only once something is looked for in it.

use std::sync::{Arc, OnceLock};

use memchr::memmem::Finder;

use crate::{
    domain::{
        change::{Change, FileChange, Hunk, LineKind},
        location::Location,
        path::{Ecosystem, FileKind, RepoPath, extension},
        spec::trace::{Part, Tracings},
        text::clipped,
    },
    syntax::{
        Source,
        behaviour::{self, Fact},
        fallback_parser,
        model::{Span, Symbol},
        secrets,
    },
};

pub struct Codebase {
    /// In path order.
    pub files: Vec<File>,
}

pub struct File {
    pub path: RepoPath,
    pub text: String,
    pub change: Option<Arc<FileChange>>,
    /// The same file at the base, if it was changed.
    old: Option<Box<File>>,
    source: OnceLock<Source>,
    facts: OnceLock<Vec<Fact>>,
}

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub file: &'a File,
    pub symbol: &'a Symbol,
}

impl Codebase {
    /// `unchanged` are the paths and texts of the files that the change leaves alone.
    pub fn new(change: &Change, unchanged: Vec<(String, String)>) -> Self {
        let changed = change
            .files
            .iter()
            .filter(|file| file.path.kind().is_source() && !file.new_text.is_empty())
            .map(|file| File {
                change: Some(file.clone()),
                old: Some(File::new(file.path.clone(), file.old_text.clone()).into()),
                ..File::new(file.path.clone(), file.new_text.clone())
            });
        let rest = unchanged.into_iter().map(|(path, text)| File::new((*path).into(), text));
        let mut files: Vec<_> = changed.chain(rest).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { files }
    }

    /// The files in `like`'s language in which `name` stands as a word.
    pub fn naming(&self, name: &str, like: &File) -> Vec<&File> {
        let finder = Finder::new(name);
        self.files
            .iter()
            .filter(|file| has_word(&file.text, &finder) && file.is_like(like))
            .collect()
    }

    /// Whether a test file of any language has it, since one may drive another's code.
    pub fn is_named_by_test_file(&self, name: &str) -> bool {
        let finder = Finder::new(name);
        self.files
            .iter()
            .any(|file| has_word(&file.text, &finder) && file.path.kind() == FileKind::Test)
    }

    /// `file` first, and then a few of its language from the same folder and around it.
    pub fn near<'a>(&'a self, file: &'a File) -> impl Iterator<Item = &'a File> {
        const NEIGHBOURS: usize = 8;
        let at = self.files.partition_point(|other| other.path < file.path);
        let mut others: Vec<_> = self.files.iter().enumerate().collect();
        others.retain(|(_, other)| other.is_like(file) && other.path.kind() == file.path.kind());
        others.sort_by_key(|(index, other)| {
            (other.path.folder() != file.path.folder(), index.abs_diff(at))
        });
        others.into_iter().take(1 + NEIGHBOURS).map(|(_, other)| other)
    }
}

pub(super) fn has_word(text: &str, word: &Finder) -> bool {
    let is_part =
        |byte: Option<&u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_');
    let bytes = text.as_bytes();
    word.find_iter(bytes)
        .any(|at| !is_part(bytes[..at].last()) && !is_part(bytes.get(at + word.needle().len())))
}

impl File {
    fn new(path: RepoPath, text: String) -> Self {
        Self {
            path,
            text,
            change: None,
            old: None,
            source: OnceLock::new(),
            facts: OnceLock::new(),
        }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        match Ecosystem::of(&self.path) {
            Some(Ecosystem::Other) => extension(&self.path) == extension(&other.path),
            language => language == Ecosystem::of(&other.path),
        }
    }

    /// Its path, or the end of a long one.
    pub fn short_path(&self) -> String {
        match self.path.rmatch_indices('/').nth(1) {
            Some((cut, _)) if self.path.len() > 48 => format!("…{}", &self.path[cut..]),
            _ => self.path.to_string(),
        }
    }

    /// With secrets masked.
    pub fn source(&self) -> &Source {
        self.source.get_or_init(|| {
            let mut source = Source::parse(&self.path, &secrets::mask(&self.text));
            if source.language.is_none() {
                fallback_parser::complete(&mut source);
            }
            source
        })
    }

    pub fn old(&self) -> Option<&Self> {
        self.old.as_deref()
    }

    pub fn facts(&self) -> &[Fact] {
        self.facts.get_or_init(|| behaviour::facts(&self.path, self.source()))
    }

    pub fn is_test_at(&self, span: Span) -> bool {
        let source = self.source();
        self.path.kind() == FileKind::Test
            || source.test_at(span).is_some()
            || source.test_regions.iter().any(|region| region.contains(span))
    }

    /// Those that have a body and ship.
    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        let own = self
            .source()
            .functions()
            .filter(|symbol| symbol.body.is_some() && !self.is_test_at(symbol.span));
        own.map(|symbol| Function { file: self, symbol })
    }

    /// A change of layout or of comments alone changes no function.
    pub(super) fn changed_functions(&self) -> Vec<Function<'_>> {
        if self.change.is_none() || self.path.kind() != FileKind::Code {
            return Vec::new();
        }
        let differs = |function: &Function| {
            function.before().is_none_or(|before| before.code() != function.code())
        };
        self.functions()
            .filter(|function| function.is_changed() && function.is_only_one() && differs(function))
            .collect()
    }

    /// A few lines around one, each with its number.
    pub fn excerpt(&self, line: u32) -> Vec<(u32, String)> {
        let lines =
            (1..).zip(self.source().text.lines()).skip(line.saturating_sub(7) as usize).take(12);
        lines.map(|(number, text)| (number, clipped(text, 200))).collect()
    }
}

impl PartialEq for Function<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.symbol, other.symbol)
    }
}

impl<'a> Function<'a> {
    /// `Order.refund`
    pub fn name(self) -> String {
        let joint = if self.file.path.ends_with(".rs") { "::" } else { "." };
        match self.symbol.owner.as_deref().filter(|owner| !owner.is_empty()) {
            Some(owner) => format!("{owner}{joint}{}", self.symbol.name),
            None => self.symbol.name.clone(),
        }
    }

    /// `Order.refund (src/order.py)`
    pub fn label(self) -> String {
        format!("{} ({})", self.name(), self.file.short_path())
    }

    pub fn holds(self, line: u32) -> bool {
        (self.symbol.span.line..=self.symbol.span.last_line).contains(&line)
    }

    /// On one line, without comments.
    pub fn code(self) -> String {
        behaviour::folded(self.file.source().uncommented_of(self.symbol.span))
    }

    pub fn mentions(self, name: &str) -> bool {
        has_word(self.file.source().text_of(self.symbol.span), &Finder::new(name))
    }

    /// Whether its label names nothing else, as an overload's would.
    pub fn is_only_one(self) -> bool {
        self.file.functions().filter(|other| other.is_named_as(self)).count() == 1
    }

    fn is_named_as(self, other: Self) -> bool {
        (&self.symbol.name, &self.symbol.owner) == (&other.symbol.name, &other.symbol.owner)
    }

    pub fn before(self) -> Option<Self> {
        self.file.old()?.functions().find(|old| old.is_named_as(self))
    }

    /// The changed lines inside it, each with its hunk.
    fn changes(self) -> impl Iterator<Item = (&'a Hunk, u32)> {
        let hunks = self.file.change.iter().flat_map(|change| &change.hunks);
        let lines = hunks.flat_map(|hunk| hunk.changed().map(move |line| (hunk, line)));
        // What was removed just above a function carries the number of its first line.
        let inside = lines.filter(move |(_, line)| {
            self.holds(line.new_number)
                && (line.kind == LineKind::Added || line.new_number > self.symbol.span.line)
        });
        inside.map(|(hunk, line)| (hunk, line.new_number))
    }

    pub fn hunks(self) -> Vec<&'a Hunk> {
        let mut hunks: Vec<_> = self.changes().map(|(hunk, _)| hunk).collect();
        hunks.dedup_by_key(|hunk| hunk.id);
        hunks
    }

    /// Those that hold its changed lines.
    pub fn parts(self, tracings: &Tracings) -> Vec<&Part> {
        let holding = |(hunk, line): (&Hunk, u32)| tracings.part_at(hunk.id, line);
        let mut parts: Vec<_> = self.changes().filter_map(holding).collect();
        parts.dedup_by_key(|part| part.id);
        parts
    }

    pub fn changed_lines(self) -> usize {
        self.changes().count()
    }

    pub fn is_changed(self) -> bool {
        self.changes().next().is_some()
    }

    pub fn first_change(self) -> Location {
        self.file.path.at(self.changes().next().map_or(self.symbol.span.line, |(_, line)| line))
    }

    /// Its own, and not those of the closures in it.
    pub fn facts(self) -> impl Iterator<Item = &'a Fact> {
        let span = self.symbol.span;
        let inside = self.file.facts().iter().filter(move |fact| span.contains(fact.span));
        inside.filter(move |fact| {
            fact.function.end == span.end
                && self
                    .symbol
                    .body
                    .as_ref()
                    .is_some_and(|body| fact.function.start < body.span.start)
        })
    }
}
