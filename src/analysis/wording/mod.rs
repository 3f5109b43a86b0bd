//! Finds, in an agent's prose, the statements that a check passed and the admissions that one
//! did not. Plans, hopes, questions and quotations are neither.
//!
//! A message is cut into `sentences` and those into `tokens`, which the `lexicon` of their
//! language sorts into classes for the `grammar`.

mod class;
mod grammar;
#[cfg(test)]
mod language_tests;
mod lexicon;
mod sentences;
#[cfg(test)]
mod tests;
mod tokens;

pub use self::grammar::topic::Breadth;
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

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Wording {
    pub statements: Vec<Statement>,
    /// The checks that the message says are failing, or were not run.
    admissions: Vec<Admission>,
    /// Its first sentence, if that is a word of success and no more: "Clean."
    bare_success: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
    if !may_tell_an_outcome(survey.classes) && !may_be_report {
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
