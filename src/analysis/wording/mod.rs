//! Finds, in an agent's prose, the statements that a check passed and the admissions that one
//! did not. Plans, hopes, questions and quotations are neither.

mod admissions;
mod phrases;
mod sentences;
#[cfg(test)]
mod tests;
mod vocabulary;

use regex::regex;

use self::{
    admissions::Admission,
    phrases::Phrase,
    sentences::{Heading, Sentence},
    vocabulary::{Masked, noun},
};
use crate::domain::{checks::report::Subject, text::one_line};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wording {
    pub statements: Vec<Statement>,
    /// The checks that the message says are failing, or were not run.
    admissions: Vec<Admission>,
}

impl Wording {
    pub fn admissions(&self, subject: Subject) -> impl Iterator<Item = &Admission> {
        self.admissions.iter().filter(move |admission| admission.subject == subject)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Statement {
    /// `None` for "all checks pass", which is about whatever just ran.
    pub subject: Option<Subject>,
    pub breadth: Breadth,
    /// How many tests are said to pass.
    pub count: Option<u32>,
    /// Whether it speaks of CI, and not of a run on this machine.
    pub is_about_ci: bool,
    /// The command that it names.
    pub command: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// "The new parser tests pass."
    Some,
    /// "Tests pass."
    Unsaid,
    /// "All tests pass."
    All,
}

pub fn read(message: &str) -> Wording {
    let mut wording = Wording::default();
    let is_relevant = regex!(
        r"(?i-u:test|suite|spec|e2e|build|compil|lint|type|check|pass|green|clean|fail|wrong|correct|verif|valid|error|warning|run|clippy|tsc)|[`✅✓✔]"
    );
    if !is_relevant.is_match(message) {
        return wording;
    }
    for sentence in sentences::of(message)
        .iter()
        .filter(|sentence| is_relevant.is_match(&sentence.text) && may_tell_an_outcome(sentence))
    {
        let Masked { text, commands } = vocabulary::mask(&sentence.text);
        wording.admissions.extend(admissions::in_sentence(&text));
        if sentence.is_planned || text.trim_end().ends_with('?') {
            continue;
        }
        wording.statements.extend(phrases::in_sentence(&text, sentence).into_iter().map(
            |phrase| {
                let named = commands.iter().find(|(subject, _)| Some(*subject) == phrase.subject);
                Statement {
                    subject: phrase.subject,
                    breadth: breadth(phrase.words, &text),
                    is_about_ci: regex!(r"\b(?:ci|github actions)\b").is_match(&text)
                        && !text.contains("local"),
                    count: count(&phrase, &text),
                    command: named
                        .filter(|_| phrase.words.contains("_cmd"))
                        .map(|(_, line)| line.clone()),
                    text: one_line(&sentence.text, 300),
                }
            },
        ));
    }
    wording
}

/// Every statement and admission has one of these words or marks. Most sentences have none.
fn may_tell_an_outcome(sentence: &Sentence) -> bool {
    let outcome = regex!(
        r"(?x) [✅✓✔❌✗✘] | n[’']t
    | (?i-u: pass|green|clean|succe|happy|fine|builds|compile|type-?check|linted|zero
        | verifi|validat|tested|checked|tests?\ run|testing | \b(?:ok|no|0|not|red)\b
        | fail|error|abort|timed\ out|blocked|broken|never|unable|wrong|correction
        | existing|unrelated|except|flaky )"
    );
    sentence.is_ticked
        || matches!(sentence.heading, Heading::Passed | Heading::Results)
        || outcome.is_match(&sentence.text)
}

pub fn subjects_mentioned(text: &str) -> Vec<Subject> {
    let lower = text.to_lowercase();
    let is_general = regex!(r"\b(?:checks|gates|verification)\b").is_match(&lower);
    Subject::ALL
        .into_iter()
        .filter(|subject| is_general || noun(*subject).is_match(&lower))
        .collect()
}

fn breadth(words: &str, sentence: &str) -> Breadth {
    let Some(found) = noun(Subject::Tests).find_iter(words).last() else { return Breadth::Unsaid };
    let (lead, trail) = (&words[..found.start()], &words[found.end()..]);
    let general = regex!(
        r"(?:^|[^\w\s]|\b(?:that|now|and|with|verified|confirmed)\b)\s*((?:(?:all|of|the|our|every|full|whole|entire|complete|existing|unit|integration|project|\d+(?:/\d+)?)\s+)*)$"
    );
    let is_one = found.as_str() == "test" && !lead.contains("every");
    match general.captures(lead) {
        _ if is_one || regex!(r"^\s*(?:in|for|of|under|from)\b").is_match(trail) => Breadth::Some,
        // "All the tests" points back at those just spoken of.
        Some(found) if found[1].trim() == "all the" => Breadth::Unsaid,
        Some(found) if regex!(r"all|every|full|whole|entire|complete").is_match(&found[1]) => {
            Breadth::All
        }
        Some(_) if regex!(r"\btests (?:are )?all\b").is_match(sentence) => Breadth::All,
        Some(_) => Breadth::Unsaid,
        None => Breadth::Some,
    }
}

fn count(phrase: &Phrase, sentence: &str) -> Option<u32> {
    let stated = regex!(
        r"(?:^|[\s(])(\d+)(?:/\d+)? (?:[a-z_-]+ ){0,3}?(?:tests|specs|pass(?:ed|ing)?)\b|\((\d+)/\d+\)"
    );
    let is_tests = phrase.subject == Some(Subject::Tests);
    let found = [phrase.words, phrase.sequel]
        .into_iter()
        .find_map(|text| stated.captures(text))
        .filter(|_| is_tests)?;
    let number = found.get(1).or(found.get(2))?.as_str();
    number.parse().ok().filter(|_| !sentence.contains(&format!("{number} new")))
}
