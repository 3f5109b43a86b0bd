//! Ruff, in its full and concise formats. The concise one is also Flake8's.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Diagnostic, Subject::Lint, ToolReport},
        path::Ecosystem::Python,
    },
    formats::runner::{
        place,
        scan::groups,
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["ruff check", "flake8"],
    flags: &[
        (Idle, "--show-files --show-settings --add-noqa"),
        (NamedPart, "--select"),
        (
            Value,
            "--config --ignore --extend-select --extend-ignore --exclude --output-format \
             --target-version",
        ),
    ],
    reader: Some(read),
    failure_lines: &["Found {#} error.", "Found {#} errors."],
    ..Tool::new("ruff", Lint, Python)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut found_no_files = false;
    for (index, line) in lines.iter().enumerate() {
        if line.starts_with("warning: No Python files found under") {
            found_no_files = true;
            report.saw_files(0);
        } else if *line == "All checks passed!" {
            if !std::mem::take(&mut found_no_files) {
                report.saw(true);
            }
        } else if let Some(fixes) =
            groups(regex!(r"^Found \d+ errors? \(\d+ fixed, (\d+) remaining\)\.$"), line)
        {
            report.saw(&fixes[1] == "0");
        } else if regex!(r"^\[\*\] \d+ fixable with |^No fixes available \(\d+ hidden")
            .is_match(line)
        {
            // "Found 2 errors." alone could be Biome's or tsc's.
            report.saw(false);
        } else if let Some(diagnostic) = diagnostic(line, lines.get(index + 1).unwrap_or(&"")) {
            report.saw_diagnostic(diagnostic);
        }
    }
    report
}

fn diagnostic(line: &str, next: &str) -> Option<Diagnostic> {
    let (location, heading) = match regex!(r"\.pyi?:\d+:\d+: ").find(line) {
        Some(found) => (place::parse(&line[..found.end() - 2])?, &line[found.end()..]),
        None => (place::after_arrow(next).filter(|at| at.file.contains(".py"))?, line),
    };
    let rule =
        regex!(r"^(?:([A-Z]+\d{3,4})|([a-z]+(?:-[a-z0-9]+)+|SyntaxError):) (?:\[\*\] )?(.+)$");
    let parts = groups(rule, heading)?;
    Some(Diagnostic {
        location: Some(location),
        code: parts.get(1).or(parts.get(2)).map(|code| code.as_str().to_owned()),
        message: parts[3].to_owned(),
        is_error: true,
    })
}
