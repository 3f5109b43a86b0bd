//! `cargo test`.

use regex::regex;

use super::{cargo, count};
use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("cargo test", Subject::Tests, Ecosystem::Rust);
    for line in lines.iter().map(|line| line.trim_start()).filter(|line| line.starts_with("test "))
    {
        if line.starts_with("test result:") {
            report.saw_counts(Counts {
                passed: count(line, &["passed"]),
                failed: count(line, &["failed"]),
                skipped: count(line, &["ignored"]),
                filtered: count(line, &["filtered"]),
            });
        } else if let Some(test) = regex!(r"^test (.+) \.\.\. (ok|FAILED)$").captures(line) {
            report.saw_test(&test[1], &test[2] == "ok");
        }
    }
    cargo::read_into(&mut report, lines);
    report
}
