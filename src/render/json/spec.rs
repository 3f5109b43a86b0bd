//! What was read from a spec.

use serde::Serialize;

use crate::{
    domain::{
        location::Location,
        not_read::NotRead,
        spec::requirement::{Hint, HintKind, Passage, Requirement, RequirementId, Scenario, Spec},
    },
    render::text::spec::{non_goals, tasks},
};

#[derive(Serialize)]
struct SpecJson<'a> {
    specs: &'a [String],
    requirements: &'a [Requirement],
    scenarios: &'a [Scenario],
    tasks: Vec<PassageJson<'a>>,
    hints: Vec<HintJson<'a>>,
    non_goals: Vec<PassageJson<'a>>,
    not_read: &'a [NotRead],
}

#[derive(Serialize)]
struct PassageJson<'a> {
    text: &'a str,
    names: &'a [String],
    requirements: &'a [RequirementId],
    #[serde(flatten)]
    location: &'a Location,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<bool>,
}

#[derive(Serialize)]
struct HintJson<'a> {
    requirement: &'a RequirementId,
    names: &'a str,
    kind: &'static str,
    #[serde(flatten)]
    location: &'a Location,
}

pub fn spec<'a>(spec: &'a Spec, not_read: &'a [NotRead]) -> impl Serialize {
    SpecJson {
        specs: &spec.folders,
        requirements: &spec.requirements,
        scenarios: &spec.scenarios,
        tasks: tasks(spec).map(|(task, is_done)| passage(task, Some(is_done))).collect(),
        hints: spec.hints.iter().map(hint).collect(),
        non_goals: non_goals(spec).map(|one| passage(one, None)).collect(),
        not_read,
    }
}

fn passage(passage: &Passage, done: Option<bool>) -> PassageJson<'_> {
    let Passage { text, names, requirements, location, .. } = passage;
    PassageJson { text, names, requirements, location, done }
}

fn hint(Hint { requirement, names, kind, location }: &Hint) -> HintJson<'_> {
    let kind = match kind {
        HintKind::Plan => "plan",
        HintKind::Report => "report",
    };
    HintJson { requirement, names, kind, location }
}
