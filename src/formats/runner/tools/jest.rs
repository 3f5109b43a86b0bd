//! Jest.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Counts, Outcome, Subject::Tests, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        outline::Outline,
        scan::{count, groups},
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["jest", "react-scripts test"],
    flags: &[
        (Idle, "--listTests --showConfig --clearCache --init"),
        (Filter, "-t --testNamePattern"),
        (Pattern, "--testPathPattern --testPathPatterns"),
        (Part, "-o --onlyChanged -f --onlyFailures --lastCommit"),
        (NamedPart, "--shard --changedSince --selectProjects"),
        (Suite, "-c --config"),
        (
            Value,
            "-w --maxWorkers --env --reporters --coverageReporters --collectCoverageFrom \
             --outputFile --rootDir --testPathIgnorePatterns",
        ),
    ],
    operands: Pattern,
    naming_flag: Some("--verbose"),
    rewrite: Some(rewrite),
    reader: Some(read),
    ..Tool::new("jest", Tests, JavaScript)
}];

/// A flag with no value stands first, since one that takes a list would take the files too.
fn rewrite(command: &str, only: Option<&Selection>) -> String {
    let files = only.iter().flat_map(|only| &only.files).map(|file| regex::escape(file));
    let command = regex!(r" --(?:verbose|bail)(?:=\S+)?").replace_all(command, "");
    format!("{command} --verbose{} --bail=0 --reporters=default", quoted(files))
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let heading =
        regex!(r"^ ?(PASS|FAIL) +(?:\S+ +)?(\S*(?:test|spec)\S*\.[cm]?[jt]sx?)(?: \(.*\))?$");
    let (mut file, mut failures) = ("", Vec::new());
    // `--verbose` lists a file's tests from its heading to the next empty line.
    let mut listing: Option<Outline> = None;
    for line in lines {
        let text = line.trim_start();
        if let Some(parts) = groups(heading, line) {
            file = parts.get(2).map_or("", |file| file.as_str());
            listing = Some(Outline::default());
            if &parts[1] == "FAIL" {
                report.saw(false);
            }
        } else if let Some(title) = line.strip_prefix("  ● ") {
            match title {
                "Test suite failed to run" => {
                    failures.extend(Some(file).filter(|file| !file.is_empty()))
                }
                _ if title == "Console" || title.starts_with(' ') => {}
                _ => failures.push(title),
            }
        } else if regex!(r"^Tests: +(?:\d+ \w+, )*\d+ total$").is_match(text) {
            report.saw_counts(summary(text));
        } else if regex!(r"^Test Suites: +[1-9]\d* failed").is_match(text) {
            // A file that does not load fails without any test failing.
            report.saw(false);
        } else if text.starts_with("No tests found, exiting with code ") {
            report.saw_no_tests();
        } else if !line.starts_with("  ") {
            listing = None;
        } else if let Some(outline) = &mut listing {
            match groups(regex!(r"^([✓√✕×○✎]) (.+?)(?: \(\d+ m?s\))?$"), text) {
                Some(test) if matches!(&test[1], "○" | "✎") => {}
                Some(test) => {
                    let name = outline.name(line, &test[2], " › ");
                    report.saw_name(&name, matches!(&test[1], "✓" | "√"));
                    report.test_files.push((name, file.to_owned()));
                }
                None => outline.open(line, text),
            }
        }
    }
    // Other programs use the same bullet, and Jest uses it for warnings too.
    if report.outcome == Outcome::Red {
        failures.into_iter().for_each(|name| report.saw_name(name, false));
    }
    report
}

/// Reads "1 failed, 4 passed, 5 total", or the same in Vitest's punctuation.
pub fn summary(line: &str) -> Counts {
    Counts {
        passed: count(line, &["passed"]),
        failed: count(line, &["failed"]),
        skipped: count(line, &["skipped", "todo", "expected"]),
        filtered: 0,
    }
}
