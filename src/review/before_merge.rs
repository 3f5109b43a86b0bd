//! What only the gate asks for.

use super::{code::Code, snapshot::History};
use crate::domain::{
    finding::{Evidence, Finding},
    requirement::Requirement,
    rule::Rule,
    text::one_line,
};

/// With config and decisions applied.
pub fn findings(code: &Code, history: &History) -> Vec<Finding> {
    let requirements = code.spec().into_iter().flat_map(|spec| {
        spec.requirements.iter().filter(|defined| !spec.withdrawn.contains(&defined.id))
    });
    let missing = requirements.filter(|wanted| code.tracings.hunks_serving(&wanted.id) == 0);
    let mut findings: Vec<_> =
        missing.map(unbuilt).filter_map(|found| code.config.weigh(found)).collect();
    findings.iter_mut().for_each(|finding| history.decisions.apply_to(finding));
    findings
}

fn unbuilt(Requirement { id, text, location }: &Requirement) -> Finding {
    let finding = Finding::new(
        Rule::RequirementUnbuilt,
        location.clone(),
        format!("{id}\n{text}"),
        format!("No hunk traces to {id}: {}", one_line(text, 80)),
        "Build it, attach the hunk that already does, or override this with the reason why it can wait.",
    );
    Finding { evidence: vec![Evidence::new("Requirement", location.clone(), text)], ..finding }
}
