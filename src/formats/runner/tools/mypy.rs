//! mypy.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Types, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        place,
        scan::{groups, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["mypy", "dmypy run"],
    flags: &[
        (Package, "-p --package -m --module"),
        (Value, "--config-file --python-version --exclude --cache-dir --follow-imports --platform"),
    ],
    reader: Some(read),
    ..Tool::new("mypy", Types, Python)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let summary = regex!(
        r"^(?:Success: no issues found in|Found \d+ errors? in \d+ files? \(checked) (\d+) source file"
    );
    for line in lines {
        if let Some(summary) = groups(summary, line) {
            report.saw(line.starts_with("Success"));
            report.saw_files(number(&summary[1]));
        } else if line.starts_with("Found ")
            && line.ends_with("(errors prevented further checking)")
        {
            report.saw(false);
        } else if line.starts_with("There are no .py[i] files in ") {
            report.saw_files(0);
        } else if let Some(diagnostic) = diagnostic(line) {
            report.saw_diagnostic(diagnostic);
        }
    }
    report
}

fn diagnostic(line: &str) -> Option<Diagnostic> {
    let error = regex!(r"^(.+?\.pyi?):(\d+)(?::\d+)*: error: (.+?)(?:  \[([a-z-]+)\])?$");
    let parts = groups(error, line)?;
    Some(Diagnostic {
        location: Some(place::at(&parts[1], &parts[2])?),
        code: parts.get(4).map(|code| code.as_str().to_owned()),
        message: parts[3].to_owned(),
        is_error: true,
    })
}
