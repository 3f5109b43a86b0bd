//! XCTest and Swift Testing, as `swift test` and `xcodebuild test` run them, one after the other.

use super::swift;
use crate::{
    domain::{
        checks::report::{
            Counts,
            Subject::{Build, Tests, Types},
            ToolReport,
        },
        path::Ecosystem::Swift,
    },
    formats::runner::{
        scan::{count, fits, fits_any, holes, number},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[
    Tool {
        commands: &["swift test"],
        implies: &[Build, Types],
        flags: &[
            (Skips(Tests), "list -l --list-tests"),
            (Idle, "--show-codecov-path"),
            (Skips(Build), "--skip-build"),
            (Filter, "--filter -s"),
            (Value, "--skip --xunit-output"),
            swift::PACKAGE_PATH,
            swift::VALUES,
        ],
        operands: Value,
        reader: Some(read),
        failure_lines: swift::FAILURE_LINES,
        ..Tool::new("swift test", Tests, Swift)
    },
    Tool {
        commands: &["xcodebuild test", "xcodebuild test-without-building"],
        implies: &[Build, Types],
        flags: &[
            (Skips(Tests), "-enumerate-tests"),
            (Skips(Build), "test-without-building"),
            (Filter, "-only-testing"),
            (Suite, "-testPlan"),
            (Value, "-skip-testing"),
            swift::XCODE_QUERIES,
            swift::XCODE_VALUES,
        ],
        operands: Action,
        failure_lines: swift::FAILURE_LINES,
        ..Tool::new("xcodebuild test", Tests, Swift)
    },
];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    read_xctest(&mut report, lines);
    read_swift_testing(&mut report, lines);
    for line in lines {
        if fits_any(line, &["** TEST SUCCEEDED **{}", "** TEST EXECUTE SUCCEEDED **{}"]) {
            report.saw(true);
        } else if fits_any(line, &["** TEST FAILED **{}", "** TEST EXECUTE FAILED **{}"]) {
            report.saw(false);
        }
    }
    report
}

/// Every suite prints a total, and those of the outer ones take in the inner ones'.
fn read_xctest(report: &mut ToolReport, lines: &[&str]) {
    let (mut suite, mut headless) = (None, None);
    for line in lines {
        let text = line.trim_start();
        if let Some([name]) = holes(line, "Test Suite '{}' {}") {
            suite = Some(name);
        } else if fits(text, "Executed {#} test{}, with {} failure{}") {
            let counts = executed(text);
            match suite.take() {
                Some("All tests" | "Selected tests") => {
                    report.saw_counts(counts);
                    headless = None;
                }
                Some(_) => {}
                None => headless = Some(counts),
            }
            if counts.failed > 0 {
                report.saw(false);
            }
        } else if let Some([name, verdict]) =
            holes(line, "Test Case '{}' {} {}").or_else(|| holes(line, "Test case '{}' {} on {}"))
            && matches!(verdict, "passed" | "failed")
        {
            let name = name.trim_start_matches("-[").trim_end_matches(']').replace(' ', ".");
            report.saw_name(&name, verdict == "passed");
        }
    }
    // Where a filter has dropped the headings, the last total is the outermost.
    headless.into_iter().for_each(|counts| report.saw_counts(counts));
}

/// It counts failed assertions, of which one test may have many.
fn executed(summary: &str) -> Counts {
    let (ran, rest) = summary.split_once(',').unwrap_or_default();
    let (total, skipped) = (count(ran, &["test", "tests"]), count(rest, &["test", "tests"]));
    let failed = count(rest, &["failure", "failures"]).min(total.max(1));
    Counts::of_total(total, failed, skipped)
}

fn read_swift_testing(report: &mut ToolReport, lines: &[&str]) {
    let (mut failed, mut skipped) = (0, 0);
    for line in lines {
        // The mark before a line depends on the system's fonts.
        let Some(marked) = line.strip_prefix(|mark: char| !mark.is_ascii()) else { continue };
        let Some(text) = marked.trim_start().strip_prefix("Test ") else { continue };
        if let Some([total]) = holes(text, "run with {} test{} after {}") {
            let least = u32::from(text.contains(" failed after "));
            report.saw_counts(Counts::of_total(number(total), failed.max(least), skipped));
            (failed, skipped) = (0, 0);
        } else if let Some([name]) = holes(text, "{} passed after {}") {
            report.saw_name(test_name(name), true);
        } else if let Some([name]) = holes(text, "{} failed after {}") {
            failed += 1;
            report.saw_name(test_name(name), false);
        } else if fits_any(text, &["{} skipped.", "{} skipped: {}"]) {
            skipped += 1;
        }
    }
}

fn test_name(text: &str) -> &str {
    holes(text, "{} with {#} test case{}").map_or(text, |[name]| name).trim_matches('"')
}
