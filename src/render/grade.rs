//! A grade as lines of plain text.

use crate::domain::{finding::Finding, grade::Grade};

/// The verdict line, each open finding with the rule that it cites, and what was not read.
pub fn lines(grade: &Grade) -> Vec<String> {
    let mut lines = vec![grade.line()];
    for finding in grade.findings.iter().filter(|finding| finding.is_open()) {
        let Finding { id, severity, location, message, suggested_fix, .. } = finding;
        lines.push(format!("  {severity}  {id}  {location}  {message}"));
        if finding.blocks() {
            for evidence in &finding.evidence {
                lines.push(format!("    {}:", evidence.label));
                lines.extend(evidence.text.lines().map(|line| format!("      {line}")));
            }
            lines.push(format!("    Rule: {}", finding.citation().unwrap_or_default()));
            lines.push(format!("    Fix: {suggested_fix}"));
        }
    }
    let not_read = grade.grading.not_read.iter();
    lines.extend(not_read.map(|input| format!("  Not graded: {}: {}", input.what, input.why)));
    lines
}
