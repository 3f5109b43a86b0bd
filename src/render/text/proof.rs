//! A proof, as text.

use super::{
    finding,
    layout::{section, table},
};
use crate::{
    domain::{
        checks::proof::{ExperimentResult, PartResult, Proof},
        findings::{finding::Finding, rule::Rule, verdict::Verdict},
    },
    render::{
        clock::Clock,
        view::{phrases, proof},
    },
};

pub fn experiment_row(result: &ExperimentResult) -> [String; 3] {
    [result.name.title().to_owned(), phrases::phase(result.status).text, result.details.clone()]
}

pub fn part_row(part: &PartResult) -> [String; 3] {
    [proof::mark(part.state).text, part.title(), proof::state(part).text]
}

/// `findings` are the review's, of which it lists its own. `verdict` is also on the checks
/// that ran with it.
pub fn lines(shown: &Proof, findings: &[Finding], verdict: Verdict, clock: &Clock) -> Vec<String> {
    // The list of parts says which of them no test holds.
    let others = shown.own(findings).filter(|found| found.rule != Rule::PartUntested);
    let last =
        format!("{verdict}  Proof: {} ({})", proof::headline(shown).text, proof::cost(shown));
    let parts = shown.parts.iter().filter(|_| shown.is_controlled());
    [
        section("Proof", table(shown.experiments.iter().map(experiment_row))),
        section("Parts", table(parts.map(part_row))),
        section("Not tried", &shown.not_tried),
        finding::rows(others, clock),
        vec![String::new(), last],
    ]
    .concat()
}
