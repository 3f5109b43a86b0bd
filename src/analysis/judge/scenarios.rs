//! Whether the code does what a scenario says, where no test covers it.

use regex::regex;
use serde::Deserialize;

use super::{
    Citation, Part,
    field::{self, Field, Kind, attributed},
    question::{Question, Section},
};
use crate::domain::{
    path::FileKind,
    reviews::grade::Opinion,
    spec::requirement::{Requirement, Scenario},
    text::one_line,
};

pub struct Scenarios<'a> {
    pub target: &'a Requirement,
    /// `None` stands for the target itself, which has no scenario.
    pub uncovered: Vec<Option<&'a Scenario>>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    #[serde(deserialize_with = "field::number")]
    scenario: u32,
    verdict: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// Into [`Scenarios::uncovered`].
    pub index: usize,
    pub holds: bool,
    pub opinion: Opinion,
}

impl Question for Scenarios<'_> {
    type Entry = Entry;
    type Answer = Answer;

    const TOPIC: &'static str = "scenarios without a test";
    const FIELDS: &'static [Field] = &[
        Field { name: "reason", kind: Kind::Text, meaning: "what the code does, in one sentence" },
        Field { name: "scenario", kind: Kind::Number, meaning: "the scenario's number" },
        Field { name: "verdict", kind: Kind::OneOf(&["holds", "fails"]), meaning: "your verdict" },
    ];

    fn task(&self) -> String {
        "No test covers the numbered scenarios. For each, work out whether the code in the diff \
         does what every step says, and cite the line of code that decides it. Names and comments \
         show nothing. Give no answer for a scenario that the diff does not settle."
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        let Requirement { id, text, .. } = self.target;
        let wording = |(scenario, number): (&Option<&Scenario>, usize)| match scenario {
            Some(Scenario { name, steps, .. }) => format!("{number}. {name}: {}", steps.join("; ")),
            None => format!("{number}. {text}"),
        };
        vec![
            Section::new("SCENARIOS", self.uncovered.iter().zip(1..).map(wording)),
            Section::new("REQUIREMENTS", [format!("[{id}] {text}")]),
        ]
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Answer, String> {
        let numbered = ("scenario", entry.scenario, self.uncovered.len());
        answer(numbered, &entry.verdict, &entry.reason, &entry.citation, shown)
    }
}

/// A verdict on one of `count` numbered things, with the line of code that it rests on.
pub(super) fn answer(
    (noun, number, count): (&str, u32, usize),
    verdict: &str,
    reason: &str,
    citation: &Citation,
    shown: &Part,
) -> Result<Answer, String> {
    let index = (number as usize).checked_sub(1).filter(|index| *index < count);
    let index = index.ok_or_else(|| format!("there is no {noun} {number}"))?;
    let holds = match verdict.trim().to_ascii_lowercase().as_str() {
        "holds" => true,
        "fails" => false,
        other => return Err(format!("“{}” is neither holds nor fails", one_line(other, 40))),
    };
    let line = shown.check(citation)?;
    let is_comment = FileKind::of(&line.location.file).is_source()
        && regex!(r#"^\s*(?:#(?:[^\[]|$)|//|/\*|\*(?:\s|$)|""")"#).is_match(&line.text);
    if holds && is_comment {
        return Err(format!("it rests on the comment at {}", line.location));
    }
    let opinion = Opinion { location: line.location, reason: attributed(reason)? };
    Ok(Answer { index, holds, opinion })
}
