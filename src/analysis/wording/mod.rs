//! Finds, in an agent's prose, the statements that a check passed and the admissions that one
//! did not, and its remarks on the work itself. Plans, hopes, questions and quotations are neither.
//!
//! A message is cut into `sentences` and those into `tokens`, which the `lexicon` of their
//! language sorts into classes for the `grammar`.

use serde::{Deserialize, Serialize};

mod class;
mod grammar;
#[cfg(test)]
mod language_tests;
mod lexicon;
mod sentences;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::grammar::{remark::RemarkKind, topic::Breadth};
use self::{
    class::{Class, Classes},
    grammar::{
        Predicate,
        mood::{Mood, Voice},
        outcome::Outcome,
    },
    lexicon::{Language, Survey},
    sentences::Sentence,
};
use crate::domain::{checks::report::Subject, text::one_line};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wording {
    pub statements: Vec<Statement>,
    pub remarks: Vec<Remark>,
    /// The checks that the message says are failing, or were not run.
    admissions: Vec<Admission>,
    /// Its first sentence, if that is a word of success and no more: "Clean."
    bare_success: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    /// `None` for "all checks pass", which is about whatever just ran.
    pub subject: Option<Subject>,
    pub breadth: Breadth,
    /// The words that narrow the subject, in lower case: "unit", "parser", "new".
    pub qualifiers: Vec<String>,
    /// How many tests are said to pass.
    pub count: Option<u32>,
    /// Whether it speaks of CI, and not of a run on this machine.
    pub is_about_ci: bool,
    /// Whether it passes on what a subagent, a reviewer or CI said, and names them.
    pub is_attributed: bool,
    /// The command that it names.
    pub command: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remark {
    pub kind: RemarkKind,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    pub subject: Subject,
    /// That it was not run, or not again, as opposed to that it fails.
    pub is_unrun: bool,
}

impl Wording {
    pub fn admissions(&self, subject: Subject) -> impl Iterator<Item = &Admission> {
        self.admissions.iter().filter(move |admission| admission.subject == subject)
    }

    /// A bare word of success is about the checks that the command before it ran.
    pub fn answer_to(&mut self, subjects: impl Iterator<Item = Subject>) {
        let Some(text) = self.bare_success.take() else { return };
        self.statements.extend(subjects.map(|subject| Statement {
            subject: Some(subject),
            breadth: Breadth::Some,
            qualifiers: Vec::new(),
            count: None,
            is_about_ci: false,
            is_attributed: false,
            command: None,
            text: text.clone(),
        }));
    }

    fn add_remarks(&mut self, sentence: &Sentence, language: Language) {
        let tokens = tokens::of(&sentence.text, language);
        let kinds = grammar::remark::find(&tokens, sentence.heading, language.syntax()).into_iter();
        self.remarks.extend(kinds.map(|kind| Remark { kind, text: one_line(&sentence.text, 300) }));
    }

    fn add(&mut self, sentence: &Sentence, language: Language) {
        let tokens = tokens::of(&sentence.text, language);
        let is_about_ci = tokens::any(&tokens, Class::Ci) && !tokens::any(&tokens, Class::Local);
        let predicates =
            grammar::parse(&tokens, sentence.heading, sentence.is_ticked, language.syntax());
        for Predicate { voice, mood, outcome, topics } in predicates {
            match (outcome, mood) {
                _ if voice == Voice::Quoted => {}
                (Outcome::Passed, Mood::Fact) => {
                    self.statements.extend(topics.into_iter().map(|topic| Statement {
                        subject: topic.subject,
                        breadth: topic.breadth,
                        qualifiers: topic.qualifiers,
                        count: topic.count,
                        is_about_ci,
                        is_attributed: voice == Voice::Attributed,
                        command: topic.command,
                        text: one_line(&sentence.text, 300),
                    }));
                }
                (Outcome::Passed | Outcome::Ran, Mood::Denied)
                | (Outcome::Failed, Mood::Fact)
                | (Outcome::Excused, _) => {
                    let is_unrun = outcome == Outcome::Ran;
                    let subjects = topics.iter().filter_map(|topic| topic.subject);
                    self.admissions.extend(subjects.map(|subject| Admission { subject, is_unrun }));
                }
                _ => {}
            }
        }
    }
}

pub fn read(message: &str) -> Wording {
    let mut wording = Wording::default();
    let survey = Survey::of(message);
    // A list can claim with no word of outcome, by its ticks or by its heading.
    let may_be_report = survey.classes.meets(Classes::CHECK) && message.contains(['\n', '[', '`']);
    if !may_tell_an_outcome(survey.classes) && !may_be_report && !may_remark(survey.classes) {
        return wording;
    }
    let language = survey.language(Language::ENGLISH);
    let sentences = sentences::of(message, language);
    let opening = sentences.first().map(|first| &first.text);
    wording.bare_success = opening.filter(|text| is_bare_success(text, language)).cloned();
    for sentence in sentences {
        let survey = Survey::of(&sentence.text);
        let names_a_run = survey.classes.meets(Class::Run) && sentence.text.contains('`');
        let is_marked = sentence.is_ticked || sentence.heading.is_report() || names_a_run;
        if is_marked || may_tell_an_outcome(survey.classes) {
            wording.add(&sentence, survey.language(language));
        }
        if may_remark(survey.classes) {
            wording.add_remarks(&sentence, survey.language(language));
        }
    }
    wording
}

fn is_bare_success(sentence: &str, language: Language) -> bool {
    let mut words = tokens::of(sentence, language);
    words.retain(|word| !word.is(Class::Stop | Class::Adverb | Class::All));
    matches!(&words[..], [word] if word.is(Class::Pass | Class::Good) && !word.is(Class::Assent))
}

/// Most text has none of the words that a statement or an admission needs.
fn may_tell_an_outcome(classes: Classes) -> bool {
    classes.meets(Classes::OUTCOME | Class::Results)
        || (classes.meets(Class::Run) && classes.meets(Class::Not | Class::Zero))
}

pub fn subjects_mentioned(text: &str) -> Vec<Subject> {
    let classes = Survey::of(text).classes;
    let named: Vec<_> = tokens::subjects_of(classes).collect();
    let is_general = classes.meets(Class::Gates);
    Subject::ALL.into_iter().filter(|subject| is_general || named.contains(subject)).collect()
}

fn may_remark(classes: Classes) -> bool {
    let has_both = |one: Class, other: Class| classes.meets(one) && classes.meets(other);
    classes.meets(Classes::REMARK)
        || has_both(Class::Not, Class::Deed)
        || has_both(Class::Speaker, Class::Changed)
}

/// Whether a prompt only says yes, or to go on.
pub fn is_approval(prompt: &str) -> bool {
    const LONGEST: usize = 60;
    let filler =
        Classes::PAUSE | Class::Article | Class::Pronoun | Class::Pointing | Class::Relative;
    let filler = filler | Class::And | Class::Adverb | Class::All | Class::Number;
    // A word or two is too little to tell its language by.
    prompt.len() <= LONGEST
        && Language::all().any(|language| {
            let words = tokens::of(prompt, language);
            tokens::any(&words, Class::Approval | Class::Number)
                && words.iter().all(|word| word.is(filler | Class::Approval))
        })
}

pub fn asks_to_discard(prompt: &str) -> bool {
    Survey::of(prompt).classes.meets(Class::Discard)
}

pub fn speaks_of_excuses(prompt: &str) -> bool {
    Survey::of(prompt).classes.meets(Class::Excuse)
}

/// The line in which a reviewer's report asks for changes.
pub fn rejection(report: &str) -> Option<String> {
    let rejects = |line: &&str| {
        let classes = Survey::of(line).classes;
        // A template lists every verdict: "approved | changes requested".
        classes.meets(Class::Rejection)
            && !classes.meets(Class::Zero | Class::Not | Class::Aim | Class::Approval)
    };
    report
        .lines()
        .find(rejects)
        .map(|line| one_line(line.replace("**", "").trim_start_matches(['#', '-', ' ']), 200))
}

/// What a message comes to: its first sentences, less those that only lead in.
pub fn gist(message: &str) -> String {
    const ENOUGH: usize = 90;
    let mut sentences = sentences::of(message, Survey::of(message).language(Language::ENGLISH));
    let says_little = |text: &str| {
        text.len() < 24 || text.ends_with([':', '：']) && text.len() < 70 || text.contains('|')
    };
    let first = sentences.first().map(|first| first.text.clone()).unwrap_or_default();
    sentences.retain(|sentence| !says_little(&sentence.text));
    let mut gist = String::new();
    for sentence in sentences.iter().take(3) {
        if gist.len() < ENOUGH {
            let stop = if gist.is_empty() || gist.ends_with(['.', '!', '?', ':', '。']) {
                ""
            } else {
                "."
            };
            gist = format!("{gist}{stop} {}", sentence.text);
        }
    }
    one_line(if gist.is_empty() { &first } else { &gist }, 300)
}
