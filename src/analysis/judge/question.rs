//! What every question for the judge consists of.

use serde::de::DeserializeOwned;

use super::{diff::Part, field::Field};
use crate::domain::{not_read::NotRead, spec::requirement::Spec};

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

/// What the judge attributed, and what it did not or could not.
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

/// A titled list of text from the repository.
pub struct Section {
    pub title: &'static str,
    pub items: Vec<String>,
}

impl Section {
    pub(super) fn new(title: &'static str, items: impl IntoIterator<Item = String>) -> Self {
        Self { title, items: items.into_iter().collect() }
    }

    pub(super) fn requirements(spec: &Spec) -> Self {
        let all = spec.requirements.iter();
        Self::new("REQUIREMENTS", all.map(|known| format!("[{}] {}", known.id, known.text)))
    }
}

/// How the judge is named in a list of what was not read.
pub fn subject<Q: Question>() -> String {
    format!("the judge on {}", Q::TOPIC)
}
