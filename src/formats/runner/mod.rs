//! The output of test runners, compilers, linters and type checkers.
//!
//! A tool is one file and one entry in [`PARSERS`]. A parser is given whatever a shell printed, often
//! cut short, so it answers only to lines that no other program would print.

mod biome;
mod bun;
mod cargo;
mod cargo_test;
mod eslint;
pub mod generic;
mod go;
mod go_test;
mod golangci_lint;
mod gradle;
mod jest;
pub mod junit;
mod maven;
mod mocha;
mod mypy;
mod nextest;
mod node_test;
mod outline;
mod place;
mod playwright;
mod pyright;
mod pytest;
mod ruff;
mod scan;
mod tally;
mod tap;
mod tasks;
#[cfg(test)]
mod tests;
mod tsc;
mod unittest;
mod vitest;

use regex::regex;

use crate::domain::checks::report::{Outcome, ToolReport};

/// Takes the output's lines, and says what it recognises there.
type Parser = fn(&[&str]) -> ToolReport;

const PARSERS: &[Parser] = &[
    cargo_test::parse,
    nextest::parse,
    pytest::parse,
    unittest::parse,
    go_test::parse,
    jest::parse,
    vitest::parse,
    bun::parse,
    node_test::parse,
    mocha::parse,
    playwright::parse,
    maven::tests,
    gradle::tests,
    tap::parse,
    tally::parse,
    cargo::rustc,
    cargo::clippy,
    tsc::parse,
    eslint::parse,
    biome::parse,
    ruff::parse,
    mypy::parse,
    pyright::parse,
    go::build,
    go::vet,
    golangci_lint::parse,
    maven::build,
    gradle::build,
];

/// One report for each tool whose output appears. `output` is already [`plain`].
///
/// The outcome is unknown where the output stops before the verdict, or no file was checked.
pub fn reports(output: &str) -> Vec<ToolReport> {
    let mut reports: Vec<ToolReport> = Vec::new();
    for task in tasks::split(output) {
        for mut report in PARSERS.iter().map(|parse| parse(&task.lines)).filter(says_anything) {
            report.cached |= task.cached;
            match reports.iter_mut().find(|r| (r.tool, r.subject) == (report.tool, report.subject))
            {
                Some(known) => known.merge(report),
                None => reports.push(report),
            }
        }
    }
    reports
}

fn says_anything(report: &ToolReport) -> bool {
    report.outcome != Outcome::Unknown
        || report.files_checked.is_some()
        || !report.diagnostics.is_empty()
        || !report.passed_tests.is_empty()
}

/// Output as it would have looked on a terminal, without colours or overwritten progress lines.
pub fn plain(output: &str) -> String {
    let escapes = regex!(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|\(B)");
    let uncoloured = escapes.replace_all(output, "");
    let lines = uncoloured.lines().filter_map(|line| line.trim_end().rsplit('\r').next());
    lines.collect::<Vec<_>>().join("\n")
}
