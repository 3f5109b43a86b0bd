//! Whether a hunk that the tracer could not place serves a requirement after all.

use serde::Deserialize;

use super::{
    Citation, Part,
    field::{self, Field, Kind, attributed, label_in},
    question::{Question, Section},
};
use crate::domain::{
    journal::entry::Act,
    spec::{
        requirement::{PassageKind, Spec},
        trace::Attached,
    },
    text::one_line,
};

pub struct SecondLook<'a> {
    pub spec: &'a Spec,
}

#[derive(Deserialize)]
pub struct Entry {
    #[serde(flatten)]
    citation: Citation,
    reason: String,
    #[serde(deserialize_with = "field::text")]
    requirement: String,
}

impl Question for SecondLook<'_> {
    type Entry = Entry;
    /// Always an [`Act::Judged`].
    type Answer = Act;

    const TOPIC: &'static str = "untraced hunks";
    const FIELDS: &'static [Field] = &[
        Field {
            name: "reason",
            kind: Kind::Text,
            meaning: "why the hunk is needed, in one sentence",
        },
        Field {
            name: "requirement",
            kind: Kind::Text,
            meaning: "the label in square brackets of the requirement that it serves",
        },
    ];
    const NEEDS_WHOLE_HUNKS: bool = true;

    fn task(&self) -> String {
        "Each `File:` line begins a hunk that could not be traced to a requirement. Give one answer \
         for each hunk that a requirement plainly needs, and cite one of its lines. Give none for \
         a hunk that is only useful, that also does something else, or that builds a non-goal, and \
         none when in doubt."
            .to_owned()
    }

    fn background(&self) -> Vec<Section> {
        let passages = self.spec.passages.iter();
        let non_goals = passages.filter(|passage| passage.kind == PassageKind::NonGoal);
        let non_goals = Section::new("NON-GOALS", non_goals.map(|passage| passage.text.clone()));
        vec![Section::requirements(self.spec), non_goals]
    }

    fn check(&self, entry: Entry, shown: &Part) -> Result<Act, String> {
        let line = shown.check(&entry.citation)?;
        let id = label_in(&entry.requirement);
        let named: Vec<_> = (self.spec.requirements.iter())
            .filter(|known| known.id.as_str().eq_ignore_ascii_case(id))
            .collect();
        let requirement = match named[..] {
            [one] => Attached { id: one.id.to_string(), file: one.location.file.to_string() },
            [] => return Err(format!("it cites “{}”, which is not in the spec", one_line(id, 80))),
            _ => return Err(format!("it cites {id}, which more than one spec defines")),
        };
        let reason = attributed(&entry.reason)?;
        Ok(Act::Judged { hunk: line.hunk, at: line.location, requirement, reason })
    }
}
