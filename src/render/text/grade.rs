//! A grade as lines of plain text.

use crate::{
    domain::reviews::grade::{Grade, JudgedHunk, Opinion},
    render::view::{finding::FindingView, phrases},
};

/// The verdict line, each open finding with the rule that it cites, what rests on the judge's
/// word, and what was not read.
pub fn lines(grade: &Grade) -> Vec<String> {
    let mut lines = vec![grade.line()];
    for finding in grade.findings.iter().filter(|finding| finding.is_open()) {
        let mut shown = FindingView::of(finding);
        // The heading does not name the rule, so its note does.
        let citation = shown.cited_rule.take().unwrap_or_default();
        shown.statement = &citation;
        let FindingView { id, severity, location, message, .. } = &shown;
        lines.push(format!("  {severity}  {id}  {location}  {message}"));
        if finding.blocks() {
            for evidence in shown.evidence {
                lines.push(format!("    {}:", evidence.label));
                lines.extend(evidence.text.lines().map(|line| format!("      {line}")));
            }
            let notes = shown.notes();
            lines.extend(notes.iter().map(|note| format!("    {}: {}", note.label, note.text)));
        }
    }
    for proof in &grade.grading.proofs {
        if let Some(Opinion { location, reason }) = &proof.judged {
            let what = proof.scenario.as_ref().map_or_else(
                || grade.grading.target.clone(),
                |name| format!("scenario \"{name}\""),
            );
            lines.push(format!("  Judged: {what} holds at {location}, {reason}"));
        }
    }
    for JudgedHunk { requirement, opinion: Opinion { location, reason } } in
        &grade.grading.judged_hunks
    {
        lines.push(format!("  Judged: {location} serves {requirement}, {reason}"));
    }
    let not_read = grade.grading.not_read.iter();
    lines.extend(not_read.map(|input| format!("  Not graded: {}", phrases::not_read(input))));
    lines
}
