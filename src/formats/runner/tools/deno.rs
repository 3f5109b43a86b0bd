//! Deno's test runner, type checker and linter.

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic,
            Subject::{Lint, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        place,
        scan::{count, fits, fits_any, holes},
        tool::{Flags, Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["deno test"],
        implies: &[Types],
        flags: &[
            (Skips(Tests), "--no-run"),
            (Skips(Types), "--no-check"),
            (Filter, "--filter"),
            (Value, "--reporter --junit-path"),
            CONFIG,
        ],
        reader: Some(tests),
        failure_lines: &["error: Type checking failed."],
        ..Tool::new("deno test", Tests, JavaScript)
    },
    Tool {
        commands: &["deno check"],
        flags: &[CONFIG],
        reader: Some(check),
        ..Tool::new("deno check", Types, JavaScript)
    },
    Tool {
        commands: &["deno lint"],
        flags: &[(Idle, "--rules"), CONFIG],
        reader: Some(lint),
        ..Tool::new("deno lint", Lint, JavaScript)
    },
];

const CONFIG: Flags = (Suite, "-c --config --import-map");
/// How far below an error its place is looked for.
const EXCERPT_LINES: usize = 12;

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let (mut is_running, mut in_recap) = (false, false);
    for line in lines {
        if fits_any(line, &["ok | {#} passed {}", "FAILED | {#} passed {}"]) {
            (is_running, in_recap) = (false, false);
            report.saw_counts(Counts {
                passed: count(line, &["passed"]),
                failed: count(line, &["failed"]),
                skipped: count(line, &["ignored"]),
                filtered: count(line, &["filtered"]),
            });
            report.saw(line.starts_with("ok"));
        } else if fits(line, "running {#} test{} from {}") {
            is_running = true;
        } else if *line == " FAILURES" {
            in_recap = true;
        } else if *line == "error: No test modules found" {
            report.saw_no_tests();
        } else if line.starts_with("error: Test failed") {
            report.saw(false);
        } else if in_recap && let Some([name]) = holes(line, "{} => {}:{#}:{#}") {
            report.saw_name(name, false);
        } else if is_running && let Some([name]) = holes(line, "{} ... ok ({}s)") {
            // An indented one is a step of a test.
            report.passed_tests.extend((!name.starts_with(' ')).then(|| name.to_owned()));
        }
    }
    report
}

fn check(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for (index, line) in lines.iter().enumerate() {
        let heading = line.strip_prefix("error: ").unwrap_or(line);
        if *line == "error: Type checking failed." {
            report.saw(false);
        } else if let Some([code, message]) = holes(heading, "TS{} [ERROR]: {}") {
            let mut excerpt = lines[index..].iter().take(EXCERPT_LINES);
            let at = excerpt.find_map(|line| line.strip_prefix("    at file://"));
            let (location, code) = (at.and_then(place::parse), Some(format!("TS{code}")));
            report.saw_diagnostic(Diagnostic {
                location,
                code,
                message: message.to_owned(),
                is_error: true,
            });
        }
    }
    report
}

/// "Checked 3 files" alone is no verdict, since `deno fmt` prints it too.
fn lint(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for pair in lines.windows(2) {
        if fits(pair[0], "Found {#} problem{}") && fits(pair[1], "Checked {#} file{}") {
            report.saw(false);
        } else if let Some(found) = place::ruled_heading(pair[0], pair[1], JavaScript) {
            report.saw_diagnostic(found);
        }
    }
    report
}
