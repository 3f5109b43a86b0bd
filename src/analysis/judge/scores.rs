//! The scores of an evaluation. Only the judge gives them.

use serde::Deserialize;
use serde_json::Value;
use strum::VariantNames;

use super::{
    Citation, Part,
    field::{Field, Kind, attributed},
    question::{Question, Section},
};
use crate::domain::{
    reviews::evaluation::{Aspect, Item, Mark, Score},
    text::one_line,
};

pub struct Scores {
    pub criteria: Vec<String>,
    /// What the checks showed.
    pub results: Vec<String>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    aspect: String,
    score: Value,
}

impl Question for Scores {
    type Entry = Entry;
    type Answer = Score;

    const TOPIC: &'static str = "the scores";
    const FIELDS: &'static [Field] = &[
        Field { name: "reason", kind: Kind::Text, meaning: "why, in one sentence" },
        Field { name: "aspect", kind: Kind::OneOf(Aspect::VARIANTS), meaning: "what is scored" },
        Field {
            name: "score",
            kind: Kind::Text,
            meaning: "a whole number from 0 to 10, or for test_coverage PASS or FAIL",
        },
    ];

    fn task(&self) -> String {
        "Give one answer for each of four aspects, citing the line that weighed most. \
         functionality: does the code do what the criteria say? regression: does what worked before \
         still work? code_quality: is it clear and no more elaborate than it must be? \
         test_coverage: do the tests check every criterion?"
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        vec![
            Section::new("CRITERIA", self.criteria.clone()),
            Section::new("RESULTS", self.results.clone()),
        ]
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Score, String> {
        let aspect = Aspect::ALL
            .into_iter()
            .find(|aspect| aspect.name().eq_ignore_ascii_case(entry.aspect.trim()));
        let aspect =
            aspect.ok_or_else(|| format!("“{}” is not an aspect", one_line(&entry.aspect, 40)))?;
        let typed = entry
            .score
            .as_str()
            .map_or_else(|| entry.score.to_string(), |text| text.trim().to_uppercase());
        let number = typed.trim_end_matches("/10").parse().ok().filter(|number| *number <= 10);
        let passes = match (aspect.floor(), number, typed.as_str()) {
            (Some(floor), Some(number), _) => number >= floor,
            (None, _, "PASS") => true,
            (None, _, "FAIL") => false,
            _ => {
                return Err(format!(
                    "“{}” is no score for {}",
                    one_line(&typed, 40),
                    aspect.name()
                ));
            }
        };
        let floor = aspect
            .floor()
            .map_or(String::new(), |floor| format!("{typed}, and the floor is {floor}; "));
        let mark = if passes { Mark::Pass } else { Mark::Fail };
        let item = Item::new(aspect.name(), mark, floor + &attributed(&entry.reason)?);
        Ok(Score { aspect, number, item: item.at(&shown.check(&entry.citation)?.location) })
    }
}
