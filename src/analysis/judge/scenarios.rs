//! Whether the code does what a scenario says, where no test covers it.

use regex::regex;
use serde::Deserialize;

use super::{Citation, Field, Kind, Part, Question, Section, reply, said};
use crate::domain::{
    grade::Opinion,
    location::Location,
    path::FileKind,
    requirement::{Requirement, Scenario},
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
    #[serde(deserialize_with = "reply::number")]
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
        let index = ((entry.scenario as usize).checked_sub(1))
            .filter(|index| *index < self.uncovered.len())
            .ok_or_else(|| format!("there is no scenario {}", entry.scenario))?;
        let (holds, location) = verdict_on(&entry.verdict, &entry.citation, shown)?;
        Ok(Answer { index, holds, opinion: Opinion { location, reason: said(&entry.reason)? } })
    }
}

/// Whether it says that something holds, and the line of code that it rests that on.
pub(super) fn verdict_on(
    verdict: &str,
    citation: &Citation,
    shown: &Part,
) -> Result<(bool, Location), String> {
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
    Ok((holds, line.location))
}
