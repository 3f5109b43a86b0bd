//! Python's `unittest`, which Django's runner also prints.

use regex::regex;

use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("unittest", Subject::Tests, Ecosystem::Python);
    let mut ran: Option<u32> = None;
    for line in lines {
        if let Some(test) = regex!(r"^(?:FAIL|ERROR): (\w+) \([\w.]+\)").captures(line) {
            report.saw_test(&test[1], false);
        } else if let Some(test) = regex!(r"^(\w+) \([\w.]+\) \.\.\. ok$").captures(line) {
            report.saw_test(&test[1], true);
        } else if let Some(total) = regex!(r"^Ran (\d+) tests? in [\d.]+s$").captures(line) {
            ran = total[1].parse().ok();
        } else if let Some(total) =
            ran.take_if(|_| regex!(r"^(?:OK|FAILED|NO TESTS RAN)(?: \(.*\))?$").is_match(line))
        {
            let sum = |names: &[&str]| {
                let pairs = regex!(r"([a-z][a-z ]*)=(\d+)").captures_iter(line);
                let wanted = pairs.filter(|pair| names.contains(&&pair[1]));
                wanted.filter_map(|pair| pair[2].parse().ok()).fold(0, u32::saturating_add)
            };
            let failed = sum(&["failures", "errors", "unexpected successes"]);
            let skipped = sum(&["skipped", "expected failures"]);
            let passed = total.saturating_sub(failed).saturating_sub(skipped);
            report.saw_counts(Counts { passed, failed, skipped, filtered: 0 });
        }
    }
    report
}
