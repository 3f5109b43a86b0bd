//! The "12 tests, 2 failures" line that RSpec, ExUnit, Minitest and Bats share.

use regex::regex;

use super::scan::count;
use crate::domain::{
    checks::report::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("tests", Subject::Tests, Ecosystem::Other);
    let summary =
        regex!(r"^\s*(?:\d+ \w+, )*\d+ (?:tests?|examples?|runs), (?:\d+ \w+, )*\d+ failures?\b");
    for line in lines.iter().filter(|line| summary.is_match(line)) {
        let total = count(line, &["test", "tests", "example", "examples", "runs"]);
        let failed = count(line, &["failure", "failures", "error", "errors"]);
        let skipped = count(line, &["skipped", "skips", "pending"]);
        report.saw_counts(Counts::of_total(total, failed, skipped));
    }
    report
}
