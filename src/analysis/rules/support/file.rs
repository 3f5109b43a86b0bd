//! One changed file with two sides, each parsed when a rule first needs it, and findings placed in it.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use regex::Regex;

use super::{Hit, Role, tokens};
use crate::{
    domain::{
        change::{FileChange, FileStatus, Hunk},
        findings::{
            finding::{Evidence, Finding},
            rule::Rule,
        },
        path::RepoPath,
        text::{clipped, one_line},
    },
    syntax::{Language, Source, model::Span, prefilter, secrets},
};

pub struct File {
    pub change: Arc<FileChange>,
    pub old: Side,
    pub new: Side,
    pub may_hold_tests: bool,
    /// For each rule, what it spotted on the old and the new side.
    pub(super) hits: Vec<OnceLock<[Vec<Hit>; 2]>>,
}

pub struct Side {
    pub path: RepoPath,
    pub role: Role,
    /// The lines that the other side lacks, in order.
    pub changed: Vec<u32>,
    /// This and `text` stand before the parsed source's own, so that asking parses nothing.
    pub language: Option<Language>,
    pub text: Text,
    pub has_secret: bool,
    source: OnceLock<Source>,
    masked: OnceLock<String>,
}

/// One side's text, shared with the change.
pub struct Text {
    change: Arc<FileChange>,
    is_new: bool,
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        if self.is_new { &self.change.new_text } else { &self.change.old_text }
    }
}

impl File {
    pub fn of(change: &Arc<FileChange>) -> Self {
        let removed = change.hunks.iter().flat_map(Hunk::removed).map(|line| line.old_number);
        let added = change.hunks.iter().flat_map(Hunk::added).map(|line| line.new_number);
        let side = |path: &RepoPath, is_new, changed: Vec<u32>| {
            let (role, text) =
                (Role::of(path, change.first_text()), Text { change: change.clone(), is_new });
            Side {
                path: path.clone(),
                role,
                changed,
                language: Language::of(path).filter(|_| role != Role::Foreign),
                has_secret: !secrets::find(&text).is_empty(),
                text,
                source: OnceLock::new(),
                masked: OnceLock::new(),
            }
        };
        let (old, new) = (
            side(change.old_path(), false, removed.collect()),
            side(&change.path, true, added.collect()),
        );
        let may_hold_tests = [&old, &new].iter().any(|side| {
            side.role == Role::Test
                || side
                    .language
                    .is_some_and(|language| prefilter::may_hold_tests(language, &side.text))
        });
        let hits = Rule::ALL.iter().map(|_| OnceLock::new()).collect();
        Self { change: change.clone(), old, new, may_hold_tests, hits }
    }

    /// Whether `holds` for the text of either side. Without a grammar, reading it costs as little.
    pub fn may_show(&self, holds: impl Fn(Language, &str) -> bool) -> bool {
        [&self.new, &self.old]
            .iter()
            .any(|side| side.language.is_none_or(|language| holds(language, &side.text)))
    }

    pub fn may_mention(&self, pattern: &Regex) -> bool {
        self.may_show(|_, text| pattern.is_match(text))
    }

    /// For a pattern that fits on a line, and that matters only where the change is.
    pub fn may_mention_in_hunks(&self, pattern: &Regex) -> bool {
        let mut lines = self.change.hunks.iter().flat_map(|hunk| &hunk.lines);
        self.may_mention(pattern) && lines.any(|line| pattern.is_match(&line.text))
    }

    /// Does now, on this thread, what the first question would do.
    pub fn prepare(&self) {
        let FileChange { path, status, old_text, new_text, hunks, .. } = &*self.change;
        if *status == FileStatus::Modified
            && self.new.language.is_some()
            && self.new.source.get().is_none()
        {
            self.old.source.get_or_init(|| {
                let replaced: Vec<_> =
                    hunks.iter().map(|hunk| (hunk.old.indexes(), hunk.new.indexes())).collect();
                let [old, new] = Source::parse_both(path, (old_text, new_text), &replaced);
                self.new.source.get_or_init(|| new);
                old
            });
        }
        self.old.source();
        self.new.source();
    }

    /// A finding about something that the new text holds.
    pub fn finding(
        &self,
        rule: Rule,
        span: Span,
        message: impl Into<String>,
        fix: &str,
    ) -> Finding {
        let content = format!("{} {}", self.new.place(span), self.new.fingerprint_of_lines(span));
        let line = self.new.first_changed(span).unwrap_or(span.line);
        let hunks = self.change.hunks.iter();
        let hunk = self.change.hunk_at(line).or(hunks.min_by_key(|h| h.new.start.abs_diff(line)));
        Finding {
            evidence: vec![self.new.evidence("Now", span)],
            hunk: hunk.map(|hunk| hunk.id),
            ..Finding::new(rule, self.change.path.at(span.line), content, message, fix)
        }
    }

