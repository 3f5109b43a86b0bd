//! Which requirement, or which request, a change serves.

use fastrand::Rng;

use super::{Draft, Material, Topic};
use crate::domain::{
    quiz::{Exhibit, QuestionKind},
    requirement::Requirement,
    text::one_line,
    trace::{Basis, Trace},
};

/// Without its id, which a comment in the hunk could give away.
pub fn wording(requirement: &Requirement) -> String {
    one_line(&requirement.text.replace('`', ""), 150)
}

/// The hunk's one requirement. A hunk with several, or one that only follows another, would
/// make for an arguable question.
fn sole_trace<'a>(topic: &Topic<'a>) -> Option<&'a Trace> {
    match topic.tracing.traces() {
        [trace] if trace.basis != Basis::Follows => Some(trace),
        _ => None,
    }
}

/// Tracing shows only the best matches, so an option is safely wrong only if it shares far fewer
/// words than the right one.
fn affinity(topic: &Topic, requirement: &Requirement) -> usize {
    topic.affinities.get(&requirement.id).copied().unwrap_or(0)
}

pub fn requirement_of_hunk(material: &Material, topics: &[Topic], _: &mut Rng) -> Vec<Draft> {
    let draft = |topic: &Topic| {
        let (spec, trace) = (material.spec?, sole_trace(topic)?);
        let namesakes = || topics.iter().filter(|other| other.name() == topic.name());
        let right = spec.requirement(&trace.id)?;
        let others = spec.requirements.iter().filter(|other| {
            affinity(topic, other) * 2 <= affinity(topic, right)
                && !namesakes().any(|t| t.tracing.serves(&other.id))
        });
        Some(Draft {
            kind: QuestionKind::Why,
            prompt: format!("Which requirement does the change to {} serve?", topic.name()),
            right: wording(right),
            wrong: others.map(wording).collect(),
            explanation: format!(
                "It traces to {} ({}): {}.",
                trace.id,
                trace.basis.name(),
                trace.reason
            ),
            location: topic.location(),
            hunk: Some(topic.hunk.id),
            exhibit: Exhibit::Hunk,
        })
    };
    topics.iter().filter_map(draft).collect()
}

pub fn hunk_of_requirement(material: &Material, topics: &[Topic], _: &mut Rng) -> Vec<Draft> {
    let draft = |topic: &Topic| {
        let trace = topic.tracing.traces().iter().find(|trace| trace.basis != Basis::Follows)?;
        let requirement = material.spec?.requirement(&trace.id)?;
        let serving: Vec<_> = topics
            .iter()
            .filter(|other| {
                other.tracing.serves(&trace.id)
                    || affinity(other, requirement) * 2 > affinity(topic, requirement)
            })
            .map(Topic::name)
            .collect();
        // A requirement that names the file answers its own question.
        (!requirement.text.contains(topic.file.path.file_name())).then_some(())?;
        Some(Draft {
            kind: QuestionKind::Why,
            prompt: format!("Which change carries out {}: “{}”", trace.id, wording(requirement)),
            right: topic.name(),
            wrong: topics.iter().map(Topic::name).filter(|name| !serving.contains(name)).collect(),
            explanation: format!(
                "That hunk traces to {} ({}): {}.",
                trace.id,
                trace.basis.name(),
                trace.reason
            ),
            location: topic.location(),
            hunk: Some(topic.hunk.id),
            exhibit: Exhibit::Files,
        })
    };
    topics.iter().filter_map(draft).collect()
}

pub fn request_of_hunk(material: &Material, topics: &[Topic], _: &mut Rng) -> Vec<Draft> {
    let request =
        |topic: &Topic| Some(one_line(material.authors.get(&topic.hunk.id)?.prompt.as_ref()?, 150));
    let draft = |topic: &Topic| {
        let elsewhere = topics.iter().filter(|other| other.file.path != topic.file.path);
        let here: Vec<_> =
            topics.iter().filter(|t| t.file.path == topic.file.path).filter_map(request).collect();
        Some(Draft {
            kind: QuestionKind::Why,
            prompt: format!(
                "Which request was the agent answering when it changed {}?",
                topic.name()
            ),
            right: request(topic)?,
            wrong: elsewhere.filter_map(request).filter(|other| !here.contains(other)).collect(),
            explanation: "That was the latest prompt when the edit was made.".to_owned(),
            location: topic.location(),
            hunk: Some(topic.hunk.id),
            exhibit: Exhibit::Hunk,
        })
    };
    topics.iter().filter_map(draft).collect()
}
