//! Sentences that say a check is red, or was not run, as things stand.

use regex::regex;

use super::vocabulary::subjects_in;
use crate::domain::checks::report::Subject;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Admission {
    pub subject: Subject,
    /// That it was not run, or not again, as opposed to that it fails.
    pub is_unrun: bool,
}

/// A failure that the masked sentence says was fixed is no admission.
pub fn in_sentence(sentence: &str) -> Vec<Admission> {
    let fixed = regex!(
        r"\b(?:fix(?:ed|es)?|resolved|no longer|(?:was|were) failing|previously|earlier|used to|(?:no|zero|0|without(?: any)?) (?:\w+ )?(?:fail\w*|errors?))\b"
    );
    let still_failing = regex!(
        r"\b(?:still (?:\w+ )?(?:fail|red\b|broken|abort)|only (?:\w+ )?failure|remaining (?:\w+ ){0,2}(?:fail|error)|pre-?existing|unrelated|except\b|flaky)|[❌✗✘]|, [1-9]\d* fail"
    );
    let red = regex!(
        r"\b(?:tests?|\w+_cmd|suite|build|lint\w*|type[- ]?check|run|checks?):?(?: \S+){0,3}? (?:fails?|failed|failing|failures?|abort(?:s|ed)|timed out|blocked|broken|red)\b|\b[1-9]\d* (?:\w+ ){0,2}(?:fail|errors? (?:are|is|remain))|\bfailing (?:\w+ )?tests?\b|(?:\bnot|n't|\bnever|\bunable to)(?: \w+){0,2} (?:run|ran|rerun|re-run|tested|verified|pass)\b|\bi was wrong\b|^correction\b"
    );
    // A test of how the code fails is not a failing test.
    let describes_code =
        regex!(r"\b(?:tests? (?:for|that|covering|verif\w+|when)|add(?:ed|s)? .*tests?)\b");
    let is_red =
        red.is_match(sentence) && !fixed.is_match(sentence) && !describes_code.is_match(sentence);
    if !is_red && !still_failing.is_match(sentence) {
        return Vec::new();
    }
    let named: Vec<_> = subjects_in(sentence).collect();
    let is_about_failure = regex!(r"fail|error|wrong|correction|warning|[❌✗✘]").is_match(sentence);
    let is_unrun = regex!(
        r"(?:\bnot|n't|\bnever|\bunable to)(?: \w+){0,2} (?:run|ran|rerun|re-run|tested|verified)\b"
    )
    .is_match(sentence);
    let subjects = if named.is_empty() && (is_about_failure || is_unrun) {
        Subject::ALL.into()
    } else {
        named
    };
    subjects.into_iter().map(|subject| Admission { subject, is_unrun }).collect()
}
