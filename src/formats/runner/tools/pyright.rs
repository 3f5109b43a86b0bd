//! Pyright and basedpyright.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Types, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["pyright", "basedpyright"],
    flags: &[(Project, "-p --project"), (Value, "--pythonversion --pythonpath --level --venvpath")],
    reader: Some(read),
    ..Tool::new("pyright", Types, Python)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let summary = regex!(r"^(\d+) errors?, \d+ warnings?, \d+ (?:informations?|notes?)$");
    for (index, line) in lines.iter().enumerate() {
        if let Some(summary) = groups(summary, line) {
            report.saw(&summary[1] == "0");
        } else if let Some(diagnostic) = diagnostic(line, &lines[index + 1..]) {
            report.saw_diagnostic(diagnostic);
        }
    }
    report
}

fn diagnostic(line: &str, following: &[&str]) -> Option<Diagnostic> {
    let heading = regex!(r"^  (.+\.pyi?:\d+:\d+) - (error|warning): (.+?)(?: \(report\w+\))?$");
    let parts = groups(heading, line)?;
    // The rule comes after the explanation, which is indented in part with no-break spaces.
    let explanation =
        following.iter().take_while(|line| line.starts_with("   ") || line.starts_with("  \u{a0}"));
    let rule = groups(regex!(r" \((report\w+)\)$"), explanation.last().unwrap_or(&line));
    Some(Diagnostic {
        location: Some(place::parse(&parts[1])?),
        code: rule.map(|rule| rule[1].to_owned()),
        message: parts[3].to_owned(),
        is_error: &parts[2] == "error",
    })
}
