//! Elixir's compiler and ExUnit.

use crate::{
    domain::{
        checks::report::{
            Counts,
            Subject::{Build, Tests},
            ToolReport,
        },
        path::Ecosystem::{Elixir, Other},
    },
    formats::runner::{
        scan::{count, fits, fits_any, holes},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["mix test", "mix coveralls"],
        implies: &[Build],
        flags: &[
            (Skips(Build), "--no-compile"),
            (Filter, "--only --name-pattern"),
            (Part, "--failed --stale"),
            (NamedPart, "--partitions"),
            (Suite, "--include"),
            (Value, "--exclude --formatter"),
        ],
        reader: Some(tests),
        failure_lines: FAILURE_LINES,
        ..Tool::new("mix test", Tests, Elixir)
    },
    Tool {
        commands: &["mix compile"],
        operands: Value,
        reader: Some(compile),
        failure_lines: FAILURE_LINES,
        ..Tool::new("mix compile", Build, Elixir)
    },
];

const FAILURE_LINES: &[&str] = &["** ({}Error) {}"];

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut has_finished = false;
    for line in lines {
        has_finished |= fits(line, "Finished in {} seconds{}");
        if let Some(counts) = summary(line).or_else(|| result(line).filter(|_| has_finished)) {
            report.saw_counts(counts);
        } else if line.starts_with("There are no tests to run") {
            report.saw_no_tests();
        } else if let Some([name]) = holes(line.trim_start_matches(' '), "{#}) test {})") {
            report.saw_name(&format!("{name})"), false);
        }
    }
    // Without the line before it, the summary could as well be that of Bats or Jasmine.
    if !has_finished {
        report.ecosystem = Other;
    }
    report
}

/// "1 doctest, 3 tests, 1 failure, 1 skipped". What is in brackets is not part of the total.
fn summary(line: &str) -> Option<Counts> {
    const KINDS: [&str; 8] =
        ["test", "tests", "doctest", "doctests", "property", "properties", "feature", "features"];
    let [kind] = holes(line, "{#} {}, {#} failure{}")?;
    let is_ours =
        kind.split(", ").all(|part| KINDS.contains(&part.rsplit(' ').next().unwrap_or(part)));
    let line = line.split(" (").next().filter(|_| is_ours)?;
    let (failed, filtered) =
        (count(line, &["failure", "failures", "invalid"]), count(line, &["excluded"]));
    let total = count(line, &KINDS).saturating_sub(filtered);
    Some(Counts { filtered, ..Counts::of_total(total, failed, count(line, &["skipped"])) })
}

/// "Result: 6 passed" or "Result: 4/6 passed, 1 skipped", as newer versions put it.
fn result(line: &str) -> Option<Counts> {
    let [share, rest] = holes(line, "Result: {} passed{}")?;
    let (passed, ran) = share.split_once('/').unwrap_or((share, share));
    let (passed, ran): (u32, u32) = (passed.parse().ok()?, ran.parse().ok()?);
    let failed = ran.saturating_sub(passed).saturating_add(count(rest, &["invalid"]));
    Some(Counts {
        passed,
        failed,
        skipped: count(rest, &["skipped"]),
        filtered: count(rest, &["excluded"]),
    })
}

fn compile(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if fits_any(
            line,
            &["== Compilation error in file {}.ex ==", "Compilation failed due to warnings {}"],
        ) {
            report.saw(false);
        } else if fits(line, "Generated {} app") {
            report.saw(true);
        }
    }
    report
}
