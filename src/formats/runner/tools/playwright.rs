//! Playwright Test. A cross in its listing may be retried or expected, so only the summary decides.

use regex::regex;

use crate::{
    domain::{
        checks::report::{Counts, Subject::Tests, ToolReport},
        path::Ecosystem::JavaScript,
    },
    formats::runner::{
        scan::{count, groups},
        tool::{Role::*, Tool},
    },
};

pub const TOOLS: &[Tool] = &[Tool {
    commands: &["playwright test"],
    flags: &[
        (Filter, "-g --grep"),
        (Part, "--last-failed --only-changed"),
        (NamedPart, "--shard --project"),
        (Value, "-c --config --reporter -j --workers --grep-invert --trace --output"),
    ],
    operands: Pattern,
    reader: Some(read),
    ..Tool::new("playwright", Tests, JavaScript)
}];

fn read(mut report: ToolReport, lines: &[&str]) -> ToolReport {
    let total = regex!(
        r"^ *\d+ (failed|flaky|skipped|interrupted|did not run|passed)( \([\d.]+(?:ms|s|m|h)\))?$"
    );
    let (mut summary, mut heading) = (String::new(), "");
    // "1 failed" could be anyone's. The time after "passed", or a test's place, could not.
    let mut is_ours = false;
    for line in lines.iter().chain(&[""]) {
        if let Some(parts) = groups(total, line) {
            heading = parts.get(1).map_or("", |word| word.as_str());
            is_ours |= heading == "passed" && parts.get(2).is_some();
            summary.extend([line, ","]);
        } else if !summary.is_empty()
            && let Some(name) = test_name(line)
        {
            is_ours = true;
            if matches!(heading, "failed" | "flaky") {
                report.saw_name(&name, heading == "flaky");
            }
        } else if !summary.is_empty() {
            let summary = std::mem::take(&mut summary);
            if std::mem::take(&mut is_ours) {
                report.saw_counts(Counts {
                    passed: count(&summary, &["passed", "flaky"]),
                    failed: count(&summary, &["failed"]),
                    skipped: count(&summary, &["skipped", "interrupted", "did"]),
                    filtered: 0,
                });
            }
        } else if let Some(tick) = regex!(r"^  (?:✓|ok) +\d+ ").find(line) {
            // A pass on a retry is named again, as flaky, in the summary.
            let name = test_name(&line[tick.end()..]).filter(|name| !name.contains(" (retry #"));
            report.passed_tests.extend(name);
        } else if regex!(r"^Running \d+ tests? using \d+ worker").is_match(line) {
            is_ours = true;
        } else if regex!(r"^Error: No tests found\.?$").is_match(line) {
            report.saw_no_tests();
        }
    }
    report
}

/// Leaves out the line and column, so that a test that moves keeps its name.
fn test_name(text: &str) -> Option<String> {
    let test = regex!(r"^ *((?:\[.+\] › )?\S+):\d+:\d+( › .+?)(?: ─+| \([\d.]+(?:ms|s|m)\))?$");
    groups(test, text).map(|parts| format!("{}{}", &parts[1], &parts[2]))
}
