//! `cargo test`.

use regex::regex;

use super::{cargo, nextest};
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
        selection::{Selection, quoted},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["cargo test", "cargo t", "cargo insta test", "cargo miri test", "cross test"],
        implies: &[Build, Types],
        flags: &[
            (Skips(Tests), "--no-run"),
            (Part, "--ignored"),
            (Value, "--skip --test-threads --format"),
            cargo::PACKAGES,
            cargo::TARGETS,
            cargo::NAMED_TARGETS,
            cargo::FEATURES,
            cargo::MANIFEST,
            cargo::VALUES,
        ],
        operands: Filter,
        rewrite: Some(rewrite),
        reader: Some(read),
        failure_lines: cargo::FAILURE_LINES,
        ..Tool::new("cargo test", Tests, Rust)
    },
    Tool {
        commands: &["cargo llvm-cov", "cargo llvm-cov test", "cargo llvm-cov nextest"],
        implies: &[Build, Types],
        flags: &[
            (Idle, "report clean show-env --no-run"),
            (Value, "--output-path --output-dir --ignore-filename-regex"),
            cargo::PACKAGES,
            cargo::TARGETS,
            cargo::NAMED_TARGETS,
            cargo::FEATURES,
            cargo::MANIFEST,
            cargo::VALUES,
        ],
        operands: Filter,
        failure_lines: cargo::FAILURE_LINES,
        ..Tool::new("llvm-cov", Tests, Rust)
    },
];

fn rewrite(command: &str, only: Option<&Selection>) -> String {
    let command = regex!(r" (?:-q|--quiet|--no-fail-fast|--nocapture)\b").replace_all(command, "");
    let (cargo, harness) =
        command.split_once(" -- ").unwrap_or((command.trim_end_matches(" --"), ""));
    // A doctest is named after its file and its item.
    let titles = only
        .iter()
        .flat_map(|only| &only.titles)
        .filter_map(|title| title.split(' ').rfind(|word| *word != "-"));
    format!("{cargo} --no-fail-fast -- {harness}{}", quoted(titles))
}

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let result = regex!(r"^test (\S+|\S+ - .*\(line \d+\))(?: - [a-z ]+)? \.\.\. (ok|FAILED)$");
    // nextest replays libtest's output for each failed try, even where a later try passes.
    let replayed = nextest::extent(lines);
    for (index, line) in lines.iter().enumerate().filter(|(index, _)| !replayed.contains(index)) {
        let line = line.trim_start();
        if regex!(r"^test result: (?:ok|FAILED)\. \d+ passed; \d+ failed").is_match(line) {
            report.saw_counts(Counts {
                passed: count(line, &["passed"]),
                failed: count(line, &["failed"]),
                skipped: count(line, &["ignored"]),
                filtered: count(line, &["filtered"]),
            });
            if line.contains("FAILED") {
                failures(&lines[..index])
                    .iter()
                    .for_each(|name| report.saw_name(name.trim(), false));
            }
        } else if let Some(test) = groups(result, line) {
            report.saw_name(&test[1], &test[2] == "ok");
        } else if let Some(name) = line.strip_suffix(" --- FAILED")
            && regex!(r"^\w+(?:::\w+)*$").is_match(name)
        {
            report.saw_name(name, false);
        } else if regex!(r"^error: (?:doc)?test failed, to rerun pass ").is_match(line) {
            // A test binary that crashes prints no summary.
            report.saw(false);
        }
    }
    cargo::with_compilations(report, lines)
}

/// The list that stands just before a red summary.
fn failures<'a>(before: &'a [&'a str]) -> &'a [&'a str] {
    let paragraph = before.rsplit(|line| line.is_empty()).find(|lines| !lines.is_empty());
    paragraph.and_then(|lines| lines.strip_prefix(&["failures:"])).unwrap_or_default()
}
