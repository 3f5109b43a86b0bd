//! pytest.

use regex::regex;

use super::scan::{count, groups};
use crate::domain::{
    checks::report::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("pytest", Subject::Tests, Ecosystem::Python);
    let summary = regex!(
        r"^=* ?(?:no tests ran|(?:\d+ (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun),? )*\d+ (?:subtests? )?(?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|rerun)) in \d+\.\d+ ?s(?:econds)?(?: \([\d:]+\))? ?=*$"
    );
    // A parameter, in brackets, may hold spaces.
    let verdict_first = regex!(
        r"^(?:\[gw\d+\] \[ *\d+%\] )?(?<verdict>PASSED|FAILED|ERROR) (?<name>[\w.][^\s:]*\.py::[^\s\[]+(?:\[.*?\])?)(?: - |$)"
    );
    let name_first = regex!(
        r"^(?<name>[\w.][^\s:]*\.py::[^\s\[]+(?:\[.*?\])?) (?<verdict>PASSED|FAILED|ERROR)(?: +\[.*\])?$"
    );
    let (mut in_recap, mut named_passes) = (false, false);
    for line in lines {
        if summary.is_match(line) {
            (in_recap, named_passes) = (false, false);
            report.saw_counts(Counts {
                passed: count(line, &["passed", "xpassed"]),
                failed: count(line, &["failed", "error", "errors"]),
                skipped: count(line, &["skipped", "xfailed"]),
                filtered: count(line, &["deselected"]),
            });
        } else if line.starts_with('=') {
            in_recap = line.contains(" short test summary info ");
        } else if let Some(test) = groups(verdict_first, line).or_else(|| groups(name_first, line))
        {
            let passed = &test["verdict"] == "PASSED";
            // `-v -rA` names each test twice.
            if !(passed && in_recap && named_passes) {
                report.saw_name(&test["name"], passed);
            }
            named_passes |= passed && !in_recap;
        } else if in_recap && let Some(file) = groups(regex!(r"^ERROR (\S+\.py)(?: - |$)"), line) {
            report.saw_name(&file[1], false);
        }
    }
    report
}
