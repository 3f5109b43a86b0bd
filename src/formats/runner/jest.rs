//! Jest and Vitest, whose summaries differ only in punctuation.

use regex::regex;

use super::count;
use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("jest", Subject::Tests, Ecosystem::JavaScript);
    for line in lines.iter().map(|line| line.trim()) {
        if regex!(r"^Tests(?:: +(?:\d+ \w+, )*\d+ total| +\d+ \w+.*\(\d+\))$").is_match(line) {
            report.tool = if line.starts_with("Tests:") { "jest" } else { "vitest" };
            report.saw_counts(Counts {
                passed: count(line, &["passed"]),
                failed: count(line, &["failed"]),
                skipped: count(line, &["skipped", "todo"]),
                filtered: 0,
            });
        } else if regex!(r"^Test (?:Suites:|Files) +[1-9]\d* failed").is_match(line) {
            // A file that does not load fails without any test failing.
            report.saw(false);
        } else if let Some(test) = regex!(r"^(?:● (.+ › .+)|FAIL +(\S+ > .+))$").captures(line)
        {
            report.saw_test(test.get(1).or(test.get(2)).map_or("", |name| name.as_str()), false);
        }
    }
    report
}
