//! A finding as Markdown that an agent can act on.

use crate::domain::finding::Finding;

pub fn send_back(finding: &Finding, comment: &str) -> String {
    let Finding { rule, severity, message, location, suggested_fix, .. } = finding;
    let mut parts = vec![
        format!("## {severity} {rule}: {message}"),
        format!("At `{location}`. {}", super::phrases::rule_of(finding)),
    ];
    parts.extend(
        finding
            .evidence
            .iter()
            .map(|evidence| format!("{}:\n\n{}", evidence.label, fenced(&evidence.text))),
    );
    parts.push(format!("Fix: {suggested_fix}"));
    parts.extend((!comment.trim().is_empty()).then(|| format!("Reviewer's comment: {comment}")));
    parts.push("Change nothing else.\n".to_owned());
    parts.join("\n\n")
}

/// The fence is longer than any run of backticks inside, so the text cannot close it.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    #[test]
    fn quoted_text_cannot_leave_its_fence() {
        assert_eq!(super::fenced("a\n```\nb"), "````\na\n```\nb\n````");
    }
}
