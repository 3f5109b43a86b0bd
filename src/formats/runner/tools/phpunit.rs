//! PHPUnit, and the summary that Pest and Laravel print in place of its own.

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::Php,
    },
    formats::runner::{
        scan::{count, fits, holes, labelled},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["phpunit", "simple-phpunit", "paratest", "pest", "artisan test"],
    flags: &[
        (
            Idle,
            "--list-tests --list-suites --list-groups --list-test-files \
             --generate-configuration --migrate-configuration",
        ),
        (Filter, "--filter --group"),
        (Part, "--dirty"),
        (NamedPart, "--testsuite"),
        (Suite, "-c --configuration"),
        (
            Value,
            "-d --bootstrap --exclude-group --log-junit --coverage-html --coverage-clover \
             --order-by",
        ),
    ],
    reader: Some(read),
    ..Tool::new("PHPUnit", Tests, Php)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    // Warnings and deprecations are listed in the same way as failures.
    let mut in_failures = false;
    for line in lines {
        if fits(line, "OK ({#} test{}, {#} assertion{})") {
            report.saw_counts(Counts::of_total(count(line, &["test", "tests"]), 0, 0));
        } else if fits(line, "Tests: {#}, Assertions: {#}{}.") {
            let (failed, skipped) = (
                labelled(line, &["Errors", "Failures"]),
                labelled(line, &["Skipped", "Incomplete"]),
            );
            report.saw_counts(Counts::of_total(labelled(line, &["Tests"]), failed, skipped));
        } else if fits(line, "  Tests: {} ({#} assertion{})") {
            report.saw_counts(Counts {
                passed: count(line, &["passed", "risky", "deprecated", "warning", "warnings"]),
                failed: count(line, &["failed"]),
                skipped: count(line, &["skipped", "incomplete", "todo", "todos"]),
                filtered: 0,
            });
        } else if *line == "No tests executed!" {
            report.saw_no_tests();
        } else if let Some([_, kind]) = holes(line, "There {} {#} {}:") {
            in_failures = matches!(kind, "failure" | "failures" | "error" | "errors");
        } else if in_failures && let Some([class, test]) = holes(line, "{#}) {}::{}") {
            report.saw_name(&format!("{class}::{test}"), false);
        }
    }
    report
}
