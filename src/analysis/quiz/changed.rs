//! One changed source file, and the lines of its diff that a reader can point at.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use rayon::prelude::*;
use regex::regex;

use super::{
    draft::{Line, Subject},
    material::Material,
};
use crate::{
    analysis::{
        reach::{File, Function, Site},
        rules::Role,
    },
    domain::{
        change::{FileChange, HunkId, LineKind},
        quiz::question::{PLACES, Place},
    },
    syntax::{
        Source,
        behaviour::Fact,
        model::{Call, Span},
        outline,
    },
};

/// Of a larger change, the files that changed most are asked about.
const MOST_FILES: usize = 60;
/// Each asker makes so many questions of one file at most.
pub const MOST_PER_FILE: usize = 40;

pub struct Changed<'a> {
    pub material: &'a Material<'a>,
    pub file: &'a File,
    pub change: &'a FileChange,
    /// The lines of the new text that a hunk shows, and whether each was added.
    shown: BTreeMap<u32, (HunkId, bool)>,
    is_product: bool,
    facts: Vec<&'a Fact>,
    /// The text of every line that the change removed, from any file.
    removed: Arc<HashSet<&'a str>>,
    /// The lines of the diff on which something is done, and whether each is code that ships.
    statements: Vec<(u32, bool)>,
}

