//! Dart and Flutter, which share a test runner and an analyzer.

use crate::{
    domain::{
        checks::report::{
            Counts, Diagnostic,
            Subject::{Build, Lint, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Dart,
    },
    formats::runner::{
        place,
        scan::{fits, fits_any, holes, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["dart test", "dart run test", "flutter test"],
        flags: &[
            (Filter, "-n --name -N --plain-name -t --tags"),
            (NamedPart, "--shard-index"),
            (
                Value,
                "-r --reporter -p --platform -j --concurrency -x --exclude-tags --timeout -d \
             --device-id --dart-define --flavor --file-reporter",
            ),
        ],
        reader: Some(tests),
        ..Tool::new("dart test", Tests, Dart)
    },
    Tool {
        commands: &["dart analyze", "flutter analyze"],
        implies: &[Types],
        flags: &[(Value, "--format")],
        reader: Some(analyze),
        ..Tool::new("dart analyze", Lint, Dart)
    },
    Tool {
        commands: &["flutter build", "dart compile"],
        implies: &[Types],
        operands: Value,
        failure_lines: &["BUILD FAILED in {}", "Error: {}"],
        ..Tool::new("flutter build", Build, Dart)
    },
];

fn tests(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    for line in lines {
        if fits_any(line, &["No tests ran.", "No tests match regular expression {}"]) {
            report.saw_no_tests();
        }
        // `00:03 +12 ~1 -2: text`
        let Some([totals, text]) = holes(line, "{#}:{#} {}: {}") else { continue };
        if !totals.starts_with('+') {
            continue;
        }
        let marked = |mark: char| {
            totals.split(' ').find_map(|total| total.strip_prefix(mark)).map_or(0, number)
        };
        let counts =
            Counts { passed: marked('+'), failed: marked('-'), skipped: marked('~'), filtered: 0 };
        match text {
            "All tests passed!" | "All other tests passed!" | "All tests skipped." => {
                report.saw_counts(counts)
            }
            "Some tests failed." => {
                report.saw_counts(counts);
                report.saw(false);
            }
            _ => {
                text.strip_suffix(" [E]").into_iter().for_each(|name| report.saw_name(name, false))
            }
        }
    }
    report
}

/// Which levels fail a run depends on the program and its flags, so only an error is red.
fn analyze(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let mut has_started = false;
    for line in lines {
        has_started |= fits(line, "Analyzing {}...");
        if fits(line, "No issues found! (ran in {}s)")
            || (has_started && *line == "No issues found!")
        {
            report.saw(true);
        } else if let Some(found) = diagnostic(line.trim_start_matches(' ')) {
            report.saw_diagnostic(found);
        }
    }
    report
}

/// Dart puts the place before the message, and Flutter after it.
fn diagnostic(text: &str) -> Option<Diagnostic> {
    let (level, rest) = ["error", "warning", "info"]
        .into_iter()
        .find_map(|level| Some((level, text.strip_prefix(level)?)))?;
    let separator = [" - ", " • "].into_iter().find(|mark| rest.starts_with(mark))?;
    let (rest, code) = rest[separator.len()..].rsplit_once(separator)?;
    let swapped = rest.rsplit_once(separator).map(|(message, at)| (at, message));
    rest.split_once(separator).into_iter().chain(swapped).find_map(|(at, message)| {
        let location = place::parse(at).filter(|at| at.file.ends_with(".dart"))?;
        Some(Diagnostic::new(location, Some(code), message, level == "error"))
    })
}
