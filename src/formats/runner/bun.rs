//! `bun test`, which prints each number on a line of its own.

use regex::regex;

use super::count;
use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("bun", Subject::Tests, Ecosystem::JavaScript);
    let mut counts = Counts::default();
    for line in lines.iter().map(|line| line.trim()) {
        if let Some(test) = regex!(r"^\((pass|fail)\) (.+?)(?: \[[\d.]+m?s\])?$").captures(line) {
            report.saw_test(&test[2], &test[1] == "pass");
        } else if regex!(r"^\d+ (?:pass|fail|skip|todo)$").is_match(line) {
            counts = counts
                + Counts {
                    passed: count(line, &["pass"]),
                    failed: count(line, &["fail"]),
                    skipped: count(line, &["skip", "todo"]),
                    filtered: 0,
                };
            if line.ends_with("fail") {
                report.saw_counts(std::mem::take(&mut counts));
            }
        }
    }
    report
}
