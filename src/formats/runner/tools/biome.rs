//! Biome, which gives each diagnostic a ruled heading and marks its severity with a symbol.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Lint, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        place,
        scan::{groups, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["biome check", "biome lint", "biome ci"],
    flags: &[
        (Part, "--changed --staged"),
        (NamedPart, "--only"),
        (Value, "--config-path --reporter --diagnostic-level --max-diagnostics --skip"),
    ],
    reader: Some(read),
    failure_lines: &["Found {#} error.", "Found {#} errors."],
    ..Tool::new("biome", Lint, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let checked = regex!(r"^Checked (\d+) files? in [\d.]+\S*s\. (?:No fixes|Fixed \d+ file)");
    for (index, line) in lines.iter().enumerate() {
        if let Some(summary) = groups(checked, line) {
            let files = number(&summary[1]);
            report.saw_files(files);
            if files > 0 {
                let next = lines.get(index + 1).unwrap_or(&"");
                report.saw(!regex!(r"^Found [1-9]\d* errors?\.$").is_match(next));
            }
        } else if line.ends_with('━') {
            let body = lines.get(index + 2).unwrap_or(&"");
            if regex!(r"^  [×✖] Some (?:errors|warnings) were emitted while ").is_match(body) {
                report.saw(false);
            } else if let Some(diagnostic) = diagnostic(line, body) {
                report.saw_diagnostic(diagnostic);
            }
        }
    }
    report
}

fn diagnostic(heading: &str, body: &str) -> Option<Diagnostic> {
    let category = regex!(
        r"^(\S+) ((?:lint|assist|suppressions)/\S+|format|parse|organizeImports) [ A-Z]*━+$"
    );
    let heading = groups(category, heading)?;
    let body = groups(regex!(r"^  ([×✖!⚠]) (.+)$"), body)?;
    Some(Diagnostic {
        // A complaint about formatting is about the whole file.
        location: Some(place::parse(&heading[1]).or_else(|| place::at(&heading[1], "1"))?),
        code: Some(heading[2].to_owned()),
        message: body[2].to_owned(),
        is_error: matches!(&body[1], "×" | "✖"),
    })
}
