//! Oxlint.

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Lint, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        place,
        scan::{count, fits, holes, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["oxlint"],
    flags: &[
        (Idle, "--init --rules --print-config"),
        (Value, "-c --config -D -W -A -f --format --tsconfig --ignore-pattern"),
    ],
    reader: Some(read),
    ..Tool::new("oxlint", Lint, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for (index, line) in lines.iter().enumerate() {
        if let Some([files]) =
            holes(line, "Finished in {#}ms on {} file{} with {#} rules using {#} threads.")
        {
            report.saw_files(number(files));
        } else if fits(line, "Found {#} warning{} and {#} error{}.") {
            report.saw(count(line, &["error", "errors"]) == 0);
        } else if let Some(found) = diagnostic(line, lines.get(index + 1).unwrap_or(&"")) {
            report.saw_diagnostic(found);
        }
    }
    report
}

fn diagnostic(line: &str, next: &str) -> Option<Diagnostic> {
    let [mark, rule, message] = holes(line, "  {} {}: {}")?;
    let [frame, at] = holes(next.trim_start(), "{}[{}]").filter(|_| rule.ends_with(')'))?;
    let location = place::parse(at).filter(|_| matches!(frame, ",-" | "╭─"))?;
    Some(Diagnostic::new(location, Some(rule), message, matches!(mark, "x" | "×")))
}
