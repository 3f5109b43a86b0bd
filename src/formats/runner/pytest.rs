//! pytest.

use regex::regex;

use super::count;
use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("pytest", Subject::Tests, Ecosystem::Python);
    let summary = regex!(
        r"^=* ?(?:no tests ran|(?:\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun|subtests passed),? ?)+) ?in \d[\d.]* ?s"
    );
    for line in lines {
        if summary.is_match(line) {
            report.saw_counts(Counts {
                passed: count(line, &["passed", "xpassed"]),
                failed: count(line, &["failed", "error", "errors"]),
                skipped: count(line, &["skipped", "xfailed"]),
                filtered: count(line, &["deselected"]),
            });
        } else if let Some(test) =
            regex!(r"^(?:FAILED|ERROR) (\S+\.py(?:::\S+)?)(?: - |$)").captures(line)
        {
            report.saw_test(&test[1], false);
        } else if let Some(test) = regex!(r"^(\S+\.py::\S+) (PASSED|FAILED)\b").captures(line) {
            report.saw_test(&test[1], &test[2] == "PASSED");
        }
    }
    report
}
