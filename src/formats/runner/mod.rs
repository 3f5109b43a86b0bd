//! The output of test runners, compilers, linters and type checkers.
//!
//! A tool is one file and one entry in [`PARSERS`]. A parser is given whatever a shell printed, often
//! cut short, so it answers only to lines that no other program would print.

mod biome;
mod bun;
mod cargo;
mod cargo_test;
mod clippy;
mod eslint;
pub mod generic;
mod go;
mod go_build;
mod go_test;
mod go_vet;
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
mod rustc;
mod tally;
mod tap;
mod tasks;
#[cfg(test)]
mod tests;
mod tsc;
mod unittest;
mod vitest;

use regex::{Captures, Regex, regex};

use crate::domain::check::{Outcome, ToolReport};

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
    rustc::parse,
    clippy::parse,
    tsc::parse,
    eslint::parse,
    biome::parse,
    ruff::parse,
    mypy::parse,
    pyright::parse,
    go_build::parse,
    go_vet::parse,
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

/// Adds up the numbers that stand before any of `words`, as in "3 passed, 1 failed".
fn count(summary: &str, words: &[&str]) -> u32 {
    let pairs = regex!(r"(\d+) ([a-z]+)").captures_iter(summary);
    let wanted = pairs.filter(|pair| words.contains(&&pair[2]));
    wanted.filter_map(|pair| pair[1].parse().ok()).fold(0, u32::saturating_add)
}

/// Nearly every line fails to match, and finding that out is far cheaper without the groups.
fn groups<'a>(pattern: &Regex, line: &'a str) -> Option<Captures<'a>> {
    pattern.is_match(line).then(|| pattern.captures(line))?
}

/// Digits that a pattern matched, which can fail to parse only by being too many.
fn number(digits: &str) -> u32 {
    digits.parse().unwrap_or(u32::MAX)
}
