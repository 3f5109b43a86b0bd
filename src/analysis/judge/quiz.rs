//! Deeper questions for a quiz than syntax can give.

use std::collections::HashSet;

use serde::Deserialize;

use super::{
    Citation, Part,
    field::{Field, Kind, attributed, remark},
    question::{Question, Section},
};
use crate::domain::{
    digest::Digest,
    quiz::question::{self, CHOICES, Exhibit, Form, QuestionKind},
    spec::requirement::Spec,
};

pub struct Deeper<'a> {
    pub spec: Option<&'a Spec>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    question: String,
    right: String,
    wrong_1: String,
    wrong_2: String,
    wrong_3: String,
    explanation: String,
}

impl Question for Deeper<'_> {
    type Entry = Entry;
    /// With the right option first.
    type Answer = question::Question;

    const TOPIC: &'static str = "quiz questions";
    const FIELDS: &'static [Field] = &[
        Field { name: "question", kind: Kind::Text, meaning: "the question" },
        Field { name: "right", kind: Kind::Text, meaning: "its one right answer" },
        Field { name: "wrong_1", kind: Kind::Text, meaning: "a wrong answer" },
        Field { name: "wrong_2", kind: Kind::Text, meaning: "another" },
        Field { name: "wrong_3", kind: Kind::Text, meaning: "a third" },
        Field { name: "explanation", kind: Kind::Text, meaning: "why the cited line settles it" },
    ];

    fn task(&self) -> String {
        "Write up to four questions that a senior reviewer would ask about this change: on a choice of \
         design and what it costs, or on what follows from it in an edge case, on a failure or for a \
         caller. Ask no trivia, and nothing that a signature shows. Exactly one answer is right. Each \
         wrong one must be what this very code could as well have done, and alike in length and form, \
         since a question that can be answered without the code is thrown away. Cite the line that \
         settles each."
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        self.spec.map(Section::requirements).into_iter().collect()
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<question::Question, String> {
        let line = shown.check(&entry.citation)?;
        let options = [entry.right, entry.wrong_1, entry.wrong_2, entry.wrong_3]
            .map(|option| remark(&option).unwrap_or_default());
        let distinct: HashSet<_> = options
            .iter()
            .filter(|option| !option.is_empty())
            .map(|option| option.to_lowercase())
            .collect();
        let lengths = || options.iter().map(String::len);
        if distinct.len() < CHOICES
            || lengths().max() > lengths().min().map(|shortest| shortest * 3 + 12)
        {
            return Err("its four answers are not distinct and alike in length".to_owned());
        }
        let prompt = remark(&entry.question)?;
        Ok(question::Question {
            kind: QuestionKind::What,
            fact: Digest::of(&prompt),
            prompt,
            form: Form::Choice,
            options: options.into(),
            places: Vec::new(),
            answer: 0,
            also_right: Vec::new(),
            explanation: attributed(&entry.explanation)?,
            location: line.location.clone(),
            excerpt: Vec::new(),
            changed: line.location,
            hunk: Some(line.hunk),
            exhibit: Exhibit::Hunk,
            is_judged: true,
        })
    }
}
