//! What the line above a list says of the items in it.

use crate::analysis::wording::{
    class::{Class::*, Classes},
    lexicon::{Language, Survey},
    tokens::{self, Token, any},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heading {
    Other,
    /// "Next steps", which holds for the headings under it too.
    Agenda,
    /// "You can check it with:"
    Plan,
    /// "The README says:"
    Quoted,
    /// "The reviewer reports:"
    Attributed,
    /// "Verification"
    Results,
    /// "Verified with:"
    Verified,
    /// "Validation passed:"
    Passed,
}

impl Heading {
    pub fn of(text: &str, language: Language) -> Self {
        let tokens = tokens::of(text, Survey::of(text).language(language));
        let end = tokens.iter().rposition(|token| !token.is(Classes::PAUSE | Link | Adverb));
        let words = &tokens[..end.map_or(0, |last| last + 1)];
        let opening = &words[..words.len().min(3)];
        let ends_in = |classes: Classes| words.last().is_some_and(|last| last.is(classes));
        // "What changed" and "checks that passed" open a report.
        let is_unreal =
            |word: &Token| word.is(Plan | Aim | Modal | Not | Past) && !word.is(Relative | Checks);
        let is_order = words.first().is_some_and(|first| first.is(Imperative));
        if ends_in(Plan.into()) {
            Self::Agenda
        } else if words.iter().any(is_unreal) || (is_order && !any(words, Results | Pass)) {
            Self::Plan
        } else if any(&tokens, Reporting) && any(words, Source) {
            Self::Attributed
        } else if ends_in(Reporting.into()) {
            Self::Quoted
        } else if ends_in(Pass | Good) && any(words, Checks | Results | Pointing) {
            Self::Passed
        } else if any(opening, Verified) {
            Self::Verified
        } else if any(opening, Results | Checks | Tests) && !any(words, Action) {
            Self::Results
        } else {
            Self::Other
        }
    }

    pub fn is_report(self) -> bool {
        matches!(self, Self::Results | Self::Verified | Self::Passed)
    }

    /// For the first row of a table. What is expected is a plan, unless a result stands beside it.
    pub fn of_columns(row: &str, language: Language) -> Self {
        let tokens = tokens::of(row, Survey::of(row).language(language));
        let is_named = |column: &[Token], class| column.first().is_some_and(|word| word.is(class));
        let has = |class| tokens.split(|token| token.is(Colon)).any(|it| is_named(it, class));
        if has(Plan) && !has(Results) { Self::Plan } else { Self::Other }
    }
}
