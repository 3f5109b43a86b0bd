//! One version of one file, with all that is known of it.

use std::ops::Range;

use super::{
    Language,
    model::{Assertion, Call, Handler, Import, Skip, Span, Symbol, SymbolKind, Test, inside},
};

/// Each list is in source order.
#[derive(Debug, Default)]
pub struct Source {
    /// `None` if it was read as plain text, which yields only comments and strings.
    pub language: Option<Language>,
    /// Whether the grammar failed on some part, so that the lists may have gaps.
    pub has_errors: bool,
    pub text: String,
    /// The text with its comments blanked. Offsets are those of the text.
    pub uncommented: String,
    /// The same with the contents of strings blanked too.
    pub code: String,
    pub symbols: Vec<Symbol>,
    pub imports: Vec<Import>,
    pub calls: Vec<Call>,
    /// Every identifier, where it is defined and where it is used.
    pub references: Vec<Span>,
    /// Docstrings too.
    pub comments: Vec<Span>,
    pub strings: Vec<Span>,
    /// Text that markup shows as it stands.
    pub markup_text: Vec<Span>,
    pub handlers: Vec<Handler>,
    pub tests: Vec<Test>,
    pub skips: Vec<Skip>,
    pub assertions: Vec<Assertion>,
    /// The parts of a file that are compiled only for tests.
    pub test_regions: Vec<Span>,
    pub(super) line_starts: Vec<usize>,
}

impl Source {
    pub fn text_of(&self, span: Span) -> &str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }

    pub fn uncommented_of(&self, span: Span) -> &str {
        self.uncommented.get(span.start..span.end).unwrap_or_default()
    }

    pub fn code_of(&self, span: Span) -> &str {
        self.code.get(span.start..span.end).unwrap_or_default()
    }

    pub fn span(&self, bytes: Range<usize>) -> Span {
        let line_at = |offset| self.line_starts.partition_point(|start| *start <= offset) as u32;
        let last = bytes.end.saturating_sub(1).max(bytes.start);
        let (line, last_line) = (line_at(bytes.start), line_at(last));
        Span { start: bytes.start, end: bytes.end, line, last_line }
    }

    /// Empty beyond either end of the file.
    pub fn line(&self, line: u32) -> Span {
        let start_of = |line: u32| {
            let start = self.line_starts.get(line.saturating_sub(1) as usize);
            start.copied().unwrap_or(self.text.len())
        };
        Span { start: start_of(line), end: start_of(line + 1), line, last_line: line }
    }

    pub fn whole(&self) -> Span {
        self.span(0..self.text.len())
    }

    pub fn functions(&self) -> impl DoubleEndedIterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Function)
    }

    /// The innermost named function around `span`.
    pub fn function_at(&self, span: Span) -> Option<&Symbol> {
        self.functions().rfind(|function| function.span.contains(span))
    }

    pub fn test_at(&self, span: Span) -> Option<&Test> {
        self.tests.iter().rfind(|test| test.span.contains(span))
    }

    pub fn names_in(&self, span: Span) -> impl Iterator<Item = &str> {
        inside(&self.references, span).iter().map(|name| self.text_of(*name))
    }

    /// Whether it is made of literals alone.
    pub fn is_literal(&self, span: Span) -> bool {
        super::words::identifiers(self.code_of(span)).all(|word| {
            word.starts_with(|c: char| c.is_ascii_digit())
                || ["true", "false", "none", "null", "nil", "undefined"]
                    .iter()
                    .any(|literal| word.eq_ignore_ascii_case(literal))
        })
    }
}
