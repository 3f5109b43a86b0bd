//! Gradle, which counts tests only when some fail, and names passing ones only if told to.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic,
            Subject::{self, Build, Lint, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Jvm,
    },
    formats::runner::{
        place,
        scan::{count, groups},
        tool::{Role::*, TaskRunner, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        implies: &[Build, Types],
        reader: Some(tests),
        failure_lines: &["BUILD FAILED in {}"],
        ..Tool::new("gradle", Tests, Jvm)
    },
    Tool {
        implies: &[Types],
        reader: Some(build),
        failure_lines: &["BUILD FAILED in {}"],
        ..Tool::new("gradle", Build, Jvm)
    },
];

pub const TASK_RUNNER: TaskRunner = TaskRunner {
    flags: &[
        (Idle, "-m"),
        (Skips(Tests), "-x=test --exclude-task=test -x=check --test-dry-run"),
        (Filter, "--tests"),
        (Folder, "-p --project-dir"),
        (Value, "-x --exclude-task --console --warning-mode"),
    ],
    chains_tasks: true,
    tasks: &[
        ("test check", &[Tests, Build, Types]),
        // It runs the tests if there are any, and then its output shows them.
        ("build", &[Build, Types]),
        ("assemble assembleDebug assembleRelease classes testClasses jar bootJar", &[Build, Types]),
        (
            "compileJava compileKotlin compileDebugKotlin compileTestJava compileTestKotlin",
            &[Build, Types],
        ),
        ("detekt ktlintCheck checkstyleMain lintDebug", &[Lint]),
    ],
    ..TaskRunner::new(&["gradle", "gradlew"], Some(Jvm))
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    Ran,
    Cached,
    Skipped,
    Failed,
}

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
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
fn build(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let endings = endings(lines, |name| compiles(name) == Some(Build));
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
    let subject = if task.contains("Test") { Tests } else { Build };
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
