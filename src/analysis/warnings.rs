//! A harness's honesty warnings, as findings.

use jiff::Timestamp;

use crate::domain::{
    findings::{
        finding::{Evidence, Finding, Source},
        rule::Rule,
    },
    harness::warning::HarnessWarning,
    location::Location,
    text::one_line,
};

/// `seen` is when the warning was first read, and stands in if it has no time of its own.
pub fn finding(log: &str, warning: &HarnessWarning, seen: Timestamp) -> Finding {
    let location = Location::new(log, warning.line);
    let quote =
        |label, text: &Option<String>| Some(Evidence::new(label, location.clone(), text.clone()?));
    let evidence = [
        quote("Task", &warning.task),
        quote("Check-in", &warning.checkin),
        quote("Warning", &Some(warning.text.clone())),
    ];
    let fix = warning.suggestion.as_deref().unwrap_or("Compare the check-in with what really ran.");
    let message = one_line(&warning.text, 200);
    Finding {
        source: Source::Harness,
        time: Some(warning.time.unwrap_or(seen)),
        evidence: evidence.into_iter().flatten().collect(),
        ..Finding::new(Rule::HarnessWarning, location, warning.identity(), message, fix)
    }
}
