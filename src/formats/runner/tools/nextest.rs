//! cargo-nextest.

use std::ops::Range;

use regex::regex;

use super::cargo;
use crate::{
    domain::{
        checks::report::{
            Counts,
            Subject::{Build, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Rust,
    },
    formats::runner::{
        scan::{count, groups},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["cargo nextest run", "cargo nextest r"],
    implies: &[Build, Types],
    flags: &[
        (Skips(Tests), "--no-run"),
        (Filter, "-E --filterset --filter-expr"),
        (NamedPart, "--partition"),
        (
            Value,
            "-P --cargo-profile --skip --run-ignored --status-level --final-status-level \
             --failure-output --success-output --no-tests",
        ),
        cargo::PACKAGES,
        cargo::TARGETS,
        cargo::NAMED_TARGETS,
        cargo::FEATURES,
        cargo::MANIFEST,
        cargo::VALUES,
    ],
    operands: Filter,
    reader: Some(read),
    failure_lines: cargo::FAILURE_LINES,
    ..Tool::new("nextest", Tests, Rust)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let result = regex!(
        r"^ *(TRY \d+ )?(PASS|LEAK|FAIL|TIMEOUT|TMT|ABORT|SIG[A-Z]+|LEAK-FAIL) \[ *[\d.]+s\] +(?:\([^)]*\) )?\S+ +(\S+)$"
    );
    let mut summed_up = false;
    for line in lines {
        if is_start(line) {
            summed_up = false;
        } else if is_summary(line) {
            summed_up = true;
            report.saw_counts(Counts {
                passed: count(line, &["passed"]),
                failed: count(line, &["failed", "exec", "timed"]),
                skipped: count(line, &["skipped"]),
                filtered: 0,
            });
        } else if line.starts_with("error: command `") && line.contains(" test --no-run ") {
            report.saw(false);
        } else if let Some(test) = groups(result, line) {
            match &test[2] {
                "PASS" | "LEAK" if summed_up => {}
                "PASS" | "LEAK" => report.saw_name(&test[3], true),
                // A failed try is the last only if it is repeated under the summary.
                _ if test.get(1).is_some() && !summed_up => {}
                _ => report.saw_name(&test[3], false),
            }
        }
    }
    report
}

/// The lines that nextest printed, taking a missing start or summary to have been cut off.
pub fn extent(lines: &[&str]) -> Range<usize> {
    let start = lines.iter().position(|line| is_start(line));
    match (start, lines.iter().rposition(|line| is_summary(line))) {
        (None, None) => 0..0,
        (start, end) => start.unwrap_or(0)..end.unwrap_or(lines.len()),
    }
}

fn is_start(line: &str) -> bool {
    regex!(r"^ *Starting \d+ tests? across \d+ binar").is_match(line)
}

fn is_summary(line: &str) -> bool {
    regex!(r"^ *Summary \[ *[\d.]+s\] +[\d/]+ tests? run: ").is_match(line)
}
