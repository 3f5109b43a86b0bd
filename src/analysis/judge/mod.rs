//! What the judge is asked, and which of its answers are believed. `docs/judge.md` has the formats.
//!
//! A question is one file that implements [`Question`].

pub mod contract;
mod diff;
pub mod lenses;
mod prompt;
pub mod quiz;
mod reply;
pub mod scenarios;
pub mod scores;
pub mod second_look;
pub mod stubs;
#[cfg(test)]
mod tests;

use serde::de::DeserializeOwned;

pub use self::{
    diff::{Citation, Cited, Diff, Part},
    prompt::{Limits, Prompt, prompts},
    reply::{entries_in, read},
};
use crate::domain::{not_read::NotRead, requirement::Spec, text::one_line};

/// The most characters that are kept of one of the judge's sentences.
const LONGEST_REMARK: usize = 400;

pub trait Question {
    /// One entry of a reply, as the judge wrote it.
    type Entry: DeserializeOwned;
    /// The same, once its citations are checked.
    type Answer;

    /// Completes "the judge on …".
    const TOPIC: &'static str;
    /// Those of an entry, besides the ones of a [`Citation`], which every entry has.
    const FIELDS: &'static [Field];
    /// Whether an answer speaks for a whole hunk, which then may not be split between prompts.
    const NEEDS_WHOLE_HUNKS: bool = false;

    /// Our own words only. Text from the repository belongs in the background.
    fn task(&self) -> String;

    /// Repeated in every prompt. What matters most comes first, since the end may not fit.
    fn background(&self) -> Vec<Section>;

    /// `shown` is the part of the diff that the prompt held. An error says why the entry is dropped.
    fn check(&self, entry: Self::Entry, shown: &Part) -> Result<Self::Answer, String>;
}

/// What the judge said, and what it did not or could not.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Judged<T> {
    pub value: T,
    pub not_read: Vec<NotRead>,
}

impl<T> Judged<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Judged<U> {
        Judged { value: change(self.value), not_read: self.not_read }
    }

    /// Whether every prompt was asked and answered.
    pub fn is_complete(&self) -> bool {
        !self.not_read.iter().any(|input| input.decisive)
    }
}

pub struct Field {
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
}

pub enum Kind {
    Text,
    Number,
    OneOf(&'static [&'static str]),
}

/// A titled list of text from the repository.
pub struct Section {
    pub title: &'static str,
    pub items: Vec<String>,
}

impl Section {
    fn new(title: &'static str, items: impl IntoIterator<Item = String>) -> Self {
        Self { title, items: items.into_iter().collect() }
    }

    fn requirements(spec: &Spec) -> Self {
        let all = spec.requirements.iter();
        Self::new("REQUIREMENTS", all.map(|known| format!("[{}] {}", known.id, known.text)))
    }
}

/// How the judge is named in a list of what was not read.
pub fn subject<Q: Question>() -> String {
    format!("the judge on {}", Q::TOPIC)
}

/// On one line, with each run of white space as one space.
fn folded(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A label as a model may write it: `F3`, `[F3]` or `[F3] Receipts are emailed`.
fn label_in(text: &str) -> &str {
    let text = text.trim();
    let bracketed = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    bracketed.map_or(text, |(label, _)| label.trim())
}

/// A sentence of the judge's that an answer cannot do without.
fn remark(text: &str) -> Result<String, String> {
    Some(one_line(text, LONGEST_REMARK))
        .filter(|remark| !remark.is_empty())
        .ok_or_else(|| "it gives no reason".to_owned())
}

/// A [`remark`] that is shown where nothing else tells whose it is.
fn said(text: &str) -> Result<String, String> {
    remark(text).map(|remark| format!("a model says: {remark}"))
}
