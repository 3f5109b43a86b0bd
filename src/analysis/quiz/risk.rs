//! What would ship that nobody asked for, and what was asked for and would not ship.

use fastrand::Rng;

use super::{Draft, Material, Topic, why::wording};
use crate::domain::{
    quiz::{Exhibit, QuestionKind},
    requirement::Requirement,
    trace::Tracing,
};

pub fn untraced_change(_: &Material, topics: &[Topic], _: &mut Rng) -> Vec<Draft> {
    let (untraced, traced): (Vec<&Topic>, Vec<_>) =
        topics.iter().partition(|t| *t.tracing == Tracing::Untraced);
    let unasked: Vec<String> = untraced.iter().map(|topic| topic.name()).collect();
    let asked: Vec<String> = traced.iter().map(|topic| topic.name()).collect();
    let draft = |topic: &&Topic| Draft {
        kind: QuestionKind::Risk,
        prompt: "Which of these changes would ship although no requirement accounts for it?"
            .to_owned(),
        right: topic.name(),
        wrong: asked.iter().filter(|name| !unasked.contains(name)).cloned().collect(),
        explanation:
            "That hunk traces to nothing in the spec. Each of the others has a requirement."
                .to_owned(),
        location: topic.location(),
        hunk: Some(topic.hunk.id),
        exhibit: Exhibit::Files,
    };
    untraced.iter().filter(|topic| !asked.contains(&topic.name())).map(draft).collect()
}

pub fn unbuilt_requirement(material: &Material, _: &[Topic], _: &mut Rng) -> Vec<Draft> {
    let requirements = material.spec.iter().flat_map(|spec| &spec.requirements);
    let (built, unbuilt): (Vec<&Requirement>, Vec<_>) =
        requirements.partition(|requirement| material.tracings.hunks_serving(&requirement.id) > 0);
    let draft = |requirement: &Requirement| Draft {
        kind: QuestionKind::Risk,
        prompt: "If this merged now, which requirement would have no hunk behind it?".to_owned(),
        right: wording(requirement),
        wrong: built.iter().copied().map(wording).collect(),
        explanation: format!(
            "No hunk traces to {}. Each of the others has at least one.",
            requirement.id
        ),
        location: requirement.location.clone(),
        hunk: None,
        exhibit: Exhibit::Files,
    };
    unbuilt.into_iter().map(draft).collect()
}