    /// A finding about something that only the old text held. It stands where that was.
    pub fn loss(&self, rule: Rule, span: Span, message: impl Into<String>, fix: &str) -> Finding {
        let content = format!("{} {}", self.old.place(span), self.old.fingerprint_of_lines(span));
        let first = self.old.first_changed(span).unwrap_or(span.line);
        let hunk = self.old_hunk_at(first).or(self.change.hunks.first());
        let removed = hunk.and_then(|hunk| hunk.removed().find(|line| line.old_number == first));
        let line = removed.map_or(first, |line| line.new_number).min(self.new.whole().last_line);
        Finding {
            evidence: vec![self.old.evidence("Before", span)],
            hunk: hunk.map(|hunk| hunk.id),
            ..Finding::new(rule, self.change.path.at(line), content, message, fix)
        }
    }

    pub fn old_hunk_at(&self, old_line: u32) -> Option<&Hunk> {
        self.change.hunks.iter().find(|hunk| hunk.old.contains(old_line))
    }
}

impl Deref for Side {
    type Target = Source;

    fn deref(&self) -> &Source {
        self.source()
    }
}

impl Side {
    fn source(&self) -> &Source {
        self.source.get_or_init(|| match self.role {
            // Only two rules look at these, and few have anything for either.
            Role::Foreign
                if self.has_secret
                    || self.text.contains("<<<<<<< ")
                    || self.text.contains(">>>>>>> ") =>
            {
                Source::parse("", &self.text)
            }
            Role::Foreign => Source::parse("", ""),
            _ => Source::parse(&self.path, &self.text),
        })
    }

    /// Whether its grammar was tried, and ran out of budget.
    pub fn is_too_hard(&self) -> bool {
        self.role != Role::Foreign
            && self.source.get().is_some_and(|source| source.language != self.language)
    }

    #[cfg(test)]
    pub fn is_parsed(&self) -> bool {
        self.source.get().is_some()
    }

    pub fn first_changed(&self, span: Span) -> Option<u32> {
        let next = self.changed.get(self.changed.partition_point(|line| *line < span.line));
        next.copied().filter(|line| *line <= span.last_line)
    }

    pub fn is_changed(&self, span: Span) -> bool {
        self.first_changed(span).is_some()
    }

    pub fn changed_lines(&self) -> impl Iterator<Item = Span> {
        self.changed.iter().map(|line| self.line(*line))
    }

    pub fn is_test_code(&self, span: Span) -> bool {
        self.role == Role::Test || self.test_regions.iter().any(|region| region.contains(span))
    }

    pub fn ships(&self, span: Span) -> bool {
        self.role == Role::Product && !self.is_test_code(span)
    }

    /// The whole lines that `span` lies on.
    pub fn lines_of(&self, span: Span) -> Span {
        self.line(span.line).through(self.line(span.last_line))
    }

    pub fn fingerprint_of_lines(&self, span: Span) -> String {
        tokens::fingerprint(self.text_of(self.lines_of(span)))
    }

    /// The name of the test or function around `span`, if there is one.
    pub fn place(&self, span: Span) -> &str {
        let test = self.test_at(span).map(|test| &test.name);
        test.or_else(|| Some(&self.function_at(span)?.name)).map_or("", String::as_str)
    }

    /// Masked before it is cut, since part of a secret is no longer recognised as one.
    fn shown(&self, span: Span) -> &str {
        let masked = self.masked.get_or_init(|| secrets::mask(&self.text).into_owned());
        masked.get(span.start..span.end).unwrap_or_default()
    }

    /// Short enough for a message.
    pub fn quote(&self, span: Span) -> String {
        format!("`{}`", one_line(self.shown(span), 60))
    }

    pub fn evidence(&self, label: &'static str, span: Span) -> Evidence {
        const MOST_LINES: usize = 12;
        let text = self.shown(self.lines_of(span));
        let indent = &text[..text.len() - text.trim_start().len()];
        let lines =
            text.lines().map(|line| clipped(line.strip_prefix(indent).unwrap_or(line), 200));
        let mut lines: Vec<_> = lines.take(MOST_LINES + 1).collect();
        if let Some(beyond) = lines.get_mut(MOST_LINES) {
            "…".clone_into(beyond);
        }
        Evidence::new(label, self.path.at(span.line), lines.join("\n"))
    }
}
