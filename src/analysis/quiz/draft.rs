//! A question before its wrong options are chosen.

use std::ops::RangeInclusive;

use crate::{
    analysis::reach::{File, Site},
    domain::{
        change::{FileChange, HunkId},
        digest::Digest,
        location::Location,
        quiz::question::{Exhibit, QuestionKind},
    },
};

#[derive(Debug, Clone)]
pub struct Draft {
    pub kind: QuestionKind,
    pub prompt: String,
    pub right: String,
    /// The most tempting first.
    pub wrong: Vec<String>,
    pub explanation: String,
    pub location: Location,
    pub excerpt: Vec<(u32, String)>,
    pub subject: Subject,
    pub exhibit: Exhibit,
    /// Shared by questions of which one would give the other away.
    pub fact: Digest,
}

/// The changed code that a question is about.
#[derive(Debug, Clone)]
pub struct Subject {
    pub at: Location,
    pub lines: RangeInclusive<u32>,
    pub hunk: Option<HunkId>,
    /// The function or the file, so that a quiz can spread over several.
    pub name: String,
    pub weight: u32,
}

impl Subject {
    pub fn line(file: &FileChange, line: u32, weight: u32) -> Self {
        let hunk = file.hunk_at(line).map(|hunk| hunk.id);
        Self {
            at: file.path.at(line),
            lines: line..=line,
            hunk,
            name: file.path.to_string(),
            weight,
        }
    }

    pub fn function(site: &Site) -> Self {
        let span = site.function.symbol.span;
        Self {
            lines: span.line..=span.last_line,
            ..Self::inside(site, site.function.first_change().line)
        }
    }

    pub fn inside(site: &Site, line: u32) -> Self {
        Self { name: site.function.label(), ..Self::line(site.change, line, site.weight) }
    }

    /// For a form of question that tells more, or less, than most.
    #[must_use]
    pub fn weighing(self, more: i32) -> Self {
        Self { weight: self.weight.saturating_add_signed(more), ..self }
    }
}

impl Draft {
    /// `fact` is what it turns on, within its subject.
    pub fn new(kind: QuestionKind, subject: Subject, fact: &str, prompt: String) -> Self {
        Self {
            kind,
            prompt,
            right: String::new(),
            wrong: Vec::new(),
            explanation: String::new(),
            location: subject.at.clone(),
            excerpt: Vec::new(),
            exhibit: Exhibit::Files,
            fact: Digest::of_parts([&subject.name, fact]),
            subject,
        }
    }

    #[must_use]
    pub fn answered(
        self,
        right: impl Into<String>,
        wrong: impl IntoIterator<Item = String>,
        explanation: String,
    ) -> Self {
        Self { right: right.into(), wrong: wrong.into_iter().collect(), explanation, ..self }
    }

    #[must_use]
    pub fn beside(self, exhibit: Exhibit) -> Self {
        Self { exhibit, ..self }
    }

    /// For one whose answer stands outside its subject.
    #[must_use]
    pub fn located(self, file: &File, line: u32) -> Self {
        Self { location: file.path.at(line), excerpt: file.excerpt(line), ..self }
    }
}

/// "`refund` in src/refund.py"
pub fn named(site: &Site) -> String {
    format!("`{}` in {}", site.function.name(), site.function.file.short_path())
}
