//! Gradle, which counts tests only when some fail, and names passing ones only if told to.

use regex::regex;

use super::{
    place,
    scan::{count, groups},
};
use crate::domain::{
    checks::report::{Counts, Diagnostic, Subject, ToolReport},
    path::Ecosystem,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Ran,
    Cached,
    Skipped,
    Failed,
}

pub fn tests(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("gradle", Subject::Tests, Ecosystem::Jvm);
    if !lines.iter().any(|line| {
        regex!(r"^(?:> Task :|BUILD (?:SUCCESSFUL|FAILED) in \d|\d+ tests? completed, )")
            .is_match(line)
    }) {
        return report;
    }
    let mut listed = Counts::default();
    for line in lines {
        if let Some(test) = groups(regex!(r"^(\S.* > .+) (PASSED|FAILED|SKIPPED)$"), line) {
            if &test[2] == "SKIPPED" {
                listed = listed + Counts::one_skipped();
            } else {
                listed = listed + Counts::one(&test[2] == "PASSED");
                report.saw_name(&test[1], &test[2] == "PASSED");
            }
        } else if regex!(r"^\d+ tests? completed, \d+ failed").is_match(line) {
            let (total, failed) = (count(line, &["test", "tests"]), count(line, &["failed"]));
            report.saw_counts(Counts::of_total(total, failed, count(line, &["skipped"])));
        }
    }
    let task =
        regex!(r"^(?:test|(?:unit|integration|functional|e2e|jvm|test\w*Unit|connected\w*)Test)$");
    let endings = endings(lines, |name| task.is_match(name));
    report.cached = endings.contains(&Ending::Cached);
    if lines.iter().any(|line| line.starts_with("> No tests found for given includes")) {
        report.saw_no_tests();
    } else if endings.contains(&Ending::Failed) {
        report.saw(false);
    } else if succeeded(lines) && listed.passed > 0 && report.counts.is_empty() {
        report.saw_counts(listed);
    } else if succeeded(lines) && endings.iter().any(|ending| *ending != Ending::Skipped) {
        report.saw(true);
    } else if succeeded(lines) && !endings.is_empty() {
        report.saw_no_tests();
    }
    read_compilation(&mut report, lines);
    report
}

/// "BUILD FAILED" alone is not a red build: a failing test prints it too.
pub fn build(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("gradle", Subject::Build, Ecosystem::Jvm);
    let endings = endings(lines, |name| compiles(name) == Some(Subject::Build));
    // `gradle clean` succeeds without building anything.
    if !endings.is_empty() && succeeded(lines) {
        report.saw(true);
        report.cached = endings.contains(&Ending::Cached);
    }
    read_compilation(&mut report, lines);
    report
}

fn succeeded(lines: &[&str]) -> bool {
    lines.iter().any(|line| line.starts_with("BUILD SUCCESSFUL in "))
}

fn compiles(task: &str) -> Option<Subject> {
    let subject = if task.contains("Test") { Subject::Tests } else { Subject::Build };
    task.starts_with("compile").then_some(subject)
}

/// How each of the wanted tasks ended.
fn endings(lines: &[&str], is_wanted: impl Fn(&str) -> bool) -> Vec<Ending> {
    let task = regex!(r"^(?:> Task |Execution failed for task ')\S*:(\w+)( [A-Z-]+$|'|$)");
    let tasks =
        lines.iter().filter_map(|line| groups(task, line)).filter(|task| is_wanted(&task[1]));
    let endings = tasks.map(|task| match task[2].trim() {
        "FAILED" | "'" => Ending::Failed,
        "UP-TO-DATE" | "FROM-CACHE" => Ending::Cached,
        "NO-SOURCE" | "SKIPPED" => Ending::Skipped,
        _ => Ending::Ran,
    });
    endings.collect()
}

fn read_compilation(report: &mut ToolReport, lines: &[&str]) {
    if !endings(lines, |name| compiles(name) == Some(report.subject)).contains(&Ending::Failed) {
        return;
    }
    report.saw(false);
    // Gradle repeats each error further down, indented.
    for error in
        lines.iter().filter_map(|line| groups(regex!(r"^(\S.*\.java):(\d+): error: (.+)$"), line))
    {
        let (location, message) = (place::at(&error[1], &error[2]), error[3].to_owned());
        report.saw_diagnostic(Diagnostic { location, code: None, message, is_error: true });
    }
}