impl<'a> Changed<'a> {
    pub fn all(material: &'a Material<'a>) -> Vec<Self> {
        let removed = material.change.hunks().flat_map(|(_, hunk)| hunk.removed());
        let removed: Arc<HashSet<_>> = Arc::new(removed.map(|line| line.text.trim()).collect());
        let of = |file: &'a File| {
            let change = file.change.as_deref()?;
            let lines =
                change.hunks.iter().flat_map(|hunk| hunk.lines.iter().map(|line| (hunk.id, line)));
            let shown = lines.filter(|(_, line)| line.kind != LineKind::Removed);
            let shown =
                shown.map(|(hunk, line)| (line.new_number, (hunk, line.kind == LineKind::Added)));
            let role = Role::of(&file.path, change.first_text());
            let (shown, facts, statements) = (shown.collect(), Vec::new(), Vec::new());
            role.is_code().then_some(Self {
                material,
                file,
                change,
                shown,
                is_product: role != Role::Test,
                facts,
                removed: removed.clone(),
                statements,
            })
        };
        let mut all: Vec<_> = material.codebase.files.iter().filter_map(of).collect();
        all.sort_by_key(|one| {
            (!one.is_product, Reverse(one.change.size.added + one.change.size.removed))
        });
        all.truncate(MOST_FILES);
        all.par_iter_mut().for_each(|one| {
            let facts = if one.is_product { one.file.facts() } else { &[] };
            one.facts = facts.iter().filter(|fact| one.ships(fact.span)).collect();
            one.statements = one.find_statements();
        });
        all
    }

    pub fn source(&self) -> &'a Source {
        self.file.source()
    }

    pub fn is_added(&self, line: u32) -> bool {
        self.shown.get(&line).is_some_and(|(_, is_added)| *is_added)
    }

    pub fn ships(&self, span: Span) -> bool {
        self.is_product && !self.file.is_test_at(span)
    }

    /// Those of the code that ships.
    pub fn facts(&self) -> impl Iterator<Item = &'a Fact> + Clone {
        self.facts.iter().copied()
    }

    /// Those of the code that ships.
    pub fn calls(&self) -> impl Iterator<Item = &'a Call> + Clone {
        self.source().calls.iter().filter(|call| self.ships(call.span))
    }

    /// Those of the repository's changed functions that stand here.
    pub fn sites(&self) -> impl Iterator<Item = &'a Site<'a>> + Clone {
        self.material.sites.iter().filter(|site| site.change.path == self.change.path)
    }

    pub fn code_at(&self, line: u32) -> &'a str {
        self.source().uncommented_of(self.source().line(line)).trim()
    }

    /// `None` if the diff does not show it.
    pub fn line(&self, number: u32) -> Option<Line> {
        let place = Place { at: self.file.path.at(number), hunk: self.shown.get(&number)?.0 };
        Some(Line {
            place,
            is_also_right: false,
            text: self.source().text_of(self.source().line(number)).trim().to_owned(),
        })
    }

    pub fn lines(&self, numbers: impl IntoIterator<Item = u32>) -> Vec<Line> {
        numbers.into_iter().filter_map(|number| self.line(number)).collect()
    }

    /// The lines of the diff on which something is done, in code of the same sort as that at `like`.
    pub fn statements(&self, like: u32) -> impl Iterator<Item = u32> {
        let ships = self.ships(self.source().line(like));
        self.statements.iter().filter(move |(_, other)| *other == ships).map(|(line, _)| *line)
    }

    /// The statement that a line begins or goes on with, if the hunk shows it.
    pub fn statement_of(&self, line: u32) -> Option<u32> {
        let (start, _) = self.statements
            [..self.statements.partition_point(|(start, _)| *start <= line)]
            .last()?;
        (*start..=line)
            .all(|between| self.shown.contains_key(&between) && !self.is_signature(between))
            .then_some(*start)
    }

    /// The statements on either side of `right` that are plainly wrong, as many as may be offered.
    pub fn around(&self, right: Span, is_wrong: impl Fn(u32) -> bool) -> Vec<Line> {
        let (before, after): (Vec<_>, Vec<_>) =
            self.statements(right.line).partition(|line| *line < right.line);
        let is_wrong =
            |line: &u32| !(right.line..=right.last_line).contains(line) && is_wrong(*line);
        let before = before.into_iter().rev().filter(is_wrong).take(PLACES);
        self.lines(before.chain(after.into_iter().filter(is_wrong).take(PLACES)))
    }

    fn find_statements(&self) -> Vec<(u32, bool)> {
        let source = self.source();
        let code = |line: u32| source.code_of(source.line(line)).trim();
        let is_statement = |line: &u32| {
            let above =
                (1..*line).rev().map(code).find(|above| !above.is_empty()).unwrap_or_default();
            let goes_on = regex!(r"(?:[(\[,=.+\\]|&&|\|\||=>)$").is_match(above)
                && !code(*line).contains("=>");
            regex!(r"^(?:\} *)?[\w$*]").is_match(code(*line))
                && !regex!(r"^(?:and|or|end)\b").is_match(code(*line))
                && !goes_on
                && !outline::is_import(code(*line))
                && !self.is_signature(*line)
        };
        self.shown
            .keys()
            .copied()
            .filter(is_statement)
            .map(|line| (line, self.ships(source.line(line))))
            .collect()
    }

    pub fn is_signature(&self, line: u32) -> bool {
        let source = self.source();
        let first = |body: Span| body.line - u32::from(!source.text_of(body).starts_with('{'));
        source.functions().any(|function| {
            let last =
                function.body.as_ref().map_or(function.span.last_line, |body| first(body.span));
            (function.span.line..=last.max(function.span.line)).contains(&line)
        })
    }

    /// The innermost named function around it.
    pub fn function_at(&self, span: Span) -> Option<Function<'a>> {
        self.source()
            .function_at(self.trimmed(span))
            .map(|symbol| Function { file: self.file, symbol })
    }

    /// A whole line reaches past the function that begins or ends on it.
    fn trimmed(&self, span: Span) -> Span {
        let text = self.source().uncommented_of(span);
        let end = span.start + text.trim_end().len();
        Span { start: end.min(span.end - text.trim_start().len()), end, ..span }
    }

    /// `more` says how much more than most this question tells.
    pub fn subject(&self, span: Span, more: i32) -> Subject {
        let function = self.function_at(span);
        let site = self
            .sites()
            .filter(|site| site.function.symbol.span.contains(self.trimmed(span)))
            .map(|site| site.weight)
            .max();
        // Code that only moved does what it did.
        let has_moved =
            self.removed.contains(self.source().text_of(self.source().line(span.line)).trim());
        Subject {
            at: self.file.path.at(span.line),
            lines: span.line..=span.last_line,
            hunk: self.change.hunk_at(span.line).map(|hunk| hunk.id),
            // All tests count as one function, or they would crowd out the code.
            name: match self.ships(span) {
                true => function.map_or(self.file.path.to_string(), Function::label),
                false => "the tests".to_owned(),
            },
            weight: site.unwrap_or(3) as i32 + 2 * more - if has_moved { 10 } else { 0 },
        }
    }

    /// For a question on a whole function.
    pub fn subject_of(&self, site: &Site, more: i32) -> Subject {
        self.subject(self.source().line(site.function.first_change().line), more)
    }

    /// "`refund`", or the file for code outside any named function.
    pub fn owner(&self, span: Span) -> String {
        self.function_at(span).map_or(self.file.path.file_name().to_owned(), |function| {
            format!("`{}`", function.name())
        })
    }
}
