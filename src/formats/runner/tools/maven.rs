//! Maven, with its compiler plugin, Surefire and Failsafe.

use regex::regex;

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic, Outcome,
            Subject::{Build, Lint, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Jvm,
    },
    formats::runner::{
        place,
        scan::{groups, number},
        tool::{Role::*, TaskRunner, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        implies: &[Build, Types],
        reader: Some(tests),
        failure_lines: &["[INFO] BUILD FAILURE"],
        ..Tool::new("maven", Tests, Jvm)
    },
    Tool {
        implies: &[Types],
        reader: Some(build),
        failure_lines: &["[INFO] BUILD FAILURE"],
        ..Tool::new("maven", Build, Jvm)
    },
];

pub const TASK_RUNNER: TaskRunner = TaskRunner {
    flags: &[
        (Skips(Tests), "-DskipTests -Dmaven.test.skip"),
        (Filter, "-Dtest -Dit.test -Dgroups"),
        (Package, "-pl --projects"),
        (Part, "-N --non-recursive"),
        (NamedPart, "-rf --resume-from"),
        (Project, "-f --file"),
        (Suite, "-P"),
        (Value, "-s --settings -T"),
    ],
    chains_tasks: true,
    tasks: &[
        ("test verify package install integration-test", &[Tests, Build, Types]),
        ("compile test-compile", &[Build, Types]),
        ("checkstyle:check pmd:check spotbugs:check", &[Lint]),
    ],
    ..TaskRunner::new(&["mvn", "mvnw", "mvnd"], Some(Jvm))
};

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    // Each class has a line like this too, which goes on to give its time.
    let summary = regex!(
        r"^(?:\[[A-Z]+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$"
    );
    let (mut failures, mut reached_tests) = (Vec::new(), false);
    for line in lines {
        if let Some(totals) = groups(summary, line) {
            let failed = number(&totals[2]).saturating_add(number(&totals[3]));
            report.saw_counts(Counts::of_total(number(&totals[1]), failed, number(&totals[4])));
            if failed == 0 {
                // They passed when run again.
                failures.clear();
            }
            failures.drain(..).for_each(|name: String| report.saw_name(&name, false));
        } else if line.ends_with('!') {
            failures.extend(failed_test(line));
        } else if line.starts_with("[INFO] ") {
            reached_tests |= regex!(
                r"^\[INFO\] (?:--- \S*surefire\S*:test |No tests to run\.|Tests are skipped\.)"
            )
            .is_match(line);
            if *line == "[INFO] BUILD SUCCESS"
                && reached_tests
                && report.outcome == Outcome::Unknown
            {
                report.saw_no_tests();
            }
        } else if regex!(r"^\[ERROR\] Failed to execute goal .*There (?:are|were) test failures")
            .is_match(line)
        {
            report.saw(false);
        }
    }
    failures.iter().for_each(|name| report.saw_name(name, false));
    read_compilation(&mut report, lines, "testCompile");
    report
}

/// "BUILD FAILURE" alone is not a red build: a failing test prints it too.
fn build(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    if lines.contains(&"[INFO] BUILD SUCCESS") {
        // `mvn clean` succeeds without building anything.
        let mut goals = lines.iter().filter(|line| line.starts_with("[INFO] --- ")).peekable();
        let is_whole = lines.contains(&"[INFO] Scanning for projects...") && goals.peek().is_some();
        if !is_whole || goals.any(|goal| goal.contains(":compile ")) {
            report.saw(true);
        }
    }
    read_compilation(&mut report, lines, "compile");
    report
}

/// `adds(shop.CartTest)` before Surefire 3, and `shop.CartTest.adds` since.
fn failed_test(line: &str) -> Option<String> {
    let failure = regex!(
        r"^(?:\[ERROR\] )?(\S+?)(?:\(([\w$]+\.[\w.$]+)\))? +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$"
    );
    let test = groups(failure, line)?;
    Some(test.get(2).map_or(test[1].to_owned(), |class| format!("{}.{}", class.as_str(), &test[1])))
}

/// The errors are printed twice. Only the second time are they under the name of their goal.
fn read_compilation(report: &mut ToolReport, lines: &[&str], goal: &str) {
    let failure = regex!(r"^\[ERROR\] Failed to execute goal \S+:(\w+) .*Compilation failure");
    let is_ours = |line: &&str| groups(failure, line).is_some_and(|failed| &failed[1] == goal);
    let Some(start) = lines.iter().position(is_ours) else { return };
    report.saw(false);
    let errors = lines[start..].iter().take_while(|line| !line.starts_with("[INFO]"));
    for error in
        errors.filter_map(|line| groups(regex!(r"^\[ERROR\] (.+?):\[(\d+),\d+\] (.+)$"), line))
    {
        let (location, message) = (place::at(&error[1], &error[2]), error[3].to_owned());
        report.saw_diagnostic(Diagnostic { location, code: None, message, is_error: true });
    }
}
