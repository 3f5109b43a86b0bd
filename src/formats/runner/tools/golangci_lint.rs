//! golangci-lint, which ends each issue with the name of its linter.

use regex::regex;

use super::go::{self, Source};
use crate::{
    domain::{
        checks::report::{Subject::Lint, ToolReport},
        path::Ecosystem::Go,
    },
    formats::runner::tool::{Role::*, Tool},
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["golangci-lint run"],
        flags: &[
            (Part, "-n --new"),
            (NamedPart, "--new-from-rev --enable-only"),
            (Value, "-c --config -E --enable -D --disable --timeout --build-tags --out-format"),
        ],
        reader: Some(read),
        failure_lines: &["{#} issues:", "* {}: {#}"],
        ..Tool::new("golangci-lint", Lint, Go)
    },
    Tool {
        commands: &["staticcheck"],
        flags: &[(Value, "-checks -tags -f")],
        ..Tool::new("staticcheck", Lint, Go)
    },
];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    // A log line can look like an issue that has no column, so something else must show the tool.
    let mut found_issues = false;
    for (index, line) in lines.iter().enumerate() {
        if *line == "0 issues." {
            report.saw(true);
        } else if line.ends_with(" issues:") {
            let next = lines.get(index + 1).unwrap_or(&"");
            found_issues |=
                regex!(r"^\d+ issues:$").is_match(line) && regex!(r"^\* \w+: \d+$").is_match(next);
        } else if line.ends_with(')') {
            found_issues |= regex!(r"^[^\s:]+\.go:\d+:\d+: \S.* \([a-z][a-z0-9_]+\)$")
                .is_match(line)
                && lines.get(index + 2).is_some_and(|marker| marker.trim() == "^");
        }
    }
    if found_issues {
        report.saw(false);
        report.diagnostics = go::diagnostics(lines, Source::Linter);
    }
    report
}
