//! How one assertion measures against another.

use regex::regex;

use crate::{
    analysis::rules::support::{
        Side,
        tokens::{self, Words, likeness},
    },
    syntax::model::{Assertion, Span, Strength, inside},
};

/// An assertion in a form that survives reformatting and swapped operands.
pub struct Check<'a> {
    pub assertion: &'a Assertion,
    text: &'a str,
    pub words: Words<'a>,
    operands: Vec<String>,
    /// The words of its operands.
    pub about: Words<'a>,
}

impl<'a> Check<'a> {
    pub fn new(side: &'a Side, assertion: &'a Assertion) -> Self {
        let texts = || assertion.operands.iter().map(|operand| side.uncommented_of(*operand));
        let mut operands: Vec<_> = texts().map(tokens::fingerprint).collect();
        operands.sort();
        let text = side.uncommented_of(assertion.span);
        let about = texts().flat_map(tokens::words).collect();
        Self { assertion, text, words: tokens::words(text), operands, about }
    }

    pub fn all(side: &'a Side, span: Span) -> Vec<Self> {
        inside(&side.assertions, span).iter().map(|assertion| Self::new(side, assertion)).collect()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let manner = |check: &Self| (check.assertion.strength, check.assertion.is_negated);
        let has_same_text = || tokens::fingerprint(self.text) == tokens::fingerprint(other.text);
        manner(self) == manner(other)
            && self.operands == other.operands
            && (!self.operands.is_empty() || has_same_text())
    }

    /// How this falls short of `old`, if it stands in for it.
    pub fn weakening_of(&self, old: &Self) -> Option<&'static str> {
        let (was, is) = (old.assertion, self.assertion);
        let is_about_same = self.operands.iter().any(|operand| {
            let is_named = operand.starts_with(char::is_alphabetic);
            let overlaps =
                |earlier: &String| earlier.starts_with(operand) || operand.starts_with(earlier);
            is_named && old.operands.iter().any(overlaps)
        }) || likeness(&self.about, &old.about) >= 0.5;
        // `assert done` says what `assert done == True` said.
        let is_about_a_flag =
            old.about.iter().any(|word| regex!("^(?i:true|false)$").is_match(word))
                && self.about.is_subset(&old.about)
                && !regex!("(?i)defined|none|null").is_match(self.text);
        // Two predicates on the same value may be two names for one check.
        let is_synonym = was.strength == Strength::Partial && self.operands == old.operands;
        let is_looser =
            is.strength < was.strength && is_vague(self) && !is_about_a_flag && !is_synonym;
        if is.strength == Strength::Trivial {
            Some("can no longer fail")
        } else if is.is_negated != was.is_negated
            && self.operands == old.operands
            && unsigned(self.text) == unsigned(old.text)
        {
            Some("was turned into its opposite")
        } else if is_about_same && is_looser {
            Some("was loosened")
        } else if is_about_same
            && tolerance(self.text).zip(tolerance(old.text)).is_some_and(|(a, b)| a > b)
        {
            Some("was given a wider tolerance")
        } else {
            None
        }
    }
}

/// The text without what makes it affirm or deny.
fn unsigned(text: &str) -> String {
    tokens::fingerprint(&regex!(r"\.?[nN]ot|True|False|_eq|_ne|[!=]").replace_all(text, ""))
}

/// A dedicated matcher such as `isEmpty` may say all that an equality said; these cannot.
fn is_vague(check: &Check) -> bool {
    let is_open_ended = regex!(
        r" [<>]=? | in |!=|\|\|| or |(?i:greater|less|contain|assertIn\b|not_?equal|assert_ne|\.not\.toBe\(|startswith|starts_with)"
    );
    check.assertion.strength == Strength::Loose || is_open_ended.is_match(check.text)
}

fn tolerance(text: &str) -> Option<f64> {
    let margin = regex!(
        r"(?:\b(?:abs|rel|delta|[ar]tol|epsilon)\s*=|abs\(.*\)\s*<=?)\s*([\d.]+(?:e-?\d+)?)"
    );
    let digits = regex!(r"(?:places\s*=|toBeCloseTo\(.*,)\s*(\d+)");
    let number = |pattern: &regex::Regex| pattern.captures(text)?[1].parse::<f64>().ok();
    number(margin).or_else(|| Some(10_f64.powf(-number(digits)?)))
}
