//! What a spec asks for.

use std::{cell::LazyCell, fmt, ops::RangeInclusive, sync::Arc};

use regex::regex;
use serde::{Deserialize, Serialize, Serializer};

use crate::domain::location::Location;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub struct RequirementId {
    /// As its spec writes it: `F3`, `R1.2`, `AC4`.
    name: Arc<str>,
    /// Ids restart in every spec, and a change may serve several.
    spec: usize,
}

/// JSON has the name alone, and the cache all of it.
impl Serialize for RequirementId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match serializer.is_human_readable() {
            true => self.name.serialize(serializer),
            false => (&self.name, self.spec).serialize(serializer),
        }
    }
}

impl RequirementId {
    pub fn as_str(&self) -> &str {
        &self.name
    }

    /// The requirement and the criterion of an id that is only a number, such as `2.3`.
    fn numbers(&self) -> Option<(u32, u32)> {
        let (requirement, criterion) = self.name.split_once('.')?;
        Some((requirement.parse().ok()?, criterion.parse().ok()?))
    }
}

impl From<&str> for RequirementId {
    fn from(id: &str) -> Self {
        Self { name: id.into(), spec: 0 }
    }
}

impl fmt::Display for RequirementId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requirement {
    pub id: RequirementId,
    /// Code spans keep their backticks.
    pub text: String,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scenario {
    pub name: String,
    pub steps: Vec<String>,
    /// Without their `@`.
    pub tags: Vec<String>,
    pub requirements: Vec<RequirementId>,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HintKind {
    /// Written before the work: in the requirement or a task list.
    Plan,
    /// Written after it, by the agent: a conformance table.
    Report,
}

/// A file or symbol that the spec's folder names for a requirement.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hint {
    pub requirement: RequirementId,
    pub names: String,
    pub kind: HintKind,
    pub location: Location,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PassageKind {
    Task {
        is_done: bool,
    },
    /// Something that the spec leaves out, defers or forbids.
    NonGoal,
    /// Any other part of its plan, design or proposal.
    Design,
}

/// A task, paragraph, row or code block of the spec's folder that is not a requirement.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    pub kind: PassageKind,
    pub text: String,
    /// The paths and symbols in it.
    pub names: Vec<String>,
    /// Those that it cites or stands under. Empty if it speaks of the change as a whole.
    pub requirements: Vec<RequirementId>,
    pub location: Location,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spec {
    /// One for each spec that was merged into this one.
    pub folders: Vec<String>,
    pub requirements: Vec<Requirement>,
    pub scenarios: Vec<Scenario>,
    pub hints: Vec<Hint>,
    pub passages: Vec<Passage>,
    /// Those of its requirements that it marks as removed or deferred.
    pub withdrawn: Vec<RequirementId>,
}

impl Spec {
    pub fn merge(specs: impl IntoIterator<Item = Self>) -> Self {
        let mut merged = Self::default();
        for (index, mut spec) in specs.into_iter().enumerate() {
            let defined = spec.requirements.iter_mut().map(|requirement| &mut requirement.id);
            let in_scenarios = spec.scenarios.iter_mut().flat_map(|s| &mut s.requirements);
            let in_hints = spec.hints.iter_mut().map(|hint| &mut hint.requirement);
            let in_passages = spec.passages.iter_mut().flat_map(|p| &mut p.requirements);
            let all = defined.chain(in_scenarios).chain(in_hints).chain(in_passages);
            all.chain(&mut spec.withdrawn).for_each(|id| id.spec = index);
            merged.withdrawn.extend(spec.withdrawn);
            merged.folders.extend(spec.folders);
            merged.requirements.extend(spec.requirements);
            merged.scenarios.extend(spec.scenarios);
            merged.hints.extend(spec.hints);
            merged.passages.extend(spec.passages);
        }
        merged
    }

    /// All that it says, and where, for telling whether it has changed.
    pub fn words(&self) -> impl Iterator<Item = String> {
        let ids = |ids: &[RequirementId]| {
            ids.iter().map(RequirementId::as_str).collect::<Vec<_>>().join(" ")
        };
        let requirements =
            self.requirements.iter().map(|one| format!("{} {} {}", one.location, one.id, one.text));
        let scenarios = self.scenarios.iter().map(move |one| {
            format!(
                "{} {} {} {} {}",
                one.location,
                one.name,
                ids(&one.requirements),
                one.tags.join(" "),
                one.steps.join("\n")
            )
        });
        let hints = self.hints.iter().map(|one| format!("{} {}", one.requirement, one.names));
        requirements
            .chain(scenarios)
            .chain(hints)
            .chain(self.passages.iter().map(|one| one.text.clone()))
    }

    pub fn requirement(&self, id: &RequirementId) -> Option<&Requirement> {
        self.requirements.iter().find(|requirement| requirement.id == *id)
    }

    pub fn scenarios_of(&self, id: &RequirementId) -> impl Iterator<Item = &Scenario> {
        self.scenarios.iter().filter(move |scenario| scenario.requirements.contains(id))
    }

    /// The defined ids that `text` names as whole words, in the spec's order. A range such as
    /// `F1–F4` stands for the ids defined between its ends. An id that is only a number counts
    /// only in a list led by a word such as "requirements".
    pub fn mentioned_in(&self, text: &str) -> Vec<RequirementId> {
        let mut mentions: Vec<(usize, usize, usize)> = Vec::new();
        let mut indices = Vec::new();
        let cited = LazyCell::new(|| cited_numbers(text));
        for (index, requirement) in self.requirements.iter().enumerate() {
            if let Some(numbers) = requirement.id.numbers() {
                indices.extend(cited.iter().any(|range| range.contains(&numbers)).then_some(index));
                continue;
            }
            let found = text.match_indices(requirement.id.as_str());
            let spans = found.map(|(start, id)| (start, start + id.len(), index));
            mentions.extend(spans.filter(|&(start, end, _)| stands_alone(text, start, end)));
        }
        mentions.sort_unstable();
        indices.extend(mentions.iter().map(|&(_, _, index)| index));
        for (&(_, end, first), &(start, _, last)) in mentions.iter().zip(mentions.iter().skip(1)) {
            if matches!(text.get(end..start), Some("–" | "-" | ".." | "…")) {
                indices.extend(first..last);
            }
        }
        indices.sort_unstable();
        indices.dedup();
        indices.into_iter().map(|index| self.requirements[index].id.clone()).collect()
    }
}

/// What "Requirements: 1.2, 2.1-2.4 and 3" cites. A whole number stands for all its criteria.
fn cited_numbers(text: &str) -> Vec<RangeInclusive<(u32, u32)>> {
    let lead = regex!(r"(?i)(?:(?:^|[^a-z])req(?:uirement)?s?|要件|需求|요구사항)[\s_*:：.#(-]*");
    let entry = regex!(
        r"^([0-9]+)(?:\.([0-9]+))?(?:\s*(?:[-–〜~]|\.\.|to|through)\s*([0-9]+)(?:\.([0-9]+))?)?"
    );
    let separator = regex!(r"^\s*(?:[(（][^()（）]*[)）])?(?:\s*(?:[,、，/&・]|and))+\s*");
    let mut ranges = Vec::new();
    for found in lead.find_iter(text) {
        let mut rest = &text[found.end()..];
        while let Some(cited) = entry.captures(rest) {
            let number = |group| cited.get(group).and_then(|n| n.as_str().parse::<u32>().ok());
            let Some(first) = number(1) else { break };
            let last = match (number(2), number(3), number(4)) {
                (Some(_), Some(criterion), None) => (first, criterion),
                (_, Some(last), criterion) => (last, criterion.unwrap_or(u32::MAX)),
                (criterion, None, _) => (first, criterion.unwrap_or(u32::MAX)),
            };
            ranges.push((first, number(2).unwrap_or(0))..=last);
            rest = &rest[cited[0].len()..];
            let Some(gap) = separator.find(rest) else { break };
            rest = &rest[gap.end()..];
        }
    }
    ranges
}

/// `F1` is not named by `NF1`, `F10`, `F1.2`, `#F1` or `Shift+F1`.
fn stands_alone(text: &str, start: usize, end: usize) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (before, after) = (&text[..start], &text[end..]);
    let continues_number =
        after.strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    !before.ends_with(|c| is_word(c) || c == '+' || c == '#')
        && !before.ends_with("::")
        && !after.starts_with(is_word)
        && !continues_number
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mentioned(text: &str) -> String {
        let requirement = |id: &str| Requirement {
            id: id.into(),
            text: String::new(),
            location: Location::new("requirements.md", 1),
        };
        let requirements =
            ["F1", "F1.2", "F2", "F4", "F10", "NF1", "1.1", "1.2", "2.1", "2.2", "2.10"]
                .map(requirement)
                .into();
        let ids = Spec { requirements, ..Spec::default() }.mentioned_in(text);
        ids.iter().map(RequirementId::as_str).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn an_id_inside_another_is_not_named() {
        assert_eq!(mentioned("NF1, F10 and F1.2"), "F1.2 F10 NF1");
        assert_eq!(mentioned("noqa: F401, Shift+F10, #F1, KeyCode::F2, F1b"), "");
        assert_eq!(mentioned("Done (F1)."), "F1");
    }

    #[test]
    fn a_bare_number_is_an_id_only_after_a_word_that_says_so() {
        assert_eq!(mentioned("bump to 1.2, see section 2.1, freq 1.1"), "");
        assert_eq!(mentioned("_Requirements: 1.2 (header), 2.2-2.10_ in 1.1"), "1.2 2.2 2.10");
        assert_eq!(mentioned("Req. 1 and 2.1"), "1.1 1.2 2.1");
        assert_eq!(mentioned("要件1.1、2.1を満たす"), "1.1 2.1");
    }

    #[test]
    fn a_range_spans_the_defined_ids_and_a_list_does_not() {
        assert_eq!(mentioned("F1–F4"), "F1 F1.2 F2 F4");
        assert_eq!(mentioned("F2..F10"), "F2 F4 F10");
        assert_eq!(mentioned("F1/F4"), "F1 F4");
    }
}
