//! What easyharness leaves of its evaluations: the evaluator's JSON, and commit subjects.

use regex::regex;
use serde_json::{Deserializer, Value};

use super::stated::StatedVerdict;
use crate::domain::text::one_line;

/// Each `{` is tried as the start of a reply, so a flood of them must end somewhere.
const MOST_ATTEMPTS: usize = 200;

/// Each evaluator's reply in `text`, which may be bare, fenced or amid prose.
pub fn replies(text: &str) -> Vec<StatedVerdict> {
    if !text.contains("\"verdict\"") {
        return Vec::new();
    }
    let (mut found, mut read_to) = (Vec::new(), 0);
    for start in regex!(r#"\{\s*""#).find_iter(text).map(|brace| brace.start()).take(MOST_ATTEMPTS)
    {
        let mut values = Deserializer::from_str(&text[start..]).into_iter::<Value>();
        if start >= read_to
            && let Some(Ok(value)) = values.next()
        {
            read_to = start + values.byte_offset();
            found.extend(reply(&value, text[..start].matches('\n').count() as u32 + 1));
        }
    }
    found
}

fn reply(value: &Value, line: u32) -> Option<StatedVerdict> {
    let verdict = value["verdict"].as_str()?.trim().to_uppercase();
    let is_evaluation = value.get("layer_results").or(value.get("blocking_issues")).is_some();
    if !is_evaluation || !matches!(verdict.as_str(), "PASS" | "FAIL" | "UNDECIDED") {
        return None;
    }
    let issues = value["blocking_issues"].as_array().into_iter().flatten().map(words);
    let issues = issues.collect::<Vec<_>>().join("; ");
    let mut details = Vec::from_iter(value["feedback"].as_str().map(|text| one_line(text, 600)));
    for results in value["layer_results"].as_object().into_iter().flatten() {
        flatten(results, &mut details);
    }
    let text = format!("evaluator {verdict}{}{issues}", if issues.is_empty() { "" } else { ": " });
    Some(StatedVerdict { line, text: one_line(&text, 200), passes: verdict == "PASS", details })
}

/// One line for each thing that has a status or a score.
fn flatten((name, value): (&String, &Value), lines: &mut Vec<String>) {
    let Some(fields) = value.as_object() else {
        return lines.push(one_line(&format!("{name}: {}", words(value)), 300));
    };
    if let Some(status) = fields.get("status") {
        let why =
            ["count", "reason", "evidence", "findings"].iter().filter_map(|key| fields.get(*key));
        let parts: Vec<_> =
            [status].into_iter().chain(why).map(words).filter(|part| !part.is_empty()).collect();
        lines.push(one_line(&format!("{name}: {}", parts.join(", ")), 300));
    }
    let is_result =
        |(_, inner): &(&String, &Value)| inner.is_object() || !fields.contains_key("status");
    fields.iter().filter(is_result).for_each(|inner| flatten(inner, lines));
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join("; "),
        other => other.to_string(),
    }
}

/// `task-2: CSV writer — PASS`, or `— attempt 1 checkpoint` after an evaluation that failed.
pub fn commit_subject(message: &str) -> Option<StatedVerdict> {
    let subject = message.lines().next()?.trim();
    let form = regex!(r"(?i)^task[- ]?\d+:.*\s[—–-]+\s*(?:(pass)|attempt \d+ checkpoint)\W*$");
    let passes = form.captures(subject)?.get(1).is_some();
    let text = one_line(subject, 200) + if passes { "" } else { " (its evaluation failed)" };
    Some(StatedVerdict { line: 1, text, passes, details: Vec::new() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fenced_reply_is_read_by_its_structure() {
        let text = "No PASS yet {\"a\": 1}.\n```json\n{\"verdict\":\"FAIL\",\"feedback\":\"Quote it.\",\
            \"blocking_issues\":[\"AC-2.2 unmet\"],\"layer_results\":{\
            \"automated_checks\":{\"tests\":{\"status\":\"passed\",\"count\":9}},\
            \"contract_compliance\":{\"AC-2.2\":{\"status\":\"FAIL\",\"reason\":\"no quoting\"}},\
            \"quality_scores\":{\"functionality\":6}}}\n```";
        let [stated] = &replies(text)[..] else { unreachable!() };
        assert_eq!(
            (stated.line, &*stated.text, stated.passes),
            (3, "evaluator FAIL: AC-2.2 unmet", false)
        );
        assert_eq!(
            stated.details,
            ["Quote it.", "tests: passed, 9", "AC-2.2: FAIL, no quoting", "functionality: 6"]
        );
        assert_eq!(
            replies(r#"{"verdict": "PASS"} {"verdict": "PASS | FAIL", "blocking_issues": []}"#),
            []
        );
    }

    #[test]
    fn an_attempt_is_a_failure_and_bookkeeping_is_nothing() {
        let passes = |subject| commit_subject(subject).map(|stated| stated.passes);
        assert_eq!(passes("task-2: CSV writer — PASS\n\nbody"), Some(true));
        assert_eq!(passes("task-2: PASS the rows - attempt 1 checkpoint"), Some(false));
        assert_eq!(passes("plan: mark task 2 — PASS"), None);
    }
}
