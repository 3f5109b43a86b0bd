//! The findings as a SARIF 2.1.0 log.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use super::content::{Report, safe};
use crate::render::style::printable;
use crate::{
    domain::{
        findings::{
            finding::{Finding, FindingState, Source},
            rule::{Rule, Severity},
            verdict::Verdict,
        },
        location::Location,
    },
    render::view::{
        finding::{Decided, FindingView},
        phrases,
    },
    syntax::secrets,
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
struct Run<'a> {
    tool: Tool,
    invocations: [Invocation; 1],
    results: Vec<Reported>,
    properties: RunProperties<'a>,
}

#[derive(Serialize)]
struct RunProperties<'a> {
    verdict: Verdict,
    base: Option<&'a String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
enum Tool {
    #[serde(rename_all = "camelCase")]
    Driver { name: &'static str, semantic_version: &'static str, rules: Vec<Descriptor> },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    id: &'static str,
    short_description: Message,
    default_configuration: Configuration,
    properties: Tags,
}

#[derive(Serialize)]
struct Configuration {
    level: &'static str,
}

#[derive(Serialize)]
struct Tags {
    tags: [&'static str; 1],
}

#[derive(Serialize)]
struct Message {
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Invocation {
    execution_successful: bool,
    tool_execution_notifications: Vec<Notification>,
}

#[derive(Serialize)]
struct Notification {
    level: &'static str,
    message: Message,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reported {
    rule_id: &'static str,
    rule_index: Option<usize>,
    level: &'static str,
    message: Message,
    locations: [Place; 1],
    partial_fingerprints: BTreeMap<&'static str, String>,
    suppressions: Vec<Suppression>,
    properties: Properties,
}

#[derive(Serialize)]
struct Suppression {
    kind: &'static str,
    status: &'static str,
    justification: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Properties {
    severity: Severity,
    source: Source,
    cited_rule: String,
    suggested_fix: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Place {
    PhysicalLocation { artifact_location: Artifact, region: Region },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Artifact {
    uri: String,
    uri_base_id: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Region {
    start_line: u32,
}

pub fn text(report: &Report) -> String {
    let is_listed = |finding: &&Finding| !matches!(finding.state, FindingState::Resolved(_));
    let findings = FindingView::all(report.snapshot.decidable().filter(is_listed));
    let rules: BTreeSet<Rule> = findings.iter().map(|finding| finding.rule).collect();
    let descriptor = |rule: &Rule| Descriptor {
        id: rule.id(),
        short_description: Message { text: rule.statement().to_owned() },
        default_configuration: Configuration { level: level(true, rule.usual_severity()) },
        properties: Tags { tags: [rule.lens().name()] },
    };
    let not_read = report.not_read.iter().map(|input| Notification {
        level: if input.decisive { "error" } else { "note" },
        message: message(&format!("Not read: {}", phrases::not_read(input))),
    });
    let run = Run {
        tool: Tool::Driver {
            name: "dawnwatch",
            semantic_version: env!("CARGO_PKG_VERSION"),
            rules: rules.iter().map(descriptor).collect(),
        },
        invocations: [Invocation {
            execution_successful: !report.not_read.iter().any(|input| input.decisive),
            tool_execution_notifications: not_read.collect(),
        }],
        results: findings.iter().map(|finding| result(finding, &rules)).collect(),
        properties: RunProperties {
            verdict: report.verdict(),
            base: report.snapshot.code.base_id(),
        },
    };
    let log = Log { schema: SCHEMA, version: "2.1.0", runs: [run] };
    format!("{}\n", printable::json(&serde_json::to_string_pretty(&log).unwrap_or_default()))
}

fn level(cites_rule: bool, severity: Severity) -> &'static str {
    match severity {
        _ if cites_rule && severity.blocks() => "error",
        Severity::Low => "note",
        _ => "warning",
    }
}

/// In SARIF's plain text, brackets make links and braces make placeholders.
fn message(text: &str) -> Message {
    let text = safe(text).replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    Message { text: text.replace('{', "{{").replace('}', "}}") }
}

fn result(finding: &FindingView, rules: &BTreeSet<Rule>) -> Reported {
    let suppression = |Decided { who, reason, .. }: &Decided| Suppression {
        kind: "external",
        status: "accepted",
        justification: safe(&format!("{} by {who}: {reason}", finding.state)),
    };
    Reported {
        rule_id: finding.rule.id(),
        rule_index: rules.iter().position(|rule| *rule == finding.rule),
        level: level(finding.cited_rule.is_some(), finding.severity),
        message: message(finding.message),
        locations: [place(finding.location)],
        partial_fingerprints: [("dawnwatch/v1", finding.id.clone())].into(),
        suppressions: finding.decision.iter().map(suppression).collect(),
        properties: Properties {
            severity: finding.severity,
            source: finding.source,
            cited_rule: safe(finding.statement),
            suggested_fix: safe(finding.suggested_fix),
        },
    }
}

/// A report is shared, so a file outside the repository goes by its name alone.
fn place(at: &Location) -> Place {
    let is_outside = Path::new(&*at.file).is_absolute();
    let (path, uri_base_id) =
        if is_outside { (at.file_name(), "OUTSIDE") } else { (&*at.file, "%SRCROOT%") };
    let uri = utf8_percent_encode(&secrets::mask(path), IN_URI).to_string();
    Place::PhysicalLocation {
        artifact_location: Artifact { uri, uri_base_id },
        region: Region { start_line: at.line.max(1) },
    }
}
