//! ESLint's default format, which lists problems under the name of their file.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Lint, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["eslint", "next lint"],
    flags: &[
        (Idle, "--init --print-config --inspect-config"),
        (Value, "-c --config -f --format -o --ext --rule --ignore-pattern --cache-location"),
    ],
    reader: Some(read),
    failure_lines: &["Oops! Something went wrong! :("],
    ..Tool::new("eslint", Lint, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let problem = regex!(r"^ +(\d+):\d+ +(error|warning) {2,}(.+?)(?: {2,}([\w@/-]+))?$");
    // Other linters copy the layout, but not the absolute paths or the summary.
    let summary = regex!(r"^✖ \d+ problems? \((\d+) errors?, \d+ warnings?\)$");
    let has_summary = lines.iter().any(|line| line.starts_with('✖') && summary.is_match(line));
    let mut file = "";
    for line in lines {
        if (has_summary || !file.is_empty())
            && let Some(parts) = groups(problem, line)
        {
            report.saw_diagnostic(Diagnostic {
                location: place::at(file, &parts[1]),
                code: parts.get(4).map(|rule| rule.as_str().to_owned()),
                message: parts[3].to_owned(),
                is_error: &parts[2] == "error",
            });
        } else if let Some(summary) = groups(summary, line) {
            report.saw(&summary[1] == "0");
        } else if line.starts_with("ESLint found too many warnings") {
            report.saw(false);
        } else if !line.starts_with(' ') {
            let is_absolute = line.starts_with('/') || line.get(1..3) == Some(":\\");
            file = if is_absolute { line } else { "" };
        }
    }
    report
}
