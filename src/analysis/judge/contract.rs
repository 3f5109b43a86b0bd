//! Whether the code keeps the terms of a contract that rules cannot settle.

use serde::Deserialize;

use super::{Citation, Field, Kind, Part, Question, Section, reply, said, scenarios::verdict_on};
use crate::domain::grade::Opinion;

pub struct Terms {
    pub terms: Vec<String>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    #[serde(deserialize_with = "reply::number")]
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
        let index = ((entry.term as usize).checked_sub(1))
            .filter(|index| *index < self.terms.len())
            .ok_or_else(|| format!("there is no term {}", entry.term))?;
        let (holds, location) = verdict_on(&entry.verdict, &entry.citation, shown)?;
        Ok(Self::Answer {
            index,
            holds,
            opinion: Opinion { location, reason: said(&entry.reason)? },
        })
    }
}
