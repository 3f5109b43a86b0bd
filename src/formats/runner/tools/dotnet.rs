//! The .NET SDK: MSBuild, VSTest and the Microsoft Testing Platform.

use std::collections::HashSet;

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic,
            Subject::{Build, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::DotNet,
    },
    formats::runner::{
        place,
        scan::{fits, fits_any, holes, labelled},
        tool::{Flags, Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["dotnet test"],
        implies: &[Build, Types],
        flags: &[
            (Skips(Tests), "-t --list-tests"),
            (Skips(Build), "--no-build"),
            (Filter, "--filter --filter-class --filter-method"),
            (Project, "--project --solution"),
            (
                Value,
                "-l --logger -s --settings --collect --results-directory -e --blame-hang-timeout",
            ),
            VALUES,
        ],
        operands: Project,
        reader: Some(tests),
        failure_lines: FAILURE_LINES,
        ..Tool::new("dotnet test", Tests, DotNet)
    },
    Tool {
        commands: &["dotnet build", "dotnet publish", "dotnet msbuild", "msbuild"],
        implies: &[Types],
        flags: &[VALUES],
        operands: Project,
        reader: Some(build),
        failure_lines: FAILURE_LINES,
        ..Tool::new("dotnet build", Build, DotNet)
    },
];

const VALUES: Flags = (
    Value,
    "-c --configuration -f --framework -r --runtime -o --output -v --verbosity -a --arch --os -p",
);
const FAILURE_LINES: &[&str] =
    &["Build FAILED.", "Build failed with {#} error(s){}", "{} : error {}: {}"];
const SUMMARY_ROWS: usize = 6;

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for (index, line) in lines.iter().enumerate() {
        let rows =
            || lines[index + 1..].iter().take(SUMMARY_ROWS).take_while(|row| row.starts_with(' '));
        let joined = |head: &str| rows().fold(head.to_owned(), |text, row| text + "," + row);
        if let Some(totals) = one_line_summary(line) {
            report.saw_counts(counts(totals));
        } else if let Some(verdict) = line.strip_prefix("Test run summary: ") {
            report.saw_counts(counts(&joined("")));
            report.saw(!verdict.starts_with("Failed!"));
        } else if fits(line, "Total tests: {#}") && rows().any(|row| row.contains("ed: ")) {
            report.saw_counts(counts(&joined("")));
        } else if matches!(*line, "Test Run Failed." | "Test Run Aborted.") {
            report.saw(false);
        } else if fits_any(
            line,
            &["No test is available in {}", "No test matches the given testcase filter {}"],
        ) {
            report.saw_no_tests();
        } else if let Some([name]) = holes(line, "  Failed {} [{}s]") {
            report.saw_name(name, false);
        } else if let Some([name]) = holes(line, "  Passed {} [{}s]") {
            report.saw_name(name, true);
        } else if let Some([name]) =
            holes(line, "failed {} ({#}ms)").filter(|[name]| name.contains('.'))
        {
            report.saw_name(name, false);
        }
    }
    report
}

/// VSTest's line for each assembly, or the terminal logger's for all.
fn one_line_summary(line: &str) -> Option<&str> {
    let starts = ["Passed!  - ", "Failed!  - ", "Skipped! - ", "Test summary: "];
    let totals = starts.iter().find_map(|start| line.strip_prefix(start))?;
    (totals.starts_with("Failed: ") || totals.contains(", succeeded: ")).then_some(totals)
}

fn counts(totals: &str) -> Counts {
    Counts {
        passed: labelled(totals, &["Passed", "succeeded"]),
        failed: labelled(totals, &["Failed", "failed"]),
        skipped: labelled(totals, &["Skipped", "skipped"]),
        filtered: 0,
    }
}

/// "Build failed" alone is not a red build: a failing test prints it too.
fn build(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    // Each diagnostic is repeated at the end.
    let mut seen = HashSet::new();
    for line in lines {
        if fits(line, "    {#} Error(s)") {
            report.saw(line.trim_start().starts_with('0'));
        } else if fits_any(
            line,
            &["Build succeeded in {}s", "Build succeeded with {#} warning(s) in {}s"],
        ) {
            report.saw(true);
        } else if let Some(found) = diagnostic(line).filter(|_| seen.insert(line)) {
            report.saw_diagnostic(found);
        }
    }
    report
}

fn diagnostic(line: &str) -> Option<Diagnostic> {
    let [file, row, level, code, message] =
        holes(line.trim_start_matches(' '), "{}({},{#}): {} {}: {}")?;
    let is_ours = matches!(level, "error" | "warning")
        && !code.starts_with("TS")
        && code.ends_with(|c: char| c.is_ascii_digit());
    let message = message
        .rsplit_once(" [")
        .filter(|_| message.ends_with("proj]"))
        .map_or(message, |(text, _)| text);
    is_ours.then(|| {
        Some(Diagnostic::new(place::at(file, row)?, Some(code), message, level == "error"))
    })?
}
