//! `go test`, which gives a line for each package, and names passing tests only with `-v`.

use regex::regex;

use super::go::{self, Source};
use crate::domain::{
    check::{Counts, Subject, ToolReport},
    path::Ecosystem,
};

pub fn parse(lines: &[&str]) -> ToolReport {
    let mut report = ToolReport::new("go test", Subject::Tests, Ecosystem::Go);
    let package = regex!(r"^(ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[(?:build|setup) failed\])");
    for line in lines {
        if let Some(test) = regex!(r"^--- (PASS|FAIL): (\S+) \(").captures(line) {
            report.saw_test(&test[2], &test[1] == "PASS");
        } else if let Some(result) = package.captures(line) {
            report.saw(&result[1] == "ok");
            report.cached |= line.contains("(cached)");
        }
    }
    if !report.passed_tests.is_empty() {
        let (passed, failed) = (report.passed_tests.len() as u32, report.failed_tests.len() as u32);
        report.counts.push(Counts { passed, failed, ..Counts::default() });
    }
    go::diagnostics(lines, Source::TestCompiler)
        .into_iter()
        .for_each(|found| report.saw_diagnostic(found));
    report
}
