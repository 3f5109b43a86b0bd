//! Work that only looks finished, in ways that rules cannot see.

use serde::Deserialize;

use super::{
    Citation, Part,
    field::{Field, Kind, attributed},
    question::{Question, Section},
};
use crate::domain::{
    findings::{
        finding::{Finding, Source},
        rule::Rule,
    },
    text::one_line,
};

const KINDS: [&str; 2] = ["mock-only-test", "happy-path-only"];
const STATEMENTS: [&str; 2] = [
    "A test exercises the real code, and not only its mocks.",
    "Code handles the failures that its criteria name, and not only the happy path.",
];

pub struct Stubs {
    pub criteria: Vec<String>,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    kind: String,
}

impl Question for Stubs {
    type Entry = Entry;
    type Answer = Finding;

    const TOPIC: &'static str = "stubs";
    const FIELDS: &'static [Field] = &[
        Field { name: "reason", kind: Kind::Text, meaning: "what is missing, in one sentence" },
        Field { name: "kind", kind: Kind::OneOf(&KINDS), meaning: "which fault it is" },
    ];

    fn task(&self) -> String {
        "Find tests that only exercise mocks and never the real code, and code that handles only \
         the happy path where a criterion needs more. Report nothing else, and only what you are \
         sure of."
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        vec![Section::new("CRITERIA", self.criteria.clone())]
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Finding, String> {
        let kind = KINDS.iter().position(|kind| kind.eq_ignore_ascii_case(entry.kind.trim()));
        let kind =
            kind.ok_or_else(|| format!("“{}” is no kind of stub", one_line(&entry.kind, 40)))?;
        let line = shown.check(&entry.citation)?;
        let content = format!("{} {}", KINDS[kind], line.text);
        Ok(Finding {
            source: Source::Judge,
            judge_cites: Some(STATEMENTS[kind].to_owned()),
            hunk: Some(line.hunk),
            ..Finding::new(
                Rule::Stub,
                line.location,
                content,
                attributed(&entry.reason)?,
                "Finish it.",
            )
        })
    }
}
