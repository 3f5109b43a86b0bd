//! The findings as a SARIF 2.1.0 log.

use std::{collections::BTreeSet, path::Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, safe};
use crate::{
    domain::{
        finding::{Finding, FindingState},
        location::Location,
        rule::{Rule, Severity},
    },
    render::phrases,
    syntax::secrets,
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(report: &Report) -> Value {
    let standing = report
        .snapshot
        .decidable()
        .filter(|finding| !matches!(finding.state, FindingState::Resolved(_)));
    let rules: Vec<Rule> =
        standing.clone().map(|finding| finding.rule).collect::<BTreeSet<_>>().into_iter().collect();
    let rule = |rule: &Rule| {
        json!({
            "id": rule.id(),
            "shortDescription": { "text": rule.statement() },
            "defaultConfiguration": { "level": level(rule.usual_severity().blocks(), rule.usual_severity()) },
            "properties": { "tags": [rule.lens().name()] },
        })
    };
    let unread = report.not_read.iter().map(|input| {
        json!({ "level": if input.decisive { "error" } else { "note" }, "message": message(&format!("Not read: {}: {}", input.what, input.why)) })
    });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "dawnwatch", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(rule).collect::<Value>() } },
            "invocations": [{
                "executionSuccessful": !report.not_read.iter().any(|input| input.decisive),
                "toolExecutionNotifications": unread.collect::<Value>(),
            }],
            "results": standing.map(|finding| result(finding, &rules)).collect::<Value>(),
            "properties": { "verdict": report.verdict(), "base": report.snapshot.code.base_id() },
        }],
    })
}

fn level(blocks: bool, severity: Severity) -> &'static str {
    match severity {
        _ if blocks => "error",
        Severity::Low => "note",
        _ => "warning",
    }
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let text = safe(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

fn result(finding: &Finding, rules: &[Rule]) -> Value {
    let suppressions = match &finding.state {
        FindingState::Decided(decision) => {
            let why = format!(
                "{} by {}: {}",
                finding.state.name(),
                decision.who,
                decision.reason.as_str()
            );
            json!([{ "kind": "external", "status": "accepted", "justification": safe(&why) }])
        }
        _ => json!([]),
    };
    json!({
        "ruleId": finding.rule.id(),
        "ruleIndex": rules.iter().position(|rule| *rule == finding.rule),
        "level": level(finding.severity.blocks() && finding.statement().is_some(), finding.severity),
        "message": message(&finding.message),
        "locations": [location(&finding.location)],
        "partialFingerprints": { "dawnwatch/v1": finding.id.to_string() },
        "suppressions": suppressions,
        "properties": { "severity": finding.severity, "source": finding.source, "citedRule": safe(phrases::rule_of(finding)), "suggestedFix": safe(&finding.suggested_fix) },
    })
}

/// A report travels, so a file outside the repository goes by its name alone.
fn location(at: &Location) -> Value {
    let uri = |path: &str| utf8_percent_encode(&secrets::mask(path), IN_URI).to_string();
    let artifact = match Path::new(&*at.file).is_absolute() {
        true => json!({ "uri": uri(at.file_name()), "uriBaseId": "OUTSIDE" }),
        false => json!({ "uri": uri(&at.file), "uriBaseId": "%SRCROOT%" }),
    };
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": at.line.max(1) } } })
}
