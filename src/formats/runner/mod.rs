//! Test runners, compilers, linters and type checkers: how they are called, and what they print.

pub mod arguments;
pub mod generic;
pub mod junit;
mod labels;
pub mod launchers;
mod outline;
mod place;
pub mod scan;
pub mod sections;
pub mod selection;
pub mod task_runners;
#[cfg(test)]
mod tests;
pub mod tool;
pub mod tools;

use regex::regex;

use crate::domain::checks::report::{Outcome, ToolReport};

/// One report for each tool whose output appears. `output` is already [`plain`].
///
/// The outcome is unknown where the output stops before the verdict, or no file was checked.
pub fn reports(output: &str) -> Vec<ToolReport> {
    let mut reports: Vec<ToolReport> = Vec::new();
    for task in labels::split(output) {
        for mut report in
            tools::all().filter_map(|tool| tool.read(&task.lines)).filter(says_anything)
        {
            report.cached |= task.cached;
            match reports.iter_mut().find(|r| (r.tool, r.subject) == (report.tool, report.subject))
            {
                Some(known) => known.merge(report),
                None => reports.push(report),
            }
        }
    }
    // A runner that finds nothing to run may stop before it compiles.
    reports.iter_mut().filter(|report| report.is_vacuous()).for_each(|report| report.implies = &[]);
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
