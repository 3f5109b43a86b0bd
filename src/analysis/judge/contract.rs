//! Whether the code keeps the terms of a contract that rules cannot settle.

use serde::Deserialize;

use super::{
    Citation, Part,
    field::{self, Field, Kind},
    question::{Question, Section},
    scenarios::answer,
};

pub struct Terms {
    pub terms: Vec<String>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    #[serde(deserialize_with = "field::number")]
    term: u32,
    verdict: String,
}

impl Question for Terms {
    type Entry = Entry;
    type Answer = super::scenarios::Answer;

    const TOPIC: &'static str = "the contract";
    const FIELDS: &'static [Field] = &[
        Field { name: "reason", kind: Kind::Text, meaning: "what the code does, in one sentence" },
        Field { name: "term", kind: Kind::Number, meaning: "the term's number" },
        Field { name: "verdict", kind: Kind::OneOf(&["holds", "fails"]), meaning: "your verdict" },
    ];

    fn task(&self) -> String {
        "For each numbered term of the contract, work out whether the code in the diff keeps it \
         exactly; close is not enough. Cite the line of code that decides it. Names and comments \
         show nothing. Give no answer for a term that the diff does not settle."
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        vec![Section::new(
            "TERMS",
            self.terms.iter().zip(1..).map(|(term, number)| format!("{number}. {term}")),
        )]
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Self::Answer, String> {
        let numbered = ("term", entry.term, self.terms.len());
        answer(numbered, &entry.verdict, &entry.reason, &entry.citation, shown)
    }
}
